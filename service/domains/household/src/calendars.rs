//! Taking a calendar file in, whether it was uploaded or fetched, and the job that fetches one hourly.

use std::fmt::Display;
use std::time::Duration;

use carryover_icalendar::{self as ical, MOST_BYTES, MOST_EVENTS, Reading, Unreadable};
use carryover_kernel::history::Event;
use carryover_kernel::jobs::JobContext;
use carryover_kernel::outgoing::{Answer, Download, Failure, Limits};
use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Kind, Refusal, Result, Timestamp, Tx, UnitOfWork};
use carryover_view::upload;
use chrono::TimeDelta;

use super::store::calendars::{self, Calendar, CalendarId, Counts, UnreadEvent};
use super::turn::reconsider_all;
use crate::jobs::REFRESH;
use crate::notices;

const BETWEEN_REFRESHES: TimeDelta = TimeDelta::hours(1);
const LIMITS: Limits = Limits { patience: Duration::from_secs(30), most_bytes: MOST_BYTES };
const UNREAD_LISTED: usize = 50;

pub fn read(ics: String) -> Result<Reading> {
    ical::read(&ics).map_err(|unreadable| match unreadable {
        Unreadable::TooLarge => Refusal::limit_reached(
            MOST_BYTES,
            "The calendar file is over 10 MB, so nothing was changed.",
        ),
        Unreadable::TooManyEvents => Refusal::limit_reached(
            MOST_EVENTS,
            "The calendar file has over 20,000 events, so nothing was changed.",
        ),
        Unreadable::Invalid(problem) => Refusal::invalid("ics", problem),
    })
}

/// Hold the workspace's lock.
pub async fn take_in(
    tx: &mut Tx,
    calendar: &mut Calendar,
    reading: Reading,
    now: Timestamp,
) -> Result<Counts> {
    let listed = reading.unread.iter().take(UNREAD_LISTED);
    calendar.unread = listed
        .map(|each| UnreadEvent {
            title: each.title.clone(),
            line: each.line,
            reason: each.reason.clone(),
        })
        .collect();
    calendar.unread_total = reading.unread.len().try_into().unwrap_or(i32::MAX);
    (calendar.read_at, calendar.failure) = (Some(now), None);
    calendars::save(tx, calendar);
    notices::UNREAD.mend(tx, calendar.id);
    let counts = calendars::replace_events(tx, calendar, reading).await?;
    reconsider_all(tx, now).await.map(|()| counts)
}

pub fn summary(calendar: &Calendar, Counts { events, changed, removed }: Counts) -> String {
    let unread = match calendar.unread_total {
        0 => String::new(),
        unread => format!("; {unread} could not be read"),
    };
    format!(
        "Read {} from {}: {changed} new or changed, {removed} removed{unread}.",
        counted(events, "event"),
        quoted(&calendar.name)
    )
}

pub async fn refresh(context: JobContext) -> Result<()> {
    let Some((mut work, calendar)) = open(&context).await? else { return Ok(()) };
    let vault = &context.kernel.vault;
    let address = vault.get(&mut work.tx, calendar.id).await?;
    drop(work);

    let download = match fetch(&context, address.clone()).await {
        // No fault of the calendar's, so the job is simply tried again.
        Err(refusal) if refusal.kind == Kind::RateLimited => return Err(refusal),
        download => download,
    };
    let place = context.place().await;
    let take = async move || {
        let fetched = async { reading_of(download?).await }.await;
        conclude(context, address, fetched).await
    };
    place.run(take).await
}

async fn conclude(
    context: JobContext,
    address: Option<Vec<u8>>,
    fetched: Result<Reading>,
) -> Result<()> {
    let Some((mut work, mut calendar)) = open(&context).await? else { return Ok(()) };
    // The owner has given another address meanwhile, and that has a run of its own.
    if context.kernel.vault.get(&mut work.tx, calendar.id).await? != address {
        return Ok(());
    }
    let (now, was_good) = (work.now(), calendar.read_at.is_some() && calendar.failure.is_none());
    let taken = match fetched {
        Ok(reading) => take_in(&mut work.tx, &mut calendar, reading, now).await,
        Err(refusal) => Err(refusal),
    };
    match taken {
        Ok(counts) => {
            let is_news = counts.changed + counts.removed > 0 || !was_good;
            work.record(is_news.then(|| Event::new(summary(&calendar, counts))));
            REFRESH.schedule(&mut work.tx, calendar.id, Some(now + BETWEEN_REFRESHES), now);
            work.commit().await
        }
        Err(refusal) if matches!(refusal.kind, Kind::Invalid | Kind::Conflict) => {
            drop(work);
            note_failure(&context, refusal.message.replace("`ics`", "The file")).await
        }
        Err(refusal) => Err(refusal),
    }
}

/// Ends the job if the calendar is no longer a subscription.
async fn open(context: &JobContext) -> Result<Option<(UnitOfWork, Calendar)>> {
    let (id, mut work): (CalendarId, _) = (context.subject(), context.open().await?);
    work.tx.lock_workspace().await?;
    match calendars::all(&mut work.tx)
        .await?
        .into_iter()
        .find(|each| each.id == id && each.host.is_some())
    {
        Some(calendar) => Ok(Some((work, calendar))),
        None => {
            REFRESH.end(&mut work.tx, id);
            work.commit().await.map(|()| None)
        }
    }
}

async fn fetch(context: &JobContext, address: Option<Vec<u8>>) -> Result<Download> {
    let outgoing = &context.kernel.outgoing;
    let address = address.ok_or_else(|| {
        failed("its address went with the server's old secret, so subscribe again")
    })?;
    let url = outgoing
        .check(&String::from_utf8_lossy(&address))
        .map_err(|problem| failed(format!("its address {problem}")))?;
    outgoing.download(&url, LIMITS, context.spool()).await.map_err(|failure| match failure {
        Failure::Busy => Refusal::rate_limited("downloads at once", REFRESH.patience),
        failure => failed(failure),
    })
}

async fn reading_of(download: Download) -> Result<Reading> {
    match download.unpack().await.map_err(failed)? {
        // Outlook sends a link that was revoked on to its mail page.
        Answer { status: 200, body } if body.trim_ascii_start().starts_with(b"<") => {
            Err(failed("its address leads to a web page, so the link may have been revoked"))
        }
        Answer { status: 200, body } => {
            read(upload::decode(&body).map_err(|problem| Refusal::invalid("ics", problem))?)
        }
        Answer { status, .. } => Err(failed(format!("its server answered with status {status}"))),
    }
}

fn failed(cause: impl Display) -> Refusal {
    Refusal::unreadable(format!("It could not be fetched: {cause}."))
}

async fn note_failure(context: &JobContext, failure: String) -> Result<()> {
    let Some((mut work, mut calendar)) = open(context).await? else { return Ok(()) };
    if calendar.failure.replace(failure.clone()).as_ref() != Some(&failure) {
        let kept = if calendar.read_at.is_some() { " The last good copy is kept." } else { "" };
        work.record([Event::new(format!(
            "Could not refresh {}. {failure}{kept}",
            quoted(&calendar.name)
        ))]);
    }
    calendars::save(&mut work.tx, &calendar);
    let now = work.now();
    notices::of_failure(&calendar, now).raise(&mut work.tx, now);
    REFRESH.schedule(&mut work.tx, calendar.id, Some(now + BETWEEN_REFRESHES), now);
    work.commit().await
}
