//! Holds opportunities against the evidence, as it stands at one moment.

use std::collections::HashMap;

use carryover_kernel::text::{counted, excerpt, listed, match_key, quoted};
use carryover_kernel::{Timestamp, Zone};
use chrono::NaiveDate;

use super::gate::Finding;
use super::{
    Candidate, Check, Desk, Eligibility, Fact, Fit, Gate, Opportunity, Outcome, Place, Ranking,
    SetAside, Status, Tier,
};
use crate::money::Currency;

pub struct Judge {
    facts: HashMap<String, Fact>,
    pub fit: Fit,
    currency: Option<Currency>,
    pub zone: Zone,
    pub now: Timestamp,
}

impl Judge {
    pub fn new(desk: &Desk, zone: Zone, now: Timestamp) -> Self {
        let facts = desk.profile.facts.iter().map(|fact| (match_key(&fact.name), fact.clone()));
        Self { facts: facts.collect(), fit: desk.fit.clone(), currency: desk.currency, zone, now }
    }

    pub fn rank(&self, candidates: &[Candidate]) -> Ranking {
        // A saved set gives thousands of tenders the same gates, whose texts need reading only once.
        let mut findings: HashMap<&Gate, Finding> = HashMap::new();
        let places = candidates.iter().map(|candidate| {
            let find = |gate| *findings.entry(gate).or_insert_with(|| self.find(gate));
            Place::new(candidate, self.eligibility_by(candidate, find), self.currency)
        });
        Ranking::of(places.collect())
    }

    pub fn eligibility(&self, opportunity: &Opportunity) -> Eligibility {
        self.eligibility_by(&opportunity.candidate(false), |gate| self.find(gate))
    }

    pub fn candidate(&self, opportunity: &Opportunity) -> Candidate {
        opportunity.candidate(self.misfit(opportunity).is_some())
    }

    /// Without a rank, which depends on the others.
    pub fn place(&self, opportunity: &Opportunity) -> Place {
        Place::new(&self.candidate(opportunity), self.eligibility(opportunity), self.currency)
    }

    /// Why it is outside the firm's profile, as a clause.
    pub fn misfit(&self, opportunity: &Opportunity) -> Option<String> {
        self.fit.misfit(&opportunity.tender)
    }

    pub fn has_expired(&self, fact: &Fact) -> bool {
        fact.expires_on.is_some_and(|last_day| last_day < self.zone.wall(self.now).date())
    }

    fn eligibility_by<'a>(
        &self,
        candidate: &'a Candidate,
        mut find: impl FnMut(&'a Gate) -> Finding,
    ) -> Eligibility {
        if candidate.status == Status::Closed {
            return Eligibility::Closed;
        }
        if candidate.deadline.is_some_and(|deadline| deadline <= self.now) {
            return Eligibility::DeadlinePassed;
        }
        match (candidate.set_aside, &candidate.gates, candidate.effort_hours) {
            (Some(set_aside), ..) => set_aside,
            (None, Some(gates), Some(_)) => {
                let day = self.day(candidate.deadline);
                let passes = gates.iter().all(|gate| find(gate).on(day).0 == Outcome::Pass);
                if passes { Eligibility::Eligible } else { Eligibility::GatesNotPassed }
            }
            _ => Eligibility::Unassessed,
        }
    }

    pub fn checks(&self, opportunity: &Opportunity) -> Vec<Check> {
        let day = self.day(opportunity.tender.deadline);
        let check = |gate: &Gate| {
            let (result, note) = self.find(gate).on(day);
            let (note, evidence) = (note.map(str::to_owned), self.fact(gate).cloned());
            Check { gate: gate.clone(), result, note, evidence }
        };
        opportunity.gates().iter().map(check).collect()
    }

    pub fn eligible_until(&self, opportunity: &Opportunity) -> Option<Timestamp> {
        let last_days = opportunity.gates().iter().filter_map(|gate| self.fact(gate)?.expires_on);
        let ends = last_days.filter_map(|day| Some(self.zone.midnight(day.succ_opt()?)));
        ends.chain(opportunity.tender.deadline).min()
    }

    /// Why it stands where it does, in a sentence without its full stop.
    pub fn why(&self, opportunity: &Opportunity, place: &Place) -> String {
        if place.order.tier == Tier::Outside
            && let Some(misfit) = self.misfit(opportunity)
        {
            return format!("It is outside your profile: {misfit}");
        }
        let tender = &opportunity.tender;
        let (Some(value), Eligibility::Eligible) = (tender.value, place.eligibility) else {
            let otherwise = "has no known value, so it is not ranked".into();
            return format!("It {}", self.obstacle(opportunity).unwrap_or(otherwise));
        };
        let worth = match (place.expected, tender.win_chance) {
            (None, _) => {
                return format!("Its value is in {}, which is never converted", value.currency);
            }
            (Some(amount), Some(chance)) => {
                format!(
                    "{value} at a {chance}% chance is worth {}",
                    crate::money::Money { amount, ..value }
                )
            }
            (Some(_), None) => {
                format!("Nobody has estimated its chance, so its full {value} counts")
            }
        };
        let tie =
            if place.is_tied { "; it ties with the one above, which closes no later" } else { "" };
        format!("{worth}{tie}")
    }

    /// What rules it out, in words that follow its name.
    pub fn obstacle(&self, opportunity: &Opportunity) -> Option<String> {
        Some(match (self.eligibility(opportunity), &opportunity.set_aside) {
            (Eligibility::Eligible, _) => return None,
            (Eligibility::GatesNotPassed, _) => unpassed(&self.checks(opportunity)),
            (Eligibility::Closed, _) => "is closed".into(),
            (Eligibility::DeadlinePassed, _) => "is past its deadline".into(),
            (_, Some(SetAside::NoBid { reason })) => format!("is a no-bid: {}", quoted(reason)),
            (_, Some(SetAside::BidMade)) => "has had its bid completed".into(),
            (_, None) => "is not assessed: the owner has yet to set its gates and effort".into(),
        })
    }

    fn find(&self, gate: &Gate) -> Finding {
        gate.find(self.fact(gate), self.zone.wall(self.now).date())
    }

    fn fact(&self, gate: &Gate) -> Option<&Fact> {
        self.facts.get(&match_key(&gate.fact))
    }

    fn day(&self, deadline: Option<Timestamp>) -> Option<NaiveDate> {
        deadline.map(|deadline| self.zone.wall(deadline).date())
    }
}

fn unpassed(checks: &[Check]) -> String {
    let kinds = [(Outcome::Fail, "fails"), (Outcome::Unknown, "lacks proof for")];
    let clauses = kinds.into_iter().filter_map(|(result, verb)| {
        let names = checks.iter().filter(|check| check.result == result);
        let names: Vec<_> = names.map(|check| excerpt(&check.gate.fact, 40)).collect();
        let gates = counted(names.len(), "gate");
        (!names.is_empty()).then(|| format!("{verb} {gates} ({})", listed(names)))
    });
    listed(clauses)
}
