//! The ask box, the proposal that waits, and each request's own page.

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{Before, Cursor};
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, history_page, parts};
use chrono::{NaiveDate, TimeDelta};

use super::Frame;
use crate::agenda::{self, Item, Listing};
use crate::results::{NegotiationView, path_of};
use crate::rules::{EventId, Negotiation, OwnEvent, Peer, Side, Status};
use crate::sample;
use crate::store::{events, negotiations, peers};

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    frame: Frame<'a>,
    requests: Vec<NegotiationView>,
    peers: Vec<Peer>,
    has_events: bool,
    /// The next few events that have no cover, each with its id and day.
    coming: Vec<(EventId, NaiveDate, Item)>,
    has_room_for_sample: bool,
    today: NaiveDate,
}

pub async fn home(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const SHOWN: i64 = 6;
    let frame = Frame::of(call, visit).await?;
    let page = HomePage {
        requests: negotiations::most_pressing(&mut call.tx, SHOWN)
            .await?
            .iter()
            .map(|each| frame.view(each))
            .collect(),
        peers: Negotiation::order_of_asking(&peers::all(&mut call.tx).await?)
            .into_iter()
            .cloned()
            .collect(),
        coming: coming(call, &frame).await?,
        has_events: events::count(&mut call.tx).await? > 0,
        has_room_for_sample: sample::has_room(&mut call.tx).await?,
        today: frame.zone.wall(call.now).date(),
        frame,
    };
    Screen::new("Household", &page)
}

async fn coming(call: &mut Call, frame: &Frame<'_>) -> Result<Vec<(EventId, NaiveDate, Item)>> {
    const SHOWN: usize = 4;
    let (from, to) = (call.now, call.now + TimeDelta::days(7));
    let is_open =
        |item: &Item| item.event_id.is_some() && item.day.is_none() && item.covered_by.is_none();
    let begun = (from, uuid::Uuid::max(), String::new());
    let mut listings = [Listing::new(from, to, SHOWN).after(Some(begun)).only(is_open)];
    let diary = events::diary(&mut call.tx, frame.household.as_ref(), &[]).await?;
    agenda::fill(&mut call.tx, diary, &mut listings, |_| true).await?;
    let dated = |item: Item| Some((item.event_id?, frame.zone.wall(item.span.0).date(), item));
    Ok(listings.into_iter().flat_map(Listing::into_items).filter_map(dated).collect())
}

impl HomePage<'_> {
    /// The sample comes with its question already typed.
    fn suggestion(&self) -> (&'static str, NaiveDate) {
        if self.frame.is_sample() {
            ("soccer", sample::next_thursday(self.today))
        } else {
            ("", self.today)
        }
    }
}

#[derive(Template)]
#[template(path = "requests.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    requests: Vec<NegotiationView>,
    older: Option<Cursor>,
}

pub async fn all(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (frame, paging) = (Frame::of(call, visit).await?, visit.paging());
    let rows =
        negotiations::list(&mut call.tx, paging.position()?.unwrap_or_default(), paging.rows())
            .await?;
    let (rows, older) =
        paging.by_count(rows, |(at, negotiation)| Before(*at, negotiation.id.uuid()));
    let requests = rows.iter().map(|(_, negotiation)| frame.view(negotiation)).collect();
    Screen::new("All requests", &ListPage { frame, requests, older })
}

#[derive(Template)]
#[template(path = "request.html")]
struct RequestPage<'a> {
    frame: Frame<'a>,
    request: NegotiationView,
    feed: Vec<Entry>,
    has_begun: bool,
    /// Whether the other family's server would take a cancel.
    can_be_told: bool,
    /// Whether the one thing left is for the person to say that they have told that family.
    awaits_telling: bool,
    /// The family's own run, if this has ended and left it without cover.
    uncovered: Option<(OwnEvent, NaiveDate)>,
}

pub async fn one(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const LINES_SHOWN: i64 = 20;
    let (frame, id) = (Frame::of(call, visit).await?, visit.id("request")?);
    let negotiation = negotiations::get(&mut call.tx, id).await?;
    let peers = peers::all(&mut call.tx).await?;
    let has_begun = negotiation.has_begun(call.now);
    let own_run = negotiation
        .own_run()
        .filter(|(slot, _)| negotiation.status.is_over() && slot.when > call.now);
    let page = RequestPage {
        uncovered: own_run.map(|(slot, event)| (event, call.zone().wall(slot.when).date())),
        request: frame.view(&negotiation),
        feed: history::latest(&mut call.tx, id, LINES_SHOWN).await?,
        has_begun,
        awaits_telling: negotiation.wants_cancel
            || (negotiation.must_contact_family && (has_begun || negotiation.status.is_over())),
        can_be_told: negotiation.chosen().is_some_and(|chosen| {
            peers.iter().any(|peer| peer.id == chosen.peer && peer.takes_cancels())
        }),
        frame,
    };
    Screen::new(page.request.heading(), &page)
}

pub async fn whole_feed(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (frame, id) = (Frame::of(call, visit).await?, visit.id("request")?);
    let request = frame.view(&negotiations::get(&mut call.tx, id).await?);
    history_page(call, visit, id, &request.heading(), request.sample, &path_of(id)).await
}
