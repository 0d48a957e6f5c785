//! Assessments by the thousand, without their tenders' texts, and what it takes to undo a change to them.

use std::sync::Arc;

use carryover_kernel::{Result, Sql, Tx};
use serde_json::json;
use sqlx::types::Json;

use crate::rules::{
    Assessment, Gate, OpportunityId, Rationale, Reassessment, SetAside, TriageId, Undo,
};

pub const AT_ONCE: usize = 1000;

#[derive(sqlx::FromRow)]
struct Row {
    id: OpportunityId,
    gates: Option<Json<Arc<[Gate]>>>,
    effort_hours: Option<i32>,
    win_chance: Option<i16>,
    set_aside: Option<Json<SetAside>>,
    rationale: Option<Json<Rationale>>,
    undo: Option<Json<Undo>>,
}

pub struct Stored {
    pub id: OpportunityId,
    pub assessment: Assessment,
    pub undo: Option<Undo>,
}

/// Those that exist, in no set order.
pub async fn some(tx: &mut Tx, ids: &[OpportunityId]) -> Result<Vec<Stored>> {
    let query = Sql::new(
        "SELECT id, gates, effort_hours, win_chance, set_aside, rationale, undo FROM pursuit_opportunities
         WHERE workspace_id = $1 AND id = ANY ($2)",
    );
    let stored = |row: Row| Stored {
        id: row.id,
        assessment: Assessment {
            gates: row.gates.map(|json| json.0),
            effort_hours: row.effort_hours.map(i32::unsigned_abs),
            win_chance: row.win_chance.and_then(|chance| chance.try_into().ok()),
            set_aside: row.set_aside.map(|json| json.0),
            rationale: row.rationale.map(|json| json.0),
        },
        undo: row.undo.map(|json| json.0),
    };
    Ok(tx.all(query.bind_many(ids.to_vec())).await?.into_iter().map(stored).collect())
}

/// The tenders for which that is still the latest change to many.
pub async fn changed_by(tx: &mut Tx, triage: TriageId) -> Result<Vec<OpportunityId>> {
    let query =
        Sql::new("SELECT id FROM pursuit_opportunities WHERE workspace_id = $1 AND triage_id = $2");
    tx.values(query.bind(triage)).await
}

/// With a `triage`, they can be undone under its id. Says how many it changed.
pub async fn save(
    tx: &mut Tx,
    mut changes: Vec<Reassessment>,
    triage: Option<TriageId>,
) -> Result<usize> {
    changes.retain(|change| change.before != change.after);
    let row = |change: &Reassessment| {
        let Assessment { gates, effort_hours, win_chance, set_aside, rationale } = &change.after;
        json!({
            "id": change.id, "gates": gates, "effort_hours": effort_hours, "win_chance": win_chance,
            "set_aside": set_aside, "rationale": rationale, "undo": triage.map(|_| change.undo()),
        })
    };
    let update = Sql::new(
        "UPDATE pursuit_opportunities AS old
         SET gates = new.gates, effort_hours = new.effort_hours, win_chance = new.win_chance,
             set_aside = new.set_aside, rationale = new.rationale, undo = new.undo, triage_id = $4
         FROM json_to_recordset($3::json) AS new
             (id uuid, gates json, effort_hours integer, win_chance smallint, set_aside json, rationale json, undo json)
         WHERE old.workspace_id = $1 AND old.id = ANY ($2) AND old.id = new.id",
    );
    let (ids, rows): (Vec<_>, Vec<_>) =
        changes.iter().map(|change| (change.id, row(change))).unzip();
    tx.execute(update.bind_many(ids).bind(json!(rows).to_string()).bind(triage)).await?;
    Ok(changes.len())
}
