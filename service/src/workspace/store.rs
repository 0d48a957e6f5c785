//! The SQL for workspaces and the ways into them.

use carryover_kernel::directory::{self, Label};
use carryover_kernel::{CredentialId, Key, Refusal, Result, Sql, Timestamp, Tx};

use super::approval_policy::Policy;
use super::credentials::Credential;
use super::devices::Invite;
use super::recovery::{self, Recovery};

pub fn insert_workspace(tx: &mut Tx, name: String, owned: bool, now: Timestamp) {
    let insert =
        "INSERT INTO workspaces (workspace_id, name, owned, created_at, last_seen_at, domains)
                  VALUES ($1, $2, $3, $4, $4, '{}')";
    tx.stage(Sql::new(insert).bind(name).bind(owned).bind(now));
}

pub async fn workspace_name(tx: &mut Tx) -> Result<String> {
    let name = tx.value(Sql::new("SELECT name FROM workspaces WHERE workspace_id = $1")).await?;
    name.ok_or_else(Refusal::unknown_credential)
}

pub async fn exists(tx: &mut Tx) -> Result<bool> {
    Ok(tx.count(Sql::new("SELECT count(*) FROM workspaces WHERE workspace_id = $1")).await? > 0)
}

pub async fn policy(tx: &mut Tx) -> Result<Policy> {
    let query = "SELECT relay_approvals AS relay, passphrase_required FROM workspaces WHERE workspace_id = $1";
    tx.optional(Sql::new(query)).await?.ok_or_else(Refusal::unknown_credential)
}

pub fn set_policy(tx: &mut Tx, policy: Policy) {
    let update = "UPDATE workspaces SET relay_approvals = $2, passphrase_required = $3 WHERE workspace_id = $1";
    tx.stage(Sql::new(update).bind(policy.relay).bind(policy.passphrase_required));
}

pub async fn recovery(tx: &mut Tx) -> Result<Option<Recovery>> {
    tx.optional(Sql::new(
        "SELECT recovery_name AS name, passphrase_hash AS hash, recovery_person AS person FROM workspaces
         WHERE workspace_id = $1 AND passphrase_hash IS NOT NULL",
    ))
    .await
}

pub fn set_recovery(tx: &mut Tx, Recovery { name, hash, person }: Recovery) {
    let update = "UPDATE workspaces SET recovery_name = $2, passphrase_hash = $3, recovery_person = $4 WHERE workspace_id = $1";
    tx.stage(Sql::new(update).bind(name).bind(hash).bind(person));
}

/// Wherever their name says whose something is. The history keeps what it said at the time.
pub async fn rename_person(tx: &mut Tx, old: &str, new: &str) -> Result<()> {
    for update in [
        "UPDATE workspaces SET recovery_person = $3 WHERE workspace_id = $1 AND recovery_person = $2",
        "UPDATE credentials SET person = $3 WHERE workspace_id = $1 AND person = $2",
        "UPDATE device_invites SET person = $3 WHERE workspace_id = $1 AND person = $2",
        "UPDATE channels SET person = $3 WHERE workspace_id = $1 AND person = $2",
        "UPDATE notices SET raised_by = $3 WHERE workspace_id = $1 AND raised_by = $2",
    ] {
        tx.stage(Sql::new(update).bind(old.to_owned()).bind(new.to_owned()));
    }
    tx.flush().await
}

/// With its push, and the assistants that it let in.
pub fn hand_browser_to(tx: &mut Tx, browser: CredentialId, person: &str) {
    for update in [
        "UPDATE credentials SET person = $3 WHERE workspace_id = $1 AND (id = $2 OR made_by = $2 AND role <> 'owner')",
        "UPDATE channels SET person = $3 WHERE workspace_id = $1 AND credential_id = $2",
    ] {
        tx.stage(Sql::new(update).bind(browser).bind(person.to_owned()));
    }
}

pub fn insert_credential(tx: &mut Tx, key: &Key, credential: &Credential) {
    let Credential { id, name, role, kind, reach, created_at, expires_at, made_by, person, .. } =
        credential.clone();
    let insert = Sql::new(
        "INSERT INTO credentials (workspace_id, id, key_hash, role, kind, name, domains, read_only,
                                  created_at, expires_at, made_by, person)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
    );
    let insert = insert.bind(id).bind(key.hash()).bind(role).bind(kind).bind(name);
    let insert = insert.bind(reach.domains).bind(reach.read_only).bind(created_at);
    tx.stage(insert.bind(expires_at).bind(made_by).bind(person));
}

/// All of them, oldest first: a workspace has only so many. An expired token is still listed, so
/// that the owner can see why it stopped.
pub async fn credentials(tx: &mut Tx, now: Timestamp) -> Result<Vec<Credential>> {
    let query = Sql::new(
        "SELECT id, name, role, kind, domains, read_only, created_at, last_used_at, expires_at, made_by, person
         FROM credentials WHERE workspace_id = $1 AND (kind <> 'grant' OR expires_at > $2) ORDER BY id",
    );
    tx.all(query.bind(now)).await
}

pub fn delete_lapsed_grants(tx: &mut Tx, now: Timestamp) {
    let delete =
        "DELETE FROM credentials WHERE workspace_id = $1 AND kind = 'grant' AND expires_at <= $2";
    tx.stage(Sql::new(delete).bind(now));
}

pub async fn note_request(tx: &mut Tx, id: CredentialId, request: Option<Label>) -> Result<()> {
    let update = "UPDATE credentials SET request_hash = $3 WHERE workspace_id = $1 AND id = $2";
    tx.execute(Sql::new(update).bind(id).bind(request)).await
}

/// False if that request made no credential that still stands.
pub async fn replace_key(tx: &mut Tx, request: Label, key: &Key) -> Result<bool> {
    let update = "UPDATE credentials SET key_hash = $3 WHERE workspace_id = $1 AND request_hash = $2 RETURNING true";
    Ok(tx.value::<bool>(Sql::new(update).bind(request).bind(key.hash())).await?.is_some())
}

pub async fn is_owners(tx: &mut Tx, key: &Key) -> Result<bool> {
    let count = "SELECT count(*) FROM credentials WHERE workspace_id = $1 AND key_hash = $2 AND role = 'owner'";
    Ok(tx.count(Sql::new(count).bind(key.hash())).await? > 0)
}

pub fn delete_credential(tx: &mut Tx, id: CredentialId) {
    tx.stage(Sql::new("DELETE FROM credentials WHERE workspace_id = $1 AND id = $2").bind(id));
}

pub fn insert_claim_link(tx: &mut Tx, link: &Key) {
    tx.stage(
        Sql::new("INSERT INTO claim_links (workspace_id, key_hash) VALUES ($1, $2)")
            .bind(link.hash()),
    );
}

/// When the workspace was started, if `link` can still claim it.
pub async fn claimable_since(tx: &mut Tx, link: &Key) -> Result<Option<Timestamp>> {
    let query = "SELECT w.created_at FROM workspaces w JOIN claim_links l ON l.workspace_id = w.workspace_id
                 WHERE w.workspace_id = $1 AND l.key_hash = $2 AND NOT w.owned";
    tx.value(Sql::new(query).bind(link.hash())).await
}

pub fn mark_claimed(tx: &mut Tx) {
    tx.stage(Sql::new(
        "UPDATE workspaces SET owned = true, written = true WHERE workspace_id = $1",
    ));
    tx.stage(Sql::new("DELETE FROM claim_links WHERE workspace_id = $1"));
}

pub fn insert_invite(
    tx: &mut Tx,
    code: Label,
    by: CredentialId,
    person: String,
    expires_at: Timestamp,
) {
    let insert = "INSERT INTO device_invites (workspace_id, code_hash, invited_by, person, expires_at) VALUES ($1, $2, $3, $4, $5)";
    tx.stage(Sql::new(insert).bind(code).bind(by).bind(person).bind(expires_at));
}

/// Unless it has run out, or the browser that made it has been revoked.
pub async fn invite(tx: &mut Tx, code: Label, now: Timestamp) -> Result<Option<Invite>> {
    let query = Sql::new(
        "SELECT w.name AS workspace_name, c.name AS inviting_device, c.person AS inviter, i.person, i.used
         FROM device_invites i
         JOIN credentials c ON c.workspace_id = i.workspace_id AND c.id = i.invited_by
         JOIN workspaces w ON w.workspace_id = i.workspace_id
         WHERE i.workspace_id = $1 AND i.code_hash = $2 AND i.expires_at > $3",
    );
    tx.optional(query.bind(code).bind(now)).await
}

pub fn spend_invite(tx: &mut Tx, code: Label) {
    let update = "UPDATE device_invites SET used = true WHERE workspace_id = $1 AND code_hash = $2";
    tx.stage(Sql::new(update).bind(code));
}

/// Clears away the invitations that have run out, and the pointers that nothing here answers to.
pub async fn update_directory(tx: &mut Tx, now: Timestamp) -> Result<()> {
    tx.stage(
        Sql::new("DELETE FROM device_invites WHERE workspace_id = $1 AND expires_at <= $2")
            .bind(now),
    );
    let codes: Vec<Label> =
        tx.values(Sql::new("SELECT code_hash FROM device_invites WHERE workspace_id = $1")).await?;
    let name = recovery(tx).await?.map(|recovery| recovery::label_of(&recovery.name));
    directory::keep_only(tx, codes.into_iter().chain(name)).await
}
