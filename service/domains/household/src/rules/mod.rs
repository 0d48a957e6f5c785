//! The engine: how a household asks, answers, approves, settles and sees a run through. It is handed the
//! time, its calendar and its peers as a [`World`], and leaves what it wants sent in each thread's outbox.

mod activities;
mod asking;
mod backing_out;
mod cover;
mod deal;
mod decisions;
mod diary;
mod exchange;
mod guest;
mod hearing;
mod helping;
mod hours;
mod negotiation;
pub mod notices;
mod proposal;
mod ranking;
#[cfg(test)]
mod tests;
pub mod wording;
mod world;

pub use activities::{Activities, describes};
pub use backing_out::Parting;
pub use cover::{Party, Said, is_on_the_day};
pub use deal::{Booking, Deal, OwnEvent};
pub use diary::{Availability, Diary, Entry, EventId, Window, adults_in};
pub use exchange::{Delivery, Exchange, ExchangeId, Obstacle};
pub use hours::Hours;
pub use negotiation::{Negotiation, NegotiationId, Side, Status};
pub use proposal::ProposalId;
pub use wording::in_sentence;
pub use world::{Peer, PeerId, Pick, Posting, World};
