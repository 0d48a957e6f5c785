//! Two jobs. Each change wakes the watcher, which queues for every channel what that has not been told.
//! A channel's courier then sends each message once, or again after a failure or a crash.

use std::sync::Arc;

use carryover_kernel::history::Event;
use carryover_kernel::jobs::{AFTER_CHANGE, Job, JobContext, JobHandler, Lane};
use carryover_kernel::{
    Call, Kernel, Key, Refusal, Result, Timestamp, Tx, UnitOfWork, Zone, address,
};
use carryover_view::Item;
use chrono::TimeDelta;

use super::announcements::{self, Announcement, Due, Topic};
use super::channel::{Channel, ChannelId, Medium, Undelivered};
use super::{Mailer, email, push, store, webhook};

const MOST_CHANNELS: usize = 50;
/// An approval that lapses puts its bid back in the inbox, with no change to wake the watcher.
const BETWEEN_LOOKS: TimeDelta = TimeDelta::hours(1);
const GIVES_UP_AFTER: TimeDelta = TimeDelta::days(1);
/// Messages in one run of a courier.
const AT_A_TIME: i64 = 5;
const TEST: &str = "test";
pub const CONFIRMATION: &str = "confirmation";
/// What the one watcher's job is filed under.
const WATCHED: ChannelId = webhook::ID;

static WATCHER: Job = Job {
    kind: AFTER_CHANGE,
    actor: "Notifications",
    patience: TimeDelta::seconds(2),
    lane: Lane::Background,
    at_once: 1,
};

static COURIER: Job = Job {
    kind: "outbox",
    actor: "Notifications",
    // Each of its messages may take ten seconds.
    patience: TimeDelta::seconds(60),
    lane: Lane::Background,
    at_once: 4,
};

/// An announcement on its way, with all that carrying it takes.
pub struct Letter<'a> {
    pub kernel: &'a Kernel,
    pub channel: &'a Channel,
    /// The channel's, unsealed.
    pub address: &'a [u8],
    pub announcement: &'a Announcement,
    pub link: String,
    pub zone: &'a Zone,
}

pub fn jobs(mailer: Arc<Option<Mailer>>) -> Vec<JobHandler> {
    vec![WATCHER.run_by(watch), COURIER.run_by(move |context| carry(context, Arc::clone(&mailer)))]
}

/// Adds a channel, or gives it a new address. What waits already is no news to a new one.
/// Hold the workspace's lock.
pub async fn open(
    call: &mut Call,
    channel: &Channel,
    address: &[u8],
    link: Option<&Key>,
) -> Result<()> {
    let (tx, now) = (&mut call.tx, call.now);
    let others = store::lock(tx).await?;
    let is_new = others.iter().all(|other| other.id != channel.id);
    if is_new && others.len() >= MOST_CHANNELS {
        let message = format!(
            "A workspace has at most {MOST_CHANNELS} ways to reach people. Remove one first."
        );
        return Err(Refusal::limit_reached(MOST_CHANNELS, message));
    }
    call.kernel.vault.put(tx, channel.id, address)?;
    store::save(tx, channel, link).await?;
    if is_new {
        let known = announcements::due(tx, now).await?.announcements;
        store::enqueue(tx, channel.id, known.into_iter().map(|each| each.key).collect(), None, now)
            .await?;
    } else {
        store::put_all_off(tx, channel.id, now, now - GIVES_UP_AFTER).await?;
        COURIER.schedule(tx, channel.id, Some(now), now);
    }
    WATCHER.schedule(tx, WATCHED, Some(now), now);
    tx.flush().await
}

pub async fn send_test(call: &mut Call, id: ChannelId) -> Result<()> {
    send(&mut call.tx, id, vec![TEST.into()], call.now).await
}

pub async fn send(tx: &mut Tx, id: ChannelId, keys: Vec<String>, now: Timestamp) -> Result<()> {
    if !keys.is_empty() {
        COURIER.schedule(tx, id, Some(now), now);
    }
    store::enqueue(tx, id, keys, Some(now), now).await
}

async fn watch(context: JobContext) -> Result<()> {
    let mut work = context.open().await?;
    let mut channels = store::lock(&mut work.tx).await?;
    let (now, tx) = (work.now(), &mut work.tx);
    channels
        .extract_if(.., |channel| channel.is_orphaned)
        .for_each(|channel| store::delete(tx, channel.id));
    if channels.is_empty() {
        WATCHER.end(tx, WATCHED);
        return work.commit().await;
    }
    let Due { announcements, next_at } = announcements::due(tx, now).await?;
    let keys = announcements.iter().map(|each| each.key.as_str()).chain([TEST, CONFIRMATION]);
    store::keep_only(tx, keys.map(Into::into).collect());
    for channel in &channels {
        let known = store::known_to(tx, channel.id).await?;
        let new = announcements.iter().filter(|each| !known.contains(&each.key));
        let (wanted, unwanted): (Vec<_>, Vec<_>) = new.partition(|each| channel.wants(each));
        let [wanted, unwanted] =
            [wanted, unwanted].map(|all| all.iter().map(|each| each.key.clone()).collect());
        send(tx, channel.id, wanted, now).await?;
        store::enqueue(tx, channel.id, unwanted, None, now).await?;
    }
    WATCHER.schedule(tx, WATCHED, next_at.into_iter().chain([now + BETWEEN_LOOKS]).min(), now);
    work.commit().await
}

/// What a courier has taken out of the outbox. Another run leaves those alone until this one's time is up.
struct Round {
    channel: Channel,
    /// Each with when it was queued.
    messages: Vec<(Announcement, Timestamp)>,
    address: Option<Vec<u8>>,
    push_key: Option<Vec<u8>>,
    zone: Zone,
    root: String,
}

async fn carry(context: JobContext, mailer: Arc<Option<Mailer>>) -> Result<()> {
    let Some(round) = begin(&context).await? else { return Ok(()) };
    let Round { channel, zone, root, .. } = &round;
    let mut failed = None;
    for (announcement, queued_at) in &round.messages {
        let Some(address) = &round.address else {
            let cause = "its address went with the server's old secret, so set it again";
            failed = Some((Undelivered::for_now(cause), announcement, *queued_at));
            break;
        };
        let link = format!("{root}{}", announcement.item.path);
        let letter = Letter { kernel: &context.kernel, channel, address, announcement, link, zone };
        let outcome = match channel.medium() {
            Medium::Push => push::send(&letter, round.push_key.as_deref()).await,
            Medium::Email => email::send(&letter, (*mailer).as_ref()).await,
            Medium::Webhook => webhook::send(&letter).await,
        };
        match outcome {
            Ok(()) => settle(&context, &announcement.key).await?,
            Err(undelivered) => {
                failed = Some((undelivered, announcement, *queued_at));
                break;
            }
        }
    }
    conclude(context.open().await?, &round, failed).await
}

async fn begin(context: &JobContext) -> Result<Option<Round>> {
    let (id, mut work): (ChannelId, _) = (context.subject(), context.open().await?);
    let (now, tx) = (work.now(), &mut work.tx);
    // The slow reading comes before the lock, which every change to the workspace needs.
    let waiting = store::due(tx, id, now, AT_A_TIME).await?;
    let mut standing = if waiting.is_empty() {
        Vec::new()
    } else {
        announcements::due(tx, now).await?.announcements
    };
    let channel = store::lock_one(tx, id).await?.filter(|channel| !channel.is_orphaned);
    let Some(channel) = channel else {
        COURIER.end(tx, id);
        return work.commit().await.map(|()| None);
    };
    standing.retain(|each| channel.wants(each));
    standing.push(if channel.is_confirmed { test(now) } else { email::confirmation(now) });
    let (mut messages, mut outdated) = (Vec::new(), Vec::new());
    let untaken = store::due(tx, id, now, AT_A_TIME).await?;
    for (key, queued_at) in waiting.into_iter().filter(|each| untaken.contains(each)) {
        match standing.iter().position(|each| each.key == key) {
            Some(index) => messages.push((standing.swap_remove(index), queued_at)),
            None => outdated.push(key),
        }
    }
    store::put_off(tx, id, outdated, None).await?;
    if messages.is_empty() {
        let next = store::next_due(tx, id).await?;
        COURIER.schedule(tx, id, next, now);
        return work.commit().await.map(|()| None);
    }
    let taken = messages.iter().map(|(each, _)| each.key.clone()).collect();
    store::put_off(tx, id, taken, Some(now + COURIER.patience)).await?;
    let round = Round {
        channel,
        messages,
        address: context.kernel.vault.get(tx, id).await?,
        push_key: context.kernel.vault.get(tx, push::KEY).await?,
        zone: tx.zone().await?,
        root: context.kernel.public_url.join(&address::within(tx.workspace(), "")),
    };
    work.commit().await.map(|()| Some(round))
}

/// At once, and without the watcher's lock: if this failed, the message would be sent again.
async fn settle(context: &JobContext, key: &str) -> Result<()> {
    let mut work = context.open().await?;
    store::put_off(&mut work.tx, context.subject(), vec![key.into()], None).await?;
    work.commit().await
}

async fn conclude(
    mut work: UnitOfWork,
    round: &Round,
    failed: Option<(Undelivered, &Announcement, Timestamp)>,
) -> Result<()> {
    let id = round.channel.id;
    let channel = store::lock_one(&mut work.tx, id).await?;
    let (now, tx) = (work.now(), &mut work.tx);
    let failure = match failed {
        None => None,
        Some((Undelivered::ForNow(cause), _, queued_at)) => {
            let wait = ((now - queued_at) / 2).clamp(TimeDelta::seconds(5), TimeDelta::hours(1));
            store::put_all_off(tx, id, now + wait, now - GIVES_UP_AFTER).await?;
            Some(cause)
        }
        Some((Undelivered::ForGood(cause), announcement, _)) => {
            store::put_off(tx, id, vec![announcement.key.clone()], None).await?;
            Some(cause)
        }
        Some((Undelivered::Gone, ..)) => {
            store::delete(tx, id);
            COURIER.end(tx, id);
            let news = |channel: Channel| {
                format!("{} was turned off: that browser no longer takes it.", channel.name())
            };
            work.record(channel.map(news).map(Event::new));
            return work.commit().await;
        }
    };
    let next = store::next_due(tx, id).await?;
    COURIER.schedule(tx, id, next, now);
    store::note_try(tx, id, failure.clone(), now);
    work.record(channel.and_then(|before| news(&before, failure.as_deref())).map(Event::new));
    work.show_anyway();
    work.commit().await
}

/// Only when it begins or ceases to fail.
fn news(before: &Channel, failure: Option<&str>) -> Option<String> {
    match (&before.failure, failure) {
        (None, Some(cause)) => Some(format!("{} failed: {cause}.", before.name())),
        (Some(_), None) => Some(format!("{} works again.", before.name())),
        _ => None,
    }
}

fn test(now: Timestamp) -> Announcement {
    let item = Item::new("This is a test", false, "/inbox".into(), now);
    let item = Item { next_step: "Notifications reach this device.".into(), ..item };
    Announcement::new(TEST.into(), Topic::Changes, "This is a test", item)
}
