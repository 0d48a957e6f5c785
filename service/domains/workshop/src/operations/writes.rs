//! Each write locks the project, applies one rule, and stores what the rule touched.

use carryover_kernel::history::Event;
use carryover_kernel::input::Nothing;
use carryover_kernel::{
    Call, Declaration, Id, Identified, Operation, Reply, Result, Revision, Sql, Timestamp,
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::undoing;
use crate::notices;
use crate::results::Progress;
use crate::rules::{Change, Edit, NoteText, Project, ProjectId, StepId, Touched};
use crate::store;

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    pub project: Progress,
}

/// A change to a project that exists.
#[derive(Deserialize, JsonSchema)]
pub struct Revising<C> {
    pub project_id: ProjectId,
    /// As you last saw it.
    pub expected_revision: Revision,
    #[serde(flatten)]
    pub change: C,
}

/// An input whose rule needs nothing but the project.
pub trait Revise: DeserializeOwned + JsonSchema + Send + 'static {
    fn apply(self, project: &mut Project, now: Timestamp) -> Result<Change>;
}

pub fn revise<C: Revise>(declaration: Declaration) -> Operation {
    async fn handler<C: Revise>(
        call: &mut Call,
        (input, found): (Revising<C>, Option<Project>),
    ) -> Result<Reply<Saved>> {
        let mut project = store::locked(&mut call.tx, input.project_id, found).await?;
        let change = input.change.apply(&mut project, call.now)?;
        Ok(save(call, &project, change))
    }
    declaration.open_and_run(lock, handler::<C>)
}

pub fn lock<C>(input: &Revising<C>) -> Sql {
    store::lock(input.project_id, input.expected_revision)
}

#[derive(Deserialize, JsonSchema)]
pub struct Pause {
    /// Why work is stopping.
    reason: Option<NoteText>,
    /// The first thing to do on coming back.
    next_action: Option<NoteText>,
}

impl Revise for Pause {
    fn apply(self, project: &mut Project, now: Timestamp) -> Result<Change> {
        project.pause(self.reason, self.next_action, now)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Resume {}

impl Revise for Resume {
    fn apply(self, project: &mut Project, now: Timestamp) -> Result<Change> {
        project.resume(now)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct AddNote {
    text: NoteText,
    /// Default: the current step.
    step_id: Option<StepId>,
}

impl Revise for AddNote {
    fn apply(self, project: &mut Project, now: Timestamp) -> Result<Change> {
        project.add_note(Id::generate(), self.text, self.step_id, now)
    }
}

pub async fn edit_project(
    call: &mut Call,
    (input, found): (Revising<Edit>, Option<Project>),
) -> Result<Reply<Saved>> {
    let mut project = store::locked(&mut call.tx, input.project_id, found).await?;
    if let Some([only]) = input.change.remove_steps.as_deref()
        && let Some(undo) = undoing::of_removing_step(&project, *only)
    {
        call.offer_undo(undo);
    }
    let was_archived = project.archived;
    let change = project.edit(input.change, Id::generate, call.now)?;
    if project.archived != was_archived {
        notices::of_archiving(call, &project);
    }
    Ok(save(call, &project, change))
}

#[derive(Serialize, JsonSchema)]
pub struct Deleted {
    project_id: ProjectId,
}

pub async fn delete_project(
    call: &mut Call,
    (input, found): (Revising<Nothing>, Option<Project>),
) -> Result<Reply<Deleted>> {
    let project = store::locked(&mut call.tx, input.project_id, found).await?;
    store::delete(&mut call.tx, project.id).await?;
    notices::of_deletion(call, &project);
    let summary = format!("Deleted {}.", project.named());
    call.done(summary, Deleted { project_id: project.id })
}

/// All that a replay needs of a stored result.
#[derive(Deserialize)]
pub struct FirstOutcome {
    pub project: Identified<ProjectId>,
}

pub async fn as_it_is_now(call: &mut Call, first: FirstOutcome) -> Result<Reply<Saved>> {
    store::project(&mut call.tx, first.project.id).await.map(|project| already_saved(&project))
}

pub fn already_saved(project: &Project) -> Reply<Saved> {
    let summary =
        format!("That had already been saved; {} is {}.", project.named(), project.standing());
    Reply::new(summary, Saved { project: Progress::of(project) })
}

pub fn save(call: &mut Call, project: &Project, change: Change) -> Reply<Saved> {
    if matches!(change.touched, Touched::Nothing) {
        return Reply::new(change.summary, Saved { project: Progress::of(project) });
    }
    store::update(&mut call.tx, project, &change.touched);
    reply(call, project, change)
}

pub fn reply(call: &mut Call, project: &Project, change: Change) -> Reply<Saved> {
    Reply::new(record(call, project, change), Saved { project: Progress::of(project) })
}

/// Stores a change's history and rows, and hands back its summary.
pub fn record(call: &mut Call, project: &Project, change: Change) -> String {
    call.record(Event::new(change.description).about(project.id));
    store::write_rows(&mut call.tx, project.id, change.touched);
    change.summary
}
