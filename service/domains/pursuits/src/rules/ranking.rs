//! One order for all opportunities: the ranked first, then the rest by how near they come.

use std::cmp::Reverse;
use std::collections::HashSet;

use carryover_kernel::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Candidate, Eligibility, OpportunityId};
use crate::money::{Amount, Currency};

pub struct Ranking(Vec<Place>);

#[derive(Clone, Debug)]
pub struct Place {
    pub id: OpportunityId,
    pub eligibility: Eligibility,
    /// Counted from 1, among the eligible whose values can be compared.
    pub rank: Option<usize>,
    /// `None` if it is unknown or in another currency.
    pub value: Option<Amount>,
    /// That value times the win chance.
    pub expected: Option<Amount>,
    /// Whether only the deadline puts it behind the one before.
    pub is_tied: bool,
    pub effort_hours: u32,
    pub is_outside: bool,
    pub added_at: Option<Timestamp>,
    pub order: Order,
}

/// A place's position, which also serves as a cursor. The fields are compared in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Order {
    pub tier: Tier,
    /// In hundredths of a thousandth, so that no rounding makes a tie.
    worth: Reverse<Option<i128>>,
    pub deadline: i64,
    id: Uuid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tier {
    Ranked,
    /// Eligible, but of unknown value or in another currency.
    Apart,
    /// Ruled out by its gates.
    Blocked,
    Unassessed,
    /// Not what the firm does, however it is assessed.
    Outside,
    Declined,
    Over,
}

impl Place {
    pub(super) fn new(
        candidate: &Candidate,
        eligibility: Eligibility,
        currency: Option<Currency>,
    ) -> Self {
        let value = candidate.value.filter(|value| Some(value.currency) == currency);
        let (value, chance) =
            (value.map(|value| value.amount), candidate.win_chance.unwrap_or(100));
        let tier = match eligibility {
            Eligibility::BidMade | Eligibility::DeadlinePassed | Eligibility::Closed => Tier::Over,
            Eligibility::NoBid => Tier::Declined,
            _ if candidate.is_outside => Tier::Outside,
            Eligibility::Eligible if value.is_some() => Tier::Ranked,
            Eligibility::Eligible => Tier::Apart,
            Eligibility::GatesNotPassed => Tier::Blocked,
            Eligibility::Unassessed => Tier::Unassessed,
        };
        let worth = value.map(|value| i128::from(value.thousandths()) * i128::from(chance));
        let deadline = candidate.deadline.map_or(i64::MAX, |deadline| deadline.timestamp());
        Self {
            id: candidate.id,
            eligibility,
            rank: None,
            value,
            expected: value.map(|value| value.percent(chance)),
            is_tied: false,
            effort_hours: candidate.effort_hours.unwrap_or_default(),
            is_outside: candidate.is_outside,
            added_at: candidate.added_at,
            order: Order { tier, worth: Reverse(worth), deadline, id: candidate.id.uuid() },
        }
    }
}

impl Ranking {
    pub(super) fn of(mut places: Vec<Place>) -> Self {
        places.sort_unstable_by_key(|place| place.order);
        let mut worth_before = None;
        let ranked = places.iter_mut().take_while(|place| place.order.tier == Tier::Ranked);
        for (place, rank) in ranked.zip(1..) {
            place.rank = Some(rank);
            place.is_tied = worth_before.replace(place.order.worth) == Some(place.order.worth);
        }
        Self(places)
    }

    /// As if there were no others.
    pub fn among(mut self, ids: &HashSet<OpportunityId>) -> Self {
        self.0.retain(|place| ids.contains(&place.id));
        Self::of(self.0)
    }

    pub fn eligible(&self) -> impl Iterator<Item = &Place> {
        self.tier(Tier::Ranked).iter().chain(self.tier(Tier::Apart))
    }

    pub fn all(&self) -> &[Place] {
        &self.0
    }

    pub fn after(&self, last: Option<Order>) -> &[Place] {
        self.0.split_at(self.0.partition_point(|place| Some(place.order) <= last)).1
    }

    pub fn tier(&self, tier: Tier) -> &[Place] {
        let (_, rest) = self.0.split_at(self.0.partition_point(|place| place.order.tier < tier));
        rest.split_at(rest.partition_point(|place| place.order.tier == tier)).0
    }

    pub fn place(&self, id: OpportunityId) -> Option<&Place> {
        self.0.iter().find(|place| place.id == id)
    }

    /// Nothing is ahead of one that has no rank.
    pub fn ahead_of(&self, id: OpportunityId) -> impl Iterator<Item = &Place> {
        let ranked = self.tier(Tier::Ranked);
        ranked.iter().take(ranked.iter().position(|place| place.id == id).unwrap_or_default())
    }

    pub fn into_places(self) -> Vec<Place> {
        self.0
    }

    /// The largest tender that lost to the recommended one, although it is larger.
    pub fn larger_loser(&self, recommended: Option<&Place>) -> Option<&Place> {
        let to_beat = recommended.and_then(|place| place.value);
        let behind = self.after(recommended.map(|place| place.order)).iter();
        let losers =
            behind.filter(|place| matches!(place.order.tier, Tier::Ranked | Tier::Blocked));
        losers.filter(|place| place.value > to_beat).max_by_key(|place| place.value)
    }

    /// The strongest rivals of the chosen one, and how many more there are.
    pub fn rivals_of(&self, chosen: OpportunityId) -> (Vec<&Place>, usize) {
        let (mut named, mut others) = (Vec::new(), 0);
        for (tier, most) in
            [(Tier::Ranked, 5), (Tier::Apart, 3), (Tier::Blocked, 10), (Tier::Declined, 5)]
        {
            let mut rivals =
                self.tier(tier).iter().filter(|place| place.id != chosen && !place.is_outside);
            named.extend(rivals.by_ref().take(most));
            others += rivals.count();
        }
        (named, others)
    }
}
