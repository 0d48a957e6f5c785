//! What a photo is of. Its pixels are no concern of the rules.

use std::cmp::Reverse;

use carryover_kernel::text::{excerpt, quoted};
use carryover_kernel::{Id, Refusal, Result, Text, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Label, MAX_PHOTOS, Part, Project, StepId, Touched};

pub type PhotoId = Id<Photo>;
pub type Caption = Text<300>;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Photo {
    /// For get_photo.
    pub id: PhotoId,
    pub step_id: StepId,
    /// The name of the part that it shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub on_pause_note: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Subject {
    /// Default: the part's, or the current step.
    pub step_id: Option<StepId>,
    /// The name of a part on the tray.
    pub part: Option<Label>,
    pub on_pause_note: Option<bool>,
    pub caption: Option<Caption>,
}

impl Photo {
    pub fn path(&self) -> String {
        format!("/workshop/photos/{}", self.id)
    }

    /// Its caption, or else what it is of.
    pub fn label(&self, project: &Project) -> String {
        match (self.caption.as_ref().or(self.part.as_ref()), project.position_of(self.step_id)) {
            (Some(words), _) => words.clone(),
            (None, _) if self.on_pause_note => "Where you stopped".into(),
            (None, Ok(position)) => format!("Step {}", position + 1),
            (None, Err(_)) => "A step that was removed".into(),
        }
    }
}

impl Project {
    pub fn add_photo(
        &mut self,
        id: PhotoId,
        Subject { step_id, part, on_pause_note, caption }: Subject,
        tray: &[Part],
        now: Timestamp,
    ) -> Result<(Photo, Change)> {
        let on_tray = |name: Label| {
            tray.iter()
                .find(|part| part.is_named(&name))
                .ok_or_else(|| self.no_such_part(&name, ""))
        };
        let part = part.map(on_tray).transpose()?;
        let came_off = part.and_then(|part| part.step_id).filter(|id| self.has_step(*id));
        let (number, step_id) = self.step_at_hand(step_id.or(came_off))?;
        self.refuse_if_archived()?;
        if self.photos_total >= MAX_PHOTOS {
            let message = format!("A project holds {MAX_PHOTOS} photos. Remove one to make room.");
            return Err(Refusal::limit_reached(MAX_PHOTOS, message));
        }

        let on_pause_note = on_pause_note == Some(true);
        let added = match part {
            Some(part) => format!("Added a photo of {}", excerpt(&part.name, 80)),
            None if on_pause_note => "Added a photo to the pause note".into(),
            None => format!("Added a photo to step {number}"),
        };
        let (part, caption) = (part.map(|part| part.name.clone()), caption.map(String::from));
        self.photos_total += 1;
        let photo = Photo { id, step_id, part, on_pause_note, caption, at: now };
        Ok((photo, self.photos_changed(&added, now)))
    }

    /// With no `caption`, it has none from now on.
    pub fn edit_photo(
        &mut self,
        photo: &mut Photo,
        step: Option<StepId>,
        caption: Option<Caption>,
        now: Timestamp,
    ) -> Result<Change> {
        step.map(|id| self.position_of(id)).transpose()?;
        self.refuse_if_archived()?;
        let saved = match &caption {
            Some(caption) => format!("Saved the photo {}", quoted(caption)),
            None => "Saved a photo with no caption".into(),
        };
        (photo.step_id, photo.caption) = (step.unwrap_or(photo.step_id), caption.map(String::from));
        Ok(self.photos_changed(&saved, now))
    }

    /// Even from an archived project, since it frees storage.
    pub fn remove_photo(&mut self, now: Timestamp) -> Change {
        self.photos_total = self.photos_total.saturating_sub(1);
        self.photos_changed("Removed a photo", now)
    }

    /// The few that help most on coming back: the current step's, with the pause note's first,
    /// and then the latest. `photos` are the oldest first.
    pub fn photos_to_return_to(&self, mut photos: Vec<Photo>) -> Vec<Photo> {
        const SHOWN: usize = 6;
        photos.reverse();
        photos.sort_by_key(|photo| {
            let is_current = self.current_step().is_some_and(|step| step.draws_on(photo.step_id));
            Reverse((is_current, is_current && photo.on_pause_note))
        });
        photos.truncate(SHOWN);
        photos
    }

    fn photos_changed(&mut self, what: &str, now: Timestamp) -> Change {
        self.advance(now);
        let summary = format!("{what}, for {}.", self.named());
        Change { summary, description: format!("{what}."), touched: Touched::Photos }
    }
}
