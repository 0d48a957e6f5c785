//! What a goal remembers, as programs see it: its brief, and the words that its history has kept.

use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{Before, Budget};
use carryover_kernel::{Result, Timestamp, Tx};
use schemars::JsonSchema;
use serde::Serialize;

use super::rules::{ANSWERED, ASKED, CHECKPOINTED, Goal, Instruction, ItemStatus, Note, YIELDED};

const ROOM_FOR_ANSWERS: usize = 6_000;
/// Questions and answers, of which each pair takes two.
const EXCHANGES_READ: i64 = 40;

/// A list is left out when it is empty, and when the caller has had it already.
#[derive(Default, Serialize, JsonSchema)]
pub struct Memory {
    /// From the owner. They stand until they are withdrawn, and are in every result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    instructions: Vec<Instruction>,
    /// All the pinned lessons.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Note>,
    /// All that remains.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    plan: Vec<ItemView>,
    /// The owner's latest answers, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answers: Vec<Answered>,
}

#[derive(Serialize, JsonSchema)]
struct ItemView {
    title: String,
    status: ItemStatus,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    after: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Answered {
    question: String,
    answer: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Checkpoint {
    at: Timestamp,
    by: String,
    /// Names its phase, or says that this is a question or an answer.
    event: String,
    text: String,
}

impl Memory {
    pub const FIELDS: &[&str] = &["instructions", "notes", "plan", "answers"];

    pub fn of_instructions(goal: &Goal) -> Self {
        Self { instructions: goal.brief.instructions.clone(), ..Self::default() }
    }

    pub fn of_brief(goal: &Goal) -> Self {
        let plan = goal.brief.plan.remaining().map(|item| ItemView {
            title: item.title.clone(),
            status: goal.status_of(item),
            after: item.after.clone(),
        });
        Self {
            notes: goal.brief.notes.clone(),
            plan: plan.collect(),
            ..Self::of_instructions(goal)
        }
    }

    pub async fn whole(tx: &mut Tx, goal: &Goal) -> Result<Self> {
        if goal.work.question.is_none() && goal.work.unanswered.is_none() {
            return Ok(Self::of_brief(goal));
        }
        let entries = history::beginning_with(
            tx,
            goal.id,
            &[ASKED, ANSWERED],
            Before::default(),
            EXCHANGES_READ,
        )
        .await?;
        let mut room = Budget::of(ROOM_FOR_ANSWERS);
        let pairs = entries.iter().zip(entries.iter().skip(1));
        let mut answers: Vec<_> = pairs
            .filter(|(later, _)| later.description.starts_with(ANSWERED))
            .map(|(answer, question)| Answered {
                question: words_of(question),
                answer: words_of(answer),
            })
            .filter(|answered| room.affords(answered))
            .collect();
        answers.reverse();
        Ok(Self { answers, ..Self::of_brief(goal) })
    }
}

/// Newest first, each with its position. Questions and answers stand between them.
pub async fn checkpoints(
    tx: &mut Tx,
    goal: &Goal,
    before: Before,
    rows: i64,
) -> Result<Vec<(Checkpoint, Before)>> {
    let kinds = &[CHECKPOINTED, YIELDED, ASKED, ANSWERED];
    let checkpoint = |entry: Entry| {
        let (event, text, position) = (entry.parts().0.into(), words_of(&entry), entry.position());
        (Checkpoint { at: entry.at, by: entry.actor.name, event, text }, position)
    };
    Ok(history::beginning_with(tx, goal.id, kinds, before, rows)
        .await?
        .into_iter()
        .map(checkpoint)
        .collect())
}

fn words_of(entry: &Entry) -> String {
    entry.parts().1.unwrap_or_default().into()
}
