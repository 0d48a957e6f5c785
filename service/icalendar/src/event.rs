//! Reads what one VEVENT says, with the zones of the calendar that it stands in.

use std::collections::HashMap;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::Reason;
use super::budget::Budget;
use super::components::Component;
use super::definition::Definition;
use super::lines::ContentLine;
use super::series::Span;
use super::stamp::DAY;
use super::time_basis::{Time, TimeBasis};
use super::values::{duration, excerpt, one_line, time, title, unescape};
use super::zone::{from_display_name, iana_name};

const MOST_UID_BYTES: usize = 200;
const MOST_ZONE_NAME: usize = 200;

pub struct Zones {
    /// None for a definition that cannot be read.
    defined: HashMap<String, Option<Arc<Definition>>>,
    /// X-WR-TIMEZONE: the zone that the calendar was kept in.
    home: Option<String>,
}

impl Zones {
    pub fn of(calendar: &Component, budget: &mut Budget) -> Self {
        let name = |line: &ContentLine| one_line(line.text().trim_matches('"'), MOST_ZONE_NAME);
        let defined = calendar
            .parts_of("VTIMEZONE")
            .filter_map(|zone| Some((name(zone.get("TZID")?), zone)))
            .filter(|(name, _)| iana_name(name).is_none())
            .map(|(name, zone)| (name, Definition::read(&zone.parts, budget).map(Arc::new)))
            .collect();
        Self { defined, home: calendar.get("X-WR-TIMEZONE").map(name) }
    }

    pub fn home(&self) -> Option<Result<TimeBasis, Reason>> {
        self.home.as_deref().map(|name| self.clock(name))
    }

    fn clock(&self, name: &str) -> Result<TimeBasis, Reason> {
        let defined = self.defined.get(name);
        if let Some(Some(definition)) = defined {
            return Ok(TimeBasis::Defined(Arc::clone(definition)));
        }
        // Older apps put a prefix on IANA names, as in /mozilla.org/20050126_1/Europe/Paris.
        let is_prefixed = name.starts_with('/') || name.starts_with("tzone://");
        let slashes = name.match_indices('/').filter(|_| is_prefixed).take(4);
        let mut endings = slashes.filter_map(|(slash, _)| name.get(slash + 1..));
        let known = iana_name(name).or_else(|| endings.find_map(iana_name));
        known.or_else(|| from_display_name(name)).map(TimeBasis::Zone).ok_or_else(|| {
            let fault = match defined {
                Some(_) => "is defined in a way that Carryover cannot follow",
                None => "is not a known one, and the file does not define it",
            };
            format!("Its time zone, “{}”, {fault}.", excerpt(name))
        })
    }
}

#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub source: &'a Component<'a>,
    pub zones: &'a Zones,
}

impl Event<'_> {
    pub fn uid(&self) -> String {
        // Spaces go because a saved file may have gained some at a fold.
        match self.source.get("UID").map(|uid| uid.value().split_whitespace().collect::<String>()) {
            Some(uid) if uid.len() > MOST_UID_BYTES || uid.contains(char::is_control) => hash(&uid),
            Some(uid) => uid,
            None => self.fingerprint(),
        }
    }

    /// Leaves out what changes with each export, and the exceptions that a series gathers.
    pub fn fingerprint(&self) -> String {
        let codes = ["DTSTART", "DTEND", "DURATION", "RRULE", "RECURRENCE-ID"]
            .map(|name| self.source.code(name).unwrap_or_default());
        let zone = self.source.get("DTSTART").and_then(|start| start.parameter("TZID"));
        let title = self.title().unwrap_or_default();
        hash(&format!("{}\n{}\n{title}", codes.join("\n"), zone.unwrap_or_default()))
    }

    /// Greater for a later version of the same event.
    pub fn version(&self) -> (i64, Option<String>) {
        (self.sequence(), self.source.code("LAST-MODIFIED"))
    }

    pub fn sequence(&self) -> i64 {
        self.source.code("SEQUENCE").and_then(|code| code.parse().ok()).unwrap_or(0)
    }

    pub fn title(&self) -> Option<String> {
        self.source.get("SUMMARY").map(|summary| title(&summary.text()))
    }

    pub fn is_cancelled(&self) -> bool {
        self.source.says("STATUS", "CANCELLED")
    }

    pub fn is_free(&self) -> bool {
        self.source.says("TRANSP", "TRANSPARENT")
            || self.source.says("X-MICROSOFT-CDO-BUSYSTATUS", "FREE")
    }

    pub fn start(&self) -> Result<Option<Time>, Reason> {
        if self.source.all("DTSTART").count() > 1 {
            return Err("It has more than one start.".into());
        }
        self.time("DTSTART")?.map(|start| self.settle(start)).transpose()
    }

    /// Applies Outlook's all-day mark, and the calendar's zone to a time that names none.
    pub fn settle(&self, time: Time) -> Result<Time, Reason> {
        let is_all_day = self.source.says("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE")
            || self.source.says("X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT", "TRUE");
        let clock = match time.clock {
            _ if is_all_day && time.wall.time_of_day() == 0 => TimeBasis::Day,
            TimeBasis::Floating => self.zones.home().unwrap_or(Ok(TimeBasis::Floating))?,
            other => other,
        };
        Ok(Time { clock, ..time })
    }

    /// None when the event gives no end.
    pub fn span(&self, start: &Time) -> Result<Option<Span>, Reason> {
        if let Some(end) = self.time("DTEND")? {
            return until(start, &end).map(Some);
        }
        self.source.code("DURATION").map(|code| lasting(start, &code)).transpose()
    }

    pub fn time(&self, name: &'static str) -> Result<Option<Time>, Reason> {
        self.source.get(name).map(|line| parse(&line.code(), &self.clock(line))).transpose()
    }

    /// The clock of a line's times, unless they are days or UTC, when a bad name does no harm.
    pub fn clock(&self, line: &ContentLine) -> Result<TimeBasis, Reason> {
        line.parameter("TZID").map_or(Ok(TimeBasis::Floating), |name| {
            self.zones.clock(&one_line(&unescape(name), MOST_ZONE_NAME))
        })
    }
}

pub fn parse(code: &str, clock: &Result<TimeBasis, Reason>) -> Result<Time, Reason> {
    match time(code) {
        Some(Time { wall, clock: TimeBasis::Floating }) => Ok(Time { wall, clock: clock.clone()? }),
        Some(time) => Ok(time),
        None => Err(format!("It has a date that cannot be read ({}).", excerpt(code))),
    }
}

pub fn until(start: &Time, end: &Time) -> Result<Span, Reason> {
    let on_the_wall = end.wall.since(start.wall);
    let end_clock = if end.clock.is_fixed() { &end.clock } else { &start.clock };
    let elapsed = end_clock.utc(end.wall).since(start.clock.utc(start.wall));
    match start.clock.is_fixed() {
        false if on_the_wall >= 0 => Ok(span(start, on_the_wall, 0)),
        true if elapsed >= 0 => Ok(span(start, 0, elapsed)),
        // It starts in the hour that the clocks skip.
        true if on_the_wall >= 0 && end_clock.is(&start.clock) => Ok(span(start, 0, on_the_wall)),
        _ => Err("It ends before it starts.".into()),
    }
}

pub fn lasting(start: &Time, code: &str) -> Result<Span, Reason> {
    let (wall_seconds, seconds) =
        duration(code).ok_or_else(|| format!("Its length cannot be read ({}).", excerpt(code)))?;
    Ok(span(start, wall_seconds, seconds))
}

/// As long as another span, unless only one of the two is all-day.
pub fn like(start: &Time, other: &Span) -> Span {
    match (start.clock == TimeBasis::Day, other.clock == TimeBasis::Day) {
        (true, false) => span(start, DAY, 0),
        (false, true) => span(start, 0, 0),
        _ => span(start, other.wall_seconds, other.seconds),
    }
}

pub fn span(start: &Time, wall_seconds: i64, seconds: i64) -> Span {
    match &start.clock {
        TimeBasis::Day => Span::days(start.wall, wall_seconds.saturating_add(seconds)),
        clock => Span { start: start.wall, clock: clock.clone(), wall_seconds, seconds },
    }
}

pub fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}
