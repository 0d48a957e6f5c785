//! Fixtures are written with `|` between lines.

mod changes;
mod files;
mod repeats;
mod stored;
mod zones;

use carryover_time::Zone;

use super::*;

fn calendar(body: &str) -> String {
    format!("BEGIN:VCALENDAR|VERSION:2.0|{body}END:VCALENDAR|").replace('|', "\r\n")
}

fn event(lines: &str) -> String {
    format!("BEGIN:VEVENT|UID:swim|{lines}|END:VEVENT|")
}

fn series(body: &str) -> Series {
    let Reading { mut events, unread } = read(&calendar(body)).unwrap();
    assert_eq!((events.len(), unread), (1, vec![]));
    let stored = serde_json::to_string(&events.remove(0).1).unwrap();
    serde_json::from_str(&stored).unwrap()
}

/// Why the one unreadable event in `body` is listed.
fn reason(body: &str) -> String {
    let readable = "BEGIN:VEVENT|UID:other|DTSTART:20260101|END:VEVENT|";
    let Reading { events, mut unread } = read(&calendar(&format!("{body}{readable}"))).unwrap();
    assert_eq!((events.len(), unread.len()), (1, 1));
    unread.remove(0).reason
}

fn at(text: &str) -> Timestamp {
    let time = if text.len() == 10 { " 00:00" } else { "" };
    chrono::NaiveDateTime::parse_from_str(&format!("{text}{time}"), "%F %R").unwrap().and_utc()
}

/// Also holds every occurrence to the series' bounds, and to the same order when read from the middle.
fn within(series: &Series, zone: &str, from: &str, to: &str) -> Vec<Occurrence> {
    let (zone, from, to) = (Zone::named(Some(zone)), at(from), at(to));
    let found: Vec<_> = series.occurrences(&zone, from, to).collect();
    assert!(found.is_sorted_by_key(|one| one.start));
    if let Some(middle) = found.get(found.len() / 2) {
        let rest = found.iter().filter(|one| one.start >= middle.start).cloned();
        assert!(series.occurrences_since(&zone, middle.start, from, to).eq(rest));
    }
    let (first, last) = series.bounds();
    assert!(found.iter().all(|one| first <= one.start && last.is_none_or(|last| one.end <= last)));
    found
}

fn in_2026(body: &str) -> Vec<Occurrence> {
    within(&series(body), "UTC", "2026-01-01", "2027-01-01")
}

fn starts(found: &[Occurrence]) -> String {
    found.iter().map(|one| one.start.format("%m-%d %R").to_string()).collect::<Vec<_>>().join(", ")
}
