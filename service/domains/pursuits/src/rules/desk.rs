//! Everything that a decision rests on, apart from the opportunities themselves.

use carryover_kernel::approvals::{Approval, Standing};
use carryover_kernel::text::{counted, match_key, named, quoted};
use carryover_kernel::{Digest, Id, Refusal, Result, Revision, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Gate, Head, OpportunityId, Profile, ReceiptId, Terms};
use crate::money::Currency;

const MOST_SLOTS: usize = 12;
const MOST_GATE_SETS: usize = 30;

pub type SlotId = Id<Slot>;
pub type ProposalId = Id<Proposal>;
pub type PermitId = Id<Permit>;

#[derive(Clone, Debug)]
pub struct Desk {
    /// Raised by every change but an approval, and never lowered. A proposal is made for one
    /// revision, so undoing a change cannot revive it.
    pub revision: Revision,
    pub evidence_revision: Revision,
    pub sample: bool,
    /// The one in which values are ranked.
    pub currency: Option<Currency>,
    pub profile: Profile,
    pub slots: Vec<Slot>,
    pub gate_sets: Vec<GateSet>,
    /// The latest, until it is issued.
    pub proposal: Option<Proposal>,
    /// The active ones.
    pub permits: Vec<Permit>,
    pub custody: Head,
    /// The one that signed the latest receipt.
    pub public_key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub id: SlotId,
    pub name: String,
    pub hours: u32,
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

/// Once issued, only its ending is ever written.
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
    pub status: PermitStatus,
    pub ended_at: Option<Timestamp>,
    /// Why it was revoked, or what superseded it.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PermitStatus {
    Active,
    Completed,
    Revoked,
    Superseded,
}

/// An hour is in one stage at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Capacity {
    pub total: u32,
    pub proposed: u32,
    pub approved: u32,
    pub committed: u32,
}

impl Permit {
    pub fn path(&self) -> String {
        format!("/pursuits/permits/{}", self.id)
    }
}

impl Default for Desk {
    fn default() -> Self {
        Self {
            revision: Revision::FIRST,
            evidence_revision: Revision::FIRST,
            sample: false,
            currency: None,
            profile: Profile::default(),
            slots: Vec::new(),
            gate_sets: Vec::new(),
            proposal: None,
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

    pub fn slot(&self, id: SlotId) -> Result<&Slot> {
        self.slots.iter().find(|slot| slot.id == id).ok_or_else(|| Refusal::not_found("slot"))
    }

    /// Whether any is large enough, free or not.
    pub fn has_slot_of(&self, hours: u32) -> bool {
        self.slots.iter().any(|slot| slot.hours >= hours)
    }

    pub fn put_slot(&mut self, slot: Slot) -> Result<bool> {
        let key = match_key(&slot.name);
        if self.slots.iter().any(|other| other.id != slot.id && match_key(&other.name) == key) {
            return Err(Refusal::invalid("name", "is already another slot's"));
        }
        if let Some(permit) = self.holder(slot.id).filter(|permit| permit.hours > slot.hours) {
            return Err(self.conflict_with(permit));
        }
        let id = slot.id;
        put(&mut self.slots, slot, |other| other.id == id, (MOST_SLOTS, "slot"))
    }

    pub fn remove_slot(&mut self, id: SlotId) -> Result<Slot> {
        let slot = self.slot(id)?.clone();
        self.holder(id).map_or(Ok(()), |permit| Err(self.conflict_with(permit)))?;
        self.slots.retain(|other| other.id != id);
        Ok(slot)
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

    pub fn holder(&self, slot: SlotId) -> Option<&Permit> {
        self.permits.iter().find(|permit| permit.slot_id == slot)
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
        let terms = &proposal.terms;
        if proposal.rejection.is_some() {
            return ApprovalState::Rejected;
        }
        let made_for = (terms.revision, terms.evidence_revision);
        if made_for != (self.revision, self.evidence_revision) || terms.has_run_out(now) {
            return ApprovalState::Void;
        }
        match proposal.approval.as_ref().map(|approval| approval.standing(&terms.digest(), now)) {
            Some(Standing::Live) => ApprovalState::Approved,
            Some(Standing::Expired) => ApprovalState::Expired,
            Some(Standing::Used | Standing::Void) => ApprovalState::Void,
            None => ApprovalState::Awaiting,
        }
    }

    pub fn capacity(&self, now: Timestamp) -> Capacity {
        let hours_if = |states: &[ApprovalState]| {
            let proposal = self.proposal.as_ref();
            let proposal = proposal.filter(|each| states.contains(&self.approval_state(each, now)));
            proposal.map_or(0, |proposal| proposal.terms.hours)
        };
        Capacity {
            total: self.slots.iter().map(|slot| slot.hours).sum(),
            proposed: hours_if(&[ApprovalState::Awaiting, ApprovalState::Expired]),
            approved: hours_if(&[ApprovalState::Approved]),
            committed: self.permits.iter().map(|permit| permit.hours).sum(),
        }
    }

    pub fn named(&self, title: &str) -> String {
        named(title, self.sample)
    }
}

fn put<T: PartialEq>(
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
