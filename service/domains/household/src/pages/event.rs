//! One event: asking for cover of it, its hand-over card, and its details.

use askama::Template;
use carryover_icalendar::Start;
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, parts};
use chrono::{Days, NaiveDate};

use super::Frame;
use super::calendar::{adult_choices, day_asked, repeats};
use super::families::trusted;
use crate::handover::CardView;
use crate::results::path_of;
use crate::rules::{Activities, Booking, Peer, in_sentence};
use crate::store::events::{self, Event};
use crate::store::negotiations;

#[derive(Template)]
#[template(path = "event.html")]
struct EventPage<'a> {
    frame: Frame<'a>,
    event: Event,
    /// The occurrence that was picked, or else the next.
    day: Option<NaiveDate>,
    /// Those still to come.
    skipped: Vec<NaiveDate>,
    /// Of that occurrence.
    booking: Option<Booking>,
    /// Whether a change to the card would go to someone at once.
    is_card_shared: bool,
    card: Option<CardView>,
    usual: CardView,
    peers: Vec<Peer>,
    adults: Vec<String>,
    activities: Activities,
}

pub async fn show(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let frame = Frame::of(call, visit).await?;
    let event = events::get(&mut call.tx, visit.id("event")?).await?;
    let first_day = day_asked(visit).unwrap_or(frame.zone.wall(call.now).date());
    let [from, to] = [first_day, first_day + Days::new(366)].map(|day| frame.zone.midnight(day));
    let coming = event.series.occurrences_since(&frame.zone, from, from, to);
    let (skipped, kept): (Vec<_>, Vec<_>) = coming
        .map(|each| frame.zone.wall(each.start).date())
        .partition(|day| event.skipped.contains(day));
    let activities = events::diary(&mut call.tx, frame.household.as_ref(), &[]).await?.activities;
    let mut bookings = negotiations::bookings(&mut call.tx, from.min(call.now), to).await?;
    bookings.retain(|booking| booking.is_for(event.id));
    let day = kept.first().copied();
    let page = EventPage {
        is_card_shared: !bookings.is_empty(),
        booking: bookings.into_iter().find(|it| Some(frame.zone.wall(it.slot.when).date()) == day),
        card: event.handover.as_deref().map(CardView::of),
        usual: CardView::of(&events::usual_handover(&mut call.tx).await?),
        peers: trusted(call).await?,
        adults: events::known_adults(&mut call.tx, frame.household.as_ref()).await?,
        frame,
        event,
        day,
        skipped,
        activities,
    };
    Screen::new(page.event.series.title(), &page)
}

impl EventPage<'_> {
    /// As a date picker wants it, and whether it is a whole day.
    fn start(&self) -> (String, bool) {
        let wall = match self.event.series.start(&self.frame.zone) {
            Start::Day(day) => return (day.to_string(), true),
            Start::Floating(wall) => wall,
            Start::Fixed(at) => self.frame.zone.wall(at),
        };
        (wall.format("%Y-%m-%dT%H:%M").to_string(), false)
    }

    fn is_agreed(&self) -> bool {
        self.booking.as_ref().is_some_and(|booking| booking.is_agreed)
    }

    fn wire_label(&self) -> String {
        self.activities
            .label(self.event.task_label.as_deref(), self.event.series.title())
            .to_string()
    }
}
