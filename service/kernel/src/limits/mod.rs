//! How much of the server one caller or workspace may use.

pub mod rate_limiter;
pub mod storage;
pub mod throttle;
