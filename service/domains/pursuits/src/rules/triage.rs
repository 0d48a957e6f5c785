//! Verdicts on many tenders, which an assistant proposes and the owner approves at once.

use std::collections::{HashMap, HashSet};

use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{Digest, Id, Refusal, Result, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Assessment, Desk, Gate, Opportunity, OpportunityId, Rationale, SetAside, canonical};

pub const MOST_VERDICTS: usize = 200;
pub const MOST_OPEN_TRIAGES: usize = 5;

/// Also names any other change to many assessments, so that one operation undoes them all.
pub type TriageId = Id<Triage>;

#[derive(Clone, Debug)]
pub struct Triage {
    pub id: TriageId,
    pub status: TriageStatus,
    pub proposed_by: String,
    pub proposed_at: Timestamp,
    pub verdicts: Vec<Verdict>,
    /// Once it is approved.
    pub outcome: Option<Tally>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TriageStatus {
    Awaiting,
    Approved,
    Undone,
    Rejected,
    Replaced,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub opportunity_id: OpportunityId,
    pub title: String,
    /// Of the tender and its assessment, as they were when this was proposed.
    basis: Digest,
    pub decision: Decision,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Decision {
    NoBid { reason: String },
    Assess { gates: Vec<Gate>, effort_hours: u32, win_chance: Option<u8>, rationale: Rationale },
}

/// What the owner has made of the verdicts.
#[derive(Default)]
pub struct Review {
    /// `None` for all.
    pub ticked: Option<HashSet<OpportunityId>>,
    pub corrections: HashMap<OpportunityId, Decision>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub no_bids: usize,
    pub assessed: usize,
    /// Of those two.
    pub corrected: usize,
    pub unticked: usize,
    /// Whose tenders had changed since the verdicts were proposed.
    pub left_out: Vec<OpportunityId>,
}

/// A tender's assessment before and after.
pub struct Reassessment {
    pub id: OpportunityId,
    pub before: Assessment,
    pub after: Assessment,
}

/// What a tender keeps of the latest change to many.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Undo {
    before: Assessment,
    after: Digest,
}

impl Verdict {
    pub fn new(opportunity: &Opportunity, decision: Decision, desk: &Desk) -> Result<Self> {
        desk.check_not_pursued(opportunity.id)?;
        let title = opportunity.tender.title.clone();
        if let Decision::Assess { rationale, .. } = &decision
            && let Some((gate, _)) =
                rationale.passages.iter().find(|(_, passage)| !opportunity.tender.says(passage))
        {
            let message = format!(
                "The passage for “{gate}” is not in {}, so nothing was proposed.",
                quoted(&title)
            );
            return Err(Refusal::conflict("quote_not_found", message)
                .advising("Copy it from get_opportunity in one piece, or leave it out.")
                .with("opportunity_id", opportunity.id));
        }
        Ok(Self { opportunity_id: opportunity.id, title, basis: basis_of(opportunity), decision })
    }

    /// Whether it is about the tender as that is now.
    pub fn holds_for(&self, today: &Opportunity, desk: &Desk) -> bool {
        self.basis == basis_of(today) && desk.permit_for(today.id).is_none()
    }
}

fn basis_of(opportunity: &Opportunity) -> Digest {
    Digest::of(canonical(&(&opportunity.tender, opportunity.assessment())))
}

impl Decision {
    pub fn reason(&self) -> &str {
        match self {
            Self::NoBid { reason } | Self::Assess { rationale: Rationale { reason, .. }, .. } => {
                reason
            }
        }
    }

    pub fn applied_to(&self, old: Assessment) -> Assessment {
        match self {
            Self::NoBid { reason } => old.declined(reason),
            Self::Assess { gates, effort_hours, win_chance, rationale } => Assessment {
                gates: Some(gates.as_slice().into()),
                effort_hours: Some(*effort_hours),
                win_chance: win_chance.or(old.win_chance),
                set_aside: old.set_aside.filter(|aside| *aside == SetAside::BidMade),
                rationale: Some(rationale.clone()),
            },
        }
    }

    /// What it would take back of the team's own decisions, in words.
    pub fn overturns(&self, old: &Assessment) -> Option<String> {
        let Self::Assess { gates, .. } = self else { return None };
        let no_bid = match &old.set_aside {
            Some(SetAside::NoBid { reason }) => Some(format!("the no-bid ({})", quoted(reason))),
            _ => None,
        };
        let dropped =
            old.gates.as_deref().unwrap_or_default().iter().filter(|gate| !gates.contains(gate));
        let all = no_bid.into_iter().chain(dropped.map(|gate| format!("the gate “{gate}”")));
        Some(listed(all)).filter(|words| !words.is_empty())
    }

    /// The owner's correction, in which a gate that has stayed keeps its passage.
    fn corrected_to(&self, mut correction: Self) -> Self {
        if let (Self::Assess { rationale: old, .. }, Self::Assess { gates, rationale, .. }) =
            (self, &mut correction)
        {
            rationale.passages =
                old.passages.iter().filter(|(gate, _)| gates.contains(gate)).cloned().collect();
        }
        correction
    }
}

impl Triage {
    pub fn path(&self) -> String {
        Self::path_of(self.id)
    }

    pub fn path_of(id: TriageId) -> String {
        format!("/pursuits/triage/{id}")
    }

    pub fn digest(&self) -> Digest {
        Digest::of(canonical(&(self.id, &self.verdicts)))
    }

    pub fn opportunity_ids(&self) -> Vec<OpportunityId> {
        self.verdicts.iter().map(|verdict| verdict.opportunity_id).collect()
    }

    /// Whether it leaves nothing of the other to decide.
    pub fn covers(&self, other: &Self) -> bool {
        let own: HashSet<_> = self.opportunity_ids().into_iter().collect();
        other.verdicts.iter().all(|verdict| own.contains(&verdict.opportunity_id))
    }

    /// Gives what must be written.
    pub fn approve(
        &mut self,
        digest: &Digest,
        mut review: Review,
        today: &[Opportunity],
        desk: &Desk,
    ) -> Result<Vec<Reassessment>> {
        let own = self.opportunity_ids();
        let mut named = review.corrections.keys().chain(review.ticked.iter().flatten());
        if !named.all(|id| own.contains(id)) {
            return Err(Refusal::missing("This triage has no verdict on that tender."));
        }
        self.check_awaiting()?;
        if self.digest() != *digest {
            return Err(changed("That digest is not this triage's"));
        }
        let (mut tally, mut writes) = (Tally::default(), Vec::new());
        for verdict in &self.verdicts {
            let id = verdict.opportunity_id;
            let Some(opportunity) =
                today.iter().find(|each| each.id == id && verdict.holds_for(each, desk))
            else {
                tally.left_out.push(id);
                continue;
            };
            if review.ticked.as_ref().is_some_and(|ticked| !ticked.contains(&id)) {
                tally.unticked += 1;
                continue;
            }
            let correction =
                review.corrections.remove(&id).map(|it| verdict.decision.corrected_to(it));
            let decision = correction.as_ref().unwrap_or(&verdict.decision);
            tally.corrected += usize::from(*decision != verdict.decision);
            match decision {
                Decision::NoBid { .. } => tally.no_bids += 1,
                Decision::Assess { .. } => tally.assessed += 1,
            }
            let before = opportunity.assessment();
            writes.push(Reassessment { id, after: decision.applied_to(before.clone()), before });
        }
        (self.status, self.outcome) = (TriageStatus::Approved, Some(tally));
        Ok(writes)
    }

    pub fn check_awaiting(&self) -> Result<()> {
        Err(changed(match self.status {
            TriageStatus::Awaiting => return Ok(()),
            TriageStatus::Approved => "This triage was approved already",
            TriageStatus::Undone => "This triage was approved and then undone",
            TriageStatus::Rejected => "This triage was rejected",
            TriageStatus::Replaced => "A newer triage has replaced this one",
        }))
    }
}

fn changed(what: &str) -> Refusal {
    Refusal::conflict("triage_changed", format!("{what}, so nothing changed."))
}

/// "52 no-bids and 8 assessments, with 1 corrected; 2 were left out, since …".
impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} and {}",
            counted(self.no_bids, "no-bid"),
            counted(self.assessed, "assessment")
        )?;
        let by_hand = [(self.corrected, "corrected"), (self.unticked, "unticked")];
        let by_hand = listed(
            by_hand
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, how)| format!("{count} {how}")),
        );
        if !by_hand.is_empty() {
            write!(f, ", with {by_hand}")?;
        }
        match self.left_out.len() {
            0 => Ok(()),
            1 => f.write_str("; 1 verdict was left out, since its tender had changed"),
            count => write!(f, "; {count} verdicts were left out, since their tenders had changed"),
        }
    }
}

impl Reassessment {
    pub fn undo(&self) -> Undo {
        Undo { before: self.before.clone(), after: Digest::of(canonical(&self.after)) }
    }
}

impl Undo {
    /// `None` if someone has reassessed the tender since, whose word then stands.
    pub fn restoring(self, today: &Assessment) -> Option<Assessment> {
        (Digest::of(canonical(today)) == self.after).then_some(self.before)
    }
}
