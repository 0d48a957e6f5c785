//! The view or runner that delivers a goal's wakes. One is in charge at a time, and each wake passes the
//! fence once: a message may be lost, but it is never sent twice.

use carryover_kernel::{Refusal, Result, Text, Timestamp};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::wake::stale_wake;
use super::{Change, Generation, Goal, Reason, Runner, Turn, Wake, WakeId, WakeState};

const LEASE: TimeDelta = TimeDelta::seconds(30);
/// One that is forgotten counts as new, and can take charge early. The fence holds regardless.
const FORMER_REMEMBERED: usize = 32;

/// What a view calls itself. It makes a new one each time that it loads.
pub type ViewId = Text<200>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Controller {
    pub id: String,
    pub generation: Generation,
    pub seen_at: Timestamp,
    /// Newest first.
    pub former: Vec<String>,
    /// `None` for a view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runner: Option<Runner>,
}

/// What will deliver the goal's next wake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Driver {
    View,
    Terminal,
    Runner,
}

/// A view's claim to be in charge.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Holder {
    pub controller_id: ViewId,
    /// From attaching.
    pub generation: Generation,
}

impl Controller {
    pub fn is_live(&self, now: Timestamp) -> bool {
        now < self.seen_at + LEASE
    }
}

impl Goal {
    pub fn driver(&self, now: Timestamp) -> Option<Driver> {
        if self.terminals.holder.is_some() {
            return Some(Driver::Terminal);
        }
        let live = self.controller.as_ref().filter(|controller| controller.is_live(now))?;
        Some(if live.runner.is_some() { Driver::Runner } else { Driver::View })
    }

    pub fn attach(&mut self, view: &ViewId, now: Timestamp) -> Result<(Generation, Change)> {
        // Scrolling back to an old chat must not end a run.
        if self.driver(now) == Some(Driver::Runner) {
            return Err(stale_controller());
        }
        self.take_charge(view, "A view in the chat took charge of nudging", now)
    }

    pub(super) fn take_charge(
        &mut self,
        view: &ViewId,
        said: &'static str,
        now: Timestamp,
    ) -> Result<(Generation, Change)> {
        let (generation, mut former) = match &mut self.controller {
            None => (Generation(1), Vec::new()),
            Some(holder) if holder.id == **view => {
                holder.seen_at = now;
                return Ok((holder.generation, Change::unrecorded("It is still in charge")));
            }
            Some(holder) if holder.is_live(now) && holder.former.iter().any(|id| id == &**view) => {
                return Err(stale_controller());
            }
            Some(holder) => {
                let generation = Generation(holder.generation.0.saturating_add(1));
                (generation, [std::slice::from_ref(&holder.id), &holder.former].concat())
            }
        };
        former.retain(|id| id != &**view);
        former.truncate(FORMER_REMEMBERED);
        self.controller = Some(Controller {
            id: view.to_string(),
            generation,
            seen_at: now,
            former,
            runner: None,
        });
        // Scrolling back to an old chat is no news of a goal that is over.
        let told = if self.is_closed() { Change::unrecorded } else { Change::recorded };
        Ok((generation, told(said)))
    }

    pub fn acquire(&mut self, holder: &Holder, now: Timestamp) -> Result<Change> {
        self.check_in_charge(holder)?;
        if let Some(controller) = &mut self.controller {
            controller.seen_at = now;
        }
        if self.terminals.holder.is_some() {
            return Ok(Change::unrecorded("A terminal has the goal, and its hooks send the wakes"));
        }
        let Some(wake) = self.work.wake.as_mut().filter(|wake| !wake.is_past_fence()) else {
            return Ok(Change::unrecorded("There is no wake to send"));
        };
        (wake.state, wake.held_by) = (WakeState::Leased, Some(holder.generation));
        Ok(Change::unrecorded("This view holds the wake"))
    }

    /// The fence. Gives the wake's reason, which is leave to send, once and never again.
    pub fn prepare(
        &mut self,
        holder: &Holder,
        wake_id: WakeId,
        consumed_before: Option<Turn>,
    ) -> Result<(Option<Reason>, Change)> {
        let said = if self.has_runner() {
            "Began to start an assistant"
        } else {
            "The view began to send the nudge"
        };
        match self.wake_for(holder, wake_id, consumed_before)? {
            Some(wake) if !wake.is_past_fence() => {
                check_held(wake, holder)?;
                wake.state = WakeState::Dispatching;
                Ok((Some(wake.reason), Change::recorded(said)))
            }
            _ => Ok((None, Change::unrecorded("That wake has passed the fence, so send nothing"))),
        }
    }

    pub fn acknowledge(
        &mut self,
        holder: &Holder,
        wake_id: WakeId,
        consumed_before: Option<Turn>,
    ) -> Result<Change> {
        let said =
            if self.has_runner() { "Started an assistant" } else { "The chat accepted the nudge" };
        let Some(wake) = self.wake_for(holder, wake_id, consumed_before)? else {
            return Ok(Change::unrecorded("That wake has already been consumed"));
        };
        check_held(wake, holder)?;
        match wake.state {
            WakeState::Pending | WakeState::Leased => Err(not_held()),
            WakeState::Delivered => Ok(Change::unrecorded("That delivery was already recorded")),
            WakeState::Dispatching => {
                wake.state = WakeState::Delivered;
                Ok(Change::recorded(said))
            }
        }
    }

    /// `None` for one that has been consumed.
    fn wake_for(
        &mut self,
        holder: &Holder,
        wake_id: WakeId,
        consumed_before: Option<Turn>,
    ) -> Result<Option<&mut Wake>> {
        self.check_in_charge(holder)?;
        if consumed_before.is_some() {
            return Ok(None);
        }
        self.check_open()?;
        self.work.wake.as_mut().filter(|wake| wake.id == wake_id).map(Some).ok_or_else(stale_wake)
    }

    pub(super) fn check_in_charge(&self, holder: &Holder) -> Result<()> {
        let is_in_charge = self.controller.as_ref().is_some_and(|controller| {
            controller.id == *holder.controller_id && controller.generation == holder.generation
        });
        if is_in_charge { Ok(()) } else { Err(stale_controller()) }
    }
}

fn check_held(wake: &Wake, holder: &Holder) -> Result<()> {
    if wake.held_by == Some(holder.generation) { Ok(()) } else { Err(not_held()) }
}

fn not_held() -> Refusal {
    Refusal::conflict("wake_not_held", "This view has not taken that wake through the step before.")
        .advising("The order is acquire, prepare, send, acknowledge.")
}

fn stale_controller() -> Refusal {
    Refusal::conflict("stale_controller", "This view is not the one in charge of the goal.")
        .advising("Send nothing. It may attach again once the one in charge has been silent for 30 seconds.")
}
