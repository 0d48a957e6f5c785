//! The path that every call takes, whichever interface it came through.
//!
//! A write is four round trips: begin; admit and lock; store state, history and receipt; commit.

use std::borrow::Cow;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::access::admission::{Admitted, admit};
use crate::directory::Label;
use crate::operation::{Prepared, WriteExtras, take, to_fields};
use crate::receipts::{self, Fingerprint, RequestId, Undo};
use crate::{
    Audience, Call, Fields, Kernel, Kind, Mode, Operation, Passphrase, PassphraseHash, Place,
    Presented, Refusal, Result, Scope, Sql, Weight, history, metrics,
};

const UNOWNED_WARNING: &str = "No person owns this workspace yet, so this work lasts only as long \
    as your cookie. Call open_workbench and give the person the link, so that they can keep it.";

/// An operation's input.
pub struct Input {
    pub value: Value,
    /// What the person sent, if `value` is that brought up to date. A retry is known by this, since
    /// it may be brought up to date differently.
    pub as_sent: Option<Fields>,
}

impl From<Value> for Input {
    fn from(value: Value) -> Self {
        Self { value, as_sent: None }
    }
}

/// `place` is the one in which a large input was read, if it was.
pub async fn invoke(
    kernel: &Arc<Kernel>,
    presented: &Presented,
    operation: &Arc<Operation>,
    input: impl Into<Input>,
    place: Option<Place>,
) -> Result<Fields> {
    let invocation = Invocation { kernel, presented, operation };
    // A panic would otherwise leave the caller waiting. Unwinding rolls the transaction back.
    let outcome = AssertUnwindSafe(invocation.run(input.into(), place)).catch_unwind().await;
    let name = operation.about.name;
    let result = outcome.unwrap_or_else(|_| Err(Refusal::internal(format!("{name} panicked"))));
    let outcome = metrics::outcome(&result);
    kernel.metrics.count_call(name, outcome);
    tracing::Span::current().record("operation", name).record("outcome", outcome);
    result
}

struct Invocation<'a> {
    kernel: &'a Arc<Kernel>,
    presented: &'a Presented,
    operation: &'a Arc<Operation>,
}

struct Request {
    retry: Option<Retry>,
    /// For an operation whose scope is in its input.
    domain: Option<String>,
    passphrase: Option<(&'static str, Passphrase)>,
    opening: Option<Sql>,
    run: Prepared,
}

#[derive(Clone)]
struct Retry {
    id: RequestId,
    fingerprint: Fingerprint,
}

impl Request {
    fn read(operation: &Operation, Input { value, as_sent }: Input) -> Result<Self> {
        let Operation { about, shape, .. } = operation;
        let mut fields = shape.tidy(value)?;
        let passphrase = match about.passphrase {
            Some(field) => take(&mut fields, field)?.map(|passphrase| (field, passphrase)),
            None => None,
        };
        let retry = take(&mut fields, "request_id")?.map(|id| {
            let known_by = as_sent.map_or_else(|| shape.with_lists(&fields), Cow::Owned);
            Retry { id, fingerprint: Fingerprint::of(about.name, &known_by, &about.secrets) }
        });
        let domain = match about.scope {
            Scope::NamedIn(field) => fields.get(field).and_then(Value::as_str).map(str::to_owned),
            _ => None,
        };
        let (opening, run) = (operation.prepare)(fields.into())?;
        Ok(Self { retry, domain, passphrase, opening, run })
    }
}

impl Invocation<'_> {
    /// Input is checked before it queues for a place, since until then it can be a hundred times its size.
    async fn run(&self, input: Input, place: Option<Place>) -> Result<Fields> {
        let request = match &place {
            None => Request::read(self.operation, input),
            Some(place) => {
                let operation = Arc::clone(self.operation);
                place.run(async move || Request::read(&operation, input)).await
            }
        };
        match (request, self.operation.about.weight) {
            // The rarer path is boxed, or every call's future would be as large.
            (Ok(request), Some(weight)) => Box::pin(self.run_heavy(request, weight, place)).await,
            (request, _) => self.witness(self.answer(request).await).await,
        }
    }

    async fn run_heavy(
        &self,
        request: Request,
        weight: Weight,
        held: Option<Place>,
    ) -> Result<Fields> {
        let owned = (Arc::clone(self.kernel), self.presented.clone(), Arc::clone(self.operation));
        let answer = async move || {
            let (kernel, presented, operation) = &owned;
            let invocation = Invocation { kernel, presented, operation };
            invocation.witness(invocation.answer(Ok(request)).await).await
        };
        match held.filter(|place| place.weight() >= weight) {
            Some(place) => place.run(answer).await,
            None => Place::take_and_run(self.kernel, self.presented, weight, answer).await,
        }
    }

    async fn answer(&self, request: Result<Request>) -> Result<Fields> {
        let request = match request {
            Ok(request) => request,
            // Someone who may not call at all hears that, not what is wrong with their input.
            Err(refusal) => return self.admit(None, None).await.and(Err(refusal)),
        };
        let retry = request.retry.clone();
        match self.attempt(request).await {
            Err(refusal)
                if matches!(refusal.kind, Kind::Conflict | Kind::NotFound | Kind::Invalid) =>
            {
                self.reconsider(refusal, retry).await
            }
            outcome => outcome,
        }
    }

    /// Retries can queue on a lock together. Those behind the first saw no receipt going in, and are
    /// then refused by the very change that they asked for. This is a new transaction, so nothing
    /// that the refused one did is kept along with a note.
    async fn reconsider(&self, mut refusal: Refusal, retry: Option<Retry>) -> Result<Fields> {
        if retry.is_none() && refusal.note.is_none() {
            return Err(refusal);
        }
        let Admitted { mut call, receipt, .. } =
            self.admit(retry.as_ref().map(|retry| &retry.id), None).await?;
        if let Some((receipt, retry)) = receipt.zip(retry) {
            return self.replay(call, receipt.redeem(retry.fingerprint)?).await;
        }
        if let Some(note) = refusal.note.take() {
            call.lock_workspace().await?;
            if !history::has_enough_refusals(&mut call.tx, &note).await? {
                call.record(*note);
                call.finish(history::REFUSED).await?;
            }
        }
        Err(refusal)
    }

    async fn witness(&self, outcome: Result<Fields>) -> Result<Fields> {
        let about = &self.operation.about;
        let action = match &outcome {
            Ok(_) => (!self.operation.is_write()).then_some(about.name),
            Err(refusal) => {
                matches!(refusal.kind, Kind::Conflict | Kind::Forbidden).then_some(history::REFUSED)
            }
        };
        if let Some((witness, action)) = about.witness.zip(action) {
            let mut call = admit(self.kernel, self.presented, Mode::Write, None, None).await?.call;
            // A caller who may not write here leaves no entry either.
            if call.caller.reach.check(about.scope, true).is_ok() {
                witness(&mut call, about.name, &outcome).await?;
                call.finish(action).await?;
            }
        }
        outcome
    }

    async fn attempt(&self, request: Request) -> Result<Fields> {
        let Request { retry, domain, passphrase, opening, run } = request;
        let request_id = retry.as_ref().map(|retry| &retry.id);
        let proven = match passphrase {
            Some((field, passphrase)) => self.prove(field, passphrase, request_id).await?,
            None => None,
        };
        let Admitted { mut call, receipt, opened } = self.admit(request_id, opening).await?;
        if let Some(domain) = &domain {
            call.caller.reach.check(Scope::Domain(domain), false)?;
        }
        if let (Some(receipt), Some(retry)) = (receipt, &retry) {
            return self.replay(call, receipt.redeem(retry.fingerprint)?).await;
        }

        if self.operation.needs_room() {
            self.kernel.storage.check_room(&call.workspace)?;
        }
        call.note_passphrase(proven);
        let mut result = run(&mut call, opened).await?;
        if let Some(sequel) = self.operation.about.sequel.filter(|_| call.has_changed()) {
            sequel(&mut call).await?;
        }
        if let Some(Retry { id, fingerprint }) = retry {
            let secrets = self.operation.about.secrets.iter();
            let secrets: Vec<_> =
                secrets.filter_map(|field| result.shift_remove_entry(*field)).collect();
            result.extend(call.undo.take().map(|undo| (Undo::FIELD.into(), json!(undo))));
            call.tx.stage(receipts::insert(id, fingerprint, &result, call.now)?);
            result.shift_remove(Undo::FIELD);
            result.extend(secrets);
        }
        self.finish(call, result, None).await
    }

    /// The hash that the passphrase fits. This is slow, so it holds no connection and no lock.
    /// A retry needs no proof: the request that it repeats may have changed the passphrase.
    async fn prove(
        &self,
        field: &str,
        passphrase: Passphrase,
        request_id: Option<&RequestId>,
    ) -> Result<Option<PassphraseHash>> {
        let Admitted { call, receipt, .. } = self.admit(request_id, None).await?;
        if !call.caller.is_owner() {
            return Err(Refusal::invalid(
                field,
                "is the owner's alone; never ask the person for it",
            ));
        }
        let (id, hash) = (call.workspace.id, call.workspace.passphrase.clone());
        drop(call);
        // Counted apart from recovery, so that a stranger who knows the name cannot block approvals.
        let label = Label::of("workspace", &id.to_string());
        if receipt.is_some() {
            Ok(None)
        } else if passphrase.opens(hash.as_ref(), label, self.kernel).await? {
            Ok(hash)
        } else {
            Err(Passphrase::wrong(field))
        }
    }

    async fn admit(
        &self,
        request_id: Option<&RequestId>,
        opening: Option<Sql>,
    ) -> Result<Admitted> {
        let mode = if self.operation.is_write() { Mode::Write } else { Mode::Read };
        let admitted = admit(self.kernel, self.presented, mode, request_id, opening).await?;
        if self.operation.about.audience == Audience::Owner {
            admitted.call.require_owner()?;
        }
        admitted.call.caller.reach.check(self.operation.about.scope, self.operation.is_write())?;
        Ok(admitted)
    }

    async fn replay(&self, mut call: Call, original: Fields) -> Result<Fields> {
        let mut result = original.clone();
        if let Some(refresh) = &self.operation.about.refresh {
            // What the record no longer has must not show through from the first outcome.
            result.retain(|field, _| !self.operation.about.passing.contains(&field.as_str()));
            result.extend(refresh(&mut call, original.clone().into()).await?);
        }
        self.finish(call, result, Some(original)).await
    }

    async fn finish(
        &self,
        call: Call,
        mut result: Fields,
        original_result: Option<Fields>,
    ) -> Result<Fields> {
        if self.operation.is_write() {
            let warning = (!call.workspace.owned).then_some(UNOWNED_WARNING);
            let replayed = original_result.is_some();
            result.extend(to_fields(WriteExtras { replayed, original_result, warning })?);
        }
        call.finish(self.operation.about.name).await?;
        Ok(result)
    }
}
