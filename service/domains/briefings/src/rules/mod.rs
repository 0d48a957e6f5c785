//! The rules of sources and briefings. They are pure: the time and new ids are passed in, and a
//! refusal leaves everything as it was.

mod briefing;
mod draft;
mod extraction;
mod hiding;
mod lease;
pub mod markdown;
mod note;
mod source;
#[cfg(test)]
mod tests;
mod tree;

pub use briefing::{Briefing, BriefingId, Check, Item, Status, Work};
use carryover_kernel::Text;
pub use draft::{Draft, Section, Written};
pub use extraction::{Fact, Findings, Problem};
pub use hiding::{Caution, Choices, Hidden};
pub use lease::{Lease, LeaseId, RunnerName};
pub use note::{Note, Passage};
pub use source::{Content, LONGEST_TEXT, Source, SourceId, Version};
pub use tree::{Entry, Node};

pub type Title = Text<200>;
