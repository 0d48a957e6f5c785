//! Bringing the domains' notices up to date after a change that none of them made.

use carryover_kernel::jobs::{Job, JobContext, JobHandler, Lane};
use carryover_kernel::{Result, Timestamp, Tx, notices};
use chrono::TimeDelta;

use crate::domains::DOMAINS;

/// A migration gives one to each workspace that is older than notices.
static FIRST_REVIEW: Job = Job {
    kind: "first_review",
    actor: "Notifications",
    patience: TimeDelta::seconds(30),
    lane: Lane::Background,
    at_once: 1,
};

/// Hold the workspace's lock.
pub async fn review_notices(tx: &mut Tx, now: Timestamp) -> Result<()> {
    for review in DOMAINS.iter().filter_map(|domain| domain.overview.review_notices) {
        review(tx, now).await?;
    }
    Ok(())
}

pub fn first_review() -> JobHandler {
    FIRST_REVIEW.run_by(async |context: JobContext| {
        let mut work = context.open().await?;
        work.tx.lock_workspace().await?;
        let (now, tx) = (work.now(), &mut work.tx);
        review_notices(tx, now).await?;
        // What was agreed before today is no news.
        notices::dismiss_mild(tx, now);
        FIRST_REVIEW.end::<()>(tx, context.subject());
        work.show_anyway();
        work.commit().await
    })
}
