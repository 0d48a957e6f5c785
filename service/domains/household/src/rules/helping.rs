//! The helper's part: answer at once without giving anything away, and trouble the family only
//! once the asker has said yes.

use between_protocol::{Message, Offer, Refusal, Slot, Terms};
use carryover_kernel::Timestamp;

use super::asking::standing_with;
use super::diary::OwnEvent;
use super::exchange::Ending;
use super::negotiation::{SWAPS_WITHIN, WORTH_PROPOSING, is_within_reach};
use super::{Exchange, Negotiation, Peer, Side, Status, Window, World};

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
            Message::Request(Terms { ask, .. }) if is_within_reach(ask, now) => {
                vec![Window::of(ask), Window::for_swaps(now, now + SWAPS_WITHIN)]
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
        if !is_trusted || !self.can_take(&self.ask, world) {
            return self.end(
                Status::Declined,
                "Declined, since the household cannot take it. They were given no reason.",
                world,
            );
        }

        let give = exchange.terms().give.clone();
        match (is_their_move, has_their_yes) {
            (true, false) => return self.make_a_move(world),
            // Others may accept terms of their own, and then a swap must be for something that we would trade.
            (true, true) => {
                self.event = self
                    .swaps(world)
                    .into_iter()
                    .find(|(swap, _)| give.as_ref().is_some_and(|give| is_same_time(swap, give)))
                    .map(|(_, event)| event)
            }
            (false, _) => {}
        }
        let is_needed = |give| {
            self.event.as_ref().is_some_and(|event| world.diary.still_needs(event, give, self.id))
        };
        if !give.as_ref().is_none_or(is_needed) {
            return self.end(
                Status::Declined,
                "Declined, since the event to be swapped is no longer there to give.",
                world,
            );
        }
        if let Some(exchange) =
            self.exchanges.first().filter(|_| has_their_yes && self.proposal.is_none())
        {
            let what = if give.is_some() {
                "A swap leaves the favours as they are."
            } else {
                "This is a plain favour."
            };
            let why = format!(
                "They have said yes, and your calendar is free. {} {what}",
                standing_with(exchange, world)
            );
            self.propose(exchange.id, why, world);
        }
    }

    fn make_a_move(&mut self, world: &mut World) {
        let Some(exchange) = self.exchanges.first() else { return };
        let (balance, wanted) = (world.balance(exchange.peer), exchange.terms().give.as_ref());
        let mut moves: Vec<_> = self
            .swaps(world)
            .into_iter()
            .filter(|(swap, _)| !self.swaps_offered.contains(swap))
            .map(Some)
            .collect();
        // A swap that they have named themselves is the likeliest to suit them.
        moves.sort_by_key(|swap| {
            !swap.as_ref().zip(wanted).is_some_and(|((swap, _), wanted)| is_same_time(swap, wanted))
        });
        moves.truncate(SWAPS_CONSIDERED);
        moves.insert(if balance < 0 { 0 } else { moves.len() }, None);

        let options =
            moves.iter().map(|swap| (swap.as_ref().map(|(slot, _)| slot.clone()), balance));
        let Some(picked) = world.choose(Side::Helping, &self.ask, options) else { return };
        let (give, event) = moves.into_iter().nth(picked).flatten().unzip();
        let terms = Terms { ask: self.ask.clone(), give: give.clone() };
        if !self.exchanges.first_mut().is_some_and(|exchange| exchange.counter(terms, world)) {
            return self.end(
                Status::Declined,
                "Declined, since no more offers may be made.",
                world,
            );
        }
        let offered = give.as_ref().map_or("a plain favour".into(), |give| {
            format!("a swap for {}", world.diary.words_for(give))
        });
        world.tell(format!("Offered {offered}. Nothing is promised until you approve."));
        self.swaps_offered.extend(give);
        self.event = event;
    }

    fn swaps(&self, world: &World) -> Vec<(Slot, OwnEvent)> {
        let swaps =
            world.diary.swaps(world.now + WORTH_PROPOSING, world.now + SWAPS_WITHIN, self.id);
        swaps.filter(|(swap, _)| !self.overlaps_ask(swap)).collect()
    }
}

fn is_same_time(one: &Slot, other: &Slot) -> bool {
    (one.when, one.mins) == (other.when, other.mins)
}
