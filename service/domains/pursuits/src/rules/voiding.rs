//! An unused approval dies of a change to what it covers, or of a better tender, and of nothing else.

use carryover_kernel::text::listed;
use carryover_kernel::{Digest, Timestamp};
use serde::{Deserialize, Serialize};

use super::{
    Amendment, Case, Desk, Judge, Opportunity, OpportunityId, Proposal, Ranking, SetAside, Status,
    Terms, Tier, canonical, changes,
};
use crate::money::Amount;

/// With so many tenders ahead of the chosen one, another changes nothing.
pub const MOST_AHEAD: usize = 200;

/// Where a proposal stood among the other tenders when it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footing {
    pub made_at: Timestamp,
    ahead: Vec<OpportunityId>,
    beaten: Vec<Beaten>,
    /// Its tender's latest. A later one can change conditions that the terms do not spell out.
    amendment: Option<Digest>,
    /// Whether it was made while others were open.
    pub is_beside_others: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Beaten {
    id: OpportunityId,
    title: String,
    basis: Digest,
    deadline: Option<Timestamp>,
}

impl Footing {
    pub(super) fn of(case: &Case, is_beside_others: bool, made_at: Timestamp) -> Self {
        let behind = case.rivals.iter().filter(|(_, place)| place.order > case.chosen.1.order);
        let beaten = behind.map(|(rival, _)| Beaten {
            id: rival.id,
            title: rival.tender.title.clone(),
            basis: basis_of(rival),
            deadline: rival.tender.deadline,
        });
        Self {
            made_at,
            ahead: case.ahead.clone(),
            beaten: beaten.collect(),
            amendment: case.chosen.0.amendments.last().map(Amendment::digest),
            is_beside_others,
        }
    }

    /// The best of those that rank above `chosen` and did not then.
    fn newcomer(&self, chosen: OpportunityId, ranking: &Ranking) -> Option<OpportunityId> {
        let ahead = ranking.ahead_of(chosen).filter(|_| self.ahead.len() < MOST_AHEAD);
        ahead.map(|place| place.id).find(|id| !self.ahead.contains(id))
    }
}

/// All that the terms say of a rival, bar its rank. Of a no-bid, what matters is only that it is one.
/// Digests are stored, so this must give the same answer in every later release.
fn basis_of(Opportunity { tender, gates, set_aside, .. }: &Opportunity) -> Digest {
    if matches!(set_aside, Some(SetAside::NoBid { .. })) {
        return Digest::of(NO_BID);
    }
    let is_closed = tender.status == Status::Closed;
    Digest::of(canonical(&(&tender.title, tender.value, tender.win_chance, is_closed, gates)))
}

const NO_BID: &str = "no-bid";

impl Beaten {
    /// One that has left the field by itself, or through its own bid, has not changed.
    fn has_changed(&self, today: Option<&Opportunity>, now: Timestamp) -> bool {
        match today {
            _ if self.deadline.is_some_and(|deadline| deadline <= now) => false,
            Some(today) => {
                today.set_aside != Some(SetAside::BidMade) && basis_of(today) != self.basis
            }
            None => self.basis != Digest::of(NO_BID),
        }
    }
}

impl Desk {
    /// A sentence, if the proposal is void.
    pub fn void_reason(&self, proposal: &Proposal, now: Timestamp) -> Option<String> {
        let terms = &proposal.terms;
        let reason = match &proposal.void_reason {
            Some(reason) => reason,
            None if terms.tender.deadline.is_some_and(|deadline| deadline <= now) => {
                "Its deadline has passed."
            }
            None if terms.has_run_out(now) => "Evidence that it rests on has expired.",
            None if self.proposal(proposal.id()).is_none() => "Another proposal replaced it.",
            None if proposal.footing.is_none() && terms.revision != self.revision => {
                "Something changed after it was made."
            }
            None => return None,
        };
        Some(reason.into())
    }

    /// No tender of less value than this could outrank an open proposal's.
    pub fn least_threat(&self, now: Timestamp) -> Option<Amount> {
        let ranked =
            self.open_proposals(now).map(|open| &open.terms).filter(|terms| terms.rank.is_some());
        let worth = |terms: &Terms| {
            Some(terms.tender.value?.amount.percent(terms.tender.win_chance.unwrap_or(100)))
        };
        ranked.filter_map(worth).min()
    }

    /// The tenders that [`void_overtaken`](Self::void_overtaken) must be shown.
    pub fn watched(&self, ranking: &Ranking, now: Timestamp) -> Vec<OpportunityId> {
        let mut ids = Vec::new();
        for Proposal { terms, footing, .. } in self.open_proposals(now) {
            let beaten = footing.iter().flat_map(|footing| &footing.beaten).map(|rival| rival.id);
            ids.extend(beaten.chain([terms.opportunity_id]));
            ids.extend(
                footing
                    .iter()
                    .filter_map(|footing| footing.newcomer(terms.opportunity_id, ranking)),
            );
        }
        ids
    }

    /// Call this after every change. `ranking` need hold only the tenders of the
    /// [least threat](Self::least_threat) or more.
    pub fn void_overtaken(&mut self, today: &[Opportunity], ranking: &Ranking, judge: &Judge) {
        let overtaken =
            |open: &Proposal| Some((open.id(), self.overtaking(open, today, ranking, judge)?));
        let reasons: Vec<_> = self.open_proposals(judge.now).filter_map(overtaken).collect();
        for proposal in &mut self.proposals {
            if let Some((_, reason)) = reasons.iter().find(|(id, _)| *id == proposal.id()) {
                proposal.void_reason = Some(reason.clone());
            }
        }
    }

    fn overtaking(
        &self,
        proposal: &Proposal,
        today: &[Opportunity],
        ranking: &Ranking,
        judge: &Judge,
    ) -> Option<String> {
        let (terms, footing) = (&proposal.terms, proposal.footing.as_ref()?);
        let find = |id| today.iter().find(|each| each.id == id);
        let Some(chosen) = find(terms.opportunity_id) else {
            return Some("Its tender was deleted.".into());
        };
        let by_rivals = || {
            let newcomer = footing.newcomer(chosen.id, ranking).and_then(find);
            let outranked =
                newcomer.map(|it| format!("{} now ranks above it.", self.named(&it.tender.title)));
            let changed =
                footing.beaten.iter().find(|rival| rival.has_changed(find(rival.id), judge.now));
            outranked.or(changed.map(|rival| {
                format!("{}, a rival that it beat, changed.", self.named(&rival.title))
            }))
        };
        let amended = (!chosen.amendments_after(footing.amendment.as_ref()).is_empty())
            .then(|| "Its tender was amended.".into());
        self.change_of_terms(terms, chosen, judge).or(amended).or_else(by_rivals)
    }

    fn change_of_terms(
        &self,
        terms: &Terms,
        chosen: &Opportunity,
        judge: &Judge,
    ) -> Option<String> {
        let fields = changes(&terms.tender, &chosen.tender.without_details());
        let (tier, leaving) = (judge.place(chosen).order.tier, terms.supersedes.as_ref());
        Some(if !fields.is_empty() {
            format!("Its tender's {} changed.", listed(fields.into_iter().map(str::to_owned)))
        } else if !terms.describe(chosen) {
            "Its gates changed.".into()
        } else if terms.evidence_revision != self.evidence_revision {
            "The evidence changed.".into()
        } else if !self.slots.contains(&terms.slot) {
            "Its slot changed.".into()
        } else if leaving.is_some_and(|old| self.active(old.permit_id).is_err()) {
            "The permit that it would supersede has ended.".into()
        } else if let Some(obstacle) = judge.obstacle(chosen) {
            format!("Its tender {obstacle}.")
        } else if terms.rank.is_some() && tier == Tier::Outside {
            "Its tender is now outside the profile.".into()
        } else if terms.rank.is_some() != (tier == Tier::Ranked) {
            "The currency or the profile changed how its tender is ranked.".into()
        } else {
            return None;
        })
    }
}
