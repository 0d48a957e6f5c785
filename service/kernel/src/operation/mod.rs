//! An operation is declared once. Its MCP tool, its JSON route and its forms all come from that.

pub mod app;
pub mod input;
pub mod paging;
pub mod pipeline;
pub mod receipts;
pub mod schema;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::FromRow;
use sqlx::postgres::PgRow;

use crate::input::Shape;
use crate::receipts::RequestId;
use crate::{App, Call, Passphrase, Refusal, Result, Scope, Sql, Weight};

const PASSPHRASE_FIELD: &str = "The workspace's passphrase. Only the owner can send it.";

/// A JSON object.
pub type Fields = serde_json::Map<String, Value>;

/// A successful result.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Reply<T> {
    /// One sentence, fit to be read aloud.
    pub summary: String,
    #[serde(flatten)]
    pub body: T,
}

impl<T> Reply<T> {
    pub fn new(summary: impl Into<String>, body: T) -> Self {
        Self { summary: summary.into(), body }
    }

    pub fn into_fields(self) -> Result<Fields>
    where
        T: Serialize,
    {
        to_fields(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Writes, but only adds to what is there.
    Adds,
    /// Writes, and may replace or remove something.
    Replaces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Owners and assistants, on every interface.
    Tool,
    /// Like `Tool`, but left out of a list that has no room for it. It can be called all the same.
    SpareTool,
    /// Like `Tool`, but hosts are asked to offer it to an [`App`] and not to the model. That is a
    /// hint, so it proves nothing about who is calling.
    App,
    /// Owners and assistants, but not worth a place in the tool list.
    ApiOnly,
    /// The owner alone, and never a tool.
    Owner,
}

/// A page that the person is to open next, by where its address is in the result.
#[derive(Clone, Copy)]
pub enum Referral {
    Approval(&'static str),
    /// While nobody owns the workspace.
    Claim(&'static str),
}

/// An `async fn(&mut Call, Input) -> Result<Reply<Output>>`.
///
/// `AsyncFn` would say this, but cannot yet promise that the future is `Send`.
pub trait Handler<'call, Input, Output>:
    Fn(&'call mut Call, Input) -> Self::Future + Copy + Send + Sync + 'static
{
    type Future: Future<Output = Result<Reply<Output>>> + Send + 'call;
}

impl<'call, Input, Output, F, Fut> Handler<'call, Input, Output> for F
where
    F: Fn(&'call mut Call, Input) -> Fut + Copy + Send + Sync + 'static,
    Fut: Future<Output = Result<Reply<Output>>> + Send + 'call,
{
    type Future = Fut;
}

/// A handler that has its input and waits for the call, and for the opening query's row.
pub(crate) type Prepared =
    Box<dyn for<'c> FnOnce(&'c mut Call, Option<PgRow>) -> BoxFuture<'c, Result<Fields>> + Send>;
type Prepare = Box<dyn Fn(Value) -> Result<(Option<Sql>, Prepared)> + Send + Sync>;
type Refresh =
    Box<dyn for<'c> Fn(&'c mut Call, Value) -> BoxFuture<'c, Result<Fields>> + Send + Sync>;

/// Is told an operation's name and how a call of it ended.
pub type Witness =
    for<'c> fn(&'c mut Call, &'static str, &'c Result<Fields>) -> BoxFuture<'c, Result<()>>;

/// Runs after an operation that has changed something, in the same transaction.
pub type Sequel = for<'c> fn(&'c mut Call) -> BoxFuture<'c, Result<()>>;

/// An operation that lacks only its handler.
#[must_use]
pub struct Declaration {
    pub name: &'static str,
    /// What a host shows a person for a tool.
    pub title: Option<&'static str>,
    pub description: &'static str,
    pub effect: Effect,
    pub audience: Audience,
    pub scope: Scope<'static>,
    /// Fields of the input or the result that are kept out of the receipt and its fingerprint.
    pub secrets: Vec<&'static str>,
    /// The field in which the owner may send the workspace's passphrase.
    pub passphrase: Option<&'static str>,
    /// The most bytes that a request for it may have.
    pub size_limit: usize,
    /// `None` if it is always small.
    pub weight: Option<Weight>,
    /// What a host that can should show for its result.
    pub app: Option<&'static App>,
    pub referral: Option<Referral>,
    /// Whether it sends anything beyond the workspace.
    pub reaches_out: bool,
    needs_request_id: bool,
    is_safe_to_repeat: bool,
    works_when_full: bool,
    /// Fields, and the other names that they go by.
    aliases: Vec<(&'static str, &'static str)>,
    pub(crate) refresh: Option<Refresh>,
    pub(crate) passing: &'static [&'static str],
    pub(crate) witness: Option<Witness>,
    pub(crate) sequel: Option<Sequel>,
}

pub struct Operation {
    pub about: Declaration,
    pub input_schema: Fields,
    pub output_schema: Fields,
    pub(crate) shape: Shape,
    pub(crate) prepare: Prepare,
}

impl Operation {
    pub const USUAL_SIZE_LIMIT: usize = 256 * 1024;

    pub fn declare(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
        let audience = Audience::Tool;
        Declaration {
            name,
            title: None,
            description,
            effect,
            audience,
            scope: Scope::Everything,
            secrets: Vec::new(),
            passphrase: None,
            size_limit: Self::USUAL_SIZE_LIMIT,
            weight: None,
            app: None,
            referral: None,
            reaches_out: false,
            needs_request_id: false,
            is_safe_to_repeat: false,
            works_when_full: false,
            aliases: vec![("expected_revision", "revision")],
            refresh: None,
            passing: &[],
            witness: None,
            sequel: None,
        }
    }

    pub fn is_write(&self) -> bool {
        self.about.effect != Effect::Reads
    }

    pub fn needs_room(&self) -> bool {
        self.is_write() && !self.about.works_when_full
    }

    /// Whether sending the same input twice can never do more than sending it once.
    pub fn is_idempotent(&self) -> bool {
        !self.is_write() || self.about.needs_request_id || self.about.is_safe_to_repeat
    }

    pub fn takes(&self, field: &str) -> bool {
        self.input_schema
            .get("properties")
            .is_some_and(|properties| properties.get(field).is_some())
    }
}

impl Declaration {
    pub fn titled(self, title: &'static str) -> Self {
        Self { title: Some(title), ..self }
    }

    /// The call is repeated once the person is back, so it must be safe to repeat.
    pub fn referring_to(self, referral: Referral) -> Self {
        Self { referral: Some(referral), ..self }
    }

    pub fn offered_to(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    pub fn needing_request_id(self) -> Self {
        Self { needs_request_id: true, ..self }
    }

    /// For a write whose own rules recognise a repeat, with or without a request id.
    pub fn safe_to_repeat(self) -> Self {
        Self { is_safe_to_repeat: true, ..self }
    }

    /// For a write that deletes, ends or secures something, which the storage limit must not block.
    pub fn even_when_full(self) -> Self {
        Self { works_when_full: true, ..self }
    }

    pub fn reaching_out(self) -> Self {
        Self { reaches_out: true, ..self }
    }

    pub fn showing(self, app: &'static App) -> Self {
        Self { app: Some(app), ..self }
    }

    /// A domain's own operations need not say.
    pub fn within(self, scope: Scope<'static>) -> Self {
        Self { scope, ..self }
    }

    pub fn with_secret(mut self, field: &'static str) -> Self {
        self.secrets.push(field);
        self
    }

    /// For large fields of the result that [a replay](Self::on_replay) gives afresh.
    pub fn keeping_out_of_receipts(mut self, fields: &[&'static str]) -> Self {
        self.secrets.extend(fields);
        self
    }

    /// The kernel checks it before the handler runs, for [`Call::gave_passphrase`].
    /// No tool lists the field, so that no model is led to ask for it.
    pub fn taking_passphrase_as(self, field: &'static str) -> Self {
        Self { passphrase: Some(field), ..self }
    }

    pub fn taking_passphrase(self) -> Self {
        self.taking_passphrase_as("passphrase")
    }

    pub fn taking_up_to(self, size_limit: usize) -> Self {
        Self { size_limit, ..self }
    }

    /// For one whose cost grows with a file or with what the workspace holds.
    pub fn weighing(self, weight: Weight) -> Self {
        Self { weight: Some(weight), ..self }
    }

    pub fn also_spelled(mut self, field: &'static str, alias: &'static str) -> Self {
        self.aliases.push((field, alias));
        self
    }

    /// Brings a retry's answer up to date. `refresh` is handed what it needs of the first
    /// outcome, and its reply is laid over that outcome.
    pub fn on_replay<Original, Now, H>(self, refresh: H) -> Self
    where
        Original: DeserializeOwned + Send + 'static,
        Now: Serialize + 'static,
        H: for<'c> Handler<'c, Original, Now>,
    {
        let refresh: Refresh = Box::new(move |call, original| {
            Box::pin(async move {
                let original = serde_json::from_value(original).map_err(Refusal::internal)?;
                to_fields(refresh(call, original).await?)
            })
        });
        Self { refresh: Some(refresh), ..self }
    }

    /// Fields of the result that come and go, so that a replay has them only if `refresh` gives them.
    pub fn with_passing(self, passing: &'static [&'static str]) -> Self {
        Self { passing, ..self }
    }

    /// For a domain that keeps a record of the calls that write nothing themselves: a read, or an
    /// attempt that a rule or the caller's role refused. The witness gets a transaction of its own.
    pub fn witnessed_by(self, witness: Witness) -> Self {
        Self { witness: Some(witness), ..self }
    }

    /// For what a domain must see to after any of its changes.
    pub fn followed_by(self, sequel: Sequel) -> Self {
        Self { sequel: Some(sequel), ..self }
    }

    pub fn run<Input, Output, H>(self, handler: H) -> Operation
    where
        Input: DeserializeOwned + JsonSchema + Send + 'static,
        Output: Serialize + JsonSchema + 'static,
        H: for<'c> Handler<'c, Input, Output>,
    {
        self.build::<Input, Output>(move |input| {
            let run: Prepared = Box::new(move |call, _| {
                Box::pin(async move { to_fields(handler(call, input).await?) })
            });
            (None, run)
        })
    }

    /// Like [`run`](Self::run), for a handler that also needs something made at start-up, such as
    /// its domain's settings.
    pub fn run_with<State, Input, Output, H>(self, state: &Arc<State>, handler: H) -> Operation
    where
        State: Send + Sync + 'static,
        Input: DeserializeOwned + JsonSchema + Send + 'static,
        Output: Serialize + JsonSchema + 'static,
        H: for<'c> Handler<'c, (Input, Arc<State>), Output>,
    {
        let state = Arc::clone(state);
        self.build::<Input, Output>(move |input| {
            let input = (input, Arc::clone(&state));
            let run: Prepared = Box::new(move |call, _| {
                Box::pin(async move { to_fields(handler(call, input).await?) })
            });
            (None, run)
        })
    }

    /// Like [`run`](Self::run), but the handler's first query, typically the lock on its record,
    /// shares a round trip with the check of the credential. It must find one row at most.
    pub fn open_and_run<Input, Found, Output, H>(
        self,
        opening: fn(&Input) -> Sql,
        handler: H,
    ) -> Operation
    where
        Input: DeserializeOwned + JsonSchema + Send + 'static,
        Found: for<'r> FromRow<'r, PgRow> + Send + 'static,
        Output: Serialize + JsonSchema + 'static,
        H: for<'c> Handler<'c, (Input, Option<Found>), Output>,
    {
        self.build::<Input, Output>(move |input| {
            let query = opening(&input);
            let run: Prepared = Box::new(move |call, row| {
                Box::pin(async move {
                    let found = row.as_ref().map(Found::from_row).transpose()?;
                    to_fields(handler(call, (input, found)).await?)
                })
            });
            (Some(query), run)
        })
    }

    fn build<Input: DeserializeOwned + JsonSchema, Output: JsonSchema>(
        self,
        prepare: impl Fn(Input) -> (Option<Sql>, Prepared) + Send + Sync + 'static,
    ) -> Operation {
        let mut input_schema = schema::of_input::<Input>();
        let mut output_schema = schema::of_output::<Reply<Output>>();
        if let Some(field) = self.passphrase {
            schema::add_optional::<Passphrase>(&mut input_schema, field, PASSPHRASE_FIELD);
        }
        if self.effect != Effect::Reads {
            let request_id = if self.needs_request_id {
                schema::of_input::<Retryable<RequestId>>()
            } else {
                schema::of_input::<Retryable<Option<RequestId>>>()
            };
            schema::extend(&mut input_schema, request_id);
            schema::extend(&mut output_schema, schema::of_output::<WriteExtras>());
        }
        let prepare: Prepare = Box::new(move |input| parse(input).map(&prepare));
        Operation {
            shape: Shape::of(&input_schema, &self.aliases),
            about: self,
            input_schema,
            output_schema,
            prepare,
        }
    }
}

/// What the kernel adds to the input of every write.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used; the pipeline takes the field out by name")]
pub(crate) struct Retryable<T> {
    request_id: T,
}

/// What the kernel adds to the result of every write.
#[derive(Serialize, JsonSchema)]
pub(crate) struct WriteExtras {
    /// True when an earlier request with this request_id had already done the work.
    pub replayed: bool,
    /// On a replay, what that first request returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Reply<AnyFields>>")]
    pub original_result: Option<Fields>,
    /// Present while no person owns the workspace. Pass it on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<&'static str>,
}

/// The schema of an object that may have any fields.
#[derive(JsonSchema)]
#[schemars(description = "")]
pub struct AnyFields {}

pub(crate) fn to_fields(value: impl Serialize) -> Result<Fields> {
    match serde_json::to_value(value).map_err(Refusal::internal)? {
        Value::Object(fields) => Ok(fields),
        _ => Err(Refusal::internal("a result is not a JSON object")),
    }
}

pub(crate) fn parse<Input: DeserializeOwned>(input: Value) -> Result<Input> {
    Input::deserialize(input)
        .map_err(|error| Refusal::unreadable(format!("The input cannot be read: {error}.")))
}

/// Removes one of the kernel's own fields from tidied input.
pub(crate) fn take<T: DeserializeOwned>(fields: &mut Fields, name: &str) -> Result<Option<T>> {
    fields.shift_remove(name).map(serde_json::from_value).transpose().map_err(Refusal::internal)
}
