//! What each party may do to a goal: the model, the owner, the watchdog, and whatever delivers its
//! wakes (a view, a terminal's hooks or a runner). The time and new ids are passed in. A refusal
//! leaves the goal as it was.

mod brief;
mod check;
mod controller;
mod goal;
mod model;
mod notes;
mod owner;
mod phase;
mod plan;
mod runner;
#[cfg(test)]
mod simulation;
mod terminal;
#[cfg(test)]
mod tests;
mod turn;
mod wake;
mod watchdog;

pub use brief::{Brief, Edit, Instruction};
use carryover_kernel::Text;
use carryover_kernel::history::Event;
pub use check::Check;
pub use controller::{Controller, Driver, Holder, ViewId};
pub use goal::{Attention, Goal, GoalId, Question, Standing, Status, Work};
pub use notes::{Note, NoteChange, NoteText};
pub use phase::{OpenPhase, Phase, PhaseId, PhaseStatus};
pub use plan::{Item, ItemStatus, Plan, Wanted};
pub use runner::{Activity, Runner, Step};
pub use terminal::{AtStop, Client, Label, TerminalId, Terminals};
pub use turn::Turn;
pub use wake::{Generation, Reason, Wake, WakeId, WakeState};

pub const MOST_GOALS: usize = 1_000;
pub const MOST_PHASES: i32 = 500;

/// Never blank, which is how nothing can be completed without evidence.
pub type Words = Text<4_000>;

pub type InvocationKey = Text<200>;

// How the history's entries begin. They are looked up by these words, so those must not change.
pub const CHECKPOINTED: &str = "Recorded a checkpoint in";
pub const YIELDED: &str = "Yielded";
pub const ASKED: &str = "Asked a question";
pub const ANSWERED: &str = "Answered the question";

/// What a rule did.
#[derive(Debug, PartialEq)]
#[must_use]
pub struct Change {
    /// The start of a sentence.
    pub said: String,
    /// Empty when there is nothing new to tell, as after a repeat.
    pub events: Vec<Event>,
    pub ended_phase: Option<Phase>,
}

impl Change {
    fn unrecorded(said: impl Into<String>) -> Self {
        Self { said: said.into(), events: Vec::new(), ended_phase: None }
    }

    fn recorded(said: impl Into<String>) -> Self {
        let said = said.into();
        Self { events: vec![Event::new(format!("{said}."))], ..Self::unrecorded(said) }
    }

    fn quoting(mut self, text: &str) -> Self {
        let last = self.events.pop();
        self.events.extend(last.map(|event| event.quoting(text)));
        self
    }

    /// This change, with what led up to it.
    pub fn after(self, earlier: Option<Self>) -> Self {
        let Some(Self { mut events, ended_phase, .. }) = earlier else { return self };
        events.extend(self.events);
        Self { said: self.said, events, ended_phase: self.ended_phase.or(ended_phase) }
    }
}
