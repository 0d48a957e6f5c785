//! The desk, loaded together with its proposals and its active permits.

use carryover_kernel::{Named, Result, Revision, Sql, Tx};
use sqlx::types::Json;

use super::{permits, proposals, triages};
use crate::money::Currency;
use crate::rules::{Desk, Fit, Following, GateSet, Head, Profile, ProposalId, Slot};

#[derive(sqlx::FromRow)]
struct Row {
    revision: Revision,
    evidence_revision: Revision,
    sample: bool,
    currency: Option<Named<Currency>>,
    profile: Json<Profile>,
    fit: Option<Json<Fit>>,
    following: Option<Json<Following>>,
    slots: Json<Vec<Slot>>,
    gate_sets: Json<Vec<GateSet>>,
    other_proposals: Option<Json<Vec<ProposalId>>>,
    proposal_id: Option<ProposalId>,
    custody: Json<Head>,
    public_key: Option<String>,
}

/// The most that can wait for the owner.
pub const COUNT_PROPOSED: &str = "SELECT
    (SELECT coalesce(sum(1 + coalesce(json_array_length(other_proposals), 0)), 0) FROM pursuit_desks
     WHERE workspace_id = $1 AND proposal_id IS NOT NULL)
    + (SELECT count(*) FROM pursuit_triages WHERE workspace_id = $1 AND status = 'awaiting')";

/// One if the desk has a proposal, an active permit or a feed.
pub const COUNT_IN_USE: &str = "SELECT count(*) FROM pursuit_desks
    WHERE workspace_id = $1 AND (proposal_id IS NOT NULL OR following IS NOT NULL
        OR EXISTS (SELECT FROM pursuit_permits WHERE workspace_id = $1 AND status = 'active'))";

pub async fn load(tx: &mut Tx) -> Result<Desk> {
    let query = Sql::new("SELECT * FROM pursuit_desks WHERE workspace_id = $1");
    let Some(row) = tx.optional::<Row>(query).await? else { return Ok(Desk::default()) };
    let mut proposals = Vec::new();
    for id in row.other_proposals.into_iter().flat_map(|ids| ids.0).chain(row.proposal_id) {
        proposals.push(proposals::get(tx, id).await?);
    }
    Ok(Desk {
        revision: row.revision,
        evidence_revision: row.evidence_revision,
        sample: row.sample,
        currency: row.currency.map(|currency| currency.0),
        profile: row.profile.0,
        fit: row.fit.unwrap_or_default().0,
        following: row.following.unwrap_or_default().0,
        slots: row.slots.0,
        gate_sets: row.gate_sets.0,
        proposals,
        permits: permits::active(tx).await?,
        custody: row.custody.0,
        public_key: row.public_key,
    })
}

/// The proposals and the permits are rows of their own, and are saved apart.
pub fn save(tx: &mut Tx, desk: &Desk) {
    let upsert = Sql::new(
        "INSERT INTO pursuit_desks (workspace_id, revision, evidence_revision, sample, currency,
                                    profile, slots, gate_sets, proposal_id, custody, public_key,
                                    fit, following, other_proposals)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
         ON CONFLICT (workspace_id) DO UPDATE
         SET revision = $2, evidence_revision = $3, sample = $4, currency = $5, profile = $6,
             slots = $7, gate_sets = $8, proposal_id = $9, custody = $10, public_key = $11,
             fit = $12, following = $13, other_proposals = $14",
    );
    let mut others: Vec<_> = desk.proposals.iter().map(|proposal| proposal.id()).collect();
    let latest = others.pop();
    tx.stage(
        upsert
            .bind(desk.revision)
            .bind(desk.evidence_revision)
            .bind(desk.sample)
            .bind(desk.currency.map(Named))
            .bind(Json(desk.profile.clone()))
            .bind(Json(desk.slots.clone()))
            .bind(Json(desk.gate_sets.clone()))
            .bind(latest)
            .bind(Json(desk.custody.clone()))
            .bind(desk.public_key.clone())
            .bind((!desk.fit.is_empty()).then(|| Json(desk.fit.clone())))
            .bind((!desk.following.feeds.is_empty()).then(|| Json(desk.following.clone())))
            .bind((!others.is_empty()).then_some(Json(others))),
    );
}

/// Deletes all but the desk itself.
pub async fn clear(tx: &mut Tx) -> Result<()> {
    proposals::delete_all(tx).await?;
    triages::delete_all(tx).await?;
    tx.stage(Sql::new("DELETE FROM pursuit_opportunities WHERE workspace_id = $1"));
    tx.stage(Sql::new("DELETE FROM pursuit_custody WHERE workspace_id = $1"));
    Ok(())
}
