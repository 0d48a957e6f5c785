//! The job that waits for a goal's deadline.

use carryover_kernel::Result;
use carryover_kernel::jobs::JobContext;

use super::rules::{Goal, GoalId, WakeId};
use super::store::{self, WATCHDOG};

pub async fn look(context: JobContext) -> Result<()> {
    let (id, mut work): (GoalId, _) = (context.subject(), context.open().await?);
    let mut goal: Option<Goal> = work.tx.optional(store::lock(id)).await?;
    let now = work.now();
    let change = goal.as_mut().and_then(|goal| goal.look_for_silence(WakeId::generate(), now));
    match (goal, change) {
        (Some(mut goal), Some(change)) => {
            let events = store::save(&mut work.tx, &mut goal, change, now);
            work.record(events);
        }
        (goal, _) => {
            WATCHDOG.schedule(&mut work.tx, id, goal.and_then(|goal| goal.deadline()), now)
        }
    }
    work.commit().await
}
