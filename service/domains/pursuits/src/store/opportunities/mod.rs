//! Opportunities, singly and by the thousand.

mod candidates;
mod row;

use std::collections::HashMap;

use carryover_kernel::{Refusal, Result, Sql, Timestamp, Tx};

pub use self::candidates::{candidates, contenders, outsiders, whose_scope};
use self::row::Row;
use crate::import::{Kept, key_of};
use crate::rules::{Case, Fit, MOST_AHEAD, Opportunity, OpportunityId, Place, Ranking};

macro_rules! opportunities_where {
    ($filter:literal) => {
        Sql::new(concat!(
            "SELECT id, key, amount, currency, deadline, status, effort_hours, win_chance, gates,
                    set_aside, reference, title, buyer, description, source, details, stamps,
                    scope, rationale, amendments, added_at, feed
             FROM pursuit_opportunities WHERE workspace_id = $1 AND ",
            $filter
        ))
    };
}

/// Those that exist, in no set order.
pub async fn some(tx: &mut Tx, ids: Vec<OpportunityId>) -> Result<Vec<Opportunity>> {
    let rows: Vec<Row> = tx.all(opportunities_where!("id = ANY ($2)").bind_many(ids)).await?;
    Ok(rows.into_iter().map(Opportunity::from).collect())
}

pub async fn find(tx: &mut Tx, id: OpportunityId) -> Result<Option<Opportunity>> {
    Ok(some(tx, vec![id]).await?.pop())
}

pub async fn get(tx: &mut Tx, id: OpportunityId) -> Result<Opportunity> {
    find(tx, id).await?.ok_or_else(|| Refusal::not_found("opportunity"))
}

/// The opportunity at each place, in the places' order.
pub async fn at(tx: &mut Tx, places: Vec<&Place>) -> Result<Vec<(Opportunity, Place)>> {
    let found = some(tx, places.iter().map(|place| place.id).collect()).await?;
    let mut found: HashMap<_, _> = found.into_iter().map(|each| (each.id, each)).collect();
    Ok(places.iter().filter_map(|&place| Some((found.remove(&place.id)?, place.clone()))).collect())
}

/// In the places' order, and as often as they occur.
pub async fn detail_names(tx: &mut Tx, places: &[Place]) -> Result<Vec<String>> {
    let query = Sql::new(
        "SELECT ARRAY(SELECT json_object_keys(details)) FROM pursuit_opportunities
         WHERE workspace_id = $1 AND id = ANY ($2) AND details IS NOT NULL
         ORDER BY array_position($2, id)",
    );
    let ids: Vec<_> = places.iter().map(|place| place.id).collect();
    Ok(tx.values::<Vec<String>>(query.bind_many(ids)).await?.concat())
}

pub async fn placed(
    tx: &mut Tx,
    id: OpportunityId,
    ranking: &Ranking,
) -> Result<(Opportunity, Place)> {
    let found = at(tx, ranking.place(id).into_iter().collect()).await?.pop();
    found.ok_or_else(|| Refusal::not_found("opportunity"))
}

pub async fn case_for(tx: &mut Tx, id: OpportunityId, ranking: &Ranking) -> Result<Case> {
    let chosen = placed(tx, id, ranking).await?;
    let (rivals, other_rivals) = ranking.rivals_of(id);
    let ahead = ranking.ahead_of(id).take(MOST_AHEAD).map(|place| place.id).collect();
    Ok(Case { chosen, rivals: at(tx, rivals).await?, other_rivals, ahead })
}

pub async fn by_key(tx: &mut Tx, keys: Vec<String>) -> Result<HashMap<String, Kept>> {
    let rows: Vec<Row> = tx.all(opportunities_where!("key = ANY ($2)").bind_many(keys)).await?;
    let kept = |mut row: Row| {
        let stamps = row.stamps.take().map(|stamps| stamps.0).unwrap_or_default();
        (row.key.clone(), Kept { opportunity: row.into(), stamps })
    };
    Ok(rows.into_iter().map(kept).collect())
}

/// Another one that an import would take for this one.
pub async fn twin_of(tx: &mut Tx, opportunity: &Opportunity) -> Result<Option<Opportunity>> {
    let query = opportunities_where!("key = $2 AND id <> $3").bind(key_of(&opportunity.tender));
    Ok(tx.optional::<Row>(query.bind(opportunity.id)).await?.map(Opportunity::from))
}

pub async fn count(tx: &mut Tx) -> Result<usize> {
    tx.count(Sql::new("SELECT count(*) FROM pursuit_opportunities WHERE workspace_id = $1")).await
}

/// Those that wait for triage.
pub async fn count_unassessed(tx: &mut Tx, now: Timestamp) -> Result<usize> {
    let count = Sql::new(
        "SELECT count(*) FROM pursuit_opportunities
         WHERE workspace_id = $1 AND (gates IS NULL OR effort_hours IS NULL) AND set_aside IS NULL
           AND is_outside IS NULL AND status <> 'closed' AND (deadline IS NULL OR deadline > $2)",
    );
    tx.count(count.bind(now)).await
}

/// Leaves its stamps as they are.
pub fn save(tx: &mut Tx, opportunity: &Opportunity, fit: &Fit) {
    tx.stage(upsert(vec![Row::new(opportunity.clone(), None, fit)]));
}

pub async fn save_imported(tx: &mut Tx, imported: Vec<Kept>, fit: &Fit) -> Result<()> {
    let rows: Vec<_> = imported
        .into_iter()
        .map(|kept| Row::new(kept.opportunity, Some(kept.stamps), fit))
        .collect();
    if rows.is_empty() { Ok(()) } else { tx.execute(upsert(rows)).await }
}

/// Holds every tender against a new profile. Says how many are outside it.
pub async fn refit(tx: &mut Tx, fit: &Fit) -> Result<usize> {
    let (mut inside, mut outside) = (Vec::new(), Vec::new());
    tx.for_each(opportunities_where!("true"), |row: Row| {
        let Opportunity { id, tender, .. } = row.into();
        if fit.misfit(&tender).is_some() { outside.push(id) } else { inside.push(id) }
    })
    .await?;
    let count = outside.len();
    for (ids, is_outside) in [(inside, None), (outside, Some(true))] {
        let update = "UPDATE pursuit_opportunities SET is_outside = $3
                      WHERE workspace_id = $1 AND id = ANY ($2) AND is_outside IS DISTINCT FROM $3";
        tx.execute(Sql::new(update).bind_many(ids).bind(is_outside)).await?;
    }
    Ok(count)
}

pub fn delete(tx: &mut Tx, ids: Vec<OpportunityId>) {
    let delete = "DELETE FROM pursuit_opportunities WHERE workspace_id = $1 AND id = ANY ($2)";
    tx.stage(Sql::new(delete).bind_many(ids));
}

fn upsert(rows: Vec<Row>) -> Sql {
    let upsert = Sql::new(
        "INSERT INTO pursuit_opportunities AS old
             (workspace_id, id, key, amount, currency, deadline, status, effort_hours, win_chance,
              gates, set_aside, reference, title, buyer, description, source, details, words, stamps,
              scope, rationale, amendments, added_at, feed, is_outside)
         SELECT $1, id, key, amount, currency, deadline, status, effort_hours, win_chance,
                gates, set_aside, reference, title, buyer, description, source, details, words, stamps,
                scope, rationale, amendments, added_at, feed, is_outside
         FROM json_populate_recordset(NULL::pursuit_opportunities, $2::json)
         ON CONFLICT (workspace_id, id) DO UPDATE
         SET key = excluded.key, amount = excluded.amount, currency = excluded.currency,
             deadline = excluded.deadline, status = excluded.status,
             effort_hours = excluded.effort_hours, win_chance = excluded.win_chance,
             gates = excluded.gates, set_aside = excluded.set_aside, reference = excluded.reference,
             title = excluded.title, buyer = excluded.buyer, description = excluded.description,
             source = excluded.source, details = excluded.details, words = excluded.words,
             scope = excluded.scope, rationale = excluded.rationale, amendments = excluded.amendments,
             feed = excluded.feed, is_outside = excluded.is_outside,
             stamps = coalesce(excluded.stamps, old.stamps)",
    );
    upsert.bind(serde_json::json!(rows).to_string())
}
