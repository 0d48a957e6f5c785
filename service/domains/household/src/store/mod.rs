//! Household's SQL.

pub mod calendars;
pub mod chooser;
pub mod events;
pub mod home;
pub mod ledger;
pub mod negotiations;
pub mod peers;
mod searched;
pub mod wire;

pub use searched::SEARCHED;
