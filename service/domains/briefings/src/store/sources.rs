//! Sources and their versions.

use carryover_kernel::{Refusal, Result, Sql, Timestamp, Tx};
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{FromRow, Row};

use crate::results::SourceCard;
use crate::rules::{Content, Source, SourceId, Version};

/// The current version, unless `version` names an older one.
pub async fn get(tx: &mut Tx, id: &SourceId, version: Option<Version>) -> Result<Source> {
    let query = Sql::new(
        "SELECT s.id, s.sample, v.version, v.title, v.text, v.hash, v.required_labels, v.verbatim, v.choices
         FROM briefing_sources s
         JOIN briefing_source_versions v
           ON v.workspace_id = s.workspace_id AND v.source_id = s.id AND v.version = coalesce($3, s.version)
         WHERE s.workspace_id = $1 AND s.id = $2",
    );
    tx.optional(query.bind(id.0.clone()).bind(version)).await?.ok_or_else(no_such_source)
}

pub fn no_such_source() -> Refusal {
    Refusal::not_found("source").advising("read_workshop gives the ids and versions.")
}

/// Every source without its text, oldest first: a workspace has only so many.
pub async fn all(tx: &mut Tx) -> Result<Vec<SourceCard>> {
    tx.all(Sql::new(
        "SELECT s.id, s.sample, v.version, v.title, v.hash, v.verbatim
         FROM briefing_sources s
         JOIN briefing_source_versions v
           ON v.workspace_id = s.workspace_id AND v.source_id = s.id AND v.version = s.version
         WHERE s.workspace_id = $1 ORDER BY s.made",
    ))
    .await
}

pub fn save(tx: &mut Tx, source: &Source, now: Timestamp) {
    let Source { id: SourceId(id), version, content, hash, sample } = source.clone();
    let current = "INSERT INTO briefing_sources (workspace_id, id, version, sample, made) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (workspace_id, id) DO UPDATE SET version = $3";
    tx.stage(
        Sql::new(current).bind(id.clone()).bind(version).bind(sample).bind(uuid::Uuid::now_v7()),
    );
    let insert = Sql::new(
        "INSERT INTO briefing_source_versions (workspace_id, source_id, version, title, text, hash,
                                               required_labels, verbatim, saved_at, choices)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    );
    let insert = insert.bind(id).bind(version).bind(content.title).bind(content.text).bind(hash);
    let choices = Some(Json(content.choices)).filter(|choices| !choices.is_empty());
    tx.stage(insert.bind(content.required_labels).bind(content.verbatim).bind(now).bind(choices));
}

pub fn delete(tx: &mut Tx, id: &SourceId) {
    tx.stage(
        Sql::new("DELETE FROM briefing_sources WHERE workspace_id = $1 AND id = $2")
            .bind(id.0.clone()),
    );
}

impl FromRow<'_, PgRow> for Source {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let SourceCard { id, title, version, hash, verbatim, sample } = SourceCard::from_row(row)?;
        let content = Content {
            title,
            text: row.try_get("text")?,
            required_labels: row.try_get("required_labels")?,
            verbatim,
            choices: row.try_get::<Option<Json<_>>, _>("choices")?.unwrap_or_default().0,
        };
        Ok(Self { id, version, content, hash, sample })
    }
}

impl FromRow<'_, PgRow> for SourceCard {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: SourceId(row.try_get("id")?),
            title: row.try_get("title")?,
            version: row.try_get("version")?,
            hash: row.try_get("hash")?,
            verbatim: row.try_get("verbatim")?,
            sample: row.try_get("sample")?,
        })
    }
}
