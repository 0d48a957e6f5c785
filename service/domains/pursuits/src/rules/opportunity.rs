//! A tender, and what the team has decided about it.

use std::sync::Arc;

use carryover_kernel::{Id, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Gate, Status, Tender};
use crate::money::Money;

pub type OpportunityId = Id<Opportunity>;

#[derive(Clone, Debug, PartialEq)]
pub struct Opportunity {
    pub id: OpportunityId,
    pub tender: Tender,
    /// `None` until the owner has looked. An empty list says that it has none.
    pub gates: Option<Arc<[Gate]>>,
    pub set_aside: Option<SetAside>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "because", rename_all = "snake_case")]
pub enum SetAside {
    NoBid { reason: String },
    BidMade,
}

/// All that ranking needs of an opportunity. It holds no text, so that tens of thousands load quickly.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub id: OpportunityId,
    pub value: Option<Money>,
    pub deadline: Option<Timestamp>,
    pub status: Status,
    pub effort_hours: Option<u32>,
    pub win_chance: Option<u8>,
    pub gates: Option<Arc<[Gate]>>,
    pub set_aside: Option<Eligibility>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Eligibility {
    Eligible,
    GatesNotPassed,
    NoBid,
    Unassessed,
    BidMade,
    DeadlinePassed,
    Closed,
}

impl Opportunity {
    pub fn new(id: OpportunityId, tender: Tender) -> Self {
        Self { id, tender, gates: None, set_aside: None }
    }

    pub fn gates(&self) -> &[Gate] {
        self.gates.as_deref().unwrap_or_default()
    }

    pub fn candidate(&self) -> Candidate {
        let Tender { value, deadline, status, effort_hours, win_chance, .. } = self.tender;
        let (gates, set_aside) =
            (self.gates.clone(), self.set_aside.as_ref().map(SetAside::eligibility));
        Candidate {
            id: self.id,
            value,
            deadline,
            status,
            effort_hours,
            win_chance,
            gates,
            set_aside,
        }
    }
}

impl SetAside {
    pub fn eligibility(&self) -> Eligibility {
        match self {
            Self::NoBid { .. } => Eligibility::NoBid,
            Self::BidMade => Eligibility::BidMade,
        }
    }
}

impl Eligibility {
    pub fn label(self) -> &'static str {
        match self {
            Self::Eligible => "Eligible",
            Self::GatesNotPassed => "Gates not passed",
            Self::NoBid => "No-bid",
            Self::Unassessed => "Unassessed",
            Self::BidMade => "Bid made",
            Self::DeadlinePassed => "Deadline passed",
            Self::Closed => "Closed",
        }
    }
}
