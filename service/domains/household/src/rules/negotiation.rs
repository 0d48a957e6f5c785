//! One request for cover, as one household sees it. Whatever happens to it, [`Negotiation::advance`]
//! then works out what follows, so that doing so twice changes nothing.

use between_protocol::{
    FollowUp, Handover, Message, Name, Offer, Refusal, Runs, Slot, State, Terms,
};
use carryover_kernel::{Id, Timestamp};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cover::Cover;
use super::exchange::undoes;
use super::guest::Guest;
use super::{
    Availability, Booking, Deal, Delivery, Exchange, ExchangeId, OwnEvent, Pick, Posting, Window,
    World, in_sentence, wording,
};

pub type NegotiationId = Id<Negotiation>;
pub type ProposalId = Id<Proposal>;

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

/// Its id is never used for any other terms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: ProposalId,
    /// A guest has neither.
    pub exchange: Option<ExchangeId>,
    pub offer: Option<Name>,
    pub terms: Terms,
    pub why: String,
    pub answer: Option<bool>,
    /// For our run that they would take: as it was shown, and after a yes as it was last edited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handover: Option<Handover>,
    /// The family is asked whether it has room on a run of its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shares_run: bool,
    /// Once an asker has said yes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patience: Option<Patience>,
}

/// How long a helper's family has to answer, before the next one gets its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Patience {
    Until(Timestamp),
    Spent,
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
            guest: None,
            cover: Cover::default(),
        }
    }

    /// For an offer in one of its threads. Call [`advance`](Self::advance) next.
    pub fn receive(&mut self, offer: &Offer, world: &mut World) -> Result<(), Refusal> {
        let exchange =
            self.exchanges.iter_mut().find(|exchange| *exchange.thread.id() == offer.thread);
        // A thread is dropped only after it has ended, when its family is asked again.
        let exchange = exchange.ok_or(Refusal::ThreadClosed)?;
        exchange.receive(offer, world.now)?;
        let family = exchange.family.clone();
        let had_our_yes = exchange.thread.is_accepted_by(&world.me);
        // A counter is their server's, so it is never called their offer.
        let news = match (&offer.message, self.side) {
            (Message::Counter(terms), Side::Asking) => {
                format!("{family}: their calendar is free{}.", self.conditions(terms, world))
            }
            (Message::Counter(_), Side::Helping) => {
                format!("{family}: that swap does not fit their calendar.")
            }
            (Message::Accept(_), _) => format!("{family} said yes."),
            (Message::Decline, Side::Asking) if had_our_yes => format!("{family} declined."),
            (Message::Decline, Side::Asking) => format!("{family} cannot take it."),
            (Message::Decline | Message::Request(_), _) => {
                format!("{family} no longer needed this cover.")
            }
            (Message::Cancel(_), _) => {
                self.must_contact_family = false;
                format!("{family} backed out.")
            }
            (Message::FollowUp(_, follow_up), _) => {
                self.hear(offer.id.clone(), follow_up.clone(), world);
                return Ok(());
            }
        };
        world.tell(news);
        Ok(())
    }

    pub(super) fn conditions(&self, Terms { ask, give }: &Terms, world: &World) -> String {
        let except = self.ask.without(ask).map(|rest| wording::days(&rest, &world.diary.zone));
        let except = except.map(|days| format!(" except on {days}")).unwrap_or_default();
        match give {
            Some(give) => format!("{except}, as a swap for {}", world.diary.words_for(give)),
            None => format!("{except}, as a plain favour"),
        }
    }

    /// Call [`advance`](Self::advance) next.
    pub fn delivered(
        &mut self,
        exchange: ExchangeId,
        offer_id: &Name,
        delivery: &Delivery,
        world: &mut World,
    ) {
        let Some(exchange) = self.exchanges.iter_mut().find(|each| each.id == exchange) else {
            return;
        };
        let Some(offer) = exchange.delivered(offer_id, delivery, world) else { return };
        let has_arrived = *delivery == Delivery::Acknowledged;
        match offer.message {
            Message::FollowUp(_, FollowUp::Handover { .. }) => {
                self.cover.card_has_arrived = has_arrived && !exchange.is_sending_card();
            }
            _ if has_arrived => {}
            Message::FollowUp(_, FollowUp::Report(..)) => self.cover.mark_lost(&offer.id),
            // A cancel has overtaken the drop.
            Message::FollowUp(..) if exchange.thread.state() == State::Cancelled => {}
            message if undoes(&message) => {
                self.must_contact_family = true;
                let family = in_sentence(&exchange.family);
                world.tell(format!(
                    "The cancellation did not reach {family}. Please tell them yourself."
                ));
            }
            _ => {}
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
            _ => None,
        };
        live.map(Exchange::lapses_at).chain(waits.filter(|at| *at > world.now)).min()
    }

    /// When the proposal runs out, or a guest's time to answer does.
    pub fn lapses_at(&self) -> Option<Timestamp> {
        match &self.guest {
            Some(guest) => Some(guest.lapses_at(&self.ask)),
            None => self.chosen().map(Exchange::lapses_at),
        }
    }

    /// While the helper's family has yet to answer.
    pub fn patience(&self) -> Option<Patience> {
        self.proposal.as_ref()?.patience.filter(|_| self.status == Status::AwaitingOtherFamily)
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
        let slots = swaps.chain([&self.ask]).flat_map(Runs::slots);
        let may_move = self.side == Side::Helping
            && (arriving.is_some()
                || self.exchanges.iter().any(|each| each.thread.standing().author == each.them));
        windows_of(slots, now).chain(may_move.then(|| window_for_swaps(&self.ask, now))).collect()
    }

    /// The family's own runs that it is about, if there are any.
    pub fn own_runs(&self) -> Option<(Runs, OwnEvent)> {
        match self.side {
            Side::Asking => Some((self.ask.clone(), self.event.clone()?)),
            Side::Helping => self.deal()?.they_take,
        }
    }

    /// What the household has said yes to, without the runs that have been dropped.
    pub fn binding(&self) -> Option<Deal> {
        let is_bound = matches!(
            self.status,
            Status::AwaitingOtherFamily | Status::Confirming | Status::Agreed
        );
        let deal = self.deal().filter(|_| is_bound)?;
        Some(deal.keeping(|slot| self.cover.drop_of(slot.when).is_none()))
    }

    pub fn bookings(&self) -> Vec<Booking> {
        self.binding().as_ref().map(Deal::bookings).unwrap_or_default()
    }

    /// The proposal's terms, from our side.
    pub fn deal(&self) -> Option<Deal> {
        let proposal = self.proposal.as_ref()?;
        let (we_take, they_take) = self.halves_of(&proposal.terms);
        Some(Deal {
            negotiation_id: self.id,
            family: self.partner()?.into(),
            is_agreed: self.status == Status::Agreed,
            we_take: we_take.cloned(),
            they_take: they_take.cloned().zip(self.event.clone()),
            shares_run: proposal.shares_run,
        })
    }

    /// The runs of that half of the deal that were wanted, and that it leaves out.
    pub fn left_out_of(&self, half: &Runs) -> Option<Runs> {
        let mut wanted = std::iter::once(&self.ask).chain(&self.swaps_offered);
        wanted.find(|wanted| wanted.includes(half))?.without(half)
    }

    /// The family or the guest that the proposal is with.
    pub fn partner(&self) -> Option<&str> {
        let guest = self.guest.as_ref().map(|guest| guest.name.as_str());
        guest.or_else(|| Some(&self.chosen()?.family))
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

    pub fn chosen(&self) -> Option<&Exchange> {
        let id = self.proposal.as_ref()?.exchange?;
        self.exchanges.iter().find(|exchange| exchange.id == id)
    }

    pub(super) fn chosen_mut(&mut self) -> Option<&mut Exchange> {
        let id = self.proposal.as_ref()?.exchange?;
        self.exchanges.iter_mut().find(|exchange| exchange.id == id)
    }

    /// Those that we would take, and those that they would.
    fn halves_of<'a>(
        &self,
        Terms { ask, give }: &'a Terms,
    ) -> (Option<&'a Runs>, Option<&'a Runs>) {
        if self.side == Side::Asking {
            (give.as_ref(), Some(ask))
        } else {
            (Some(ask), give.as_ref())
        }
    }

    pub(super) fn propose(&mut self, exchange: ExchangeId, why: String, world: &mut World) {
        let Some(exchange) = self.exchanges.iter_mut().find(|each| each.id == exchange) else {
            return;
        };
        exchange.was_proposed = true;
        world.tell(format!("A proposal with {} is ready.", in_sentence(&exchange.family)));
        let (offer, terms) = (exchange.thread.standing().id.clone(), exchange.terms().clone());
        let (exchange, offer) = (Some(exchange.id), Some(offer));
        self.proposal = Some(Proposal { exchange, offer, ..self.draft(terms, why, world) });
        self.status = Status::ProposalReady;
    }

    /// A proposal of those terms, as the calendar now is.
    pub(super) fn draft(&self, terms: Terms, why: String, world: &World) -> Proposal {
        let needs_room = |slot| world.diary.availability(&slot, self.id) == Availability::IfRoom;
        let (we_take, they_take) = self.halves_of(&terms);
        Proposal {
            id: Id::from_uuid((world.new_id)()),
            exchange: None,
            offer: None,
            handover: they_take
                .and(self.event.as_ref())
                .and_then(|event| world.diary.card_of(event)),
            shares_run: we_take.is_some_and(|runs| runs.slots().any(needs_room)),
            terms,
            why,
            answer: None,
            patience: None,
        }
    }

    /// A yes covers the card and the question of room too, so a change to either makes a new proposal.
    fn keep_proposal_true(&mut self, world: &mut World) {
        let Some(shown) = self.proposal.clone().filter(|_| self.status == Status::ProposalReady)
        else {
            return;
        };
        let fresh = self.draft(shown.terms, shown.why, world);
        if (&fresh.handover, fresh.shares_run) != (&shown.handover, shown.shares_run) {
            world.tell("The proposal was brought up to date.");
            self.proposal =
                Some(Proposal { exchange: shown.exchange, offer: shown.offer, ..fresh });
        }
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
        if self.back_out(false, world).is_err() {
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
