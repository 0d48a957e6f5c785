//! The SQL for clients, grants and access tokens.

use carryover_kernel::{CredentialId, Key, Reach, Result, Sql, Timestamp, Tx};
use chrono::TimeDelta;
use sqlx::types::Json;

use super::clients::Client;
use super::grant::{ACCESS_LASTS, GRANTS_LAST, Grant, MOST_TOKENS};

/// Registering takes nobody's consent, so past this many the oldest that were never let in make way.
const MOST_NEVER_GRANTED: i64 = 10_000;
const NEVER_GRANTED_KEPT_FOR: TimeDelta = TimeDelta::days(30);
/// Longer than a grant, so that the client can ask again when that has lapsed.
const GRANTED_KEPT_FOR: TimeDelta = TimeDelta::days(730);

#[derive(sqlx::FromRow)]
pub struct Held {
    pub id: CredentialId,
    pub name: String,
    #[sqlx(flatten)]
    pub reach: Reach,
    pub client_id: String,
    pub audience: Option<String>,
    #[sqlx(json, rename = "state")]
    pub grant: Grant,
}

pub async fn client(tx: &mut Tx, id: &str) -> Result<Option<Client>> {
    let query =
        "SELECT id, name, redirect_uris, secret_hash FROM directory.oauth_clients WHERE id = $2";
    tx.optional(Sql::new(query).bind(id.to_owned())).await
}

/// The last good copy of a client's published metadata.
#[derive(sqlx::FromRow)]
pub struct Document {
    #[sqlx(flatten)]
    pub client: Client,
    pub fresh_until: Timestamp,
}

pub async fn document(tx: &mut Tx, id: &str) -> Result<Option<Document>> {
    let query = "SELECT id, name, redirect_uris, secret_hash, fresh_until FROM directory.oauth_clients WHERE id = $2";
    tx.optional(Sql::new(query).bind(id.to_owned())).await
}

pub fn delete_client(tx: &mut Tx, id: &str) {
    tx.stage(Sql::new("DELETE FROM directory.oauth_clients WHERE id = $2").bind(id.to_owned()));
}

/// `fresh_until` is for a copy of a published document.
pub fn put_client(tx: &mut Tx, client: Client, fresh_until: Option<Timestamp>, now: Timestamp) {
    let make_room = Sql::new(
        "DELETE FROM directory.oauth_clients WHERE id <> $3 AND id IN
             (SELECT id FROM directory.oauth_clients WHERE NOT was_granted ORDER BY expires_at DESC OFFSET $2)",
    );
    tx.stage(make_room.bind(MOST_NEVER_GRANTED - 1).bind(client.id.clone()));
    let insert = Sql::new(
        "INSERT INTO directory.oauth_clients (id, name, redirect_uris, secret_hash, expires_at, fresh_until)
         VALUES ($2, $3, $4, $5, $6, $7)
         ON CONFLICT (id) DO UPDATE
         SET name = $3, redirect_uris = $4, expires_at = greatest(oauth_clients.expires_at, $6), fresh_until = $7",
    );
    let insert = insert.bind(client.id).bind(client.name).bind(client.redirect_uris);
    tx.stage(insert.bind(client.secret_hash).bind(now + NEVER_GRANTED_KEPT_FOR).bind(fresh_until));
}

pub fn insert_grant(
    tx: &mut Tx,
    id: CredentialId,
    client_id: &str,
    audience: Option<&'static str>,
    code: &Key,
    grant: Grant,
) {
    let insert = Sql::new(
        "INSERT INTO oauth_grants (workspace_id, credential_id, client_id, audience, code_hash, state)
         VALUES ($1, $2, $3, $4, $5, $6)",
    );
    tx.stage(
        insert
            .bind(id)
            .bind(client_id.to_owned())
            .bind(audience)
            .bind(code.hash())
            .bind(Json(grant)),
    );
}

pub async fn has_code(tx: &mut Tx, code: &Key) -> Result<bool> {
    let count = "SELECT count(*) FROM oauth_grants WHERE workspace_id = $1 AND code_hash = $2";
    Ok(tx.count(Sql::new(count).bind(code.hash())).await? > 0)
}

macro_rules! live_grant_where {
    ($test:literal) => {
        Sql::new(concat!(
            "SELECT c.id, c.name, c.domains, c.read_only, g.client_id, g.audience, g.state
             FROM oauth_grants g JOIN credentials c ON c.workspace_id = g.workspace_id AND c.id = g.credential_id
             WHERE g.workspace_id = $1 AND c.expires_at > $2 AND ",
            $test
        ))
    };
}

/// By its code, or by its refresh tokens' family.
pub async fn grant(tx: &mut Tx, key: &Key, is_code: bool, now: Timestamp) -> Result<Option<Held>> {
    let query = if is_code {
        live_grant_where!("g.code_hash = $3")
    } else {
        live_grant_where!("g.family_hash = $3")
    };
    tx.optional(query.bind(now).bind(key.hash())).await
}

/// By its family, or by one of its access tokens.
pub async fn grant_of_token(tx: &mut Tx, key: &Key, now: Timestamp) -> Result<Option<Held>> {
    let query = live_grant_where!(
        "(g.family_hash = $3 OR c.id = (SELECT credential_id FROM access_tokens WHERE workspace_id = $1 AND key_hash = $3))"
    );
    tx.optional(query.bind(now).bind(key.hash())).await
}

/// The credentials whose grants have refused an old refresh token, with when they last did.
pub async fn with_old_tokens(tx: &mut Tx) -> Result<Vec<(CredentialId, Timestamp)>> {
    let query = "SELECT credential_id, (state ->> 'old_token_at')::timestamptz FROM oauth_grants
                 WHERE workspace_id = $1 AND state ->> 'old_token_at' IS NOT NULL";
    tx.all(Sql::new(query)).await
}

pub fn update_grant(tx: &mut Tx, held: &Held, family: &Key) {
    let update = "UPDATE oauth_grants SET family_hash = $3, state = $4 WHERE workspace_id = $1 AND credential_id = $2";
    tx.stage(Sql::new(update).bind(held.id).bind(family.hash()).bind(Json(held.grant.clone())));
}

/// Stores the grant as it now is, with one more access token.
pub fn renew(tx: &mut Tx, held: &Held, family: &Key, access: &Key, now: Timestamp) {
    update_grant(tx, held, family);
    let extend = "UPDATE credentials SET expires_at = $3 WHERE workspace_id = $1 AND id = $2";
    tx.stage(Sql::new(extend).bind(held.id).bind(now + GRANTS_LAST));
    let keep =
        "UPDATE directory.oauth_clients SET was_granted = true, expires_at = $3 WHERE id = $2";
    tx.stage(Sql::new(keep).bind(held.client_id.clone()).bind(now + GRANTED_KEPT_FOR));

    let prune = Sql::new(
        "DELETE FROM access_tokens WHERE workspace_id = $1 AND credential_id = $2 AND key_hash NOT IN
             (SELECT key_hash FROM access_tokens WHERE workspace_id = $1 AND credential_id = $2 AND expires_at > $3
              ORDER BY expires_at DESC LIMIT $4)",
    );
    tx.stage(prune.bind(held.id).bind(now).bind(i64::from(MOST_TOKENS) - 1));
    let insert =
        "INSERT INTO access_tokens (workspace_id, key_hash, credential_id, audience, expires_at)
                  VALUES ($1, $2, $3, $4, $5)";
    let insert = Sql::new(insert).bind(access.hash()).bind(held.id).bind(held.audience.clone());
    tx.stage(insert.bind(now + ACCESS_LASTS));
}
