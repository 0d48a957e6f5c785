//! Hours that are committed to a bid, and what came of them.

use carryover_kernel::{Digest, Id, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{OpportunityId, ProposalId, ReceiptId, SlotId};

pub type PermitId = Id<Permit>;

/// What was approved is never written again: only who has it, and how it ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Permit {
    pub id: PermitId,
    pub receipt_id: ReceiptId,
    pub proposal_id: ProposalId,
    pub digest: Digest,
    pub opportunity_id: OpportunityId,
    pub title: String,
    pub slot_id: SlotId,
    pub hours: u32,
    pub issued_at: Timestamp,
    /// Who is writing the bid.
    pub person: Option<String>,
    /// Its tender's, as that is now.
    pub deadline: Option<Timestamp>,
    pub status: PermitStatus,
    pub ended_at: Option<Timestamp>,
    /// Why it was revoked, or what superseded it.
    pub reason: Option<String>,
    pub outcome: Option<BidOutcome>,
    pub hours_spent: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PermitStatus {
    Active,
    Completed,
    Revoked,
    Superseded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BidOutcome {
    Submitted,
    Won,
    Lost,
    Withdrawn,
}

/// Of all the bids that were completed.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct TrackRecord {
    pub won: i64,
    pub lost: i64,
    /// Submitted, with no result yet.
    pub awaited: i64,
    pub withdrawn: i64,
    /// Both of those bids whose hours were recorded.
    pub hours_estimated: i64,
    pub hours_spent: i64,
}

impl Permit {
    pub fn path(&self) -> String {
        format!("/pursuits/permits/{}", self.id)
    }
}

impl BidOutcome {
    pub const ALL: [Self; 4] = [Self::Submitted, Self::Won, Self::Lost, Self::Withdrawn];

    pub fn word(self) -> &'static str {
        match self {
            Self::Submitted => "submitted",
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Withdrawn => "withdrawn",
        }
    }
}

impl TrackRecord {
    /// In percent, of the bids that have been decided.
    pub fn win_rate(&self) -> Option<i64> {
        let decided = self.won + self.lost;
        (100 * self.won + decided / 2).checked_div(decided)
    }
}
