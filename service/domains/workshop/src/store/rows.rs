//! Rows into the rules' types, so that those need know nothing of the database.

use carryover_kernel::Named;
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{FromRow, Row};

use super::{ToResume, WithPlaces};
use crate::results::{FoundPart, Progress};
use crate::rules::{Checkpoint, Note, Part, Photo, Project, Status, Step};

fn count<T: TryFrom<i32, Error = std::num::TryFromIntError>>(
    row: &PgRow,
    column: &str,
) -> sqlx::Result<T> {
    T::try_from(row.try_get(column)?).map_err(sqlx::Error::decode)
}

impl FromRow<'_, PgRow> for Project {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            title: row.try_get("title")?,
            revision: row.try_get("revision")?,
            status: row.try_get::<Named<_>, _>("status")?.0,
            steps: row.try_get::<Json<_>, _>("steps")?.0,
            checkpoint: row
                .try_get::<Option<Json<Checkpoint>>, _>("checkpoint")?
                .map(|json| json.0),
            parts_total: count(row, "parts_total")?,
            photos_total: count(row, "photos_total")?,
            archived: row.try_get("archived")?,
            sample: row.try_get("sample")?,
            touched_at: row.try_get("touched_at")?,
        })
    }
}

impl FromRow<'_, PgRow> for Progress {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let Named::<Status>(status) = row.try_get("status")?;
        Ok(Self {
            id: row.try_get("id")?,
            title: row.try_get("title")?,
            revision: row.try_get("revision")?,
            status,
            parts_left: Self::parts_left(status, count(row, "parts_total")?),
            steps_done: count(row, "steps_done")?,
            steps_total: count(row, "steps_total")?,
            current_step: row
                .try_get::<Option<Json<Step>>, _>("current_step")?
                .map(|json| json.0.into()),
            archived: row.try_get("archived")?,
            sample: row.try_get("sample")?,
            touched_at: row.try_get("touched_at")?,
        })
    }
}

impl FromRow<'_, PgRow> for Part {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            location: row.try_get("location")?,
            quantity: count(row, "quantity")?,
            step_id: row.try_get("step_id")?,
        })
    }
}

impl FromRow<'_, PgRow> for Photo {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            step_id: row.try_get("step_id")?,
            part: row.try_get("part")?,
            on_pause_note: row.try_get("on_pause_note")?,
            caption: row.try_get("caption")?,
            at: row.try_get("at")?,
        })
    }
}

impl FromRow<'_, PgRow> for FoundPart {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            part: Part::from_row(row)?,
            project_id: row.try_get("project_id")?,
            project_title: row.try_get("project_title")?,
            sample: row.try_get("sample")?,
        })
    }
}

impl FromRow<'_, PgRow> for Note {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            step_id: row.try_get("step_id")?,
            text: row.try_get("text")?,
            at: row.try_get("at")?,
        })
    }
}

impl FromRow<'_, PgRow> for WithPlaces {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let mut places = parts(row, "places")?;
        places.sort_by_key(|place| place.id.uuid());
        Ok(Self { project: Project::from_row(row)?, places })
    }
}

impl FromRow<'_, PgRow> for ToResume {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let note = |Json((id, step_id, text, at))| Note { id, step_id, text, at };
        let notes = row.try_get::<Vec<_>, _>("notes")?.into_iter().map(note);
        Ok(Self {
            project: Project::from_row(row)?,
            parts: parts(row, "parts")?,
            notes: notes.collect(),
        })
    }
}

/// From JSON, since Citus cannot pass on an array of records.
fn parts(row: &PgRow, column: &str) -> sqlx::Result<Vec<Part>> {
    let part = |Json((id, name, location, quantity, step_id))| Part {
        id,
        name,
        location,
        quantity,
        step_id,
    };
    Ok(row.try_get::<Vec<_>, _>(column)?.into_iter().map(part).collect())
}
