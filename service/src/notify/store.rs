//! The SQL for channels and their outbox.

use std::collections::{HashMap, HashSet};

use carryover_kernel::{Key, Result, Sql, Timestamp, Tx, Vault, jobs};

use super::channel::{Channel, ChannelId};

pub async fn all(tx: &mut Tx) -> Result<Vec<Channel>> {
    tx.all(Sql::new(
        "SELECT ch.*, browser.name AS device, CASE ch.kind
             WHEN 'push' THEN browser.id IS NULL
             WHEN 'email' THEN NOT (w.passphrase_hash IS NOT NULL AND w.recovery_person = ch.person) AND NOT EXISTS
                 (SELECT FROM credentials c WHERE c.workspace_id = $1 AND c.role = 'owner' AND c.person = ch.person)
             ELSE false END AS is_orphaned
         FROM channels ch JOIN workspaces w ON w.workspace_id = ch.workspace_id
         LEFT JOIN credentials browser ON browser.workspace_id = ch.workspace_id AND browser.id = ch.credential_id
         WHERE ch.workspace_id = $1 ORDER BY ch.id",
    ))
    .await
}

/// The watcher's job row is the lock, since every change to the workspace takes that too.
pub async fn lock(tx: &mut Tx) -> Result<Vec<Channel>> {
    jobs::lock_watcher(tx).await?;
    all(tx).await
}

pub async fn lock_one(tx: &mut Tx, id: ChannelId) -> Result<Option<Channel>> {
    Ok(lock(tx).await?.into_iter().find(|channel| channel.id == id))
}

/// One that exists keeps its topics and its outbox.
pub async fn save(tx: &mut Tx, channel: &Channel, link: Option<&Key>) -> Result<()> {
    let Channel { id, kind, person, topics, is_confirmed, credential_id, host, format, .. } =
        channel.clone();
    tx.stage(Sql::new("UPDATE workspaces SET watched = true WHERE workspace_id = $1"));
    let upsert = Sql::new(
        "INSERT INTO channels (workspace_id, id, kind, person, topics, is_confirmed, credential_id, host, format, link_hash)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
         ON CONFLICT (workspace_id, id) DO UPDATE
         SET person = $4, is_confirmed = $6, host = $8, format = $9, link_hash = $10, delivered_at = NULL, failure = NULL",
    );
    let upsert = upsert.bind(id).bind(kind).bind(person).bind(topics).bind(is_confirmed);
    tx.execute(upsert.bind(credential_id).bind(host).bind(format).bind(link.map(Key::hash))).await
}

pub fn set_topics(tx: &mut Tx, id: ChannelId, topics: Vec<&'static str>) {
    let update = "UPDATE channels SET topics = $3 WHERE workspace_id = $1 AND id = $2";
    tx.stage(Sql::new(update).bind(id).bind(topics));
}

pub fn confirm(tx: &mut Tx, id: ChannelId) {
    let update = "UPDATE channels SET is_confirmed = true, failure = NULL WHERE workspace_id = $1 AND id = $2";
    tx.stage(Sql::new(update).bind(id));
}

pub async fn linked_by(tx: &mut Tx, link: &Key) -> Result<Option<ChannelId>> {
    let query = "SELECT id FROM channels WHERE workspace_id = $1 AND link_hash = $2";
    tx.value(Sql::new(query).bind(link.hash())).await
}

/// Its address and its outbox go too, and its courier then ends itself.
pub fn delete(tx: &mut Tx, id: ChannelId) {
    tx.stage(Sql::new("DELETE FROM channels WHERE workspace_id = $1 AND id = $2").bind(id));
    Vault::remove(tx, id);
}

pub fn note_try(tx: &mut Tx, id: ChannelId, failure: Option<String>, now: Timestamp) {
    let delivered_at = failure.is_none().then_some(now);
    let update = "UPDATE channels SET failure = $3, delivered_at = coalesce($4, delivered_at) WHERE workspace_id = $1 AND id = $2";
    tx.stage(Sql::new(update).bind(id).bind(failure).bind(delivered_at));
}

/// The people who made changes at those very instants.
pub async fn authors(tx: &mut Tx, instants: Vec<Timestamp>) -> Result<HashMap<Timestamp, String>> {
    let query = Sql::new(
        "SELECT h.at, c.person FROM history h JOIN credentials c ON c.workspace_id = h.workspace_id AND c.id = h.actor_id
         WHERE h.workspace_id = $1 AND h.at = ANY ($2) AND h.actor_role = 'owner'",
    );
    Ok(tx.all(query.bind_many(instants)).await?.into_iter().collect())
}

/// Forgets every item but these.
pub fn keep_only(tx: &mut Tx, keys: Vec<String>) {
    let delete = Sql::new("DELETE FROM outbox WHERE workspace_id = $1 AND item_key <> ALL ($2)");
    tx.stage(delete.bind_many(keys));
}

pub async fn known_to(tx: &mut Tx, id: ChannelId) -> Result<HashSet<String>> {
    let query = Sql::new("SELECT item_key FROM outbox WHERE workspace_id = $1 AND channel_id = $2");
    Ok(tx.values(query.bind(id)).await?.into_iter().collect())
}

/// With no `due_at`, they are only noted as known.
pub async fn enqueue(
    tx: &mut Tx,
    id: ChannelId,
    keys: Vec<String>,
    due_at: Option<Timestamp>,
    now: Timestamp,
) -> Result<()> {
    if keys.is_empty() {
        return Ok(());
    }
    let upsert = Sql::new(
        "INSERT INTO outbox (workspace_id, channel_id, item_key, queued_at, due_at) SELECT DISTINCT $1, $2, unnest($3::text[]), $4, $5
         ON CONFLICT (workspace_id, channel_id, item_key) DO UPDATE SET queued_at = excluded.queued_at, due_at = excluded.due_at
         RETURNING item_key",
    );
    tx.execute(upsert.bind(id).bind(keys).bind(now).bind(due_at)).await
}

/// The keys of those that are due, each with when it was queued. The newest first.
pub async fn due(
    tx: &mut Tx,
    id: ChannelId,
    now: Timestamp,
    rows: i64,
) -> Result<Vec<(String, Timestamp)>> {
    let query = "SELECT item_key, queued_at FROM outbox WHERE workspace_id = $1 AND channel_id = $2 AND due_at <= $3
                 ORDER BY queued_at DESC, item_key LIMIT $4";
    tx.all(Sql::new(query).bind(id).bind(now).bind(rows)).await
}

/// With no `due_at`, they are settled.
pub async fn put_off(
    tx: &mut Tx,
    id: ChannelId,
    keys: Vec<String>,
    due_at: Option<Timestamp>,
) -> Result<()> {
    let update = "UPDATE outbox SET due_at = $4 WHERE workspace_id = $1 AND channel_id = $2 AND item_key = ANY ($3)";
    tx.execute(Sql::new(update).bind(id).bind(keys).bind(due_at)).await
}

/// Puts off all that wait, and gives up on those that were queued before `too_old`.
pub async fn put_all_off(
    tx: &mut Tx,
    id: ChannelId,
    due_at: Timestamp,
    too_old: Timestamp,
) -> Result<()> {
    let update = "UPDATE outbox SET due_at = CASE WHEN queued_at > $4 THEN $3 END
                  WHERE workspace_id = $1 AND channel_id = $2 AND due_at IS NOT NULL";
    tx.execute(Sql::new(update).bind(id).bind(due_at).bind(too_old)).await
}

pub async fn next_due(tx: &mut Tx, id: ChannelId) -> Result<Option<Timestamp>> {
    let query = "SELECT due_at FROM outbox WHERE workspace_id = $1 AND channel_id = $2 AND due_at IS NOT NULL ORDER BY 1 LIMIT 1";
    tx.value(Sql::new(query).bind(id)).await
}
