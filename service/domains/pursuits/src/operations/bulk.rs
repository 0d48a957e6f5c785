//! The owner's changes to many assessments at once, and undoing those or a triage.

use std::collections::{HashMap, HashSet};

use carryover_kernel::receipts::Undo;
use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{Call, Id, Refusal, Reply, Result, Text, Tx};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assessing::{GateLine, WhichSet, gates_from};
use super::triage::{Which, within};
use super::{With, with};
use crate::change::Change;
use crate::finding::Filter;
use crate::results::State;
use crate::rules::{
    Assessment, MOST_HOURS, OpportunityId, Reassessment, Tier, Triage, TriageId, TriageStatus,
};
use crate::store::assessments::{self, AT_ONCE, Stored};
use crate::store::triages;

#[derive(Serialize, JsonSchema)]
pub struct Undoable {
    /// For undo_triage, if anything changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    triage_id: Option<TriageId>,
}

pub(super) fn offer_undo(call: &mut Call, id: TriageId) {
    call.offer_undo(Undo::by("undo_triage").with("triage_id", id));
}

#[derive(Deserialize, JsonSchema)]
pub struct Record {
    #[serde(default)]
    no_bids: Vec<OpportunityId>,
    /// For all of those.
    reason: Option<Text<500>>,
    /// One with no gates, effort or chance is passed over.
    #[serde(default)]
    assessments: Vec<Assessing>,
}

#[derive(Deserialize, JsonSchema)]
struct Assessing {
    opportunity_id: OpportunityId,
    /// By default, those that it has.
    #[serde(default)]
    gates: Vec<GateLine>,
    /// By default, the effort that it has.
    #[schemars(range(min = 1, max = MOST_HOURS))]
    effort_hours: Option<u32>,
    #[schemars(range(min = 0, max = 100))]
    win_chance: Option<u8>,
}

impl Assessing {
    fn onto(&self, old: Assessment) -> Result<Assessment> {
        let lacking = || Refusal::invalid("effort_hours", "is needed for an assessment");
        let given = gates_from(&self.gates)?;
        Ok(Assessment {
            gates: old.gates.filter(|_| given.is_empty()).or(Some(given.into())),
            effort_hours: Some(self.effort_hours.or(old.effort_hours).ok_or_else(lacking)?),
            win_chance: self.win_chance.or(old.win_chance),
            ..old
        })
    }
}

pub async fn record(call: &mut Call, input: Record) -> Result<Reply<With<Undoable>>> {
    let (change, triage_id) = (Change::begin(call).await?, Id::generate());
    let is_filled = |it: &Assessing| {
        !it.gates.is_empty() || it.effort_hours.is_some() || it.win_chance.is_some()
    };
    let assessing: HashMap<_, _> =
        input.assessments.into_iter().filter(is_filled).map(|it| (it.opportunity_id, it)).collect();
    let no_bids: HashSet<_> = input.no_bids.into_iter().collect();
    let ids =
        existing(&mut change.call.tx, no_bids.iter().chain(assessing.keys()).copied().collect())
            .await?;
    no_bids.iter().try_for_each(|id| change.desk.check_not_pursued(*id))?;
    if ids.is_empty() {
        return Err(Refusal::invalid(
            "no_bids",
            "must include at least one, unless a tender is assessed",
        ));
    }
    let reason = input.reason.filter(|_| !no_bids.is_empty());
    if reason.is_none() && !no_bids.is_empty() {
        return Err(Refusal::invalid("reason", "is needed"));
    }

    let decided = |Stored { id, mut assessment, .. }| {
        if let Some(assessing) = assessing.get(&id) {
            assessment = assessing
                .onto(assessment)
                .map_err(|refusal| within(&format!("assessments[{id}]"), refusal))?;
        }
        Ok(match reason.as_deref().filter(|_| no_bids.contains(&id)) {
            Some(reason) => assessment.declined(reason),
            None => assessment,
        })
    };
    let count = reassess(&mut change.call.tx, ids, Some(triage_id), decided).await?;
    let declined =
        reason.map(|reason| format!("{} ({})", counted(no_bids.len(), "no-bid"), quoted(&reason)));
    let assessed = (!assessing.is_empty()).then(|| counted(assessing.len(), "assessment"));
    let summary = format!("Recorded {}.", listed(declined.into_iter().chain(assessed)));
    conclude(change, (count > 0).then_some(triage_id), summary).await
}

#[derive(Deserialize, JsonSchema)]
pub struct ApplySet {
    #[serde(flatten)]
    which: WhichSet,
    /// Their gates are replaced, unless all_unassessed is set.
    #[serde(default)]
    opportunity_ids: Vec<OpportunityId>,
    /// Every open one that has no gates yet and matches the filter, and no other.
    #[serde(default)]
    all_unassessed: bool,
    #[serde(flatten)]
    filter: Filter,
}

pub async fn apply_set(call: &mut Call, input: ApplySet) -> Result<Reply<With<Undoable>>> {
    let (change, id) = (Change::begin(call).await?, Id::generate());
    let (judge, tx) = (change.judge(), &mut change.call.tx);
    let mut ids = existing(tx, input.opportunity_ids).await?;
    change.desk.expect(input.which.expected_revision)?;
    let set = change.desk.gate_set(&input.which.name)?;
    if input.all_unassessed {
        let places = input.filter.apply(tx, &judge, |candidate| candidate.gates.is_none()).await?;
        ids.extend(
            places
                .iter()
                .filter(|place| place.order.tier == Tier::Unassessed)
                .map(|place| place.id),
        );
    } else if ids.is_empty() {
        return Err(Refusal::invalid("opportunity_ids", "must include at least one"));
    }
    let gates = Some(set.gates.as_slice().into());
    let assessed = |Stored { assessment: old, .. }| {
        let effort_hours = old.effort_hours.or(Some(set.effort_hours));
        let is_spared = input.all_unassessed && old.gates.is_some();
        Ok(if is_spared { old } else { Assessment { gates: gates.clone(), effort_hours, ..old } })
    };
    let count = reassess(tx, ids, Some(id), assessed).await?;
    if count == 0 && input.all_unassessed {
        let summary = "No open tender that matches is without gates, so nothing changed.";
        return Ok(with(Undoable { triage_id: None }, Reply::new(summary, change.finish())));
    }
    let summary = format!("Applied the set {} to {}.", quoted(&set.name), counted(count, "tender"));
    conclude(change, (count > 0).then_some(id), summary).await
}

pub async fn undo(call: &mut Call, Which { triage_id }: Which) -> Result<Reply<State>> {
    let change = Change::begin(call).await?;
    let tx = &mut change.call.tx;
    let (triage, ids) =
        (triages::find(tx, triage_id).await?, assessments::changed_by(tx, triage_id).await?);
    let applied = match &triage {
        Some(Triage { status: TriageStatus::Approved, outcome: Some(tally), .. }) => {
            tally.no_bids + tally.assessed
        }
        Some(_) => return change.edited(false, String::new()).await,
        None if ids.is_empty() => return Err(Refusal::not_found("triage")),
        None => ids.len(),
    };
    let restored = |Stored { id, assessment, undo }| {
        let undo = undo.filter(|_| change.desk.permit_for(id).is_none());
        Ok(undo.and_then(|undo| undo.restoring(&assessment)).unwrap_or(assessment))
    };
    let count = reassess(tx, ids.into_iter().collect(), None, restored).await?;
    if let Some(triage) = triage {
        triages::save_status(tx, &Triage { status: TriageStatus::Undone, ..triage });
    }
    let mut summary = format!("Put back the earlier assessment of {}", counted(count, "tender"));
    if count < applied {
        summary += &format!(", but not of {} with a permit or a later change", applied - count);
    }
    change.edited(true, summary + ".").await
}

async fn existing(tx: &mut Tx, ids: Vec<OpportunityId>) -> Result<HashSet<OpportunityId>> {
    let found: HashSet<_> =
        assessments::some(tx, &ids).await?.into_iter().map(|stored| stored.id).collect();
    if ids.iter().all(|id| found.contains(id)) {
        Ok(found)
    } else {
        Err(Refusal::not_found("opportunity"))
    }
}

/// Says how many changed.
async fn reassess(
    tx: &mut Tx,
    ids: HashSet<OpportunityId>,
    triage: Option<TriageId>,
    assess: impl Fn(Stored) -> Result<Assessment>,
) -> Result<usize> {
    let mut count = 0;
    for batch in Vec::from_iter(ids).chunks(AT_ONCE) {
        let change = |stored: Stored| {
            let (id, before) = (stored.id, stored.assessment.clone());
            Ok(Reassessment { id, before, after: assess(stored)? })
        };
        let changes =
            assessments::some(tx, batch).await?.into_iter().map(change).collect::<Result<_>>()?;
        count += assessments::save(tx, changes, triage).await?;
    }
    Ok(count)
}

async fn conclude(
    change: Change<'_>,
    triage_id: Option<TriageId>,
    summary: String,
) -> Result<Reply<With<Undoable>>> {
    triage_id.into_iter().for_each(|id| offer_undo(change.call, id));
    Ok(with(Undoable { triage_id }, change.edited(triage_id.is_some(), summary).await?))
}
