//! The rules of Pursuits, as pure functions. They are handed the time and any new id.

mod custody;
mod decisions;
mod desk;
mod evidence;
mod gate;
mod judge;
pub mod notices;
mod opportunity;
mod ranking;
mod receipt;
mod retest;
mod tender;
mod terms;
#[cfg(test)]
mod tests;

pub use custody::{Deed, EntryBody, Head, Link};
pub use decisions::{Ask, Issue};
pub use desk::{
    ApprovalState, Capacity, Desk, GateSet, Permit, PermitId, PermitStatus, Proposal, ProposalId,
    Slot, SlotId,
};
pub use evidence::{Fact, Profile};
pub use gate::{Check, Gate, Outcome};
pub use judge::Judge;
pub use opportunity::{Candidate, Eligibility, Opportunity, OpportunityId, SetAside};
pub use ranking::{Order, Place, Ranking, Tier};
pub use receipt::{Receipt, ReceiptId, Signoff, public_key_of, standing_of_name, verify};
pub use retest::Retested;
pub use tender::{
    Details, LONGEST_DESCRIPTION, LONGEST_TITLE, MOST_DETAILS, MOST_HOURS, MOST_OPPORTUNITIES,
    Status, Tender, check_room, too_many,
};
pub use terms::{Case, Terms};

/// One spelling for each JSON value, so that it can be hashed and signed. With ASCII keys and
/// numbers of at most 15 digits, this is RFC 8785.
fn canonical(value: &impl serde::Serialize) -> String {
    let mut value = serde_json::json!(value);
    value.sort_all_objects();
    value.to_string()
}
