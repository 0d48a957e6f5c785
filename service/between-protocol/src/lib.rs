//! The Between protocol: how two households agree on childcare cover without showing a calendar.
//! `docs/reference/between-protocol.md` is its specification. This crate does no I/O and reads no clock.
//!
//! A receiver calls, in this order: [`Envelope::read`]; its own lookup of the sender's key;
//! [`Envelope::open`]; its own check for a duplicate; [`Offer::check_time`]; and then
//! [`Thread::open`] or [`Thread::apply`].

mod envelope;
mod follow_up;
mod keys;
mod offer;
mod refusal;
mod runs;
#[cfg(test)]
mod tests;
mod thread;
mod values;

pub use envelope::{Envelope, KEY_ID_HEADER, MOST_BYTES, PATH, SIGNATURE_HEADER, VERSIONS_PATH};
pub use follow_up::{FollowUp, Handover, Note, Report, Stage};
pub use keys::{PublicKey, SigningKey};
pub use offer::{Message, Offer};
pub use refusal::Refusal;
pub use runs::{Runs, Slot, Terms};
pub use thread::{Standing, State, Thread};
pub use values::{Name, Task, Timestamp, Words};

/// The versions that this crate speaks, as a household's card lists them.
pub const VERSIONS: [i32; 3] = [1, 2, 3];

/// Each version, by what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    First = 1,
    Cancelling = 2,
    /// Standing cover, and every [`FollowUp`].
    Cover = 3,
}
