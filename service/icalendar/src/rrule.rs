//! Reads the text of an RRULE.

use std::collections::BTreeSet;

use chrono::Timelike;

use super::Reason;
use super::budget::Budget;
use super::rule::{Period, Rule};
use super::stamp::{DAY, Stamp};
use super::time_basis::{Time, TimeBasis};
use super::values::{excerpt, time};

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const MOST_IN_A_LIST: usize = 64;

pub struct Repeat {
    pub rule: Rule,
    count: Option<u64>,
    until: Option<Time>,
}

pub fn is_too_frequent(text: &str) -> bool {
    text.split(';').any(|part| matches!(part, "FREQ=SECONDLY" | "FREQ=MINUTELY"))
}

impl Repeat {
    /// `text` is in upper case, without spaces.
    pub fn parse(text: &str, start: Stamp) -> Result<Self, Reason> {
        let mut repeat = Self { rule: Rule::each(Period::Day), count: None, until: None };
        let mut seen = BTreeSet::new();
        for part in text.split(';').filter(|part| !part.is_empty() && !part.starts_with("X-")) {
            part.split_once('=')
                .filter(|(name, _)| seen.insert(*name))
                .and_then(|(name, value)| repeat.take(name, value, start))
                .ok_or_else(|| unsupported(part))?;
        }
        let rule = &repeat.rule;
        let has_ordinals = rule.weekdays.iter().any(|(place, _)| *place != 0);
        let is_meaningless = match rule.every.1 {
            Period::Day => has_ordinals,
            Period::Week => has_ordinals || !rule.month_days.is_empty(),
            Period::Month | Period::Year => false,
        };
        if is_meaningless || !seen.contains("FREQ") {
            return Err(unsupported(text));
        }
        Ok(Self { rule: repeat.rule.starting(start.day()), ..repeat })
    }

    fn take(&mut self, name: &str, value: &str, start: Stamp) -> Option<()> {
        let rule = &mut self.rule;
        // Some apps spell out the start's own time of day, which changes nothing.
        let restates = |part: u32| (value.parse() == Ok(part)).then_some(());
        match name {
            "FREQ" => rule.every.1 = period(value)?,
            "INTERVAL" => rule.every.0 = value.parse().ok()?,
            "COUNT" => self.count = Some(value.parse().ok().filter(|count| *count > 0)?),
            "UNTIL" => self.until = Some(time(value)?),
            "WKST" => rule.week_start = weekday(value)?,
            "BYDAY" => rule.weekdays = list(value, placed_weekday)?,
            "BYMONTHDAY" => rule.month_days = list(value, |day| place(day, 31))?,
            "BYMONTH" => rule.months = list(value, |month| place(month, 12).filter(|n| *n > 0))?,
            "BYSETPOS" => rule.places = list(value, |text| place(text, 366))?,
            "BYHOUR" => restates(start.wall().hour())?,
            "BYMINUTE" => restates(start.wall().minute())?,
            "BYSECOND" => restates(start.wall().second())?,
            _ => return None,
        }
        Some(())
    }

    /// The latest wall time at which an occurrence may start, so that nothing is counted later.
    pub fn last(&self, start: &Time, budget: &mut Budget) -> Result<Option<Stamp>, Reason> {
        let counted = match self.count {
            Some(count) => self.rule.last_of(start.wall.day(), count, budget)?,
            None => None,
        };
        let dated = self.until.as_ref().map(|until| last_until(until, start));
        Ok(counted.map(|day| start.wall.on(day)).into_iter().chain(dated).min())
    }
}

fn last_until(until: &Time, start: &Time) -> Stamp {
    match (&until.clock, &start.clock) {
        (TimeBasis::Day, _) => start.wall.on(until.wall.day()),
        // Apps write either the last day's final second or its midnight.
        (TimeBasis::Utc, TimeBasis::Day) if until.wall.wall().second() == 59 => {
            local_day(until.wall.plus(1)).minus(DAY)
        }
        (TimeBasis::Utc, TimeBasis::Day) => local_day(until.wall),
        _ => until.on(&start.clock),
    }
}

/// The day whose midnight, in an unnamed zone from Hawaii to New Zealand, is this UTC time.
pub fn local_day(utc: Stamp) -> Stamp {
    utc.plus(14 * 3_600 - 1).midnight()
}

fn unsupported(part: &str) -> Reason {
    format!("It repeats in a way that Carryover cannot follow ({}).", excerpt(part))
}

fn period(text: &str) -> Option<Period> {
    match text {
        "DAILY" => Some(Period::Day),
        "WEEKLY" => Some(Period::Week),
        "MONTHLY" => Some(Period::Month),
        "YEARLY" => Some(Period::Year),
        _ => None,
    }
}

fn list<T: Ord>(text: &str, item: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let items: BTreeSet<T> = text.split(',').map(item).collect::<Option<_>>()?;
    (items.len() <= MOST_IN_A_LIST).then(|| items.into_iter().collect())
}

fn placed_weekday(text: &str) -> Option<(i64, u32)> {
    let (nth, name) = text.split_at_checked(text.len().checked_sub(2)?)?;
    Some((if nth.is_empty() { 0 } else { place(nth, 53)? }, weekday(name)?))
}

fn weekday(text: &str) -> Option<u32> {
    WEEKDAYS.iter().position(|name| *name == text)?.try_into().ok()
}

fn place(text: &str, most: i64) -> Option<i64> {
    text.parse().ok().filter(|place| *place != 0 && (-most..=most).contains(place))
}
