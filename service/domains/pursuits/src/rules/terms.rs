//! Exactly what a person is asked to approve. The digest is taken of all of it, and a receipt holds it whole.

use carryover_kernel::{Digest, Revision, Timestamp};
use serde::{Deserialize, Serialize};

use super::{
    Check, Desk, Eligibility, Gate, Judge, Opportunity, OpportunityId, Permit, PermitId, Place,
    ProposalId, Slot, Tender, Tier, canonical,
};
use crate::money::Money;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub proposal_id: ProposalId,
    pub revision: Revision,
    pub evidence_revision: Revision,
    pub bidder: Option<String>,
    /// Of the whole profile. Only the facts that a gate cites are spelled out, since a receipt may be passed on.
    pub evidence_digest: Digest,
    pub opportunity_id: OpportunityId,
    pub tender: Tender,
    pub gates: Vec<Check>,
    /// When its deadline passes, or evidence that a gate rests on runs out.
    pub eligible_until: Option<Timestamp>,
    pub rank: Option<usize>,
    pub why: String,
    pub slot: Slot,
    pub hours: u32,
    pub supersedes: Option<Superseded>,
    pub rivals: Vec<Rival>,
    /// How many weaker rivals are not named.
    pub other_rivals: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Superseded {
    pub permit_id: PermitId,
    pub opportunity_id: OpportunityId,
    pub title: String,
    pub hours: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    pub opportunity_id: OpportunityId,
    pub title: String,
    pub value: Option<Money>,
    pub rank: Option<usize>,
    pub why: String,
    /// It reopens once all of these hold.
    pub reopens_when: Vec<Condition>,
    /// It had a permit or an open proposal of its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_pursued: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "condition", rename_all = "snake_case")]
pub enum Condition {
    GatePasses { gate: Gate },
    NoBidWithdrawn,
    RanksHigher,
}

/// An opportunity and its rivals, each with its place in the ranking.
pub struct Case {
    pub chosen: (Opportunity, Place),
    pub rivals: Vec<(Opportunity, Place)>,
    pub other_rivals: usize,
    /// The first of those that rank above it.
    pub ahead: Vec<OpportunityId>,
}

impl Terms {
    pub(super) fn new(
        proposal_id: ProposalId,
        desk: &Desk,
        judge: &Judge,
        case: &Case,
        (slot, hours): (Slot, u32),
        supersedes: Option<&Permit>,
    ) -> Self {
        let (opportunity, place) = &case.chosen;
        Self {
            proposal_id,
            revision: desk.revision,
            evidence_revision: desk.evidence_revision,
            bidder: desk.profile.name.clone(),
            evidence_digest: desk.profile.digest(),
            opportunity_id: opportunity.id,
            tender: opportunity.tender.without_details(),
            gates: judge.checks(opportunity),
            eligible_until: judge.eligible_until(opportunity),
            rank: place.rank,
            why: judge.why(opportunity, place),
            slot,
            hours,
            supersedes: supersedes.map(|permit| Superseded {
                permit_id: permit.id,
                opportunity_id: permit.opportunity_id,
                title: permit.title.clone(),
                hours: permit.hours,
            }),
            rivals: case
                .rivals
                .iter()
                .map(|(rival, place)| Rival::new(rival, place, desk, judge))
                .collect(),
            other_rivals: case.other_rivals,
        }
    }

    pub fn digest(&self) -> Digest {
        Digest::of(canonical(self))
    }

    pub fn has_run_out(&self, now: Timestamp) -> bool {
        self.eligible_until.is_some_and(|until| until <= now)
    }

    /// Whether the opportunity's details and gates are still these.
    pub fn describe(&self, today: &Opportunity) -> bool {
        (today.id, &today.tender.without_details()) == (self.opportunity_id, &self.tender)
            && today.gates().iter().eq(self.gates.iter().map(|check| &check.gate))
    }

    /// The best of those that rank above it and have no hours of their own in view.
    pub fn passed_over(&self) -> Option<&Rival> {
        let is_ahead = |rank| self.rank.is_none_or(|own| rank < own);
        self.rivals.iter().find(|rival| !rival.is_pursued && rival.rank.is_some_and(is_ahead))
    }
}

impl Rival {
    fn new(opportunity: &Opportunity, place: &Place, desk: &Desk, judge: &Judge) -> Self {
        let unpassed = judge.checks(opportunity).into_iter().filter(|check| !check.passes());
        let mut reopens_when: Vec<_> =
            unpassed.map(|check| Condition::GatePasses { gate: check.gate }).collect();
        if place.eligibility == Eligibility::NoBid {
            reopens_when.push(Condition::NoBidWithdrawn);
        }
        if matches!(place.order.tier, Tier::Ranked | Tier::Apart) {
            reopens_when.push(Condition::RanksHigher);
        }
        Self {
            opportunity_id: opportunity.id,
            title: opportunity.tender.title.clone(),
            value: opportunity.tender.value,
            rank: place.rank,
            why: judge.why(opportunity, place),
            reopens_when,
            is_pursued: desk.permit_for(opportunity.id).is_some()
                || desk.proposal_for(opportunity.id, judge.now).is_some(),
        }
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::GatePasses { gate } => write!(f, "It passes “{gate}”"),
            Self::NoBidWithdrawn => f.write_str("The no-bid is withdrawn"),
            Self::RanksHigher => f.write_str("It ranks above the approved tender"),
        }
    }
}
