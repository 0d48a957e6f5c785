//! The quick read of every opportunity that a ranking needs, and the search among them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use carryover_kernel::text::folded;
use carryover_kernel::{Named, Refusal, Result, Sql, Timestamp, Tx, containing};
use sqlx::types::Json;

use super::row::money;
use crate::money::{Amount, Currency};
use crate::rules::{Candidate, Gate, OpportunityId, Scope, SetAside, Status};

type Row = (
    OpportunityId,
    Option<i64>,
    Option<Named<Currency>>,
    Option<Timestamp>,
    Named<Status>,
    Option<i32>,
    Option<i16>,
    Option<String>,
    Option<Json<SetAside>>,
    Option<bool>,
    Option<Timestamp>,
);

macro_rules! candidates_where {
    ($filter:literal) => {
        Sql::new(concat!(
            "SELECT id, amount, currency, deadline, status, effort_hours, win_chance, gates::text, set_aside,
                    is_outside, added_at
             FROM pursuit_opportunities WHERE workspace_id = $1 AND ",
            $filter
        ))
    };
}

/// Those whose title, buyer, reference, description and lots' titles hold every word of `query` between them.
pub async fn candidates(tx: &mut Tx, query: &str) -> Result<Vec<Candidate>> {
    let patterns: Vec<_> = folded(query).split_whitespace().map(containing).collect();
    read(tx, candidates_where!("words LIKE ALL ($2)").bind(patterns)).await
}

/// Those that may be ranked, and are of at least that value.
pub async fn contenders(tx: &mut Tx, least: Amount) -> Result<Vec<Candidate>> {
    let select = candidates_where!(
        "amount >= $2 AND gates IS NOT NULL AND set_aside IS NULL AND is_outside IS NULL"
    );
    read(tx, select.bind(least.thousandths())).await
}

pub async fn outsiders(tx: &mut Tx) -> Result<Vec<Candidate>> {
    read(tx, candidates_where!("is_outside")).await
}

pub async fn whose_scope(
    tx: &mut Tx,
    is_wanted: impl Fn(&Scope) -> bool + Sync,
) -> Result<HashSet<OpportunityId>> {
    let select =
        "SELECT id, scope FROM pursuit_opportunities WHERE workspace_id = $1 AND scope IS NOT NULL";
    let mut ids = HashSet::new();
    tx.for_each(Sql::new(select), |(id, Json(scope)): (OpportunityId, Json<Scope>)| {
        ids.extend(is_wanted(&scope).then_some(id))
    })
    .await?;
    Ok(ids)
}

async fn read(tx: &mut Tx, select: Sql) -> Result<Vec<Candidate>> {
    let mut parsed: HashMap<String, Arc<[Gate]>> = HashMap::new();
    let mut gates_of = |json: String| match parsed.get(&json) {
        Some(gates) => Ok(Arc::clone(gates)),
        None => serde_json::from_str(&json)
            .inspect(|gates| drop(parsed.insert(json.clone(), Arc::clone(gates)))),
    };
    let mut candidate = |row: Row| {
        let (
            id,
            amount,
            currency,
            deadline,
            status,
            effort_hours,
            win_chance,
            gates,
            set_aside,
            is_outside,
            added_at,
        ) = row;
        Ok(Candidate {
            id,
            value: money(amount, currency.map(|currency| currency.0)),
            deadline,
            status: status.0,
            effort_hours: effort_hours.map(i32::unsigned_abs),
            win_chance: win_chance.and_then(|chance| chance.try_into().ok()),
            gates: gates.map(&mut gates_of).transpose().map_err(Refusal::internal)?,
            set_aside: set_aside.map(|set_aside| set_aside.eligibility()),
            is_outside: is_outside.unwrap_or_default(),
            added_at,
        })
    };
    let mut all = Vec::new();
    tx.for_each(select, |row| all.push(candidate(row))).await?;
    all.into_iter().collect()
}
