//! Work that falls due later. A job is a row, written with the change that needs it, so it
//! survives a restart and any replica may run it.
//!
//! A claim only puts the job off, by longer each time. The job's own transaction then moves or
//! ends it. So a crash or a fault leads to another attempt, and a job must be safe to run twice.

mod queue;
mod worker;

use std::sync::Arc;

use chrono::TimeDelta;
use futures_util::future::BoxFuture;
use uuid::Uuid;
pub use worker::{QUEUES_WITH_JOBS_DUE, Worker};

use crate::limits::queue::FairQueue;
use crate::{
    Author, Id, Kernel, Mode, Place, Result, Spool, Sql, Timestamp, Tx, UnitOfWork, WorkspaceId,
};

/// The kind of the one job that a watched workspace has. Each change makes it due.
pub const AFTER_CHANGE: &str = "announce";

/// Its row is locked from here to the commit. So a run that locks it first either sees the change or is woken again.
pub(crate) fn wake_watcher(now: Timestamp) -> Sql {
    make_due(AFTER_CHANGE, now)
}

/// For work that touches what the watcher does, and must take its locks in the same order.
pub async fn lock_watcher(tx: &mut Tx) -> Result<()> {
    let lock = Sql::new("SELECT FROM jobs WHERE workspace_id = $1 AND kind = $2 FOR UPDATE");
    tx.execute(lock.bind(AFTER_CHANGE)).await
}

fn make_due(kind: &'static str, now: Timestamp) -> Sql {
    let update = "UPDATE jobs SET due_at = $3, attempts = 0 WHERE workspace_id = $1 AND kind = $2";
    Sql::new(update).bind(kind).bind(now)
}

/// One kind of job. A record has at most one of each kind.
pub struct Job {
    /// Stored in the rows, so it never changes. The history files the job's changes under it.
    pub kind: &'static str,
    /// Whom the history names.
    pub actor: &'static str,
    /// How long a run may take before it is taken for dead.
    pub patience: TimeDelta,
    pub lane: Lane,
    /// How many of one workspace's a replica runs at the same time.
    pub at_once: usize,
}

/// Each lane has its own connections, so neither waits for the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Somebody counts on it being on time.
    Timer,
    /// It waits for another server, or may take long.
    Background,
}

/// A kind of job, and what runs it.
#[derive(Clone)]
pub struct JobHandler {
    job: &'static Job,
    run: Arc<dyn Fn(JobContext) -> BoxFuture<'static, Result<()>> + Send + Sync>,
}

impl Job {
    /// `run` locks the record, checks that the work is still due, and moves or ends the job.
    pub fn run_by<Running>(
        &'static self,
        run: impl Fn(JobContext) -> Running + Send + Sync + 'static,
    ) -> JobHandler
    where
        Running: Future<Output = Result<()>> + Send + 'static,
    {
        JobHandler { job: self, run: Arc::new(move |context| Box::pin(run(context))) }
    }

    /// Replaces the record's job of this kind; `None` ends it. Hold the record's lock.
    pub fn schedule<T>(&self, tx: &mut Tx, subject: Id<T>, due: Option<Timestamp>, now: Timestamp) {
        let Some(due) = due else { return self.end(tx, subject) };
        let upsert = Sql::new(
            "INSERT INTO jobs (workspace_id, kind, subject_id, due_at, attempts) VALUES ($1, $2, $3, $4, 0)
             ON CONFLICT (workspace_id, kind, subject_id) DO UPDATE SET due_at = $4, attempts = 0",
        );
        tx.stage(upsert.bind(self.kind).bind(subject.uuid()).bind(due));
        tx.has_work_for_now |= due <= now;
    }

    pub fn end<T>(&self, tx: &mut Tx, subject: Id<T>) {
        let delete = "DELETE FROM jobs WHERE workspace_id = $1 AND kind = $2 AND subject_id = $3";
        tx.stage(Sql::new(delete).bind(self.kind).bind(subject.uuid()));
    }

    /// Makes all the workspace's jobs of this kind due now.
    pub async fn hurry(&self, tx: &mut Tx, now: Timestamp) -> Result<()> {
        tx.has_work_for_now = true;
        tx.execute(make_due(self.kind, now)).await
    }

    /// Its patience, then twice that, and so on up to 256 times.
    fn back_off(&self, attempts: i32) -> TimeDelta {
        self.patience * (1 << attempts.clamp(0, 8))
    }
}

/// One run of one job. It holds no transaction, so it may wait for the network between two.
#[derive(Clone)]
pub struct JobContext {
    pub kernel: Arc<Kernel>,
    workspace: WorkspaceId,
    job: &'static Job,
    subject: Uuid,
    transactions: Arc<FairQueue<WorkspaceId>>,
}

impl JobContext {
    pub fn subject<T>(&self) -> Id<T> {
        Id::from_uuid(self.subject)
    }

    /// Enters the job's workspace. End one unit of work before opening the next.
    pub async fn open(&self) -> Result<UnitOfWork> {
        let turn = self.transactions.turn(self.workspace).await;
        let mut tx =
            Tx::open(&self.kernel.database, self.workspace, Mode::Write).await?.in_turn(Some(turn));
        // One record that stays locked must not hold up everyone else's jobs.
        tx.execute(Sql::new("SET LOCAL lock_timeout = '500ms'")).await?;
        Ok(UnitOfWork::new(&self.kernel, tx, self.job.kind, Author::timer(self.job.actor)))
    }

    /// For a step that opens a transaction by other means, and should still wait its turn.
    pub async fn in_turn<T>(&self, step: impl Future<Output = T>) -> T {
        let _turn = self.transactions.turn(self.workspace).await;
        step.await
    }

    /// For a step that weighs as much as an import.
    pub async fn place(&self) -> Place {
        self.kernel.allowance.place_for_job(self.workspace).await
    }

    pub fn spool(&self) -> Spool {
        self.kernel.scratch.spool(self.workspace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_back_off_to_a_ceiling() {
        let patience = TimeDelta::seconds(2);
        let job = Job { kind: "", actor: "", patience, lane: Lane::Timer, at_once: 1 };
        let waits = [0, 1, 5, 8, i32::MAX].map(|attempts| job.back_off(attempts).num_seconds());
        assert_eq!(waits, [2, 4, 64, 512, 512]);
    }
}
