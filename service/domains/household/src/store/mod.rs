//! Household's SQL.

pub mod calendars;
pub mod events;
pub mod home;
pub mod ledger;
pub mod negotiations;
pub mod peers;
pub mod wire;
