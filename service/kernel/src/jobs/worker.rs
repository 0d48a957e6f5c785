//! Finds the workspaces that have jobs due, and sets a task to work on each kind in each of them.
//! It waits for none of those, so no workspace and no kind can hold up another.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::timeout;

use super::queue::Queue;
use super::{JobHandler, Lane};
use crate::limits::queue::FairQueue;
use crate::{Kernel, Result, WorkspaceId};

const BETWEEN_LOOKS: Duration = Duration::from_millis(400);
/// Of one kind. Most of them are waiting for a connection or for someone else's server.
const MOST_QUEUES: usize = 1000;

/// Ordered and bounded, so that Postgres walks the index and stops at the first job not yet due.
/// It passes over the queues in `$3`, whose backlog would otherwise hide everyone else's jobs.
pub const QUEUES_WITH_JOBS_DUE: &str = "SELECT DISTINCT workspace_id, kind FROM (
    SELECT workspace_id, kind FROM jobs
    WHERE due_at <= $1 AND kind = ANY ($2) AND workspace_id::text || kind <> ALL ($3)
    ORDER BY due_at LIMIT 5000) AS due";

/// Dropping it ends the runs that are under way.
pub struct Worker {
    kernel: Arc<Kernel>,
    /// During an upgrade, a kind that this release does not know is left for one that does.
    kinds: Vec<Kind>,
    /// Each ends with how many jobs it ran.
    tasks: JoinSet<Result<usize>>,
}

struct Kind {
    handler: JobHandler,
    transactions: Arc<FairQueue<WorkspaceId>>,
    queues: HashMap<WorkspaceId, Arc<Queue>>,
}

impl Worker {
    pub fn new(kernel: &Arc<Kernel>, handlers: Vec<JobHandler>) -> Self {
        // Each takes a connection that requests could have used.
        let [timers, background] = [4, 3].map(|places| Arc::new(FairQueue::new(places, 2)));
        let kind = |handler: JobHandler| {
            let transactions = Arc::clone(match handler.job.lane {
                Lane::Timer => &timers,
                Lane::Background => &background,
            });
            Kind { handler, transactions, queues: HashMap::new() }
        };
        let kinds = handlers.into_iter().map(kind).collect();
        Self { kernel: Arc::clone(kernel), kinds, tasks: JoinSet::new() }
    }

    pub async fn keep_running(mut self) {
        loop {
            // A failure is already logged, and the rows are still there.
            let _ = self.look().await;
            let _ = timeout(BETWEEN_LOOKS, self.kernel.database.work_added()).await;
            while self.tasks.try_join_next().is_some() {}
        }
    }

    /// Runs all that is due and that no other replica has claimed, and waits for it.
    pub async fn run_due(mut self) -> Result<()> {
        loop {
            self.look().await?;
            let runs = std::mem::take(&mut self.tasks).join_all().await;
            if runs.into_iter().sum::<Result<usize>>()? == 0 {
                return Ok(());
            }
        }
    }

    async fn look(&mut self) -> Result<()> {
        for (workspace, name) in self.due().await? {
            let Some(kind) = self.kinds.iter_mut().find(|it| it.handler.job.kind == name) else {
                continue;
            };
            let is_at_work = kind.queues.get(&workspace).is_some_and(|queue| queue.nudge());
            if !is_at_work && kind.queues.len() < MOST_QUEUES {
                let queue = Queue::new(&self.kernel, workspace, &kind.handler, &kind.transactions);
                kind.queues.insert(workspace, Arc::clone(&queue));
                self.tasks.spawn(async move { queue.work_off().await });
            }
        }
        Ok(())
    }

    async fn due(&mut self) -> Result<Vec<(WorkspaceId, String)>> {
        let (mut names, mut behind) = (Vec::new(), Vec::new());
        for Kind { handler, queues, .. } in &mut self.kinds {
            let name = handler.job.kind;
            queues.retain(|_, queue| !queue.has_ended());
            names.extend((queues.len() < MOST_QUEUES).then_some(name));
            let with_backlog = queues.iter().filter(|(_, queue)| queue.is_behind());
            behind.extend(with_backlog.map(|(workspace, _)| format!("{workspace}{name}")));
        }
        let query = sqlx::query(QUEUES_WITH_JOBS_DUE).bind(self.kernel.clock.now());
        self.kernel.database.list(query.bind(names).bind(behind)).await
    }
}
