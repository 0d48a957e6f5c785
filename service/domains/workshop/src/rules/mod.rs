//! The rules of a project. They are pure: the time and new ids are passed in, and a refusal
//! leaves the project as it was.

mod editing;
mod guide;
mod photos;
mod progress;
mod reassembly;
mod repeating;
#[cfg(test)]
mod tests;
mod tray;

use carryover_kernel::text::{counted, named, quoted};
use carryover_kernel::{Id, Refusal, Result, Revision, Text, Timestamp};
pub use editing::Edit;
pub use guide::{Adjustment, Guide, Passage, Plan, ReadStep, Reading};
pub use photos::{Caption, Photo, PhotoId, Subject};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use tray::{Part, PartId, Stash};

const MAX_PROJECTS: usize = 200;
const MAX_STEPS: usize = 500;
const MAX_PARTS: usize = 1000;
const MAX_PHOTOS: usize = 300;
const LONGEST_STEP: usize = 1000;
/// Of one that is typed. A pasted guide's may be longer.
pub const LONGEST_DETAIL: usize = 20_000;

pub type ProjectId = Id<Project>;
pub type StepId = Id<Step>;
pub type NoteId = Id<Note>;

/// A title, or a part's name or location.
pub type Label = Text<200>;
pub type StepText = Text<LONGEST_STEP>;
pub type NoteText = Text<2000>;

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub id: ProjectId,
    pub title: String,
    pub revision: Revision,
    pub status: Status,
    /// Never empty. Steps are completed in order, so the done ones come first.
    pub steps: Vec<Step>,
    pub checkpoint: Option<Checkpoint>,
    /// How many places on the tray are taken. The parts themselves are loaded by name.
    pub parts_total: usize,
    pub photos_total: usize,
    pub archived: bool,
    pub sample: bool,
    pub touched_at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    Paused,
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub id: StepId,
    pub text: String,
    /// What its guide says beneath it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The heading that it stands under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// In a reassembly, the earlier step whose parts it puts back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverses: Option<StepId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done: Option<Moment>,
}

/// Revisions put changes in order even when two replicas' clocks disagree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub at: Timestamp,
    pub revision: Revision,
}

/// The note left on pausing. It has a reason, a next action, or both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub reason: Option<String>,
    pub next_action: Option<String>,
    #[serde(flatten)]
    pub written: Moment,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Note {
    pub id: NoteId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_id: Option<StepId>,
    pub text: String,
    pub at: Timestamp,
}

/// What a rule did.
#[derive(Debug)]
#[must_use]
pub struct Change {
    /// For the caller: one sentence on how things stand.
    pub summary: String,
    /// For the history: what happened, in the person's own words.
    pub description: String,
    pub touched: Touched,
}

/// What there is to store.
#[derive(Debug)]
pub enum Touched {
    /// The project was already as asked, and keeps its revision.
    Nothing,
    Status,
    Steps,
    Tray {
        put: Option<Part>,
        removed: Vec<PartId>,
    },
    Notes(Note),
    /// A photo was added or altered. The caller has its picture.
    Photos,
    /// The steps of a reassembly were added, and these parts now count as having come off at `step`.
    Reversed {
        step: StepId,
        strays: Vec<PartId>,
    },
    /// A step was completed, which took these parts off the tray.
    Fitted {
        step: StepId,
        parts: Vec<Part>,
    },
    /// A step was reopened, which put these parts on the tray again. The strays were there already,
    /// and now count as having come off at the step that it reverses.
    Unfitted {
        step: StepId,
        parts: Vec<Part>,
        reverses: StepId,
        strays: Vec<PartId>,
    },
}

impl Touched {
    pub fn includes_steps(&self) -> bool {
        matches!(
            self,
            Self::Steps | Self::Reversed { .. } | Self::Fitted { .. } | Self::Unfitted { .. }
        )
    }
}

impl Step {
    pub fn new(id: StepId, text: StepText) -> Self {
        Self { id, text: text.into(), detail: None, section: None, reverses: None, done: None }
    }
}

impl Project {
    /// `others` is how many projects the workspace already has.
    pub fn start(
        id: ProjectId,
        title: Label,
        steps: Vec<Step>,
        others: usize,
        now: Timestamp,
    ) -> Result<(Self, Change)> {
        if others >= MAX_PROJECTS {
            let message =
                format!("A workspace holds {MAX_PROJECTS} projects. Delete one to make room.");
            return Err(Refusal::limit_reached(MAX_PROJECTS, message));
        }
        check_step_count("steps", &steps)?;
        let description =
            format!("Started {} with {}.", quoted(&title), counted(steps.len(), "step"));
        let project = Self {
            id,
            title: title.into(),
            revision: Revision::FIRST,
            status: Status::Active,
            steps,
            checkpoint: None,
            parts_total: 0,
            photos_total: 0,
            archived: false,
            sample: false,
            touched_at: now,
        };
        Ok((project, Change { summary: description.clone(), description, touched: Touched::Steps }))
    }

    pub fn steps_done(&self) -> usize {
        self.steps.iter().take_while(|step| step.done.is_some()).count()
    }

    pub fn current_step(&self) -> Option<&Step> {
        self.steps.get(self.steps_done())
    }

    /// The one that a part or a photo belongs to unless another is named: the current, or else the last.
    fn step_at_hand(&self, named: Option<StepId>) -> Result<(usize, StepId)> {
        let last = self.steps.len().saturating_sub(1);
        let position = named.map_or(Ok(self.steps_done().min(last)), |id| self.position_of(id))?;
        let step = self.steps.get(position).ok_or_else(|| Refusal::not_found("step"))?;
        Ok((position + 1, step.id))
    }

    /// Steps completed after the checkpoint was written, whose next action may therefore be behind.
    pub fn steps_done_since_checkpoint(&self) -> usize {
        let Some(checkpoint) = &self.checkpoint else { return 0 };
        let completions = self.steps.iter().filter_map(|step| step.done);
        completions.filter(|done| done.revision > checkpoint.written.revision).count()
    }

    pub fn named(&self) -> String {
        named(&self.title, self.sample)
    }

    pub fn path(&self) -> String {
        format!("/workshop/{}", self.id)
    }

    /// Where the work stands, to follow the project's name and "is".
    pub fn standing(&self) -> String {
        let Some(step) = self.current_step() else {
            return match self.parts_total {
                0 => "done".into(),
                left => format!("done, but with {} still on the tray", counted(left, "part")),
            };
        };
        let paused = if self.status == Status::Paused { "paused " } else { "" };
        format!(
            "{paused}at step {} of {}, {}",
            self.steps_done() + 1,
            self.steps.len(),
            quoted(&step.text)
        )
    }

    pub fn has_step(&self, id: StepId) -> bool {
        self.steps.iter().any(|step| step.id == id)
    }

    fn position_of(&self, id: StepId) -> Result<usize> {
        self.steps.iter().position(|step| step.id == id).ok_or_else(|| {
            Refusal::not_found("step").advising("get_project lists this project's steps.")
        })
    }

    fn refuse_if_archived(&self) -> Result<()> {
        if !self.archived {
            return Ok(());
        }
        Err(Refusal::conflict("project_archived", "This project is archived. Restore it first.")
            .advising("Call edit_project with archived: false."))
    }

    /// Every change passes through here once.
    fn advance(&mut self, now: Timestamp) -> Moment {
        self.revision = self.revision.next();
        self.touched_at = now;
        Moment { at: now, revision: self.revision }
    }

    /// A project is done exactly when no step is open.
    fn settle_status(&mut self) {
        self.status = match (self.current_step(), self.status) {
            (None, _) => Status::Done,
            (Some(_), Status::Done) => Status::Active,
            (Some(_), status) => status,
        };
    }

    /// A change whose summary goes on to say where the work now stands.
    fn changed(&self, lead: &str, description: String, touched: Touched) -> Change {
        Change {
            summary: format!("{lead}; {} is {}.", self.named(), self.standing()),
            description,
            touched,
        }
    }
}

pub fn check_step_count<T>(field: &str, steps: &[T]) -> Result<()> {
    match steps.len() {
        0 => Err(Refusal::invalid(field, "must leave the project at least one step")),
        count if count > MAX_STEPS => {
            let message =
                format!("A project holds {MAX_STEPS} steps, not {count}. Split it in two.");
            Err(Refusal::limit_reached(MAX_STEPS, message))
        }
        _ => Ok(()),
    }
}
