//! A tender, and what the team has decided about it.

use std::sync::Arc;

use carryover_kernel::{Id, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Amendment, Feed, Gate, Status, Tender};
use crate::money::Money;

pub type OpportunityId = Id<Opportunity>;

#[derive(Clone, Debug, PartialEq)]
pub struct Opportunity {
    pub id: OpportunityId,
    pub tender: Tender,
    /// `None` until the owner has looked. An empty list says that it has none.
    pub gates: Option<Arc<[Gate]>>,
    pub set_aside: Option<SetAside>,
    pub rationale: Option<Rationale>,
    /// The latest few, oldest first.
    pub amendments: Vec<Amendment>,
    /// Unknown if an earlier release added it.
    pub added_at: Option<Timestamp>,
    /// The one that brought it, or last amended it.
    pub feed: Option<Feed>,
}

/// All that the team has decided about a tender.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub gates: Option<Arc<[Gate]>>,
    pub effort_hours: Option<u32>,
    pub win_chance: Option<u8>,
    pub set_aside: Option<SetAside>,
    pub rationale: Option<Rationale>,
}

/// Why a triage assessed it as it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rationale {
    pub reason: String,
    /// The tender's words from which a gate comes.
    pub passages: Vec<(Gate, String)>,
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
    /// Of what the firm does.
    pub is_outside: bool,
    pub added_at: Option<Timestamp>,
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
    pub fn new(id: OpportunityId, tender: Tender, now: Timestamp) -> Self {
        Self {
            id,
            tender,
            gates: None,
            set_aside: None,
            rationale: None,
            amendments: Vec::new(),
            added_at: Some(now),
            feed: None,
        }
    }

    pub fn path(&self) -> String {
        format!("/pursuits/opportunities/{}", self.id)
    }

    pub fn assessment(&self) -> Assessment {
        Assessment {
            gates: self.gates.clone(),
            effort_hours: self.tender.effort_hours,
            win_chance: self.tender.win_chance,
            set_aside: self.set_aside.clone(),
            rationale: self.rationale.clone(),
        }
    }

    pub fn assessed(
        self,
        Assessment { gates, effort_hours, win_chance, set_aside, rationale }: Assessment,
    ) -> Self {
        Self {
            tender: Tender { effort_hours, win_chance, ..self.tender },
            gates,
            set_aside,
            rationale,
            ..self
        }
    }

    pub fn passage_for(&self, gate: &Gate) -> Option<&str> {
        self.rationale.as_ref()?.passage_for(gate)
    }

    /// Such a gate may no longer be what the buyer asks.
    pub fn has_lost_passage_for(&self, gate: &Gate) -> bool {
        self.passage_for(gate).is_some_and(|passage| !self.tender.says(passage))
    }

    pub fn gates(&self) -> &[Gate] {
        self.gates.as_deref().unwrap_or_default()
    }

    pub(super) fn candidate(&self, is_outside: bool) -> Candidate {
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
            is_outside,
            added_at: self.added_at,
        }
    }
}

impl Assessment {
    pub fn declined(self, reason: &str) -> Self {
        Self { set_aside: Some(SetAside::NoBid { reason: reason.into() }), ..self }
    }
}

impl Rationale {
    pub fn passage_for(&self, gate: &Gate) -> Option<&str> {
        self.passages.iter().find(|(cited, _)| cited == gate).map(|(_, passage)| &**passage)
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
