//! Following the public feeds of tenders.
//!
//! Each workspace that follows has one job. It first fetches a feed's next page for everyone, if that
//! is due and no other workspace's job has claimed it, and then takes what is new to its own
//! workspace. So a feed is fetched once for the installation, and only while someone follows it.

mod delivery;
mod fetching;
mod publishers;

use std::sync::Arc;

use carryover_kernel::jobs::{Job, JobContext, JobHandler, Lane};
use carryover_kernel::{Result, Timestamp, Tx};
use chrono::TimeDelta;

pub use self::publishers::Publishers;
use crate::change::DESK;
use crate::rules::Desk;
use crate::rules::harvest::BETWEEN_LOOKS;
use crate::store::desk;

static FOLLOW: Job = Job {
    kind: "follow_tenders",
    actor: "The tender feeds",
    patience: TimeDelta::minutes(3),
    lane: Lane::Background,
    at_once: 1,
};

pub fn job(publishers: Arc<Publishers>) -> JobHandler {
    FOLLOW.run_by(move |context| follow(context, Arc::clone(&publishers)))
}

/// After a change to what the workspace follows or wants.
pub fn schedule(tx: &mut Tx, desk: &Desk, now: Timestamp) {
    if desk.following.feeds.is_empty() {
        delivery::TROUBLE.mend(tx, DESK);
    }
    FOLLOW.schedule(tx, DESK, Some(now).filter(|_| !desk.following.feeds.is_empty()), now);
}

async fn follow(context: JobContext, publishers: Arc<Publishers>) -> Result<()> {
    let following = desk::load(&mut context.open().await?.tx).await?.following;
    let mut due = context.kernel.clock.now() + BETWEEN_LOOKS;
    let feeds: Vec<_> = following.feeds.iter().map(|(feed, _)| *feed).collect();
    for feed in feeds.iter().filter(|_| publishers.are_on) {
        due = due.min(fetching::fetch_if_due(&context, *feed, &publishers).await?);
    }
    let place = context.place().await;
    place.run(async move || delivery::deliver(&context, &feeds, due).await).await
}
