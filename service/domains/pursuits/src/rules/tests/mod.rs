mod decisions;
mod feeds;
mod fitting;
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
            desk.put_slot(Slot {
                id: Id::generate(),
                name: format!("Slot {n}"),
                hours,
                shared: false,
            })
            .unwrap();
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
            .push_mut(Opportunity { gates, ..Opportunity::new(Id::generate(), tender, self.now) })
    }

    fn judge(&self) -> Judge {
        Judge::new(&self.desk, Zone::named(Some("Europe/London")), self.now)
    }

    fn ranking(&self) -> Ranking {
        let judge = self.judge();
        judge.rank(&self.opportunities.iter().map(|each| judge.candidate(each)).collect::<Vec<_>>())
    }

    /// As is done after every change, and with as little in hand.
    fn settle(&mut self) {
        let (judge, least) = (self.judge(), self.desk.least_threat(self.now));
        let is_threat = |each: &&Opportunity| {
            least.is_some() && each.tender.value.map(|value| value.amount) >= least
        };
        let threats: Vec<_> =
            self.opportunities.iter().filter(is_threat).map(|each| judge.candidate(each)).collect();
        let ranking = judge.rank(&threats);
        let watched = self.desk.watched(&ranking, self.now);
        let today: Vec<_> =
            self.opportunities.iter().filter(|each| watched.contains(&each.id)).cloned().collect();
        self.desk.void_overtaken(&today, &ranking, &judge);
    }

    fn recommended(&self) -> Place {
        self.desk.recommended(&self.ranking()).unwrap().clone()
    }

    fn get(&self, id: OpportunityId) -> Opportunity {
        self.opportunities.iter().find(|each| each.id == id).unwrap().clone()
    }

    fn record(&mut self, fact: Fact) {
        let mut profile = self.desk.profile.clone();
        profile.put(fact).unwrap();
        if self.desk.set_profile(profile) {
            self.desk.revise();
            self.settle();
        }
    }

    fn shortlist(&mut self, index: usize, ask: Ask) -> Result<Terms> {
        let (id, ranking) = (self.opportunities[index].id, self.ranking());
        let placed = |place: &Place| (self.get(place.id), place.clone());
        let (rivals, other_rivals) = ranking.rivals_of(id);
        let rivals = rivals.into_iter().map(placed).collect();
        let ahead = ranking.ahead_of(id).map(|place| place.id).collect();
        let case = Case { chosen: placed(ranking.place(id).unwrap()), rivals, other_rivals, ahead };
        let id = self.desk.shortlist(ask, &case, &self.judge(), Id::generate())?;
        Ok(self.desk.proposal(id).unwrap().terms.clone())
    }

    fn approve(&mut self, terms: &Terms) -> Result<bool> {
        let yes = Yes {
            approval: Approval::by_an_owner(terms.digest(), self.now),
            reviewer: "Ada".into(),
            person: None,
        };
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
