//! Every proposal that was made, each with its approval.

use carryover_kernel::{Refusal, Result, Sql, Tx, approvals};
use sqlx::types::Json;

use crate::rules::{Proposal, ProposalId, Terms};

pub async fn get(tx: &mut Tx, id: ProposalId) -> Result<Proposal> {
    let query = "SELECT terms, reviewer, rejection FROM pursuit_proposals WHERE workspace_id = $1 AND id = $2";
    let row: Option<(Json<Terms>, _, _)> = tx.optional(Sql::new(query).bind(id)).await?;
    let (Json(terms), reviewer, rejection) = row.ok_or_else(|| Refusal::not_found("proposal"))?;
    Ok(Proposal { terms, approval: approvals::of(tx, id).await?, reviewer, rejection })
}

/// Its terms are written once.
pub fn save(tx: &mut Tx, proposal: &Proposal) {
    let upsert = Sql::new(
        "INSERT INTO pursuit_proposals (workspace_id, id, terms, reviewer, rejection)
         VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (workspace_id, id) DO UPDATE SET reviewer = $4, rejection = $5",
    );
    let upsert = upsert.bind(proposal.terms.proposal_id).bind(Json(proposal.terms.clone()));
    tx.stage(upsert.bind(proposal.reviewer.clone()).bind(proposal.rejection.clone()));
}

/// With their approvals and permits.
pub(super) async fn delete_all(tx: &mut Tx) -> Result<()> {
    let delete = Sql::new("DELETE FROM pursuit_proposals WHERE workspace_id = $1 RETURNING id");
    for id in tx.values::<ProposalId>(delete).await? {
        approvals::forget(tx, id);
    }
    Ok(())
}
