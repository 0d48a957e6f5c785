//! What the owner does on a goal's page.

use carryover_kernel::input::Nothing;
use carryover_kernel::text::named;
use carryover_kernel::{Call, Digest, Reply, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Answer, Locked, opened, save};
use crate::guidance::Caller;
use crate::rules::{Turn, WakeId, Words};
use crate::{notices, store};

#[derive(Deserialize, JsonSchema)]
pub struct Answering {
    /// Of the question, as the goal's page gives it.
    digest: Digest,
    answer: Words,
}

pub async fn answer(call: &mut Call, locked: Locked<Answering>) -> Result<Reply<Answer>> {
    let (Answering { digest, answer }, mut goal) = opened(locked)?;
    let change = goal.answer(&digest, &answer, WakeId::generate(), call.now)?;
    save(call, goal, change, Caller::Looking, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Waking {
    /// The goal's turn as you last saw it.
    turn: Turn,
}

pub async fn wake(call: &mut Call, locked: Locked<Waking>) -> Result<Reply<Answer>> {
    let (Waking { turn }, mut goal) = opened(locked)?;
    let change = goal.wake_again(turn, WakeId::generate(), call.now)?;
    save(call, goal, change, Caller::Looking, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Stopping {
    reason: Option<Words>,
}

pub async fn stop(call: &mut Call, locked: Locked<Stopping>) -> Result<Reply<Answer>> {
    let (Stopping { reason }, mut goal) = opened(locked)?;
    let change = goal.stop_as_owner(reason.as_ref())?;
    save(call, goal, change, Caller::Looking, ()).await
}

pub async fn delete(call: &mut Call, locked: Locked<Nothing>) -> Result<Reply<()>> {
    let (_, goal) = opened(locked)?;
    store::delete(&mut call.tx, goal.id).await?;
    notices::of_deletion(call, &goal);
    let summary = format!("Deleted the goal {}.", named(&goal.text, goal.sample));
    call.done(summary, ())
}
