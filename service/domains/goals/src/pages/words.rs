//! How a goal stands, in the pages' words.

use carryover_kernel::Timestamp;
use carryover_kernel::text::{counted, excerpt};

use crate::rules::{
    Attention, Check, Driver, Goal, Item, ItemStatus, Phase, PhaseStatus, Standing, Status,
    WakeState,
};

impl Goal {
    pub(crate) fn state(&self) -> &'static str {
        match self.status() {
            Status::Active if !self.has_begun() => "Not begun",
            Status::Active => "Under way",
            Status::NeedsAttention => "Needs you",
            Status::Finished => "Finished",
            Status::Stopped => "Stopped",
        }
    }

    pub(super) fn headline(&self) -> String {
        match (&self.work.standing, &self.work.wake, &self.work.open_phase) {
            (Standing::Finished { .. }, ..) => match self.left_open() {
                Some(open) => return format!("Finished, with {open} left open"),
                None if has_passed(&self.work.check) => "Finished, and checked",
                None => "Finished, with evidence",
            },
            (Standing::Stopped { .. }, ..) => "Stopped unfinished",
            _ if !self.has_begun() => "Waiting for an assistant",
            (Standing::NeedsAttention(Attention::Question), ..) => "The assistant has a question",
            (Standing::NeedsAttention(Attention::WakeUnconsumed), ..) => "No assistant carried on",
            (Standing::NeedsAttention(Attention::NoProgress), ..)
                if self.failed_check().is_some() =>
            {
                "It keeps failing its check"
            }
            (Standing::NeedsAttention(Attention::NoProgress), ..) => {
                "Nudging it brought no progress"
            }
            _ if self.awaited_check().is_some() => "Checking what the assistant claims",
            (Standing::Active { .. }, Some(_), _) => "Waiting for the next turn",
            (Standing::Active { .. }, None, Some(open)) => return excerpt(&open.title, 120),
            (Standing::Active { .. }, None, None) => "Choosing the next phase",
        }
        .into()
    }

    pub(super) fn tally(&self) -> String {
        let completed = counted(self.work.phases_completed, "phase");
        if !self.has_begun() {
            "No assistant has had it yet".into()
        } else {
            format!("{completed} completed · turn {}", self.turn.0)
        }
    }

    pub(super) fn kept_going_by(&self, now: &Timestamp) -> Option<String> {
        let driver =
            match (self.driver(*now).filter(|_| !self.is_closed())?, &self.terminals.holder) {
                (_, Some(terminal)) => format!("the hooks of {}", terminal.client_name()),
                (Driver::Runner, _) if self.is_checked() => {
                    "a runner, which checks each claim".into()
                }
                (Driver::Runner, _) => "a runner".into(),
                _ => "its view in a chat".into(),
            };
        Some(format!("Kept going by {driver}"))
    }

    /// What has become of the wake, and what the person can do about it.
    pub(super) fn wake_news(&self, now: &Timestamp) -> Option<&'static str> {
        let wake = self.work.wake.as_ref()?;
        let is_held =
            self.controller.as_ref().is_some_and(|holder| Some(holder.generation) == wake.held_by);
        Some(match (wake.state, self.driver(*now)) {
            (_, Some(Driver::Runner)) => "The runner is starting the next assistant.",
            (WakeState::Pending | WakeState::Leased, Some(Driver::Terminal)) => {
                "The terminal is told to carry on when it next comes to a stop. If it is idle, or you open a \
                 new one, say “carry on” there."
            }
            (_, Some(Driver::Terminal)) => {
                "The terminal was told to carry on, and has not picked the goal up yet. If it is closed, open \
                 a new one and say “carry on”."
            }
            (WakeState::Pending | WakeState::Leased, Some(Driver::View)) => {
                "The view in the chat is about to nudge the assistant."
            }
            (WakeState::Pending | WakeState::Leased, None) if !self.has_begun() => {
                "Give it to one under “Hand it to an assistant”: in a chat, in a terminal or unattended."
            }
            (WakeState::Pending | WakeState::Leased, None) => {
                "No open chat is showing this goal's view. Go back to that chat and the nudge is sent, or \
                 hand the goal to another assistant below."
            }
            (WakeState::Dispatching, Some(Driver::View)) if is_held => {
                "The view is handing the nudge to the chat. If the chat does not show it, use Nudge again."
            }
            (WakeState::Dispatching, _) => {
                "The message may not have arrived, and it is never resent by itself. If the chat does not \
                 show it, use Nudge again."
            }
            (WakeState::Delivered, _) => {
                "The chat accepted the message, and the assistant has not picked it up yet. Press Enter if \
                 it is in your message box, or else use Nudge again."
            }
        })
    }

    pub(super) fn state_of(&self, item: &Item) -> &'static str {
        match self.status_of(item) {
            ItemStatus::Done => "Done",
            _ if self.is_closed() => "Left open",
            ItemStatus::UnderWay => "Under way",
            ItemStatus::Ready if self.brief.plan.next_ready() == Some(item) => "Next",
            ItemStatus::Ready => "Ready",
            ItemStatus::Waiting => "Waiting",
        }
    }
}

impl Phase {
    pub(super) fn state(&self) -> &'static str {
        match self.status {
            PhaseStatus::Open => "Open",
            PhaseStatus::Completed if has_passed(&self.check) => "Checked",
            PhaseStatus::Completed => "Claimed",
            PhaseStatus::Abandoned => "Abandoned",
        }
    }
}

pub fn has_passed(check: &Option<Check>) -> bool {
    check.as_ref().is_some_and(|check| check.passed)
}

/// The choices for how long an assistant may be silent, among them the present one.
pub fn silences(present: i32) -> Vec<(String, String)> {
    let mut all = std::collections::BTreeSet::from([300, 1_800, 7_200, 86_400]);
    all.insert(present);
    let in_words = |seconds: i32| match seconds {
        _ if seconds % 3_600 == 0 => counted(seconds / 3_600, "hour"),
        _ if seconds % 60 == 0 => counted(seconds / 60, "minute"),
        _ => counted(seconds, "second"),
    };
    all.into_iter().map(|seconds| (seconds.to_string(), in_words(seconds))).collect()
}
