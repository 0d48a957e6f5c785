//! Reads a whole file into series, and lists the events that it cannot read.

use std::collections::{HashMap, HashSet};

use super::budget::Budget;
use super::components::calendars;
use super::event::{Event, Zones, hash};
use super::merge::Draft;
use super::rrule::is_too_frequent;
use super::series::Series;
use super::values::title;
use super::{MOST_BYTES, Reason};

#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    /// By uid, which is unique, at most 200 bytes and the same at each import.
    pub events: Vec<(String, Series)>,
    pub unread: Vec<Unread>,
}

#[derive(Debug, PartialEq)]
pub struct Unread {
    pub uid: String,
    pub title: String,
    /// Where the event, or the change to it that is at fault, begins.
    pub line: usize,
    pub reason: String,
}

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    TooLarge,
    TooManyEvents,
    /// Completes a sentence that starts with the field's name.
    Invalid(String),
}

/// The events that share a uid.
#[derive(Default)]
struct Group<'a> {
    main: Option<Event<'a>>,
    changes: Vec<Event<'a>>,
}

pub fn read(ics: &str) -> Result<Reading, Unreadable> {
    if ics.len() > MOST_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let calendars = calendars(ics)?;
    let mut budget = Budget::new();
    let zones: Vec<_> = calendars.iter().map(|calendar| Zones::of(calendar, &mut budget)).collect();
    let events: Vec<_> = calendars
        .iter()
        .zip(&zones)
        .flat_map(|(all, zones)| all.parts_of("VEVENT").map(move |source| Event { source, zones }))
        .collect();
    events.iter().try_for_each(refuse_if_too_frequent)?;

    let mut reading = Reading::default();
    for (uid, group) in groups(events) {
        budget.begin_event();
        let mut faults = Vec::new();
        let series = group.series(&mut budget, &mut faults);
        reading.unread.extend(faults.into_iter().map(|(event, reason)| {
            let title = title_of(&group.main.unwrap_or(event));
            Unread { uid: uid.clone(), title, line: event.source.line, reason }
        }));
        reading.events.extend(series.map(|series| (uid, series)));
    }
    match reading.unread.first() {
        Some(Unread { title, line, reason, .. }) if reading.events.is_empty() => {
            let reason = reason.trim_end_matches('.');
            Err(Unreadable::Invalid(format!(
                "has no event that can be read. The first is “{title}”, at line {line}. {reason}"
            )))
        }
        _ => Ok(reading),
    }
}

fn refuse_if_too_frequent(event: &Event) -> Result<(), Unreadable> {
    match event.source.all("RRULE").find(|rule| is_too_frequent(&rule.code())) {
        Some(rule) => Err(Unreadable::Invalid(format!(
            "has an event that repeats by the second or minute: “{}”, at line {}",
            title_of(event),
            rule.number
        ))),
        None => Ok(()),
    }
}

fn title_of(event: &Event) -> String {
    event.title().unwrap_or_else(|| title(""))
}

/// In the file's order. Of an event's versions the newest stands; different events that share a
/// uid and a version, as some school calendars have, are all kept.
fn groups(events: Vec<Event>) -> Vec<(String, Group)> {
    let mut by_uid: HashMap<String, Vec<Event>> = HashMap::new();
    for event in events {
        by_uid.entry(event.uid()).or_default().push(event);
    }
    let taken: HashSet<_> = by_uid.keys().cloned().collect();
    let mut groups = Vec::new();
    for (uid, events) in by_uid {
        let (mut changes, mains): (Vec<_>, Vec<_>) =
            events.into_iter().partition(|event| event.source.get("RECURRENCE-ID").is_some());
        changes.sort_by_cached_key(Event::version);
        let newest = mains.iter().map(Event::version).max();
        let mut mains =
            mains.into_iter().filter(|event| Some(event.version()) == newest).peekable();
        let main = mains.next();
        let mut seen: HashSet<_> = mains.peek().and(main).iter().map(Event::fingerprint).collect();
        for other in mains.filter(|other| seen.insert(other.fingerprint())) {
            let own = hash(&format!("{uid}\n{}", other.fingerprint()));
            if !taken.contains(&own) {
                groups.push((own, Group { main: Some(other), ..Group::default() }));
            }
        }
        groups.push((uid, Group { main, changes }));
    }
    groups.sort_by_cached_key(|(_, group)| group.first().map(|event| event.source.line));
    groups
}

impl<'a> Group<'a> {
    fn first(&self) -> Option<Event<'a>> {
        let standing = || self.changes.iter().find(|change| !change.is_cancelled()).copied();
        self.main.or_else(standing)
    }

    /// `faults` gets each event that cannot be read. A change that is one costs only its own dates.
    fn series(&self, budget: &mut Budget, faults: &mut Vec<(Event<'a>, Reason)>) -> Option<Series> {
        let mut draft = match self.main {
            Some(main) if main.is_cancelled() => return None,
            Some(main) => Draft::of(main, budget),
            None => self.around_a_change()?,
        };
        let first = self.first()?;
        if let Ok(draft) = &mut draft {
            // Programs leave a change behind when they delete its date or cut the series short.
            // Old Apple files have a change beside its deleted date, but with no lower a sequence.
            let stands = |change: &&Event| {
                self.main.is_none_or(|main| change.sequence() >= main.sequence())
                    || draft.has_original_of(**change)
            };
            let changes: Vec<_> = self.changes.iter().filter(stands).collect();
            for change in changes {
                faults.extend(draft.change(*change).err().map(|reason| (*change, reason)));
            }
        }
        let series = draft.and_then(|draft| draft.finish(budget));
        series.map_err(|reason| faults.push((first, reason))).ok()?
    }

    /// From the first change that can be read, if any can.
    fn around_a_change(&self) -> Option<Result<Draft, Reason>> {
        let standing = self.changes.iter().filter(|change| !change.is_cancelled());
        standing.map(|change| Draft::around(*change)).reduce(Result::or)
    }
}
