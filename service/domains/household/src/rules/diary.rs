//! As much of a household's calendar as one decision needs, and what it says about a slot.

use std::sync::Arc;

use between_protocol::{Handover, Runs, Slot, Task};
use carryover_icalendar::Occurrence;
use carryover_kernel::text::match_key;
use carryover_kernel::{Id, Timestamp, Zone};
use chrono::TimeDelta;

use super::{Activities, Booking, Hours, NegotiationId, OwnEvent, wording};

pub type EventId = Id<Entry>;

#[derive(Clone, Debug)]
pub struct Diary {
    pub zone: Zone,
    pub activities: Activities,
    pub unavailable: Vec<Hours>,
    /// Everyone who could drive, whether or not they have an event.
    pub adults: Vec<String>,
    /// In order of time.
    pub entries: Vec<Entry>,
    pub bookings: Vec<Booking>,
}

/// A stretch of the calendar that a decision needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub from: Timestamp,
    pub to: Timestamp,
    pub scope: Scope,
}

/// The events that matter in a window. Working out each event's repeats is most of a decision's cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    All,
    /// When it looks for something to ask in return.
    Tradeable,
    /// When it only checks that an event is still as it was.
    Event(EventId),
}

impl Scope {
    pub fn includes(self, event: EventId, is_tradeable: bool) -> bool {
        match self {
            Self::All => true,
            Self::Tradeable => is_tradeable,
            Self::Event(only) => only == event,
        }
    }
}

impl Window {
    pub fn new(from: Timestamp, to: Timestamp) -> Self {
        Self { from, to, scope: Scope::All }
    }

    pub fn for_swaps(from: Timestamp, to: Timestamp) -> Self {
        Self { from, to, scope: Scope::Tradeable }
    }

    /// Enough to find the occurrence of that event which begins then.
    pub fn starting(event: EventId, at: Timestamp) -> Self {
        Self { from: at, to: at + TimeDelta::minutes(1), scope: Scope::Event(event) }
    }

    pub fn of(slot: &Slot) -> Self {
        Self::new(slot.when, slot.end())
    }

    /// From the start of the first to the end of the last.
    pub fn around(all: &[Self]) -> Option<(Timestamp, Timestamp)> {
        all.iter().map(|it| it.from).min().zip(all.iter().map(|it| it.to).max())
    }
}

/// One occurrence of one of the household's own events.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub event_id: EventId,
    pub occurrence: Occurrence,
    pub adult: Option<String>,
    pub task_label: Option<String>,
    pub tradeable: bool,
    pub can_take_extra: bool,
    pub handover: Option<Arc<Handover>>,
}

/// The best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Availability {
    Free,
    /// All that keeps the household busy is the same kind of run, on which it may have room.
    IfRoom,
    Busy,
}

impl Entry {
    pub fn minutes(&self) -> i64 {
        (self.occurrence.end - self.occurrence.start).num_minutes()
    }

    pub fn own_event(&self) -> OwnEvent {
        OwnEvent { id: self.event_id, title: self.occurrence.title.clone() }
    }

    /// `None` if it is too long to ask of anyone.
    fn slot_minutes(&self) -> Option<u16> {
        let minutes =
            u16::try_from(self.minutes()).ok().filter(|minutes| *minutes <= Slot::MOST_MINS);
        minutes.map(|minutes| minutes.max(Slot::LEAST_MINS))
    }
}

impl Diary {
    /// All that another family may learn of an entry before both have said yes.
    pub fn slot_of(&self, entry: &Entry) -> Option<Slot> {
        Some(Slot {
            task: self.task_of(entry),
            when: entry.occurrence.start,
            mins: entry.slot_minutes()?,
        })
    }

    /// Whether the household could take the slot on, leaving aside what `negotiation` itself holds.
    /// A run for another family takes the whole household, so two never overlap.
    pub fn availability(&self, slot: &Slot, negotiation: NegotiationId) -> Availability {
        let is_in_the_way = |booking: &Booking| {
            booking.is_ours_to_take() && slot.overlaps(booking.slot.when, booking.slot.end())
        };
        if self.others(negotiation).any(is_in_the_way)
            || self.unavailable.iter().any(|hours| hours.overlap(slot, &self.zone))
        {
            return Availability::Busy;
        }
        self.adults_for(slot)
    }

    /// Going by the events alone.
    pub fn adults_for(&self, slot: &Slot) -> Availability {
        let is_same_run = |entry: &Entry| {
            let task = self.task_of(entry);
            // Two events that nobody has labelled are not the same run for that.
            (task != Task::default() || (entry.task_label.is_some() && entry.can_take_extra))
                && match_key(task.as_str()) == match_key(slot.task.as_str())
        };
        let is_in_the_way = |entry: &&Entry| {
            let Occurrence { start, end, is_busy, .. } = entry.occurrence;
            is_busy && slot.overlaps(start, end) && !(entry.can_take_extra && is_same_run(entry))
        };
        let in_the_way: Vec<_> = self.entries.iter().filter(is_in_the_way).collect();
        let (same, other): (Vec<&Entry>, Vec<_>) =
            in_the_way.iter().partition(|it| is_same_run(it));
        let could_take_along = |entry: &&Entry| match &entry.adult {
            Some(adult) => Self::leaves_one_free(&other, adults_in(adult)),
            None => Self::leaves_one_free(&other, self.adults.iter().map(String::as_str)),
        };
        if Self::leaves_one_free(&in_the_way, self.adults.iter().map(String::as_str)) {
            Availability::Free
        } else if same.iter().any(could_take_along) {
            Availability::IfRoom
        } else {
            Availability::Busy
        }
    }

    /// Whether the event is still just as it was shown, and no other family is down for it.
    pub fn still_needs(&self, event: &OwnEvent, slot: &Slot, negotiation: NegotiationId) -> bool {
        self.entry_for(event, slot)
            .is_some_and(|entry| self.rival_for(entry, negotiation).is_none())
    }

    /// `None` unless the event is still just as it was shown.
    pub fn entry_for(&self, event: &OwnEvent, slot: &Slot) -> Option<&Entry> {
        self.entries.iter().find(|entry| {
            (entry.event_id, entry.occurrence.start) == (event.id, slot.when)
                && entry.occurrence.title == event.title
                && self.slot_of(entry).as_ref() == Some(slot)
        })
    }

    /// What any other negotiation holds or has agreed for it.
    pub fn rival_for(&self, entry: &Entry, negotiation: NegotiationId) -> Option<&Booking> {
        self.others(negotiation).find(|booking| booking.covers(entry))
    }

    pub fn card_of(&self, event: &OwnEvent) -> Option<Handover> {
        self.entries.iter().find(|entry| entry.event_id == event.id)?.handover.as_deref().cloned()
    }

    /// What it could ask in return, soonest first.
    pub fn tradeable(&self, after: Timestamp, negotiation: NegotiationId) -> Vec<(Slot, OwnEvent)> {
        let is_offered = |entry: &&Entry| {
            entry.tradeable
                && entry.occurrence.day.is_none()
                && after < entry.occurrence.start
                && self.rival_for(entry, negotiation).is_none()
        };
        let offered = self.entries.iter().filter(is_offered);
        offered.filter_map(|entry| Some((self.slot_of(entry)?, entry.own_event()))).collect()
    }

    pub fn words_for(&self, runs: &Runs) -> String {
        wording::runs(runs, &self.zone)
    }

    fn task_of(&self, entry: &Entry) -> Task {
        self.activities.label(entry.task_label.as_deref(), &entry.occurrence.title)
    }

    /// An event that names nobody keeps everyone busy.
    fn leaves_one_free<'a>(busy: &[&Entry], mut adults: impl Iterator<Item = &'a str>) -> bool {
        let named: Option<Vec<&str>> = busy.iter().map(|entry| entry.adult.as_deref()).collect();
        named.is_some_and(|named| {
            let busy: Vec<_> = named.iter().flat_map(|it| adults_in(it)).map(match_key).collect();
            named.is_empty() || adults.any(|adult| !busy.contains(&match_key(adult)))
        })
    }

    fn others(&self, negotiation: NegotiationId) -> impl Iterator<Item = &Booking> {
        self.bookings.iter().filter(move |booking| booking.negotiation_id != negotiation)
    }
}

impl Availability {
    /// Whether a run that has been promised can still be done.
    pub fn suits(self, booking: &Booking) -> bool {
        self == Self::Free || (self == Self::IfRoom && booking.shares_run)
    }
}

/// "Priya and Raj" is those two, and no third driver.
pub fn adults_in(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split([',', '&', '+', '/']).flat_map(|part| part.split(" and "));
    names.map(str::trim).filter(|name| !name.is_empty())
}
