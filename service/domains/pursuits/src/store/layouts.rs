//! Which column is which, as the owner has chosen for each header.

use std::collections::HashMap;

use carryover_kernel::{Digest, Result, Sql, Timestamp, Tx};
use sqlx::types::Json;

use crate::import::{Columns, Layout};

const MOST_KEPT: i64 = 100;

pub async fn all(tx: &mut Tx) -> Result<HashMap<Digest, Columns>> {
    let query = Sql::new("SELECT header, columns FROM pursuit_layouts WHERE workspace_id = $1");
    let rows: Vec<(Digest, Json<Columns>)> = tx.all(query).await?;
    Ok(rows.into_iter().map(|(header, Json(columns))| (header, columns)).collect())
}

/// Makes room by forgetting those that were used longest ago.
pub fn remember(tx: &mut Tx, layout: &Layout, now: Timestamp) {
    let forget = Sql::new(
        "DELETE FROM pursuit_layouts WHERE workspace_id = $1 AND header IN
             (SELECT header FROM pursuit_layouts WHERE workspace_id = $1 AND header <> $2
              ORDER BY chosen_at DESC OFFSET $3)",
    );
    tx.stage(forget.bind(layout.header.clone()).bind(MOST_KEPT - 1));
    let upsert = Sql::new(
        "INSERT INTO pursuit_layouts (workspace_id, header, columns, chosen_at) VALUES ($1, $2, $3, $4)
         ON CONFLICT (workspace_id, header) DO UPDATE SET columns = $3, chosen_at = $4",
    );
    tx.stage(upsert.bind(layout.header.clone()).bind(Json(layout.chosen.clone())).bind(now));
}
