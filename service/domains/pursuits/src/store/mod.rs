//! Pursuits' SQL.

pub mod assessments;
pub mod custody;
pub mod desk;
pub mod feeds;
pub mod layouts;
pub mod opportunities;
pub mod permits;
pub mod proposals;
mod searched;
pub mod triages;
pub mod uploads;

pub use searched::SEARCHED;
