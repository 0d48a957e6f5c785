//! Written drafts: statements in an assistant's or the owner's words, each resting on quotations.
//! The rules check that the quotations and the figures are there. They never judge meaning.

mod composing;
mod composition;
mod editing;
mod figures;
mod finder;
mod grounds;
mod proposal;
mod quotation;
#[cfg(test)]
mod tests;

pub use composition::{Composition, Statement, StatementId, Topic};
pub use editing::Direction;
pub use finder::{Finder, Miss};
pub use proposal::{Proposal, Quotations};
pub use quotation::{Quotation, Quote, Standing};

pub type Heading = carryover_kernel::Text<120>;
pub type Wording = carryover_kernel::Text<1000>;
