//! A wake is one "carry on", from when it is raised until a turn consumes it.

use carryover_kernel::{Id, Refusal, Result, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Goal, Turn};

pub type WakeId = Id<Wake>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wake {
    pub id: WakeId,
    pub reason: Reason,
    pub state: WakeState,
    /// The controller that took it.
    pub held_by: Option<Generation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Yielded,
    PhaseCompleted,
    Recovery,
    Answered,
    Requested,
    CheckFailed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WakeState {
    Pending,
    Leased,
    Dispatching,
    Delivered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Generation(#[schemars(range(min = 0))] pub i64);

impl Wake {
    /// From then on its message may be out in the world, and cannot be called back.
    pub fn is_past_fence(&self) -> bool {
        matches!(self.state, WakeState::Dispatching | WakeState::Delivered)
    }
}

impl Goal {
    /// In place of any other.
    pub(super) fn raise_wake(&mut self, id: WakeId, reason: Reason, now: Timestamp) {
        self.work.wake = Some(Wake { id, reason, state: WakeState::Pending, held_by: None });
        self.move_deadline(now);
    }

    /// Begins the next turn. `consumed_before` is the turn that this wake began, if it has.
    pub fn consume(
        &mut self,
        wake_id: WakeId,
        consumed_before: Option<Turn>,
        now: Timestamp,
    ) -> Result<Change> {
        self.check_open()?;
        let wake = match consumed_before {
            Some(turn) if turn == self.turn => {
                let said =
                    "That wake was already consumed, so stand down unless you made the first call";
                return Ok(Change::unrecorded(said));
            }
            Some(_) => {
                return Ok(Change::unrecorded("A later turn has the goal now, so stand down"));
            }
            None => self.work.wake.take_if(|wake| wake.id == wake_id).ok_or_else(stale_wake)?,
        };
        // A runner that sent this wake is only cut off, and will want to check what comes of it.
        if !wake.is_past_fence() {
            self.forget_vanished_runner(now);
        }
        self.begin_turn(now);
        Ok(Change::recorded(format!("Carried on, and began turn {}", self.turn.0)))
    }
}

pub(super) fn stale_wake() -> Refusal {
    let message = "That wake is not this goal's current one: it was cancelled or replaced, or never \
                   existed. Nothing was changed.";
    Refusal::conflict("stale_wake", message).advising(
        "Check that you copied its id exactly. If so, stand down: do no work on the goal.",
    )
}
