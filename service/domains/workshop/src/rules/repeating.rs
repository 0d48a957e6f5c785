//! The same job again: a new project with an earlier one's steps.

use std::collections::HashMap;

use carryover_kernel::Zone;

use super::{Note, Project, Step, StepId};

impl Project {
    /// Its steps, open again and under new ids. What was noted on a step joins that step's detail,
    /// since a torque is as true next year, but is no entry in the new journal.
    pub fn steps_to_repeat(
        &self,
        notes: &[Note],
        zone: &Zone,
        mut new_id: impl FnMut() -> StepId,
    ) -> Vec<Step> {
        let ids: HashMap<_, _> = self.steps.iter().map(|step| (step.id, new_id())).collect();
        let repeated = |step: &Step| {
            let own = notes.iter().filter(|note| note.step_id.is_some_and(|id| step.draws_on(id)));
            let noted =
                own.map(|note| format!("Noted on {}: {}", zone.wall(note.at).date(), note.text));
            let lines: Vec<_> = step.detail.clone().into_iter().chain(noted).collect();
            Some(Step {
                id: *ids.get(&step.id)?,
                detail: (!lines.is_empty()).then(|| lines.join("\n")),
                reverses: step.reverses.and_then(|id| ids.get(&id).copied()),
                done: None,
                ..step.clone()
            })
        };
        self.steps.iter().filter_map(repeated).collect()
    }
}
