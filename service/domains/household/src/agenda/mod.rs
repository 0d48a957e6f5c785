//! The calendar as people read it: their own events, with the cover that is held or agreed.

mod listing;

use carryover_kernel::Timestamp;
use chrono::NaiveDate;
pub use listing::{Listing, fill};
use schemars::JsonSchema;
use serde::Serialize;
use uuid::Uuid;

use super::handover::CardView;
use super::rules::{Booking, Diary, Entry, EventId, NegotiationId, wording};

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Item {
    /// Left out for cover that is no event of ours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event_id: Option<EventId>,
    pub title: String,
    /// An instant, or a date when it lasts all day.
    pub start: String,
    /// Its start in the household's time zone.
    pub when: String,
    pub minutes: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adult: Option<String>,
    pub tradeable: bool,
    /// Marked as free, so it blocks nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(with = "Option<bool>")]
    pub free: bool,
    /// Left out of this day by the household.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(with = "Option<bool>")]
    pub skipped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<CardView>,
    /// The family that takes it for us.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covered_by: Option<String>,
    /// The family that we take it for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covering_for: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub negotiation_id: Option<NegotiationId>,
    /// Something that the person should put right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<&'static str>,
    #[serde(skip)]
    pub span: (Timestamp, Timestamp),
    #[serde(skip)]
    pub day: Option<NaiveDate>,
    #[serde(skip)]
    pub occurrence: String,
    /// Approved here, and not agreed yet.
    #[serde(skip)]
    pub is_held: bool,
}

pub type Position = (Timestamp, Uuid, String);

impl Item {
    pub fn of(entry: &Entry, diary: &Diary) -> Self {
        let (occurrence, cover) =
            (&entry.occurrence, diary.bookings.iter().find(|booking| booking.covers(entry)));
        let when = if occurrence.day.is_some() { "%a %-d %b, all day" } else { "%a %-d %b, %H:%M" };
        Self {
            event_id: Some(entry.event_id),
            title: occurrence.title.clone(),
            start: occurrence.day.map_or_else(|| written(occurrence.start), |day| day.to_string()),
            when: diary.zone.wall(occurrence.start).format(when).to_string(),
            minutes: entry.minutes(),
            adult: entry.adult.clone(),
            tradeable: entry.tradeable,
            free: !occurrence.is_busy,
            handover: entry.handover.as_deref().map(CardView::of),
            covered_by: cover.map(|booking| booking.family.clone()),
            negotiation_id: cover.map(|booking| booking.negotiation_id),
            warning: cover
                .filter(|booking| booking.falls_short_of(entry))
                .map(|_| "It now lasts longer than the cover that was agreed."),
            span: (occurrence.start, occurrence.end),
            day: occurrence.day,
            occurrence: occurrence.key.clone(),
            is_held: cover.is_some_and(|booking| !booking.is_agreed),
            ..Self::default()
        }
    }

    fn of_cover(booking: &Booking, diary: &Diary) -> Self {
        let slot = &booking.slot;
        Self {
            title: booking.title(),
            start: written(slot.when),
            when: wording::when(slot, &diary.zone),
            minutes: slot.mins.into(),
            negotiation_id: Some(booking.negotiation_id),
            span: (slot.when, slot.end()),
            is_held: !booking.is_agreed,
            ..Self::default()
        }
    }

    pub fn position(&self) -> Position {
        let id = self.event_id.map(EventId::uuid).or(self.negotiation_id.map(NegotiationId::uuid));
        (self.span.0, id.unwrap_or_default(), self.occurrence.clone())
    }
}

fn written(at: Timestamp) -> String {
    at.to_rfc3339_opts(chrono::SecondsFormat::AutoSi, true)
}
