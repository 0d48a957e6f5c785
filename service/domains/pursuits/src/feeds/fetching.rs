//! One request to a publisher, on behalf of the whole installation.

use std::time::Duration;

use carryover_kernel::jobs::JobContext;
use carryover_kernel::outgoing::{Download, Failure, Limits};
use carryover_kernel::{Kernel, Mode, Result, Timestamp, Tx};
use carryover_view::upload;
use chrono::TimeDelta;
use url::Url;

use super::publishers::{Publishers, pause_asked};
use crate::import::{LARGEST_FILE, Page};
use crate::rules::Feed;
use crate::rules::harvest::Fetched;
use crate::store::feeds;

const LIMITS: Limits = Limits { patience: Duration::from_secs(60), most_bytes: LARGEST_FILE };
/// After this, whoever claimed a request is taken for dead, and it is made again.
const CLAIM_LASTS: TimeDelta = TimeDelta::minutes(2);

struct Claim {
    feed: Feed,
    number: i64,
    address: Url,
}

/// Says when the feed is next due.
pub async fn fetch_if_due(
    context: &JobContext,
    feed: Feed,
    publishers: &Publishers,
) -> Result<Timestamp> {
    let claim = match context.in_turn(claim(&context.kernel, feed, publishers)).await? {
        Ok(claim) => claim,
        Err(due) => return Ok(due),
    };
    let download = context.kernel.outgoing.download(&claim.address, LIMITS, context.spool()).await;
    let (place, context) = (context.place().await, context.clone());
    let store = async move || {
        let (fetched, releases) = read(download, context.kernel.clock.now()).await;
        context.in_turn(conclude(&context.kernel, claim, fetched, releases)).await
    };
    place.run(store).await
}

/// The inner error says when to try again.
async fn claim(
    kernel: &Kernel,
    feed: Feed,
    publishers: &Publishers,
) -> Result<Result<Claim, Timestamp>> {
    let (mut tx, now) = (Tx::outside(&kernel.database, Mode::Write).await?, kernel.clock.now());
    let mut source = feeds::lock(&mut tx, feed, now).await?;
    if source.due_at > now {
        return Ok(Err(source.due_at));
    }
    let address = source.harvest.plan(now).map(|window| publishers.address(feed, window));
    source.claims += 1;
    source.due_at =
        if address.is_some() { now + CLAIM_LASTS } else { source.harvest.next_look(now) };
    let claim =
        address.map(|address| Claim { feed, number: source.claims, address }).ok_or(source.due_at);
    feeds::save(&mut tx, source);
    tx.commit().await.map(|()| claim)
}

async fn read(
    download: Result<Download, Failure>,
    now: Timestamp,
) -> (Fetched, Vec<(String, String)>) {
    let answer = match download {
        Ok(download) => match pause_asked(download.status, download.retry_after.as_deref(), now) {
            Some(pause) => return (Fetched::Throttled(pause), Vec::new()),
            None => download.unpack().await,
        },
        Err(failure) => Err(failure),
    };
    let fetched = match answer {
        Ok(answer) if answer.status == 200 => {
            match upload::decode(&answer.body).ok().and_then(|text| Page::read(&text)) {
                Some(Page { releases, count, next }) => {
                    return (Fetched::Page { releases: count, next }, releases);
                }
                None => Fetched::Unreadable,
            }
        }
        Ok(answer) => Fetched::Failed(format!("answers with status {}", answer.status)),
        // A narrower window may be small enough.
        Err(Failure::TooLarge) => Fetched::Unreadable,
        Err(failure) => Fetched::Failed(format!("cannot be fetched: {failure}")),
    };
    (fetched, Vec::new())
}

/// The releases and the place that was reached are saved together.
async fn conclude(
    kernel: &Kernel,
    claim: Claim,
    fetched: Fetched,
    releases: Vec<(String, String)>,
) -> Result<Timestamp> {
    let (mut tx, now) = (Tx::outside(&kernel.database, Mode::Write).await?, kernel.clock.now());
    let mut source = feeds::lock(&mut tx, claim.feed, now).await?;
    if source.claims != claim.number {
        return Ok(source.due_at);
    }
    if !matches!(fetched, Fetched::Page { .. }) {
        tracing::warn!(
            feed = claim.feed.slug(),
            ?fetched,
            "a tender feed gave no page, and will be asked again"
        );
    }
    feeds::add(&mut tx, &mut source, releases, now).await?;
    let due = source.harvest.note(fetched, now);
    source.due_at = due;
    feeds::save(&mut tx, source);
    tx.commit().await.map(|()| due)
}
