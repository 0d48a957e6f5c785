//! Briefings' SQL. `$1` is always the workspace.
//!
//! **Locks.** Work on a briefing locks its row alone. Whatever changes a source, or which briefings
//! use it, locks the workspace first and then those rows. So an edit finds every briefing that
//! uses its source, and either waits for a check or a confirmation and then clears it, or goes
//! first and has it refused.

pub mod briefings;
pub mod compositions;
pub mod drafts;
pub mod links;
mod searched;
pub mod sources;
pub mod survey;

pub use searched::SEARCHED;
