//! Keeping the family's notices true, and what it has coming up.

use between_protocol::Slot;
use carryover_kernel::notices::{self, Notice, NoticeKind};
use carryover_kernel::{Result, Timestamp, Tx, Zone};
use carryover_view::{Item, Upcoming};
use chrono::{NaiveTime, TimeDelta};

use super::results::path_of;
use super::rules::notices::{KINDS, Situation, own_runs, promised};
use super::rules::{Binding, in_sentence, words_for};
use super::store::calendars::Calendar;
use super::store::{events, home, negotiations};

pub static UNREAD: NoticeKind = NoticeKind { domain: "household", name: "subscription_failing" };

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
    let mut diary = events::diary(tx, Some(&household), &promised(negotiations)).await?;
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
    let mut deals = negotiations::bindings(tx, from, to).await?;
    deals.retain(|deal| deal.is_agreed);
    if deals.is_empty() {
        return Ok(Vec::new());
    }
    let (zone, sample) = (tx.zone().await?, home::get(tx).await?.sample);
    let mut runs: Vec<_> = deals.iter().flat_map(|deal| runs_of(deal, &zone, sample)).collect();
    runs.retain(|run| from < run.at && run.at <= to);
    Ok(runs)
}

fn runs_of(deal: &Binding, zone: &Zone, sample: bool) -> Vec<Upcoming> {
    let family = in_sentence(&deal.family);
    let run = |slot: &Slot, title: &str, state: &'static str, line, next_step| {
        let item = Item::new(title, sample, path_of(deal.negotiation_id), slot.when);
        Upcoming {
            key: format!("{} {state}", deal.negotiation_id),
            at: slot.when,
            reminders: reminders(slot, zone).into(),
            line,
            item: Item { state: state.into(), next_step, ..item },
        }
    };
    let ours = deal.we_take.iter().map(|slot| {
        let text = format!("You take {} for {family}.", words_for(slot, zone));
        run(
            slot,
            &deal.title_of_our_run(slot),
            "You take it",
            "You take a run for another family",
            text,
        )
    });
    let theirs = deal.they_take.iter().map(|(slot, event)| {
        let text = format!("{} will take {}.", deal.family, words_for(slot, zone));
        run(slot, &event.title, "Covered", "Another family takes a run for you", text)
    });
    ours.chain(theirs).collect()
}
