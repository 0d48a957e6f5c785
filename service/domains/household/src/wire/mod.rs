//! Offers on their way out and on their way in. Between two households of this host the HTTP hop is
//! skipped, and nothing else is: each side still signs, checks and commits for itself.

mod courier;
mod farewell;
mod receiver;
pub mod versions;

pub use courier::carry;
pub use farewell::farewell;
pub use receiver::endpoint;
