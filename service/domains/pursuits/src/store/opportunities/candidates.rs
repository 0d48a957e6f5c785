//! The quick read of every opportunity that a ranking needs, and the search among them.

use std::collections::HashMap;
use std::sync::Arc;

use carryover_kernel::text::folded;
use carryover_kernel::{Named, Refusal, Result, Sql, Timestamp, Tx, containing};
use sqlx::types::Json;

use super::row::money;
use crate::money::Currency;
use crate::rules::{Candidate, Gate, OpportunityId, SetAside, Status};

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
);

/// Those whose title, buyer, reference and description hold every word of `query` between them.
pub async fn candidates(tx: &mut Tx, query: &str) -> Result<Vec<Candidate>> {
    let select = Sql::new(
        "SELECT id, amount, currency, deadline, status, effort_hours, win_chance, gates::text, set_aside
         FROM pursuit_opportunities WHERE workspace_id = $1 AND words LIKE ALL ($2)",
    );
    let patterns: Vec<_> = folded(query).split_whitespace().map(containing).collect();
    let mut parsed: HashMap<String, Arc<[Gate]>> = HashMap::new();
    let mut gates_of = |json: String| match parsed.get(&json) {
        Some(gates) => Ok(Arc::clone(gates)),
        None => serde_json::from_str(&json)
            .inspect(|gates| drop(parsed.insert(json.clone(), Arc::clone(gates)))),
    };
    let mut candidate = |row: Row| {
        let (id, amount, currency, deadline, status, effort_hours, win_chance, gates, set_aside) =
            row;
        Ok(Candidate {
            id,
            value: money(amount, currency.map(|currency| currency.0)),
            deadline,
            status: status.0,
            effort_hours: effort_hours.map(i32::unsigned_abs),
            win_chance: win_chance.and_then(|chance| chance.try_into().ok()),
            gates: gates.map(&mut gates_of).transpose().map_err(Refusal::internal)?,
            set_aside: set_aside.map(|set_aside| set_aside.eligibility()),
        })
    };
    let mut all = Vec::new();
    tx.for_each(select.bind(patterns), |row| all.push(candidate(row))).await?;
    all.into_iter().collect()
}
