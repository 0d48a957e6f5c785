//! Offers on their way out and on their way in. Between two households of this host the HTTP hop is
//! skipped, and nothing else is: each side still signs, checks and commits for itself.

mod courier;
mod receiver;

pub use courier::carry;
pub use receiver::endpoint;
