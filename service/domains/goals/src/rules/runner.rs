//! `carryover goal run`, as the server sees it: a controller that starts an assistant for each wake.
//! Unlike a view, it knows when a turn is over.

use carryover_kernel::{Digest, Result, Timestamp};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attention, Change, Generation, Goal, Holder, Reason, Status, ViewId, WakeId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Runner {
    pub checks: bool,
    /// Of its checks, in a row.
    pub failures: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    // Neither an assistant nor a check is running.
    Idle,
    Busy,
    Checking,
    Leaving,
}

/// What the runner should do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    // Let the assistant or the check go on.
    Continue,
    // End the assistant, since its turn is over.
    Interrupt,
    // Take the wake through the fence, and start an assistant.
    Wake,
    Check,
    AwaitAnswer,
    Finished,
    Stopped,
    Stalled,
    TakenOver,
}

impl Goal {
    /// Someone has just started it on purpose, so it also takes over from a terminal, and tries again
    /// where there was no progress.
    pub fn attach_runner(
        &mut self,
        id: &ViewId,
        checks: bool,
        now: Timestamp,
    ) -> Result<(Generation, Change)> {
        let (generation, change) = self.take_charge(id, "A runner took charge of nudging", now)?;
        if !change.events.is_empty() {
            self.terminals.hand_to(None);
            self.work.idle_recoveries = 0;
            if self.attention() == Some(Attention::NoProgress) {
                self.move_deadline(now);
            }
        }
        self.note_runner(checks, now);
        Ok((generation, change))
    }

    pub fn hear_from_runner(
        &mut self,
        holder: &Holder,
        (activity, checks): (Activity, bool),
        wake_id: WakeId,
        now: Timestamp,
    ) -> Result<(Step, Change)> {
        self.check_in_charge(holder)?;
        self.note_runner(checks, now);
        let mut change = Change::unrecorded("This runner is in charge");
        let step = match (self.status(), activity) {
            (_, Activity::Leaving) => {
                if let Some(controller) = &mut self.controller {
                    (controller.runner, controller.seen_at) = (None, Timestamp::UNIX_EPOCH);
                }
                return Ok((Step::Stopped, Change::unrecorded("This runner has left")));
            }
            (Status::Finished, _) => Step::Finished,
            (Status::Stopped, _) => Step::Stopped,
            _ if self.terminals.holder.is_some() => Step::TakenOver,
            (_, Activity::Busy) => self.vouch(now),
            // The owner's new turn can wait for it, since the claim must be judged first either way.
            (_, Activity::Checking) => {
                self.vouch(now);
                Step::Continue
            }
            _ if self.open_question().is_some() => Step::AwaitAnswer,
            _ if checks && self.work.claim.is_some() => Step::Check,
            _ if self.attention() == Some(Attention::NoProgress) => Step::Stalled,
            _ => match self.wake_after_turn(wake_id, now) {
                Some(stalled) => {
                    change = stalled;
                    Step::Stalled
                }
                None => self.acquire(holder, now).map(|_| Step::Wake)?,
            },
        };
        Ok((step, change))
    }

    /// Whether evidence waits for a runner's check. That outlasts the lease, so that an outage lets
    /// nothing through unchecked.
    pub fn is_checked(&self) -> bool {
        self.terminals.holder.is_none() && self.runner().is_some_and(|runner| runner.checks)
    }

    /// What a runner must quote to report on the claim.
    pub fn awaited_check(&self) -> Option<Digest> {
        self.claim_digest().filter(|_| self.is_checked())
    }

    pub(super) fn has_runner(&self) -> bool {
        self.runner().is_some()
    }

    pub(super) fn runner_mut(&mut self) -> Option<&mut Runner> {
        self.controller.as_mut()?.runner.as_mut()
    }

    /// A turn that begins without it would wait for its checks for ever.
    pub(super) fn forget_vanished_runner(&mut self, now: Timestamp) {
        if let Some(controller) =
            self.controller.as_mut().filter(|controller| !controller.is_live(now))
        {
            controller.runner = None;
        }
    }

    fn runner(&self) -> Option<&Runner> {
        self.controller.as_ref()?.runner.as_ref()
    }

    fn note_runner(&mut self, checks: bool, now: Timestamp) {
        if let Some(controller) = &mut self.controller {
            controller.seen_at = now;
            controller.runner.get_or_insert_default().checks = checks;
        }
    }

    /// An assistant that is seen running is not silent, however long its command takes.
    fn vouch(&mut self, now: Timestamp) -> Step {
        let half = TimeDelta::seconds(self.recovery_seconds.into()) / 2;
        if self.deadline().is_some_and(|deadline| deadline - now < half) {
            self.move_deadline(now);
        }
        let wake = self.work.wake.as_ref().filter(|wake| !wake.is_past_fence());
        if wake.is_some_and(|wake| wake.reason == Reason::Requested) {
            Step::Interrupt
        } else {
            Step::Continue
        }
    }
}
