//! The engine: how a household asks, answers, approves and settles. It is handed the time, its
//! calendar and its peers as a [`World`], and leaves what it wants sent in each thread's outbox.

mod activities;
mod asking;
mod decisions;
mod diary;
mod exchange;
mod helping;
mod hours;
mod negotiation;
pub mod notices;
#[cfg(test)]
mod tests;
mod world;

pub use activities::{Activities, describes};
pub use diary::{Binding, Diary, Entry, EventId, OwnEvent, Window, words_for};
pub use exchange::{Delivery, Exchange, ExchangeId};
pub use hours::Hours;
pub use negotiation::{Negotiation, NegotiationId, ProposalId, Side, Status};
pub use world::{Peer, PeerId, Pick, Posting, World, in_sentence};
