//! The days on which a repeat rule falls. Any period can be reached without walking to it.

use std::num::NonZeroU32;

use chrono::{Datelike, Days, NaiveDate};
use serde::{Deserialize, Serialize};

use super::Reason;
use super::budget::Budget;
use super::stamp::{DAY, Stamp};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Day,
    Week,
    Month,
    Year,
}

/// Lists are sorted, and an empty one allows everything. Negative places count from the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub every: (NonZeroU32, Period),
    /// The place in the month or year (0 for any), and the weekday (0 for Monday).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weekdays: Vec<(i64, u32)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub month_days: Vec<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub months: Vec<i64>,
    /// Which of a period's matching days to keep.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub week_start: u32,
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Rule {
    pub fn each(period: Period) -> Self {
        Self {
            every: (NonZeroU32::MIN, period),
            weekdays: Vec::new(),
            month_days: Vec::new(),
            months: Vec::new(),
            places: Vec::new(),
            week_start: 0,
        }
    }

    /// Takes from the first day whatever the rule leaves unsaid.
    pub fn starting(mut self, first: NaiveDate) -> Self {
        if self.weekdays.is_empty() && self.month_days.is_empty() {
            match self.every.1 {
                Period::Day => {}
                Period::Week => self.weekdays.push((0, first.weekday().num_days_from_monday())),
                Period::Month | Period::Year => self.month_days.push(first.day().into()),
            }
            if self.every.1 == Period::Year && self.months.is_empty() {
                self.months.push(first.month().into());
            }
        }
        self
    }

    /// From `from` to `to` inclusive, for a series that began on `first`.
    pub fn days(
        &self,
        first: NaiveDate,
        from: NaiveDate,
        to: NaiveDate,
    ) -> impl Iterator<Item = NaiveDate> {
        self.periods(first, from, to).flat_map(move |period| self.days_in(period, from, to))
    }

    /// The day of the last of `count` occurrences, of which `first` is always one. None when that
    /// is after the year 9999.
    pub fn last_of(
        &self,
        first: NaiveDate,
        count: u64,
        budget: &mut Budget,
    ) -> Result<Option<NaiveDate>, Reason> {
        let mut left = i64::try_from(count).unwrap_or(i64::MAX).saturating_sub(1);
        if left <= 0 {
            return Ok(Some(first));
        }
        if left > Stamp::LAST.since(first.into()) / DAY {
            return Ok(None);
        }
        let mut from = Stamp::from(first).plus(DAY);
        if let Some(cycle) = self.cycle() {
            let in_each = self.days(first, from.day(), from.plus(cycle - DAY).day()).count() as i64;
            let Some(cycles) = (left - 1).checked_div(in_each) else { return Ok(Some(first)) };
            from = from.plus(cycles.saturating_mul(cycle));
            left -= cycles * in_each;
        }
        let (from, to) = (from.day(), Stamp::LAST.day());
        for period in self.periods(first, from, to) {
            budget.spend(self.cost_of_a_period())?;
            for day in self.days_in(period, from, to) {
                left -= 1;
                if left == 0 {
                    return Ok(Some(day));
                }
            }
        }
        Ok(None)
    }

    /// The seconds after which the pattern recurs, when months play no part in it.
    fn cycle(&self) -> Option<i64> {
        let is_even = matches!(self.every.1, Period::Day | Period::Week)
            && self.months.is_empty()
            && self.month_days.is_empty();
        is_even.then(|| i64::from(self.every.0.get()) * 7 * DAY)
    }

    fn cost_of_a_period(&self) -> usize {
        match self.every.1 {
            Period::Day => 4,
            Period::Week => 10,
            Period::Month => 31,
            Period::Year => 366,
        }
    }

    fn periods(
        &self,
        first: NaiveDate,
        from: NaiveDate,
        to: NaiveDate,
    ) -> impl Iterator<Item = i64> {
        let interval = self.every.0.get();
        let earliest = self.period_of(from.max(first));
        let wait = (self.period_of(first) - earliest).rem_euclid(interval.into());
        (earliest + wait..=self.period_of(to)).step_by(interval as usize)
    }

    fn period_of(&self, day: NaiveDate) -> i64 {
        // Day 1 of the era was a Monday.
        let number = i64::from(day.num_days_from_ce());
        match self.every.1 {
            Period::Day => number,
            Period::Week => (number - 1 - i64::from(self.week_start)).div_euclid(7),
            Period::Month => i64::from(day.year()) * 12 + i64::from(day.month0()),
            Period::Year => day.year().into(),
        }
    }

    fn first_day_of(&self, period: i64) -> Option<NaiveDate> {
        let numbered = |day: i64| NaiveDate::from_num_days_from_ce_opt(day.try_into().ok()?);
        let dated = |year: i64, month: i64| {
            NaiveDate::from_ymd_opt(year.try_into().ok()?, month.try_into().ok()?, 1)
        };
        match self.every.1 {
            Period::Day => numbered(period),
            Period::Week => numbered(period * 7 + 1 + i64::from(self.week_start)),
            Period::Month => dated(period.div_euclid(12), period.rem_euclid(12) + 1),
            Period::Year => dated(period, 1),
        }
    }

    fn days_in(&self, period: i64, from: NaiveDate, to: NaiveDate) -> Vec<NaiveDate> {
        let last = self.first_day_of(period + 1).and_then(|day| day.checked_sub_days(Days::new(1)));
        let (Some(first), Some(last)) = (self.first_day_of(period), last) else {
            return Vec::new();
        };
        let matching = |first: NaiveDate, last| -> Vec<_> {
            first.iter_days().take_while(|day| *day <= last).filter(|day| self.fits(*day)).collect()
        };
        if self.places.is_empty() {
            return matching(first.max(from), last.min(to));
        }
        let days = matching(first, last);
        let count = days.len() as i64;
        (1..=count)
            .zip(days)
            .filter(|(place, day)| holds(&self.places, *place, count) && (from..=to).contains(day))
            .map(|(_, day)| day)
            .collect()
    }

    fn fits(&self, day: NaiveDate) -> bool {
        (self.months.is_empty() || self.months.contains(&day.month().into()))
            && (self.month_days.is_empty()
                || holds(&self.month_days, day.day().into(), day.num_days_in_month().into()))
            && (self.weekdays.is_empty() || self.fits_weekday(day))
    }

    fn fits_weekday(&self, day: NaiveDate) -> bool {
        let (place, count) = if self.every.1 == Period::Year && self.months.is_empty() {
            (i64::from(day.ordinal()), 365 + i64::from(day.leap_year()))
        } else {
            (day.day().into(), day.num_days_in_month().into())
        };
        let weekday = day.weekday().num_days_from_monday();
        [0, (place + 6) / 7, -((count - place) / 7 + 1)]
            .into_iter()
            .any(|nth| self.weekdays.binary_search(&(nth, weekday)).is_ok())
    }
}

fn holds(places: &[i64], place: i64, count: i64) -> bool {
    places.binary_search(&place).is_ok() || places.binary_search(&(place - count - 1)).is_ok()
}
