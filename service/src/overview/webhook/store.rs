//! The SQL for the webhook and its outbox.

use carryover_kernel::jobs::AFTER_CHANGE;
use carryover_kernel::{Id, Named, Result, Sql, Timestamp, Tx};

use super::Format;

#[derive(sqlx::FromRow)]
pub struct Webhook {
    /// The rest of its address is a secret.
    pub host: String,
    pub format: Named<Format>,
    pub delivered_at: Option<Timestamp>,
    /// Why the last try failed, if it did.
    pub failure: Option<String>,
}

#[derive(sqlx::FromRow)]
pub struct Message {
    pub id: Id<Message>,
    pub line: String,
    pub path: String,
    pub queued_at: Timestamp,
}

pub async fn find(tx: &mut Tx) -> Result<Option<Webhook>> {
    tx.optional(Sql::new(
        "SELECT host, format, delivered_at, failure FROM webhooks WHERE workspace_id = $1",
    ))
    .await
}

/// The watcher's job row is the lock, since every change to the workspace takes that too.
pub async fn lock(tx: &mut Tx) -> Result<Option<Webhook>> {
    tx.execute(
        Sql::new("SELECT FROM jobs WHERE workspace_id = $1 AND kind = $2 FOR UPDATE")
            .bind(AFTER_CHANGE),
    )
    .await?;
    find(tx).await
}

pub async fn save(tx: &mut Tx, host: String, format: Format) -> Result<()> {
    tx.stage(Sql::new("UPDATE workspaces SET watched = true WHERE workspace_id = $1"));
    let upsert = Sql::new(
        "INSERT INTO webhooks (workspace_id, host, format) VALUES ($1, $2, $3)
         ON CONFLICT (workspace_id) DO UPDATE SET host = $2, format = $3, delivered_at = NULL, failure = NULL",
    );
    tx.execute(upsert.bind(host).bind(Named(format))).await
}

/// Its outbox goes too, and each courier then ends itself.
pub fn delete(tx: &mut Tx) {
    tx.stage(Sql::new("UPDATE workspaces SET watched = false WHERE workspace_id = $1"));
    tx.stage(Sql::new("DELETE FROM webhooks WHERE workspace_id = $1"));
}

/// Forgets every item but these, and returns those of them that it knew.
pub async fn keep_only(tx: &mut Tx, keys: Vec<String>) -> Result<Vec<String>> {
    tx.stage(
        Sql::new("DELETE FROM webhook_outbox WHERE workspace_id = $1 AND item_key <> ALL ($2)")
            .bind_many(keys),
    );
    tx.values(Sql::new("SELECT item_key FROM webhook_outbox WHERE workspace_id = $1")).await
}

pub async fn forget(tx: &mut Tx, key: &'static str) -> Result<()> {
    tx.execute(
        Sql::new("DELETE FROM webhook_outbox WHERE workspace_id = $1 AND item_key = $2").bind(key),
    )
    .await
}

pub fn insert(
    tx: &mut Tx,
    key: String,
    Message { id, line, path, queued_at }: Message,
    settled: bool,
) {
    let insert = Sql::new(
        "INSERT INTO webhook_outbox (workspace_id, id, item_key, line, path, queued_at, settled)
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
    );
    tx.stage(insert.bind(id).bind(key).bind(line).bind(path).bind(queued_at).bind(settled));
}

pub async fn unsettled(tx: &mut Tx, id: Id<Message>) -> Result<Option<Message>> {
    let query = "SELECT id, line, path, queued_at FROM webhook_outbox WHERE workspace_id = $1 AND id = $2 AND NOT settled";
    tx.optional(Sql::new(query).bind(id)).await
}

pub fn settle(tx: &mut Tx, id: Id<Message>) {
    tx.stage(
        Sql::new("UPDATE webhook_outbox SET settled = true WHERE workspace_id = $1 AND id = $2")
            .bind(id),
    );
}

pub fn note_try(tx: &mut Tx, failure: Option<String>, now: Timestamp) {
    let delivered_at = failure.is_none().then_some(now);
    let update = "UPDATE webhooks SET failure = $2, delivered_at = coalesce($3, delivered_at) WHERE workspace_id = $1";
    tx.stage(Sql::new(update).bind(failure).bind(delivered_at));
}
