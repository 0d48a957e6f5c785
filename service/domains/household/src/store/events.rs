//! The household's own events, and the diary that is made from them.

use std::sync::Arc;

use between_protocol::Handover;
use carryover_icalendar::{MOST_EVENTS, Occurrence, Series};
use carryover_kernel::text::match_key;
use carryover_kernel::{Refusal, Result, Sql, Timestamp, Tx, Zone};
use chrono::NaiveDate;
use itertools::Itertools;
use sqlx::types::Json;

use super::home::Household;
use super::negotiations;
use crate::rules::{Activities, Diary, Entry, EventId, Window, adults_in};
use crate::store::calendars::CalendarId;

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Event {
    pub id: EventId,
    /// `None` for one that was typed in.
    pub calendar_id: Option<CalendarId>,
    #[sqlx(json)]
    pub series: Series,
    pub adult: Option<String>,
    pub task_label: Option<String>,
    pub tradeable: bool,
    pub can_take_extra: bool,
    /// Days on which the owner has left it out, whatever time it then has.
    pub skipped: Vec<NaiveDate>,
    pub sample: bool,
    #[sqlx(json(nullable))]
    pub handover: Option<Arc<Handover>>,
}

macro_rules! select_events_where {
    ($rest:literal) => {
        concat!(
            "SELECT id, calendar_id, series, adult, task_label, tradeable, can_take_extra, skipped, sample, handover
             FROM household_events WHERE workspace_id = $1 AND ",
            $rest
        )
    };
}

impl Event {
    pub fn typed(series: Series) -> Self {
        Self {
            id: EventId::generate(),
            calendar_id: None,
            series,
            adult: None,
            task_label: None,
            tradeable: false,
            can_take_extra: false,
            skipped: Vec::new(),
            sample: false,
            handover: None,
        }
    }

    pub fn entries(
        &self,
        zone: &Zone,
        from: Timestamp,
        to: Timestamp,
    ) -> impl Iterator<Item = Entry> {
        self.entries_since(zone, Timestamp::MIN_UTC, from, to)
    }

    /// Those that touch `[from, to)` and start no earlier than `since`, in order and only as asked for.
    pub fn entries_since(
        &self,
        zone: &Zone,
        since: Timestamp,
        from: Timestamp,
        to: Timestamp,
    ) -> impl Iterator<Item = Entry> {
        let occurrences = self.series.occurrences_since(zone, since, from, to);
        occurrences.filter(|each| !self.skips(each, zone)).map(|each| self.entry(each))
    }

    pub fn skips(&self, occurrence: &Occurrence, zone: &Zone) -> bool {
        self.skipped.contains(&zone.wall(occurrence.start).date())
    }

    pub fn entry(&self, occurrence: Occurrence) -> Entry {
        Entry {
            event_id: self.id,
            occurrence,
            adult: self.adult.clone(),
            task_label: self.task_label.clone(),
            tradeable: self.tradeable,
            can_take_extra: self.can_take_extra,
            handover: self.handover.clone(),
        }
    }

    /// What the rules need of it for that window. Those that began earlier matter only by keeping
    /// someone busy, and for that one is as good as many that are alike.
    pub fn entries_for(&self, zone: &Zone, window: &Window) -> Vec<Entry> {
        let Window { from, to, scope } = *window;
        if !scope.includes(self.id, self.tradeable) {
            return Vec::new();
        }
        let begun = self.entries(zone, from, to).take_while(|it| it.occurrence.start < from);
        let begun = begun.take(if self.series.is_uniform() { 1 } else { usize::MAX });
        let begun = begun.unique_by(|it| (it.occurrence.title.clone(), it.occurrence.is_busy));
        begun.chain(self.entries_since(zone, from, from, to)).collect()
    }
}

pub async fn get(tx: &mut Tx, id: EventId) -> Result<Event> {
    let event = tx.optional(Sql::new(select_events_where!("id = $2")).bind(id)).await?;
    event.ok_or_else(|| Refusal::not_found("event").advising("list_calendar gives the ids."))
}

/// Those of them that still exist.
pub async fn among(tx: &mut Tx, ids: Vec<EventId>) -> Result<Vec<Event>> {
    tx.all(
        Sql::new(select_events_where!("id = ANY ($2)"))
            .bind_many(ids.iter().map(|id| id.uuid()).collect()),
    )
    .await
}

/// Each that may have an occurrence in that stretch of time. They are too many to hold at once.
pub async fn for_each_around(
    tx: &mut Tx,
    (from, to): (Timestamp, Timestamp),
    take: impl FnMut(Event) + Send,
) -> Result<()> {
    let query = Sql::new(select_events_where!("ends_at >= $2 AND starts_at < $3"));
    tx.for_each(query.bind(from).bind(to), take).await
}

pub async fn count(tx: &mut Tx) -> Result<usize> {
    tx.count(Sql::new("SELECT count(*) FROM household_events WHERE workspace_id = $1")).await
}

pub fn check_room_for(total: usize) -> Result<()> {
    if total <= MOST_EVENTS {
        return Ok(());
    }
    Err(Refusal::limit_reached(
        MOST_EVENTS,
        "A household's calendars hold at most 20,000 events in all, so nothing was changed.",
    ))
}

pub fn save(tx: &mut Tx, event: &Event) {
    let Event {
        id,
        series,
        adult,
        task_label,
        tradeable,
        can_take_extra,
        skipped,
        sample,
        handover,
        ..
    } = event.clone();
    let (starts_at, ends_at) = bounds(&series);
    let upsert = Sql::new(
        "INSERT INTO household_events (workspace_id, id, series, starts_at, ends_at, adult, task_label, tradeable,
                                       can_take_extra, skipped, sample, handover)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
         ON CONFLICT (workspace_id, id) DO UPDATE
         SET series = $3, starts_at = $4, ends_at = $5, adult = $6, task_label = $7, tradeable = $8,
             can_take_extra = $9, skipped = $10, handover = $12",
    );
    let upsert = upsert
        .bind(id)
        .bind(Json(series))
        .bind(starts_at)
        .bind(ends_at)
        .bind(adult)
        .bind(task_label);
    let upsert = upsert.bind(tradeable).bind(can_take_extra).bind(skipped).bind(sample);
    tx.stage(upsert.bind(handover.map(Json)));
}

pub fn delete(tx: &mut Tx, id: EventId) {
    tx.stage(Sql::new("DELETE FROM household_events WHERE workspace_id = $1 AND id = $2").bind(id));
}

pub fn delete_samples(tx: &mut Tx) {
    tx.stage(Sql::new("DELETE FROM household_events WHERE workspace_id = $1 AND sample"));
}

pub(super) fn bounds(series: &Series) -> (Timestamp, Timestamp) {
    let (start, end) = series.bounds();
    (start, end.unwrap_or(Timestamp::MAX_UTC))
}

/// The calendar as far as it touches those windows.
pub async fn diary(
    tx: &mut Tx,
    household: Option<&Household>,
    windows: &[Window],
) -> Result<Diary> {
    let listed =
        |list: fn(&Household) -> &Vec<String>| household.map(list).into_iter().flatten().cloned();
    let mut diary = Diary {
        zone: tx.zone().await?,
        activities: Activities(
            listed(|home| &home.activities).filter_map(|label| label.try_into().ok()).collect(),
        ),
        unavailable: listed(|home| &home.unavailable)
            .filter_map(|hours| hours.parse().ok())
            .collect(),
        adults: each_adult(listed(|home| &home.adults)),
        entries: Vec::new(),
        bookings: Vec::new(),
    };
    let Some((from, to)) = Window::around(windows) else { return Ok(diary) };

    let windows: Vec<_> = windows.iter().unique().collect();
    let Diary { entries, zone, .. } = &mut diary;
    let take =
        |event: Event| entries.extend(windows.iter().flat_map(|it| event.entries_for(zone, it)));
    for_each_around(tx, (from, to), take).await?;
    diary.entries.sort_by_key(|entry| (entry.occurrence.start, entry.event_id.uuid()));
    diary.entries.dedup();
    diary.adults.extend(adults(tx).await?);
    diary.bookings = negotiations::bookings(tx, from, to).await?;
    Ok(diary)
}

/// Everyone that an event names.
pub async fn adults(tx: &mut Tx) -> Result<Vec<String>> {
    let query = "SELECT DISTINCT adult FROM household_events WHERE workspace_id = $1 AND adult IS NOT NULL ORDER BY 1";
    tx.values(Sql::new(query)).await.map(each_adult)
}

/// Everyone who can drive: those in the rules, and then those that an event names.
pub async fn known_adults(tx: &mut Tx, household: Option<&Household>) -> Result<Vec<String>> {
    let listed = household.into_iter().flat_map(|household| household.adults.clone());
    Ok(each_adult(listed.chain(adults(tx).await?)))
}

fn each_adult(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let names = |text: String| adults_in(&text).map(str::to_owned).collect_vec();
    texts.into_iter().flat_map(names).unique_by(|name| match_key(name)).collect()
}

/// What the household's cards most often say, of the details that are not particular to one event.
pub async fn usual_handover(tx: &mut Tx) -> Result<Handover> {
    let query = "SELECT jsonb_strip_nulls(jsonb_build_object(
                     'children', mode() WITHIN GROUP (ORDER BY handover ->> 'children'),
                     'bring_to', mode() WITHIN GROUP (ORDER BY handover ->> 'bring_to'),
                     'phone', mode() WITHIN GROUP (ORDER BY handover ->> 'phone')))
                 FROM household_events WHERE workspace_id = $1 AND handover IS NOT NULL";
    Ok(tx.value(Sql::new(query)).await?.map(|Json(usual)| usual).unwrap_or_default())
}
