//! The rules of Pursuits, as pure functions. They are handed the time and any new id.

mod amendment;
mod custody;
mod decisions;
mod desk;
mod evidence;
mod fit;
mod following;
mod gate;
pub mod harvest;
mod judge;
pub mod notices;
mod opportunity;
mod permit;
mod ranking;
mod receipt;
mod retest;
mod scope;
mod slots;
mod tender;
mod terms;
#[cfg(test)]
mod tests;
mod triage;
mod voiding;

pub use amendment::{AMENDMENTS_KEPT, Amendment, Difference, changes};
pub use custody::{Deed, EntryBody, Head, Link};
pub use decisions::{Ask, Issue, Yes};
pub use desk::{ApprovalState, Capacity, Desk, GateSet, Proposal, ProposalId, path_of};
pub use evidence::{Fact, Profile};
pub use fit::Fit;
pub use following::{CREDIT, Feed, Following, News};
pub use gate::{Check, Gate, Outcome};
pub use judge::Judge;
pub use opportunity::{
    Assessment, Candidate, Eligibility, Opportunity, OpportunityId, Rationale, SetAside,
};
pub use permit::{BidOutcome, Permit, PermitId, PermitStatus, TrackRecord};
pub use ranking::{Order, Place, Ranking, Tier};
pub use receipt::{Receipt, ReceiptId, Signoff, public_key_of, standing_of_name, verify};
pub use retest::Retested;
pub use scope::{
    Cpv, Dates, Lot, MOST_CODES, MOST_LOTS, MOST_REGIONS, Region, Scope, distinct, region_names,
};
pub use slots::{Slot, SlotId};
pub use tender::{
    CONDITIONS, Details, LONGEST_DESCRIPTION, LONGEST_DETAIL, LONGEST_TITLE, MOST_DETAILS,
    MOST_HOURS, MOST_OPPORTUNITIES, Status, Tender, check_room, too_many,
};
pub use terms::{Case, Terms};
pub use triage::{
    Decision, MOST_OPEN_TRIAGES, MOST_VERDICTS, Reassessment, Review, Tally, Triage, TriageId,
    TriageStatus, Undo, Verdict,
};
pub use voiding::{Footing, MOST_AHEAD};

/// One spelling for each JSON value, so that it can be hashed and signed. With ASCII keys and
/// numbers of at most 15 digits, this is RFC 8785.
fn canonical(value: &impl serde::Serialize) -> String {
    let mut value = serde_json::json!(value);
    value.sort_all_objects();
    value.to_string()
}
