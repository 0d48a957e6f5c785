//! Clears away what has lapsed: old receipts, workspaces that were opened and never used, and,
//! if the operator has set a retention, those that nobody opens any more.
//! Every replica sweeps: doing it twice is harmless.

use std::time::Duration;

use chrono::TimeDelta;

use super::removal;
use crate::{Kernel, Mode, Result, Sql, Timestamp, Tx, receipts};

const UNUSED_KEPT_FOR: TimeDelta = TimeDelta::days(30);
const BETWEEN_SWEEPS: Duration = Duration::from_secs(60 * 60);

pub async fn keep_sweeping(kernel: &Kernel, retention: Option<TimeDelta>) {
    loop {
        if let Err(refusal) = sweep(kernel, retention).await {
            tracing::warn!(%refusal, "a sweep stopped early; the next one will carry on");
        }
        tokio::time::sleep(BETWEEN_SWEEPS).await;
    }
}

pub async fn sweep(kernel: &Kernel, retention: Option<TimeDelta>) -> Result<()> {
    let now = kernel.clock.now();
    let mut tx = Tx::outside(&kernel.database, Mode::Write).await?;
    tx.stage(Sql::new("DELETE FROM directory.tries WHERE rested_at < $2").bind(now));
    tx.stage(Sql::new("DELETE FROM directory.oauth_clients WHERE expires_at < $2").bind(now));
    tx.commit().await?;
    if let Some(retention) = retention {
        remove_idle(kernel, now - retention).await?;
    }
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

/// An annex is never opened itself, and goes when its workspace does.
async fn remove_idle(kernel: &Kernel, cutoff: Timestamp) -> Result<()> {
    let list = "SELECT workspace_id FROM workspaces WHERE last_seen_at < $1 AND annex_of IS NULL";
    let lock =
        "SELECT true FROM workspaces WHERE workspace_id = $1 AND last_seen_at < $2 FOR UPDATE";
    for workspace in kernel.database.list_workspaces(list, cutoff).await? {
        let mut tx = Tx::open(&kernel.database, workspace, Mode::Write).await?;
        if tx.value::<bool>(Sql::new(lock).bind(cutoff)).await?.is_some() {
            removal::remove(kernel, tx).await?;
        }
    }
    Ok(())
}

/// `delete` repeats the test that `list` made, since the workspace may have been used in between.
async fn delete_due(
    kernel: &Kernel,
    cutoff: Timestamp,
    list: &'static str,
    delete: &'static str,
) -> Result<()> {
    loop {
        let due = kernel.database.list_workspaces(list, cutoff).await?;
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
