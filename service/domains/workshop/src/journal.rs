//! A whole project at once, as its page and its files show it.

use std::collections::BTreeMap;

use carryover_kernel::paging::ALL_ROWS;
use carryover_kernel::text::match_key;
use carryover_kernel::{Result, Tx};
use serde::Serialize;

use super::results::{NumberedStep, PauseNote, Progress};
use super::rules::{Note, NoteId, Part, PartId, ProjectId, StepId};
use super::store::{self, Background};

#[derive(Serialize)]
pub struct Journal {
    #[serde(flatten)]
    pub project: Progress,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<PauseNote>,
    #[serde(flatten)]
    pub background: Background,
    pub steps: Vec<NumberedStep>,
    pub parts: Vec<Part>,
    /// Oldest first.
    pub notes: Vec<Note>,
}

impl Journal {
    /// Loads the newest `notes` notes.
    pub async fn load(tx: &mut Tx, id: ProjectId, notes: i64) -> Result<Self> {
        let whole = store::project(tx, id).await?;
        let mut notes = store::notes(tx, id, NoteId::LAST, notes).await?;
        notes.reverse();
        Ok(Self {
            project: Progress::of(&whole),
            checkpoint: PauseNote::of(&whole),
            background: store::background(tx, id).await?,
            steps: NumberedStep::all_of(&whole).collect(),
            parts: store::parts(tx, id, PartId::FIRST, ALL_ROWS).await?,
            notes,
        })
    }

    /// The step's section, if it is the first of it.
    pub fn heading_over<'a>(&self, step: &'a NumberedStep) -> Option<&'a str> {
        let before = step.number.checked_sub(2).and_then(|index| self.steps.get(index));
        step.section.as_deref().filter(|_| before.is_none_or(|it| it.section != step.section))
    }

    /// Whole, unlike that of the short form.
    pub fn current_detail(&self) -> Option<&str> {
        self.steps.get(self.project.steps_done)?.detail.as_deref()
    }

    pub fn notes_on(&self, step: &StepId) -> Vec<&Note> {
        self.notes.iter().filter(|note| note.step_id == Some(*step)).collect()
    }

    /// Notes on the project as a whole, or on a step that was since removed.
    pub fn loose_notes(&self) -> Vec<&Note> {
        self.notes
            .iter()
            .filter(|note| !self.steps.iter().any(|step| note.step_id == Some(step.id)))
            .collect()
    }

    /// The parts, grouped by location however it was spelled.
    pub fn tray(&self) -> Vec<(&str, Vec<&Part>)> {
        let mut groups = BTreeMap::new();
        for part in &self.parts {
            let group = groups
                .entry(match_key(&part.location))
                .or_insert((part.location.as_str(), Vec::new()));
            group.1.push(part);
        }
        groups.into_values().collect()
    }
}
