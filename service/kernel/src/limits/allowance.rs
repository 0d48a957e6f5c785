//! The replica's allowance of memory and processor time for work that can be large.
//!
//! Such work takes one of a few places, which bounds its memory and its connections. There it runs
//! on a thread of its own and of low priority, so that no other request waits for it.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use chrono::TimeDelta;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tracing::Span;

use super::queue::{FairQueue, Turn};
use crate::{Call, Kernel, Presented, Refusal, Result, WorkspaceId};

const HEAVY_PLACES: usize = 4;
const BULK_PLACES: usize = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// Of one workspace. Each request that waits may hold its input in memory.
const LONGEST_HEAVY_LINE: usize = 64;
const LONGEST_BULK_LINE: usize = 16;

/// How large some work can be. Each weight has its own places, so a search never waits for an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Goes through all that a workspace has of something: up to a second, and some 30 MB.
    Heavy,
    /// Takes a whole file in or out: many seconds, and up to 100 MB.
    Bulk,
}

pub struct Allowance {
    heavy: FairQueue<WorkspaceId>,
    bulk: FairQueue<WorkspaceId>,
    /// Jobs come one at a time, which leaves a place for whoever is waiting for an answer.
    jobs: FairQueue<WorkspaceId>,
}

/// Is given up when it, its clones and the work that runs in it have all ended.
#[derive(Clone)]
pub struct Place {
    weight: Weight,
    _turns: Arc<Vec<Turn>>,
}

impl Default for Allowance {
    fn default() -> Self {
        let [heavy, bulk, jobs] = [HEAVY_PLACES, BULK_PLACES, 1].map(|all| FairQueue::new(all, 1));
        Self { heavy, bulk, jobs }
    }
}

impl Allowance {
    async fn place(&self, workspace: WorkspaceId, weight: Weight) -> Result<Place> {
        let (queue, longest_line) = match weight {
            Weight::Heavy => (&self.heavy, LONGEST_HEAVY_LINE),
            Weight::Bulk => (&self.bulk, LONGEST_BULK_LINE),
        };
        let busy = || Refusal::rate_limited("large requests at once", TimeDelta::seconds(5));
        if queue.length(&workspace) >= longest_line {
            return Err(busy());
        }
        let turn = timeout(LONGEST_WAIT, queue.turn(workspace)).await.map_err(|_| busy())?;
        Ok(Place { weight, _turns: vec![turn].into() })
    }

    /// Nobody is kept waiting, so it waits as long as it takes.
    pub(crate) async fn place_for_job(&self, workspace: WorkspaceId) -> Place {
        loop {
            // It must not keep the other jobs waiting behind its own workspace's long import.
            drop(self.bulk.turn(workspace).await);
            let among_jobs = self.jobs.turn(workspace).await;
            if let Ok(turn) = timeout(LONGEST_WAIT, self.bulk.turn(workspace)).await {
                return Place { weight: Weight::Bulk, _turns: vec![turn, among_jobs].into() };
            }
        }
    }
}

impl Place {
    /// Checks the credential first, so that a key that merely names a workspace cannot fill its line.
    pub async fn take(kernel: &Arc<Kernel>, presented: &Presented, weight: Weight) -> Result<Self> {
        let workspace = Call::reading(kernel, presented).await?.workspace.id;
        kernel.allowance.place(workspace, weight).await
    }

    /// Takes a place and runs `work` there. If the database goes meanwhile, the caller hears so as
    /// soon as any other would, and not only after those ahead in the line have.
    pub async fn take_and_run<T: Send + 'static>(
        kernel: &Arc<Kernel>,
        presented: &Presented,
        weight: Weight,
        work: impl AsyncFnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        tokio::select! {
            biased;
            outcome = async { Self::take(kernel, presented, weight).await?.run(work).await } => outcome,
            () = kernel.database.until_down() => Err(Refusal::unavailable()),
        }
    }

    pub(crate) fn weight(&self) -> Weight {
        self.weight
    }

    /// `work` may compute for as long as it likes. If the caller goes, it ends at its next `await`.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (mut sender, receiver) = oneshot::channel();
        // The caller's runtime goes on watching the sockets and timers that the work uses.
        let (place, runtime, span) = (self.clone(), Handle::current(), Span::current());
        let run = move || {
            lower_priority();
            let _inside = span.enter();
            let outcome = runtime.block_on(async {
                tokio::select! {
                    biased;
                    () = sender.closed() => None,
                    outcome = work() => Some(outcome),
                }
            });
            drop(place);
            outcome.map(|outcome| sender.send(outcome));
        };
        thread::Builder::new().name("heavy".into()).spawn(run).map_err(Refusal::internal)?;
        receiver.await.map_err(|_| Refusal::internal("heavy work panicked"))?
    }
}

/// Only Linux gives each thread a priority of its own.
fn lower_priority() {
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(10);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_workspace_has_one_place_of_each_weight_and_is_then_told_to_come_back() {
        let (allowance, home) = (Allowance::default(), WorkspaceId::generate());
        let _held =
            [allowance.place(home, Weight::Bulk).await, allowance.place(home, Weight::Heavy).await]
                .map(Result::unwrap);
        let refusal = allowance.place(home, Weight::Bulk).await.err().unwrap();
        assert_eq!(refusal.code, "rate_limited");
        assert!(allowance.place(WorkspaceId::generate(), Weight::Bulk).await.is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn jobs_leave_a_place_for_people() {
        let allowance = Allowance::default();
        let _held = allowance.place_for_job(WorkspaceId::generate()).await;
        assert!(allowance.place_for_job(WorkspaceId::generate()).now_or_never().is_none());
        assert!(allowance.place(WorkspaceId::generate(), Weight::Bulk).await.is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn a_job_behind_its_own_workspaces_import_holds_up_no_other() {
        let (allowance, home) = (Allowance::default(), WorkspaceId::generate());
        let _importing = allowance.place(home, Weight::Bulk).await.unwrap();
        let mut waiting = std::pin::pin!(allowance.place_for_job(home));
        assert!(waiting.as_mut().now_or_never().is_none());
        assert!(allowance.place_for_job(WorkspaceId::generate()).now_or_never().is_some());
    }

    #[tokio::test]
    async fn work_keeps_its_place_after_its_caller_has_gone_and_blocks_no_other() {
        let (allowance, home) = (Allowance::default(), WorkspaceId::generate());
        let ((began, has_begun), (end, may_end)) = (oneshot::channel(), std::sync::mpsc::channel());
        let place = allowance.place(home, Weight::Bulk).await.unwrap();
        let blocking = async move || {
            began.send(()).unwrap();
            may_end.recv().map_err(Refusal::internal)
        };
        tokio::select! {
            _ = place.run(blocking) => panic!("it ended by itself"),
            _ = has_begun => {}
        }
        drop(place);
        assert!(allowance.place(home, Weight::Bulk).now_or_never().is_none());
        end.send(()).unwrap();
        assert!(allowance.place(home, Weight::Bulk).await.is_ok());
    }
}
