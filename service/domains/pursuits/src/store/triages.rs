//! The triages that wait for the owner, and the latest that have been decided.

use carryover_kernel::{Named, Refusal, Result, Sql, Timestamp, Tx, approvals};
use sqlx::types::Json;

use crate::rules::{Tally, Triage, TriageId, TriageStatus, Verdict};

const DECIDED_KEPT: i64 = 20;

#[derive(sqlx::FromRow)]
struct Row {
    id: TriageId,
    status: Named<TriageStatus>,
    proposed_by: String,
    proposed_at: Timestamp,
    verdicts: Json<Vec<Verdict>>,
    outcome: Option<Json<Tally>>,
}

/// One that waits, without its verdicts.
#[derive(sqlx::FromRow)]
pub struct Awaiting {
    pub id: TriageId,
    pub proposed_by: String,
    pub proposed_at: Timestamp,
    pub count: i32,
}

pub async fn find(tx: &mut Tx, id: TriageId) -> Result<Option<Triage>> {
    let query = Sql::new("SELECT * FROM pursuit_triages WHERE workspace_id = $1 AND id = $2");
    Ok(tx.optional(query.bind(id)).await?.map(|row: Row| Triage {
        id: row.id,
        status: row.status.0,
        proposed_by: row.proposed_by,
        proposed_at: row.proposed_at,
        verdicts: row.verdicts.0,
        outcome: row.outcome.map(|outcome| outcome.0),
    }))
}

pub async fn get(tx: &mut Tx, id: TriageId) -> Result<Triage> {
    find(tx, id).await?.ok_or_else(|| Refusal::not_found("triage"))
}

pub async fn awaiting(tx: &mut Tx) -> Result<Vec<Awaiting>> {
    let query = "SELECT id, proposed_by, proposed_at, count FROM pursuit_triages
                 WHERE workspace_id = $1 AND status = 'awaiting' ORDER BY id";
    tx.all(Sql::new(query)).await
}

pub fn insert(tx: &mut Tx, triage: &Triage) {
    let insert = Sql::new(
        "INSERT INTO pursuit_triages (workspace_id, id, status, proposed_by, proposed_at, count, verdicts)
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
    );
    let insert = insert.bind(triage.id).bind(Named(triage.status)).bind(triage.proposed_by.clone());
    let count = i32::try_from(triage.verdicts.len()).unwrap_or(i32::MAX);
    tx.stage(insert.bind(triage.proposed_at).bind(count).bind(Json(triage.verdicts.clone())));
}

pub fn save_status(tx: &mut Tx, triage: &Triage) {
    let update = Sql::new(
        "UPDATE pursuit_triages SET status = $3, outcome = $4 WHERE workspace_id = $1 AND id = $2",
    );
    tx.stage(
        update.bind(triage.id).bind(Named(triage.status)).bind(triage.outcome.clone().map(Json)),
    );
}

/// The audit trail keeps what came of them.
pub async fn forget_old(tx: &mut Tx) -> Result<()> {
    let delete = Sql::new(
        "DELETE FROM pursuit_triages WHERE workspace_id = $1 AND id IN
             (SELECT id FROM pursuit_triages WHERE workspace_id = $1 AND status <> 'awaiting' ORDER BY id DESC OFFSET $2)
         RETURNING id",
    );
    delete_with_approvals(tx, delete.bind(DECIDED_KEPT)).await
}

pub(super) async fn delete_all(tx: &mut Tx) -> Result<()> {
    delete_with_approvals(
        tx,
        Sql::new("DELETE FROM pursuit_triages WHERE workspace_id = $1 RETURNING id"),
    )
    .await
}

async fn delete_with_approvals(tx: &mut Tx, delete: Sql) -> Result<()> {
    for id in tx.values::<TriageId>(delete).await? {
        approvals::forget(tx, id);
    }
    Ok(())
}
