//! Writes the feed that a family's own calendar app subscribes to.

use super::Timestamp;
use super::stamp::Stamp;

const MOST_OCTETS: usize = 75;

#[derive(Clone, Debug, PartialEq)]
pub struct Published {
    pub uid: String,
    pub title: String,
    pub start: Timestamp,
    pub end: Timestamp,
    pub changed_at: Timestamp,
    pub is_busy: bool,
    /// The page that says more.
    pub url: String,
    /// Each is before its start.
    pub alarms: Vec<Timestamp>,
}

pub fn write(calendar_name: &str, events: &[Published]) -> String {
    let mut feed = String::new();
    let mut put = |name: &str, value: &str| fold(&mut feed, &format!("{name}:{value}"));
    put("BEGIN", "VCALENDAR");
    put("VERSION", "2.0");
    put("PRODID", "-//Carryover//Household//EN");
    put("X-WR-CALNAME", &escape(calendar_name));
    // A calendar must hold a component, even when there are no events.
    if events.is_empty() {
        put("BEGIN", "VTIMEZONE");
        put("TZID", "UTC");
        put("BEGIN", "STANDARD");
        put("DTSTART", "19700101T000000");
        put("TZOFFSETFROM", "+0000");
        put("TZOFFSETTO", "+0000");
        put("END", "STANDARD");
        put("END", "VTIMEZONE");
    }
    for event in events {
        put("BEGIN", "VEVENT");
        put("UID", &escape(&event.uid));
        put("DTSTAMP", &utc(event.changed_at));
        put("LAST-MODIFIED", &utc(event.changed_at));
        put("DTSTART", &utc(event.start));
        // An end must be later than the start; without one, the event has no length.
        if Stamp::from(event.end) > Stamp::from(event.start) {
            put("DTEND", &utc(event.end));
        }
        put("SUMMARY", &escape(&event.title));
        put("URL", &event.url);
        // Some apps show no `URL`.
        put("DESCRIPTION", &escape(&event.url));
        put("TRANSP", if event.is_busy { "OPAQUE" } else { "TRANSPARENT" });
        for alarm in &event.alarms {
            put("BEGIN", "VALARM");
            put("ACTION", "DISPLAY");
            put("DESCRIPTION", &escape(&event.title));
            put("TRIGGER", &format!("-PT{}M", (event.start - *alarm).num_minutes()));
            put("END", "VALARM");
        }
        put("END", "VEVENT");
    }
    put("END", "VCALENDAR");
    feed
}

fn utc(at: Timestamp) -> String {
    Stamp::from(at).utc().format("%Y%m%dT%H%M%SZ").to_string()
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.replace("\r\n", "\n").chars() {
        match letter {
            '\\' | ';' | ',' => escaped.extend(['\\', letter]),
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => escaped.push_str("\\n"),
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

fn fold(feed: &mut String, line: &str) {
    let mut octets = 0;
    for letter in line.chars() {
        if octets + letter.len_utf8() > MOST_OCTETS {
            feed.push_str("\r\n ");
            octets = 1;
        }
        feed.push(letter);
        octets += letter.len_utf8();
    }
    feed.push_str("\r\n");
}
