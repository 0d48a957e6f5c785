//! The asker's part: ask the families, and keep a proposal coming until one of them says yes.

use std::cmp::Reverse;

use between_protocol::{Runs, Slot, Terms, Version};
use carryover_kernel::text::listed;
use carryover_kernel::{Refusal, Result, Timestamp};
use chrono::TimeDelta;

use super::cover::Cover;
use super::exchange::Ending;
use super::negotiation::{WORTH_PROPOSING, is_within_reach};
use super::proposal::{Patience, Proposal};
use super::{
    Entry, Exchange, Negotiation, OwnEvent, Peer, PeerId, Pick, Side, Status, World, in_sentence,
    wording,
};

const COLLECT_FOR: TimeDelta = TimeDelta::seconds(4);
const LEAST_PATIENCE: TimeDelta = TimeDelta::minutes(5);
const MOST_PATIENCE: TimeDelta = TimeDelta::hours(2);

impl Negotiation {
    /// For occurrences of one event, in order. Nobody is asked yet.
    pub fn wanting(entries: &[Entry], world: &mut World) -> Result<Self> {
        let too_long = || {
            let message =
                "That event lasts over 24 hours, which is too long to ask of another family.";
            Refusal::conflict("too_long", message)
        };
        let event = entries.first().ok_or_else(|| Refusal::not_found("event"))?.own_event();
        let alike = entries.iter().filter(|entry| entry.own_event() == event);
        let ask = Runs::starting(alike.map_while(|entry| world.diary.slot_of(entry)))
            .ok_or_else(too_long)?;
        if ask.first().when <= world.now {
            return Err(Refusal::conflict("too_late", "That event has already begun."));
        }
        if !is_within_reach(&ask.last(), world.now) {
            let message = "That reaches over a year ahead. Ask nearer the time.";
            return Err(Refusal::conflict("too_early", message));
        }
        let starts = entries.iter().map(|entry| entry.occurrence.start);
        let unasked: Vec<_> = starts.filter(|start| !ask.has_start(*start)).collect();
        let odd = listed(unasked.iter().map(|start| wording::day(*start, &world.diary.zone)));
        if !odd.is_empty() {
            world.tell(format!(
                "Left out {odd}, when the event is different. Ask for that separately."
            ));
        }
        Ok(Self { event: Some(event), unasked, ..Self::new(Side::Asking, ask, world) })
    }

    /// Those that owe us most come first.
    pub fn order_of_asking(peers: &[Peer]) -> Vec<&Peer> {
        let mut peers: Vec<_> = peers.iter().filter(|peer| !peer.is_removed).collect();
        peers.sort_by_key(|peer| (Reverse(peer.balance), &peer.name));
        peers
    }

    /// Asks those of the families that it has not asked before.
    pub fn invite(&mut self, families: &[PeerId], world: &mut World) {
        let is_new = |id: &&PeerId| self.exchanges.iter().all(|exchange| exchange.peer != **id);
        let new: Vec<_> = families.iter().filter(is_new).copied().collect();
        self.ask_these(&new, world);
    }

    /// A quarter of the time that is left, so that several families get their turn.
    pub(super) fn patience_from(&self, now: Timestamp) -> Patience {
        Patience::Until(
            now + ((self.ask.first().when - now) / 4).clamp(LEAST_PATIENCE, MOST_PATIENCE),
        )
    }

    pub(super) fn advance_as_asker(&mut self, world: &mut World) {
        let id = self.id;
        if !self.keep_to(|event, slot, world| world.diary.still_needs(event, slot, id), world) {
            return;
        }
        let outdated = self.withdraw_outdated(world);
        self.answer_clashes(world);
        self.pass_over_silence(world);

        let is_standing = |(proposal, exchange): (&Proposal, &Exchange)| {
            exchange.thread.is_live()
                && proposal.offer.as_ref() == Some(&exchange.thread.standing().id)
        };
        let proposal_stands = self.proposal.as_ref().zip(self.chosen()).map(is_standing);
        let mut has_lapsed = false;
        if let Some(exchange) = self.chosen().filter(|_| proposal_stands == Some(false)) {
            has_lapsed = exchange.ending == Some(Ending::Lapsed);
            if has_lapsed {
                world.tell(format!("The proposal with {} ran out.", in_sentence(&exchange.family)));
            }
            // Whatever they sent while we were confirming goes with them.
            (self.proposal, self.cover, self.status) =
                (None, Cover::default(), Status::Negotiating);
            self.ask_again(world);
        }
        self.ask_these(&outdated, world);
        if proposal_stands == Some(true) {
            return;
        }

        let is_awaited = |exchange: &Exchange| exchange.thread.is_live() && !exchange.is_theirs();
        let may_yet = self.exchanges.iter().any(is_awaited);
        let has_alternative = self.alternatives().next().is_some();
        match (has_alternative, self.status) {
            (_, Status::Negotiating) if may_yet && world.now < self.collect_until => {}
            (true, _) => self.propose_the_best(world),
            (false, _) if has_lapsed => {
                self.end(Status::Expired, "No other family is left.", world)
            }
            (false, Status::NoHelpFound) => {}
            (false, _) => {
                self.status = Status::NoHelpFound;
                world.tell(if may_yet {
                    "No help so far. A late answer still counts."
                } else {
                    "Nobody can help."
                });
            }
        }
    }

    /// Narrows the request to the runs that are still wanted, and says whether any are.
    pub(super) fn keep_to(
        &mut self,
        is_wanted: impl Fn(&OwnEvent, &Slot, &World) -> bool,
        world: &mut World,
    ) -> bool {
        let Some(ahead) = self.ask.keeping(|slot| slot.when > world.now) else {
            if self.status != Status::NoHelpFound || self.guest.is_some() {
                self.end(Status::Expired, "The time came before anything was agreed.", world);
            }
            return false;
        };
        let wanted = self
            .event
            .as_ref()
            .and_then(|event| ahead.keeping(|slot| is_wanted(event, slot, world)));
        let Some(wanted) = wanted else {
            let sentence = "The event has moved, gone or been covered another way, so the request is withdrawn.";
            self.end(Status::Cancelled, sentence, world);
            return false;
        };
        if let Some(gone) = self.ask.without(&wanted) {
            world
                .tell(format!("No longer asking for {}.", wording::days(&gone, &world.diary.zone)));
        }
        self.ask = wanted;
        true
    }

    /// Ends the threads that are about a run which is no longer wanted, and returns their families.
    fn withdraw_outdated(&mut self, world: &World) -> Vec<PeerId> {
        let is_outdated =
            |each: &&mut Exchange| each.thread.is_live() && !self.ask.includes(&each.terms().ask);
        let withdraw = |exchange: &mut Exchange| {
            exchange.decline(world);
            exchange.peer
        };
        self.exchanges.iter_mut().filter(is_outdated).map(withdraw).collect()
    }

    fn ask_these(&mut self, families: &[PeerId], world: &mut World) {
        let peers = Self::order_of_asking(&world.peers)
            .into_iter()
            .filter(|peer| families.contains(&peer.id));
        let (able, unable): (Vec<_>, Vec<_>) =
            peers.partition(|peer| !self.ask.is_standing() || peer.speaks(Version::Cover));
        let terms = Terms { ask: self.ask.clone(), give: None };
        let asked: Vec<_> =
            able.iter().filter_map(|peer| Exchange::request(terms.clone(), peer, world)).collect();
        let unable = listed(unable.iter().map(|peer| in_sentence(&peer.name)));
        if !asked.is_empty() {
            let names = listed(asked.iter().map(|exchange| in_sentence(&exchange.family)));
            world.tell(format!("Asked {names} to take {}.", world.diary.words_for(&self.ask)));
            self.collect_until = end_of_collecting(world);
        }
        if !unable.is_empty() {
            world.tell(format!("Did not ask {unable}, whose server takes only one run at a time."));
        }
        self.exchanges.extend(asked);
    }

    /// The other offers were made when the chosen one was, so they run out with it.
    fn ask_again(&mut self, world: &mut World) {
        let soon = (world.now + WORTH_PROPOSING).min(self.ask.first().when);
        let mut families = Vec::new();
        // A family has had its chance once proposed, unless a run merely came too soon.
        let has_a_chance = |exchange: &&mut Exchange| {
            !exchange.was_proposed || exchange.terms().slots().any(|slot| slot.when <= world.now)
        };
        for exchange in self.exchanges.iter_mut().filter(has_a_chance) {
            if exchange.ending == Some(Ending::Lapsed)
                || (exchange.thread.is_live() && exchange.lapses_at() < soon)
            {
                exchange.decline(world);
                exchange.ending = Some(Ending::WeDeclined);
                families.push(exchange.peer);
            }
        }
        self.exchanges
            .retain(|exchange| !(families.contains(&exchange.peer) && exchange.outbox.is_empty()));
        self.ask_these(&families, world);
    }

    /// What we have said yes to is held, and so can clash with nothing that came later.
    fn answer_clashes(&mut self, world: &mut World) {
        let mut exchanges = std::mem::take(&mut self.exchanges);
        for exchange in exchanges.iter_mut().filter(|each| each.thread.is_live()) {
            if world.peer(exchange.peer).is_none_or(|peer| peer.is_removed) {
                exchange.decline(world);
            } else if !exchange.thread.is_accepted_by(&world.me) && exchange.is_theirs() {
                self.answer_clash(exchange, world);
            }
        }
        self.exchanges = exchanges;
    }

    /// Each family is needed where the other is not, so the runs of a swap cannot overlap.
    fn answer_clash(&mut self, exchange: &mut Exchange, world: &mut World) {
        let Terms { ask, give: Some(give) } = exchange.terms().clone() else { return };
        let fits =
            give.keeping(|slot| !ask.overlaps(slot)).and_then(|give| self.takeable(&give, world));
        if fits.as_ref() == Some(&give) {
            return;
        }
        let (family, what) = (
            in_sentence(&exchange.family),
            match &fits {
                Some(_) => "the weeks that do not",
                None => "another option",
            },
        );
        self.swaps_offered.extend(fits.is_some().then_some(give));
        if exchange.counter(Terms { ask, give: fits }, world) {
            self.collect_until = end_of_collecting(world);
            world.tell(format!("That swap clashes with your calendar. Asked {family} for {what}."));
        } else {
            exchange.decline(world);
            world.tell(format!("That swap clashes with your calendar. Turned {family} down."));
        }
    }

    /// With nobody else to turn to, a late yes is better than none.
    fn pass_over_silence(&mut self, world: &mut World) {
        let was_spent = match self.patience() {
            Some(Patience::Until(at)) if at <= world.now => false,
            Some(Patience::Spent) => true,
            _ => return,
        };
        let has_alternative = self.alternatives().next().is_some();
        let Some(exchange) = self.chosen_mut().filter(|each| each.thread.is_live()) else { return };
        let family = in_sentence(&exchange.family);
        if has_alternative {
            exchange.decline(world);
            world.tell(format!("No answer came from {family}, so the next family gets its turn."));
        } else if !was_spent {
            world.tell(format!(
                "No answer has come from {family} yet, and no other calendar is free."
            ));
        }
        self.proposal.iter_mut().for_each(|proposal| proposal.patience = Some(Patience::Spent));
    }
}

/// Households of this host may each be waiting as long again for the same chooser.
fn end_of_collecting(world: &World) -> Timestamp {
    world.now + if world.pick == Pick::ByTheRules { COLLECT_FOR } else { COLLECT_FOR * 2 }
}
