//! This server's own address, and requests to others.

pub mod address;
pub mod outgoing;
pub mod public_url;
