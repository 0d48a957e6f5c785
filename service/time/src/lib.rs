//! Zones of the IANA database, and the way between their wall clocks and instants.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc};
use jiff::civil;
use jiff::tz::{AmbiguousOffset, TimeZone};

pub type Timestamp = DateTime<Utc>;

#[derive(Clone, Debug)]
pub struct Zone(TimeZone);

impl Zone {
    /// UTC when there is no name, or an unknown one.
    pub fn named(name: Option<&str>) -> Self {
        name.and_then(Self::find).unwrap_or(Self(TimeZone::UTC))
    }

    pub fn find(name: &str) -> Option<Self> {
        TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    /// Every zone's name, in order.
    pub fn names() -> Vec<String> {
        let mut names: Vec<_> = jiff::tz::db().available().map(|name| name.to_string()).collect();
        names.sort();
        names
    }

    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    /// A skipped or repeated time takes the offset from before the change, as RFC 5545 says.
    pub fn instant(&self, wall: NaiveDateTime) -> Timestamp {
        let offset =
            civil(wall).map_or(0, |wall| match self.0.to_ambiguous_timestamp(wall).offset() {
                AmbiguousOffset::Unambiguous { offset: before }
                | AmbiguousOffset::Gap { before, .. }
                | AmbiguousOffset::Fold { before, .. } => before.seconds(),
            });
        wall.checked_sub_signed(TimeDelta::seconds(offset.into())).unwrap_or(wall).and_utc()
    }

    pub fn wall(&self, at: Timestamp) -> NaiveDateTime {
        let nearest = if at.timestamp() < 0 { jiff::Timestamp::MIN } else { jiff::Timestamp::MAX };
        let offset =
            self.0.to_offset(jiff::Timestamp::from_second(at.timestamp()).unwrap_or(nearest));
        at.checked_add_signed(TimeDelta::seconds(offset.seconds().into())).unwrap_or(at).naive_utc()
    }

    pub fn midnight(&self, day: NaiveDate) -> Timestamp {
        self.instant(day.and_time(NaiveTime::MIN))
    }
}

fn civil(wall: NaiveDateTime) -> Option<civil::DateTime> {
    let [month, day, hour, minute, second] =
        [wall.month(), wall.day(), wall.hour(), wall.minute(), wall.second()]
            .map(|part| i8::try_from(part).ok());
    let year = wall.year().clamp(1, 9999).try_into().ok()?;
    civil::DateTime::new(year, month?, day?, hour?, minute?, second?, 0).ok()
}
