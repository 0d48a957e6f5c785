mod decisions;
mod judging;
mod machine;
mod records;

use carryover_kernel::approvals::Approval;
use carryover_kernel::{Id, Result, Timestamp, Zone};
use chrono::TimeDelta;

use super::*;
use crate::money::{Amount, Currency, Money};

/// A desk and its opportunities, driven as the operations drive them.
#[derive(Clone)]
struct Team {
    desk: Desk,
    opportunities: Vec<Opportunity>,
    now: Timestamp,
}

fn fact(name: &str, value: &str) -> Fact {
    Fact { name: name.into(), value: value.into(), expires_on: None, source: "File".into() }
}

fn pounds(units: i64) -> Option<Money> {
    Some(Money { amount: Amount::whole(units)?, currency: Currency::GBP })
}

impl Team {
    fn with_slots(hours: &[u32]) -> Self {
        let mut desk = Desk { currency: Some(Currency::GBP), ..Desk::default() };
        desk.profile.put(fact("Turnover", "£1.4m")).unwrap();
        for (n, &hours) in hours.iter().enumerate() {
            desk.put_slot(Slot { id: Id::generate(), name: format!("Slot {n}"), hours }).unwrap();
        }
        Self { desk, opportunities: Vec::new(), now: "2027-01-04T09:00:00Z".parse().unwrap() }
    }

    fn add(&mut self, title: &str, value: i64, hours: u32, gates: &[&str]) -> &mut Opportunity {
        let tender = Tender {
            title: title.into(),
            value: pounds(value),
            deadline: Some(self.now + TimeDelta::days(30)),
            effort_hours: Some(hours),
            ..Tender::default()
        };
        let gates = Some(Gate::list(gates.iter().copied()).unwrap().into());
        self.opportunities
            .push_mut(Opportunity { gates, ..Opportunity::new(Id::generate(), tender) })
    }

    fn judge(&self) -> Judge {
        Judge::new(&self.desk, Zone::named(Some("Europe/London")), self.now)
    }

    fn ranking(&self) -> Ranking {
        self.judge()
            .rank(&self.opportunities.iter().map(Opportunity::candidate).collect::<Vec<_>>())
    }

    fn get(&self, id: OpportunityId) -> Opportunity {
        self.opportunities.iter().find(|each| each.id == id).unwrap().clone()
    }

    fn record(&mut self, fact: Fact) {
        let mut profile = self.desk.profile.clone();
        profile.put(fact).unwrap();
        if self.desk.set_profile(profile) {
            self.desk.revise();
        }
    }

    fn shortlist(&mut self, index: usize, ask: Ask) -> Result<Terms> {
        let (id, ranking) = (self.opportunities[index].id, self.ranking());
        let placed = |place: &Place| (self.get(place.id), place.clone());
        let (rivals, other_rivals) = ranking.rivals_of(id);
        let rivals = rivals.into_iter().map(placed).collect();
        let case = Case { chosen: placed(ranking.place(id).unwrap()), rivals, other_rivals };
        self.desk.shortlist(ask, &case, &self.judge(), Id::generate())?;
        Ok(self.desk.proposal.clone().unwrap().terms)
    }

    fn approve(&mut self, terms: &Terms) -> Result<bool> {
        let yes = (Approval::by_an_owner(terms.digest(), self.now), "Ada".into());
        self.desk.approve(
            terms.proposal_id,
            yes,
            Some(&self.get(terms.opportunity_id)),
            &self.judge(),
        )
    }

    fn issue(&mut self, terms: &Terms) -> Result<Issue> {
        let (today, new_ids) = (self.get(terms.opportunity_id), (Id::generate(), Id::generate()));
        self.desk.issue((terms.proposal_id, &terms.digest()), Some(&today), &self.judge(), new_ids)
    }

    fn pursue(&mut self, index: usize) -> Issue {
        let terms = self.shortlist(index, Ask::default()).unwrap();
        self.approve(&terms).unwrap();
        self.issue(&terms).unwrap()
    }

    /// Proposed, approved and committed.
    fn hours(&self) -> [u32; 3] {
        let Capacity { proposed, approved, committed, .. } = self.desk.capacity(self.now);
        [proposed, approved, committed]
    }
}

fn code<T>(outcome: Result<T>) -> &'static str {
    outcome.map_or_else(|refusal| refusal.code, |_| "ok")
}
