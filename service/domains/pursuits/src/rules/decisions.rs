//! From a shortlist to a permit and its end. Only [`Desk::issue`] and [`Desk::end`] move hours.

use carryover_kernel::approvals::Approval;
use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Digest, Refusal, Result, Timestamp};

use super::{
    ApprovalState, Case, Desk, Judge, Opportunity, Permit, PermitId, PermitStatus, Proposal,
    ProposalId, ReceiptId, Slot, SlotId, Terms,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Ask {
    pub slot_id: Option<SlotId>,
    pub hours: Option<u32>,
    /// Only the owner may ask for this.
    pub supersedes: Option<PermitId>,
}

pub struct Issue {
    pub permit: Permit,
    /// With its approval spent.
    pub proposal: Proposal,
    pub superseded: Option<Permit>,
}

impl Desk {
    /// Replaces any other proposal. Says whether this one is new: the same again keeps its approval.
    pub fn shortlist(
        &mut self,
        ask: Ask,
        case: &Case,
        judge: &Judge,
        id: ProposalId,
    ) -> Result<bool> {
        let (opportunity, place) = &case.chosen;
        let old = ask.supersedes.map(|id| self.active(id)).transpose()?.cloned();
        let wanted = old.as_ref().map(|permit| permit.slot_id).or(ask.slot_id);
        let wanted = wanted.map(|id| self.slot(id)).transpose()?;
        self.check_eligible(opportunity, judge)?;

        let hours = ask.hours.unwrap_or(place.effort_hours);
        let is_the_same = |proposal: &Proposal| {
            let terms = &proposal.terms;
            (terms.opportunity_id, terms.hours) == (opportunity.id, hours)
                && wanted.is_none_or(|slot| slot.id == terms.slot.id)
        };
        if self.open_proposal(judge.now).is_some_and(is_the_same) {
            return Ok(false);
        }
        if let Some(permit) =
            self.permit_for(opportunity.id).filter(|own| Some(*own) != old.as_ref())
        {
            return Err(self.conflict_with(permit));
        }
        let slot = self.room_for(hours, wanted, ask.supersedes)?.clone();

        self.revise();
        let terms = Terms::new(id, self, judge, case, (slot, hours), old.as_ref());
        self.proposal = Some(Proposal { terms, approval: None, reviewer: None, rejection: None });
        Ok(true)
    }

    /// The smallest free slot that is large enough, so that larger ones stay free for larger bids.
    pub fn room_for<'a>(
        &'a self,
        hours: u32,
        wanted: Option<&'a Slot>,
        leaving: Option<PermitId>,
    ) -> Result<&'a Slot> {
        let slots = wanted.map_or(self.slots.as_slice(), std::slice::from_ref);
        let holder = |slot: &Slot| self.holder(slot.id).filter(|permit| Some(permit.id) != leaving);
        let large_enough = slots.iter().filter(|slot| slot.hours >= hours);
        if let Some(slot) = large_enough.min_by_key(|slot| (holder(slot).is_some(), slot.hours)) {
            return holder(slot).map_or(Ok(slot), |permit| Err(self.conflict_with(permit)));
        }
        let largest = slots.iter().max_by_key(|slot| slot.hours);
        let room = largest.map_or("there is no slot yet".into(), |slot| {
            format!("{} has only {}", quoted(&slot.name), slot.hours)
        });
        let message = format!("It needs {}, but {room}.", counted(hours, "hour"));
        Err(Refusal::conflict("over_capacity", message)
            .advising("Only the owner can add hours, and force changes nothing.")
            .with("hours", hours)
            .with("available", largest.map_or(0, |slot| slot.hours)))
    }

    /// Says whether the approval is new. It raises no revision, or it would void itself.
    pub fn approve(
        &mut self,
        id: ProposalId,
        (approval, reviewer): (Approval, String),
        opportunity: Option<&Opportunity>,
        judge: &Judge,
    ) -> Result<bool> {
        let mut proposal = self.exactly(id, &approval.digest, opportunity, judge)?.clone();
        if self.approval_state(&proposal, judge.now) == ApprovalState::Approved {
            return Ok(false);
        }
        (proposal.approval, proposal.reviewer) = (Some(approval), Some(reviewer));
        self.proposal = Some(proposal);
        Ok(true)
    }

    /// Also takes back an approval that is not used yet.
    pub fn reject(&mut self, id: ProposalId, reason: String, now: Timestamp) -> Result<()> {
        let proposal = Proposal { rejection: Some(reason), ..self.open(id, now)?.clone() };
        self.proposal = Some(proposal);
        self.revise();
        Ok(())
    }

    pub fn issue(
        &mut self,
        (proposal_id, digest): (ProposalId, &Digest),
        opportunity: Option<&Opportunity>,
        judge: &Judge,
        (id, receipt_id): (PermitId, ReceiptId),
    ) -> Result<Issue> {
        let mut proposal = self.exactly(proposal_id, digest, opportunity, judge)?.clone();
        let state = self.approval_state(&proposal, judge.now);
        let spent = proposal.approval.as_mut().map(|approval| approval.spend(digest, judge.now));
        let terms = &proposal.terms;
        if spent != Some(Ok(())) {
            return Err(self.approval_required(terms, state));
        }
        let leaving = terms.supersedes.as_ref().map(|old| old.permit_id);
        self.room_for(terms.hours, Some(self.slot(terms.slot.id)?), leaving)?;

        let successor = format!("Superseded by {}", quoted(&terms.tender.title));
        let superseded = leaving
            .map(|old| self.end(old, PermitStatus::Superseded, Some(successor), judge.now))
            .transpose()?;
        let permit = Permit {
            id,
            receipt_id,
            proposal_id,
            digest: digest.clone(),
            opportunity_id: terms.opportunity_id,
            title: terms.tender.title.clone(),
            slot_id: terms.slot.id,
            hours: terms.hours,
            issued_at: judge.now,
            status: PermitStatus::Active,
            ended_at: None,
            reason: None,
        };
        self.permits.push(permit.clone());
        self.proposal = None;
        self.revise();
        Ok(Issue { permit, proposal, superseded })
    }

    pub fn end(
        &mut self,
        id: PermitId,
        status: PermitStatus,
        reason: Option<String>,
        now: Timestamp,
    ) -> Result<Permit> {
        let ended = Permit { status, reason, ended_at: Some(now), ..self.active(id)?.clone() };
        self.permits.retain(|permit| permit.id != id);
        self.revise();
        Ok(ended)
    }

    pub fn open_proposal(&self, now: Timestamp) -> Option<&Proposal> {
        self.proposal.as_ref().filter(|proposal| self.is_open(proposal, now))
    }

    pub fn is_open(&self, proposal: &Proposal, now: Timestamp) -> bool {
        !matches!(self.approval_state(proposal, now), ApprovalState::Void | ApprovalState::Rejected)
    }

    /// The open proposal, if it is the very one that the caller saw and all under its digest still holds.
    fn exactly(
        &self,
        id: ProposalId,
        digest: &Digest,
        opportunity: Option<&Opportunity>,
        judge: &Judge,
    ) -> Result<&Proposal> {
        let is_this_one = |proposal: &&Proposal| proposal.terms.proposal_id == id;
        let latest = self.proposal.as_ref().filter(is_this_one);
        let has_run_out = latest.is_some_and(|proposal| proposal.terms.has_run_out(judge.now));
        if let Some(opportunity) = opportunity.filter(|_| has_run_out) {
            self.check_eligible(opportunity, judge)?;
        }
        let proposal = self.open(id, judge.now)?;
        let terms = &proposal.terms;
        if terms.digest() != *digest {
            return Err(Self::changed("That digest is not this proposal's."));
        }
        // The revisions have vouched for these. They are the second lock.
        let opportunity = opportunity.filter(|today| {
            terms.describe(today)
                && self.profile.digest() == terms.evidence_digest
                && self.slots.contains(&terms.slot)
        });
        // A new time zone changes no revision, but may change which day it is.
        self.check_eligible(opportunity.ok_or_else(Self::outdated)?, judge).map(|()| proposal)
    }

    fn open(&self, id: ProposalId, now: Timestamp) -> Result<&Proposal> {
        let Some(latest) = &self.proposal else { return Err(Self::outdated()) };
        match (latest.terms.proposal_id == id, self.is_open(latest, now), &latest.rejection) {
            (true, true, _) => Ok(latest),
            (true, _, Some(reason)) => Err(Self::changed(&format!(
                "The owner rejected this proposal: {}.",
                quoted(reason)
            ))),
            (false, true, _) => Err(Self::changed(&format!(
                "That proposal was replaced by another, of {} for {}.",
                counted(latest.terms.hours, "hour"),
                self.named(&latest.terms.tender.title)
            ))),
            _ => Err(Self::outdated()),
        }
    }

    fn active(&self, id: PermitId) -> Result<&Permit> {
        let permit = self.permits.iter().find(|permit| permit.id == id);
        permit.ok_or_else(|| Refusal::conflict("permit_ended", "That permit has already ended."))
    }

    fn check_eligible(&self, opportunity: &Opportunity, judge: &Judge) -> Result<()> {
        let Some(obstacle) = judge.obstacle(opportunity) else { return Ok(()) };
        let message = format!("{} {obstacle}.", self.named(&opportunity.tender.title));
        Err(Refusal::conflict("not_eligible", message)
            .advising("Only the owner can change evidence or gates, and force changes nothing.")
            .with("eligibility", judge.eligibility(opportunity)))
    }

    fn approval_required(&self, terms: &Terms, state: ApprovalState) -> Refusal {
        let title = self.named(&terms.tender.title);
        let lack = match state {
            ApprovalState::Expired => format!("The approval for {title} expired after 7 days"),
            _ => format!("The owner has not approved {title}"),
        };
        Refusal::conflict("approval_required", format!("{lack}, so no hours were committed."))
            .advising(
                "No tool can approve. Give the person approval_url, and call again once they have approved.",
            )
            .with("approval", state)
    }

    fn outdated() -> Refusal {
        Self::changed(
            "Something has changed since this proposal was made, so no approval of it stands.",
        )
    }

    pub fn changed(what: &str) -> Refusal {
        Refusal::conflict("proposal_changed", format!("{what} No hours moved."))
            .advising("Call compare_opportunities to see how things stand.")
    }
}
