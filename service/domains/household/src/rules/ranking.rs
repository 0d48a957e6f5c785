//! Which of the answers an asker proposes, and why.

use std::cmp::Reverse;

use between_protocol::Runs;
use carryover_kernel::text::counted;

use super::wording::favours;
use super::{Exchange, Negotiation, Side, World, in_sentence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Favour,
    Swap,
    FavourFromThoseWeOwe,
}

impl Negotiation {
    /// The families that could take it, bar the one that is proposed.
    pub fn alternatives(&self) -> impl Iterator<Item = &Exchange> {
        let chosen = self.chosen().map(|exchange| exchange.id);
        self.exchanges.iter().filter(move |each| {
            each.thread.is_live() && each.is_theirs() && Some(each.id) != chosen
        })
    }

    pub(super) fn propose_the_best(&mut self, world: &mut World) {
        let mut ranked: Vec<_> = self.alternatives().collect();
        ranked.sort_by_key(|each| {
            (Reverse(runs(each)), rank(each, world), cost(each), Reverse(world.balance(each.peer)))
        });
        // A chooser never trades runs away for a better price.
        let most = ranked.first().map(|best| runs(best));
        let options: Vec<_> = ranked
            .iter()
            .take_while(|each| Some(runs(each)) == most)
            .map(|each| (each.terms().give.clone(), world.balance(each.peer)))
            .collect();
        let Some(picked) = world.choose(Side::Asking, &self.ask, options.into_iter()) else {
            return;
        };
        let Some(best) = ranked.get(picked) else { return };
        let why = match (picked, ranked.get(1)) {
            (0, Some(other)) => {
                format!(
                    "{} {} {}.",
                    effect(best, world),
                    other.family,
                    drawback(other, best, world)
                )
            }
            (0, None) if self.exchanges.iter().any(|each| each.was_proposed) => {
                format!("{} No other family is left.", effect(best, world))
            }
            (0, None) => format!("{} No other calendar is free so far.", effect(best, world)),
            _ => format!(
                "Claude chose this from {}. {}",
                counted(ranked.len(), "option"),
                standing_with(best, world)
            ),
        };
        self.propose(best.id, why, world);
    }
}

fn runs(exchange: &Exchange) -> usize {
    exchange.terms().ask.count()
}

fn rank(exchange: &Exchange, world: &World) -> Rank {
    match &exchange.terms().give {
        Some(_) => Rank::Swap,
        None if world.balance(exchange.peer) < 0 => Rank::FavourFromThoseWeOwe,
        None => Rank::Favour,
    }
}

/// In minutes.
fn cost(exchange: &Exchange) -> usize {
    let minutes = |give: &Runs| give.count() * usize::from(give.first().mins);
    exchange.terms().give.as_ref().map_or(0, minutes)
}

fn drawback(other: &Exchange, best: &Exchange, world: &World) -> String {
    let differs = rank(other, world) != rank(best, world);
    match rank(other, world) {
        _ if runs(other) < runs(best) => format!("could take only {}", counted(runs(other), "run")),
        Rank::FavourFromThoseWeOwe if differs => format!(
            "could do it as a favour, but you already owe them {}",
            favours(world.balance(other.peer))
        ),
        Rank::Swap if differs => "would want a swap".into(),
        _ if cost(best) < cost(other) => {
            format!("would want a longer swap, of {} minutes", cost(other))
        }
        _ if world.balance(best.peer) > world.balance(other.peer) => {
            "could do the same, but the favours point here".into()
        }
        _ => "could do the same".into(),
    }
}

/// What it would do to the ledger.
pub(super) fn effect(exchange: &Exchange, world: &World) -> String {
    let standing = standing_with(exchange, world);
    match (runs(exchange), exchange.terms().give.as_ref().map(Runs::count)) {
        (1, None) => format!("{standing} This is a plain favour."),
        (asked, None) => format!("{standing} These are {asked} plain favours."),
        (asked, Some(given)) if asked == given => "A swap leaves the favours as they are.".into(),
        (asked, Some(given)) => {
            format!(
                "{standing} This swaps {} for {given}, and each is a favour.",
                counted(asked, "run")
            )
        }
    }
}

fn standing_with(exchange: &Exchange, world: &World) -> String {
    let family = in_sentence(&exchange.family);
    match world.balance(exchange.peer) {
        0 => format!("You are even with {family}."),
        balance @ 1.. => format!("You are owed {} by {family}.", favours(balance)),
        balance => format!("You owe {family} {}.", favours(balance)),
    }
}
