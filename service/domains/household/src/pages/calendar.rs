//! The week, and where events come from.

use askama::Template;
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, parts};
use chrono::{Datelike, Days, NaiveDate, Weekday};

use super::Frame;
use crate::agenda::{self, Item, Listing};
use crate::results::path_of;
use crate::rules::Activities;
use crate::store::calendars::{self, Calendar};
use crate::store::events;

/// The rest of such a day is only counted.
const ITEMS_A_DAY: usize = 40;
const MOST_COUNTED: usize = 100;

#[derive(Template)]
#[template(path = "week.html")]
struct WeekPage<'a> {
    frame: Frame<'a>,
    monday: NaiveDate,
    today: NaiveDate,
    days: Vec<(NaiveDate, Vec<Item>)>,
    activities: Activities,
    adults: Vec<String>,
}

pub async fn week(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let frame = Frame::of(call, visit).await?;
    let today = frame.zone.wall(call.now).date();
    let monday = day_asked(visit).unwrap_or(today).week(Weekday::Mon).first_day();
    let dates: Vec<_> = monday.iter_days().take(7).collect();
    let listing = |day: &NaiveDate| {
        let [from, to] = [*day, *day + Days::new(1)].map(|day| frame.zone.midnight(day));
        Listing::new(from, to, ITEMS_A_DAY + MOST_COUNTED + 1).showing_skipped(true)
    };
    let mut listings: Vec<_> = dates.iter().map(listing).collect();
    let diary = events::diary(&mut call.tx, frame.household.as_ref(), &[]).await?;
    let activities = diary.activities.clone();
    agenda::fill(&mut call.tx, diary, &mut listings, |_| true).await?;
    let days = dates.into_iter().zip(listings.into_iter().map(Listing::into_items)).collect();
    let adults = events::known_adults(&mut call.tx, frame.household.as_ref()).await?;
    Screen::new("Calendar", &WeekPage { frame, monday, today, days, activities, adults })
}

pub fn day_asked(visit: &Visit) -> Option<NaiveDate> {
    visit.parameter("day").parse().ok().filter(|day: &NaiveDate| (1970..2200).contains(&day.year()))
}

impl WeekPage<'_> {
    /// How many of a day's items are not shown, in words.
    fn unshown(&self, items: &[Item]) -> Option<String> {
        match items.len().saturating_sub(ITEMS_A_DAY) {
            0 => None,
            more @ ..=MOST_COUNTED => Some(more.to_string()),
            _ => Some(format!("over {MOST_COUNTED}")),
        }
    }

    fn neighbours(&self) -> (NaiveDate, NaiveDate) {
        (self.monday - Days::new(7), self.monday + Days::new(7))
    }

    fn hours(&self, item: &Item) -> String {
        let [start, end] = [item.span.0, item.span.1].map(|at| self.frame.zone.wall(at));
        let form = if start.date() == end.date() { "%H:%M" } else { "%a %H:%M" };
        item.day.map_or_else(
            || format!("{}–{}", start.format(form), end.format(form)),
            |_| "All day".into(),
        )
    }

    fn link(&self, item: &Item) -> String {
        let day = self.frame.zone.wall(item.span.0).date();
        let event = item.event_id.map(|id| format!("/household/events/{id}?day={day}"));
        event.or(item.negotiation_id.map(path_of)).unwrap_or_default()
    }
}

impl Activities {
    /// `current` is kept on the list even if an assistant made it up.
    pub(super) fn choices(&self, current: Option<&String>) -> Vec<(String, String)> {
        let mut labels: Vec<&str> = self.labels().chain(["childcare"]).collect();
        labels.extend(current.map(String::as_str).filter(|current| !labels.contains(current)));
        let labels = labels.into_iter().map(|label| (label.to_owned(), label.to_owned()));
        [(String::new(), "Choose for me".into())].into_iter().chain(labels).collect()
    }
}

/// `current` is kept on the list even if it names several.
pub fn adult_choices(known: &[String], current: &str) -> Vec<(String, String)> {
    let is_new = !current.is_empty() && !known.iter().any(|adult| adult == current);
    let names = known.iter().map(String::as_str).chain(is_new.then_some(current));
    [(String::new(), "Everyone".into())]
        .into_iter()
        .chain(names.map(|name| (name.into(), name.into())))
        .collect()
}

pub fn repeats() -> Vec<(String, String)> {
    vec![("none".into(), "Does not repeat".into()), ("weekly".into(), "Every week".into())]
}

#[derive(Template)]
#[template(path = "calendars.html")]
struct SourcesPage<'a> {
    frame: Frame<'a>,
    /// Each with its number of events, in words.
    calendars: Vec<(Calendar, String)>,
    adults: Vec<String>,
}

pub async fn sources(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let sizes = calendars::sizes(&mut call.tx).await?;
    let sized = |calendar: Calendar| {
        let size = sizes
            .iter()
            .find(|(id, _)| *id == Some(calendar.id))
            .and_then(|(_, size)| usize::try_from(*size).ok());
        (calendar, counted(size.unwrap_or_default(), "event"))
    };
    let calendars = calendars::all(&mut call.tx).await?.into_iter().map(sized).collect();
    let frame = Frame::of(call, visit).await?;
    let adults = events::known_adults(&mut call.tx, frame.household.as_ref()).await?;
    Screen::new("Your calendars", &SourcesPage { frame, calendars, adults })
}
