//! Carryover: a hosted workspace in which people and their AI assistants share durable work.
//!
//! Imports point one way: `http` → `catalogue` → `overview` → `workspace` → `domains` → `view`
//! → `kernel`. `docs/architecture.md` walks through the layers.

// Nothing on a request's path may panic.
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing)]

pub mod catalogue;
pub mod cli;
pub mod config;
pub mod domains;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod http;
pub mod kernel;
pub mod logging;
mod overview;
pub mod private_postgres;
mod secret;
pub mod server;
#[cfg(test)]
mod testing;
pub mod view;
pub mod workspace;
