//! One workspace's jobs of one kind, while this replica works them off.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use tokio::sync::Notify;
use tokio::task::{self, JoinError, JoinSet};
use uuid::Uuid;

use super::{JobContext, JobHandler};
use crate::limits::queue::FairQueue;
use crate::{Kernel, Mode, Result, Sql, Tx, WorkspaceId, metrics, unpoisoned};

pub struct Queue {
    kernel: Arc<Kernel>,
    workspace: WorkspaceId,
    handler: JobHandler,
    transactions: Arc<FairQueue<WorkspaceId>>,
    state: Mutex<State>,
    nudged: Notify,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// It has claimed all that was due.
    KeepingUp,
    /// It will claim again without being told.
    Behind,
    Ended,
}

/// The runs under way, and the record that each is for.
#[derive(Default)]
struct Running {
    tasks: JoinSet<()>,
    subjects: HashMap<task::Id, Uuid>,
}

impl Queue {
    pub fn new(
        kernel: &Arc<Kernel>,
        workspace: WorkspaceId,
        handler: &JobHandler,
        transactions: &Arc<FairQueue<WorkspaceId>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            kernel: Arc::clone(kernel),
            workspace,
            handler: handler.clone(),
            transactions: Arc::clone(transactions),
            state: Mutex::new(State::Behind),
            nudged: Notify::new(),
        })
    }

    pub fn is_behind(&self) -> bool {
        *unpoisoned(&self.state) == State::Behind
    }

    pub fn has_ended(&self) -> bool {
        *unpoisoned(&self.state) == State::Ended
    }

    /// Tells it that more is due, and says whether it is still there to hear.
    pub fn nudge(&self) -> bool {
        let state = unpoisoned(&self.state);
        self.nudged.notify_one();
        *state != State::Ended
    }

    /// Until nothing is due and nothing runs. Returns how many it ran.
    pub async fn work_off(&self) -> Result<usize> {
        let (mut running, mut total) = (Running::default(), Ok(0));
        loop {
            let claimed = self.claim(&mut running).await;
            total =
                total.and_then(|total| Ok(total + claimed.as_ref().map_err(Clone::clone)?.len()));
            // A job that fell due again while it ran was passed over just now.
            let has_passed_over = !running.tasks.is_empty();
            claimed.into_iter().flatten().for_each(|subject| self.start(subject, &mut running));
            let is_full = running.tasks.len() >= self.handler.job.at_once;
            *unpoisoned(&self.state) = if is_full { State::Behind } else { State::KeepingUp };
            if !self.wait(&mut running, is_full || has_passed_over).await {
                return total;
            }
        }
    }

    /// Until there is a reason to claim again, or else until all runs have ended.
    async fn wait(&self, running: &mut Running, claims_after_a_run: bool) -> bool {
        while !running.tasks.is_empty() {
            tokio::select! {
                () = self.nudged.notified() => return true,
                Some(ended) = running.tasks.join_next_with_id() => running.forget(ended),
            }
            if claims_after_a_run {
                return true;
            }
        }
        let mut state = unpoisoned(&self.state);
        let is_nudged = self.nudged.notified().now_or_never().is_some();
        if !is_nudged {
            *state = State::Ended;
        }
        is_nudged
    }

    /// Commits by itself. A change locks its record and then its job, so holding a job while waiting
    /// for the record would deadlock.
    async fn claim(&self, running: &mut Running) -> Result<Vec<Uuid>> {
        // Queuing behind its own runs keeps it from claiming more than they can soon begin.
        let _turn = self.transactions.turn(self.workspace).await;
        // From here on it needs to be told of what falls due.
        *unpoisoned(&self.state) = State::KeepingUp;
        let mut tx = Tx::open(&self.kernel.database, self.workspace, Mode::Write).await?;
        while let Some(ended) = running.tasks.try_join_next_with_id() {
            running.forget(ended);
        }
        let (job, now) = (self.handler.job, self.kernel.clock.now());
        let room = i64::try_from(job.at_once.saturating_sub(running.tasks.len())).unwrap_or(0);
        let under_way: Vec<Uuid> = running.subjects.values().copied().collect();
        let due = Sql::new(
            "SELECT subject_id, attempts FROM jobs
             WHERE workspace_id = $1 AND kind = $2 AND due_at <= $3 AND subject_id <> ALL ($4)
             ORDER BY due_at LIMIT $5 FOR UPDATE SKIP LOCKED",
        );
        let rows: Vec<(Uuid, i32)> =
            tx.all(due.bind(job.kind).bind(now).bind(under_way).bind(room)).await?;
        for &(subject, attempts) in &rows {
            let put_off = Sql::new(
                "UPDATE jobs SET due_at = $4, attempts = $5
                 WHERE workspace_id = $1 AND kind = $2 AND subject_id = $3",
            );
            let put_off = put_off.bind(job.kind).bind(subject).bind(now + job.back_off(attempts));
            tx.stage(put_off.bind(attempts.saturating_add(1)));
        }
        tx.commit().await.map(|()| rows.into_iter().map(|(subject, _)| subject).collect())
    }

    fn start(&self, subject: Uuid, running: &mut Running) {
        let (job, workspace, kernel) = (self.handler.job, self.workspace, Arc::clone(&self.kernel));
        let transactions = Arc::clone(&self.transactions);
        let context =
            JobContext { kernel: Arc::clone(&kernel), workspace, job, subject, transactions };
        let run = (self.handler.run)(context);
        let task = running.tasks.spawn(async move {
            let ended = run.await;
            kernel.metrics.count_job(job.kind, metrics::outcome(&ended));
            if let Err(refusal) = ended {
                tracing::warn!(job.kind, %workspace, refusal.code, "a job failed, and will be tried again");
            }
        });
        running.subjects.insert(task.id(), subject);
    }
}

impl Running {
    fn forget(&mut self, ended: Result<(task::Id, ()), JoinError>) {
        self.subjects.remove(&ended.map_or_else(|panicked| panicked.id(), |(id, ())| id));
    }
}
