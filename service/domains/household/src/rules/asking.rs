//! The asker's part: ask everyone, weigh the answers against the ledger, and propose one.

use std::cmp::Reverse;

use between_protocol::{Slot, Terms};
use carryover_kernel::text::{counted, listed};
use carryover_kernel::{Refusal, Result, Timestamp};
use chrono::TimeDelta;

use super::exchange::Ending;
use super::negotiation::{WORTH_PROPOSING, is_within_reach};
use super::{Entry, Exchange, Negotiation, Peer, PeerId, Pick, Side, Status, World, in_sentence};

const COLLECT_FOR: TimeDelta = TimeDelta::seconds(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Favour,
    Swap,
    FavourFromThoseWeOwe,
}

impl Negotiation {
    pub fn ask_for(entry: &Entry, world: &mut World) -> Result<Self> {
        let Some(ask) = world.diary.slot_of(entry) else {
            return Err(Refusal::conflict(
                "too_long",
                "That event lasts over 24 hours, which is too long to ask of another family.",
            ));
        };
        if ask.when <= world.now {
            return Err(Refusal::conflict("too_late", "That event has already begun."));
        }
        if !is_within_reach(&ask, world.now) {
            return Err(Refusal::conflict(
                "too_early",
                "That event is over a year away. Ask nearer the time.",
            ));
        }
        let mut negotiation =
            Self { event: Some(entry.own_event()), ..Self::new(Side::Asking, ask, world) };
        let everyone: Vec<_> = world.trusted().map(|peer| peer.id).collect();
        negotiation.ask_these(&everyone, world);
        Ok(negotiation)
    }

    /// Those that owe us most come first.
    pub fn order_of_asking(peers: &[Peer]) -> Vec<&Peer> {
        let mut peers: Vec<_> = peers.iter().filter(|peer| !peer.is_removed).collect();
        peers.sort_by_key(|peer| (Reverse(peer.balance), &peer.name));
        peers
    }

    pub(super) fn advance_as_asker(&mut self, world: &mut World) {
        if self.ask.when <= world.now {
            if self.status != Status::NoHelpFound {
                self.end(Status::Expired, "The time came before anything was agreed.", world);
            }
            return;
        }
        if !self
            .event
            .as_ref()
            .is_some_and(|event| world.diary.still_needs(event, &self.ask, self.id))
        {
            let sentence = "The event has moved, gone or been covered another way, so the request is withdrawn.";
            return self.end(Status::Cancelled, sentence, world);
        }
        self.answer_clashes(world);

        let mut has_lapsed = false;
        if let Some((proposal, exchange)) = self.proposal.as_ref().zip(self.chosen()) {
            if exchange.thread.is_live() && exchange.thread.standing().id == proposal.offer {
                return;
            }
            has_lapsed = exchange.ending == Some(Ending::Lapsed);
            if has_lapsed {
                world.tell(format!("The offer from {} ran out.", in_sentence(&exchange.family)));
            }
            (self.proposal, self.status) = (None, Status::Negotiating);
            self.ask_again(world);
        }

        let is_awaited = |exchange: &Exchange| exchange.thread.is_live() && !exchange.is_theirs();
        if self.status == Status::Negotiating
            && world.now < self.collect_until
            && self.exchanges.iter().any(is_awaited)
        {
            return;
        }
        match (self.ranked(world).is_empty(), self.status) {
            (false, _) => self.propose_the_best(world),
            (true, _) if has_lapsed => self.end(Status::Expired, "No other offer is left.", world),
            (true, Status::NoHelpFound) => {}
            (true, _) => {
                self.status = Status::NoHelpFound;
                let may_yet = self.exchanges.iter().any(is_awaited);
                world.tell(if may_yet {
                    "No help so far. A late answer still counts."
                } else {
                    "Nobody can help."
                });
            }
        }
    }

    fn ask_these(&mut self, families: &[PeerId], world: &mut World) {
        let peers = Self::order_of_asking(&world.peers)
            .into_iter()
            .filter(|peer| families.contains(&peer.id));
        let terms = Terms { ask: self.ask.clone(), give: None };
        let asked: Vec<_> =
            peers.filter_map(|peer| Exchange::request(terms.clone(), peer, world)).collect();
        if !asked.is_empty() {
            let names = listed(asked.iter().map(|exchange| in_sentence(&exchange.family)));
            world.tell(format!("Asked {names} to take {}.", world.diary.words_for(&self.ask)));
            self.collect_until = end_of_collecting(world);
        }
        self.exchanges.extend(asked);
    }

    /// The other offers were made when the chosen one was, so they run out with it.
    fn ask_again(&mut self, world: &mut World) {
        let soon = (world.now + WORTH_PROPOSING).min(self.ask.when);
        let mut families = Vec::new();
        // A family has had its chance once proposed, unless its swap merely came too soon.
        let has_a_chance = |exchange: &&mut Exchange| {
            !exchange.was_proposed
                || exchange.terms().give.as_ref().is_some_and(|give| give.when <= world.now)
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
        let is_clash =
            |give: &Slot, world: &World| self.overlaps_ask(give) || !self.can_take(give, world);
        let mut has_asked = false;
        for exchange in exchanges.iter_mut().filter(|each| each.thread.is_live()) {
            if world.peer(exchange.peer).is_none_or(|peer| peer.is_removed) {
                exchange.decline(world);
            } else if !exchange.thread.is_accepted_by(&world.me)
                && exchange.terms().give.as_ref().is_some_and(|give| is_clash(give, world))
            {
                let next = if exchange.counter(Terms { ask: self.ask.clone(), give: None }, world) {
                    has_asked = true;
                    "were asked for another option"
                } else {
                    exchange.decline(world);
                    "were turned down"
                };
                let family = in_sentence(&exchange.family);
                world
                    .told
                    .push(format!("That swap clashes with your calendar, so {family} {next}."));
            }
        }
        self.exchanges = exchanges;
        if has_asked {
            self.collect_until = end_of_collecting(world);
        }
    }

    /// The offers that stand, best first.
    fn ranked(&self, world: &World) -> Vec<(Rank, &Exchange)> {
        let standing = self
            .exchanges
            .iter()
            .filter(|exchange| exchange.thread.is_live() && exchange.is_theirs());
        let rank = |exchange: &Exchange| match &exchange.terms().give {
            Some(_) => Rank::Swap,
            None if world.balance(exchange.peer) < 0 => Rank::FavourFromThoseWeOwe,
            None => Rank::Favour,
        };
        let mut ranked: Vec<_> = standing.map(|exchange| (rank(exchange), exchange)).collect();
        ranked.sort_by_key(|(rank, exchange)| {
            (*rank, cost(exchange), Reverse(world.balance(exchange.peer)))
        });
        ranked
    }

    fn propose_the_best(&mut self, world: &mut World) {
        let ranked = self.ranked(world);
        let options: Vec<_> = ranked
            .iter()
            .map(|(_, each)| (each.terms().give.clone(), world.balance(each.peer)))
            .collect();
        let Some(picked) = world.choose(Side::Asking, &self.ask, options.into_iter()) else {
            return;
        };
        let Some(best) = ranked.get(picked) else { return };
        let why = match picked {
            0 => why(*best, ranked.get(1).copied(), world),
            _ => format!(
                "Claude chose this from {}. {}",
                counted(ranked.len(), "offer"),
                standing_with(best.1, world)
            ),
        };
        self.propose(best.1.id, why, world);
    }
}

/// Households of this host may each be waiting as long again for the same chooser.
fn end_of_collecting(world: &World) -> Timestamp {
    world.now + if world.pick == Pick::ByTheRules { COLLECT_FOR } else { COLLECT_FOR * 2 }
}

fn cost(exchange: &Exchange) -> u16 {
    exchange.terms().give.as_ref().map_or(0, |give| give.mins)
}

fn why(
    (rank, best): (Rank, &Exchange),
    runner_up: Option<(Rank, &Exchange)>,
    world: &World,
) -> String {
    let kind = match rank {
        Rank::Swap => "A swap leaves the favours as they are.".into(),
        _ => format!("{} This is a plain favour.", standing_with(best, world)),
    };
    let Some((other_rank, other)) = runner_up else {
        return format!("{kind} No other offer had come.");
    };
    let comparison = match other_rank {
        Rank::FavourFromThoseWeOwe if rank != other_rank => {
            format!(
                "offered a favour, but you already owe them {}",
                favours(world.balance(other.peer))
            )
        }
        Rank::Swap if rank != other_rank => "wanted a swap".into(),
        _ if cost(best) < cost(other) => {
            format!("wanted a longer swap, of {} minutes", cost(other))
        }
        _ if world.balance(best.peer) > world.balance(other.peer) => {
            "offered the same, but the favours point here".into()
        }
        _ => "offered the same".into(),
    };
    format!("{kind} {} {comparison}.", other.family)
}

pub(super) fn standing_with(exchange: &Exchange, world: &World) -> String {
    let family = in_sentence(&exchange.family);
    match world.balance(exchange.peer) {
        0 => format!("You are even with {family}."),
        balance @ 1.. => format!("You are owed {} by {family}.", favours(balance)),
        balance => format!("You owe {family} {}.", favours(balance)),
    }
}

fn favours(balance: i64) -> String {
    counted(balance.unsigned_abs().try_into().unwrap_or(usize::MAX), "favour")
}
