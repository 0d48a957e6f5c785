//! What keeps one caller from using up what all of them share.

pub mod allowance;
pub mod queue;
pub mod rate_limiter;
pub mod spool;
pub mod storage;
pub mod throttle;
