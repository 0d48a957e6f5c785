//! Agreed cover for a calendar app: the family's at a secret address, and a guest's behind their link.
//! Neither holds the card, since an app's copy could be neither corrected nor wiped.

use std::sync::Arc;

use carryover_icalendar::{self as ical, Published};
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::text::sample_label;
use carryover_kernel::{Kernel, Key, Refusal, Result, Timestamp, Tx, WorkspaceId, Zone, address};
use carryover_view::endpoint::{Endpoint, Request, Response};
use chrono::TimeDelta;

use super::link::{self, Link};
use super::notices::reminders;
use super::results::path_of;
use super::rules::{Booking, in_sentence};
use super::store::home::{self, Household};
use super::store::negotiations;

const LOOKS_BACK: TimeDelta = TimeDelta::days(90);

const PATH: &str = "/household/feed/{key}.ics";

pub fn endpoint() -> Endpoint {
    Endpoint::at(PATH, None, answer)
}

pub fn for_guests() -> Endpoint {
    Endpoint::at(link::CALENDAR_PATH, None, answer_guest)
}

pub fn path(key: &Key) -> String {
    PATH.replace("{key}", &key.reveal())
}

struct FeedKey(Key);

impl Proof for FeedKey {
    type Verified = Household;

    fn workspace(&self) -> WorkspaceId {
        self.0.workspace()
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<Household> {
        let is_its_key = |home: &Household| home.feed_key_hash.as_deref() == Some(&self.0.hash());
        home::find(tx).await?.filter(is_its_key).ok_or_else(gone)
    }
}

fn gone() -> Refusal {
    Refusal::missing("There is no such calendar. Its address may have been revoked.")
}

async fn answer(kernel: Arc<Kernel>, request: Request) -> Result<Response> {
    let key = request.parameters.get("key").and_then(|key| Key::parse(key)).ok_or_else(gone)?;
    let workspace = key.workspace();
    let (mut tx, household) = guest::read(&kernel, &FeedKey(key)).await?;
    let now = kernel.clock.now();
    let bookings = negotiations::bookings(&mut tx, now - LOOKS_BACK, Timestamp::MAX_UTC).await?;
    let page = |it: &Booking| {
        kernel.public_url.join(&address::within(workspace, &path_of(it.negotiation_id)))
    };
    Ok(calendar(&household, &bookings, page, &tx.zone().await?, now))
}

async fn answer_guest(kernel: Arc<Kernel>, request: Request) -> Result<Response> {
    let link = Link::read(request.parameters.get("key").map_or("", String::as_str))?;
    let (mut tx, negotiation) = guest::read(&kernel, &link).await?;
    let household = home::get(&mut tx).await?;
    let as_theirs = |booking| Booking { family: household.name.clone(), event: None, ..booking };
    let bookings: Vec<_> = negotiation.bookings().into_iter().map(as_theirs).collect();
    let page = |_: &Booking| kernel.public_url.join(&link.path());
    Ok(calendar(&household, &bookings, page, &tx.zone().await?, kernel.clock.now()))
}

fn calendar(
    household: &Household,
    bookings: &[Booking],
    page: impl Fn(&Booking) -> String,
    zone: &Zone,
    now: Timestamp,
) -> Response {
    let label = sample_label(household.sample);
    let published = |booking: &Booking| {
        let Booking { negotiation_id, slot, family, .. } = booking;
        let (whose, note) = if booking.is_ours_to_take() {
            ("ours", String::new())
        } else {
            ("theirs", format!(": covered by {}", in_sentence(family)))
        };
        Published {
            uid: format!("{negotiation_id}-{whose}-{}@carryover", slot.when.timestamp()),
            title: format!("{}{note}{label}", booking.title()),
            start: slot.when,
            end: slot.end(),
            changed_at: now,
            is_busy: booking.is_ours_to_take(),
            url: page(booking),
            alarms: reminders(slot, zone).into(),
        }
    };
    let events: Vec<_> =
        bookings.iter().filter(|booking| booking.is_agreed).map(published).collect();
    let body = ical::write(&format!("Cover for {}{label}", household.name), &events);
    Response { status: 200, media_type: "text/calendar; charset=utf-8", body }
}
