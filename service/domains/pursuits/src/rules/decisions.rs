//! From a shortlist to a permit and its end. Only [`Desk::issue`] and [`Desk::end`] move hours.

use carryover_kernel::approvals::Approval;
use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Digest, Refusal, Result, Timestamp};

use super::{
    ApprovalState, Case, Desk, Footing, Judge, Opportunity, Permit, PermitId, PermitStatus,
    Proposal, ProposalId, ReceiptId, SlotId, Terms,
};

/// Every result lists all of both.
const MOST_PROPOSALS: usize = 6;
const MOST_PERMITS: usize = 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ask {
    pub slot_id: Option<SlotId>,
    pub hours: Option<u32>,
    /// Only the owner may ask for this.
    pub supersedes: Option<PermitId>,
    /// Otherwise it replaces every other proposal.
    pub keep_others: bool,
}

pub struct Yes {
    pub approval: Approval,
    pub reviewer: String,
    pub person: Option<String>,
}

pub struct Issue {
    pub permit: Permit,
    /// With its approval spent.
    pub proposal: Proposal,
    pub superseded: Option<Permit>,
}

impl Desk {
    /// Gives the proposal's id, which is `id` if it is new: the same again keeps its approval.
    pub fn shortlist(
        &mut self,
        ask: Ask,
        case: &Case,
        judge: &Judge,
        id: ProposalId,
    ) -> Result<ProposalId> {
        let (opportunity, place) = &case.chosen;
        let old = ask.supersedes.map(|id| self.active(id)).transpose()?.cloned();
        let wanted = ask.slot_id.map(|id| self.slot(id)).transpose()?;
        self.check_eligible(opportunity, judge)?;

        let hours = ask.hours.unwrap_or(place.effort_hours);
        let (own, mut others): (Vec<_>, Vec<_>) = self
            .open_proposals(judge.now)
            .partition(|each| each.terms.opportunity_id == opportunity.id);
        others.retain(|_| ask.keep_others);
        let is_the_same = |Proposal { terms, .. }: &&Proposal| {
            let supersedes = terms.supersedes.as_ref().map(|old| old.permit_id);
            terms.hours == hours
                && wanted.is_none_or(|slot| slot.id == terms.slot.id)
                && (ask.supersedes.is_none() || ask.supersedes == supersedes)
        };
        if let Some(same) = own.into_iter().find(is_the_same) {
            let (id, kept): (_, Vec<_>) =
                (same.id(), others.iter().map(|each| each.id()).collect());
            self.proposals.retain(|each| each.id() == id || kept.contains(&each.id()));
            return Ok(id);
        }

        if let Some(permit) =
            self.permit_for(opportunity.id).filter(|own| Some(*own) != old.as_ref())
        {
            return Err(self.conflict_with(permit));
        }
        check_count(others.len(), MOST_PROPOSALS, "open proposal")?;
        let beside: Vec<_> = others.iter().map(|each| &each.terms).collect();
        let slot = self.room_for(hours, wanted, ask.supersedes, &beside)?.clone();
        let footing = Footing::of(case, !others.is_empty(), judge.now);

        self.proposals = others.into_iter().cloned().collect();
        self.revise();
        self.proposals.push(Proposal {
            terms: Terms::new(id, self, judge, case, (slot, hours), old.as_ref()),
            approval: None,
            reviewer: None,
            rejection: None,
            person: None,
            footing: Some(footing),
            void_reason: None,
        });
        Ok(id)
    }

    /// Says whether the approval is new. It raises no revision.
    pub fn approve(
        &mut self,
        id: ProposalId,
        Yes { approval, reviewer, person }: Yes,
        opportunity: Option<&Opportunity>,
        judge: &Judge,
    ) -> Result<bool> {
        let proposal = self.exactly(id, &approval.digest, opportunity, judge)?.clone();
        if self.is_approved(&proposal, judge.now) {
            return Ok(false);
        }
        self.replace(Proposal {
            approval: Some(approval),
            reviewer: Some(reviewer),
            person,
            ..proposal
        });
        Ok(true)
    }

    /// Also takes back an approval that is not used yet.
    pub fn reject(&mut self, id: ProposalId, reason: String, now: Timestamp) -> Result<()> {
        let proposal = Proposal { rejection: Some(reason), ..self.open(id, now)?.clone() };
        self.replace(proposal);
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
        self.check_room(terms)?;
        let staying = self.permits.iter().filter(|permit| Some(permit.id) != leaving).count();
        check_count(staying, MOST_PERMITS, "active permit")?;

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
            person: proposal.person.clone().or(proposal.reviewer.clone()),
            deadline: terms.tender.deadline,
            status: PermitStatus::Active,
            ended_at: None,
            reason: None,
            outcome: None,
            hours_spent: None,
        };
        self.permits.push(permit.clone());
        self.proposals.retain(|other| other.id() != proposal_id);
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

    /// The open proposal, if it is the very one that the caller saw and all under its digest still holds.
    fn exactly(
        &self,
        id: ProposalId,
        digest: &Digest,
        opportunity: Option<&Opportunity>,
        judge: &Judge,
    ) -> Result<&Proposal> {
        let has_run_out =
            self.proposal(id).is_some_and(|proposal| proposal.terms.has_run_out(judge.now));
        if let Some(opportunity) = opportunity.filter(|_| has_run_out) {
            self.check_eligible(opportunity, judge)?;
        }
        let proposal = self.open(id, judge.now)?;
        let terms = &proposal.terms;
        if terms.digest() != *digest {
            return Err(Self::changed("That digest is not this proposal's."));
        }
        // Any change to these has voided it already. This is the second lock.
        let opportunity = opportunity.filter(|today| {
            terms.describe(today)
                && self.profile.digest() == terms.evidence_digest
                && self.slots.contains(&terms.slot)
        });
        // A new time zone changes no revision, but may change which day it is.
        self.check_eligible(opportunity.ok_or_else(Self::outdated)?, judge).map(|()| proposal)
    }

    fn open(&self, id: ProposalId, now: Timestamp) -> Result<&Proposal> {
        let Some(proposal) = self.proposal(id) else {
            let Some(Proposal { terms, .. }) = self.open_proposals(now).last() else {
                return Err(Self::outdated());
            };
            return Err(Self::changed(&format!(
                "That proposal was replaced by another, of {} for {}.",
                counted(terms.hours, "hour"),
                self.named(&terms.tender.title)
            )));
        };
        match (&proposal.rejection, self.void_reason(proposal, now)) {
            (Some(reason), _) => Err(Self::changed(&format!(
                "The owner rejected this proposal: {}.",
                quoted(reason)
            ))),
            (None, Some(reason)) => {
                let what = format!("This proposal is void, with any approval of it. {reason}");
                Err(Self::changed(&what).with("void_reason", reason))
            }
            (None, None) => Ok(proposal),
        }
    }

    fn replace(&mut self, proposal: Proposal) {
        if let Some(old) = self.proposals.iter_mut().find(|old| old.id() == proposal.id()) {
            *old = proposal;
        }
    }

    pub fn active(&self, id: PermitId) -> Result<&Permit> {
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

fn check_count(count: usize, most: usize, noun: &str) -> Result<()> {
    let message = || format!("A workspace has at most {} at a time.", counted(most, noun));
    if count < most { Ok(()) } else { Err(Refusal::limit_reached(most, message())) }
}
