use carryover_icalendar::{self as ical, Series};
use carryover_kernel::{Timestamp, Zone};
use chrono::{DateTime, TimeDelta};

use super::voice::sentence::Plea;

/// A Monday in March 2027, so that a month from it takes in a change of the clocks.
const MONDAY: Timestamp = DateTime::from_timestamp_nanos(1_803_859_200_000_000_000);

pub fn calendar(text: &str) {
    let Ok(reading) = ical::read(text) else { return };
    let (zone, end) = (Zone::named(Some("Europe/London")), MONDAY + TimeDelta::days(31));
    let starts = |series: &Series| -> Vec<Timestamp> {
        let occurrences: Vec<_> = series.occurrences(&zone, MONDAY, end).collect();
        assert!(occurrences.iter().all(|each| each.start <= each.end && each.start < end));
        occurrences.iter().map(|each| each.start).collect()
    };
    for (_, series) in &reading.events {
        let stored: Option<Series> =
            serde_json::to_value(series).and_then(serde_json::from_value).ok();
        assert_eq!(stored.as_ref().map(starts), Some(starts(series)));
        let _ = series.bounds();
    }
}

pub fn plea(line: &str) {
    let _ = Plea::read(line, MONDAY.date_naive());
}
