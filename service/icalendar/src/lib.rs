//! Reads and writes iCalendar (RFC 5545), and expands a series for a range of time. Pure.
//!
//! Zone rules come from jiff, and Windows zone names from windows-timezones. The rest is written
//! here: calcard and rrule both bring chrono-tz's old zone data, cannot use a file's own zone
//! definitions, and walk a rule from its first day, whereas a range must cost the same however old
//! the series is. Reading lines here also gives each refusal its line number.

mod budget;
mod components;
mod definition;
mod event;
mod lines;
mod merge;
mod pairing;
mod read;
mod rrule;
mod rule;
mod series;
mod stamp;
#[cfg(test)]
mod tests;
mod time_basis;
mod values;
mod write;
mod zone;

use carryover_time::Timestamp;
pub use pairing::Pairing;
pub use read::{Reading, Unreadable, read};
pub use series::{Occurrence, Series, Start};
pub use write::{Published, write};

pub const MOST_BYTES: usize = 10 * 1024 * 1024;
pub const MOST_EVENTS: usize = 20_000;

/// Why one event cannot be read, as a sentence for a parent.
type Reason = String;
