//! Briefings, and what their checks found.

use carryover_kernel::paging::Before;
use carryover_kernel::{
    Digest, Named, Refusal, Result, Sql, Timestamp, Tx, Vault, approvals, history,
};
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{FromRow, Row};

use crate::rules::{Briefing, BriefingId, Section, SourceId, Work};

macro_rules! select_briefings_where {
    ($rest:literal) => {
        concat!(
            "SELECT id, title, revision, status, work, sample, touched_at FROM briefings
             WHERE workspace_id = $1 AND ",
            $rest
        )
    };
}

pub async fn get(tx: &mut Tx, id: BriefingId) -> Result<Briefing> {
    found(tx.optional(Sql::new(select_briefings_where!("id = $2")).bind(id)).await?)
}

pub fn found(briefing: Option<Briefing>) -> Result<Briefing> {
    briefing.ok_or_else(|| Refusal::not_found("briefing").advising("read_workshop gives the ids."))
}

pub fn lock(id: BriefingId) -> Sql {
    Sql::new(select_briefings_where!("id = $2 FOR NO KEY UPDATE")).bind(id)
}

/// For a replay, which must read the briefing and its draft as they stand together.
pub async fn get_locked(tx: &mut Tx, id: BriefingId) -> Result<Briefing> {
    found(tx.optional(lock(id)).await?)
}

/// Locks the briefings that use the source and are not withdrawn, and no others.
pub async fn lock_users_of(tx: &mut Tx, source: &SourceId) -> Result<Vec<Briefing>> {
    let query = select_briefings_where!(
        "status <> 'revoked'
         AND id IN (SELECT briefing_id FROM briefing_uses WHERE workspace_id = $1 AND source_id = $2)
         ORDER BY id FOR NO KEY UPDATE"
    );
    tx.all(Sql::new(query).bind(source.0.clone())).await
}

pub async fn count_users_of(tx: &mut Tx, source: &SourceId) -> Result<usize> {
    let query = "SELECT count(*) FROM briefing_uses WHERE workspace_id = $1 AND source_id = $2";
    tx.count(Sql::new(query).bind(source.0.clone())).await
}

pub async fn count(tx: &mut Tx) -> Result<usize> {
    tx.count(Sql::new("SELECT count(*) FROM briefings WHERE workspace_id = $1")).await
}

/// Last touched first.
pub async fn list(tx: &mut Tx, Before(at, id): Before, rows: i64) -> Result<Vec<Briefing>> {
    let query = select_briefings_where!(
        "(touched_at, id) < ($2, $3) ORDER BY touched_at DESC, id DESC LIMIT $4"
    );
    tx.all(Sql::new(query).bind(at).bind(id).bind(rows)).await
}

pub const COUNT_UNDRAFTED: &str = "SELECT count(*) FROM briefings
    WHERE workspace_id = $1 AND status = 'active' AND work ->> 'draft' IS NULL";

/// The active ones that have no draft yet, last touched first.
pub async fn undrafted(tx: &mut Tx, rows: i64) -> Result<Vec<Briefing>> {
    let query = select_briefings_where!(
        "status = 'active' AND work ->> 'draft' IS NULL ORDER BY touched_at DESC LIMIT $2"
    );
    tx.all(Sql::new(query).bind(rows)).await
}

#[derive(FromRow)]
pub struct Drafted {
    pub id: BriefingId,
    pub title: String,
    pub sample: bool,
    pub digest: Digest,
    pub touched_at: Timestamp,
}

pub const COUNT_DRAFTED: &str = "SELECT count(*) FROM briefings
    WHERE workspace_id = $1 AND status = 'active' AND work ->> 'draft' IS NOT NULL";

/// Those whose draft waits for a yes, last touched first.
pub async fn drafted(tx: &mut Tx, rows: i64) -> Result<Vec<Drafted>> {
    tx.all(
        Sql::new(
            "SELECT id, title, sample, work ->> 'draft' AS digest, touched_at FROM briefings
         WHERE workspace_id = $1 AND status = 'active' AND work ->> 'draft' IS NOT NULL
         ORDER BY touched_at DESC LIMIT $2",
        )
        .bind(rows),
    )
    .await
}

/// Oldest first.
pub async fn samples(tx: &mut Tx) -> Result<Vec<Briefing>> {
    tx.all(Sql::new(select_briefings_where!("sample ORDER BY id"))).await
}

pub fn save(tx: &mut Tx, briefing: &Briefing) {
    let Briefing { id, title, revision, status, work, sample, touched_at } = briefing.clone();
    let upsert = Sql::new(
        "INSERT INTO briefings (workspace_id, id, title, revision, status, work, sample, touched_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (workspace_id, id)
         DO UPDATE SET title = $3, revision = $4, status = $5, work = $6, touched_at = $8",
    );
    let upsert = upsert.bind(id).bind(title).bind(revision).bind(Named(status));
    tx.stage(upsert.bind(Json(work)).bind(sample).bind(touched_at));
}

/// Makes the stored uses match the briefing's sources.
pub fn save_uses(tx: &mut Tx, briefing: &Briefing) {
    let ids: Vec<String> =
        briefing.work.items.iter().map(|item| item.source_id.0.clone()).collect();
    let delete = "DELETE FROM briefing_uses WHERE workspace_id = $1 AND briefing_id = $2 AND source_id <> ALL ($3)";
    tx.stage(Sql::new(delete).bind(briefing.id).bind(ids.clone()));
    let insert = "INSERT INTO briefing_uses (workspace_id, briefing_id, source_id)
                  SELECT $1, $2, unnest($3::text[]) ON CONFLICT DO NOTHING RETURNING source_id";
    tx.stage(Sql::new(insert).bind(briefing.id).bind(ids));
}

pub fn save_section(tx: &mut Tx, briefing: BriefingId, section: Section) {
    let update = "UPDATE briefing_uses SET section = $4 WHERE workspace_id = $1 AND briefing_id = $2 AND source_id = $3";
    tx.stage(Sql::new(update).bind(briefing).bind(section.source_id.0.clone()).bind(Json(section)));
}

/// What the last check of that source found.
pub async fn section(
    tx: &mut Tx,
    briefing: BriefingId,
    source: &SourceId,
) -> Result<Option<Section>> {
    let query = "SELECT section FROM briefing_uses
                 WHERE workspace_id = $1 AND briefing_id = $2 AND source_id = $3 AND section IS NOT NULL";
    let found = tx.value(Sql::new(query).bind(briefing).bind(source.0.clone())).await?;
    Ok(found.map(|Json(section)| section))
}

/// Takes its checks, drafts, link, approvals and history along.
pub async fn delete(tx: &mut Tx, id: BriefingId) -> Result<()> {
    // Run now, so that the rest is read after any change that this had to wait for.
    tx.execute(Sql::new("DELETE FROM briefings WHERE workspace_id = $1 AND id = $2").bind(id))
        .await?;
    approvals::forget(tx, id);
    Vault::remove(tx, id);
    history::forget(tx, id);
    Ok(())
}

impl FromRow<'_, PgRow> for Briefing {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            title: row.try_get("title")?,
            revision: row.try_get("revision")?,
            status: row.try_get::<Named<_>, _>("status")?.0,
            work: row.try_get::<Json<Work>, _>("work")?.0,
            sample: row.try_get("sample")?,
            touched_at: row.try_get("touched_at")?,
        })
    }
}
