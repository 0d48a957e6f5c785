//! Everything that a decision rests on, apart from the opportunities themselves.

use carryover_kernel::approvals::{Approval, Standing};
use carryover_kernel::text::{counted, match_key, named, quoted};
use carryover_kernel::{Id, Refusal, Result, Revision, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Fit, Following, Footing, Gate, Head, OpportunityId, Permit, Place, Profile, Ranking, Slot,
    Terms, Tier,
};
use crate::money::Currency;

const MOST_GATE_SETS: usize = 30;

pub type ProposalId = Id<Proposal>;

#[derive(Clone, Debug)]
pub struct Desk {
    /// Raised by every change but an approval, and never lowered.
    pub revision: Revision,
    pub evidence_revision: Revision,
    pub sample: bool,
    /// The one in which values are ranked.
    pub currency: Option<Currency>,
    pub profile: Profile,
    pub fit: Fit,
    pub following: Following,
    pub slots: Vec<Slot>,
    pub gate_sets: Vec<GateSet>,
    /// Oldest first. One leaves when it is issued or replaced, or is no longer open at the next shortlist.
    pub proposals: Vec<Proposal>,
    /// The active ones.
    pub permits: Vec<Permit>,
    pub custody: Head,
    /// The one that signed the latest receipt.
    pub public_key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateSet {
    pub name: String,
    pub gates: Vec<Gate>,
    /// For the opportunities that have no effort of their own.
    pub effort_hours: u32,
}

#[derive(Clone, Debug)]
pub struct Proposal {
    pub terms: Terms,
    pub approval: Option<Approval>,
    /// The name that was typed with the approval.
    pub reviewer: Option<String>,
    /// The owner's reason.
    pub rejection: Option<String>,
    /// Who will write the bid, if not the reviewer.
    pub person: Option<String>,
    /// `None` if an earlier release made it. It was then shown as void after any change, and stays so.
    pub footing: Option<Footing>,
    /// Once set it stays, so undoing a change cannot revive the proposal.
    pub void_reason: Option<String>,
}

impl Proposal {
    pub fn id(&self) -> ProposalId {
        self.terms.proposal_id
    }

    /// Whatever has become of the proposal itself.
    pub fn has_live_approval(&self, now: Timestamp) -> bool {
        self.approval
            .as_ref()
            .is_some_and(|approval| approval.standing(&self.terms.digest(), now) == Standing::Live)
    }

    pub fn path(&self) -> String {
        path_of(self.id())
    }
}

pub fn path_of(proposal: ProposalId) -> String {
    format!("/pursuits/proposals/{proposal}")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ApprovalState {
    Awaiting,
    Approved,
    Expired,
    Void,
    Rejected,
}

/// An hour is in one stage at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Capacity {
    pub total: u32,
    pub proposed: u32,
    pub approved: u32,
    pub committed: u32,
}

impl Default for Desk {
    fn default() -> Self {
        Self {
            revision: Revision::FIRST,
            evidence_revision: Revision::FIRST,
            sample: false,
            currency: None,
            profile: Profile::default(),
            fit: Fit::default(),
            following: Following::default(),
            slots: Vec::new(),
            gate_sets: Vec::new(),
            proposals: Vec::new(),
            permits: Vec::new(),
            custody: Head::default(),
            public_key: None,
        }
    }
}

impl Desk {
    pub fn expect(&self, revision: Revision) -> Result<()> {
        if revision == self.revision { Ok(()) } else { Err(self.revision.stale("decision")) }
    }

    pub fn revise(&mut self) {
        self.revision = self.revision.next();
    }

    /// Says whether that changed anything, as the other edits do.
    pub fn set_profile(&mut self, profile: Profile) -> bool {
        let is_new = profile != self.profile;
        if is_new {
            self.profile = profile;
            self.evidence_revision = self.evidence_revision.next();
        }
        is_new
    }

    pub fn gate_set(&self, name: &str) -> Result<&GateSet> {
        let found = self.gate_sets.iter().find(|set| match_key(&set.name) == match_key(name));
        found.ok_or_else(|| Refusal::invalid("name", "is not that of a saved set"))
    }

    pub fn put_gate_set(&mut self, set: GateSet) -> Result<bool> {
        let key = match_key(&set.name);
        let is_it = |other: &GateSet| match_key(&other.name) == key;
        put(&mut self.gate_sets, set, is_it, (MOST_GATE_SETS, "saved set"))
    }

    pub fn permit_for(&self, opportunity: OpportunityId) -> Option<&Permit> {
        self.permits.iter().find(|permit| permit.opportunity_id == opportunity)
    }

    pub fn check_not_pursued(&self, opportunity: OpportunityId) -> Result<()> {
        self.permit_for(opportunity).map_or(Ok(()), |permit| Err(self.conflict_with(permit)))
    }

    pub fn conflict_with(&self, permit: &Permit) -> Refusal {
        let slot = self.slot(permit.slot_id).map(|slot| quoted(&slot.name)).unwrap_or_default();
        let message = format!(
            "The active permit for {} holds {} in {slot}, so no hours moved. Only the owner can \
             end or supersede it.",
            self.named(&permit.title),
            counted(permit.hours, "hour")
        );
        Refusal::conflict("active_permit_conflict", message)
            .advising("force changes nothing. Tell the person; do not retry.")
            .with("permit_id", permit.id)
            .with("receipt_id", permit.receipt_id)
            .with("opportunity_id", permit.opportunity_id)
    }

    pub fn approval_state(&self, proposal: &Proposal, now: Timestamp) -> ApprovalState {
        if proposal.rejection.is_some() {
            return ApprovalState::Rejected;
        }
        if self.void_reason(proposal, now).is_some() {
            return ApprovalState::Void;
        }
        match proposal
            .approval
            .as_ref()
            .map(|approval| approval.standing(&proposal.terms.digest(), now))
        {
            Some(Standing::Live) => ApprovalState::Approved,
            Some(Standing::Expired) => ApprovalState::Expired,
            Some(Standing::Used | Standing::Void) => ApprovalState::Void,
            None => ApprovalState::Awaiting,
        }
    }

    pub fn is_open(&self, proposal: &Proposal, now: Timestamp) -> bool {
        proposal.rejection.is_none() && self.void_reason(proposal, now).is_none()
    }

    pub fn is_approved(&self, proposal: &Proposal, now: Timestamp) -> bool {
        self.approval_state(proposal, now) == ApprovalState::Approved
    }

    pub fn proposal(&self, id: ProposalId) -> Option<&Proposal> {
        self.proposals.iter().find(|proposal| proposal.id() == id)
    }

    pub fn open_proposals(&self, now: Timestamp) -> impl Iterator<Item = &Proposal> {
        self.proposals.iter().filter(move |proposal| self.is_open(proposal, now))
    }

    pub fn proposal_for(&self, opportunity: OpportunityId, now: Timestamp) -> Option<&Proposal> {
        self.open_proposals(now).find(|proposal| proposal.terms.opportunity_id == opportunity)
    }

    pub fn capacity(&self, now: Timestamp) -> Capacity {
        let hours_if = |is_approved: bool| {
            let open = self.open_proposals(now);
            let those = open.filter(|proposal| self.is_approved(proposal, now) == is_approved);
            those.map(|proposal| proposal.terms.hours).sum()
        };
        Capacity {
            total: self.slots.iter().map(|slot| slot.hours).sum(),
            proposed: hours_if(false),
            approved: hours_if(true),
            committed: self.permits.iter().map(|permit| permit.hours).sum(),
        }
    }

    /// The first in the ranking. Once that has a permit, the best without one for which there is room.
    pub fn recommended<'a>(&self, ranking: &'a Ranking) -> Option<&'a Place> {
        let (ranked, room) = (ranking.tier(Tier::Ranked), self.most_room());
        let is_free = |place: &&Place| self.permit_for(place.id).is_none();
        let next = || ranked.iter().filter(is_free).find(|place| place.effort_hours <= room);
        ranked.first().filter(is_free).or_else(next).or(ranked.first())
    }

    pub fn named(&self, title: &str) -> String {
        named(title, self.sample)
    }
}

pub(super) fn put<T: PartialEq>(
    list: &mut Vec<T>,
    item: T,
    is_it: impl Fn(&T) -> bool,
    (most, noun): (usize, &str),
) -> Result<bool> {
    let is_full = list.len() >= most;
    match list.iter_mut().find(|other| is_it(other)) {
        Some(known) if *known == item => return Ok(false),
        Some(known) => *known = item,
        None if is_full => {
            let message = format!("A workspace holds at most {}.", counted(most, noun));
            return Err(Refusal::limit_reached(most, message));
        }
        None => list.push(item),
    }
    Ok(true)
}
