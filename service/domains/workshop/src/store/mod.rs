//! Workshop's SQL. `$1` is always the workspace.

pub mod photos;
mod rows;
mod searched;
pub mod tray;

pub use searched::SEARCHED;

use carryover_kernel::paging::Before;
use carryover_kernel::text::match_key;
use carryover_kernel::{Named, Refusal, Result, Revision, Sql, Tx, history};
use serde::Serialize;
use sqlx::types::Json;

use super::results::Progress;
use super::rules::{Note, NoteId, Part, PartId, Project, ProjectId, StepId, Touched};

macro_rules! select_project {
    ($rest:literal) => {
        concat!(
            "SELECT id, title, revision, status, steps, checkpoint, parts_total,
                    coalesce(photos_total, 0) AS photos_total, archived, sample, touched_at ",
            $rest
        )
    };
}

pub fn by_id(id: ProjectId) -> Sql {
    Sql::new(select_project!("FROM workshop_projects WHERE workspace_id = $1 AND id = $2")).bind(id)
}

/// A project, with what someone who takes it up again needs to hear.
pub struct ToResume {
    pub project: Project,
    /// In the order they were first stashed.
    pub parts: Vec<Part>,
    /// On the current step, and on the one that it reverses. Newest first.
    pub notes: Vec<Note>,
}

/// With no `id`, the unfinished project that was last touched.
pub fn to_resume(id: Option<ProjectId>, after: PartId, parts: i64, notes: i64) -> Sql {
    macro_rules! select_to_resume {
        ($which:literal) => {
            Sql::new(concat!(
                select_project!(
                    ", ARRAY(SELECT json_build_array(id, name, location, quantity, step_id) FROM workshop_parts
                         WHERE workspace_id = $1 AND project_id = p.id AND id > $2
                         ORDER BY id LIMIT $3) AS parts,
                   ARRAY(SELECT json_build_array(id, step_id, text, at) FROM workshop_notes
                         WHERE workspace_id = $1 AND project_id = p.id
                           AND step_id IN ((p.steps -> p.steps_done ->> 'id')::uuid,
                                           (p.steps -> p.steps_done ->> 'reverses')::uuid)
                         ORDER BY id DESC LIMIT $4) AS notes
                 FROM workshop_projects p WHERE workspace_id = $1 AND "
                ),
                $which
            ))
            .bind(after)
            .bind(parts)
            .bind(notes)
        };
    }
    match id {
        Some(id) => select_to_resume!("id = $5").bind(id),
        None => select_to_resume!(
            "status <> 'done' AND NOT archived ORDER BY touched_at DESC, id DESC LIMIT 1"
        ),
    }
}

pub const COUNT_UNFINISHED: &str = "SELECT count(*) FROM workshop_projects
    WHERE workspace_id = $1 AND status <> 'done' AND NOT archived";

/// Last touched first.
pub async fn unfinished(tx: &mut Tx, rows: i64) -> Result<Vec<Project>> {
    let query = Sql::new(select_project!(
        "FROM workshop_projects WHERE workspace_id = $1 AND status <> 'done' AND NOT archived
         ORDER BY touched_at DESC, id DESC LIMIT $2"
    ));
    tx.all(query.bind(rows)).await
}

pub async fn project(tx: &mut Tx, id: ProjectId) -> Result<Project> {
    tx.optional(by_id(id)).await?.ok_or_else(no_such_project)
}

pub fn no_such_project() -> Refusal {
    Refusal::not_found("project").advising("list_projects gives the ids.")
}

/// Finds the project only if it is at `revision`, both before and after waiting for the lock.
/// So a stale caller never queues, and whatever else the statement read is still current.
pub fn lock(id: ProjectId, revision: Revision) -> Sql {
    Sql::new(select_project!(
        "FROM workshop_projects WHERE workspace_id = $1 AND id = $2 AND revision = $3 FOR NO KEY UPDATE"
    ))
    .bind(id)
    .bind(revision)
}

/// At whatever revision it is.
pub async fn lock_as_it_is(tx: &mut Tx, id: ProjectId) -> Result<Project> {
    let query = Sql::new(select_project!(
        "FROM workshop_projects WHERE workspace_id = $1 AND id = $2 FOR NO KEY UPDATE"
    ));
    tx.optional(query.bind(id)).await?.ok_or_else(no_such_project)
}

/// A locked project, and the places where one part of it lies.
pub struct WithPlaces {
    pub project: Project,
    pub places: Vec<Part>,
}

pub fn lock_with_places(id: ProjectId, revision: Revision, part_name: &str) -> Sql {
    Sql::new(select_project!(
        ", ARRAY(SELECT json_build_array(id, name, location, quantity, step_id) FROM workshop_parts
                 WHERE workspace_id = $1 AND project_id = $2 AND name_key = $4) AS places
         FROM workshop_projects WHERE workspace_id = $1 AND id = $2 AND revision = $3 FOR NO KEY UPDATE"
    ))
    .bind(id)
    .bind(revision)
    .bind(match_key(part_name))
}

/// What [`lock`] found, or the reason why it found nothing.
pub async fn locked<T>(tx: &mut Tx, id: ProjectId, found: Option<T>) -> Result<T> {
    if let Some(found) = found {
        return Ok(found);
    }
    let query =
        Sql::new("SELECT revision FROM workshop_projects WHERE workspace_id = $1 AND id = $2");
    let current: Option<Revision> = tx.value(query.bind(id)).await?;
    Err(current.map_or_else(no_such_project, |current| current.stale("project")))
}

pub async fn count_projects(tx: &mut Tx) -> Result<usize> {
    tx.count(Sql::new("SELECT count(*) FROM workshop_projects WHERE workspace_id = $1")).await
}

pub async fn sample_id(tx: &mut Tx) -> Result<Option<ProjectId>> {
    tx.value(Sql::new("SELECT id FROM workshop_projects WHERE workspace_id = $1 AND sample")).await
}

/// Last touched first.
pub async fn list(
    tx: &mut Tx,
    with_archived: bool,
    Before(at, id): Before,
    rows: i64,
) -> Result<Vec<Progress>> {
    let query = Sql::new(
        "SELECT id, title, revision, status, steps_done, jsonb_array_length(steps) AS steps_total,
                steps -> steps_done AS current_step, parts_total, archived, sample, touched_at
         FROM workshop_projects
         WHERE workspace_id = $1 AND ($2 OR NOT archived) AND (touched_at, id) < ($3, $4)
         ORDER BY touched_at DESC, id DESC LIMIT $5",
    );
    tx.all(query.bind(with_archived).bind(at).bind(id).bind(rows)).await
}

/// Newest first.
pub async fn notes(
    tx: &mut Tx,
    project: ProjectId,
    before: NoteId,
    rows: i64,
) -> Result<Vec<Note>> {
    let query = "SELECT id, step_id, text, at FROM workshop_notes
                 WHERE workspace_id = $1 AND project_id = $2 AND id < $3 ORDER BY id DESC LIMIT $4";
    tx.all(Sql::new(query).bind(project).bind(before).bind(rows)).await
}

/// Which step each of its notes is on, oldest first.
pub async fn note_places(tx: &mut Tx, project: ProjectId) -> Result<Vec<(NoteId, Option<StepId>)>> {
    let query = "SELECT id, step_id FROM workshop_notes WHERE workspace_id = $1 AND project_id = $2 ORDER BY id";
    let mut places = Vec::new();
    tx.for_each(Sql::new(query).bind(project), |place| places.push(place)).await.map(|()| places)
}

/// Oldest first.
pub async fn notes_among(tx: &mut Tx, project: ProjectId, ids: &[NoteId]) -> Result<Vec<Note>> {
    let query = "SELECT id, step_id, text, at FROM workshop_notes
                 WHERE workspace_id = $1 AND project_id = $2 AND id = ANY ($3) ORDER BY id";
    tx.all(Sql::new(query).bind(project).bind_many(ids.to_vec())).await
}

/// What a project has of the guide that it was started from, beside its steps.
#[derive(Default, Serialize, sqlx::FromRow)]
pub struct Background {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pasted: Option<String>,
}

pub async fn background(tx: &mut Tx, id: ProjectId) -> Result<Background> {
    let query = "SELECT about, pasted FROM workshop_projects WHERE workspace_id = $1 AND id = $2";
    tx.optional(Sql::new(query).bind(id)).await?.ok_or_else(no_such_project)
}

pub fn insert(tx: &mut Tx, project: &Project, Background { about, pasted }: Background) {
    let insert = Sql::new(
        "INSERT INTO workshop_projects (workspace_id, id, title, revision, status, steps_done, checkpoint,
                                        parts_total, archived, touched_at, photos_total, steps, sample, about,
                                        pasted, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $10)",
    );
    let insert = bind_state(insert, project).bind(Json(project.steps.clone()));
    tx.stage(insert.bind(project.sample).bind(about).bind(pasted));
}

pub fn update(tx: &mut Tx, project: &Project, touched: &Touched) {
    if matches!(touched, Touched::Tray { .. }) {
        let update = Sql::new(
            "UPDATE workshop_projects SET revision = $3, parts_total = $4, touched_at = $5
             WHERE workspace_id = $1 AND id = $2",
        );
        let update = update.bind(project.id).bind(project.revision);
        return tx.stage(update.bind(integer(project.parts_total)).bind(project.touched_at));
    }
    // A long list of steps is stored out of line, and is not rewritten unless it changed.
    let steps = touched.includes_steps().then(|| Json(project.steps.clone()));
    let update = Sql::new(
        "UPDATE workshop_projects
         SET title = $3, revision = $4, status = $5, steps_done = $6, checkpoint = $7, parts_total = $8,
             archived = $9, touched_at = $10, photos_total = $11, steps = coalesce($12, steps)
         WHERE workspace_id = $1 AND id = $2",
    );
    tx.stage(bind_state(update, project).bind(steps));
}

/// Binds `$2` to `$11`.
fn bind_state(statement: Sql, project: &Project) -> Sql {
    statement
        .bind(project.id)
        .bind(project.title.clone())
        .bind(project.revision)
        .bind(Named(project.status))
        .bind(integer(project.steps_done()))
        .bind(project.checkpoint.clone().map(Json))
        .bind(integer(project.parts_total))
        .bind(project.archived)
        .bind(project.touched_at)
        .bind(integer(project.photos_total))
}

/// Stores what a change touched outside the project's own row.
pub fn write_rows(tx: &mut Tx, project: ProjectId, touched: Touched) {
    match touched {
        Touched::Nothing | Touched::Status | Touched::Steps | Touched::Photos => {}
        Touched::Notes(Note { id, step_id, text, at }) => {
            let insert =
                "INSERT INTO workshop_notes (workspace_id, project_id, id, step_id, text, at)
                          VALUES ($1, $2, $3, $4, $5, $6)";
            tx.stage(Sql::new(insert).bind(project).bind(id).bind(step_id).bind(text).bind(at));
        }
        Touched::Tray { put, removed } => {
            put.into_iter().for_each(|part| tray::put(tx, project, part));
            tray::remove(tx, project, removed);
        }
        Touched::Reversed { step, strays } => tray::assign(tx, project, strays, step),
        Touched::Fitted { step, parts } => tray::fit(tx, project, step, parts),
        Touched::Unfitted { step, parts, reverses, strays } => {
            tray::unfit(tx, project, step, parts);
            tray::assign(tx, project, strays, reverses);
        }
    }
}

/// Takes its parts, notes, photos and history along.
pub async fn delete(tx: &mut Tx, id: ProjectId) -> Result<()> {
    // Run now, so that the history is read after any change that this had to wait for.
    tx.execute(
        Sql::new("DELETE FROM workshop_projects WHERE workspace_id = $1 AND id = $2").bind(id),
    )
    .await?;
    history::forget(tx, id);
    Ok(())
}

/// The rules' limits keep every count far below this type's.
fn integer(count: impl TryInto<i32>) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}
