//! What the owner does on a goal's page.

use carryover_kernel::input::{Nothing, Pasted};
use carryover_kernel::text::named;
use carryover_kernel::{Call, Digest, Reply, Result, Revision, Text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Answer, Locked, opened, save};
use super::model::USUAL_RECOVERY_SECONDS;
use crate::guidance::Caller;
use crate::rules::{Edit, Goal, GoalId, Label, Turn, WakeId, Wanted, Words};
use crate::{notices, store};

#[derive(Deserialize, JsonSchema)]
pub struct Particulars {
    /// What is to be achieved, and how an assistant will know that it is.
    goal: Words,
    /// For hooks that serve the goals with this label. Left out, it has none.
    label: Option<Text<60>>,
    /// How long an assistant may be silent before a new turn is woken.
    #[schemars(range(min = 2, max = 86_400))]
    recovery_seconds: Option<i32>,
}

impl Particulars {
    fn checked(self) -> Result<Edit> {
        let label = self.label.as_deref().map(Label::new).transpose()?;
        Ok(Edit { text: self.goal, label, recovery_seconds: self.recovery_seconds })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Creating {
    #[serde(flatten)]
    particulars: Particulars,
    /// Its plan.
    items: Option<Pasted<Wanted>>,
}

pub async fn create(
    call: &mut Call,
    Creating { particulars, items }: Creating,
) -> Result<Reply<Answer>> {
    let Edit { text, label, recovery_seconds } = particulars.checked()?;
    let wanted = items.map(Wanted::all).transpose()?.unwrap_or_default();
    call.lock_workspace().await?;
    let (id, others) = (GoalId::generate(), store::count(&mut call.tx).await?);
    let wait = recovery_seconds.unwrap_or(USUAL_RECOVERY_SECONDS);
    let (goal, mut change) = Goal::start(id, id.to_string(), text, wait, others, call.now)?;
    let mut goal = Goal { label, ..goal };
    change.events.extend(goal.plan(goal.turn, &wanted, call.now)?.events);
    goal.await_first_turn(WakeId::generate(), call.now);
    save(call, goal, change, Caller::Looking, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Editing {
    #[serde(flatten)]
    particulars: Particulars,
    expected_revision: Option<Revision>,
}

pub async fn edit(call: &mut Call, locked: Locked<Editing>) -> Result<Reply<Answer>> {
    let (Editing { particulars, expected_revision }, mut goal) = opened(locked)?;
    let change = goal.edit(expected_revision, particulars.checked()?, call.now)?;
    save(call, goal, change, Caller::Looking, ()).await
}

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
