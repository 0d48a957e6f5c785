//! Pursuits' SQL.

pub mod custody;
pub mod desk;
pub mod layouts;
pub mod opportunities;
pub mod permits;
pub mod proposals;
pub mod uploads;
