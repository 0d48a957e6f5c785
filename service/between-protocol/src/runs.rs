//! What a thread is about: one run or a standing series of them, and perhaps others in return.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::values::{Instant, present, whole};
use crate::{Task, Timestamp};

/// From the asker's side, whoever writes them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// What the helper would take.
    pub ask: Runs,
    /// What the asker would take in return.
    pub give: Option<Runs>,
}

/// One run.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub task: Task,
    pub when: Timestamp,
    pub mins: u16,
}

/// One or more runs of the same kind and length, each over before the next begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Runs {
    first: Slot,
    repeats: Vec<Timestamp>,
}

impl Terms {
    pub fn is_standing(&self) -> bool {
        self.ask.is_standing() || self.give.as_ref().is_some_and(Runs::is_standing)
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.ask.slots().chain(self.give.iter().flat_map(Runs::slots))
    }
}

impl Slot {
    pub const LEAST_MINS: u16 = 5;
    pub const MOST_MINS: u16 = 1_440;

    pub fn end(&self) -> Timestamp {
        self.when + TimeDelta::minutes(self.mins.into())
    }

    pub fn overlaps(&self, start: Timestamp, end: Timestamp) -> bool {
        self.when < end && start < self.end()
    }

    /// Whether the two could be in one series.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.task, self.mins) == (&other.task, other.mins)
    }
}

impl Runs {
    /// Two such lists fit in one offer.
    pub const MOST: usize = 60;

    /// The first of the slots, with as many of the others as can follow it.
    pub fn starting(slots: impl IntoIterator<Item = Slot>) -> Option<Self> {
        let mut slots = slots.into_iter();
        let mut runs = Self::from(slots.next()?);
        slots.for_each(|slot| _ = runs.push(&slot));
        Some(runs)
    }

    pub fn first(&self) -> &Slot {
        &self.first
    }

    pub fn last(&self) -> Slot {
        self.starting_at(*self.repeats.last().unwrap_or(&self.first.when))
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.starts().map(|when| self.starting_at(when))
    }

    pub fn starts(&self) -> impl Iterator<Item = Timestamp> {
        std::iter::once(self.first.when).chain(self.repeats.iter().copied())
    }

    pub fn count(&self) -> usize {
        1 + self.repeats.len()
    }

    pub fn is_standing(&self) -> bool {
        !self.repeats.is_empty()
    }

    pub fn has_start(&self, start: Timestamp) -> bool {
        self.starts().any(|each| each == start)
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.first.is_like(&other.first) && other.starts().all(|start| self.has_start(start))
    }

    pub fn overlaps(&self, slot: &Slot) -> bool {
        self.slots().any(|each| each.overlaps(slot.when, slot.end()))
    }

    /// `None` if that leaves none.
    pub fn keeping(&self, is_kept: impl FnMut(&Slot) -> bool) -> Option<Self> {
        Self::starting(self.slots().filter(is_kept))
    }

    pub fn without(&self, other: &Self) -> Option<Self> {
        self.keeping(|slot| !other.has_start(slot.when))
    }

    fn starting_at(&self, when: Timestamp) -> Slot {
        Slot { when, ..self.first.clone() }
    }

    /// Says whether it could follow the last.
    fn push(&mut self, slot: &Slot) -> bool {
        let fits =
            self.count() < Self::MOST && self.first.is_like(slot) && self.last().end() <= slot.when;
        self.repeats.extend(fits.then_some(slot.when));
        fits
    }
}

impl From<Slot> for Runs {
    fn from(first: Slot) -> Self {
        Self { first, repeats: Vec::new() }
    }
}

/// Without `repeats`, it is a slot of version 1.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    task: Task,
    when: Instant,
    #[serde(deserialize_with = "whole::<_, { Slot::LEAST_MINS }, { Slot::MOST_MINS }>")]
    mins: u16,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    repeats: Option<Vec<Instant>>,
}

impl TryFrom<Written> for Runs {
    type Error = &'static str;

    fn try_from(Written { task, when, mins, repeats }: Written) -> Result<Self, Self::Error> {
        let mut runs = Self::from(Slot { task, when: when.0, mins });
        let is_sound = repeats.is_none_or(|repeats| {
            !repeats.is_empty() && repeats.iter().all(|start| runs.push(&runs.starting_at(start.0)))
        });
        is_sound.then_some(runs).ok_or("repeats must be 1 to 59 later starts, none overlapping")
    }
}

impl From<Runs> for Written {
    fn from(Runs { first: Slot { task, when, mins }, repeats }: Runs) -> Self {
        let repeats = (!repeats.is_empty()).then(|| repeats.into_iter().map(Instant).collect());
        Self { task, when: Instant(when), mins, repeats }
    }
}
