//! The cap on what one workspace stores.
//!
//! A running total would be one row that every write waits for. So a replica only adds up what it
//! has sent for each workspace, and now and then has a job measure the real rows.

use std::collections::HashMap;
use std::sync::Mutex;

use chrono::TimeDelta;

use crate::jobs::{Job, JobContext, JobHandler, Lane};
use crate::{Mode, Refusal, Result, Sql, Timestamp, Tx, Workspace, WorkspaceId, unpoisoned};

static MEASURING: Job = Job {
    kind: "measure_storage",
    actor: "Storage",
    patience: TimeDelta::minutes(2),
    lane: Lane::Background,
    at_once: 1,
};

const MEGABYTE: usize = 1024 * 1024;
/// On the way from empty to full.
const MEASUREMENTS: usize = 64;
const MOST_TALLIES: usize = 100_000;
/// Receipts lapse, so a full workspace can shrink with no write.
const WHILE_FULL_EVERY: TimeDelta = TimeDelta::days(1);
const WHILE_LOCKED_EVERY: TimeDelta = TimeDelta::seconds(5);

pub struct Storage {
    limit: usize,
    unmeasured: Mutex<HashMap<WorkspaceId, usize>>,
}

impl Storage {
    pub fn of_megabytes(limit: usize) -> Self {
        Self { limit: limit.saturating_mul(MEGABYTE), unmeasured: Mutex::default() }
    }

    pub(crate) fn check_room(&self, workspace: &Workspace) -> Result<()> {
        if !self.is_exceeded_by(workspace.stored_bytes) {
            return Ok(());
        }
        let message = format!(
            "This workspace has used up its {} MB, so nothing was saved. Its owner can delete what is no \
             longer needed; reading and exporting still work.",
            self.limit / MEGABYTE
        );
        Err(Refusal::limit_reached(self.limit, message))
    }

    /// For a job that adds to a workspace, which no request's check stands before.
    pub async fn is_used_up(&self, tx: &mut Tx) -> Result<bool> {
        let stored = tx
            .value(Sql::new("SELECT stored_bytes FROM workspaces WHERE workspace_id = $1"))
            .await?;
        Ok(stored.is_some_and(|bytes| self.is_exceeded_by(bytes)))
    }

    /// For a transaction that has sent all its writes.
    pub(crate) fn note_write(&self, tx: &mut Tx, workspace: &Workspace, now: Timestamp) {
        let mut tallies = unpoisoned(&self.unmeasured);
        if tallies.len() >= MOST_TALLIES {
            tallies.clear();
        }
        let tally = tallies.entry(workspace.id).or_default();
        *tally += tx.bytes_sent;
        if *tally >= self.limit / MEASUREMENTS || self.is_exceeded_by(workspace.stored_bytes) {
            tallies.remove(&workspace.id);
            MEASURING.schedule(tx, workspace.id, Some(now), now);
        }
    }

    fn is_exceeded_by(&self, bytes: i64) -> bool {
        usize::try_from(bytes).is_ok_and(|bytes| bytes > self.limit)
    }
}

/// For such a job too, since only requests are tallied.
pub fn measure_soon(tx: &mut Tx, now: Timestamp) {
    MEASURING.schedule(tx, tx.workspace(), Some(now), now);
}

pub fn measuring() -> JobHandler {
    MEASURING.run_by(measure)
}

async fn measure(context: JobContext) -> Result<()> {
    let bytes = context.in_turn(size_of_rows(&context)).await?;
    let mut work = context.open().await?;
    let (workspace, now) = (work.tx.workspace(), work.now());
    // An import holds the workspace for long, and would outdate this anyway.
    let lock = "SELECT true FROM workspaces WHERE workspace_id = $1 FOR NO KEY UPDATE SKIP LOCKED";
    let next = if work.tx.value::<bool>(Sql::new(lock)).await?.is_some() {
        let update = Sql::new("UPDATE workspaces SET stored_bytes = $2 WHERE workspace_id = $1");
        work.tx.execute(update.bind(bytes)).await?;
        context.kernel.storage.is_exceeded_by(bytes).then_some(now + WHILE_FULL_EVERY)
    } else {
        Some(now + WHILE_LOCKED_EVERY)
    };
    // Without the claim, a write has asked for another measurement during this one. Another
    // replica may even have finished that, and its figure has just been replaced by this older one.
    let claim =
        "SELECT true FROM jobs WHERE workspace_id = $1 AND kind = $2 AND attempts > 0 FOR UPDATE";
    let is_claimed = work.tx.value::<bool>(Sql::new(claim).bind(MEASURING.kind)).await?.is_some();
    MEASURING.schedule(&mut work.tx, workspace, if is_claimed { next } else { Some(now) }, now);
    work.commit().await
}

/// The tables come from the catalogue, so that a new one cannot be forgotten.
async fn size_of_rows(context: &JobContext) -> Result<i64> {
    let mut tx = Tx::open(&context.kernel.database, context.subject(), Mode::Read).await?;
    tx.allow_bulk().await?;
    let tables =
        "SELECT polrelid::regclass::text FROM pg_policy WHERE polname = 'own_workspace' ORDER BY 1";
    let size = |table: &String| {
        format!(
            "(SELECT coalesce(sum(pg_column_size(t.*)), 0) FROM {table} t WHERE workspace_id = $1)"
        )
    };
    let sizes: Vec<String> = tx.values(Sql::new(tables)).await?.iter().map(size).collect();
    Ok(tx.value(Sql::composed(format!("SELECT {}", sizes.join(" + ")))).await?.unwrap_or_default())
}
