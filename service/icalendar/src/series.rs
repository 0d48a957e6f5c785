//! One event with its repeats and exceptions. This is stored, so its serialized form must last.

use carryover_time::Zone;
use chrono::{Datelike, NaiveDate, NaiveDateTime, Timelike};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Timestamp;
use super::rule::{Period, Rule, is_default};
use super::stamp::{DAY, Stamp};
use super::time_basis::TimeBasis;
use super::values::title;

/// Expansion looks back by an event's length, so that of a repeating one is capped.
pub const LONGEST_REPEATING: i64 = 366 * DAY;
const SEARCH_FOR_FIRST: i64 = 10 * 366 * DAY;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub(super) title: String,
    pub(super) span: Span,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) free: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) rule: Option<Rule>,
    /// The rule starts nothing after this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) last: Option<Stamp>,
    /// Sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) skipped: Vec<Stamp>,
    /// Sorted by `of`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) singles: Vec<Single>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub start: Stamp,
    pub clock: TimeBasis,
    /// Length on the wall clock, by which a day may have 23 hours.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wall_seconds: i64,
    /// Elapsed length, on top of that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: i64,
}

/// An added or changed occurrence. It replaces any that the rule gives at `of`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Single {
    /// The original start, on the series' clock.
    pub of: Stamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub span: Span,
    #[serde(default, skip_serializing_if = "is_default")]
    pub free: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Day(NaiveDate),
    Floating(NaiveDateTime),
    Fixed(Timestamp),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Occurrence {
    /// The original start on the series' own clock, such as `20260202T100000` or `20260202`.
    pub key: String,
    pub title: String,
    pub start: Timestamp,
    pub end: Timestamp,
    /// The first day, when all-day.
    pub day: Option<NaiveDate>,
    pub is_busy: bool,
}

impl Series {
    /// A `Fixed` start repeats in UTC; one that keeps the household's wall time is `Floating`.
    pub fn typed(title: String, start: Start, minutes: u32, weekly: bool) -> Self {
        let seconds =
            (i64::from(minutes) * 60).min(if weekly { LONGEST_REPEATING } else { i64::MAX });
        let timed = |start, clock| Span { start, clock, wall_seconds: 0, seconds };
        let span = match start {
            Start::Day(day) => Span::days(day.into(), seconds),
            Start::Floating(wall) => timed(wall.into(), TimeBasis::Floating),
            Start::Fixed(at) => timed(at.into(), TimeBasis::Utc),
        };
        let rule = weekly.then(|| Rule::each(Period::Week).starting(span.start.day()));
        Self { rule, ..Self::once(self::title(&title), span, false) }
    }

    pub(super) fn once(title: String, span: Span, free: bool) -> Self {
        Self { title, span, free, rule: None, last: None, skipped: Vec::new(), singles: Vec::new() }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// Of the first occurrence that still takes place.
    pub fn start(&self, zone: &Zone) -> Start {
        let Span { start, clock, .. } = &self.span;
        let regular = self.regular(*start, start.plus(SEARCH_FOR_FIRST)).take(1);
        let (wall, clock) = regular
            .map(|wall| (wall, clock))
            .chain(self.singles.iter().map(|single| (single.span.start, &single.span.clock)))
            .min_by_key(|(wall, clock)| clock.instant(*wall, zone))
            .unwrap_or((*start, clock));
        match clock {
            TimeBasis::Day => Start::Day(wall.day()),
            TimeBasis::Floating => Start::Floating(wall.wall()),
            _ => Start::Fixed(clock.utc(wall).utc()),
        }
    }

    pub fn minutes(&self) -> u32 {
        u32::try_from(self.span.length().unsigned_abs().div_ceil(60)).unwrap_or(u32::MAX)
    }

    pub fn repeats(&self) -> bool {
        self.rule.is_some() || self.singles.iter().any(|single| single.of != self.span.start)
    }

    /// Every occurrence lies inside, whatever the household's zone. None means no end.
    pub fn bounds(&self) -> (Timestamp, Option<Timestamp>) {
        let spans = || self.singles.iter().map(|single| &single.span);
        let first = spans().map(|span| span.start).fold(self.span.start, Stamp::min);
        let last = if self.rule.is_some() { self.last } else { Some(self.span.start) };
        let end = last.map(|last| {
            let regular = last.max(self.span.start).plus(self.span.length());
            spans().map(|span| span.start.plus(span.length())).fold(regular, Stamp::max)
        });
        // No clock is a day from UTC.
        (first.minus(DAY).utc(), end.map(|end| end.plus(DAY).utc()))
    }

    /// Whether all its occurrences are alike, but for their day.
    pub fn is_uniform(&self) -> bool {
        self.singles.is_empty()
    }

    /// All that overlap `[from, to)`, or have no length and start in it, in order. Each is worked
    /// out only when it is asked for.
    pub fn occurrences(
        &self,
        zone: &Zone,
        from: Timestamp,
        to: Timestamp,
    ) -> impl Iterator<Item = Occurrence> {
        self.occurrences_since(zone, Timestamp::MIN_UTC, from, to)
    }

    /// Those of them that start no earlier than `since`.
    pub fn occurrences_since(
        &self,
        zone: &Zone,
        since: Timestamp,
        from: Timestamp,
        to: Timestamp,
    ) -> impl Iterator<Item = Occurrence> {
        let earliest =
            move |span: &Span| Stamp::from(from).minus(span.length()).max(since.into()).minus(DAY);
        let latest = Stamp::from(to).plus(DAY);
        let place = move |of, wall, span: &Span, title: &str, free: bool| {
            let (start, end) = span.at(wall, zone);
            let overlaps = from < to && start < to && (end > from || start >= from);
            (overlaps && start >= since).then(|| Occurrence {
                key: self.key(of),
                title: title.to_owned(),
                start,
                end,
                day: (span.clock == TimeBasis::Day).then(|| wall.day()),
                is_busy: !free,
            })
        };
        let regular = self
            .regular(earliest(&self.span), latest)
            .filter_map(move |wall| place(wall, wall, &self.span, &self.title, self.free));
        let singles = self
            .singles
            .iter()
            .filter(|single| (earliest(&single.span)..=latest).contains(&single.span.start))
            .filter_map(|Single { of, title, span, free }| {
                place(*of, span.start, span, title.as_ref().unwrap_or(&self.title), *free)
            });
        let order = |one: &Occurrence, other: &Occurrence| {
            (one.start, &one.key).cmp(&(other.start, &other.key))
        };
        regular.merge_by(singles.sorted_by(order), move |one, other| order(one, other).is_le())
    }

    /// The unchanged starts between two wall times. The first counts even if the rule misses it.
    pub(super) fn regular(&self, from: Stamp, to: Stamp) -> impl Iterator<Item = Stamp> {
        let first = self.span.start;
        let last = self.last.map_or(to, |last| last.min(to));
        let repeats = self
            .rule
            .iter()
            .flat_map(move |rule| rule.days(first.day(), from.day(), last.day()))
            .map(move |day| first.on(day))
            .filter(move |wall| first < *wall && *wall <= last);
        std::iter::once(first).chain(repeats).filter(move |wall| {
            (from..=to).contains(wall)
                && self.skipped.binary_search(wall).is_err()
                && self.singles.binary_search_by_key(wall, |single| single.of).is_err()
        })
    }

    fn key(&self, of: Stamp) -> String {
        let at = of.wall();
        let day = at.year() * 10_000 + (at.month() * 100 + at.day()).cast_signed();
        if self.span.clock == TimeBasis::Day {
            format!("{day:08}")
        } else {
            format!("{day:08}T{:06}", at.hour() * 10_000 + at.minute() * 100 + at.second())
        }
    }
}

impl Span {
    /// Rounded up to whole days, and at least one.
    pub fn days(start: Stamp, seconds: i64) -> Self {
        let wall_seconds = (seconds.saturating_add(DAY - 1) / DAY).max(1) * DAY;
        Self { start: start.midnight(), clock: TimeBasis::Day, wall_seconds, seconds: 0 }
    }

    pub fn length(&self) -> i64 {
        self.wall_seconds.saturating_add(self.seconds)
    }

    /// Start and end, were it to start at this wall time.
    pub fn at(&self, wall: Stamp, zone: &Zone) -> (Timestamp, Timestamp) {
        let start = self.clock.instant(wall, zone);
        let end = match self.wall_seconds {
            0 => start,
            seconds => self.clock.instant(wall.plus(seconds), zone),
        };
        (start.utc(), end.plus(self.seconds).max(start).utc())
    }
}
