//! The kinds of job that a change can schedule.

use carryover_kernel::jobs::{Job, Lane};
use chrono::TimeDelta;

/// Takes a negotiation's steps that only time or the chooser can bring.
pub static NEGOTIATOR: Job = Job {
    kind: "household_negotiation",
    actor: "Negotiator",
    // The chooser may take four seconds.
    patience: TimeDelta::seconds(6),
    lane: Lane::Timer,
    at_once: 20,
};

/// Carries one thread's outbox.
pub static COURIER: Job = Job {
    kind: "household_outbox",
    actor: "Negotiator",
    patience: TimeDelta::seconds(7),
    lane: Lane::Background,
    at_once: 20,
};

/// Fetches a subscribed calendar.
pub static REFRESH: Job = Job {
    kind: "household_subscription",
    actor: "Calendar subscription",
    patience: TimeDelta::seconds(45),
    lane: Lane::Background,
    at_once: 2,
};
