//! Starting a project: from steps, or as a copy of an earlier one.

use std::collections::HashMap;

use carryover_kernel::input::Pasted;
use carryover_kernel::{Call, Id, Refusal, Reply, Result, storage};
use schemars::JsonSchema;
use serde::Deserialize;

use super::writes::{Saved, reply};
use crate::rules::{
    Adjustment, Label, NoteId, PhotoId, Plan, Project, ProjectId, StepId, StepText,
};
use crate::store::{self, Background};

const NOTES_CARRIED_OVER: i64 = 500;

#[derive(Deserialize, JsonSchema)]
pub struct CreateProject {
    title: Label,
    /// A list, or a whole guide as one text: its numbered items become the steps.
    #[schemars(length(min = 1))]
    steps: Option<Pasted<StepText>>,
    /// Corrections to how a guide is read, from preview_steps.
    adjustments: Option<Vec<Adjustment>>,
    /// Instead of steps: a project to do again, with its photos.
    copy_of: Option<ProjectId>,
}

pub async fn create_project(call: &mut Call, input: CreateProject) -> Result<Reply<Saved>> {
    let CreateProject { title, steps, adjustments, copy_of } = input;
    let (Plan { steps, about, pasted }, photos) = match (steps, copy_of) {
        (Some(steps), None) => {
            (Plan::of(steps, &adjustments.unwrap_or_default(), "steps", Id::generate)?, Vec::new())
        }
        (None, Some(earlier)) => repeat(call, earlier).await?,
        (None, None) => return Err(Refusal::invalid("steps", "is required")),
        (Some(_), Some(_)) => {
            return Err(Refusal::invalid("copy_of", "cannot be given with steps"));
        }
    };
    call.lock_workspace().await?;
    let others = store::count_projects(&mut call.tx).await?;
    let (mut project, change) = Project::start(Id::generate(), title, steps, others, call.now)?;
    project.photos_total = photos.len();
    store::insert(&mut call.tx, &project, Background { about, pasted });
    if !photos.is_empty() {
        store::photos::copy(&mut call.tx, project.id, photos).await?;
        storage::measure_soon(&mut call.tx, call.now);
    }
    Ok(reply(call, &project, change))
}

/// The plan, and each photo with the new step that it is to belong to.
async fn repeat(call: &mut Call, id: ProjectId) -> Result<(Plan, Vec<(PhotoId, StepId)>)> {
    call.lock_workspace().await?;
    // Locked, so that its photos are still there to copy.
    let earlier = store::lock_as_it_is(&mut call.tx, id).await?;
    let mut notes = store::notes(&mut call.tx, id, NoteId::LAST, NOTES_CARRIED_OVER).await?;
    notes.reverse();
    let steps = earlier.steps_to_repeat(&notes, &call.zone(), Id::generate);
    let renamed: HashMap<_, _> =
        earlier.steps.iter().zip(&steps).map(|(old, new)| (old.id, new.id)).collect();
    let photos = store::photos::of(&mut call.tx, &earlier).await?.into_iter();
    let photos = photos.map(|it| (it.id, renamed.get(&it.step_id).copied().unwrap_or(it.step_id)));
    let Background { about, pasted } = store::background(&mut call.tx, id).await?;
    Ok((Plan { steps, about, pasted }, photos.collect()))
}
