//! What a server that is open to the public needs.

mod limits;
mod load;
mod running;
