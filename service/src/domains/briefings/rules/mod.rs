//! The rules of sources and briefings. They are pure: the time and new ids are passed in, and a
//! refusal leaves everything as it was.

mod briefing;
mod draft;
mod extraction;
mod lease;
mod reading;
mod source;
#[cfg(test)]
mod tests;

pub use briefing::{Briefing, BriefingId, Check, Item, Status, Work};
pub use draft::{Draft, Section};
pub use extraction::{Fact, Findings, Problem, extract};
pub use lease::{Lease, LeaseId, RunnerName};
pub use source::{Content, Source, SourceId, Version};

use crate::kernel::Text;

pub type Title = Text<200>;
