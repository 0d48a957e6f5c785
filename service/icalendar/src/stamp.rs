//! A date and time whose arithmetic cannot overflow.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};
use serde::{Deserialize, Serialize};

use super::Timestamp;

pub const DAY: i64 = 86_400;

/// Seconds since 1970 began on some clock, held within the years 1 to 9999.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "i64")]
pub struct Stamp(i64);

impl Stamp {
    pub const FIRST: Self = Self(-62_135_596_800);
    pub const LAST: Self = Self(253_402_300_799);

    pub fn plus(self, seconds: i64) -> Self {
        self.0.saturating_add(seconds).into()
    }

    pub fn minus(self, seconds: i64) -> Self {
        self.0.saturating_sub(seconds).into()
    }

    pub fn since(self, earlier: Self) -> i64 {
        self.0 - earlier.0
    }

    pub fn time_of_day(self) -> i64 {
        self.0.rem_euclid(DAY)
    }

    pub fn midnight(self) -> Self {
        self.minus(self.time_of_day())
    }

    /// The same time of day, on another day.
    pub fn on(self, day: NaiveDate) -> Self {
        Self::from(day).plus(self.time_of_day())
    }

    pub fn day(self) -> NaiveDate {
        self.wall().date()
    }

    pub fn wall(self) -> NaiveDateTime {
        self.utc().naive_utc()
    }

    pub fn utc(self) -> Timestamp {
        DateTime::from_timestamp(self.0, 0).unwrap_or_default()
    }
}

impl From<i64> for Stamp {
    fn from(seconds: i64) -> Self {
        Self(seconds.clamp(Self::FIRST.0, Self::LAST.0))
    }
}

impl From<Timestamp> for Stamp {
    fn from(at: Timestamp) -> Self {
        at.timestamp().into()
    }
}

impl From<NaiveDateTime> for Stamp {
    fn from(wall: NaiveDateTime) -> Self {
        wall.and_utc().into()
    }
}

impl From<NaiveDate> for Stamp {
    fn from(day: NaiveDate) -> Self {
        day.and_time(NaiveTime::MIN).into()
    }
}
