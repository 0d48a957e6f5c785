//! Issuing a permit, which commits its hours.

use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Call, Digest, Id, Identified, Refusal, Reply, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, with};
use crate::change::{Change, DESK};
use crate::notices;
use crate::results::{PermitView, State};
use crate::rules::{
    Deed, Desk, Issue, Permit, PermitId, PermitStatus, ProposalId, Receipt, Signoff, Terms,
    path_of, public_key_of,
};
use crate::store::{desk, opportunities, permits, proposals};

#[derive(Deserialize, JsonSchema)]
pub struct Exactly {
    proposal_id: ProposalId,
    digest: Digest,
}

#[derive(Serialize, JsonSchema)]
pub struct Issued {
    permit: PermitView,
    /// True only for the one call that committed the hours.
    granted: bool,
    /// The permit has ended, or the facts have changed since it was issued.
    historical: bool,
    receipt_url: String,
}

pub async fn issue(call: &mut Call, input: Exactly) -> Result<Reply<With<Issued>>> {
    let (mut change, id) = (Change::begin(call).await?, input.proposal_id);
    let terms = proposals::get(&mut change.call.tx, id).await?.terms;
    let issued = permits::issued_for(&mut change.call.tx, id).await?;
    if let Some(permit) = issued.filter(|permit| permit.digest == input.digest) {
        return report(change.call, &change.desk, &permit, &terms).await;
    }
    let opportunity = opportunities::find(&mut change.call.tx, terms.opportunity_id).await?;
    let (judge, new_ids) = (change.judge(), (Id::generate(), Id::generate()));
    let issue = change.desk.issue((id, &input.digest), opportunity.as_ref(), &judge, new_ids);
    let issue = issue.map_err(|refusal| pointing_to_approval(refusal, change.call, id))?;

    let seed = signing_seed(change.call).await?;
    change.desk.public_key = Some(public_key_of(&seed));
    let Issue { permit, superseded, .. } = &issue;
    let mut summary = format!(
        "Issued the permit for {}, which commits {} of {}",
        change.desk.named(&permit.title),
        counted(permit.hours, "hour"),
        quoted(&terms.slot.name)
    );
    if let Some(old) = superseded {
        permits::update(&mut change.call.tx, old).await?;
        notices::of_ending(change.call, old, "superseded", change.desk.sample);
        summary.push_str(&format!(" and ends the one for {}", change.desk.named(&old.title)));
    }
    let summary = change.note(Deed::Issued, format!("{summary}."), Some(input.digest)).await?;
    let receipt = receipt_for(&issue, &change)?.sign(&seed);
    issue.proposal.approval.iter().for_each(|approval| approval.save(&mut change.call.tx));
    permits::insert(&mut change.call.tx, permit, &terms.slot, receipt);

    let issued = Issued { granted: true, ..Issued::of(permit, change.call) };
    Ok(with(issued, Reply::new(summary, change.finish())))
}

#[derive(Deserialize)]
pub struct Earlier {
    permit: Identified<PermitId>,
}

pub async fn issued_before(call: &mut Call, earlier: Earlier) -> Result<Reply<With<Issued>>> {
    let permit = permits::get(&mut call.tx, earlier.permit.id).await?;
    let desk = desk::load(&mut call.tx).await?;
    let terms = proposals::get(&mut call.tx, permit.proposal_id).await?.terms;
    report(call, &desk, &permit, &terms).await
}

async fn report(
    call: &mut Call,
    desk: &Desk,
    permit: &Permit,
    terms: &Terms,
) -> Result<Reply<With<Issued>>> {
    let today = opportunities::find(&mut call.tx, permit.opportunity_id).await?;
    let are_facts_the_same = terms.evidence_revision == desk.evidence_revision
        && today.is_some_and(|today| terms.describe(&today));
    let standing = match permit.status {
        PermitStatus::Active if are_facts_the_same => "",
        PermitStatus::Active => " on facts that have changed since",
        _ => " and has ended since",
    };
    let title = desk.named(&permit.title);
    let summary =
        format!("The permit for {title} was issued earlier{standing}; this call grants nothing.");
    let issued = Issued { historical: !standing.is_empty(), ..Issued::of(permit, call) };
    Ok(with(issued, Reply::new(summary, State::of(desk, call))))
}

impl Issued {
    fn of(permit: &Permit, call: &Call) -> Self {
        let receipt_url = call.link(&format!("{}/receipt.json", permit.path()));
        Self { permit: permit.into(), granted: false, historical: false, receipt_url }
    }
}

fn pointing_to_approval(refusal: Refusal, call: &Call, id: ProposalId) -> Refusal {
    if refusal.code != "approval_required" {
        return refusal;
    }
    let refusal = refusal.with("approval_url", call.link(&path_of(id)));
    if call.workspace.owned {
        return refusal;
    }
    refusal.advising("No person owns this workspace yet. Give them the link from open_workbench first, and then approval_url.")
}

/// Made when it is first needed, and again if it was given up along with a lost secret.
async fn signing_seed(call: &mut Call) -> Result<[u8; 32]> {
    let vault = &call.kernel.vault;
    if let Some(seed) = vault.get(&mut call.tx, DESK).await? {
        return seed.try_into().map_err(|_| Refusal::internal("a signing key of the wrong length"));
    }
    vault.put_new_seed(&mut call.tx, DESK)
}

fn receipt_for(Issue { permit, proposal, .. }: &Issue, change: &Change) -> Result<Receipt> {
    let signed_off = proposal.approval.as_ref().zip(proposal.reviewer.clone());
    let (approval, reviewer) =
        signed_off.ok_or_else(|| Refusal::internal("a permit with no approval"))?;
    Ok(Receipt {
        receipt_id: permit.receipt_id,
        permit_id: permit.id,
        sample: change.desk.sample,
        issued_at: permit.issued_at,
        issued_by: change.call.caller.name.clone(),
        approval: Signoff {
            digest: approval.digest.clone(),
            reviewer,
            reviewer_verified: approval.with_passphrase,
            device: approval.actor.name.clone(),
            approved_at: approval.given_at,
        },
        terms: proposal.terms.clone(),
        custody: change.desk.custody.clone(),
        public_key: String::new(),
    })
}
