//! Shared links, and what each shows. A link is changed only under its briefing's lock.

use carryover_kernel::{Key, Named, Refusal, Result, Sql, Tx, Vault};
use sqlx::FromRow;
use sqlx::types::Json;

use crate::rules::{BriefingId, Issue, SourceId, Status};

/// All that a reader's page is drawn from.
#[derive(FromRow)]
pub struct Shared {
    /// `None` until a draft is confirmed, and once the briefing is withdrawn.
    pub issue: Option<Json<Issue>>,
    pub status: Named<Status>,
    pub sample: bool,
}

macro_rules! select_shared_where {
    ($rest:literal) => {
        concat!(
            "SELECT l.issue, b.status, b.sample FROM briefing_links l
             JOIN briefings b ON b.workspace_id = l.workspace_id AND b.id = l.briefing_id
             WHERE l.workspace_id = $1 AND ",
            $rest
        )
    };
}

pub async fn opened_by(tx: &mut Tx, key: &Key) -> Result<Option<Shared>> {
    tx.optional(Sql::new(select_shared_where!("l.key_hash = $2")).bind(key.hash())).await
}

pub async fn of(tx: &mut Tx, id: BriefingId) -> Result<Option<Shared>> {
    tx.optional(Sql::new(select_shared_where!("l.briefing_id = $2")).bind(id)).await
}

/// The shared briefings that use the source.
pub async fn using(tx: &mut Tx, source: &SourceId) -> Result<Vec<BriefingId>> {
    let query = "SELECT briefing_id FROM briefing_links JOIN briefing_uses USING (workspace_id, briefing_id)
                 WHERE workspace_id = $1 AND source_id = $2";
    tx.values(Sql::new(query).bind(source.0.clone())).await
}

pub async fn count(tx: &mut Tx) -> Result<usize> {
    tx.count(Sql::new("SELECT count(*) FROM briefing_links WHERE workspace_id = $1")).await
}

/// A link that is there already keeps its issue.
pub async fn save_key(tx: &mut Tx, id: BriefingId, key: &Key) -> Result<()> {
    let upsert = Sql::new(
        "INSERT INTO briefing_links (workspace_id, briefing_id, key_hash) VALUES ($1, $2, $3)
         ON CONFLICT (workspace_id, briefing_id) DO UPDATE SET key_hash = $3",
    );
    tx.execute(upsert.bind(id).bind(key.hash())).await
}

pub async fn save_issue(tx: &mut Tx, id: BriefingId, issue: Option<&Issue>) -> Result<()> {
    let json = issue.map(serde_json::to_string).transpose().map_err(Refusal::internal)?;
    let update =
        "UPDATE briefing_links SET issue = $3::json WHERE workspace_id = $1 AND briefing_id = $2";
    tx.execute(Sql::new(update).bind(id).bind(json)).await
}

pub fn delete(tx: &mut Tx, id: BriefingId) {
    let delete = "DELETE FROM briefing_links WHERE workspace_id = $1 AND briefing_id = $2";
    tx.stage(Sql::new(delete).bind(id));
    Vault::remove(tx, id);
}
