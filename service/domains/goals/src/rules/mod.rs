//! What each party may do to a goal: the model, the view that controls it, the watchdog and the
//! owner. The time and new ids are passed in. A refusal leaves the goal as it was.

mod controller;
mod goal;
mod model;
mod owner;
mod phase;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;
mod wake;
mod watchdog;

use carryover_kernel::Text;
use carryover_kernel::history::Event;
pub use controller::{Controller, Holder, ViewId};
pub use goal::{Attention, Goal, GoalId, Question, Standing, Status, Turn, Work};
pub use phase::{OpenPhase, Phase, PhaseId, PhaseStatus};
pub use wake::{Generation, Reason, Wake, WakeId, WakeState};

pub const MOST_GOALS: usize = 1_000;
pub const MOST_PHASES: i32 = 500;

/// Never blank, which is how nothing can be completed without evidence.
pub type Words = Text<4_000>;

pub type InvocationKey = Text<200>;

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
