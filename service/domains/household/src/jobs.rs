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

/// Wipes the other family's details. It is no negotiator, since those all run when the calendar changes.
pub static WIPER: Job =
    Job { kind: "household_wipe", lane: Lane::Background, at_once: 2, ..NEGOTIATOR };

/// Asks a peer's host whether it has come to speak a later version.
pub static VERSION_CHECK: Job = Job { kind: "household_versions", at_once: 2, ..COURIER };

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
