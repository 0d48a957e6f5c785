//! The rules of sources and briefings. They are pure: the time and new ids are passed in, and a
//! refusal leaves everything as it was.

mod briefing;
mod conflicts;
mod context;
mod draft;
mod extraction;
pub mod handout;
mod hiding;
mod issue;
mod item;
mod lease;
pub mod markdown;
mod note;
pub mod plain;
mod reading;
mod settling;
mod source;
mod survey;
#[cfg(test)]
mod tests;
pub mod tree;
mod written;

pub use briefing::{Briefing, BriefingId, Status, Work};
use carryover_kernel::Text;
pub use conflicts::{Conflict, Flag};
pub use draft::{Composed, Draft, Rendered, Section};
pub use extraction::{Fact, Findings, Problem};
pub use handout::Piece;
pub use hiding::{Caution, Choices, Hidden};
pub use issue::{Issue, IssueNumber, Name};
pub use item::{Check, Item};
pub use lease::{Lease, LeaseId, RunnerName};
pub use note::{Note, Passage};
pub use reading::{Mark, Reading, Shown};
pub use source::{Content, LONGEST_TEXT, Source, SourceId, Version};
pub use survey::{Listed, Survey};
pub use tree::{Entry, Node};
pub use written::{
    Composition, Direction, Finder, Heading, Miss, Proposal, Quotation, Quotations, Quote,
    Statement, StatementId, Topic, Wording,
};

pub type Title = Text<200>;
