//! Putting it back together: the completed steps in reverse, each with the parts that came off at it.

use std::collections::HashSet;

use carryover_kernel::text::{counted, excerpt, match_key};
use carryover_kernel::{Refusal, Result, Timestamp};

use super::{
    Change, LONGEST_STEP, Part, PartId, Project, Status, Step, StepId, Touched, check_step_count,
};

const LEAD: &str = "In reverse: ";
const SECTION: &str = "Putting it back together";

impl Project {
    /// Whether a step that puts parts back is still open.
    pub fn is_reassembling(&self) -> bool {
        self.steps.iter().any(|step| step.reverses.is_some() && step.done.is_none())
    }

    /// Those of the current step.
    pub fn parts_to_put_back(&self, tray: &[Part]) -> Vec<Part> {
        self.current_step().map(|step| step.parts_on(tray)).unwrap_or_default()
    }

    /// Those completed since any earlier reassembly, the last first.
    pub fn steps_to_reverse(&self) -> impl Iterator<Item = &Step> {
        let done = self.steps.iter().take(self.steps_done());
        done.rev().take_while(|step| step.reverses.is_none())
    }

    /// The new steps come next, before any that are still open, such as a test ride.
    pub fn start_reassembly(
        &mut self,
        tray: &[Part],
        mut new_id: impl FnMut() -> StepId,
        now: Timestamp,
    ) -> Result<Change> {
        self.refuse_if_archived()?;
        if self.is_reassembling() {
            let message = format!("{} is being put back together already.", self.named());
            return Err(Refusal::conflict("reassembly_started", message)
                .advising("get_resume_briefing says what goes back next."));
        }
        let Some(last) = self.steps_to_reverse().next().map(|step| step.id) else {
            let message = format!("{} has no completed step to reverse.", self.named());
            return Err(Refusal::conflict("nothing_to_reverse", message));
        };
        let added: Vec<_> = self.steps_to_reverse().map(|step| step.reversed(new_id())).collect();
        let (done, open) = self.steps.split_at(self.steps_done());
        let steps = [done, &added, open].concat();
        check_step_count("project_id", &steps)?;

        // What came off at a step that was never completed came off last, so it goes back first.
        let is_stray = |id| !done.iter().any(|step| step.id == id);
        let strays = tray.iter().filter(|part| part.step_id.is_some_and(is_stray));
        let touched = Touched::Reversed { step: last, strays: strays.map(|it| it.id).collect() };
        let lead = match (counted(added.len(), "step"), open.len()) {
            (added, 0) => format!("Added {added} in reverse"),
            (added, open) => format!("Added {added} in reverse, before the {open} still open"),
        };
        (self.steps, self.status) = (steps, Status::Active);
        self.advance(now);
        Ok(self.changed(&lead, format!("{lead}."), touched))
    }

    /// Leaves in `fitted` only the parts that the tray lacks, and returns the entries of those
    /// that have come off again at `step` or later.
    pub(super) fn set_aside_those_on_the_tray(
        &self,
        step: StepId,
        fitted: &mut Vec<Part>,
        tray: &[Part],
    ) -> Vec<PartId> {
        let since: HashSet<_> =
            self.steps.iter().map(|it| it.id).skip_while(|id| *id != step).collect();
        let names: HashSet<_> = fitted.iter().map(|part| match_key(&part.name)).collect();
        let (ids, again): (Vec<_>, HashSet<_>) = (tray.iter())
            .filter(|part| part.step_id.is_some_and(|id| since.contains(&id)))
            .map(|part| (part.id, match_key(&part.name)))
            .filter(|(_, name)| names.contains(name))
            .unzip();
        let taken: HashSet<_> = tray.iter().map(Part::key).collect();
        fitted
            .retain(|part| !again.contains(&match_key(&part.name)) && !taken.contains(&part.key()));
        ids
    }
}

impl Step {
    /// What it puts back, in that order: the last that came off goes on first.
    pub fn parts_on(&self, tray: &[Part]) -> Vec<Part> {
        let is_own = |part: &&Part| self.reverses.is_some() && part.step_id == self.reverses;
        tray.iter().rev().filter(is_own).cloned().collect()
    }

    /// Whether what was noted or photographed at `step` belongs beside this one.
    pub fn draws_on(&self, step: StepId) -> bool {
        self.id == step || self.reverses == Some(step)
    }

    fn reversed(&self, id: StepId) -> Self {
        Self {
            id,
            text: format!("{LEAD}{}", excerpt(&self.text, LONGEST_STEP - 2 * LEAD.len())),
            detail: self.detail.clone(),
            section: Some(SECTION.into()),
            reverses: Some(self.id),
            done: None,
        }
    }
}
