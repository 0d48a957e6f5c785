//! The household itself, its key and its invitations.

use between_protocol::{Name, SigningKey, VERSIONS};
use carryover_kernel::{Id, Key, Refusal, Result, Sql, Timestamp, Tx, Vault, WorkspaceId};

use crate::rules::{Peer, PeerId};

/// The subject under which the vault holds its signing key.
const SIGNING_KEY: Id<Household> = Id::FIRST;

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Household {
    #[sqlx(try_from = "String")]
    pub wire_id: Name,
    pub name: String,
    pub public_key: String,
    pub adults: Vec<String>,
    pub activities: Vec<String>,
    pub unavailable: Vec<String>,
    pub feed_key_hash: Option<Vec<u8>>,
    pub sample: bool,
    pub sample_home: Option<WorkspaceId>,
}

impl Household {
    /// How another household of this server knows it.
    pub fn as_peer(&self) -> Peer {
        let Self { wire_id, name, public_key, .. } = self.clone();
        Peer {
            id: PeerId::generate(),
            name,
            wire_id,
            public_key,
            url: None,
            versions: VERSIONS.into(),
            balance: 0,
            is_removed: false,
        }
    }

    /// With a key of its own, which is stored at once.
    pub fn found(tx: &mut Tx, vault: &Vault, name: String) -> Result<Self> {
        Ok(Self {
            wire_id: wire_id(tx.workspace(), getrandom::u32().map_err(Refusal::internal)?)?,
            name,
            public_key: new_key(tx, vault)?,
            adults: Vec::new(),
            activities: Vec::new(),
            unavailable: Vec::new(),
            feed_key_hash: None,
            sample: false,
            sample_home: None,
        })
    }
}

pub fn wire_id(workspace: WorkspaceId, suffix: u32) -> Result<Name> {
    format!("{}-{suffix:08x}", workspace.uuid().simple()).try_into().map_err(Refusal::internal)
}

/// Where a household of this host would be, if that is the id of one.
pub fn workspace_of(wire_id: &str) -> Option<WorkspaceId> {
    wire_id.split_once('-')?.0.parse().ok()
}

pub async fn find(tx: &mut Tx) -> Result<Option<Household>> {
    tx.optional(Sql::new(
        "SELECT wire_id, name, public_key, adults, activities, unavailable, feed_key_hash, sample, sample_home
         FROM households WHERE workspace_id = $1",
    ))
    .await
}

pub async fn get(tx: &mut Tx) -> Result<Household> {
    find(tx).await?.ok_or_else(|| {
        Refusal::conflict(
            "household_needed",
            "The household has no name yet. Its owner sets it up on the Household page.",
        )
    })
}

pub fn save(tx: &mut Tx, household: &Household) {
    let Household {
        wire_id,
        name,
        public_key,
        adults,
        activities,
        unavailable,
        feed_key_hash,
        sample,
        sample_home,
    } = household.clone();
    let upsert = Sql::new(
        "INSERT INTO households (workspace_id, wire_id, name, public_key, adults, activities, unavailable,
                                 feed_key_hash, sample, sample_home)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
         ON CONFLICT (workspace_id) DO UPDATE
         SET wire_id = $2, name = $3, public_key = $4, adults = $5, activities = $6, unavailable = $7, feed_key_hash = $8",
    );
    let upsert =
        upsert.bind(wire_id.to_string()).bind(name).bind(public_key).bind(adults).bind(activities);
    tx.stage(upsert.bind(unavailable).bind(feed_key_hash).bind(sample).bind(sample_home));
}

/// Takes its peers, ledger, negotiations and key along.
pub async fn delete(tx: &mut Tx) -> Result<()> {
    Vault::remove(tx, SIGNING_KEY);
    tx.execute(Sql::new("DELETE FROM households WHERE workspace_id = $1")).await
}

/// Replaces the signing key, and returns the new public one.
pub fn new_key(tx: &mut Tx, vault: &Vault) -> Result<String> {
    let seed = vault.put_new_seed(tx, SIGNING_KEY)?;
    Ok(SigningKey::from_seed(&seed).public_key().to_string())
}

/// `None` if it went with a lost secret.
pub async fn signing_key(tx: &mut Tx, vault: &Vault) -> Result<Option<SigningKey>> {
    let seed = vault.get(tx, SIGNING_KEY).await?;
    Ok(seed.and_then(|seed| seed.try_into().ok()).as_ref().map(SigningKey::from_seed))
}

pub fn insert_invite(tx: &mut Tx, invite: &Key, expires_at: Timestamp, now: Timestamp) {
    tx.stage(
        Sql::new("DELETE FROM household_invites WHERE workspace_id = $1 AND expires_at <= $2")
            .bind(now),
    );
    let insert =
        "INSERT INTO household_invites (workspace_id, key_hash, expires_at) VALUES ($1, $2, $3)";
    tx.stage(Sql::new(insert).bind(invite.hash()).bind(expires_at));
}

/// Who has accepted it, if it exists and has not run out.
pub async fn invite(tx: &mut Tx, invite: &Key, now: Timestamp) -> Result<Option<Option<String>>> {
    let query = "SELECT accepted_by FROM household_invites WHERE workspace_id = $1 AND key_hash = $2 AND expires_at > $3";
    tx.value(Sql::new(query).bind(invite.hash()).bind(now)).await
}

pub fn spend_invite(tx: &mut Tx, invite: &Key, by: &Name) {
    let update =
        "UPDATE household_invites SET accepted_by = $3 WHERE workspace_id = $1 AND key_hash = $2";
    tx.stage(Sql::new(update).bind(invite.hash()).bind(by.to_string()));
}

/// So that a family that is no longer trusted cannot come back by its old link.
pub fn void_invites_of(tx: &mut Tx, peer: &Name) {
    tx.stage(
        Sql::new("DELETE FROM household_invites WHERE workspace_id = $1 AND accepted_by = $2")
            .bind(peer.to_string()),
    );
}
