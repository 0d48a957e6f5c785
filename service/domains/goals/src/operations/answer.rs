//! What every write to a goal shares: its lock, its saving and its answer.

use carryover_kernel::paging::Cursor;
use carryover_kernel::{Call, Reply, Result, Sql};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::guidance::{Caller, Next};
use crate::memory::Memory;
use crate::results::{Dealer, GoalCard, GoalView, Place};
use crate::rules::{Change, Goal, GoalId, Turn};
use crate::store;

/// A model gets this with every write, so it is kept small.
const PHASES_AFTER_A_WRITE: i64 = 5;

#[derive(Deserialize, JsonSchema)]
pub struct OfGoal<I> {
    goal_id: GoalId,
    #[serde(flatten)]
    input: I,
}

/// The input, and the goal that its opening query locked.
pub type Locked<I> = (OfGoal<I>, Option<Goal>);

pub fn lock<I>(input: &OfGoal<I>) -> Sql {
    store::lock(input.goal_id)
}

pub fn opened<I>((OfGoal { input, .. }, goal): Locked<I>) -> Result<(I, Goal)> {
    Ok((input, store::found(goal)?))
}

#[derive(Serialize, JsonSchema)]
pub struct Answer<More = ()> {
    #[serde(flatten)]
    pub more: More,
    pub goal: GoalView,
    #[serde(flatten)]
    pub memory: Memory,
    pub next: Next,
    /// Give this to the state tool for older phases, and for any text that did not fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<Cursor>,
}

pub async fn save<More>(
    call: &mut Call,
    mut goal: Goal,
    change: Change,
    caller: Caller,
    more: More,
) -> Result<Reply<Answer<More>>> {
    let said = change.said.clone();
    store::save_in(call, &mut goal, change);
    reply(call, &goal, &said, caller, more).await
}

pub async fn reply<More>(
    call: &mut Call,
    goal: &Goal,
    said: &str,
    caller: Caller,
    more: More,
) -> Result<Reply<Answer<More>>> {
    let is_rereading = caller != Caller::Controller && goal.is_edited_in_this_turn();
    let is_told_all = caller.may_be_new() || is_rereading;
    let from = if is_told_all { Place::FIRST } else { Place::AFTER_THE_TEXT };
    let memory = match caller {
        Caller::Controller | Caller::Overtaken => Memory::default(),
        _ if caller.may_be_new() => Memory::whole(&mut call.tx, goal).await?,
        _ if is_rereading || caller == Caller::Revising => Memory::of_brief(goal),
        _ => Memory::of_instructions(goal),
    };
    let phases =
        store::phases(&mut call.tx, goal, from.newest_phase(), PHASES_AFTER_A_WRITE).await?;
    let (summary, next) = (format!("{said}; {}.", goal.spoken()), Next::of(goal, caller, call.now));
    let newest = goal.work.phases_begun;
    let (goal, rest) = Dealer::for_a_write(from, &(&summary, &next), &memory).deal(
        goal,
        GoalCard::of(goal, call),
        &phases,
    );
    let lacks_the_latest = is_told_all && rest.is_some_and(|rest| rest.newest_phase() >= newest);
    let next = if lacks_the_latest { next.after_reading_on() } else { next };
    Ok(Reply::new(
        summary,
        Answer { more, goal, memory, next, next_cursor: rest.as_ref().map(Cursor::at) },
    ))
}

/// All that a replay needs of a stored result.
#[derive(Deserialize)]
pub struct FirstOutcome {
    goal: Then,
}

#[derive(Deserialize)]
struct Then {
    id: GoalId,
    turn: Turn,
}

impl FirstOutcome {
    /// A retry can come so late that another turn has the goal, and must not be invited to join in.
    pub async fn replay<More>(
        self,
        call: &mut Call,
        caller: Caller,
        more: More,
    ) -> Result<Reply<Answer<More>>> {
        let goal = store::found(call.tx.optional(store::lock(self.goal.id)).await?)?;
        let has_no_turn = matches!(caller, Caller::Looking | Caller::Controller);
        let is_current = goal.turn == self.goal.turn && (has_no_turn || !goal.is_turn_ended());
        let caller = if is_current { caller } else { Caller::Overtaken };
        reply(call, &goal, "That had already been done", caller, more).await
    }
}

pub async fn as_it_is_now(call: &mut Call, first: FirstOutcome) -> Result<Reply<Answer>> {
    first.replay(call, Caller::Looking, ()).await
}

pub async fn at_work(call: &mut Call, first: FirstOutcome) -> Result<Reply<Answer>> {
    first.replay(call, Caller::Working, ()).await
}

pub async fn revised(call: &mut Call, first: FirstOutcome) -> Result<Reply<Answer>> {
    first.replay(call, Caller::Revising, ()).await
}

pub async fn arrived(call: &mut Call, first: FirstOutcome) -> Result<Reply<Answer>> {
    first.replay(call, Caller::Arriving, ()).await
}

pub async fn handed_over(call: &mut Call, first: FirstOutcome) -> Result<Reply<Answer>> {
    first.replay(call, Caller::HandingOver, ()).await
}
