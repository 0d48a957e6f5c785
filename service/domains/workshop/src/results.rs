//! A project as callers see it, on every interface.

use carryover_kernel::paging::Budget;
use carryover_kernel::text::listed;
use carryover_kernel::{Revision, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use super::rules::{Part, Project, ProjectId, Status, Step, StepId};

/// The short form of a project.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Progress {
    pub id: ProjectId,
    pub title: String,
    /// Send this as expected_revision with the next change.
    pub revision: Revision,
    pub status: Status,
    pub steps_done: usize,
    pub steps_total: usize,
    /// Left out once the project is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_step: Option<CurrentStep>,
    /// If it is done with parts still on the tray, how many. Tell the person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts_left: Option<usize>,
    pub archived: bool,
    /// True for the fictional example.
    pub sample: bool,
    pub touched_at: Timestamp,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CurrentStep {
    pub id: StepId,
    pub text: String,
    /// What the guide says beneath it. A long one is cut short here; get_project has more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// In a reassembly, the earlier step whose parts, notes and photos go with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverses: Option<StepId>,
}

impl Progress {
    pub fn of(project: &Project) -> Self {
        Self {
            id: project.id,
            title: project.title.clone(),
            revision: project.revision,
            status: project.status,
            steps_done: project.steps_done(),
            steps_total: project.steps.len(),
            current_step: project.current_step().cloned().map(CurrentStep::from),
            parts_left: Self::parts_left(project.status, project.parts_total),
            archived: project.archived,
            sample: project.sample,
            touched_at: project.touched_at,
        }
    }

    pub fn parts_left(status: Status, on_tray: usize) -> Option<usize> {
        (status == Status::Done && on_tray > 0).then_some(on_tray)
    }
}

/// As many of a step's parts as a result has room for beside the step. The tray has them all.
pub fn in_brief(mut parts: Vec<Part>) -> Vec<Part> {
    const BYTES: usize = 8000;
    Budget::of(BYTES).fit(&mut parts, usize::MAX);
    parts
}

/// A sentence to follow a summary, if the current step has parts to put back.
pub fn what_goes_back(parts: &[Part]) -> String {
    if parts.is_empty() {
        return String::new();
    }
    let each = parts.iter().map(|part| format!("{} from {}", part.counted(), part.place()));
    format!(" Put back {}.", listed(each))
}

impl From<Step> for CurrentStep {
    fn from(Step { id, text, detail, section, reverses, .. }: Step) -> Self {
        const BYTES: usize = 3000;
        Self {
            id,
            text,
            detail: detail.map(|detail| Budget::of(BYTES).cut(&detail)),
            section,
            reverses,
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct NumberedStep {
    pub id: StepId,
    pub number: usize,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// In a reassembly, the earlier step whose parts, notes and photos go with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverses: Option<StepId>,
    /// What it is to put back, in order, and where each lies now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    pub done: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done_at: Option<Timestamp>,
}

impl NumberedStep {
    /// Whether what was noted or photographed at `step` is shown with this one.
    pub fn shows(&self, step: StepId) -> bool {
        self.id == step || (self.reverses == Some(step) && !self.done)
    }

    pub fn all_of(project: &Project, tray: &[Part]) -> impl Iterator<Item = Self> {
        project.steps.iter().zip(1..).map(|(step, number)| Self {
            id: step.id,
            number,
            text: step.text.clone(),
            detail: step.detail.clone(),
            section: step.section.clone(),
            reverses: step.reverses,
            parts: if step.done.is_none() { step.parts_on(tray) } else { Vec::new() },
            done: step.done.is_some(),
            done_at: step.done.map(|done| done.at),
        })
    }
}

/// The note left on pausing, in the person's exact words.
#[derive(Debug, Serialize, JsonSchema)]
pub struct PauseNote {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_action: Option<String>,
    pub at: Timestamp,
    /// Steps completed after this was written. Above 0, the next action may be out of date.
    pub steps_done_since: usize,
}

impl PauseNote {
    pub fn of(project: &Project) -> Option<Self> {
        project.checkpoint.clone().map(|checkpoint| Self {
            reason: checkpoint.reason,
            next_action: checkpoint.next_action,
            at: checkpoint.written.at,
            steps_done_since: project.steps_done_since_checkpoint(),
        })
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct FoundPart {
    #[serde(flatten)]
    pub part: Part,
    pub project_id: ProjectId,
    pub project_title: String,
    /// True if it belongs to the fictional example.
    pub sample: bool,
}
