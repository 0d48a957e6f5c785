//! Builds one series from an event and the events that change its occurrences.

use std::collections::{BTreeMap, BTreeSet};

use carryover_time::Zone;

use super::Reason;
use super::budget::{Budget, ENTRY};
use super::event::{Event, lasting, like, parse, span, until};
use super::rrule::{Repeat, local_day};
use super::series::{LONGEST_REPEATING, Series, Single, Span};
use super::stamp::{DAY, Stamp};
use super::time_basis::{Time, TimeBasis};
use super::values::title;

const MOST_OVERLAPPING: usize = 31;

pub struct Draft {
    series: Series,
    skipped: BTreeSet<Stamp>,
    singles: BTreeMap<Stamp, Single>,
}

impl Draft {
    pub fn of(event: Event, budget: &mut Budget) -> Result<Self, Reason> {
        let start = event.start()?.ok_or("It has no start.")?;
        let mut draft = Self::at(event, &start, event.span(&start)?);
        if let Some(text) = rule_text(event)? {
            draft.repeat(event, &text, start, budget)?;
        }
        draft.add_dates(event, budget)?;
        draft.skip_dates(event, budget)?;
        Ok(draft)
    }

    /// For someone invited to some occurrences only, whose file lacks the series itself.
    pub fn around(change: Event) -> Result<Self, Reason> {
        let original = change.settle(original_start(change)?)?;
        let start = change.start()?.unwrap_or_else(|| original.clone());
        let length = change.span(&start)?.map(|span| like(&original, &span));
        Ok(Self::at(change, &original, length))
    }

    fn at(event: Event, start: &Time, length: Option<Span>) -> Self {
        let title = event.title().unwrap_or_else(|| title(""));
        let series =
            Series::once(title, length.unwrap_or_else(|| span(start, 0, 0)), event.is_free());
        Self { series, skipped: BTreeSet::new(), singles: BTreeMap::new() }
    }

    fn repeat(
        &mut self,
        event: Event,
        text: &str,
        start: Time,
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        let start = at_home(event, text, &start).unwrap_or(start);
        let repeat = Repeat::parse(text, start.wall)?;
        let (first, length) = (start.wall.day(), self.series.span.length());
        let year_on = start.wall.plus(LONGEST_REPEATING).day();
        let piles_up = length > MOST_OVERLAPPING as i64 * DAY
            && repeat.rule.days(first, first, year_on).count() > MOST_OVERLAPPING;
        if piles_up || length > LONGEST_REPEATING {
            return Err("It lasts too long for an event that repeats so often.".into());
        }
        self.series.last = repeat.last(&start, budget)?;
        self.series.span = like(&start, &self.series.span);
        self.series.rule = Some(repeat.rule);
        Ok(())
    }

    fn add_dates(&mut self, event: Event, budget: &mut Budget) -> Result<(), Reason> {
        for line in event.source.all("RDATE") {
            let clock = event.clock(line);
            for code in line.code().split_terminator(',') {
                budget.spend(ENTRY * 2)?;
                let (start, end) = code.split_once('/').unwrap_or((code, ""));
                let mut start = parse(start, &clock)?;
                let of = self.original(&start);
                if !start.clock.is_fixed() || self.series.span.clock == TimeBasis::Day {
                    start = Time { wall: of, clock: self.series.span.clock.clone() };
                }
                let span = match end {
                    "" => like(&start, &self.series.span),
                    length if length.contains('P') => lasting(&start, length)?,
                    end => until(&start, &parse(end, &clock)?)?,
                };
                let single = Single { of, title: None, span: alone(span), free: self.series.free };
                self.singles.insert(of, single);
            }
        }
        Ok(())
    }

    fn skip_dates(&mut self, event: Event, budget: &mut Budget) -> Result<(), Reason> {
        for line in event.source.all("EXDATE") {
            let clock = event.clock(line);
            for code in line.code().split_terminator(',') {
                let date = parse(code, &clock)?;
                budget.spend(ENTRY)?;
                self.skip(self.original(&date));
            }
        }
        Ok(())
    }

    /// Whether the series still has the occurrence that a change is to. Ask before any is applied.
    pub fn has_original_of(&self, change: Event) -> bool {
        let Ok(named) = original_start(change) else { return true };
        let of = self.original(&named);
        let is_regular = || self.series.regular(of, of).next().is_some();
        !self.skipped.contains(&of) && (self.singles.contains_key(&of) || is_regular())
    }

    /// A later change to the same occurrence replaces an earlier one. One that cannot be read takes
    /// its date out, since that is known not to be as the rule has it.
    pub fn change(&mut self, change: Event) -> Result<(), Reason> {
        let of = self.original(&original_start(change)?);
        if change.source.get("RECURRENCE-ID").is_some_and(|id| id.parameter("RANGE").is_some()) {
            // Seeming busy for nothing does less harm than offering help while busy.
            return Err("It has a change to “this and following” dates, which Carryover cannot \
                        follow. Its usual dates stay."
                .into());
        }
        if change.is_cancelled() {
            self.skip(of);
            return Ok(());
        }
        self.replace(of, change).map_err(|reason| {
            self.skip(of);
            format!("Its change to {} is left out. {reason}", of.day().format("%-d %B %Y"))
        })
    }

    fn replace(&mut self, of: Stamp, change: Event) -> Result<(), Reason> {
        let usual = &self.series.span;
        let start = change.start()?.unwrap_or(Time { wall: of, clock: usual.clock.clone() });
        let span = alone(change.span(&start)?.unwrap_or_else(|| like(&start, usual)));
        let title = change.title().filter(|title| *title != self.series.title);
        self.singles.insert(of, Single { of, title, span, free: change.is_free() });
        Ok(())
    }

    fn skip(&mut self, of: Stamp) {
        self.singles.remove(&of);
        self.skipped.insert(of);
    }

    /// The start that a date names, on the series' clock, however the file wrote it.
    fn original(&self, named: &Time) -> Stamp {
        let Span { start, clock, .. } = &self.series.span;
        match (&named.clock, clock) {
            (TimeBasis::Utc, TimeBasis::Day) => local_day(named.wall),
            (TimeBasis::Day, _) | (_, TimeBasis::Day) => start.on(named.wall.day()),
            _ => {
                // A start in the hour that the clocks skip comes back from UTC an hour late.
                let wall = named.on(clock);
                let usual = start.on(wall.day());
                let is_usual = wall != usual
                    && wall != named.wall
                    && clock.utc(usual) == named.clock.utc(named.wall);
                if is_usual { usual } else { wall }
            }
        }
    }

    /// None when all of it was cancelled.
    pub fn finish(self, budget: &mut Budget) -> Result<Option<Series>, Reason> {
        let Self { mut series, skipped, singles } = self;
        let start = series.span.start;
        if series.rule.is_none() && singles.is_empty() && skipped.contains(&start) {
            return Ok(None);
        }
        if let TimeBasis::Defined(whole) = &series.span.clock {
            let last = series.rule.as_ref().map_or(start, |_| series.last.unwrap_or(Stamp::LAST));
            let part = whole.between(start, last.max(start).plus(series.span.length()), budget)?;
            series.span.clock = TimeBasis::Defined(part.into());
        }
        series.skipped = skipped.into_iter().collect();
        series.singles = singles.into_values().collect();
        Ok(Some(series))
    }
}

fn rule_text(event: Event) -> Result<Option<String>, Reason> {
    let mut rules: BTreeSet<_> = event.source.all("RRULE").map(|line| line.code()).collect();
    if rules.len() > 1 || event.source.get("EXRULE").is_some() {
        return Err("It has more than one repeat rule, which Carryover cannot follow.".into());
    }
    Ok(rules.pop_first())
}

/// A series written in UTC keeps the wall time of the calendar's zone, unless its rule names days
/// that only fit the start in UTC.
fn at_home(event: Event, text: &str, start: &Time) -> Option<Time> {
    let clock = event.zones.home().filter(|_| start.clock == TimeBasis::Utc)?.ok()?;
    let wall = start.on(&clock);
    let day = wall.day();
    let fits = day == start.wall.day()
        || Repeat::parse(text, wall).ok()?.rule.days(day, day, day).next().is_some();
    (fits && clock.utc(wall) == start.wall).then_some(Time { wall, clock })
}

fn original_start(change: Event) -> Result<Time, Reason> {
    Ok(change.time("RECURRENCE-ID")?.ok_or("It does not say which date it changes.")?)
}

/// One occurrence needs no copy of a zone definition.
fn alone(span: Span) -> Span {
    if !matches!(span.clock, TimeBasis::Defined(_)) {
        return span;
    }
    let (start, end) = span.at(span.start, &Zone::named(None));
    let seconds = Stamp::from(end).since(start.into());
    Span { start: start.into(), clock: TimeBasis::Utc, wall_seconds: 0, seconds }
}
