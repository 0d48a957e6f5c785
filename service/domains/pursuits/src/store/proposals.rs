//! Every proposal that was made, each with its approval.

use std::collections::HashMap;

use carryover_kernel::{Refusal, Result, Sql, Tx, approvals};
use sqlx::types::Json;

use crate::rules::notices::AsApproved;
use crate::rules::{Footing, Proposal, ProposalId, Terms};

pub async fn get(tx: &mut Tx, id: ProposalId) -> Result<Proposal> {
    let query =
        "SELECT terms, footing, reviewer, rejection, person, void_reason FROM pursuit_proposals
                 WHERE workspace_id = $1 AND id = $2";
    let row: Option<(Json<Terms>, Option<Json<Footing>>, _, _, _, _)> =
        tx.optional(Sql::new(query).bind(id)).await?;
    let (Json(terms), footing, reviewer, rejection, person, void_reason) =
        row.ok_or_else(|| Refusal::not_found("proposal"))?;
    let (approval, footing) = (approvals::of(tx, id).await?, footing.map(|footing| footing.0));
    Ok(Proposal { terms, approval, reviewer, rejection, person, footing, void_reason })
}

/// Those of their tenders, when they were proposed.
pub async fn tenders_as_approved(
    tx: &mut Tx,
    ids: Vec<ProposalId>,
) -> Result<HashMap<ProposalId, AsApproved>> {
    let query = "SELECT id, (terms -> 'tender' ->> 'deadline')::timestamptz, footing -> 'amendment'
                 FROM pursuit_proposals WHERE workspace_id = $1 AND id = ANY ($2)";
    let rows = tx.all(Sql::new(query).bind_many(ids)).await?;
    let approved = |(id, deadline, amendment): (_, _, Option<Json<_>>)| {
        (id, AsApproved { deadline, amendment: amendment.and_then(|json| json.0) })
    };
    Ok(rows.into_iter().map(approved).collect())
}

/// Its terms and footing are written once.
pub fn save(tx: &mut Tx, proposal: &Proposal) {
    let upsert = Sql::new(
        "INSERT INTO pursuit_proposals (workspace_id, id, terms, reviewer, rejection, person, void_reason, footing)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (workspace_id, id) DO UPDATE SET reviewer = $4, rejection = $5, person = $6, void_reason = $7",
    );
    let upsert = upsert.bind(proposal.terms.proposal_id).bind(Json(proposal.terms.clone()));
    let upsert = upsert.bind(proposal.reviewer.clone()).bind(proposal.rejection.clone());
    let upsert = upsert.bind(proposal.person.clone()).bind(proposal.void_reason.clone());
    tx.stage(upsert.bind(proposal.footing.clone().map(Json)));
}

/// With their approvals and permits.
pub(super) async fn delete_all(tx: &mut Tx) -> Result<()> {
    let delete = Sql::new("DELETE FROM pursuit_proposals WHERE workspace_id = $1 RETURNING id");
    for id in tx.values::<ProposalId>(delete).await? {
        approvals::forget(tx, id);
    }
    Ok(())
}
