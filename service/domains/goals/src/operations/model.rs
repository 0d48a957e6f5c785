//! The model's writes.

use carryover_kernel::{Call, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, FirstOutcome, Locked, opened, reply, save};
use crate::guidance::Caller;
use crate::rules::{Goal, GoalId, InvocationKey, Label, PhaseId, TerminalId, Turn, WakeId, Words};
use crate::store;

pub const USUAL_RECOVERY_SECONDS: i32 = 300;

#[derive(Deserialize, JsonSchema)]
pub struct Start {
    /// A new unique name for this goal, such as a UUID.
    invocation_key: InvocationKey,
    /// What is to be achieved, complete enough for a turn that remembers nothing.
    goal: Words,
    /// How long you may be silent before a new turn is woken. Default 300.
    #[schemars(range(min = 2, max = 86_400))]
    recovery_seconds: Option<i32>,
    /// For hooks that serve the goals with this label.
    label: Option<Text<60>>,
    #[serde(flatten)]
    place: InTerminal,
}

#[derive(Deserialize, JsonSchema)]
pub struct InTerminal {
    /// Only if a hook gave you one.
    terminal: Option<String>,
}

impl InTerminal {
    fn id(&self) -> Result<Option<TerminalId>> {
        self.terminal.as_deref().map(TerminalId::parse).transpose()
    }
}

pub async fn start(call: &mut Call, input: Start) -> Result<Reply<Answer>> {
    call.lock_workspace().await?;
    if let Some(goal) = call.tx.optional::<Goal>(store::lock_by_key(&input.invocation_key)).await? {
        let said = goal.start_again(&input.goal)?.said;
        return reply(call, &goal, &said, Caller::Looking, ()).await;
    }
    let (mut goal, change) = Goal::start(
        GoalId::generate(),
        input.invocation_key.into(),
        input.goal,
        input.recovery_seconds.unwrap_or(USUAL_RECOVERY_SECONDS),
        store::count(&mut call.tx).await?,
        call.now,
    )?;
    goal.label = input.label.as_deref().map(Label::new).transpose()?;
    goal.terminals.hand_to(input.place.id()?);
    save(call, goal, change, Caller::Arriving, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Resume {
    #[serde(flatten)]
    place: InTerminal,
    // `next` gives these two beside this tool, for whoever has the turn already.
    #[expect(dead_code, reason = "the turn is taken from whoever has it")]
    turn: Option<Turn>,
    phase_id: Option<PhaseId>,
}

pub async fn resume(call: &mut Call, locked: Locked<Resume>) -> Result<Reply<Answer>> {
    let (Resume { place, phase_id, .. }, mut goal) = opened(locked)?;
    if let Some(id) = phase_id {
        store::phase(&mut call.tx, &goal, id).await?;
    }
    let (consumed, change) = goal.resume(place.id()?, call.now)?;
    if let Some(wake_id) = consumed {
        store::save_turn(&mut call.tx, &goal, wake_id);
    }
    save(call, goal, change, Caller::Arriving, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Commit {
    /// As your last result gave it.
    turn: Turn,
    /// The piece of work, in a line.
    title: Words,
    /// Gives the open phase up, saying why.
    abandon_reason: Option<Words>,
}

#[derive(Serialize, JsonSchema)]
pub struct Committed {
    phase_id: PhaseId,
}

pub async fn commit(call: &mut Call, locked: Locked<Commit>) -> Result<Reply<Answer<Committed>>> {
    let (Commit { turn, title, abandon_reason }, mut goal) = opened(locked)?;
    let (phase_id, change) =
        goal.commit(turn, PhaseId::generate(), &title, abandon_reason.as_ref(), call.now)?;
    save(call, goal, change, Caller::Working, Committed { phase_id }).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Checkpoint {
    turn: Turn,
    phase_id: PhaseId,
    /// What is done, where it is and what remains, for a turn that remembers nothing. It replaces the last.
    summary: Words,
}

pub async fn checkpoint(call: &mut Call, locked: Locked<Checkpoint>) -> Result<Reply<Answer>> {
    let (Checkpoint { turn, phase_id, summary }, mut goal) = opened(locked)?;
    let phase = store::phase(&mut call.tx, &goal, phase_id).await?;
    let change = goal.checkpoint(turn, &phase, &summary, call.now)?;
    save(call, goal, change, Caller::Working, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Yield {
    #[serde(flatten)]
    checkpoint: Checkpoint,
    /// Only if you cannot go on without the person.
    question: Option<Words>,
}

pub async fn yield_phase(call: &mut Call, locked: Locked<Yield>) -> Result<Reply<Answer>> {
    let (Yield { checkpoint: Checkpoint { turn, phase_id, summary }, question }, mut goal) =
        opened(locked)?;
    let phase = store::phase(&mut call.tx, &goal, phase_id).await?;
    let change =
        goal.yield_phase(turn, &phase, &summary, question.as_ref(), WakeId::generate(), call.now)?;
    save(call, goal, change, Caller::HandingOver, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Complete {
    turn: Turn,
    phase_id: PhaseId,
    /// What shows that it is done, in a form that the person can check.
    evidence: Words,
}

pub async fn complete(call: &mut Call, locked: Locked<Complete>) -> Result<Reply<Answer>> {
    let (Complete { turn, phase_id, evidence }, mut goal) = opened(locked)?;
    let phase = store::phase(&mut call.tx, &goal, phase_id).await?;
    let change = goal.complete(turn, &phase, &evidence, WakeId::generate(), call.now)?;
    save(call, goal, change, Caller::HandingOver, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Consume {
    wake_id: WakeId,
}

#[derive(Serialize, JsonSchema)]
pub struct Consumed {
    already_consumed: bool,
}

pub async fn consume(call: &mut Call, locked: Locked<Consume>) -> Result<Reply<Answer<Consumed>>> {
    let (Consume { wake_id }, mut goal) = opened(locked)?;
    let before = store::turn_begun_by(&mut call.tx, &goal, wake_id).await?;
    let change = goal.consume(wake_id, before, call.now)?;
    let consumed = Consumed { already_consumed: before.is_some() };
    match before {
        Some(turn) if turn == goal.turn => {
            reply(call, &goal, &change.said, Caller::Second, consumed).await
        }
        Some(_) => reply(call, &goal, &change.said, Caller::Overtaken, consumed).await,
        None => {
            store::save_turn(&mut call.tx, &goal, wake_id);
            save(call, goal, change, Caller::Arriving, consumed).await
        }
    }
}

/// A request id proves nothing here: two turns that read the same message may well make up the same one.
pub async fn consumed_before(
    call: &mut Call,
    first: FirstOutcome,
) -> Result<Reply<Answer<Consumed>>> {
    first.replay(call, Caller::Second, Consumed { already_consumed: true }).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Finish {
    turn: Turn,
    /// What shows that the whole goal is achieved.
    evidence: Words,
}

pub async fn finish(call: &mut Call, locked: Locked<Finish>) -> Result<Reply<Answer>> {
    let (Finish { turn, evidence }, mut goal) = opened(locked)?;
    let change = goal.finish(turn, &evidence, call.now)?;
    save(call, goal, change, Caller::Working, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Stop {
    turn: Turn,
    reason: Words,
}

pub async fn stop(call: &mut Call, locked: Locked<Stop>) -> Result<Reply<Answer>> {
    let (Stop { turn, reason }, mut goal) = opened(locked)?;
    let change = goal.stop(turn, &reason)?;
    save(call, goal, change, Caller::Working, ()).await
}
