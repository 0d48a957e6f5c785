//! Adding and changing the household's own events.

use std::sync::Arc;

use carryover_icalendar::{Series, Start};
use carryover_kernel::input::Nothing;
use carryover_kernel::text::{named, one_line};
use carryover_kernel::{Call, Refusal, Reply, Result, Text, Timestamp, Zone};
use chrono::Days;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::typed::{self, Typed};
use crate::handover::{CardInput, CardView};
use crate::rules::{EventId, in_sentence};
use crate::store::events::{self, Event};
use crate::store::{home, negotiations};
use crate::turn::reconsider_all;

const MOST_SKIPPED: usize = 1_000;

#[derive(Deserialize, JsonSchema)]
pub struct Details {
    title: Text<200>,
    /// Such as 2027-01-07T16:00, in the household's time zone unless it has an offset. A date alone lasts all day.
    start: Typed,
    #[schemars(range(min = 1, max = 44_640))]
    minutes: u32,
    /// The parent that it keeps busy, never a child: each name counts as a driver. Left out, it keeps everyone busy.
    adult: Option<Text<60>>,
    repeat: Option<Repeat>,
    #[serde(flatten)]
    marks: Marks,
}

#[derive(Deserialize, JsonSchema)]
pub struct NewEvent {
    #[serde(flatten)]
    details: Details,
    handover: Option<CardInput>,
}

/// What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    title: Option<Text<200>>,
    /// Of its first occurrence, such as 2027-01-07T16:00.
    start: Option<Typed>,
    #[schemars(range(min = 1, max = 44_640))]
    minutes: Option<u32>,
    /// The parent that it keeps busy.
    adult: Option<Text<60>>,
    repeat: Option<Repeat>,
    #[serde(flatten)]
    marks: Marks,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Repeat {
    None,
    Weekly,
}

#[derive(Deserialize, JsonSchema)]
pub struct Marks {
    /// What kind of run it is, such as "school run". Other families are told the nearest label on a fixed list.
    task_label: Option<Text<200>>,
    /// May be offered to another family as a swap.
    tradeable: Option<bool>,
    /// Has room for another family's child on the same kind of run.
    can_take_extra: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct OfEvent<I> {
    event_id: EventId,
    #[serde(flatten)]
    input: I,
}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    event_id: EventId,
    /// Its first day.
    date: String,
    /// All that another family would be told it is, until both have said yes.
    wire_label: String,
    /// For an event with no card: what the household's others usually say. Offer it for set_handover.
    #[serde(skip_serializing_if = "Option::is_none")]
    usual_handover: Option<CardView>,
}

impl Details {
    fn onto(self, event: Option<Event>, zone: &Zone) -> Result<Event> {
        let is_weekly = self.repeat == Some(Repeat::Weekly);
        let series = Series::typed(
            one_line(&self.title),
            typed::start(&self.start, is_weekly, zone)?,
            self.minutes,
            is_weekly,
        );
        let event = match event {
            Some(event) => Event { series, ..event },
            None => Event::typed(series),
        };
        Ok(self.marks.onto(Event { adult: self.adult.as_deref().map(one_line), ..event }))
    }
}

impl Marks {
    fn onto(self, event: Event) -> Event {
        let (tradeable, can_take_extra) =
            (self.tradeable.unwrap_or_default(), self.can_take_extra.unwrap_or_default());
        Event { task_label: self.task_label.map(String::from), tradeable, can_take_extra, ..event }
    }
}

pub async fn add(
    call: &mut Call,
    NewEvent { details, handover }: NewEvent,
) -> Result<Reply<Saved>> {
    call.lock_workspace().await?;
    events::check_room_for(events::count(&mut call.tx).await? + 1)?;
    let handover = handover.map(CardInput::into_card).transpose()?.flatten().map(Arc::new);
    let event = Event { handover, ..details.onto(None, &call.zone())? };
    save(call, &event, "Added").await
}

pub async fn replace(
    call: &mut Call,
    OfEvent { event_id, input }: OfEvent<Details>,
) -> Result<Reply<Saved>> {
    let event = typed_in(call, event_id).await?;
    let event = input.onto(Some(event), &call.zone())?;
    save(call, &event, "Changed").await
}

pub async fn edit(
    call: &mut Call,
    OfEvent { event_id, input }: OfEvent<Edit>,
) -> Result<Reply<Saved>> {
    let Edit { title, start, minutes, adult, repeat, marks } = input;
    call.lock_workspace().await?;
    let (mut event, zone) = (events::get(&mut call.tx, event_id).await?, call.zone());
    if title.is_some()
        || start.is_some()
        || minutes.is_some()
        || adult.is_some()
        || repeat.is_some()
    {
        check_typed_in(&event)?;
        let old = &event.series;
        let is_weekly = repeat.map_or(old.repeats(), |repeat| repeat == Repeat::Weekly);
        let start = match (start, old.start(&zone)) {
            (Some(start), _) => typed::start(&start, is_weekly, &zone)?,
            (None, Start::Fixed(at)) if is_weekly => Start::Floating(zone.wall(at)),
            (None, start) => start,
        };
        let title = title.as_deref().map_or_else(|| old.title().into(), one_line);
        event.series = Series::typed(title, start, minutes.unwrap_or(old.minutes()), is_weekly);
        event.adult = adult.as_deref().map(one_line).or(event.adult);
    }
    event.task_label = marks.task_label.map(String::from).or(event.task_label);
    event.tradeable = marks.tradeable.unwrap_or(event.tradeable);
    event.can_take_extra = marks.can_take_extra.unwrap_or(event.can_take_extra);
    save(call, &event, "Changed").await
}

pub async fn mark(
    call: &mut Call,
    OfEvent { event_id, input }: OfEvent<Marks>,
) -> Result<Reply<Saved>> {
    call.lock_workspace().await?;
    let event = input.onto(events::get(&mut call.tx, event_id).await?);
    save(call, &event, "Marked").await
}

#[derive(Deserialize, JsonSchema)]
pub struct Skip {
    /// YYYY-MM-DD, in the household's time zone.
    date: Typed,
    /// False puts it back. Default true.
    skip: Option<bool>,
}

pub async fn skip(
    call: &mut Call,
    OfEvent { event_id, input }: OfEvent<Skip>,
) -> Result<Reply<()>> {
    call.lock_workspace().await?;
    let (mut event, zone) = (events::get(&mut call.tx, event_id).await?, call.zone());
    let day = typed::date("date", &input.date)?;
    let (from, to) = (zone.midnight(day), zone.midnight(day + Days::new(1)));
    if !event.series.occurrences(&zone, from, to).any(|each| each.start >= from) {
        return Err(Refusal::invalid("date", "is not a day on which this event begins"));
    }
    let is_skipped = input.skip.unwrap_or(true);
    event.skipped.retain(|skipped| *skipped != day);
    event.skipped.extend(is_skipped.then_some(day));
    if event.skipped.len() > MOST_SKIPPED {
        return Err(Refusal::limit_reached(
            MOST_SKIPPED,
            "An event can be skipped 1,000 times. Remove it instead.",
        ));
    }
    events::save(&mut call.tx, &event);
    reconsider_all(&mut call.tx, call.now).await?;
    let verb = if is_skipped { "Skipped" } else { "Put back" };
    let note = caution(call, &event, &zone).await?;
    call.done(
        format!(
            "{verb} {} on {}{note}.",
            named(event.series.title(), event.sample),
            day.format("%a %-d %b")
        ),
        (),
    )
}

pub async fn remove(
    call: &mut Call,
    OfEvent { event_id, .. }: OfEvent<Nothing>,
) -> Result<Reply<()>> {
    let event = typed_in(call, event_id).await?;
    events::delete(&mut call.tx, event_id);
    reconsider_all(&mut call.tx, call.now).await?;
    let bookings = negotiations::bookings(&mut call.tx, call.now, Timestamp::MAX_UTC).await?;
    let is_covered = bookings.iter().any(|booking| booking.is_for(event_id));
    let note = if is_covered { "; its cover still stands until you cancel it" } else { "" };
    call.done(format!("Removed {}{note}.", named(event.series.title(), event.sample)), ())
}

async fn typed_in(call: &mut Call, id: EventId) -> Result<Event> {
    call.lock_workspace().await?;
    let event = events::get(&mut call.tx, id).await?;
    check_typed_in(&event).map(|()| event)
}

fn check_typed_in(event: &Event) -> Result<()> {
    if event.calendar_id.is_some() {
        let message =
            "That event comes from an imported calendar. Change it there, or skip it here.";
        return Err(Refusal::conflict("imported_event", message));
    }
    Ok(())
}

async fn save(call: &mut Call, event: &Event, verb: &str) -> Result<Reply<Saved>> {
    events::save(&mut call.tx, event);
    reconsider_all(&mut call.tx, call.now).await?;
    let household = home::find(&mut call.tx).await?;
    let diary = events::diary(&mut call.tx, household.as_ref(), &[]).await?;
    let (first, form) = match event.series.start(&diary.zone) {
        Start::Day(day) => (day.into(), "%a %-d %b %Y"),
        Start::Floating(wall) => (wall, "%a %-d %b %Y at %H:%M"),
        Start::Fixed(at) => (diary.zone.wall(at), "%a %-d %b %Y at %H:%M"),
    };
    let (when, date) = (first.format(form).to_string(), first.date().to_string());
    let lead = if event.series.repeats() { "repeating from" } else { "on" };
    let note = caution(call, event, &diary.zone).await?;
    let wire_label =
        diary.activities.label(event.task_label.as_deref(), event.series.title()).to_string();
    let summary =
        format!("{verb} {}, {lead} {when}{note}.", named(event.series.title(), event.sample));
    let usual_handover = match event.handover {
        Some(_) => None,
        None => Some(CardView::of(&events::usual_handover(&mut call.tx).await?)),
    };
    let usual_handover = usual_handover.filter(|usual| *usual != CardView::default());
    call.done(summary, Saved { event_id: event.id, date, wire_label, usual_handover })
}

/// A family's own calendar is theirs to change, but a promise to another family does not change with it.
async fn caution(call: &mut Call, event: &Event, zone: &Zone) -> Result<String> {
    for booking in negotiations::bookings(&mut call.tx, call.now, Timestamp::MAX_UTC).await? {
        let (family, slot) = (in_sentence(&booking.family), &booking.slot);
        let mut then = event.entries(zone, slot.when, slot.end());
        match &booking.event {
            None if !booking.shares_run && then.next().is_some() => {
                return Ok(format!("; it overlaps a run that you have promised to {family}"));
            }
            Some(own)
                if own.id == event.id
                    && !then.any(|it| booking.covers(&it) && !booking.falls_short_of(&it)) =>
            {
                return Ok(format!(
                    "; the cover by {family} still stands for the old time until you cancel it"
                ));
            }
            _ => {}
        }
    }
    Ok(String::new())
}
