//! Goals' open work: those that have stalled or asked something, and those that are active.

use carryover_kernel::text::{excerpt, quoted};
use carryover_kernel::{Call, Digest, Fields, Result, Timestamp, Tx};
use carryover_view::{
    Count, FollowUps, Holding, Item, Listing, Overview, Pitch, ToolCall, Waiting,
};
use serde_json::json;

use super::guidance::{RESUME, STATE};
use super::rules::{Attention, Goal, GoalId};
use super::store::{self, Stalled};
use super::voice;

pub const OVERVIEW: Overview = Overview {
    pitch: Pitch {
        heading: "When a job outlasts one chat turn",
        text: "Your assistant is told to carry on, once. Only its evidence marks work as done.",
        sample: "Watch a fictional goal",
        waits: Some("a stalled goal"),
        first_steps: None,
    },
    holdings: &[Holding {
        noun: "goal",
        count: "SELECT count(*) FROM goals WHERE workspace_id = $1",
    }],
    inbox: Some(Listing {
        count: Count::Exact(store::COUNT_NEEDING_ATTENTION),
        read: |tx, _, rows| Box::pin(waiting(tx, rows)),
    }),
    under_way: Listing {
        count: Count::Exact(store::COUNT_ACTIVE),
        read: |call, rows| Box::pin(under_way(call, rows)),
    },
    coming_up: None,
    review_notices: None,
    subjects: "SELECT id, left(text, 200) AS title, '/goals/' || id AS path, sample FROM goals
               WHERE workspace_id = $1 AND id = ANY ($2)",
    searched: store::SEARCHED,
    phrases: voice::PHRASES,
    understand: |call, said| Box::pin(voice::understand(call, said.line)),
    follow_ups: Some(FollowUps { script: "console.js", fields: Fields::new }),
};

async fn waiting(tx: &mut Tx, rows: i64) -> Result<Vec<Waiting>> {
    let waiting = |Stalled { id, text, sample, turn, attention, question, touched_at }| {
        // One turn can ask one question after another.
        let asked = question.as_ref().filter(|_| attention.0 == Attention::Question);
        let asked = asked.map(|text| format!(" {}", Digest::of(text))).unwrap_or_default();
        let (state, line, next_step) = match attention.0 {
            Attention::Question => (
                "Question",
                "An assistant has a question about a goal",
                format!(
                    "Answer the assistant's question: {}",
                    quoted(&question.unwrap_or_default())
                ),
            ),
            Attention::WakeUnconsumed | Attention::NoProgress => (
                "Stalled",
                "A goal has stalled",
                "Have an assistant carry on with it, or stop it.".into(),
            ),
        };
        let item = Item::new(excerpt(&text, 80), sample, format!("/goals/{id}"), touched_at);
        // There is no turn to take until the question is answered.
        let call = if attention.0 == Attention::Question { reading(id) } else { resuming(id) };
        let item = Item { state: state.into(), next_step, call: Some(call), ..item };
        Waiting {
            key: format!("{id} {turn} {state}{asked}"),
            line,
            caused_at: Some(touched_at),
            item,
        }
    };
    Ok(store::needing_attention(tx, rows).await?.into_iter().map(waiting).collect())
}

async fn under_way(call: &mut Call, rows: i64) -> Result<Vec<Item>> {
    let goals = store::active(&mut call.tx, rows).await?;
    Ok(goals.iter().map(|goal| item(goal, call.now)).collect())
}

fn item(goal: &Goal, now: Timestamp) -> Item {
    Item {
        state: goal.state().into(),
        next_step: match (&goal.work.wake, &goal.work.open_phase) {
            (Some(_), _) if goal.driver(now).is_some() => {
                "An assistant is about to be told to carry on.".into()
            }
            _ if !goal.has_begun() => "No assistant has had it yet. Have one start on it.".into(),
            (Some(_), _) if goal.failed_check().is_some() => {
                "It failed its check, and nothing is running it. Have an assistant carry on.".into()
            }
            (Some(_), _) => "Nothing is running it. Have an assistant carry on.".into(),
            (_, Some(phase)) => format!("An assistant carries on with {}.", quoted(&phase.title)),
            _ => "An assistant commits to the next phase.".into(),
        },
        call: Some(resuming(goal.id)),
        progress: goal.brief.plan.progress(),
        ..Item::new(goal.title(), goal.sample, format!("/goals/{}", goal.id), goal.touched_at)
    }
}

fn resuming(id: GoalId) -> ToolCall {
    ToolCall::write(RESUME, json!({ "goal_id": id }))
}

fn reading(id: GoalId) -> ToolCall {
    ToolCall::read(STATE, json!({ "goal_id": id }))
}
