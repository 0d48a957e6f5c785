//! What silence may do: raise a wake, or call for the person. It never touches a phase.

use carryover_kernel::Timestamp;

use super::{Attention, Change, Goal, Reason, Standing, WakeId, WakeState};

/// The third recovery in a row would only be a loop.
const MOST_IDLE_RECOVERIES: u8 = 2;

impl Goal {
    /// `None` if no deadline has passed, so looking twice does nothing twice.
    pub fn look_for_silence(&mut self, wake_id: WakeId, now: Timestamp) -> Option<Change> {
        self.deadline().filter(|deadline| *deadline <= now)?;
        let (attention, said) = if self.work.wake.is_some() {
            (
                Attention::WakeUnconsumed,
                "No assistant carried on in time, so the goal needs attention",
            )
        } else if self.work.idle_recoveries >= MOST_IDLE_RECOVERIES {
            (
                Attention::NoProgress,
                "Two recoveries brought no progress, so the goal needs attention",
            )
        } else {
            self.work.idle_recoveries += 1;
            self.raise_wake(wake_id, Reason::Recovery, now);
            let purpose =
                self.work.open_phase.as_ref().map_or("the next phase".into(), |open| open.named());
            return Some(Change::recorded(format!(
                "Heard nothing by the deadline, and asked for a new turn for {purpose}"
            )));
        };
        self.work.standing = Standing::NeedsAttention(attention);
        Some(Change::recorded(said))
    }

    /// For a hook or a runner, which knows that the turn is over and need not wait for the deadline.
    /// Leaves a wake that has not passed the fence, or else calls for the person and says so.
    pub(super) fn wake_after_turn(&mut self, wake_id: WakeId, now: Timestamp) -> Option<Change> {
        let unsent = self.work.wake.as_ref().filter(|wake| !wake.is_past_fence());
        let is_counted = unsent
            .is_some_and(|wake| wake.reason == Reason::Recovery || wake.state == WakeState::Leased);
        if !is_counted {
            if self.work.idle_recoveries >= MOST_IDLE_RECOVERIES {
                return Some(
                    self.stall("Being told to carry on brought no progress, twice in a row"),
                );
            }
            self.work.idle_recoveries += 1;
        }
        if self.work.wake.as_ref().is_none_or(|wake| wake.is_past_fence()) {
            let reason = if self.is_turn_ended() { Reason::Requested } else { Reason::Recovery };
            self.raise_wake(wake_id, reason, now);
        }
        self.move_deadline(now);
        None
    }

    pub(super) fn stall(&mut self, why: &str) -> Change {
        if !self.is_turn_ended() {
            self.work.wake = None;
        }
        self.work.standing = Standing::NeedsAttention(Attention::NoProgress);
        Change::recorded(format!("{why}, so the goal needs attention"))
    }
}
