//! As much of a household's calendar as one decision needs, and what it says about a slot.

use between_protocol::{Slot, Task};
use carryover_icalendar::Occurrence;
use carryover_kernel::text::match_key;
use carryover_kernel::{Id, Timestamp, Zone};
use serde::{Deserialize, Serialize};

use super::{Activities, Hours, NegotiationId, in_sentence};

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
    pub bindings: Vec<Binding>,
}

/// A stretch of the calendar that a decision needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub from: Timestamp,
    pub to: Timestamp,
    /// When it only looks for something to ask in return.
    pub only_tradeable: bool,
}

impl Window {
    pub fn new(from: Timestamp, to: Timestamp) -> Self {
        Self { from, to, only_tradeable: false }
    }

    pub fn for_swaps(from: Timestamp, to: Timestamp) -> Self {
        Self { from, to, only_tradeable: true }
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
}

/// The event behind a slot. It never leaves the household.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnEvent {
    pub id: EventId,
    pub title: String,
}

/// What the household has said yes to: held until it is agreed or falls through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub negotiation_id: NegotiationId,
    pub family: String,
    pub is_agreed: bool,
    pub we_take: Option<Slot>,
    pub they_take: Option<(Slot, OwnEvent)>,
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

impl Binding {
    pub fn covers(&self, entry: &Entry) -> bool {
        self.they_take.as_ref().is_some_and(|(slot, event)| {
            event.id == entry.event_id && slot.when == entry.occurrence.start
        })
    }

    /// Whether it covers the entry, which has since grown longer than was agreed.
    pub fn falls_short_of(&self, entry: &Entry) -> bool {
        self.covers(entry)
            && self.they_take.as_ref().is_some_and(|(slot, _)| slot.end() < entry.occurrence.end)
    }

    /// "Soccer run for the Ahmads".
    pub fn title_of_our_run(&self, slot: &Slot) -> String {
        let mut letters = slot.task.as_str().chars();
        let task: String =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        format!("{task} for {}", in_sentence(&self.family))
    }

    pub fn title_of_their_run(&self, title: &str) -> String {
        format!("{title}: covered by {}", in_sentence(&self.family))
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.we_take.iter().chain(self.they_take.as_ref().map(|(slot, _)| slot))
    }
}

impl Diary {
    /// All that another family may learn of an entry.
    pub fn slot_of(&self, entry: &Entry) -> Option<Slot> {
        let task = self.activities.label(entry.task_label.as_deref(), &entry.occurrence.title);
        Some(Slot { task, when: entry.occurrence.start, mins: entry.slot_minutes()? })
    }

    /// Whether the household could take the slot on, leaving aside what `negotiation` itself holds.
    /// A run for another family takes the whole household, so two never overlap.
    pub fn is_free(&self, slot: &Slot, negotiation: NegotiationId) -> bool {
        let mut taken = self.others(negotiation).filter_map(|binding| binding.we_take.as_ref());
        !taken.any(|taken| slot.overlaps(taken.when, taken.end()))
            && !self.unavailable.iter().any(|hours| hours.overlap(slot, &self.zone))
            && self.has_an_adult_for(slot)
    }

    pub fn has_an_adult_for(&self, slot: &Slot) -> bool {
        let is_same_task = |entry: &Entry| {
            let task = self.activities.label(entry.task_label.as_deref(), &entry.occurrence.title);
            // Two events that nobody has labelled are not the same run for that.
            (entry.task_label.is_some() || task != Task::default())
                && match_key(task.as_str()) == match_key(slot.task.as_str())
        };
        let blocks = |entry: &&Entry| {
            let Occurrence { start, end, is_busy, .. } = entry.occurrence;
            is_busy && slot.overlaps(start, end) && !(entry.can_take_extra && is_same_task(entry))
        };
        let busy: Option<Vec<String>> = self
            .entries
            .iter()
            .filter(blocks)
            .map(|entry| entry.adult.as_deref().map(match_key))
            .collect();
        busy.is_some_and(|busy| {
            busy.is_empty() || self.adults.iter().any(|adult| !busy.contains(&match_key(adult)))
        })
    }

    /// Whether the event is still just as it was shown, and no other family is down for it.
    pub fn still_needs(&self, event: &OwnEvent, slot: &Slot, negotiation: NegotiationId) -> bool {
        self.unspoken_for(negotiation)
            .any(|entry| entry.own_event() == *event && self.slot_of(entry).as_ref() == Some(slot))
    }

    /// What it could ask in return, soonest first.
    pub fn swaps(
        &self,
        from: Timestamp,
        until: Timestamp,
        negotiation: NegotiationId,
    ) -> impl Iterator<Item = (Slot, OwnEvent)> {
        let is_offered = move |entry: &&Entry| {
            entry.tradeable
                && entry.occurrence.day.is_none()
                && from < entry.occurrence.start
                && entry.occurrence.start <= until
        };
        self.unspoken_for(negotiation)
            .filter(is_offered)
            .filter_map(|entry| Some((self.slot_of(entry)?, entry.own_event())))
    }

    /// "the soccer run on Thu 7 Jan at 16:00".
    pub fn words_for(&self, slot: &Slot) -> String {
        words_for(slot, &self.zone)
    }

    fn unspoken_for(&self, negotiation: NegotiationId) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(move |entry| !self.others(negotiation).any(|binding| binding.covers(entry)))
    }

    fn others(&self, negotiation: NegotiationId) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().filter(move |binding| binding.negotiation_id != negotiation)
    }
}

pub fn words_for(slot: &Slot, zone: &Zone) -> String {
    format!("the {} on {}", slot.task, zone.wall(slot.when).format("%a %-d %b at %H:%M"))
}
