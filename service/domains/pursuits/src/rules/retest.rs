//! Holds an issued decision against today's facts. It changes nothing.

use carryover_kernel::text::{excerpt, match_key};
use schemars::JsonSchema;
use serde::Serialize;

use super::terms::{Condition, Rival};
use super::{
    Check, Desk, Judge, Opportunity, OpportunityId, Permit, Place, Ranking, SetAside, SlotId,
    Terms, Tier,
};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Retested {
    /// The rival that it would reopen.
    pub opportunity_id: OpportunityId,
    pub title: String,
    pub condition: String,
    pub met: bool,
}

impl Terms {
    /// `today` holds those of the rivals that still exist.
    pub fn retest(&self, today: &[Opportunity], ranking: &Ranking, judge: &Judge) -> Vec<Retested> {
        let chosen = ranking.place(self.opportunity_id);
        let of_rival = |rival: &Rival| {
            let id = rival.opportunity_id;
            let now = today.iter().find(|each| each.id == id).zip(ranking.place(id));
            let retested = |condition: &Condition| Retested {
                opportunity_id: id,
                title: excerpt(&rival.title, 80),
                condition: condition.as_it_stands(now.map(|(rival, _)| rival)),
                met: now.is_some_and(|rival| condition.is_met(rival, chosen, judge)),
            };
            rival.reopens_when.iter().map(retested).collect::<Vec<_>>()
        };
        self.rivals.iter().flat_map(of_rival).collect()
    }
}

impl Condition {
    fn as_it_stands(&self, rival: Option<&Opportunity>) -> String {
        match (self, rival) {
            (Self::GatePasses { gate }, Some(rival))
                if rival
                    .gates()
                    .iter()
                    .all(|other| match_key(&other.fact) != match_key(&gate.fact)) =>
            {
                let rest =
                    if rival.gates().is_empty() { "" } else { ", and it passes those that remain" };
                format!("Its gate “{gate}” was removed{rest}")
            }
            _ => self.to_string(),
        }
    }

    fn is_met(
        &self,
        (rival, place): (&Opportunity, &Place),
        chosen: Option<&Place>,
        judge: &Judge,
    ) -> bool {
        match self {
            // The owner may have corrected the gate, so it is found again by its fact. If none
            // tests that any more, whatever took its place must pass.
            Self::GatePasses { gate } => {
                let is_it = |check: &Check| match_key(&check.gate.fact) == match_key(&gate.fact);
                let (same, others): (Vec<_>, Vec<_>) =
                    judge.checks(rival).into_iter().partition(is_it);
                if same.is_empty() { others } else { same }.iter().all(Check::passes)
            }
            Self::NoBidWithdrawn => !matches!(rival.set_aside, Some(SetAside::NoBid { .. })),
            // One that is listed apart can be compared with nothing.
            Self::RanksHigher => {
                let is_beaten = |chosen: &Place| {
                    !matches!(chosen.order.tier, Tier::Apart | Tier::Outside)
                        && place.order < chosen.order
                };
                place.rank.is_some() && chosen.is_none_or(is_beaten)
            }
        }
    }
}

impl Desk {
    /// The active permit that stands in the way of the recommendation: that in `slot`, where it has one.
    pub fn in_the_way(&self, recommended: &Place, slot: Option<SlotId>) -> Option<&Permit> {
        let hours = recommended.effort_hours;
        if self.permit_for(recommended.id).is_some() || self.most_room() >= hours {
            return None;
        }
        let would_fit = |permit: &&Permit| self.room_for(hours, None, Some(permit.id), &[]).is_ok();
        self.permits.iter().filter(would_fit).min_by_key(|permit| Some(permit.slot_id) != slot)
    }
}
