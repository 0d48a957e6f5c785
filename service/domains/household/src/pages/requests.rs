//! The ask box, the proposal that waits, and each request's own page.

use askama::Template;
use between_protocol::Version;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{Before, Cursor};
use carryover_kernel::{Call, Result, Timestamp};
use carryover_view::{Screen, Visit, history_page, parts};
use chrono::{Days, NaiveDate, TimeDelta};
use itertools::Itertools;

use super::Frame;
use super::cover::Panel;
use crate::agenda::{self, Item, Listing};
use crate::handover::CardView;
use crate::results::{CoverView, NegotiationView, path_of};
use crate::rules::{
    Booking, EventId, Negotiation, OwnEvent, Peer, Side, Status, is_on_the_day, wording,
};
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
    /// Each agreement that has a run today, with that run's title.
    runs_today: Vec<(String, Panel<'a>)>,
    /// The next few agreed runs after those.
    agreed: Vec<Booking>,
    is_out_of_reach: bool,
    has_room_for_sample: bool,
    today: NaiveDate,
}

pub async fn home(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const SHOWN: i64 = 6;
    let frame = Frame::of(call, visit).await?;
    let peers = peers::all(&mut call.tx).await?;
    let (from, to) = (call.now - TimeDelta::days(1), call.now + TimeDelta::days(14));
    let mut bookings = negotiations::bookings(&mut call.tx, from, to).await?;
    bookings.retain(|booking| booking.is_agreed);
    let (on_the_day, others): (Vec<_>, Vec<_>) =
        bookings.into_iter().partition(|it| is_on_the_day(&it.slot, call.now, &frame.zone));
    let mut runs_today = Vec::new();
    for id in on_the_day.iter().map(|booking| booking.negotiation_id).unique() {
        let negotiation = negotiations::get(&mut call.tx, id).await?;
        let title = negotiation.current_run(call.now, &frame.zone).map(|booking| booking.title());
        runs_today.extend(title.map(|title| (title, panel(&frame, &negotiation, &peers))));
    }
    let page = HomePage {
        runs_today,
        agreed: others.into_iter().filter(|it| it.slot.when > frame.now).take(4).collect(),
        is_out_of_reach: frame.is_out_of_reach(call).await?,
        requests: negotiations::most_pressing(&mut call.tx, SHOWN)
            .await?
            .iter()
            .map(|each| frame.view(each))
            .collect(),
        peers: Negotiation::order_of_asking(&peers).into_iter().cloned().collect(),
        coming: coming(call, &frame).await?,
        has_events: events::count(&mut call.tx).await? > 0,
        has_room_for_sample: sample::has_room(&mut call.tx).await?,
        today: frame.zone.wall(call.now).date(),
        frame,
    };
    Screen::new("Household", &page)
}

fn panel<'a>(frame: &Frame<'a>, negotiation: &Negotiation, peers: &[Peer]) -> Panel<'a> {
    let Frame { visit, zone, now, .. } = frame;
    let (partner, cover) =
        (negotiation.partner().unwrap_or_default(), CoverView::of(negotiation, zone, *now));
    let mut panel = Panel::new(&visit.forms, negotiation, partner, cover, zone, *now);
    panel.is_connected = can_hear(negotiation, peers, Version::Cover);
    panel
}

/// A guest's link shows everything.
fn can_hear(negotiation: &Negotiation, peers: &[Peer], version: Version) -> bool {
    negotiation
        .chosen()
        .is_none_or(|chosen| peers.iter().any(|peer| peer.can_hear(chosen, version)))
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
    has_runs_ahead: bool,
    panel: Panel<'a>,
    /// The family's own event, if it is about one that still exists.
    own: Option<Own>,
    /// For a guest's: whether their link has not been revoked, or left behind by an export.
    has_link: bool,
    is_out_of_reach: bool,
}

struct Own {
    event: OwnEvent,
    card: Option<CardView>,
    usual: CardView,
    /// The days to come that this has left without cover, and that have no other.
    uncovered: Vec<NaiveDate>,
    /// The first of its days that is still to come.
    next_day: Option<NaiveDate>,
    /// Whether any of its runs is not over.
    is_to_come: bool,
}

pub async fn one(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const LINES_SHOWN: i64 = 20;
    let (frame, id) = (Frame::of(call, visit).await?, visit.id("request")?);
    let negotiation = negotiations::get(&mut call.tx, id).await?;
    let peers = peers::all(&mut call.tx).await?;
    let has_begun = negotiation.has_begun(call.now);
    let page = RequestPage {
        request: frame.view(&negotiation),
        feed: history::latest(&mut call.tx, id, LINES_SHOWN).await?,
        has_begun,
        has_runs_ahead: !negotiation.starts_ahead(call.now).is_empty(),
        awaits_telling: negotiation.wants_cancel || negotiation.only_awaits_telling(call.now),
        can_be_told: can_hear(
            &negotiation,
            &peers,
            if has_begun { Version::Cover } else { Version::Cancelling },
        ),
        panel: panel(&frame, &negotiation, &peers),
        own: own(call, &negotiation).await?,
        has_link: negotiation.guest.is_some() && negotiations::has_link(&mut call.tx, id).await?,
        is_out_of_reach: !negotiation.status.is_over() && frame.is_out_of_reach(call).await?,
        frame,
    };
    Screen::new(page.request.heading(), &page)
}

async fn own(call: &mut Call, negotiation: &Negotiation) -> Result<Option<Own>> {
    let Some((runs, own)) = negotiation.own_runs() else { return Ok(None) };
    let Some(event) = events::among(&mut call.tx, vec![own.id]).await?.pop() else {
        return Ok(None);
    };
    let (zone, left_out) = (call.zone(), negotiation.left_out_of(&runs));
    let day = |start: Timestamp| zone.wall(start).date();
    let wanted =
        left_out.iter().chain([&runs]).flat_map(|runs| runs.starts().map(day)).sorted().dedup();
    // At whatever time it now has on that day.
    let start_on = |day: NaiveDate| {
        let (from, to) = (zone.midnight(day), zone.midnight(day + Days::new(1)));
        Some(event.entries_since(&zone, from.max(call.now), from, to).next()?.occurrence.start)
    };
    let ahead = wanted.filter_map(start_on).collect_vec();

    let mut uncovered = Vec::new();
    if negotiation.is_settled() && !ahead.is_empty() {
        let mut bookings =
            negotiations::bookings(&mut call.tx, call.now, Timestamp::MAX_UTC).await?;
        bookings.retain(|booking| booking.is_for(own.id));
        let is_open =
            |start: &Timestamp| bookings.iter().all(|booking| booking.slot.when != *start);
        uncovered.extend(ahead.iter().copied().filter(is_open).map(day));
    }
    Ok(Some(Own {
        card: event.handover.as_deref().map(CardView::of),
        usual: CardView::of(&events::usual_handover(&mut call.tx).await?),
        next_day: ahead.first().copied().map(day),
        is_to_come: runs.last().end() > call.now,
        uncovered,
        event: own,
    }))
}

pub async fn whole_feed(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (frame, id) = (Frame::of(call, visit).await?, visit.id("request")?);
    let request = frame.view(&negotiations::get(&mut call.tx, id).await?);
    history_page(call, visit, id, &request.heading(), request.sample, &path_of(id)).await
}
