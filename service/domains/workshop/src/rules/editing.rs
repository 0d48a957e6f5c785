//! Changing the plan. What is already done stays as it was done.

use carryover_kernel::input::Pasted;
use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{Refusal, Result, Text, Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Change, LONGEST_DETAIL, Label, Plan, Project, Step, StepId, StepText, Touched, check_step_count,
};

/// Several edits may come together. They apply in the order of these fields, all or none.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Edit {
    pub title: Option<Label>,
    /// True puts the project away; false restores it.
    pub archived: Option<bool>,
    /// The open step that step_text, step_detail and move_to apply to.
    pub step_id: Option<StepId>,
    pub step_text: Option<StepText>,
    /// "-" removes it.
    pub step_detail: Option<Text<LONGEST_DETAIL>>,
    /// Its new number, counting from the project's first step.
    #[schemars(range(min = 1))]
    pub move_to: Option<usize>,
    pub remove_steps: Option<Vec<StepId>>,
    /// The id of every remaining open step, in the new order.
    pub step_order: Option<Vec<StepId>>,
    pub add_steps: Option<Pasted<StepText>>,
    /// The number that the first added step gets. Default: after the last.
    #[schemars(range(min = 1))]
    pub add_at: Option<usize>,
}

impl Project {
    pub fn edit(
        &mut self,
        edit: Edit,
        new_id: impl FnMut() -> StepId,
        now: Timestamp,
    ) -> Result<Change> {
        let mut draft = Draft { project: self.clone(), edits: Vec::new() };
        draft.apply(edit, new_id)?;
        let Draft { project: edited, edits } = draft;
        if edited == *self {
            return Ok(self.changed("Nothing needed changing", String::new(), Touched::Nothing));
        }
        let touched = if edited.steps == self.steps { Touched::Status } else { Touched::Steps };
        *self = edited;
        self.advance(now);
        self.settle_status();
        let edits = listed(edits);
        let summary = format!("Edited {}: {edits}.", self.named());
        Ok(Change { summary, description: format!("Edited: {edits}."), touched })
    }

    /// Puts a removed step back among the open ones, as near as can be to where it was. It keeps its
    /// id, and so its notes.
    pub fn restore_step(&mut self, step: Step, number: usize, now: Timestamp) -> Result<Change> {
        step.reverses.map(|id| self.position_of(id)).transpose()?;
        if self.has_step(step.id) {
            return Ok(self.changed("That step is back already", String::new(), Touched::Nothing));
        }
        let at = number.saturating_sub(1).clamp(self.steps_done(), self.steps.len());
        let description = format!("Put back step {}, {}.", at + 1, quoted(&step.text));
        let mut steps = self.steps.clone();
        steps.insert(at, step);
        check_step_count("step_id", &steps)?;
        self.steps = steps;
        self.advance(now);
        self.settle_status();
        Ok(self.changed(&format!("Put back step {}", at + 1), description, Touched::Steps))
    }
}

/// A copy to edit, so that a refusal halfway changes nothing.
struct Draft {
    project: Project,
    edits: Vec<String>,
}

impl Draft {
    fn apply(&mut self, edit: Edit, new_id: impl FnMut() -> StepId) -> Result<()> {
        // Reported last, so that an id which is not this project's is always `not_found`.
        let is_complete = check_complete(&edit);
        if let Some(title) = edit.title.filter(|title| **title != self.project.title) {
            self.edits.push(format!("renamed from {}", quoted(&self.project.title)));
            self.project.title = title.into();
        }
        if let Some(archived) = edit.archived.filter(|archived| *archived != self.project.archived)
        {
            self.edits.push(if archived { "archived" } else { "restored" }.into());
            self.project.archived = archived;
        }
        if let Some(id) = edit.step_id {
            self.reword_and_move(id, edit.step_text, edit.step_detail, edit.move_to)?;
        }
        self.remove(&edit.remove_steps.unwrap_or_default())?;
        if let Some(order) = edit.step_order.filter(|order| !order.is_empty()) {
            self.reorder(&order)?;
        }
        let added = edit.add_steps.map(|steps| Plan::of(steps, &[], "add_steps", new_id));
        self.add(added.transpose()?.map(Plan::into_steps).unwrap_or_default(), edit.add_at)?;
        is_complete.and(check_step_count("remove_steps", &self.project.steps))
    }

    fn reword_and_move(
        &mut self,
        id: StepId,
        text: Option<StepText>,
        detail: Option<Text<LONGEST_DETAIL>>,
        to: Option<usize>,
    ) -> Result<()> {
        let from = self.open_position(id)?;
        let mut step = self.project.steps.remove(from);
        if let Some(text) = text.filter(|text| **text != step.text) {
            self.edits.push(format!("reworded step {} from {}", from + 1, quoted(&step.text)));
            step.text = text.into();
        }
        let detail = detail.map(|detail| Some(String::from(detail)).filter(|it| it != "-"));
        if let Some(detail) =
            detail.filter(|new| new.as_deref() != step.detail.as_deref().map(str::trim))
        {
            self.edits.push(format!("changed the detail of step {}", from + 1));
            step.detail = detail;
        }
        let to = to.map_or(Ok(from), |number| self.open_slot("move_to", number))?;
        if to != from {
            self.edits.push(format!("moved step {} to {}", from + 1, to + 1));
        }
        self.project.steps.insert(to, step);
        Ok(())
    }

    fn remove(&mut self, ids: &[StepId]) -> Result<()> {
        ids.iter().try_for_each(|id| self.open_position(*id).map(drop))?;
        let removed: Vec<Step> =
            self.project.steps.extract_if(.., |step| ids.contains(&step.id)).collect();
        match removed.as_slice() {
            [] => {}
            [only] => self.edits.push(format!("removed {}", quoted(&only.text))),
            several => self.edits.push(format!("removed {}", counted(several.len(), "step"))),
        }
        Ok(())
    }

    fn reorder(&mut self, order: &[StepId]) -> Result<()> {
        order.iter().try_for_each(|id| self.open_position(*id).map(drop))?;
        let mut open = self.project.steps.split_off(self.project.steps_done());
        if order.len() != open.len() || !open.iter().all(|step| order.contains(&step.id)) {
            return Err(Refusal::invalid("step_order", "must name every open step exactly once"));
        }
        if !open.iter().map(|step| &step.id).eq(order) {
            self.edits.push("reordered the open steps".into());
        }
        open.sort_by_cached_key(|step| order.iter().position(|id| *id == step.id));
        self.project.steps.extend(open);
        Ok(())
    }

    fn add(&mut self, steps: Vec<Step>, at: Option<usize>) -> Result<()> {
        let at =
            at.map_or(Ok(self.project.steps.len()), |number| self.open_slot("add_at", number))?;
        if !steps.is_empty() {
            self.edits.push(format!("added {}", counted(steps.len(), "step")));
        }
        self.project.steps.splice(at..at, steps);
        Ok(())
    }

    fn open_position(&self, id: StepId) -> Result<usize> {
        let position = self.project.position_of(id)?;
        if position >= self.project.steps_done() {
            return Ok(position);
        }
        let message =
            format!("Step {} is done, so it cannot be changed. Undo it first.", position + 1);
        Err(Refusal::conflict("step_done", message)
            .advising("undo_completion reopens the last one."))
    }

    /// The index for a step that is to get `number`, which must come after the done ones.
    fn open_slot(&self, field: &str, number: usize) -> Result<usize> {
        let (first, last) = (self.project.steps_done() + 1, self.project.steps.len() + 1);
        if (first..=last).contains(&number) {
            return Ok(number - 1);
        }
        Err(Refusal::invalid(field, format!("must be from {first} to {last}")))
    }
}

fn check_complete(edit: &Edit) -> Result<()> {
    let alters_one_step =
        edit.step_text.is_some() || edit.step_detail.is_some() || edit.move_to.is_some();
    let alters_steps =
        edit.remove_steps.is_some() || edit.step_order.is_some() || edit.add_steps.is_some();
    if alters_one_step && edit.step_id.is_none() {
        Err(Refusal::invalid("step_id", "is required to reword or move a step"))
    } else if edit.add_at.is_some() && edit.add_steps.as_ref().is_none_or(Pasted::is_empty) {
        Err(Refusal::invalid("add_steps", "is required"))
    } else if alters_one_step || alters_steps || edit.title.is_some() || edit.archived.is_some() {
        Ok(())
    } else {
        Err(Refusal::unreadable("Nothing was filled in, so nothing changed.").advising(
            "Give title, archived, step_text, move_to, remove_steps, step_order or add_steps.",
        ))
    }
}
