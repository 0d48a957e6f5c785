//! One request for cover, as one household sees it. Whatever happens to it, [`Negotiation::advance`]
//! then works out what follows, so that doing so twice changes nothing.

use between_protocol::{Message, Name, Offer, Runs, Slot, State};
use carryover_kernel::{Id, Timestamp};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cover::Cover;
use super::guest::Guest;
use super::proposal::{Patience, Proposal};
use super::{
    Availability, Booking, Exchange, OwnEvent, Pick, Posting, Window, World, in_sentence, wording,
};

pub type NegotiationId = Id<Negotiation>;

/// How far ahead a helper looks for something to ask in return.
pub(super) const SWAPS_WITHIN: TimeDelta = TimeDelta::days(14);
/// An offer with less than this left is of no use, since two families must say yes to it.
pub(super) const WORTH_PROPOSING: TimeDelta = TimeDelta::hours(1);
/// Nothing further ahead is taken on.
pub(super) const HORIZON: TimeDelta = TimeDelta::days(366);

/// Stored as JSON, so its names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Negotiation {
    pub id: NegotiationId,
    pub side: Side,
    pub status: Status,
    /// A proposal may leave some of them out.
    pub ask: Runs,
    /// The event of ours that the other family would take.
    pub event: Option<OwnEvent>,
    /// A helper has one. An asker has one for each family, in the order that they were asked.
    pub exchanges: Vec<Exchange>,
    pub proposal: Option<Proposal>,
    /// Until when an asker waits for answers.
    pub collect_until: Timestamp,
    /// What a helper has offered to swap so far, or what an asker has struck clashing weeks from.
    pub swaps_offered: Vec<Runs>,
    /// A cancel that waits for `confirming` to resolve.
    pub wants_cancel: bool,
    /// We backed out, or tried to, and could not tell them.
    pub must_contact_family: bool,
    /// Left out unless one of the families ended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closure: Option<Closure>,
    /// The starts of occurrences that were wanted, but differ from the rest and so are not in `ask`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unasked: Vec<Timestamp>,
    /// The one person who is asked by a link, in place of any family.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guest: Option<Guest>,
    #[serde(default, skip_serializing_if = "Cover::is_blank")]
    pub cover: Cover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Closure {
    TheyBackedOut,
    WeBackedOut,
    /// Before it was agreed.
    WeWithdrew,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Asking,
    Helping,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Negotiating,
    ProposalReady,
    AwaitingOtherFamily,
    Confirming,
    Agreed,
    Declined,
    NoHelpFound,
    Expired,
    Cancelled,
}

impl Status {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Declined | Self::Expired | Self::Cancelled)
    }
}

impl Negotiation {
    pub(super) fn new(side: Side, ask: Runs, world: &World) -> Self {
        Self {
            id: Id::from_uuid((world.new_id)()),
            side,
            status: Status::Negotiating,
            ask,
            event: None,
            exchanges: Vec::new(),
            proposal: None,
            collect_until: world.now,
            swaps_offered: Vec::new(),
            wants_cancel: false,
            must_contact_family: false,
            closure: None,
            unasked: Vec::new(),
            guest: None,
            cover: Cover::default(),
        }
    }

    pub fn advance(&mut self, world: &mut World) {
        self.exchanges.iter_mut().for_each(|exchange| exchange.lapse_if_due(world));
        let chosen =
            self.chosen().map(|exchange| (exchange.thread.state(), exchange.is_confirmed()));
        match (self.status, chosen) {
            (status, _) if status.is_over() => {}
            (_, Some((State::Cancelled, _))) => self.undo(Closure::TheyBackedOut, world),
            (Status::Agreed, _) => {}
            (_, Some((State::Agreed, true))) => self.commit(world),
            (_, Some((State::Agreed, false))) => self.status = Status::Confirming,
            _ if self.wants_cancel => {
                self.closure = Some(Closure::WeWithdrew);
                self.end(Status::Cancelled, "It was not agreed, so it is cancelled.", world)
            }
            _ if self.guest.is_some() => self.advance_with_guest(world),
            _ if self.side == Side::Asking => self.advance_as_asker(world),
            _ => self.advance_as_helper(world),
        }
        self.keep_proposal_true(world);
        self.end_if_all_dropped(world);
        self.forget_what_is_due(world.now);
    }

    /// When time alone will next change how it stands.
    pub fn next_deadline(&self, world: &World) -> Option<Timestamp> {
        if matches!(world.pick, Pick::Wanted(_)) {
            return Some(world.now);
        }
        if self.guest.is_some() {
            return self.lapses_at().filter(|_| !self.is_settled());
        }
        let live = self.exchanges.iter().filter(|exchange| exchange.thread.is_live());
        let waits = match (self.status, self.side, self.patience()) {
            (Status::Negotiating, Side::Asking, _) => Some(self.collect_until),
            (Status::Negotiating, Side::Helping, _) => {
                self.exchanges.first().map(|exchange| exchange.standing_since + world.pace)
            }
            (.., Some(Patience::Until(at))) => Some(at),
            // So that it is looked at again if the run finds other cover.
            (Status::NoHelpFound, ..) => Some(self.ask.first().when),
            _ => None,
        };
        live.map(Exchange::lapses_at).chain(waits.filter(|at| *at > world.now)).min()
    }

    pub fn is_settled(&self) -> bool {
        self.status == Status::Agreed || self.status.is_over()
    }

    /// The stretches of the calendar that its next step may ask about.
    pub fn windows(&self, arriving: Option<&Offer>, now: Timestamp) -> Vec<Window> {
        if self.is_settled() {
            return Vec::new();
        }
        let arriving = arriving.and_then(|offer| match &offer.message {
            Message::Counter(terms) => Some(terms),
            _ => None,
        });
        let live = self.exchanges.iter().filter(|exchange| exchange.thread.is_live());
        let swaps =
            live.map(Exchange::terms).chain(arriving).filter_map(|terms| terms.give.as_ref());
        let own = self.event.as_ref().filter(|_| self.side == Side::Asking);
        let asked = self.ask.slots().filter(|slot| is_within_reach(slot, now));
        let asked = asked
            .map(|slot| own.map_or(Window::of(&slot), |it| Window::starting(it.id, slot.when)));
        let may_move = self.side == Side::Helping
            && (arriving.is_some()
                || self.exchanges.iter().any(|each| each.thread.standing().author == each.them));
        let for_swaps = may_move.then(|| window_for_swaps(&self.ask, now));
        windows_of(swaps.flat_map(Runs::slots), now).chain(asked).chain(for_swaps).collect()
    }

    /// What an export keeps of one that is settled: no household's id, none of the other family's
    /// details, and nothing left to send.
    pub fn into_record(mut self) -> Result<Self, &'static str> {
        if !self.is_settled() {
            return Err("it is not settled");
        }
        for exchange in &mut self.exchanges {
            self.must_contact_family |= exchange.is_cancelling();
            exchange.outbox.drain(..).for_each(|unsent| self.cover.mark_lost(&unsent.offer.id));
            exchange.thread.forget_parties();
            exchange.them = Name::from_bits(0);
        }
        self.cover.forget_theirs();
        Ok(self)
    }

    pub(super) fn end(&mut self, status: Status, sentence: &str, world: &mut World) {
        self.exchanges.iter_mut().for_each(|exchange| exchange.decline(world));
        self.status = status;
        world.tell(sentence);
    }

    /// Reached once, since it is the only way into `Agreed` and nothing leads back.
    pub(super) fn commit(&mut self, world: &mut World) {
        let family = in_sentence(self.partner().unwrap_or_default());
        self.end(Status::Agreed, &format!("Agreed with {family}."), world);
        self.post(&self.bookings(), 1, world);
        if !std::mem::take(&mut self.wants_cancel) {
            return self.send_card(false, world);
        }
        if self.cancel(false, world).is_err() {
            self.must_contact_family = true;
            world.tell(format!(
                "It was agreed before it could be cancelled. Please contact {family} yourself."
            ));
        }
    }

    /// One favour a run, so an even swap nets nothing. No count is kept with a guest.
    pub(super) fn post(&self, bookings: &[Booking], sign: i32, world: &mut World) {
        let Some(exchange) = self.chosen().filter(|_| self.status == Status::Agreed) else {
            return;
        };
        let (ours, theirs): (Vec<_>, Vec<_>) = bookings.iter().partition(|it| it.is_ours_to_take());
        for booking in ours.into_iter().chain(theirs) {
            let (change, who) = if booking.is_ours_to_take() { (1, "you") } else { (-1, "they") };
            let lead = if sign > 0 { "Agreed" } else { "Cancelled" };
            let note =
                format!("{lead}: {who} take {}", wording::run(&booking.slot, &world.diary.zone));
            world.postings.push(Posting { peer: exchange.peer, change: sign * change, note });
        }
    }

    /// Those of the runs that the household could take, if need be along with one of its own.
    pub(super) fn takeable(&self, runs: &Runs, world: &World) -> Option<Runs> {
        runs.keeping(|slot| {
            is_within_reach(slot, world.now)
                && world.diary.availability(slot, self.id) != Availability::Busy
        })
    }
}

pub(super) fn is_within_reach(slot: &Slot, now: Timestamp) -> bool {
    now < slot.when && slot.when <= now + HORIZON
}

pub(super) fn windows_of(
    slots: impl Iterator<Item = Slot>,
    now: Timestamp,
) -> impl Iterator<Item = Window> {
    slots.filter(move |slot| is_within_reach(slot, now)).map(|slot| Window::of(&slot))
}

/// A standing swap goes on for about as long as what is asked.
pub(super) fn window_for_swaps(ask: &Runs, now: Timestamp) -> Window {
    let span = ask.last().when - ask.first().when;
    Window::for_swaps(now, now + (SWAPS_WITHIN + span).min(HORIZON))
}
