//! What the passing of time may do: raise a wake, or call for the person. It never touches a phase.

use carryover_kernel::Timestamp;

use super::{Attention, Change, Goal, Reason, Standing, WakeId};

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
}
