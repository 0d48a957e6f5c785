//! Permits, and the signed receipts that they were issued with.

use carryover_kernel::{Named, Refusal, Result, Sql, Tx};
use sqlx::postgres::PgRow;
use sqlx::{FromRow, Row};

use crate::rules::{Permit, PermitId, ProposalId, ReceiptId, Slot, TrackRecord};

macro_rules! permits_where {
    ($rest:literal) => {
        Sql::new(concat!(
            "SELECT id, receipt_id, proposal_id, digest, opportunity_id, title, slot_id, hours,
                    issued_at, status, ended_at, reason, person, outcome, hours_spent,
                    (SELECT deadline FROM pursuit_opportunities o
                     WHERE o.workspace_id = $1 AND o.workspace_id = p.workspace_id AND o.id = p.opportunity_id)
             FROM pursuit_permits p WHERE workspace_id = $1 AND ",
            $rest
        ))
    };
}

impl FromRow<'_, PgRow> for Permit {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            receipt_id: row.try_get("receipt_id")?,
            proposal_id: row.try_get("proposal_id")?,
            digest: row.try_get("digest")?,
            opportunity_id: row.try_get("opportunity_id")?,
            title: row.try_get("title")?,
            slot_id: row.try_get("slot_id")?,
            hours: row.try_get::<i32, _>("hours")?.unsigned_abs(),
            issued_at: row.try_get("issued_at")?,
            status: row.try_get::<Named<_>, _>("status")?.0,
            ended_at: row.try_get("ended_at")?,
            reason: row.try_get("reason")?,
            person: row.try_get("person")?,
            deadline: row.try_get("deadline")?,
            outcome: row.try_get::<Option<Named<_>>, _>("outcome")?.map(|outcome| outcome.0),
            hours_spent: row.try_get::<Option<i32>, _>("hours_spent")?.map(i32::unsigned_abs),
        })
    }
}

pub async fn active(tx: &mut Tx) -> Result<Vec<Permit>> {
    tx.all(permits_where!("status = 'active' ORDER BY id")).await
}

/// Newest first.
pub async fn ended(tx: &mut Tx, before: PermitId, rows: i64) -> Result<Vec<Permit>> {
    let query = permits_where!("status <> 'active' AND id < $2 ORDER BY id DESC LIMIT $3");
    tx.all(query.bind(before).bind(rows)).await
}

/// The latest whose hours were recorded, newest first.
pub async fn timed(tx: &mut Tx, rows: i64) -> Result<Vec<Permit>> {
    tx.all(
        permits_where!("hours_spent IS NOT NULL ORDER BY ended_at DESC, id DESC LIMIT $2")
            .bind(rows),
    )
    .await
}

pub async fn track_record(tx: &mut Tx) -> Result<TrackRecord> {
    let query = "SELECT count(*) FILTER (WHERE outcome = 'won') AS won,
                        count(*) FILTER (WHERE outcome = 'lost') AS lost,
                        count(*) FILTER (WHERE outcome = 'submitted') AS awaited,
                        count(*) FILTER (WHERE outcome = 'withdrawn') AS withdrawn,
                        coalesce(sum(hours) FILTER (WHERE hours_spent IS NOT NULL), 0) AS hours_estimated,
                        coalesce(sum(hours_spent), 0) AS hours_spent
                 FROM pursuit_permits WHERE workspace_id = $1";
    let (won, lost, awaited, withdrawn, hours_estimated, hours_spent) =
        tx.optional(Sql::new(query)).await?.unwrap_or_default();
    Ok(TrackRecord { won, lost, awaited, withdrawn, hours_estimated, hours_spent })
}

pub async fn get(tx: &mut Tx, id: PermitId) -> Result<Permit> {
    let found = tx.optional(permits_where!("id = $2").bind(id)).await?;
    found.ok_or_else(|| Refusal::not_found("permit"))
}

pub async fn with_receipt(tx: &mut Tx, id: ReceiptId) -> Result<Permit> {
    let found = tx.optional(permits_where!("receipt_id = $2").bind(id)).await?;
    found.ok_or_else(|| Refusal::not_found("receipt"))
}

pub async fn issued_for(tx: &mut Tx, id: ProposalId) -> Result<Option<Permit>> {
    tx.optional(permits_where!("proposal_id = $2").bind(id)).await
}

pub async fn receipt(tx: &mut Tx, id: PermitId) -> Result<String> {
    let query = "SELECT receipt FROM pursuit_permits WHERE workspace_id = $1 AND id = $2";
    tx.value(Sql::new(query).bind(id)).await?.ok_or_else(|| Refusal::not_found("permit"))
}

pub async fn for_each_receipt(tx: &mut Tx, mut take: impl FnMut(&str) + Send) -> Result<()> {
    let query = Sql::new("SELECT receipt FROM pursuit_permits WHERE workspace_id = $1");
    tx.for_each(query, |(file,): (String,)| take(&file)).await
}

pub fn insert(tx: &mut Tx, permit: &Permit, slot: &Slot, receipt: String) {
    let insert = Sql::new(
        "INSERT INTO pursuit_permits (workspace_id, id, receipt_id, proposal_id, digest,
                                      opportunity_id, title, slot_id, hours, issued_at, status, receipt,
                                      person, is_shared)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 'active', $11, $12, $13)",
    );
    let insert = insert.bind(permit.id).bind(permit.receipt_id).bind(permit.proposal_id);
    let insert = insert.bind(permit.digest.clone()).bind(permit.opportunity_id);
    let insert = insert.bind(permit.title.clone()).bind(permit.slot_id);
    let insert = insert.bind(i64::from(permit.hours)).bind(permit.issued_at).bind(receipt);
    tx.stage(insert.bind(permit.person.clone()).bind(slot.shared.then_some(true)));
}

/// Takes effect at once, so that a successor can have the slot.
pub async fn update(tx: &mut Tx, permit: &Permit) -> Result<()> {
    let update = Sql::new(
        "UPDATE pursuit_permits SET status = $3, ended_at = $4, reason = $5, person = $6, outcome = $7, hours_spent = $8
         WHERE workspace_id = $1 AND id = $2",
    );
    let update = update.bind(permit.id).bind(Named(permit.status)).bind(permit.ended_at);
    let update = update.bind(permit.reason.clone()).bind(permit.person.clone());
    tx.execute(update.bind(permit.outcome.map(Named)).bind(permit.hours_spent.map(i64::from))).await
}
