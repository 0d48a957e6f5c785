//! The parts that lie loose, and those that a reassembly has put back.

use carryover_kernel::paging::ALL_ROWS;
use carryover_kernel::text::match_key;
use carryover_kernel::{Result, Sql, Tx, containing};
use sqlx::types::Json;

use super::integer;
use crate::results::FoundPart;
use crate::rules::{Part, PartId, Project, ProjectId, StepId};

/// In the order they were first stashed.
pub async fn page(tx: &mut Tx, project: ProjectId, after: PartId, rows: i64) -> Result<Vec<Part>> {
    let query = "SELECT id, name, location, quantity, step_id FROM workshop_parts
                 WHERE workspace_id = $1 AND project_id = $2 AND id > $3 ORDER BY id LIMIT $4";
    tx.all(Sql::new(query).bind(project).bind(after).bind(rows)).await
}

pub async fn all(tx: &mut Tx, project: ProjectId) -> Result<Vec<Part>> {
    page(tx, project, PartId::FIRST, ALL_ROWS).await
}

/// Outside a reassembly no step has to do with parts, and the query is saved.
pub async fn to_put_back(tx: &mut Tx, project: &Project) -> Result<Vec<Part>> {
    if project.is_reassembling() { all(tx, project.id).await } else { Ok(Vec::new()) }
}

/// Parts whose name holds every one of `keys`, newest first.
pub async fn find(
    tx: &mut Tx,
    keys: Vec<String>,
    before: PartId,
    rows: i64,
) -> Result<Vec<FoundPart>> {
    let patterns: Vec<String> = keys.iter().map(|key| containing(key)).collect();
    let query = Sql::new(
        "SELECT part.id, part.name, part.location, part.quantity, part.step_id,
                project.id AS project_id, project.title AS project_title, project.sample
         FROM workshop_parts part
         JOIN workshop_projects project
           ON project.workspace_id = part.workspace_id AND project.id = part.project_id
         WHERE part.workspace_id = $1 AND part.name_key LIKE ALL ($2) AND part.id < $3
         ORDER BY part.id DESC LIMIT $4",
    );
    tx.all(query.bind(patterns).bind(before).bind(rows)).await
}

/// What completing that step took off the tray.
pub async fn fitted_at(tx: &mut Tx, project: ProjectId, step: StepId) -> Result<Vec<Part>> {
    let query = "SELECT parts FROM workshop_fitted_parts
                 WHERE workspace_id = $1 AND project_id = $2 AND step_id = $3";
    let parts: Option<Json<_>> = tx.value(Sql::new(query).bind(project).bind(step)).await?;
    Ok(parts.map(|json| json.0).unwrap_or_default())
}

/// An upsert always goes by the primary key. A plain `UPDATE` may be planned on the index by name,
/// which begins with the same columns, and then reads the whole tray.
pub(super) fn put(tx: &mut Tx, project: ProjectId, part: Part) {
    let Part { id, name, location, quantity, step_id } = part;
    let upsert = Sql::new(
        "INSERT INTO workshop_parts (workspace_id, project_id, id, name_key, name, location, quantity, step_id)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (workspace_id, project_id, id)
         DO UPDATE SET name = $5, location = $6, quantity = $7, step_id = $8",
    );
    let upsert = upsert.bind(project).bind(id).bind(match_key(&name));
    tx.stage(upsert.bind(name).bind(location).bind(integer(quantity)).bind(step_id));
}

pub(super) fn remove(tx: &mut Tx, project: ProjectId, ids: Vec<PartId>) {
    if !ids.is_empty() {
        let delete = "DELETE FROM workshop_parts WHERE workspace_id = $1 AND project_id = $2 AND id = ANY ($3)";
        tx.stage(Sql::new(delete).bind(project).bind(ids));
    }
}

pub(super) fn assign(tx: &mut Tx, project: ProjectId, ids: Vec<PartId>, step: StepId) {
    if !ids.is_empty() {
        let update = "UPDATE workshop_parts SET step_id = $4
                      WHERE workspace_id = $1 AND project_id = $2 AND id = ANY ($3)";
        tx.stage(Sql::new(update).bind(project).bind(ids).bind(step));
    }
}

pub(super) fn fit(tx: &mut Tx, project: ProjectId, step: StepId, parts: Vec<Part>) {
    remove(tx, project, parts.iter().map(|part| part.id).collect());
    let upsert = "INSERT INTO workshop_fitted_parts (workspace_id, project_id, step_id, parts)
                  VALUES ($1, $2, $3, $4)
                  ON CONFLICT (workspace_id, project_id, step_id) DO UPDATE SET parts = $4";
    tx.stage(Sql::new(upsert).bind(project).bind(step).bind(Json(parts)));
}

/// One statement for them all, since they may be a whole tray.
pub(super) fn unfit(tx: &mut Tx, project: ProjectId, step: StepId, parts: Vec<Part>) {
    let delete = "DELETE FROM workshop_fitted_parts WHERE workspace_id = $1 AND project_id = $2 AND step_id = $3";
    tx.stage(Sql::new(delete).bind(project).bind(step));
    let keys: Vec<_> = parts.iter().map(|part| match_key(&part.name)).collect();
    let insert = Sql::new(
        "INSERT INTO workshop_parts (workspace_id, project_id, id, name, location, quantity, step_id, name_key)
         SELECT $1, $2, id, name, location, quantity, step_id, name_key
         FROM ROWS FROM (jsonb_to_recordset($3) AS (id uuid, name text, location text, quantity integer, step_id uuid),
                         unnest($4::text[])) AS part (id, name, location, quantity, step_id, name_key)
         RETURNING id",
    );
    tx.stage(insert.bind(project).bind(Json(parts)).bind(keys));
}
