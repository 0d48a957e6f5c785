//! Proposing, approving and rejecting. None of them commits an hour.

use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Call, Digest, Id, Reply, Result, Revision, Text, Tx, approvals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, with};
use crate::change::Change;
use crate::notices;
use crate::results::{PermitView, State};
use crate::rules::{
    Ask, Deed, Desk, MOST_HOURS, OpportunityId, PermitId, ProposalId, SlotId, Terms, Yes, path_of,
    standing_of_name,
};
use crate::store::{opportunities, permits, proposals};

#[derive(Deserialize, JsonSchema)]
pub struct Shortlist {
    opportunity_id: OpportunityId,
    expected_revision: Revision,
    /// By default, the smallest with room.
    slot_id: Option<SlotId>,
    /// By default, the tender's effort.
    #[schemars(range(min = 1, max = MOST_HOURS))]
    hours: Option<u32>,
    /// Leaves other proposals open.
    keep_others: Option<bool>,
    /// Overrides nothing.
    #[expect(dead_code, reason = "models send it, and must get the real refusal")]
    force: Option<bool>,
}

pub async fn shortlist(call: &mut Call, input: Shortlist) -> Result<Reply<State>> {
    let keep_others = input.keep_others.unwrap_or_default();
    let ask = Ask { slot_id: input.slot_id, hours: input.hours, supersedes: None, keep_others };
    propose(Change::begin(call).await?, input.opportunity_id, ask, Some(input.expected_revision))
        .await
}

#[derive(Deserialize, JsonSchema)]
pub struct Supersede {
    permit_id: PermitId,
    /// The new one. By default it is the same tender, for other hours or in another slot.
    opportunity_id: Option<OpportunityId>,
    #[schemars(range(min = 1, max = MOST_HOURS))]
    hours: Option<u32>,
    /// By default the old one's, or if that is too small, any with room.
    slot_id: Option<SlotId>,
    #[serde(default)]
    keep_others: bool,
    expected_revision: Option<Revision>,
}

#[derive(Serialize, JsonSchema)]
pub struct Replacing {
    /// The old one. `proposal` is the new.
    would_displace: PermitView,
}

pub async fn supersede(call: &mut Call, input: Supersede) -> Result<Reply<With<Replacing>>> {
    let change = Change::begin(call).await?;
    let old = permits::get(&mut change.call.tx, input.permit_id).await?;
    let ask = Ask {
        slot_id: input.slot_id,
        hours: input.hours,
        supersedes: Some(old.id),
        keep_others: input.keep_others,
    };
    let id = input.opportunity_id.unwrap_or(old.opportunity_id);
    let reply = propose(change, id, ask, input.expected_revision).await?;
    Ok(with(Replacing { would_displace: (&old).into() }, reply))
}

async fn propose(
    mut change: Change<'_>,
    id: OpportunityId,
    ask: Ask,
    expected: Option<Revision>,
) -> Result<Reply<State>> {
    let (judge, tx) = (change.judge(), &mut change.call.tx);
    let ranking = judge.rank(&opportunities::candidates(tx, "").await?);
    let case = opportunities::case_for(tx, id, &ranking).await?;
    expected.map_or(Ok(()), |revision| change.desk.expect(revision))?;
    let (new_id, open_before) = (Id::generate(), change.desk.open_proposals(judge.now).count());
    let id = change.desk.shortlist(ask, &case, &judge, new_id)?;
    change.subject = Some(id);

    let (desk, title) = (&change.desk, change.desk.named(&case.chosen.0.tender.title));
    let Some(proposal) = desk.proposal(id).filter(|_| id == new_id) else {
        let summary =
            format!("{title} was shortlisted already, so its proposal and any approval stand.");
        if desk.open_proposals(judge.now).count() < open_before {
            change.desk.revise();
            return change.conclude(Deed::Shortlisted, summary, None).await;
        }
        return Ok(Reply::new(summary, change.finish()));
    };
    proposals::save(tx, proposal);
    let terms = &proposal.terms;
    let replacing =
        terms.supersedes.as_ref().map(|old| format!(", in place of {}", desk.named(&old.title)));
    let summary = format!(
        "Shortlisted {title} for {} of {}{}; none is committed without the owner's approval.",
        counted(terms.hours, "hour"),
        quoted(&terms.slot.name),
        replacing.unwrap_or_default()
    );
    let digest = terms.digest();
    change.conclude(Deed::Shortlisted, summary, Some(digest)).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    proposal_id: ProposalId,
    digest: Digest,
    /// The name to record. It is marked as unverified unless the passphrase comes with it.
    reviewer: Text<100>,
    /// Who will write the bid. By default, the reviewer.
    person: Option<Text<100>>,
}

pub async fn approve(call: &mut Call, input: Approve) -> Result<Reply<State>> {
    let (mut change, id) = (Change::begin(call).await?, input.proposal_id);
    let terms = unissued(&mut change.call.tx, id).await?;
    let opportunity = opportunities::find(&mut change.call.tx, terms.opportunity_id).await?;
    let approval = approvals::give(change.call, id, input.digest, &path_of(id))?;
    let (judge, title) = (change.judge(), change.desk.named(&terms.tender.title));
    let reviewer = quoted(&input.reviewer);
    let yes = Yes {
        approval: approval.clone(),
        reviewer: input.reviewer.into(),
        person: input.person.map(Into::into),
    };
    change.subject = Some(id);
    if !change.desk.approve(id, yes, opportunity.as_ref(), &judge)? {
        return Ok(Reply::new(format!("{title} was approved already."), change.finish()));
    }

    // One that expired makes way.
    let tx = &mut change.call.tx;
    approvals::void(tx, id, judge.now);
    tx.flush().await?;
    approval.save(tx);
    if let Some(proposal) = change.desk.proposal(id) {
        proposals::save(tx, proposal);
        notices::of_approving(tx, proposal);
    }
    let summary = format!(
        "{reviewer} ({}) approved {} for {title}; none is committed until the permit is issued.",
        standing_of_name(approval.with_passphrase),
        counted(terms.hours, "hour")
    );
    change.conclude(Deed::Approved, summary, Some(approval.digest)).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Reject {
    proposal_id: ProposalId,
    /// Assistants are shown it.
    reason: Text<500>,
}

pub async fn reject(
    call: &mut Call,
    Reject { proposal_id, reason }: Reject,
) -> Result<Reply<State>> {
    let mut change = Change::begin(call).await?;
    let terms = unissued(&mut change.call.tx, proposal_id).await?;
    let title = change.desk.named(&terms.tender.title);
    let summary = format!("Rejected the proposal for {title}: {}.", quoted(&reason));
    change.desk.reject(proposal_id, reason.into(), change.call.now)?;
    change.subject = Some(proposal_id);
    change.conclude(Deed::Rejected, summary, Some(terms.digest())).await
}

async fn unissued(tx: &mut Tx, id: ProposalId) -> Result<Terms> {
    let terms = proposals::get(tx, id).await?.terms;
    let Some(permit) = permits::issued_for(tx, id).await? else { return Ok(terms) };
    let what = "This proposal has become a permit, which only revoking, completing or superseding can end.";
    Err(Desk::changed(what).with("permit_id", permit.id))
}
