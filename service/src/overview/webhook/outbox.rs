//! Two jobs. Each change wakes the watcher, which queues a message for every inbox item that it has
//! not seen; a courier then carries each one, at least once, for as long as its item waits.

use std::time::Duration;

use carryover_kernel::history::Event;
use carryover_kernel::jobs::{AFTER_CHANGE, Job, JobContext, JobHandler, Lane};
use carryover_kernel::outgoing::Limits;
use carryover_kernel::paging::ALL_ROWS;
use carryover_kernel::text::sample_label;
use carryover_kernel::{Id, Kernel, Result, Timestamp, Tx, address};
use chrono::TimeDelta;
use serde_json::json;

use super::store::{self, Message, Webhook};
use super::{Format, THE_WEBHOOK};
use crate::overview::inbox;

/// An approval that lapses puts its bid back in the inbox, with no change to wake the watcher.
const BETWEEN_LOOKS: TimeDelta = TimeDelta::hours(1);
const GIVES_UP_AFTER: TimeDelta = TimeDelta::days(1);
const LIMITS: Limits = Limits { patience: Duration::from_secs(10), most_bytes: 256 * 1024 };
const TEST_KEY: &str = "test";

pub static WATCHER: Job = Job {
    kind: AFTER_CHANGE,
    actor: "Webhook",
    patience: TimeDelta::seconds(2),
    lane: Lane::Background,
    at_once: 1,
};

pub static COURIER: Job = Job {
    kind: "webhook_message",
    actor: "Webhook",
    patience: TimeDelta::seconds(15),
    lane: Lane::Background,
    at_once: 4,
};

pub fn jobs() -> Vec<JobHandler> {
    vec![WATCHER.run_by(watch), COURIER.run_by(carry)]
}

/// What waits already is no news.
pub(super) async fn begin(tx: &mut Tx, now: Timestamp) -> Result<()> {
    look(tx, now, false).await
}

pub(super) async fn queue_test(tx: &mut Tx, now: Timestamp) -> Result<()> {
    store::forget(tx, TEST_KEY).await?;
    queue(tx, TEST_KEY.into(), "This is a test.".into(), "/inbox".into(), now, true);
    Ok(())
}

async fn watch(context: JobContext) -> Result<()> {
    let mut work = context.open().await?;
    match store::lock(&mut work.tx).await? {
        Some(_) => look(&mut work.tx, context.kernel.clock.now(), true).await?,
        None => WATCHER.end(&mut work.tx, THE_WEBHOOK),
    }
    work.commit().await
}

async fn look(tx: &mut Tx, now: Timestamp, announces: bool) -> Result<()> {
    let waiting: Vec<_> = inbox::whole(tx, now, ALL_ROWS)
        .await?
        .first
        .into_iter()
        .map(|(_, waiting)| waiting)
        .collect();
    let keys = waiting.iter().map(|each| each.key.clone()).chain([TEST_KEY.into()]);
    let known = store::keep_only(tx, keys.collect()).await?;
    for new in waiting.into_iter().filter(|each| !known.contains(&each.key)) {
        let line = format!("{}{}.", new.line, sample_label(new.item.sample));
        queue(tx, new.key, line, new.item.path, now, announces);
    }
    WATCHER.schedule(tx, THE_WEBHOOK, Some(now + BETWEEN_LOOKS), now);
    Ok(())
}

fn queue(tx: &mut Tx, key: String, line: String, path: String, now: Timestamp, is_to_go: bool) {
    let id = Id::generate();
    store::insert(tx, key, Message { id, line, path, queued_at: now }, !is_to_go);
    if is_to_go {
        COURIER.schedule(tx, id, Some(now), now);
    }
}

async fn carry(context: JobContext) -> Result<()> {
    let (id, mut work): (Id<Message>, _) = (context.subject(), context.open().await?);
    let Some((webhook, message)) =
        store::find(&mut work.tx).await?.zip(store::unsettled(&mut work.tx, id).await?)
    else {
        COURIER.end(&mut work.tx, id);
        return work.commit().await;
    };
    let target = context.kernel.vault.get(&mut work.tx, THE_WEBHOOK).await?;
    let page = address::within(work.tx.workspace(), &message.path);
    drop(work);
    let failure = send(&context.kernel, target, &webhook, &message.line, &page).await.err();

    let mut work = context.open().await?;
    let (before, now) = (store::lock(&mut work.tx).await?, work.now());
    let waited = now - message.queued_at;
    let retry_at = (failure.is_some() && waited < GIVES_UP_AFTER)
        .then(|| now + (waited / 2).clamp(TimeDelta::seconds(5), TimeDelta::hours(1)));
    if retry_at.is_none() {
        store::settle(&mut work.tx, id);
    }
    COURIER.schedule(&mut work.tx, id, retry_at, now);
    if let Some(before) = before {
        work.record(news(&before, failure.as_deref()).map(Event::new));
        work.show_anyway();
    }
    store::note_try(&mut work.tx, failure, now);
    work.commit().await
}

/// Only when it begins or ceases to fail.
fn news(before: &Webhook, failure: Option<&str>) -> Option<String> {
    match (&before.failure, failure) {
        (None, Some(cause)) => {
            Some(format!("The webhook failed, and will be tried again: {cause}."))
        }
        (Some(_), None) => Some("The webhook works again.".into()),
        _ => None,
    }
}

async fn send(
    kernel: &Kernel,
    target: Option<Vec<u8>>,
    webhook: &Webhook,
    line: &str,
    page: &str,
) -> Result<(), String> {
    let outgoing = &kernel.outgoing;
    let target = target.ok_or("its address went with the server's old secret, so set it again")?;
    let url = outgoing
        .check(&String::from_utf8_lossy(&target))
        .map_err(|problem| format!("its address {problem}"))?;
    let link = kernel.public_url.join(page);
    let text = format!("Carryover: {line} {link}");
    let answer = match webhook.format.0 {
        // ntfy opens the address in `Click` when the notification is tapped.
        Format::Text => {
            let headers = [("content-type", "text/plain; charset=utf-8"), ("click", &link)];
            outgoing.post(&url, &headers, text.into(), LIMITS).await
        }
        Format::Json => {
            let body = json!({ "text": text }).to_string();
            outgoing.post(&url, &[("content-type", "application/json")], body.into(), LIMITS).await
        }
    };
    match answer.map_err(|failure| failure.to_string())?.status {
        200..300 => Ok(()),
        status => Err(format!("its server answered with status {status}")),
    }
}
