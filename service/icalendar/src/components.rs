//! Finds a file's calendars, events and zone definitions, and refuses a broken structure.

use super::MOST_EVENTS;
use super::lines::{ContentLine, lines};
use super::read::Unreadable;
use super::values::excerpt;

const MOST_DEPTH: usize = 16;

/// Descriptions, guests and places are dropped as they pass.
const KEPT: [&str; 21] = [
    "DTEND",
    "DTSTART",
    "DURATION",
    "EXDATE",
    "EXRULE",
    "LAST-MODIFIED",
    "RDATE",
    "RECURRENCE-ID",
    "RRULE",
    "SEQUENCE",
    "STATUS",
    "SUMMARY",
    "TRANSP",
    "TZID",
    "TZOFFSETFROM",
    "TZOFFSETTO",
    "UID",
    "X-MICROSOFT-CDO-ALLDAYEVENT",
    "X-MICROSOFT-CDO-BUSYSTATUS",
    "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT",
    "X-WR-TIMEZONE",
];

pub struct Component<'a> {
    kind: String,
    pub line: usize,
    properties: Vec<(&'static str, ContentLine<'a>)>,
    pub parts: Vec<Self>,
}

/// Each has at least one event.
pub fn calendars(file: &str) -> Result<Vec<Component<'_>>, Unreadable> {
    let mut lines = lines(file).peekable();
    match lines.peek() {
        None => return Err(invalid("is empty")),
        Some(first) if first.is("BEGIN") && first.code() == "VCALENDAR" => {}
        Some(_) => return Err(invalid("is not a calendar: an .ics file starts BEGIN:VCALENDAR")),
    }
    let (mut calendars, mut open) = (Vec::new(), Vec::<Component>::new());
    let (mut events, mut number) = (0, 0);
    while let Some(line) = lines.next() {
        number = line.number;
        let is_last = lines.peek().is_none();
        if line.is("BEGIN") {
            let kind = line.code();
            if !is_last && !may_begin(&kind, &open) {
                return Err(misplaced("BEGIN", &line));
            }
            events += usize::from(kind == "VEVENT");
            if events > MOST_EVENTS {
                return Err(Unreadable::TooManyEvents);
            }
            open.push(Component { kind, line: number, properties: Vec::new(), parts: Vec::new() });
        } else if line.is("END") {
            match (open.pop_if(|inner| inner.kind == line.code()), open.last_mut()) {
                (Some(ended), Some(outer)) => outer.adopt(ended),
                (Some(ended), None) => calendars.extend(ended.with_events()),
                (None, Some(_)) if is_last => {}
                (None, _) => return Err(misplaced("END", &line)),
            }
        } else if let Some(inner) = open.last_mut() {
            inner.keep(line);
        }
    }
    if open.is_empty() {
        return Ok(calendars);
    }
    let in_event = open.iter().any(|inner| inner.kind == "VEVENT");
    let place = if in_event { "inside an event" } else { "before the calendar does" };
    Err(invalid(format!("is cut off: it ends at line {number}, {place}")))
}

fn may_begin(kind: &str, open: &[Component]) -> bool {
    match kind {
        "VCALENDAR" => open.is_empty(),
        "VEVENT" => open.len() == 1,
        _ => (1..MOST_DEPTH).contains(&open.len()),
    }
}

fn misplaced(word: &str, line: &ContentLine) -> Unreadable {
    let (number, kind) = (line.number, excerpt(&line.code()));
    invalid(format!("is damaged or cut off: {word}:{kind} at line {number} is out of place"))
}

fn invalid(ending: impl Into<String>) -> Unreadable {
    Unreadable::Invalid(ending.into())
}

impl<'a> Component<'a> {
    fn keep(&mut self, line: ContentLine<'a>) {
        let name = line.name();
        let kept = KEPT.into_iter().find(|kept| kept.eq_ignore_ascii_case(name));
        if let Some(name) = kept.filter(|_| !line.value().is_empty()) {
            self.properties.push((name, line));
        }
    }

    fn adopt(&mut self, mut part: Self) {
        let is_wanted = match part.kind.as_str() {
            "VEVENT" => true,
            "VTIMEZONE" => !part.parts.is_empty(),
            "STANDARD" | "DAYLIGHT" => !part.properties.is_empty(),
            _ => false,
        };
        if is_wanted {
            part.properties.shrink_to_fit();
            part.parts.shrink_to_fit();
            self.parts.push(part);
        }
    }

    fn with_events(self) -> Option<Self> {
        let has_events = self.parts_of("VEVENT").next().is_some();
        has_events.then_some(self)
    }

    pub fn parts_of(&self, kind: &str) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter(move |part| part.kind == kind)
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &ContentLine<'a>> {
        self.properties.iter().filter(move |(found, _)| *found == name).map(|(_, line)| line)
    }

    pub fn get(&self, name: &'static str) -> Option<&ContentLine<'a>> {
        self.all(name).next()
    }

    pub fn code(&self, name: &'static str) -> Option<String> {
        self.get(name).map(ContentLine::code)
    }

    pub fn says(&self, name: &'static str, code: &str) -> bool {
        self.code(name).is_some_and(|found| found == code)
    }
}
