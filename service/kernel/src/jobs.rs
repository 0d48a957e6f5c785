//! Work that falls due later. A job is a row, written with the change that needs it, so it
//! survives a restart and any replica may run it.
//!
//! A claim only puts the job off, by longer each time. The job's own transaction then moves or
//! ends it. So a crash or a fault leads to another attempt, and a job must be safe to run twice.

use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use futures_util::future::{BoxFuture, join_all};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use uuid::Uuid;

use crate::{
    Author, Id, Kernel, Mode, Result, Sql, Timestamp, Tx, UnitOfWork, WorkspaceId, metrics,
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(400);
/// Most of them are waiting for someone else's server.
const MOST_RUNNING: usize = 500;
/// Each takes a connection that requests could have used.
const MOST_TRANSACTIONS: usize = 4;
/// A workspace with more than this waits its turn behind the others.
const JOBS_PER_CLAIM: i64 = 20;

/// Ordered and bounded, so that Postgres walks the index and stops at the first job not yet due.
pub const WORKSPACES_WITH_JOBS_DUE: &str = "SELECT DISTINCT workspace_id FROM \
    (SELECT workspace_id FROM jobs WHERE due_at <= $1 ORDER BY due_at LIMIT 5000) AS due";

/// The kind of the one job that a watched workspace has. Each change makes it due.
pub const AFTER_CHANGE: &str = "after_change";

/// Its row is locked from here to the commit. So a run that locks it first either sees the change or is woken again.
pub(crate) fn wake_watcher(now: Timestamp) -> Sql {
    make_due(AFTER_CHANGE, now)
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
pub struct JobContext {
    pub kernel: Arc<Kernel>,
    workspace: WorkspaceId,
    job: &'static Job,
    subject: Uuid,
    transactions: Arc<Semaphore>,
}

impl JobContext {
    pub fn subject<T>(&self) -> Id<T> {
        Id::from_uuid(self.subject)
    }

    /// Enters the job's workspace. End one unit of work before opening the next.
    pub async fn open(&self) -> Result<UnitOfWork> {
        let permit = Arc::clone(&self.transactions).acquire_owned().await.ok();
        let mut tx =
            Tx::open(&self.kernel.database, self.workspace, Mode::Write).await?.in_turn(permit);
        // One record that stays locked must not hold up everyone else's jobs.
        tx.execute(Sql::new("SET LOCAL lock_timeout = '500ms'")).await?;
        Ok(UnitOfWork::new(&self.kernel, tx, self.job.kind, Author::timer(self.job.actor)))
    }

    /// For a step that opens a transaction by other means, and should still wait its turn.
    pub async fn in_turn<T>(&self, step: impl Future<Output = T>) -> T {
        let _permit = self.transactions.acquire().await;
        step.await
    }
}

/// Dropping it ends the runs that are under way.
pub struct Worker {
    kernel: Arc<Kernel>,
    handlers: Vec<JobHandler>,
    running: JoinSet<()>,
    transactions: Arc<Semaphore>,
}

impl Worker {
    pub fn new(kernel: &Arc<Kernel>, handlers: Vec<JobHandler>) -> Self {
        let transactions = Arc::new(Semaphore::new(MOST_TRANSACTIONS));
        Self { kernel: Arc::clone(kernel), handlers, running: JoinSet::new(), transactions }
    }

    pub async fn keep_running(mut self) {
        loop {
            // A failure is already logged, and the rows are still there.
            if self.start_due().await.unwrap_or_default() == 0 {
                let _ =
                    tokio::time::timeout(BETWEEN_LOOKS, self.kernel.database.work_added()).await;
            }
        }
    }

    /// Runs all that is due and that no other replica has claimed, and waits for it.
    pub async fn run_due(mut self) -> Result<()> {
        while self.start_due().await? > 0 {
            while self.running.join_next().await.is_some() {}
        }
        Ok(())
    }

    async fn start_due(&mut self) -> Result<usize> {
        let (now, mut started) = (self.kernel.clock.now(), 0);
        while self.running.try_join_next().is_some() {}
        let due = self.kernel.database.list_workspaces(WORKSPACES_WITH_JOBS_DUE, now).await?;
        // Several at once, since a claim mostly waits for Postgres.
        for workspaces in due.chunks(MOST_TRANSACTIONS) {
            while self.running.len() >= MOST_RUNNING {
                self.running.join_next().await;
            }
            let claims = join_all(workspaces.iter().map(|workspace| self.claim(*workspace))).await;
            for (&workspace, claimed) in workspaces.iter().zip(claims) {
                for (handler, subject) in claimed? {
                    self.start(workspace, handler, subject);
                    started += 1;
                }
            }
        }
        Ok(started)
    }

    fn start(
        &mut self,
        workspace: WorkspaceId,
        JobHandler { job, run }: JobHandler,
        subject: Uuid,
    ) {
        let (kernel, transactions) = (Arc::clone(&self.kernel), Arc::clone(&self.transactions));
        let run =
            run(JobContext { kernel: Arc::clone(&kernel), workspace, job, subject, transactions });
        self.running.spawn(async move {
            let ended = run.await;
            kernel.metrics.count_job(job.kind, metrics::outcome(&ended));
            if let Err(refusal) = ended {
                tracing::warn!(job.kind, %workspace, refusal.code, "a job failed, and will be tried again");
            }
        });
    }

    /// Commits by itself. A change locks its record and then its job, so holding a job while waiting
    /// for the record would deadlock.
    async fn claim(&self, workspace: WorkspaceId) -> Result<Vec<(JobHandler, Uuid)>> {
        // Queuing behind the runs keeps it from claiming more than they can soon begin.
        let _permit = self.transactions.acquire().await;
        let mut tx = Tx::open(&self.kernel.database, workspace, Mode::Write).await?;
        let now = self.kernel.clock.now();
        // During an upgrade, a kind that this release does not know is left for one that does.
        let kinds: Vec<&str> = self.handlers.iter().map(|each| each.job.kind).collect();
        let due = Sql::new(
            "SELECT kind, subject_id, attempts FROM jobs
             WHERE workspace_id = $1 AND due_at <= $2 AND kind = ANY ($3)
             ORDER BY due_at LIMIT $4 FOR UPDATE SKIP LOCKED",
        );
        let rows: Vec<(String, Uuid, i32)> =
            tx.all(due.bind(now).bind(kinds).bind(JOBS_PER_CLAIM)).await?;

        let mut claims = Vec::new();
        for (kind, subject, attempts) in rows {
            let Some(handler) = self.handlers.iter().find(|each| each.job.kind == kind) else {
                continue;
            };
            let put_off = Sql::new(
                "UPDATE jobs SET due_at = $4, attempts = $5
                 WHERE workspace_id = $1 AND kind = $2 AND subject_id = $3",
            );
            let retry_at = now + handler.job.back_off(attempts);
            tx.stage(
                put_off.bind(kind).bind(subject).bind(retry_at).bind(attempts.saturating_add(1)),
            );
            claims.push((handler.clone(), subject));
        }
        tx.commit().await.map(|()| claims)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_back_off_to_a_ceiling() {
        let job = Job { kind: "", actor: "", patience: TimeDelta::seconds(2) };
        let waits = [0, 1, 5, 8, i32::MAX].map(|attempts| job.back_off(attempts).num_seconds());
        assert_eq!(waits, [2, 4, 64, 512, 512]);
    }
}
