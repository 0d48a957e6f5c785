//! Who takes which runs, as one household sees it.

use between_protocol::{Runs, Slot};
use carryover_kernel::Timestamp;
use carryover_kernel::text::capitalised;
use serde::{Deserialize, Serialize};

use super::{Entry, EventId, NegotiationId, in_sentence};

/// The event behind a run. It never leaves the household.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnEvent {
    pub id: EventId,
    pub title: String,
}

/// Stored as JSON, so its names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deal {
    pub negotiation_id: NegotiationId,
    pub family: String,
    pub is_agreed: bool,
    pub we_take: Option<Runs>,
    pub they_take: Option<(Runs, OwnEvent)>,
    /// We would take their child along on a run of our own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shares_run: bool,
}

/// One run that the household has said yes to: held until it is agreed or falls through.
#[derive(Clone, Debug, PartialEq)]
pub struct Booking {
    pub negotiation_id: NegotiationId,
    pub family: String,
    pub is_agreed: bool,
    pub shares_run: bool,
    pub slot: Slot,
    /// The event of ours that they take. `None` if we take a run of theirs.
    pub event: Option<OwnEvent>,
}

impl Deal {
    pub fn own_runs(&self) -> Option<&Runs> {
        self.they_take.as_ref().map(|(runs, _)| runs)
    }

    /// The soonest first.
    pub fn bookings(&self) -> Vec<Booking> {
        let booking = |slot, event: Option<&OwnEvent>| Booking {
            negotiation_id: self.negotiation_id,
            family: self.family.clone(),
            is_agreed: self.is_agreed,
            shares_run: self.shares_run,
            slot,
            event: event.cloned(),
        };
        let mut all: Vec<_> =
            self.we_take.iter().flat_map(Runs::slots).map(|slot| booking(slot, None)).collect();
        if let Some((runs, event)) = &self.they_take {
            all.extend(runs.slots().map(|slot| booking(slot, Some(event))));
        }
        all.sort_by_key(|booking| booking.slot.when);
        all
    }

    #[must_use]
    pub fn keeping(self, is_kept: impl Fn(&Slot) -> bool) -> Self {
        Self {
            we_take: self.we_take.and_then(|runs| runs.keeping(&is_kept)),
            they_take: self
                .they_take
                .and_then(|(runs, event)| Some((runs.keeping(&is_kept)?, event))),
            ..self
        }
    }

    #[must_use]
    pub fn not_over_by(self, now: Timestamp) -> Self {
        self.keeping(|slot| slot.end() > now)
    }
}

impl Booking {
    pub fn is_ours_to_take(&self) -> bool {
        self.event.is_none()
    }

    /// Whether they take an occurrence of that event of ours.
    pub fn is_for(&self, event: EventId) -> bool {
        self.event.as_ref().is_some_and(|own| own.id == event)
    }

    pub fn covers(&self, entry: &Entry) -> bool {
        self.slot.when == entry.occurrence.start && self.is_for(entry.event_id)
    }

    /// Whether it covers the entry, which has since grown longer than was agreed.
    pub fn falls_short_of(&self, entry: &Entry) -> bool {
        self.covers(entry) && self.slot.end() < entry.occurrence.end
    }

    /// Our event's own, or "Soccer run for the Ahmads".
    pub fn title(&self) -> String {
        self.event.as_ref().map_or_else(
            || {
                format!(
                    "{} for {}",
                    capitalised(self.slot.task.as_str()),
                    in_sentence(&self.family)
                )
            },
            |event| event.title.clone(),
        )
    }
}
