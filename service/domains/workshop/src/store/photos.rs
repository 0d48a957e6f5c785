//! Photos, with their pictures.

use carryover_kernel::{Refusal, Result, Sql, Tx};
use carryover_photo::Picture;

use crate::rules::{Photo, PhotoId, Project, ProjectId, StepId};

#[derive(sqlx::FromRow)]
pub struct InProject {
    #[sqlx(flatten)]
    pub photo: Photo,
    pub project_id: ProjectId,
}

/// Oldest first.
pub async fn of(tx: &mut Tx, project: &Project) -> Result<Vec<Photo>> {
    if project.photos_total == 0 {
        return Ok(Vec::new());
    }
    let query = "SELECT id, step_id, part, on_pause_note, caption, at FROM workshop_photos
                 WHERE workspace_id = $1 AND project_id = $2 ORDER BY id";
    tx.all(Sql::new(query).bind(project.id)).await
}

pub async fn one(tx: &mut Tx, id: PhotoId) -> Result<InProject> {
    let query =
        "SELECT id, step_id, part, on_pause_note, caption, at, project_id FROM workshop_photos
                 WHERE workspace_id = $1 AND id = $2";
    tx.optional(Sql::new(query).bind(id)).await?.ok_or_else(no_such_photo)
}

pub async fn image(tx: &mut Tx, id: PhotoId) -> Result<Vec<u8>> {
    let query = "SELECT image FROM workshop_photos WHERE workspace_id = $1 AND id = $2";
    tx.value(Sql::new(query).bind(id)).await?.ok_or_else(no_such_photo)
}

pub async fn thumbnail(tx: &mut Tx, id: PhotoId) -> Result<Vec<u8>> {
    let query = "SELECT thumbnail FROM workshop_photos WHERE workspace_id = $1 AND id = $2";
    tx.value(Sql::new(query).bind(id)).await?.ok_or_else(no_such_photo)
}

fn no_such_photo() -> Refusal {
    Refusal::not_found("photo").advising("get_project lists a project's photos.")
}

pub fn insert(tx: &mut Tx, project: ProjectId, photo: Photo, Picture { jpeg, thumbnail }: Picture) {
    let Photo { id, step_id, part, on_pause_note, caption, at } = photo;
    let insert = Sql::new(
        "INSERT INTO workshop_photos (workspace_id, project_id, id, step_id, part, on_pause_note, caption, at,
                                      image, thumbnail)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    );
    let insert = insert.bind(project).bind(id).bind(step_id).bind(part).bind(on_pause_note);
    tx.stage(insert.bind(caption).bind(at).bind(jpeg).bind(thumbnail));
}

pub fn update(tx: &mut Tx, Photo { id, step_id, caption, .. }: Photo) {
    let update =
        "UPDATE workshop_photos SET step_id = $3, caption = $4 WHERE workspace_id = $1 AND id = $2";
    tx.stage(Sql::new(update).bind(id).bind(step_id).bind(caption));
}

pub fn delete(tx: &mut Tx, id: PhotoId) {
    tx.stage(Sql::new("DELETE FROM workshop_photos WHERE workspace_id = $1 AND id = $2").bind(id));
}

/// Each goes to its step of `project`. The pictures never leave Postgres.
pub async fn copy(tx: &mut Tx, project: ProjectId, photos: Vec<(PhotoId, StepId)>) -> Result<()> {
    let ids: Vec<_> = photos.iter().map(|_| PhotoId::generate()).collect();
    let (originals, steps): (Vec<_>, Vec<_>) = photos.into_iter().unzip();
    let insert = Sql::new(
        "INSERT INTO workshop_photos (workspace_id, project_id, id, step_id, part, on_pause_note, caption, at,
                                      image, thumbnail)
         SELECT workspace_id, $2, ($4::uuid[])[array_position($3, id)], ($5::uuid[])[array_position($3, id)],
                part, false, caption, at, image, thumbnail
         FROM workshop_photos WHERE workspace_id = $1 AND id = ANY ($3) RETURNING true",
    );
    tx.execute(insert.bind(project).bind(originals).bind(ids).bind(steps)).await
}
