//! A zone that a file defines for itself.

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use super::Reason;
use super::budget::{Budget, ENTRY};
use super::components::Component;
use super::rrule::Repeat;
use super::rule::{Period, Rule};
use super::stamp::{DAY, Stamp};
use super::time_basis::{Time, TimeBasis};
use super::values::{offset, time};

const MOST_RULES: usize = 200;
const MOST_RULES_AT_ONCE: usize = 4;
/// Long enough to hold a yearly change, which wanders by some days.
const OVER_A_YEAR: i64 = 400 * DAY;

/// Offsets are seconds east of UTC.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Before any change.
    offset: i32,
    /// The instant of each single change, in order, and the offset after it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changes: Vec<(Stamp, i32)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    yearly: Vec<Yearly>,
}

/// Its first and last changes are also in `changes`, so it matters only between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Yearly {
    start: Stamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last: Option<Stamp>,
    from: i32,
    to: i32,
    rule: Rule,
}

impl Definition {
    /// From the STANDARD and DAYLIGHT parts of a VTIMEZONE.
    pub fn read(parts: &[Component], budget: &mut Budget) -> Option<Self> {
        let (mut changes, mut yearly) = (Vec::new(), Vec::new());
        for part in parts {
            let from = offset(&part.code("TZOFFSETFROM")?)?;
            let to = offset(&part.code("TZOFFSETTO")?)?;
            let start = time(&part.code("DTSTART")?)?.wall;
            let mut add = |wall: Stamp| changes.push((wall.minus(from.into()), from, to));
            add(start);
            for dates in part.all("RDATE") {
                for date in dates.code().split(',') {
                    budget.spend(ENTRY).ok()?;
                    let date = time(date)?;
                    add(date.wall.plus(if date.clock == TimeBasis::Utc { from.into() } else { 0 }));
                }
            }
            for text in part.all("RRULE") {
                budget.spend(ENTRY * 4).ok()?;
                let rule = Yearly::read(&text.code(), start, from, to, budget)?;
                rule.last.and_then(|last| rule.latest(last)).into_iter().for_each(&mut add);
                yearly.push(rule);
            }
        }
        let at_once = |at| yearly.iter().filter(|rule| rule.applies(at, at)).count();
        if yearly.len() > MOST_RULES
            || yearly.iter().any(|rule| at_once(rule.start) > MOST_RULES_AT_ONCE)
        {
            return None;
        }
        changes.sort_unstable();
        let offset = changes.first()?.1;
        let changes = changes.into_iter().map(|(at, _, to)| (at, to)).collect();
        Some(Self { offset, changes, yearly })
    }

    /// Only what matters between two times, as each series stores its own copy.
    pub fn between(&self, from: Stamp, to: Stamp, budget: &mut Budget) -> Result<Self, Reason> {
        let (from, to) = (from.minus(OVER_A_YEAR), to.plus(OVER_A_YEAR));
        let changes = self.changes.get(self.passed(from)..self.passed(to)).unwrap_or_default();
        let yearly = self.yearly.iter().filter(|rule| rule.applies(from, to));
        budget.spend((changes.len() + yearly.clone().count()).saturating_mul(ENTRY))?;
        Ok(Self {
            offset: self.offset(from).try_into().unwrap_or_default(),
            changes: changes.to_vec(),
            yearly: yearly.cloned().collect(),
        })
    }

    /// A skipped or repeated time takes the offset from before the change.
    pub fn instant(&self, wall: Stamp) -> Stamp {
        let (before, after) = (self.offset(wall.minus(DAY)), self.offset(wall.plus(DAY)));
        let fits = |offset| self.offset(wall.minus(offset)) == offset;
        wall.minus(if before != after && !fits(before) && fits(after) { after } else { before })
    }

    pub fn offset(&self, at: Stamp) -> i64 {
        let single = self.passed(at).checked_sub(1).and_then(|last| self.changes.get(last));
        let yearly = self.yearly.iter().filter_map(|rule| {
            let wall = at.plus(rule.from.into());
            let latest = rule.applies(wall, wall).then(|| rule.latest(wall))??;
            Some((latest.minus(rule.from.into()), rule.to))
        });
        yearly.chain(single.copied()).max().map_or(self.offset, |(_, offset)| offset).into()
    }

    fn passed(&self, at: Stamp) -> usize {
        self.changes.partition_point(|(change, _)| *change <= at)
    }
}

impl Yearly {
    fn read(text: &str, start: Stamp, from: i32, to: i32, budget: &mut Budget) -> Option<Self> {
        let repeat = Repeat::parse(text, start).ok()?;
        let offset = Definition { offset: from, changes: Vec::new(), yearly: Vec::new() };
        let first = Time { wall: start, clock: TimeBasis::Defined(offset.into()) };
        let last = repeat.last(&first, budget).ok()?;
        let mut rule = repeat.rule;
        if rule.every != Rule::each(Period::Year).every || rule.months.len() != 1 {
            return None;
        }
        // The same days, found by looking at one month instead of twelve.
        rule.every.1 = Period::Month;
        let yearly = Self { start, last, from, to, rule };
        (2001..2008).all(|year| yearly.in_year(year).is_some()).then_some(yearly)
    }

    fn applies(&self, from: Stamp, to: Stamp) -> bool {
        self.start <= to && self.last.is_none_or(|last| from <= last)
    }

    fn latest(&self, wall: Stamp) -> Option<Stamp> {
        let day = wall.day();
        let is_to_come = self.rule.months.iter().all(|month| *month > day.month().into());
        let years = [day.year(), day.year() - 1].into_iter().skip(is_to_come.into());
        let changes = years.filter_map(|year| self.in_year(year));
        changes.take_while(|change| *change >= self.start).find(|change| *change <= wall)
    }

    fn in_year(&self, year: i32) -> Option<Stamp> {
        let first =
            NaiveDate::from_ymd_opt(year, (*self.rule.months.first()?).try_into().ok()?, 1)?;
        let last = first.with_day(first.num_days_in_month().into())?;
        self.rule.days(first, first, last).next().map(|day| self.start.on(day))
    }
}
