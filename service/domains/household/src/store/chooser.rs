//! Whether the chooser has been answering for this household.

use carryover_kernel::{Result, Sql, Timestamp, Tx};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

/// The picks in a row that the rules have had to make in its place.
#[derive(Serialize, Deserialize)]
pub struct Trouble {
    pub since: Timestamp,
    pub times: u32,
    /// Of the latest.
    pub cause: String,
}

pub async fn trouble(tx: &mut Tx) -> Result<Option<Trouble>> {
    let query = "SELECT chooser_trouble FROM households WHERE workspace_id = $1 AND chooser_trouble IS NOT NULL";
    Ok(tx.value::<Json<_>>(Sql::new(query)).await?.map(|json| json.0))
}

/// `failure` is why it gave no pick, if it gave none. Hold the workspace's lock.
pub async fn note(tx: &mut Tx, failure: Option<String>, now: Timestamp) -> Result<()> {
    let (since, times) = trouble(tx).await?.map_or((now, 0), |it| (it.since, it.times));
    let trouble =
        failure.map(|cause| Json(Trouble { since, times: times.saturating_add(1), cause }));
    tx.execute(
        Sql::new("UPDATE households SET chooser_trouble = $2::json WHERE workspace_id = $1")
            .bind(trouble),
    )
    .await
}
