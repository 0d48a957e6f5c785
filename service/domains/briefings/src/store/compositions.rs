//! The statements of written drafts.

use carryover_kernel::{Result, Sql, Tx};
use sqlx::types::Json;

use crate::rules::{Briefing, BriefingId, Composition};

/// Even if the briefing has since gone back to its whole notes.
pub async fn latest(tx: &mut Tx, id: BriefingId) -> Result<Option<Composition>> {
    let query = "SELECT composition FROM briefing_compositions WHERE workspace_id = $1 AND briefing_id = $2";
    Ok(tx.value(Sql::new(query).bind(id)).await?.map(|Json(composition)| composition))
}

/// `None` unless the briefing is a written one.
pub async fn of(tx: &mut Tx, briefing: &Briefing) -> Result<Option<Composition>> {
    if briefing.work.is_written { latest(tx, briefing.id).await } else { Ok(None) }
}

pub fn save(tx: &mut Tx, id: BriefingId, composition: Composition) {
    let upsert = Sql::new(
        "INSERT INTO briefing_compositions (workspace_id, briefing_id, composition) VALUES ($1, $2, $3)
         ON CONFLICT (workspace_id, briefing_id) DO UPDATE SET composition = $3",
    );
    tx.stage(upsert.bind(id).bind(Json(composition)));
}
