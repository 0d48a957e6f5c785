//! The writes that change which step is the current one. In a reassembly they move parts too.

use carryover_kernel::input::Nothing;
use carryover_kernel::receipts::Undo;
use carryover_kernel::{Call, Id, Reply, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::writes::{FirstOutcome, Revising, Saved, already_saved, save};
use crate::results::{in_brief, what_goes_back};
use crate::rules::{Part, Project, StepId};
use crate::store::{self, tray};

#[derive(Serialize, JsonSchema)]
pub struct Stepped {
    #[serde(flatten)]
    saved: Saved,
    /// In a reassembly, the current step's parts in order, and where each lies now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    put_back: Vec<Part>,
}

#[derive(Deserialize, JsonSchema)]
pub struct CompleteStep {
    /// If given, it must be the current step.
    step_id: Option<StepId>,
}

pub async fn complete_step(
    call: &mut Call,
    (input, found): (Revising<CompleteStep>, Option<Project>),
) -> Result<Reply<Stepped>> {
    let mut project = store::locked(&mut call.tx, input.project_id, found).await?;
    let parts = tray::to_put_back(&mut call.tx, &project).await?;
    let change = project.complete_step(input.change.step_id, &parts, call.now)?;
    let saved = save(call, &project, change);
    with_parts(call, &project, saved).await
}

pub async fn undo_completion(
    call: &mut Call,
    (input, found): (Revising<Nothing>, Option<Project>),
) -> Result<Reply<Stepped>> {
    let mut project = store::locked(&mut call.tx, input.project_id, found).await?;
    let (fitted, parts) = match project.last_done().filter(|step| step.reverses.is_some()) {
        Some(step) => (
            tray::fitted_at(&mut call.tx, project.id, step.id).await?,
            tray::all(&mut call.tx, project.id).await?,
        ),
        None => Default::default(),
    };
    let change = project.undo_completion(fitted, &parts, call.now)?;
    let saved = save(call, &project, change);
    with_parts(call, &project, saved).await
}

pub async fn start_reassembly(
    call: &mut Call,
    (input, found): (Revising<Nothing>, Option<Project>),
) -> Result<Reply<Stepped>> {
    let mut project = store::locked(&mut call.tx, input.project_id, found).await?;
    let parts = tray::all(&mut call.tx, project.id).await?;
    let change = project.start_reassembly(&parts, Id::generate, call.now)?;
    let undo = Undo::by("edit_project").with("project_id", project.id);
    let undo = undo.with("expected_revision", project.revision);
    let added = project.steps.iter().filter(|step| step.reverses.is_some() && step.done.is_none());
    call.offer_undo(added.fold(undo, |undo, step| undo.with("remove_steps", step.id)));
    let saved = save(call, &project, change);
    with_parts(call, &project, saved).await
}

pub async fn as_it_is_now(call: &mut Call, first: FirstOutcome) -> Result<Reply<Stepped>> {
    let project = store::project(&mut call.tx, first.project.id).await?;
    with_parts(call, &project, already_saved(&project)).await
}

async fn with_parts(
    call: &mut Call,
    project: &Project,
    Reply { summary, body: saved }: Reply<Saved>,
) -> Result<Reply<Stepped>> {
    let parts = project.parts_to_put_back(&tray::to_put_back(&mut call.tx, project).await?);
    Ok(Reply::new(summary + &what_goes_back(&parts), Stepped { saved, put_back: in_brief(parts) }))
}
