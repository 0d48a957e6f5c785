//! The owner's judgement of tenders: gates and effort, no-bids, and saved sets of gates.

use carryover_kernel::receipts::Undo;
use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Call, Reply, Result, Revision, Text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::With;
use super::opportunities::{Saved, Which, save};
use crate::change::Change;
use crate::results::State;
use crate::rules::{Gate, GateSet, MOST_HOURS, Opportunity, SetAside, Tender};

pub type GateLine = Text<300>;

pub fn gates_from(lines: &[GateLine]) -> Result<Vec<Gate>> {
    Gate::list(lines.iter().map(|line| &**line))
}

#[derive(Deserialize, JsonSchema)]
struct Assessment {
    /// Such as "Turnover at least £2m", "Certificates includes ISO 9001" or "Insurance valid on the
    /// deadline". An empty list says that there are none.
    gates: Vec<GateLine>,
    #[schemars(range(min = 1, max = MOST_HOURS))]
    effort_hours: u32,
}

#[derive(Deserialize, JsonSchema)]
pub struct Assess {
    #[serde(flatten)]
    which: Which,
    #[serde(flatten)]
    assessment: Assessment,
    /// In percent. Without one, the whole value counts.
    #[schemars(range(min = 0, max = 100))]
    win_chance: Option<u8>,
}

pub async fn assess(call: &mut Call, input: Assess) -> Result<Reply<With<Saved>>> {
    let (change, old) = input.which.open(call).await?;
    let (gates, hours) = (gates_from(&input.assessment.gates)?, input.assessment.effort_hours);
    let summary = format!(
        "Assessed {}: {}, {} and {}.",
        change.desk.named(&old.tender.title),
        counted(gates.len(), "gate"),
        counted(hours, "hour"),
        input
            .win_chance
            .map_or("no win chance".into(), |chance| format!("a win chance of {chance}%"))
    );
    let tender =
        Tender { effort_hours: Some(hours), win_chance: input.win_chance, ..old.tender.clone() };
    let new = Opportunity { tender, gates: Some(gates.into()), ..old.clone() };
    save(change, Some(&old), &new, summary).await
}

#[derive(Deserialize, JsonSchema)]
pub struct NoBid {
    #[serde(flatten)]
    which: Which,
    reason: Text<500>,
}

pub async fn record_no_bid(call: &mut Call, input: NoBid) -> Result<Reply<With<Saved>>> {
    let (change, old) = input.which.open(call).await?;
    change.desk.check_not_pursued(old.id)?;
    let title = change.desk.named(&old.tender.title);
    let summary = format!("Recorded a no-bid for {title}: {}.", quoted(&input.reason));
    let set_aside = Some(SetAside::NoBid { reason: input.reason.into() });
    save(change, Some(&old), &Opportunity { set_aside, ..old.clone() }, summary).await
}

pub async fn reopen(call: &mut Call, which: Which) -> Result<Reply<With<Saved>>> {
    let (change, old) = which.open(call).await?;
    let summary = format!("Reopened {}.", change.desk.named(&old.tender.title));
    save(change, Some(&old), &Opportunity { set_aside: None, ..old.clone() }, summary).await
}

#[derive(Deserialize, JsonSchema)]
pub struct WhichSet {
    pub(super) name: Text<60>,
    pub(super) expected_revision: Revision,
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveSet {
    #[serde(flatten)]
    which: WhichSet,
    #[serde(flatten)]
    assessment: Assessment,
}

pub async fn save_set(
    call: &mut Call,
    SaveSet { which, assessment }: SaveSet,
) -> Result<Reply<State>> {
    let mut change = Change::at(call, which.expected_revision).await?;
    let gates = gates_from(&assessment.gates)?;
    let summary =
        format!("Saved {} as the set {}.", counted(gates.len(), "gate"), quoted(&which.name));
    let set = GateSet { name: which.name.into(), gates, effort_hours: assessment.effort_hours };
    let has_changed = change.desk.put_gate_set(set)?;
    change.edited(has_changed, summary).await
}

pub async fn delete_set(call: &mut Call, which: WhichSet) -> Result<Reply<State>> {
    let mut change = Change::at(call, which.expected_revision).await?;
    let GateSet { name, gates, effort_hours } = change.desk.gate_set(&which.name)?.clone();
    change.desk.gate_sets.retain(|set| set.name != name);
    let lines: Vec<_> = gates.iter().map(Gate::to_string).collect();
    let undo = Undo::by("save_gate_set").with("name", &name).with("effort_hours", effort_hours);
    let summary = format!("Deleted the set {}.", quoted(&name));
    change.removed(summary, undo.with("gates", serde_json::json!(lines))).await
}
