//! The one proposal that a family is shown, and what it binds the household to once approved.

use between_protocol::{Handover, Name, Runs, Slot, Terms};
use carryover_kernel::{Id, Timestamp};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Availability, Booking, Deal, Exchange, ExchangeId, Negotiation, OwnEvent, Side, Status, World,
    in_sentence,
};

pub type ProposalId = Id<Proposal>;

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

impl Negotiation {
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
        let mut all = std::iter::once(&self.ask).chain(&self.swaps_offered);
        let wanted = all.find(|wanted| wanted.includes(half))?;
        let unasked = self.unasked.iter().copied().filter(|_| *wanted == self.ask);
        let starts =
            wanted.starts().chain(unasked).filter(|start| !half.has_start(*start)).sorted();
        Runs::starting(starts.map(|when| Slot { when, ..half.first().clone() }))
    }

    /// Likewise for what is left of a half, without the runs that have been dropped since.
    pub fn never_agreed(&self, kept: &Runs) -> Option<Runs> {
        self.left_out_of(kept)?.keeping(|slot| self.cover.drop_of(slot.when).is_none())
    }

    /// The family or the guest that the proposal is with.
    pub fn partner(&self) -> Option<&str> {
        let guest = self.guest.as_ref().map(|guest| guest.name.as_str());
        guest.or_else(|| Some(&self.chosen()?.family))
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
    pub(super) fn keep_proposal_true(&mut self, world: &mut World) {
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
}
