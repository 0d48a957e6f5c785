//! Lessons that outlast the checkpoint in which they were learnt.

use carryover_kernel::paging::Budget;
use carryover_kernel::{Refusal, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::brief::ROOM_FOR_NOTES;
use super::{Brief, Change};

pub type NoteText = Text<1_000>;

/// Its words never change. Other words take a new number, so nobody replaces what they have not read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub number: u32,
    pub text: String,
    /// Then only the owner can replace or retire it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_owner: bool,
}

#[derive(Clone, Debug)]
pub enum NoteChange {
    Pin(NoteText),
    Replace(u32, NoteText),
    Retire(u32),
}

impl Brief {
    pub(super) fn change_notes(&mut self, change: &NoteChange, by_owner: bool) -> Result<Change> {
        let (old, text) = match change {
            NoteChange::Pin(text) => (None, Some(text)),
            NoteChange::Replace(number, text) => (Some(*number), Some(text)),
            NoteChange::Retire(number) => (Some(*number), None),
        };
        let mut notes = self.notes.clone();
        let is_pinned = text.is_some_and(|text| notes.iter().any(|note| note.text == **text));
        let removed = notes
            .extract_if(.., |note| {
                Some(note.number) == old && text.is_none_or(|text| note.text != **text)
            })
            .next();
        let change = match (&removed, text) {
            (Some(note), _) if note.by_owner && !by_owner => return Err(owners_note()),
            (None, Some(_)) if is_pinned => {
                return Ok(Change::unrecorded("That note is pinned already"));
            }
            (None, None) if old.is_some_and(|old| old <= self.last_number) => {
                return Ok(Change::unrecorded("That note is no longer pinned"));
            }
            (None, Some(text)) if old.is_none() => Change::recorded("Pinned a note").quoting(text),
            (None, _) => return Err(note_gone().with("notes", &self.notes)),
            (Some(_), Some(text)) => Change::recorded("Replaced a note with").quoting(text),
            (Some(note), None) => Change::recorded("Retired a note").quoting(&note.text),
        };
        if let Some(text) = text.filter(|_| !is_pinned) {
            notes.push(Note { number: self.next_number(), text: text.to_string(), by_owner });
            if !Budget::of(ROOM_FOR_NOTES).affords(&notes) {
                let message = "The notes are full, at about 6,000 characters in all. Retire one that no \
                               longer matters, or replace several with a shorter one.";
                return Err(Refusal::limit_reached(ROOM_FOR_NOTES / 2, message));
            }
            self.last_number = self.next_number();
        }
        self.notes = notes;
        Ok(change)
    }
}

fn owners_note() -> Refusal {
    Refusal::conflict("owners_note", "That note is the owner's, so it stays as it is.")
        .advising("If it is wrong, pin another that says so, or yield with a question.")
}

fn note_gone() -> Refusal {
    Refusal::conflict("note_gone", "That note is not pinned: it may have been replaced or retired.")
}
