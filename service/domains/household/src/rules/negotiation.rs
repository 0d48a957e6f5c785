//! One request for cover, as one household sees it. Whatever happens to it, [`Negotiation::advance`]
//! then works out what follows, so that doing so twice changes nothing.

use between_protocol::{Message, Name, Offer, Refusal, Slot, State, Terms};
use carryover_kernel::{Id, Timestamp};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::diary::OwnEvent;
use super::{Binding, Delivery, Exchange, ExchangeId, Pick, Posting, Window, World, in_sentence};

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
    pub ask: Slot,
    /// The event of ours that the other family would take.
    pub event: Option<OwnEvent>,
    /// A helper has one. An asker has one for each family, in the order that they were asked.
    pub exchanges: Vec<Exchange>,
    pub proposal: Option<Proposal>,
    /// Until when an asker waits for answers.
    pub collect_until: Timestamp,
    /// What a helper has offered to swap so far.
    pub swaps_offered: Vec<Slot>,
    /// A cancel that waits for `confirming` to resolve.
    pub wants_cancel: bool,
    /// We backed out, or tried to, and could not tell them.
    pub must_contact_family: bool,
    /// Left out unless one of the families ended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closure: Option<Closure>,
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
    pub exchange: ExchangeId,
    pub offer: Name,
    pub terms: Terms,
    pub why: String,
    pub answer: Option<bool>,
}

impl Status {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Declined | Self::Expired | Self::Cancelled)
    }
}

impl Negotiation {
    pub(super) fn new(side: Side, ask: Slot, world: &World) -> Self {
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
        }
    }

    /// For an offer in one of its threads. Call [`advance`](Self::advance) next.
    pub fn receive(&mut self, offer: &Offer, world: &mut World) -> Result<(), Refusal> {
        let exchange =
            self.exchanges.iter_mut().find(|exchange| *exchange.thread.id() == offer.thread);
        // A thread is dropped only after it has ended, when its family is asked again.
        let exchange = exchange.ok_or(Refusal::ThreadClosed)?;
        exchange.receive(offer, world.now)?;
        let news = match (&offer.message, self.side) {
            (Message::Counter(Terms { give: Some(give), .. }), _) => {
                format!("offered a swap for {}", world.diary.words_for(give))
            }
            (Message::Counter(_), Side::Asking) => "offered a plain favour".into(),
            (Message::Counter(_), Side::Helping) => "asked for another option".into(),
            (Message::Accept(_), _) => "said yes".into(),
            (Message::Decline, Side::Asking) => "declined".into(),
            (Message::Decline | Message::Request(_), _) => "no longer needed this cover".into(),
            (Message::Cancel(_), _) => "backed out".into(),
        };
        world.tell(format!("{} {news}.", exchange.family));
        Ok(())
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
        if let Some(Message::Cancel(_)) = exchange.delivered(offer_id, delivery, world) {
            self.must_contact_family = true;
            world.tell(format!(
                "The cancellation did not reach {}. Please tell them yourself.",
                in_sentence(&exchange.family)
            ));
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
            _ if self.side == Side::Asking => self.advance_as_asker(world),
            _ => self.advance_as_helper(world),
        }
    }

    /// When time alone will next change something.
    pub fn next_deadline(&self, world: &World) -> Option<Timestamp> {
        if matches!(world.pick, Pick::Wanted(_)) {
            return Some(world.now);
        }
        let live = self.exchanges.iter().filter(|exchange| exchange.thread.is_live());
        let waits = (self.status == Status::Negotiating).then(|| match self.side {
            Side::Asking => Some(self.collect_until),
            Side::Helping => {
                self.exchanges.first().map(|exchange| exchange.standing_since + world.pace)
            }
        });
        live.map(Exchange::lapses_at).chain(waits.flatten().filter(|at| *at > world.now)).min()
    }

    /// The stretches of the calendar that its next step may ask about.
    pub fn windows(&self, arriving: Option<&Offer>, now: Timestamp) -> Vec<Window> {
        if self.status.is_over() || self.status == Status::Agreed {
            return Vec::new();
        }
        let arriving = arriving.and_then(|offer| match &offer.message {
            Message::Counter(terms) => Some(terms),
            _ => None,
        });
        let live = self.exchanges.iter().filter(|exchange| exchange.thread.is_live());
        let swaps =
            live.map(Exchange::terms).chain(arriving).filter_map(|terms| terms.give.as_ref());
        let slots = swaps.chain([&self.ask]).filter(|slot| is_within_reach(slot, now));
        let may_move = self.side == Side::Helping
            && (arriving.is_some()
                || self.exchanges.iter().any(|each| each.thread.standing().author == each.them));
        let for_swaps = Window::for_swaps(now, now + SWAPS_WITHIN);
        slots.map(Window::of).chain(may_move.then_some(for_swaps)).collect()
    }

    /// The family's own run that it is about, if there is one.
    pub fn own_run(&self) -> Option<(Slot, OwnEvent)> {
        match self.side {
            Side::Asking => Some((self.ask.clone(), self.event.clone()?)),
            Side::Helping => self.deal()?.they_take,
        }
    }

    pub fn binding(&self) -> Option<Binding> {
        let is_bound = matches!(
            self.status,
            Status::AwaitingOtherFamily | Status::Confirming | Status::Agreed
        );
        self.deal().filter(|_| is_bound)
    }

    /// The proposal's terms, from our side.
    pub fn deal(&self) -> Option<Binding> {
        let Terms { ask, give } = self.proposal.as_ref()?.terms.clone();
        let (we_take, they_take) =
            if self.side == Side::Asking { (give, Some(ask)) } else { (Some(ask), give) };
        Some(Binding {
            negotiation_id: self.id,
            family: self.chosen()?.family.clone(),
            is_agreed: self.status == Status::Agreed,
            we_take,
            they_take: they_take.zip(self.event.clone()),
        })
    }

    /// What an export keeps of one that is settled: no household's id, and nothing left to send.
    pub fn into_record(mut self) -> Result<Self, &'static str> {
        if self.status != Status::Agreed && !self.status.is_over() {
            return Err("it is not settled");
        }
        for exchange in &mut self.exchanges {
            self.must_contact_family |= exchange.is_cancelling();
            exchange.outbox.clear();
            exchange.thread.forget_parties();
            exchange.them = Name::from_bits(0);
        }
        Ok(self)
    }

    pub fn chosen(&self) -> Option<&Exchange> {
        let proposal = self.proposal.as_ref()?;
        self.exchanges.iter().find(|exchange| exchange.id == proposal.exchange)
    }

    pub(super) fn chosen_mut(&mut self) -> Option<&mut Exchange> {
        let proposal = self.proposal.as_ref()?;
        self.exchanges.iter_mut().find(|exchange| exchange.id == proposal.exchange)
    }

    pub(super) fn propose(&mut self, exchange: ExchangeId, why: String, world: &mut World) {
        let Some(exchange) = self.exchanges.iter_mut().find(|each| each.id == exchange) else {
            return;
        };
        exchange.was_proposed = true;
        let (id, offer) = (Id::from_uuid((world.new_id)()), exchange.thread.standing().id.clone());
        world.tell(format!("A proposal with {} is ready.", in_sentence(&exchange.family)));
        self.proposal = Some(Proposal {
            id,
            exchange: exchange.id,
            offer,
            terms: exchange.terms().clone(),
            why,
            answer: None,
        });
        self.status = Status::ProposalReady;
    }

    pub(super) fn end(&mut self, status: Status, sentence: &str, world: &mut World) {
        self.exchanges.iter_mut().for_each(|exchange| exchange.decline(world));
        self.status = status;
        world.tell(sentence);
    }

    /// Reached once, since it is the only way into `Agreed` and nothing leads back.
    fn commit(&mut self, world: &mut World) {
        let family =
            self.chosen().map(|exchange| in_sentence(&exchange.family)).unwrap_or_default();
        self.post(1, world);
        self.end(Status::Agreed, &format!("Agreed with {family}."), world);
        if std::mem::take(&mut self.wants_cancel) && self.back_out(false, world).is_err() {
            self.must_contact_family = true;
            world.tell(format!(
                "It was agreed before it could be cancelled. Please contact {family} yourself."
            ));
        }
    }

    pub(super) fn undo(&mut self, closure: Closure, world: &mut World) {
        self.closure = Some(closure);
        if self.status == Status::Agreed {
            self.post(-1, world);
        }
        self.end(Status::Cancelled, "The agreement is cancelled, and so are its favours.", world);
    }

    /// One favour a slot, so a swap nets nothing.
    fn post(&self, sign: i32, world: &mut World) {
        let Some((deal, exchange)) = self.deal().zip(self.chosen()) else { return };
        let ours = deal.we_take.map(|slot| (1, "you", slot));
        for (change, who, slot) in
            ours.into_iter().chain(deal.they_take.map(|(slot, _)| (-1, "they", slot)))
        {
            let lead = if sign > 0 { "Agreed" } else { "Cancelled" };
            let note = format!("{lead}: {who} take {}", world.diary.words_for(&slot));
            world.postings.push(Posting { peer: exchange.peer, change: sign * change, note });
        }
    }

    /// Each family is needed where the other is not, so the two runs of a swap cannot overlap.
    pub(super) fn overlaps_ask(&self, give: &Slot) -> bool {
        give.overlaps(self.ask.when, self.ask.end())
    }

    pub(super) fn can_take(&self, slot: &Slot, world: &World) -> bool {
        is_within_reach(slot, world.now) && world.diary.is_free(slot, self.id)
    }
}

pub(super) fn is_within_reach(slot: &Slot, now: Timestamp) -> bool {
    now < slot.when && slot.when <= now + HORIZON
}
