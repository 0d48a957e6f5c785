//! What every arriving turn is told, and how the owner changes it under a turn that is at work.

use carryover_kernel::paging::Budget;
use carryover_kernel::text::counted;
use carryover_kernel::{Digest, Refusal, Result, Revision, Text, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Attention, Change, Goal, Item, ItemStatus, Label, Note, NoteChange, Plan, Reason, Turn, WakeId,
    Wanted, Words,
};

/// All of a brief must fit in one result, beside the goal. These are its parts' shares.
const ROOM_FOR_INSTRUCTIONS: usize = 6_000;
pub(super) const ROOM_FOR_NOTES: usize = 14_000;
pub(super) const ROOM_FOR_THE_PLAN: usize = 18_000;

/// Stored as JSON, so its names are part of the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Brief {
    pub notes: Vec<Note>,
    pub instructions: Vec<Instruction>,
    pub plan: Plan,
    /// Of a note or an instruction. None is used twice.
    pub last_number: u32,
    /// Of the goal's own fields and its plan.
    pub revision: Revision,
    /// Each of that turn's results repeats the whole brief, since any one of them may be lost.
    pub edited_in: Option<Turn>,
    /// The owner has said or changed something, and no result has carried that to a model yet.
    pub is_unread: bool,
    /// Of its first text, once that is edited, so that a retry of its start is still one.
    pub started_as: Option<Digest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Instruction {
    pub number: u32,
    pub text: String,
}

pub struct Edit {
    pub text: Words,
    pub label: Option<Label>,
    pub recovery_seconds: Option<i32>,
}

impl Brief {
    pub(super) fn revise(&mut self) {
        self.revision = self.revision.next();
    }

    pub(super) fn next_number(&self) -> u32 {
        self.last_number.saturating_add(1)
    }
}

impl Goal {
    pub fn pin(&mut self, turn: Turn, change: &NoteChange, now: Timestamp) -> Result<Change> {
        self.admit(turn)?;
        let change = self.brief.change_notes(change, false)?;
        self.heard_in_passing(now);
        Ok(change)
    }

    pub fn plan(&mut self, turn: Turn, wanted: &[Wanted], now: Timestamp) -> Result<Change> {
        self.admit(turn)?;
        if self.brief.is_unread && self.is_edited_in_this_turn() {
            return Err(self.changed_unseen());
        }
        let change = self.replan(wanted)?;
        self.heard_in_passing(now);
        Ok(change)
    }

    /// The instruction is also the new idea that a goal without progress was waiting for.
    pub fn steer(&mut self, text: &Text<1_000>, wake_id: WakeId, now: Timestamp) -> Result<Change> {
        self.check_open()?;
        if self.brief.instructions.iter().any(|given| given.text == **text) {
            return Ok(Change::unrecorded("That instruction already stands"));
        }
        let mut all = self.brief.instructions.clone();
        all.push(Instruction { number: self.brief.next_number(), text: text.to_string() });
        if !Budget::of(ROOM_FOR_INSTRUCTIONS).affords(&all) {
            let message = "The instructions are full, at about 2,500 characters in all. Withdraw one, \
                           or make this one shorter.";
            return Err(Refusal::limit_reached(ROOM_FOR_INSTRUCTIONS / 2, message));
        }
        (self.brief.last_number, self.brief.instructions) = (self.brief.next_number(), all);
        self.mark_unread();
        if self.attention() != Some(Attention::NoProgress) {
            return Ok(Change::recorded("Gave an instruction").quoting(text));
        }
        self.revive(wake_id, Reason::Requested, now);
        Ok(Change::recorded("Gave an instruction, and asked for the next turn").quoting(text))
    }

    pub fn withdraw(&mut self, number: u32) -> Result<(Option<Instruction>, Change)> {
        self.check_open()?;
        let withdrawn =
            self.brief.instructions.extract_if(.., |given| given.number == number).next();
        let Some(Instruction { text, .. }) = &withdrawn else {
            return Ok((None, Change::unrecorded("That instruction no longer stands")));
        };
        let change = self.edited(Change::recorded("Withdrew an instruction").quoting(text));
        Ok((withdrawn, change))
    }

    pub fn edit(&mut self, seen: Option<Revision>, edit: Edit, now: Timestamp) -> Result<Change> {
        self.check_unchanged_since(seen)?;
        let Edit { text, label, recovery_seconds } = edit;
        let recovery_seconds = recovery_seconds.unwrap_or(self.recovery_seconds);
        if (&*text, &label, recovery_seconds) == (&self.text, &self.label, self.recovery_seconds) {
            return Ok(Change::unrecorded("Nothing was changed"));
        }
        let has_new_wait = recovery_seconds != self.recovery_seconds;
        (self.label, self.recovery_seconds) = (label, recovery_seconds);
        if has_new_wait && self.deadline().is_some() {
            self.move_deadline(now);
        }
        self.brief.revise();
        if *text == self.text {
            return Ok(Change::recorded("Changed the goal's settings"));
        }
        let old = std::mem::replace(&mut self.text, text.into());
        self.brief.started_as.get_or_insert_with(|| Digest::of(&old));
        Ok(self.edited(Change::recorded("Rewrote the goal, which had said").quoting(&old)))
    }

    pub fn plan_as_owner(&mut self, seen: Option<Revision>, wanted: &[Wanted]) -> Result<Change> {
        self.check_unchanged_since(seen)?;
        self.replan(wanted).map(|change| self.edited(change))
    }

    pub fn pin_as_owner(&mut self, change: &NoteChange) -> Result<Change> {
        self.check_open()?;
        self.brief.change_notes(change, true).map(|change| self.edited(change))
    }

    pub fn status_of(&self, item: &Item) -> ItemStatus {
        item.status(self.work.open_phase.as_ref().map(|open| &*open.title))
    }

    pub fn is_edited_in_this_turn(&self) -> bool {
        self.brief.edited_in == Some(self.turn)
    }

    /// For a call that would close the goal, or replace its plan, without knowing the owner's latest word.
    pub(super) fn changed_unseen(&self) -> Refusal {
        let message = "The owner has changed this goal or its instructions since your last call, so \
                       nothing was saved.";
        let refusal = Refusal::conflict("goal_changed", message)
            .advising("Call resume_goal, with the terminal given here if there is one, and act on what it returns.")
            .with("instructions", &self.brief.instructions);
        self.terminals
            .holder
            .iter()
            .fold(refusal, |refusal, holder| refusal.with("terminal", holder))
    }

    fn check_unchanged_since(&self, seen: Option<Revision>) -> Result<()> {
        self.check_open()?;
        let now = self.brief.revision;
        if seen.is_none_or(|seen| seen == now) { Ok(()) } else { Err(now.stale("goal")) }
    }

    fn replan(&mut self, wanted: &[Wanted]) -> Result<Change> {
        let under_way = self.work.open_phase.as_ref().map(|open| &*open.title);
        let plan = self.brief.plan.with_remaining(wanted, under_way)?;
        if plan == self.brief.plan {
            return Ok(Change::unrecorded("That was the plan already"));
        }
        self.brief.plan = plan;
        self.brief.revise();
        Ok(match self.brief.plan.remaining().count() {
            0 => Change::recorded("Cleared what remained of the plan"),
            count => Change::recorded(format!("Planned {}", counted(count, "item")))
                .quoting(&self.brief.plan.as_text()),
        })
    }

    fn edited(&mut self, change: Change) -> Change {
        if !change.events.is_empty() {
            self.brief.edited_in = Some(self.turn);
            self.mark_unread();
        }
        change
    }

    /// A claim that the whole goal is achieved was made without knowing this.
    fn mark_unread(&mut self) {
        self.brief.is_unread = true;
        if self.work.open_phase.is_none() {
            self.work.claim = None;
        }
    }

    /// A model often pins a lesson as its last act, so that cancels no wake, question or claim.
    fn heard_in_passing(&mut self, now: Timestamp) {
        self.mark_read();
        if self.deadline().is_some() {
            self.work.wake.take_if(|wake| wake.reason == Reason::Recovery && !wake.is_past_fence());
            self.move_deadline(now);
        }
    }
}
