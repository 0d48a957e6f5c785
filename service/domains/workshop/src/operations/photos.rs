//! Adding, showing and removing photos.

use carryover_kernel::input::Attachment;
use carryover_kernel::text::quoted;
use carryover_kernel::{Call, Id, Refusal, Reply, Result};
use carryover_photo::{LARGEST_FILE, Picture, Unfit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::writes::{Revising, Saved, save};
use crate::rules::{Caption, Photo, PhotoId, Project, ProjectId, StepId, Subject};
use crate::store::photos::{self, InProject};
use crate::store::{self, tray};

/// As base64, this leaves a result room for the photo's other fields.
const BYTES_FOR_AN_ASSISTANT: usize = 37_000;

#[derive(Deserialize, JsonSchema)]
pub struct AddPhoto {
    /// A JPEG, PNG or WebP file of up to 20 MB.
    image: Attachment,
    #[serde(flatten)]
    subject: Subject,
}

#[derive(Serialize, JsonSchema)]
pub struct Added {
    #[serde(flatten)]
    saved: Saved,
    photo_id: PhotoId,
}

pub async fn add_photo(call: &mut Call, input: Revising<AddPhoto>) -> Result<Reply<Added>> {
    let Revising { project_id, expected_revision, change: AddPhoto { image, subject } } = input;
    let mut project = store::project(&mut call.tx, project_id).await?;
    if project.revision != expected_revision {
        return Err(project.revision.stale("project"));
    }
    let parts = tray::all(&mut call.tx, project_id).await?;
    let (photo, change) = project.add_photo(Id::generate(), subject, &parts, call.now)?;
    let picture = Picture::read(&image.into_bytes(Attachment::IMAGE)?).map_err(refusal)?;

    // Only now, so that no other change waits for the picture.
    let found: Option<Project> =
        call.tx.optional(store::lock(project_id, expected_revision)).await?;
    store::locked(&mut call.tx, project_id, found).await?;
    let photo_id = photo.id;
    photos::insert(&mut call.tx, project_id, photo, picture);
    let Reply { summary, body: saved } = save(call, &project, change);
    Ok(Reply::new(summary, Added { saved, photo_id }))
}

fn refusal(unfit: Unfit) -> Refusal {
    match unfit {
        Unfit::TooLarge => Refusal::too_large("photo", LARGEST_FILE),
        _ => Refusal::invalid(Attachment::IMAGE, unfit.to_string()),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct OnePhoto {
    photo_id: PhotoId,
}

#[derive(Serialize, JsonSchema)]
pub struct Shown {
    photo: Photo,
    project_id: ProjectId,
    /// Its page, which has it at full size.
    url: String,
    /// A JPEG, made small enough for a model. Over MCP it is the result's image content.
    #[schemars(with = "Attachment")]
    image: String,
}

pub async fn get_photo(call: &mut Call, OnePhoto { photo_id }: OnePhoto) -> Result<Reply<Shown>> {
    let InProject { photo, project_id } = photos::one(&mut call.tx, photo_id).await?;
    let project = store::project(&mut call.tx, project_id).await?;
    let stored = photos::image(&mut call.tx, photo_id).await?;
    let image = carryover_photo::fit(stored, BYTES_FOR_AN_ASSISTANT).map_err(refusal)?;
    let summary = format!("This is {}, from {}.", quoted(&photo.label(&project)), project.named());
    let (url, image) = (call.link(&photo.path()), Attachment::encode(&image));
    Ok(Reply::new(summary, Shown { photo, project_id, url, image }))
}

#[derive(Deserialize, JsonSchema)]
pub struct EditPhoto {
    photo_id: PhotoId,
    /// Default: the one that it has.
    step_id: Option<StepId>,
    /// Left out, it has none.
    caption: Option<Caption>,
}

pub async fn edit_photo(call: &mut Call, input: EditPhoto) -> Result<Reply<Saved>> {
    let (mut project, mut photo) = lock(call, input.photo_id).await?;
    let change = project.edit_photo(&mut photo, input.step_id, input.caption, call.now)?;
    photos::update(&mut call.tx, photo);
    Ok(save(call, &project, change))
}

pub async fn remove_photo(call: &mut Call, input: OnePhoto) -> Result<Reply<Saved>> {
    let (mut project, photo) = lock(call, input.photo_id).await?;
    let change = project.remove_photo(call.now);
    photos::delete(&mut call.tx, photo.id);
    Ok(save(call, &project, change))
}

/// The photo is read again under its project's lock, since it may have gone meanwhile.
async fn lock(call: &mut Call, id: PhotoId) -> Result<(Project, Photo)> {
    let project_id = photos::one(&mut call.tx, id).await?.project_id;
    let project = store::lock_as_it_is(&mut call.tx, project_id).await?;
    call.look_at_clock();
    Ok((project, photos::one(&mut call.tx, id).await?.photo))
}
