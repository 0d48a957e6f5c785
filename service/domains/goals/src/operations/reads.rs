//! Reading one goal, and listing them all.

use carryover_kernel::paging::{Before, Cursor, Paging, summarised};
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Refusal, Reply, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use crate::guidance::{Caller, Next};
use crate::results::{Dealer, GoalCard, Place};
use crate::rules::{GoalId, InvocationKey};
use crate::store;

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    goal_id: Option<GoalId>,
    invocation_key: Option<InvocationKey>,
    #[serde(flatten)]
    paging: Paging,
}

pub async fn state(
    call: &mut Call,
    Which { goal_id, invocation_key, paging }: Which,
) -> Result<Reply<Answer>> {
    let goal = match (goal_id, &invocation_key) {
        (Some(id), _) => store::get(&mut call.tx, id).await?,
        (None, Some(key)) => store::get_by_key(&mut call.tx, key).await?,
        (None, None) => {
            return Err(Refusal::invalid("goal_id", "is required, unless invocation_key is given"));
        }
    };
    if invocation_key.is_some_and(|key| *key != goal.invocation_key) {
        return Err(Refusal::invalid(
            "invocation_key",
            "is not the key of the goal that goal_id names",
        ));
    }
    let from = paging.position()?.unwrap_or(Place::FIRST);
    // Phases are numbered, so no extra row is needed to tell whether there are more.
    let phases = store::phases(&mut call.tx, &goal, from.newest_phase(), paging.rows() - 1).await?;
    let (spoken, next) =
        (format!("The goal {}", goal.spoken()), Next::of(&goal, Caller::Looking, call.now));
    let (goal, rest) =
        Dealer::for_a_read(from, &(&spoken, &next)).deal(&goal, call.link(&goal.path()), &phases);
    let next_cursor = rest.as_ref().map(Cursor::at);
    Ok(Reply::new(
        summarised(spoken, next_cursor.as_ref()),
        Answer { more: (), goal, next, next_cursor },
    ))
}

#[derive(Serialize, JsonSchema)]
pub struct Goals {
    goals: Vec<GoalCard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

pub async fn list_goals(call: &mut Call, paging: Paging) -> Result<Reply<Goals>> {
    let goals =
        store::list(&mut call.tx, paging.position()?.unwrap_or_default(), paging.rows()).await?;
    let cards = goals.iter().map(|goal| GoalCard::of(goal, call.link(&goal.path()))).collect();
    let (goals, next_cursor) =
        paging.page(&(), cards, |card| Before(card.touched_at, card.id.uuid()));
    let summary =
        summarised(format!("Found {}", counted(goals.len(), "goal")), next_cursor.as_ref());
    Ok(Reply::new(summary, Goals { goals, next_cursor }))
}
