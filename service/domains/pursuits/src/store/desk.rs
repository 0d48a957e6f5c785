//! The desk, loaded together with its proposal and its active permits.

use carryover_kernel::{Named, Result, Revision, Sql, Tx};
use sqlx::types::Json;

use super::{permits, proposals};
use crate::money::Currency;
use crate::rules::{Desk, GateSet, Head, Profile, ProposalId, Slot};

#[derive(sqlx::FromRow)]
struct Row {
    revision: Revision,
    evidence_revision: Revision,
    sample: bool,
    currency: Option<Named<Currency>>,
    profile: Json<Profile>,
    slots: Json<Vec<Slot>>,
    gate_sets: Json<Vec<GateSet>>,
    proposal_id: Option<ProposalId>,
    custody: Json<Head>,
    public_key: Option<String>,
}

pub const COUNT_PROPOSED: &str =
    "SELECT count(*) FROM pursuit_desks WHERE workspace_id = $1 AND proposal_id IS NOT NULL";

pub async fn load(tx: &mut Tx) -> Result<Desk> {
    let query = Sql::new("SELECT * FROM pursuit_desks WHERE workspace_id = $1");
    let Some(row) = tx.optional::<Row>(query).await? else { return Ok(Desk::default()) };
    let proposal = match row.proposal_id {
        Some(id) => Some(proposals::get(tx, id).await?),
        None => None,
    };
    Ok(Desk {
        revision: row.revision,
        evidence_revision: row.evidence_revision,
        sample: row.sample,
        currency: row.currency.map(|currency| currency.0),
        profile: row.profile.0,
        slots: row.slots.0,
        gate_sets: row.gate_sets.0,
        proposal,
        permits: permits::active(tx).await?,
        custody: row.custody.0,
        public_key: row.public_key,
    })
}

/// The proposal and the permits are rows of their own, and are saved apart.
pub fn save(tx: &mut Tx, desk: &Desk) {
    let upsert = Sql::new(
        "INSERT INTO pursuit_desks (workspace_id, revision, evidence_revision, sample, currency,
                                    profile, slots, gate_sets, proposal_id, custody, public_key)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
         ON CONFLICT (workspace_id) DO UPDATE
         SET revision = $2, evidence_revision = $3, sample = $4, currency = $5, profile = $6,
             slots = $7, gate_sets = $8, proposal_id = $9, custody = $10, public_key = $11",
    );
    tx.stage(
        upsert
            .bind(desk.revision)
            .bind(desk.evidence_revision)
            .bind(desk.sample)
            .bind(desk.currency.map(Named))
            .bind(Json(desk.profile.clone()))
            .bind(Json(desk.slots.clone()))
            .bind(Json(desk.gate_sets.clone()))
            .bind(desk.proposal.as_ref().map(|proposal| proposal.terms.proposal_id))
            .bind(Json(desk.custody.clone()))
            .bind(desk.public_key.clone()),
    );
}

/// Deletes all but the desk itself.
pub async fn clear(tx: &mut Tx) -> Result<()> {
    proposals::delete_all(tx).await?;
    tx.stage(Sql::new("DELETE FROM pursuit_opportunities WHERE workspace_id = $1"));
    tx.stage(Sql::new("DELETE FROM pursuit_custody WHERE workspace_id = $1"));
    Ok(())
}
