//! Working through a project: completing, undoing, pausing, resuming and noting.

use carryover_kernel::text::{listed, quoted};
use carryover_kernel::{Refusal, Result, Timestamp};

use super::{
    Change, Checkpoint, Note, NoteId, NoteText, Part, Project, Status, Step, StepId, Touched,
};

impl Project {
    /// `named` guards against completing another step than the one the person meant.
    /// `tray` matters only in a reassembly.
    pub fn complete_step(
        &mut self,
        named: Option<StepId>,
        tray: &[Part],
        now: Timestamp,
    ) -> Result<Change> {
        let named = named.map(|id| self.position_of(id)).transpose()?;
        self.refuse_if_archived()?;
        self.refuse_if_done()?;
        if self.status == Status::Paused {
            let message =
                format!("{} is paused. Resume it before completing a step.", self.named());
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
        let step = self.steps.get_mut(current).ok_or_else(|| Refusal::not_found("step"))?;
        step.done = Some(moment);
        let parts = step.parts_on(tray);
        let (lead, fitted) =
            (format!("Completed step {}", current + 1), clause("put back", &parts));
        let description = format!("{lead}, {}{fitted}.", quoted(&step.text));
        self.parts_total = self.parts_total.saturating_sub(parts.len());
        let touched = if parts.is_empty() {
            Touched::Steps
        } else {
            Touched::Fitted { step: step.id, parts }
        };
        self.settle_status();
        Ok(self.changed(&format!("{lead}{fitted}"), description, touched))
    }

    /// `fitted` are the parts that the last completed step took off the tray. One that has been
    /// stashed again since stays where it now lies, and is this step's once more.
    pub fn undo_completion(
        &mut self,
        mut fitted: Vec<Part>,
        tray: &[Part],
        now: Timestamp,
    ) -> Result<Change> {
        self.refuse_if_archived()?;
        let Some(Step { id, text, reverses, .. }) = self.last_done().cloned() else {
            let message =
                format!("No step of {} is done, so there is nothing to undo.", self.named());
            return Err(Refusal::conflict("nothing_to_undo", message));
        };
        let strays = self.set_aside_those_on_the_tray(id, &mut fitted, tray);
        self.take_places(fitted.len())?;

        let lead = format!("Reopened step {}", self.steps_done());
        self.steps.iter_mut().filter(|step| step.id == id).for_each(|step| step.done = None);
        self.advance(now);
        self.settle_status();
        let returned = clause("the tray again has", &fitted);
        let description = format!("{lead}, {}{returned}.", quoted(&text));
        let touched = reverses.map_or(Touched::Steps, |reverses| Touched::Unfitted {
            step: id,
            parts: fitted,
            reverses,
            strays,
        });
        Ok(self.changed(&format!("{lead}{returned}"), description, touched))
    }

    pub fn last_done(&self) -> Option<&Step> {
        self.steps.iter().rfind(|step| step.done.is_some())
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
        let noted = format!("Noted {} on {place}", quoted(&text));
        let summary = format!("{noted}, for {}.", self.named());
        let note = Note { id, step_id, text: text.into(), at: now };
        Ok(Change { summary, description: format!("{noted}."), touched: Touched::Notes(note) })
    }

    fn refuse_if_done(&self) -> Result<()> {
        if self.status != Status::Done {
            return Ok(());
        }
        let message =
            format!("Every step of {} is done. Undo the last one, or add another.", self.named());
        Err(Refusal::conflict("project_done", message)
            .advising("Use undo_completion or edit_project."))
    }
}

/// ", and put back 2 cones", or nothing if there are no parts.
fn clause(words: &str, parts: &[Part]) -> String {
    if parts.is_empty() {
        return String::new();
    }
    format!(", and {words} {}", listed(parts.iter().map(Part::counted)))
}
