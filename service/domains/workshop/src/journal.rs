//! A whole project at once, as its page and its files show it.

use std::collections::{BTreeMap, HashMap, HashSet};

use carryover_kernel::text::match_key;
use carryover_kernel::{Result, Tx};
use serde::Serialize;
use serde_json::json;

use super::results::{NumberedStep, PauseNote, Progress};
use super::rules::{Note, NoteId, Part, Photo, Project, ProjectId, Status};
use super::store::{self, Background, photos, tray};

pub const NOTES_SHOWN: u16 = 500;

#[derive(Serialize)]
pub struct Journal {
    #[serde(skip)]
    pub whole: Project,
    #[serde(flatten)]
    pub project: Progress,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<PauseNote>,
    #[serde(flatten)]
    pub background: Background,
    pub steps: Vec<NumberedStep>,
    pub parts: Vec<Part>,
    /// Oldest first.
    pub photos: Vec<Photo>,
    /// Likewise.
    pub notes: Vec<Note>,
}

impl Journal {
    /// Loads the newest `notes` notes.
    pub async fn load(tx: &mut Tx, id: ProjectId, notes: i64) -> Result<Self> {
        let whole = store::project(tx, id).await?;
        let mut notes = store::notes(tx, id, NoteId::LAST, notes).await?;
        notes.reverse();
        let parts = tray::all(tx, id).await?;
        Ok(Self {
            project: Progress::of(&whole),
            checkpoint: PauseNote::of(&whole),
            background: store::background(tx, id).await?,
            steps: NumberedStep::all_of(&whole, &parts).collect(),
            parts,
            photos: photos::of(tx, &whole).await?,
            notes,
            whole,
        })
    }

    /// The step's section, if it is the first of it.
    pub fn heading_over<'a>(&self, step: &'a NumberedStep) -> Option<&'a str> {
        let before = step.number.checked_sub(2).and_then(|index| self.steps.get(index));
        step.section.as_deref().filter(|_| before.is_none_or(|it| it.section != step.section))
    }

    /// With its detail whole, unlike that of the short form.
    pub fn current_step(&self) -> Option<&NumberedStep> {
        self.steps.get(self.project.steps_done)
    }

    /// With those of the step that it reverses, until it is done.
    pub fn notes_on(&self, step: &NumberedStep) -> Vec<&Note> {
        self.notes.iter().filter(|note| note.step_id.is_some_and(|id| step.shows(id))).collect()
    }

    /// Likewise, and those of the parts that it puts back.
    pub fn photos_on(&self, step: &NumberedStep) -> Vec<&Photo> {
        let names: HashSet<_> = step.parts.iter().map(|part| part.name.as_str()).collect();
        let is_of_a_part =
            |photo: &Photo| photo.part.as_deref().is_some_and(|it| names.contains(it));
        self.photos
            .iter()
            .filter(|photo| step.shows(photo.step_id) || is_of_a_part(photo))
            .collect()
    }

    /// Those of a step that was since removed.
    pub fn loose_photos(&self) -> Vec<&Photo> {
        self.photos.iter().filter(|photo| !self.whole.has_step(photo.step_id)).collect()
    }

    /// The latest of each part, by the part's [`match_key`].
    pub fn photos_of_parts(&self) -> HashMap<String, &Photo> {
        self.photos
            .iter()
            .filter_map(|photo| Some((match_key(photo.part.as_ref()?), photo)))
            .collect()
    }

    /// The number of the step at which it came off.
    pub fn came_off_at(&self, part: &Part) -> Option<usize> {
        self.steps.iter().find(|step| Some(step.id) == part.step_id).map(|step| step.number)
    }

    pub fn can_be_reassembled(&self) -> bool {
        let Self { whole, .. } = self;
        !whole.archived && !whole.is_reassembling() && whole.steps_to_reverse().next().is_some()
    }

    /// The pause note, while it is the one to replace.
    pub fn standing_note(&self) -> Option<&PauseNote> {
        self.checkpoint.as_ref().filter(|_| self.whole.status == Status::Paused)
    }

    /// What `model.js` needs to carry on with no connection.
    pub fn for_script(&self) -> serde_json::Value {
        let Project { id, title, revision, status, .. } = &self.whole;
        let step =
            |it: &NumberedStep| json!({ "id": it.id, "text": it.text, "reverses": it.reverses });
        json!({
            "id": id, "title": title, "revision": revision, "isPaused": *status == Status::Paused,
            "note": self.checkpoint.as_ref().map(|note| [&note.reason, &note.next_action]),
            "steps": self.steps.iter().map(step).collect::<Vec<_>>(),
            "done": self.project.steps_done, "parts": self.parts,
        })
    }

    /// Notes on the project as a whole, or on a step that was since removed.
    pub fn loose_notes(&self) -> Vec<&Note> {
        self.notes
            .iter()
            .filter(|note| !note.step_id.is_some_and(|id| self.whole.has_step(id)))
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
