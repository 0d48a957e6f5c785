//! An operation for a browser that has no credential yet, and that ends in its getting one.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::input::Shape;
use crate::operation::{self, Retryable};
use crate::receipts::RequestId;
use crate::{Fields, Interface, Kernel, Key, Reply, Result, WorkspaceId, schema};

type Enter =
    Box<dyn Fn(Arrival, Value) -> Result<BoxFuture<'static, Result<Entered>>> + Send + Sync>;

pub struct Entrance {
    pub name: &'static str,
    pub description: &'static str,
    pub input_schema: Fields,
    pub output_schema: Fields,
    shape: Shape,
    enter: Enter,
}

/// What is known of whoever is asking.
pub struct Arrival {
    pub kernel: Arc<Kernel>,
    pub interface: Interface,
    /// What their browser seems to be.
    pub device: String,
    /// The keys in their cookies, unchecked.
    pub held: Vec<Key>,
    /// Filled in from the input.
    pub request_id: Option<String>,
}

pub struct Entered {
    /// For their cookie.
    pub key: Key,
    pub reply: Reply<Welcome>,
}

#[derive(Serialize, JsonSchema)]
pub struct Welcome {
    pub workspace_id: WorkspaceId,
    /// True when an earlier request with this request_id had got in. Only this answer's cookie works.
    pub replayed: bool,
}

impl Entrance {
    pub fn new<Input, Entering>(
        name: &'static str,
        description: &'static str,
        handler: fn(Arrival, Input) -> Entering,
    ) -> Self
    where
        Input: DeserializeOwned + JsonSchema + 'static,
        Entering: Future<Output = Result<Entered>> + Send + 'static,
    {
        let mut input_schema = schema::of_input::<Input>();
        schema::extend(&mut input_schema, schema::of_input::<Retryable<Option<RequestId>>>());
        Self {
            name,
            description,
            shape: Shape::of(&input_schema, &[]),
            input_schema,
            output_schema: schema::of_output::<Reply<Welcome>>(),
            enter: Box::new(move |arrival, input| {
                Ok(Box::pin(handler(arrival, operation::parse(input)?)))
            }),
        }
    }

    pub async fn enter(&self, arrival: Arrival, input: Value) -> Result<Entered> {
        let mut fields = self.shape.tidy(input)?;
        let request_id = operation::take(&mut fields, "request_id")?;
        (self.enter)(Arrival { request_id, ..arrival }, fields.into())?.await
    }
}
