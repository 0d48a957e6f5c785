//! The helper's part: answer at once without giving anything away, and trouble the family only
//! once the asker has said yes.

use between_protocol::{Message, Offer, Refusal, Runs, Slot, Terms};
use carryover_kernel::Timestamp;
use itertools::Itertools;

use super::exchange::Ending;
use super::negotiation::{SWAPS_WITHIN, WORTH_PROPOSING, window_for_swaps, windows_of};
use super::ranking::effect;
use super::{Exchange, Negotiation, OwnEvent, Peer, Side, Status, Window, World};

/// Beyond this many from one family in a day, the answer no longer depends on the calendar.
const THREADS_A_DAY: usize = 20;
/// More would only make a longer list for the chooser.
const SWAPS_CONSIDERED: usize = 5;

impl Negotiation {
    /// For an offer whose thread is not known. Call [`advance`](Self::advance) next.
    pub fn asked_by(
        peer: &Peer,
        offer: &Offer,
        threads_today: usize,
        world: &mut World,
    ) -> Result<Self, Refusal> {
        let exchange = Exchange::opened_by(offer, peer, world)?;
        let mut negotiation = Self::new(Side::Helping, exchange.terms().ask.clone(), world);
        world.tell(format!(
            "{} asked for cover for {}.",
            peer.name,
            world.diary.words_for(&negotiation.ask)
        ));
        negotiation.exchanges.push(exchange);
        if threads_today >= THREADS_A_DAY {
            negotiation.end(
                Status::Declined,
                "Declined unread, since they have asked 20 times in a day.",
                world,
            );
        }
        Ok(negotiation)
    }

    /// As [`windows`](Self::windows), for one that is yet to be made.
    pub fn windows_of_request(offer: &Offer, now: Timestamp) -> Vec<Window> {
        match &offer.message {
            Message::Request(Terms { ask, .. }) => {
                windows_of(ask.slots(), now).chain([window_for_swaps(ask, now)]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn advance_as_helper(&mut self, world: &mut World) {
        let Some(exchange) = self.exchanges.first() else { return };
        match exchange.ending {
            Some(Ending::Lapsed) => {
                return self.end(Status::Expired, "It ran out before anything was agreed.", world);
            }
            Some(_) => return self.end(Status::Cancelled, "Nothing was agreed with you.", world),
            None => {}
        }
        let is_their_move = exchange.thread.standing().author == exchange.them;
        let has_their_yes = exchange.thread.is_accepted_by(&exchange.them);
        if is_their_move && !has_their_yes && world.now < exchange.standing_since + world.pace {
            return;
        }
        let is_trusted = world.peer(exchange.peer).is_some_and(|peer| !peer.is_removed);
        let Terms { ask, give } = exchange.terms().clone();
        let may_counter = is_their_move && !has_their_yes;
        let free =
            self.takeable(&ask, world).filter(|free| is_trusted && (may_counter || *free == ask));
        let Some(free) = free else {
            return self.end(
                Status::Declined,
                "Declined, since the household cannot take it. They were given no reason.",
                world,
            );
        };
        if may_counter {
            return self.make_a_move(free, world);
        }
        // Others may accept terms of their own, and then a swap must be for something that we would trade.
        if is_their_move {
            self.event = give
                .as_ref()
                .and_then(|give| self.named_swap(give, &ask, world))
                .map(|(_, event)| event);
        }
        let is_needed = |slot| {
            self.event.as_ref().is_some_and(|event| world.diary.still_needs(event, &slot, self.id))
        };
        if !give.iter().flat_map(Runs::slots).all(is_needed) {
            return self.end(
                Status::Declined,
                "Declined, since the event to be swapped is no longer there to give.",
                world,
            );
        }
        if let Some(exchange) =
            self.exchanges.first().filter(|_| has_their_yes && self.proposal.is_none())
        {
            self.propose(
                exchange.id,
                format!("They have said yes. {}", effect(exchange, world)),
                world,
            );
        }
    }

    /// `ask` is as much of theirs as we could take.
    fn make_a_move(&mut self, ask: Runs, world: &mut World) {
        let Some(exchange) = self.exchanges.first() else { return };
        let (balance, wanted) = (world.balance(exchange.peer), exchange.terms().give.as_ref());
        // A swap that they have named themselves is the likeliest to suit them.
        let named = wanted.and_then(|wanted| self.named_swap(wanted, &ask, world));
        let swaps = named
            .into_iter()
            .chain(self.swaps(&ask, world))
            .unique_by(|(runs, event)| (runs.first().when, event.id));
        let untried = swaps.filter(|(swap, _)| !self.swaps_offered.contains(swap));
        let mut moves: Vec<_> = untried.take(SWAPS_CONSIDERED).map(Some).collect();
        moves.insert(if balance < 0 { 0 } else { moves.len() }, None);

        let options =
            moves.iter().map(|swap| (swap.as_ref().map(|(runs, _)| runs.clone()), balance));
        let Some(picked) = world.choose(Side::Helping, &ask, options) else { return };
        let (give, event) = moves.into_iter().nth(picked).flatten().unzip();
        let terms = Terms { ask, give };
        let conditions = self.conditions(&terms, world);
        if !self
            .exchanges
            .first_mut()
            .is_some_and(|exchange| exchange.counter(terms.clone(), world))
        {
            return self.end(
                Status::Declined,
                "Declined, since no more offers may be made.",
                world,
            );
        }
        world.tell(format!("Told them that your calendar is free{conditions}. Nothing is promised until you approve."));
        self.swaps_offered.extend(terms.give);
        self.event = event;
    }

    /// Each begins soon. Standing cover is swapped for a series, of as many runs if there are.
    fn swaps(&self, ask: &Runs, world: &World) -> Vec<(Runs, OwnEvent)> {
        let tradeable = self.tradeable(ask, world);
        let soon = tradeable.iter().filter(|(slot, _)| slot.when <= world.now + SWAPS_WITHIN);
        if !ask.is_standing() {
            return soon.map(|(slot, event)| (slot.clone().into(), event.clone())).collect();
        }
        let series = |(first, event): &(Slot, OwnEvent)| {
            let alike = tradeable.iter().filter(|(slot, of)| of == event && slot.is_like(first));
            let runs = Runs::starting(alike.map(|(slot, _)| slot.clone()).take(ask.count()))?;
            runs.is_standing().then(|| (runs, event.clone()))
        };
        soon.unique_by(|(_, event)| event.id)
            .filter_map(series)
            .take(2 * SWAPS_CONSIDERED)
            .collect()
    }

    /// The runs of one of our events that are at just those times.
    fn named_swap(&self, wanted: &Runs, ask: &Runs, world: &World) -> Option<(Runs, OwnEvent)> {
        let is_wanted =
            |slot: &Slot| slot.mins == wanted.first().mins && wanted.has_start(slot.when);
        let at_those_times: Vec<_> =
            self.tradeable(ask, world).into_iter().filter(|(slot, _)| is_wanted(slot)).collect();
        at_those_times.iter().find_map(|(_, event)| {
            let own =
                at_those_times.iter().filter(|(_, of)| of == event).map(|(slot, _)| slot.clone());
            Some((
                Runs::starting(own).filter(|runs| runs.count() == wanted.count())?,
                event.clone(),
            ))
        })
    }

    /// Each family is needed where the other is not, so the runs of a swap cannot overlap.
    fn tradeable(&self, ask: &Runs, world: &World) -> Vec<(Slot, OwnEvent)> {
        let mut all = world.diary.tradeable(world.now + WORTH_PROPOSING, self.id);
        all.retain(|(slot, _)| !ask.overlaps(slot));
        all
    }
}
