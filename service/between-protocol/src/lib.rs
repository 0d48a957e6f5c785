//! The Between protocol: how two households agree on childcare cover without showing a calendar.
//! `docs/between-protocol.md` is its specification. This crate does no I/O and reads no clock.
//!
//! A receiver calls, in this order: [`Envelope::read`]; its own lookup of the sender's key;
//! [`Envelope::open`]; its own check for a duplicate; [`Offer::check_time`]; and then
//! [`Thread::open`] or [`Thread::apply`].

mod envelope;
mod keys;
mod offer;
mod refusal;
#[cfg(test)]
mod tests;
mod thread;
mod values;

pub use envelope::{Envelope, KEY_ID_HEADER, MOST_BYTES, PATH, SIGNATURE_HEADER};
pub use keys::{PublicKey, SigningKey};
pub use offer::{Message, Offer, Slot, Terms};
pub use refusal::Refusal;
pub use thread::{Standing, State, Thread};
pub use values::{Name, Task, Timestamp};

/// The versions that this crate speaks, as a household's card lists them.
pub const VERSIONS: [i32; 2] = [1, CANCEL_VERSION];
pub const CANCEL_VERSION: i32 = 2;
