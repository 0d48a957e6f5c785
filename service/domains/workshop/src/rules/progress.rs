//! Working through a project: completing, undoing, pausing, resuming and noting.

use carryover_kernel::text::quoted;
use carryover_kernel::{Refusal, Result, Timestamp};

use super::{Change, Checkpoint, Note, NoteId, NoteText, Project, Status, StepId, Touched};

impl Project {
    /// `named` guards against completing another step than the one the person meant.
    pub fn complete_step(&mut self, named: Option<StepId>, now: Timestamp) -> Result<Change> {
        let named = named.map(|id| self.position_of(id)).transpose()?;
        self.refuse_if_archived()?;
        self.refuse_if_done()?;
        if self.status == Status::Paused {
            let message = "This project is paused. Resume it before completing a step.";
            return Err(
                Refusal::conflict("project_paused", message).advising("Call resume_project.")
            );
        }
        let current = self.steps_done();
        if named.is_some_and(|named| named != current) {
            let message =
                format!("Steps are done in order, and the project is {}.", self.standing());
            return Err(Refusal::conflict("not_current_step", message)
                .advising("edit_project can reorder the open steps.")
                .with("current_step_id", self.current_step().map(|step| step.id)));
        }

        let moment = self.advance(now);
        let mut description = String::new();
        if let Some(step) = self.steps.get_mut(current) {
            step.done = Some(moment);
            description = format!("Completed step {}, {}.", current + 1, quoted(&step.text));
        }
        self.settle_status();
        Ok(self.changed(&format!("Completed step {}", current + 1), description, Touched::Steps))
    }

    pub fn undo_completion(&mut self, now: Timestamp) -> Result<Change> {
        self.refuse_if_archived()?;
        let number = self.steps_done();
        let Some(step) = self.steps.iter_mut().rfind(|step| step.done.is_some()) else {
            let message = "No step is done yet, so there is nothing to undo.";
            return Err(Refusal::conflict("nothing_to_undo", message));
        };
        step.done = None;
        let description = format!("Reopened step {number}, {}.", quoted(&step.text));
        self.advance(now);
        self.settle_status();
        Ok(self.changed(&format!("Reopened step {number}"), description, Touched::Steps))
    }

    pub fn pause(
        &mut self,
        reason: Option<NoteText>,
        next_action: Option<NoteText>,
        now: Timestamp,
    ) -> Result<Change> {
        // The history keeps the whole note, since the next pause replaces the checkpoint.
        let description = match (reason.as_deref(), next_action.as_deref()) {
            (Some(reason), Some(next)) => format!("Paused: “{reason}”. Next: “{next}”."),
            (Some(reason), None) => format!("Paused: “{reason}”."),
            (None, Some(next)) => format!("Paused. Next: “{next}”."),
            (None, None) => {
                return Err(Refusal::invalid(
                    "next_action",
                    "is required unless you give a reason",
                ));
            }
        };
        self.refuse_if_archived()?;
        self.refuse_if_done()?;

        let written = self.advance(now);
        let (reason, next_action) = (reason.map(String::from), next_action.map(String::from));
        self.checkpoint = Some(Checkpoint { reason, next_action, written });
        self.status = Status::Paused;
        Ok(self.changed("Saved your note", description, Touched::Status))
    }

    pub fn resume(&mut self, now: Timestamp) -> Result<Change> {
        self.refuse_if_archived()?;
        self.refuse_if_done()?;
        if self.status == Status::Active {
            return Ok(self.changed("It was not paused", String::new(), Touched::Nothing));
        }
        self.advance(now);
        self.status = Status::Active;
        Ok(self.changed("Resumed", "Resumed work.".into(), Touched::Status))
    }

    /// A note that names no step belongs to the current one, if there is one.
    pub fn add_note(
        &mut self,
        id: NoteId,
        text: NoteText,
        step: Option<StepId>,
        now: Timestamp,
    ) -> Result<Change> {
        let position = step.map_or(Ok(self.steps_done()), |id| self.position_of(id))?;
        self.refuse_if_archived()?;

        self.advance(now);
        let step_id = self.steps.get(position).map(|step| step.id);
        let place = step_id.map_or("the project".into(), |_| format!("step {}", position + 1));
        let description = format!("Noted {} on {place}.", quoted(&text));
        let note = Note { id, step_id, text: text.into(), at: now };
        Ok(Change { summary: description.clone(), description, touched: Touched::Notes(note) })
    }

    fn refuse_if_done(&self) -> Result<()> {
        if self.status != Status::Done {
            return Ok(());
        }
        let message = "Every step of this project is done. Undo the last one, or add another.";
        Err(Refusal::conflict("project_done", message)
            .advising("Use undo_completion or edit_project."))
    }
}
