//! Clears away old receipts, and workspaces that were opened and never used.
//! Every replica sweeps: doing it twice is harmless.

use std::time::Duration;

use chrono::TimeDelta;

use crate::kernel::{Instant, Kernel, Mode, Result, Sql, Tx, receipts};

const UNUSED_KEPT_FOR: TimeDelta = TimeDelta::days(30);
const BETWEEN_SWEEPS: Duration = Duration::from_secs(60 * 60);

pub async fn keep_sweeping(kernel: &Kernel) {
    loop {
        if let Err(refusal) = sweep(kernel).await {
            tracing::warn!(%refusal, "a sweep stopped early; the next one will carry on");
        }
        tokio::time::sleep(BETWEEN_SWEEPS).await;
    }
}

pub async fn sweep(kernel: &Kernel) -> Result<()> {
    let now = kernel.clock.now();
    delete_due(
        kernel,
        now - UNUSED_KEPT_FOR,
        "SELECT workspace_id FROM workspaces WHERE NOT written AND last_seen_at < $1 LIMIT 1000",
        "DELETE FROM workspaces WHERE workspace_id = $1 AND NOT written AND last_seen_at < $2",
    )
    .await?;
    delete_due(
        kernel,
        now - receipts::KEPT_FOR,
        "SELECT DISTINCT workspace_id FROM receipts WHERE created_at < $1 LIMIT 1000",
        "DELETE FROM receipts WHERE workspace_id = $1 AND created_at < $2",
    )
    .await
}

/// `delete` repeats the test that `list` made, since the workspace may have been used in between.
async fn delete_due(
    kernel: &Kernel,
    cutoff: Instant,
    list: &'static str,
    delete: &'static str,
) -> Result<()> {
    loop {
        let due = kernel.database.workspaces_due(list, cutoff).await?;
        if due.is_empty() {
            return Ok(());
        }
        for workspace in due {
            let mut tx = Tx::open(&kernel.database, workspace, Mode::Write).await?;
            tx.stage(Sql::new(delete).bind(cutoff));
            tx.commit().await?;
        }
    }
}
