//! How everything stands at one moment, for the reads and the pages. Nothing here is stored.

use carryover_kernel::text::counted;
use carryover_kernel::{Call, Result, Tx};

use super::rules::{Desk, Judge, Opportunity, Permit, Place, Ranking, Retested, Terms, Tier};
use super::store::{desk, opportunities};

pub struct Survey {
    pub desk: Desk,
    pub judge: Judge,
    pub ranking: Ranking,
}

/// The recommendation, and what a person would ask about it.
pub struct Highlights {
    pub recommended: Option<(Opportunity, Place)>,
    pub larger_loser: Option<(Opportunity, Place)>,
}

impl Survey {
    pub async fn of(call: &mut Call) -> Result<Self> {
        let desk = desk::load(&mut call.tx).await?;
        let judge = Judge::new(&desk, call.zone(), call.now);
        let ranking = judge.rank(&opportunities::candidates(&mut call.tx, "").await?);
        Ok(Self { desk, judge, ranking })
    }

    pub fn recommended(&self) -> Option<&Place> {
        self.desk.recommended(&self.ranking)
    }

    pub async fn highlights(&self, tx: &mut Tx) -> Result<Highlights> {
        let best = self.recommended();
        let larger = self
            .ranking
            .larger_loser(best)
            .filter(|place| self.desk.permit_for(place.id).is_none());
        let mut found = opportunities::at(tx, best.into_iter().chain(larger).collect()).await?;
        let larger_loser = larger.and_then(|_| found.pop());
        Ok(Highlights { recommended: found.pop(), larger_loser })
    }

    pub async fn retest(&self, tx: &mut Tx, terms: &Terms) -> Result<Vec<Retested>> {
        let ids = terms.rivals.iter().map(|rival| rival.opportunity_id).collect();
        Ok(terms.retest(&opportunities::some(tx, ids).await?, &self.ranking, &self.judge))
    }

    /// The active permit that the recommendation would displace.
    pub fn in_the_way(&self, retested: Option<&Permit>) -> Option<&Permit> {
        self.desk.in_the_way(self.recommended()?, retested.map(|permit| permit.slot_id))
    }

    /// A sentence without its full stop.
    pub fn recommendation(&self, highlights: &Highlights, in_the_way: Option<&Permit>) -> String {
        let Some((best, place)) = &highlights.recommended else {
            return match (self.ranking.all().len(), self.ranking.tier(Tier::Unassessed).len()) {
                (0, _) => {
                    "There is nothing to recommend until the owner adds or imports tenders".into()
                }
                (_, 0) => {
                    "No tender is both eligible and comparable, so none is recommended".into()
                }
                (_, waiting) => format!(
                    "Nothing is recommended yet: the gates and effort of {} must be set, by a triage or by the owner",
                    counted(waiting, "tender")
                ),
            };
        };
        let title = self.desk.named(&best.tender.title);
        match (self.desk.permit_for(best.id), in_the_way) {
            (Some(_), _) => format!("{title} is recommended, and already has a permit"),
            (None, None) if !self.desk.has_slot_of(place.effort_hours) => format!(
                "{title} is recommended, but no slot has its {}",
                counted(place.effort_hours, "hour")
            ),
            (None, None) => format!("{title} is recommended"),
            (None, Some(permit)) => format!(
                "{title} is recommended, but the active permit for {} keeps its {}",
                self.desk.named(&permit.title),
                counted(permit.hours, "hour")
            ),
        }
    }
}
