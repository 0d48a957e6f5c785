//! Reading one goal, and listing them all.

use carryover_kernel::paging::{Before, Budget, Cursor, Paging, summarised};
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Refusal, Reply, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use crate::guidance::{Caller, Next};
use crate::memory::{self, Checkpoint, Memory};
use crate::results::{Dealer, GoalCard, Place};
use crate::rules::{Goal, GoalId, InvocationKey};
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
) -> Result<Reply<Answer<Earlier>>> {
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
    match paging.position()? {
        None => first_page(call, &goal, &paging).await,
        Some(Further::Texts(from)) => {
            page(call, &goal, &paging, Some(from), (Memory::default(), Earlier::default())).await
        }
        Some(Further::Checkpoints(before)) => {
            let rows = memory::checkpoints(&mut call.tx, &goal, before, paging.rows()).await?;
            let (checkpoints, checkpoints_cursor) =
                paging.page_at(&GoalCard::of(&goal, call), rows);
            let earlier = Earlier { checkpoints, checkpoints_cursor };
            page(call, &goal, &paging, Some(Place::PAST_ALL), (Memory::default(), earlier)).await
        }
    }
}

/// What a cursor leads to.
#[derive(Deserialize)]
#[serde(untagged)]
enum Further {
    Texts(Place),
    Checkpoints(Before),
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Earlier {
    /// Newest first, with the questions and answers between them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checkpoints: Vec<Checkpoint>,
    /// Give this as cursor for earlier ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoints_cursor: Option<Cursor>,
}

async fn first_page(
    call: &mut Call,
    goal: &Goal,
    paging: &Paging,
) -> Result<Reply<Answer<Earlier>>> {
    const CHECKPOINTS: u8 = 5;
    const ROOM_FOR_CHECKPOINTS: usize = 6_000;
    let rows =
        memory::checkpoints(&mut call.tx, goal, Before::default(), i64::from(CHECKPOINTS) + 1)
            .await?;
    let (mut checkpoints, positions): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let has_more = Budget::of(ROOM_FOR_CHECKPOINTS).fit(&mut checkpoints, CHECKPOINTS.into());
    let last = positions.into_iter().take(checkpoints.len()).next_back().unwrap_or_default();
    let earlier = Earlier { checkpoints, checkpoints_cursor: has_more.then(|| Cursor::at(&last)) };
    let memory = Memory::whole(&mut call.tx, goal).await?;
    page(call, goal, paging, None, (memory, earlier)).await
}

async fn page(
    call: &mut Call,
    goal: &Goal,
    paging: &Paging,
    from: Option<Place>,
    (memory, more): (Memory, Earlier),
) -> Result<Reply<Answer<Earlier>>> {
    let newest = from.unwrap_or(Place::FIRST).newest_phase();
    // Phases are numbered, so no extra row is needed to tell whether there are more.
    let phases = store::phases(&mut call.tx, goal, newest, paging.rows() - 1).await?;
    let spoken = format!("The goal {}", goal.spoken());
    let next =
        Next::of(goal, if from.is_some() { Caller::ReadingOn } else { Caller::Looking }, call.now);
    let dealer = Dealer::for_a_read(from, &(&spoken, &next, &memory, &more));
    let (goal, rest) = dealer.deal(goal, GoalCard::of(goal, call), &phases);
    let next_cursor = rest.as_ref().map(Cursor::at);
    Ok(Reply::new(
        summarised(spoken, next_cursor.as_ref()),
        Answer { more, goal, memory, next, next_cursor },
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
    let cards = goals.iter().map(|goal| GoalCard::of(goal, call)).collect();
    let (goals, next_cursor) =
        paging.page(&(), cards, |card| Before(card.touched_at, card.id.uuid()));
    let summary =
        summarised(format!("Found {}", counted(goals.len(), "goal")), next_cursor.as_ref());
    Ok(Reply::new(summary, Goals { goals, next_cursor }))
}
