//! Proposing, approving and rejecting a triage. Only the owner's approval changes a tender.

use std::collections::{HashMap, HashSet};

use carryover_kernel::history::Event;
use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Call, Digest, Id, Identified, Refusal, Reply, Result, Text, approvals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assessing::GateLine;
use super::bulk::offer_undo;
use super::{With, with};
use crate::change::{Change, DESK};
use crate::results::State;
use crate::rules::{
    Decision, Deed, Gate, MOST_HOURS, MOST_OPEN_TRIAGES, MOST_VERDICTS, OpportunityId, Rationale,
    Review, Tally, Triage, TriageId, TriageStatus, Verdict,
};
use crate::store::{assessments, desk, opportunities, triages};

#[derive(Deserialize, JsonSchema)]
pub struct Propose {
    #[schemars(length(min = 1))]
    verdicts: Vec<Given<CitedGate>>,
}

#[derive(Deserialize, JsonSchema)]
struct Given<G> {
    opportunity_id: OpportunityId,
    verdict: Kind,
    reason: Text<500>,
    /// Needed to assess, as is effort_hours. May be empty.
    gates: Option<Vec<G>>,
    #[schemars(range(min = 1, max = MOST_HOURS))]
    effort_hours: Option<u32>,
    #[schemars(range(min = 0, max = 100))]
    win_chance: Option<u8>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    NoBid,
    Assess,
}

#[derive(Deserialize, JsonSchema)]
struct CitedGate {
    /// "<fact> at least | at most | equals | includes <value>", or "<fact> valid on the deadline".
    gate: GateLine,
    /// The tender's exact words for it.
    passage: Option<Text<500>>,
}

impl From<GateLine> for CitedGate {
    fn from(gate: GateLine) -> Self {
        Self { gate, passage: None }
    }
}

impl<G: Into<CitedGate>> Given<G> {
    fn decision(self) -> Result<Decision> {
        let reason = self.reason.into();
        let Kind::Assess = self.verdict else { return Ok(Decision::NoBid { reason }) };
        let lacking = |field| Refusal::invalid(field, "is needed for an assessment");
        let cited: Vec<CitedGate> =
            self.gates.ok_or_else(|| lacking("gates"))?.into_iter().map(Into::into).collect();
        let gates = Gate::list(cited.iter().map(|cited| &*cited.gate))?;
        let passage_for = |gate: &Gate| {
            let mut same =
                cited.iter().filter(|cited| Gate::read(&cited.gate).as_ref() == Ok(gate));
            Some((gate.clone(), same.find_map(|cited| cited.passage.as_deref())?.to_owned()))
        };
        Ok(Decision::Assess {
            rationale: Rationale {
                reason,
                passages: gates.iter().filter_map(passage_for).collect(),
            },
            gates,
            effort_hours: self.effort_hours.ok_or_else(|| lacking("effort_hours"))?,
            win_chance: self.win_chance,
        })
    }
}

/// `path_of` names a verdict in a refusal, by its place or by its tender.
fn decisions<G: Into<CitedGate>>(
    all: Vec<Given<G>>,
    path_of: fn(usize, OpportunityId) -> String,
) -> Result<Vec<(OpportunityId, Decision)>> {
    if all.len() > MOST_VERDICTS {
        let message =
            format!("A triage has at most {MOST_VERDICTS} verdicts. Propose the rest in another.");
        return Err(Refusal::limit_reached(MOST_VERDICTS, message));
    }
    let (mut seen, mut decisions) = (HashSet::new(), Vec::new());
    for (index, given) in all.into_iter().enumerate() {
        let (id, path) = (given.opportunity_id, path_of(index, given.opportunity_id));
        if !seen.insert(id) {
            return Err(Refusal::invalid(
                &format!("{path}.opportunity_id"),
                "has another verdict already",
            ));
        }
        decisions.push((id, given.decision().map_err(|refusal| within(&path, refusal))?));
    }
    Ok(decisions)
}

pub(super) fn within(path: &str, refusal: Refusal) -> Refusal {
    match refusal.problems.first() {
        Some(wrong) => Refusal::invalid(&format!("{path}.{}", wrong.field), wrong.problem.clone()),
        None => refusal.with("field", path),
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Triaged {
    triage: TriageView,
}

#[derive(Serialize, JsonSchema)]
struct TriageView {
    id: TriageId,
    digest: Digest,
    approval_url: String,
    status: TriageStatus,
    #[serde(flatten)]
    outcome: Option<Tally>,
}

impl Triaged {
    fn of(triage: &Triage, call: &Call) -> Self {
        let (id, status, outcome) = (triage.id, triage.status, triage.outcome.clone());
        let approval_url = call.link(&triage.path());
        Self { triage: TriageView { id, digest: triage.digest(), approval_url, status, outcome } }
    }
}

pub async fn propose(
    call: &mut Call,
    Propose { verdicts }: Propose,
) -> Result<Reply<With<Triaged>>> {
    let decisions = decisions(verdicts, |index, _| format!("verdicts[{index}]"))?;
    let change = Change::begin(call).await?;
    let today =
        opportunities::some(&mut change.call.tx, decisions.iter().map(|(id, _)| *id).collect())
            .await?;
    let verdict = |(index, (id, decision)): (usize, (OpportunityId, Decision))| {
        let opportunity = today
            .iter()
            .find(|each| each.id == id)
            .ok_or_else(|| Refusal::not_found("opportunity"));
        let verdict =
            opportunity.and_then(|opportunity| Verdict::new(opportunity, decision, &change.desk));
        verdict.map_err(|refusal| within(&format!("verdicts[{index}]"), refusal))
    };
    let triage = Triage {
        id: Id::generate(),
        status: TriageStatus::Awaiting,
        proposed_by: change.call.caller.name.clone(),
        proposed_at: change.call.now,
        verdicts: decisions.into_iter().enumerate().map(verdict).collect::<Result<_>>()?,
        outcome: None,
    };
    let triage = put_forward(change.call, triage, change.desk.sample).await?;
    let summary = format!(
        "Proposed {}; nothing changes until the owner approves them.",
        counted(triage.verdicts.len(), "verdict")
    );
    Ok(with(Triaged::of(&triage, change.call), Reply::new(summary, change.finish())))
}

/// Gives the very same triage if that waits already.
async fn put_forward(call: &mut Call, triage: Triage, sample: bool) -> Result<Triage> {
    let mut others = Vec::new();
    for waiting in triages::awaiting(&mut call.tx).await? {
        others.push(triages::get(&mut call.tx, waiting.id).await?);
    }
    if let Some(same) = others.iter().find(|other| other.verdicts == triage.verdicts) {
        return Ok(same.clone());
    }
    triages::forget_old(&mut call.tx).await?;
    for other in others.extract_if(.., |other| triage.covers(other)) {
        triages::save_status(&mut call.tx, &Triage { status: TriageStatus::Replaced, ..other });
    }
    if others.len() >= MOST_OPEN_TRIAGES {
        let message =
            format!("{MOST_OPEN_TRIAGES} triages wait already. The owner must decide one first.");
        return Err(Refusal::limit_reached(MOST_OPEN_TRIAGES, message));
    }
    triages::insert(&mut call.tx, &triage);
    let label = if sample { "Pursuits sample: " } else { "" };
    let said = format!("{label}Proposed a triage of {}.", counted(triage.verdicts.len(), "tender"));
    call.record(Event::new(said).about(DESK));
    Ok(triage)
}

#[derive(Deserialize)]
pub struct Earlier {
    triage: Identified<TriageId>,
}

pub async fn as_it_is_now(call: &mut Call, earlier: Earlier) -> Result<Reply<With<Triaged>>> {
    let triage = triages::get(&mut call.tx, earlier.triage.id).await?;
    let state = State::of(&desk::load(&mut call.tx).await?, call);
    Ok(with(
        Triaged::of(&triage, call),
        Reply::new("That was done before; this is how the triage stands now.", state),
    ))
}

#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    triage_id: TriageId,
    digest: Digest,
    /// The tenders whose verdicts are to be applied. By default, all.
    ticked: Option<Vec<OpportunityId>>,
    /// Each takes the place of the verdict on its tender.
    #[serde(default)]
    corrections: Vec<Given<GateLine>>,
}

pub async fn approve(call: &mut Call, input: Approve) -> Result<Reply<With<Triaged>>> {
    let mut change = Change::begin(call).await?;
    let mut triage = triages::get(&mut change.call.tx, input.triage_id).await?;
    if triage.status == TriageStatus::Approved && triage.digest() == input.digest {
        let summary = "That triage was approved already, so nothing more changed.";
        return Ok(with(Triaged::of(&triage, change.call), Reply::new(summary, change.finish())));
    }
    let review = Review {
        ticked: input.ticked.map(HashSet::from_iter),
        corrections: HashMap::from_iter(decisions(input.corrections, |_, id| {
            format!("corrections[{id}]")
        })?),
    };
    let today = opportunities::some(&mut change.call.tx, triage.opportunity_ids()).await?;
    let changes = triage.approve(&input.digest, review, &today, &change.desk)?;
    approvals::give_and_spend(change.call, triage.id, input.digest.clone(), &triage.path())?;

    triages::save_status(&mut change.call.tx, &triage);
    if assessments::save(&mut change.call.tx, changes, Some(triage.id)).await? > 0 {
        change.desk.revise();
        offer_undo(change.call, triage.id);
    }
    let tally = triage.outcome.clone().unwrap_or_default();
    let summary = format!("Approved the triage by {}: {tally}.", quoted(&triage.proposed_by));
    let triaged = Triaged::of(&triage, change.call);
    Ok(with(triaged, change.conclude(Deed::Triaged, summary, Some(input.digest)).await?))
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    pub(super) triage_id: TriageId,
}

pub async fn reject(call: &mut Call, Which { triage_id }: Which) -> Result<Reply<With<Triaged>>> {
    let change = Change::begin(call).await?;
    let triage = triages::get(&mut change.call.tx, triage_id).await?;
    triage.check_awaiting()?;
    let triage = Triage { status: TriageStatus::Rejected, ..triage };
    triages::save_status(&mut change.call.tx, &triage);
    let summary =
        format!("Rejected the triage by {}, so no tender changed.", quoted(&triage.proposed_by));
    let triaged = Triaged::of(&triage, change.call);
    Ok(with(triaged, change.conclude(Deed::Rejected, summary, Some(triage.digest())).await?))
}
