//! Keeping the family's notices true, and what it has coming up.

use between_protocol::Slot;
use carryover_kernel::notices::{self, Notice, NoticeKind};
use carryover_kernel::{Result, Timestamp, Tx, Zone};
use carryover_view::{Item, Upcoming};
use chrono::{NaiveTime, TimeDelta};

use super::results::path_of;
use super::rules::notices::{KINDS, Situation, own_runs, promised};
use super::rules::{Booking, in_sentence, wording};
use super::store::calendars::Calendar;
use super::store::{events, home, negotiations};

pub static UNREAD: NoticeKind = NoticeKind { domain: "household", name: "subscription_failing" };
pub static OPENING: NoticeKind = NoticeKind { domain: "household", name: "opening_balance" };

const EVENING: TimeDelta = TimeDelta::hours(19);
/// Feeds often fail for an hour or two.
const FAILURE_IS_NEWS_AFTER: TimeDelta = TimeDelta::days(1);

/// Hold the workspace's lock.
pub async fn review(tx: &mut Tx, now: Timestamp) -> Result<()> {
    let negotiations = &negotiations::current(tx, now).await?;
    if negotiations.is_empty() {
        return notices::reconcile(tx, &KINDS, Vec::new(), now).await;
    }
    let household = home::get(tx).await?;
    let mut diary = events::diary(tx, Some(&household), &promised(negotiations, now)).await?;
    let own_runs = own_runs(negotiations);
    for event in events::among(tx, own_runs.keys().copied().collect()).await? {
        let windows = own_runs.get(&event.id).into_iter().flatten();
        diary.entries.extend(windows.flat_map(|window| event.entries_for(&diary.zone, window)));
    }
    let standing =
        Situation { negotiations, diary: &diary, sample: household.sample, now }.notices();
    notices::reconcile(tx, &KINDS, standing, now).await
}

/// Raising it again changes nothing, so it shows a day after the first of the failures.
pub fn of_failure(calendar: &Calendar, now: Timestamp) -> Notice {
    let notice = UNREAD.about(calendar.id, &calendar.name, false, "/household/calendars".into());
    let text = "This calendar has not been read for a day, so offers of help may rest on an old copy. Check its address.";
    let notice = notice.saying("Not updating", "A calendar has not been read for a day", text);
    Notice { shows_from: Some(now + FAILURE_IS_NEWS_AFTER), ..notice }
}

/// The evening before, and an hour before.
pub fn reminders(slot: &Slot, zone: &Zone) -> [Timestamp; 2] {
    let midnight = zone.wall(slot.when).date().and_time(NaiveTime::MIN);
    [zone.instant(midnight - TimeDelta::days(1) + EVENING), slot.when - TimeDelta::hours(1)]
}

pub async fn coming_up(tx: &mut Tx, from: Timestamp, to: Timestamp) -> Result<Vec<Upcoming>> {
    let mut bookings = negotiations::bookings(tx, from, to + TimeDelta::seconds(1)).await?;
    bookings.retain(|it| it.is_agreed && from < it.slot.when && it.slot.when <= to);
    if bookings.is_empty() {
        return Ok(Vec::new());
    }
    let (zone, sample) = (tx.zone().await?, home::get(tx).await?.sample);
    Ok(bookings.iter().map(|booking| upcoming(booking, &zone, sample)).collect())
}

fn upcoming(booking: &Booking, zone: &Zone, sample: bool) -> Upcoming {
    let Booking { negotiation_id, family, slot, .. } = booking;
    let run = wording::run(slot, zone);
    let (state, line, next_step) = if booking.is_ours_to_take() {
        (
            "You take it",
            "You take a run for another family",
            format!("You take {run} for {}.", in_sentence(family)),
        )
    } else {
        ("Covered", "Another family takes a run for you", format!("{family} will take {run}."))
    };
    let item = Item::new(booking.title(), sample, path_of(*negotiation_id), slot.when);
    Upcoming {
        key: format!("{negotiation_id} {state} {}", slot.when.timestamp()),
        at: slot.when,
        reminders: reminders(slot, zone).into(),
        line,
        item: Item { state: state.into(), next_step, ..item },
    }
}
