//! Taking back a removal that was made on a page.

use carryover_kernel::receipts::Undo;
use carryover_kernel::{Call, Reply, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::writes::{Saved, save};
use crate::rules::{Part, Project, ProjectId, Step, StepId, StepText};
use crate::store;

#[derive(Deserialize, JsonSchema)]
pub struct RestoreStep {
    project_id: ProjectId,
    /// The id that it had.
    step_id: StepId,
    #[schemars(range(min = 1))]
    number: usize,
    text: StepText,
    #[schemars(extend("contentMediaType" = "text/plain"))]
    detail: Option<String>,
    section: Option<StepText>,
    reverses: Option<StepId>,
}

pub async fn restore_step(call: &mut Call, input: RestoreStep) -> Result<Reply<Saved>> {
    let RestoreStep { project_id, step_id, number, text, detail, section, reverses } = input;
    let mut project = store::lock_as_it_is(&mut call.tx, project_id).await?;
    call.look_at_clock();
    let step =
        Step { detail, section: section.map(Into::into), reverses, ..Step::new(step_id, text) };
    let change = project.restore_step(step, number, call.now)?;
    Ok(save(call, &project, change))
}

/// `None` if the project has no such step.
pub fn of_removing_step(project: &Project, id: StepId) -> Option<Undo> {
    let (number, step) = (1..).zip(&project.steps).find(|(_, step)| step.id == id)?;
    let undo = Undo::by("restore_step").with("project_id", project.id).with("step_id", id);
    let undo = undo.with("number", number).with("text", &step.text);
    let undo = undo.with_any("reverses", step.reverses.filter(|id| project.has_step(*id)));
    Some(undo.with_any("detail", step.detail.as_ref()).with_any("section", step.section.as_ref()))
}

/// `project` is as the removal left it.
pub fn of_removing_part(project: &Project, part: &Part) -> Undo {
    Undo::by("stash_part")
        .with("project_id", project.id)
        .with("expected_revision", project.revision)
        .with("name", &part.name)
        .with("location", &part.location)
        .with("quantity", part.quantity)
        .with("keep_other_places", true)
        .with_any("step_id", part.step_id.filter(|id| project.has_step(*id)))
}
