//! The notes, the plan and the instructions, as the model and the owner change them.

use carryover_kernel::input::Pasted;
use carryover_kernel::receipts::Undo;
use carryover_kernel::{Call, Refusal, Reply, Result, Revision, Text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Answer, Locked, opened, save};
use crate::guidance::Caller;
use crate::rules::{NoteChange, NoteText, Turn, WakeId, Wanted};

#[derive(Deserialize, JsonSchema)]
pub struct InTurn<I> {
    turn: Turn,
    #[serde(flatten)]
    input: I,
}

#[derive(Deserialize, JsonSchema)]
pub struct Noting {
    text: Option<NoteText>,
    /// The number of a note that text replaces.
    replaces: Option<u32>,
    /// In place of text: the number of a note to unpin.
    retires: Option<u32>,
}

impl Noting {
    fn change(self) -> Result<NoteChange> {
        match (self.text, self.replaces, self.retires) {
            (Some(text), None, None) => Ok(NoteChange::Pin(text)),
            (Some(text), Some(old), None) => Ok(NoteChange::Replace(old, text)),
            (None, None, Some(old)) => Ok(NoteChange::Retire(old)),
            (None, _, None) => Err(Refusal::invalid("text", "is required")),
            (.., Some(_)) => {
                Err(Refusal::invalid("retires", "goes with neither text nor replaces"))
            }
        }
    }
}

pub async fn note(call: &mut Call, locked: Locked<InTurn<Noting>>) -> Result<Reply<Answer>> {
    let (InTurn { turn, input }, mut goal) = opened(locked)?;
    let change = goal.pin(turn, &input.change()?, call.now)?;
    save(call, goal, change, Caller::Revising, ()).await
}

pub async fn note_as_owner(call: &mut Call, locked: Locked<Noting>) -> Result<Reply<Answer>> {
    let (input, mut goal) = opened(locked)?;
    if let Some(note) = goal.brief.notes.iter().find(|note| Some(note.number) == input.retires) {
        call.offer_undo(
            Undo::by("edit_goal_note").with("goal_id", goal.id).with("text", &note.text),
        );
    }
    let change = goal.pin_as_owner(&input.change()?)?;
    save(call, goal, change, Caller::Looking, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Planning {
    items: Pasted<Wanted>,
}

pub async fn plan(call: &mut Call, locked: Locked<InTurn<Planning>>) -> Result<Reply<Answer>> {
    let (InTurn { turn, input }, mut goal) = opened(locked)?;
    let change = goal.plan(turn, &Wanted::all(input.items)?, call.now)?;
    save(call, goal, change, Caller::Revising, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Replanning {
    items: Pasted<Wanted>,
    expected_revision: Option<Revision>,
}

pub async fn plan_as_owner(call: &mut Call, locked: Locked<Replanning>) -> Result<Reply<Answer>> {
    let (Replanning { items, expected_revision }, mut goal) = opened(locked)?;
    let change = goal.plan_as_owner(expected_revision, &Wanted::all(items)?)?;
    save(call, goal, change, Caller::Looking, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Steering {
    text: Text<1_000>,
}

pub async fn steer(call: &mut Call, locked: Locked<Steering>) -> Result<Reply<Answer>> {
    let (Steering { text }, mut goal) = opened(locked)?;
    let change = goal.steer(&text, WakeId::generate(), call.now)?;
    save(call, goal, change, Caller::Looking, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Withdrawing {
    number: u32,
}

pub async fn withdraw(call: &mut Call, locked: Locked<Withdrawing>) -> Result<Reply<Answer>> {
    let (Withdrawing { number }, mut goal) = opened(locked)?;
    let (withdrawn, change) = goal.withdraw(number)?;
    if let Some(instruction) = withdrawn {
        call.offer_undo(
            Undo::by("steer_goal").with("goal_id", goal.id).with("text", instruction.text),
        );
    }
    save(call, goal, change, Caller::Looking, ()).await
}
