//! What a family must be told of its requests and agreements. It follows from how things stand, so no
//! way of getting there can be forgotten, and a notice goes as soon as its cause does.

mod outcomes;
mod runs;

use std::collections::{HashMap, HashSet};

use between_protocol::{Runs, Slot};
use carryover_kernel::Timestamp;
use carryover_kernel::notices::{Notice, NoticeKind};
use chrono::TimeDelta;
use itertools::Itertools;

use super::{
    Booking, Deal, Diary, Entry, EventId, Negotiation, NegotiationId, OwnEvent, Side, Status,
    Window,
};
use crate::results::path_of;

static OUTCOME: NoticeKind = NoticeKind { domain: "household", name: "cover_outcome" };
static MOVED: NoticeKind = NoticeKind { domain: "household", name: "cover_moved" };
static CLASH: NoticeKind = NoticeKind { domain: "household", name: "cover_clash" };
static DROPPED: NoticeKind = NoticeKind { domain: "household", name: "cover_dropped" };
static CARD: NoticeKind = NoticeKind { domain: "household", name: "cover_card" };
static WORD: NoticeKind = NoticeKind { domain: "household", name: "cover_word" };
static UNSENT: NoticeKind = NoticeKind { domain: "household", name: "cover_unsent" };
pub static KINDS: [&NoticeKind; 7] = [&OUTCOME, &MOVED, &CLASH, &DROPPED, &CARD, &WORD, &UNSENT];

/// For news that asks nothing of anyone.
const MILD_NEWS_STAYS: TimeDelta = TimeDelta::days(1);

pub struct Situation<'a> {
    /// Those whose runs are not long over, the last changed first.
    pub negotiations: &'a [Negotiation],
    /// With all the events during the [`promised`] runs, and those of the [`own_runs`].
    pub diary: &'a Diary,
    pub sample: bool,
    pub now: Timestamp,
}

/// Occurrences that have cover, or have been asked about again, so that an earlier failure is no news.
type TakenUp = HashSet<(EventId, Timestamp)>;

/// The runs that the family has promised to take. Only for those does all of its calendar matter.
pub fn promised(negotiations: &[Negotiation], now: Timestamp) -> Vec<Window> {
    let ours = agreed(negotiations).filter(|it| it.is_ours_to_take() && it.slot.end() > now);
    ours.map(|booking| Window::of(&booking.slot)).collect()
}

/// When each of the family's own events was to have cover.
pub fn own_runs(negotiations: &[Negotiation]) -> HashMap<EventId, Vec<Window>> {
    let windows = |(runs, event): (Runs, OwnEvent)| {
        runs.slots().map(|slot| (event.id, Window::of(&slot))).collect_vec()
    };
    negotiations
        .iter()
        .filter_map(Negotiation::own_runs)
        .flat_map(windows)
        .unique()
        .into_group_map()
}

fn agreed(negotiations: &[Negotiation]) -> impl Iterator<Item = Booking> {
    negotiations.iter().flat_map(Negotiation::bookings).filter(|booking| booking.is_agreed)
}

impl Negotiation {
    /// All of it that a notice can rest on.
    pub fn gist(&self) -> impl PartialEq + use<'_> {
        let first_failing = self.chosen().and_then(|it| it.obstacle.and(it.outbox.front()));
        let guest = self.guest_answer();
        (
            self.status,
            &self.ask,
            &self.proposal,
            &self.cover,
            guest,
            first_failing.map(|it| &it.offer.id),
        )
    }
}

impl Situation<'_> {
    pub fn notices(&self) -> Vec<Notice> {
        let covered = agreed(self.negotiations).filter_map(|it| Some((it.event?.id, it.slot.when)));
        let (mut notices, mut taken_up): (Vec<_>, TakenUp) = (Vec::new(), covered.collect());
        for negotiation in self.negotiations {
            notices.extend(self.outcome(negotiation, &taken_up));
            notices.extend(self.of_runs(negotiation, &taken_up));
            let is_request =
                negotiation.side == Side::Asking && negotiation.status != Status::Agreed;
            if let Some(event) = negotiation.event.as_ref().filter(|_| is_request) {
                taken_up.extend(negotiation.ask.starts().map(|start| (event.id, start)));
            }
        }
        notices.retain(|notice| notice.expires_at.is_none_or(|at| at > self.now));
        notices
    }

    /// Those of the runs that are not over, and that nobody else has been found or asked for.
    fn uncovered(&self, (runs, event): &(Runs, OwnEvent), taken_up: &TakenUp) -> Option<Runs> {
        runs.keeping(|slot| slot.end() > self.now && !taken_up.contains(&(event.id, slot.when)))
    }

    fn occurrence(&self, event: &OwnEvent, slot: &Slot) -> Option<&Entry> {
        let is_it =
            |entry: &&Entry| entry.event_id == event.id && entry.occurrence.start == slot.when;
        self.diary.entries.iter().find(is_it)
    }

    /// About the family's own first run, if the deal has one.
    fn about(&self, kind: &'static NoticeKind, deal: &Deal) -> Option<Notice> {
        let bookings = deal.bookings();
        let first = bookings.iter().find(|it| !it.is_ours_to_take()).or(bookings.first())?;
        let expires_at = bookings.iter().map(|booking| booking.slot.end()).max();
        Some(Notice { expires_at, ..self.about_booking(kind, first) })
    }

    fn about_booking(&self, kind: &'static NoticeKind, booking: &Booking) -> Notice {
        self.about_runs(
            kind,
            booking.negotiation_id,
            &booking.title(),
            &booking.slot.clone().into(),
        )
    }

    fn about_runs(
        &self,
        kind: &'static NoticeKind,
        id: NegotiationId,
        title: &str,
        runs: &Runs,
    ) -> Notice {
        let notice = kind.about(id, title, self.sample, path_of(id));
        Notice { concerns: Some(runs.first().when), expires_at: Some(runs.last().end()), ..notice }
    }

    fn mild(&self, notice: Notice) -> Notice {
        let expires_at = notice.expires_at.into_iter().chain([self.now + MILD_NEWS_STAYS]).min();
        Notice { is_mild: true, expires_at, ..notice }
    }

    fn words(&self, runs: &Runs) -> String {
        self.diary.words_for(runs)
    }
}
