//! The job that waits for a goal's deadline.

use carryover_kernel::Result;
use carryover_kernel::jobs::{Job, Run};
use chrono::TimeDelta;

use super::rules::{Goal, GoalId, WakeId};
use super::store;

pub static WATCHDOG: Job = Job {
    kind: "goal_deadline",
    actor: "Watchdog",
    patience: TimeDelta::seconds(1),
    run: |run| Box::pin(look(run)),
};

async fn look(run: Run) -> Result<()> {
    let (id, mut errand): (GoalId, _) = (run.subject(), run.open().await?);
    let mut goal: Option<Goal> = errand.tx.optional(store::lock(id)).await?;
    let now = errand.now();
    let change = goal.as_mut().and_then(|goal| goal.look_for_silence(WakeId::generate(), now));
    match (goal, change) {
        (Some(mut goal), Some(change)) => {
            let events = store::save(&mut errand.tx, &mut goal, change, now);
            errand.record(events);
        }
        (goal, _) => {
            WATCHDOG.schedule(&mut errand.tx, id, goal.and_then(|goal| goal.deadline()), now)
        }
    }
    errand.commit().await
}
