//! How much of the server one caller or workspace may use.

pub mod pacing;
pub mod storage;
pub mod throttle;
