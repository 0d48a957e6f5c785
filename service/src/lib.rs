//! Carryover: a hosted workspace in which people and their AI assistants share durable work.
//!
//! This crate joins the domains into one server. Its imports point one way: `http` → `catalogue`
//! → `overview` → `workspace` → `domains`. `docs/architecture.md` walks through the crates.

pub mod catalogue;
pub mod cli;
pub mod config;
pub mod domains;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod http;
pub mod logging;
pub mod notify;
mod overview;
mod secret;
pub mod server;
pub mod workspace;
