//! Secrets that the service must be able to read back, such as signing keys. They are sealed under
//! the server's own secret, which is not in the database, so a dump of it gives none away.

use anyhow::{Context, anyhow, ensure};
use argon2::Argon2;
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use sqlx::Row;
use uuid::Uuid;

use crate::{Database, Id, Mode, Refusal, Result, Sql, Tx, WorkspaceId};

const NONCE_BYTES: usize = 24;
/// Fixed, since every replica must derive the same key from the same secret.
const SALT: &[u8] = b"carryover vault 1";
const WRONG_SECRET: &str = "CARRYOVER_SECRET is not the one that this database is used with. Set it to that one, or list \
    both, the new one first. If it is lost for good, run `carryover replace-secret`; all that it sealed must then be set up again";

/// The first key seals, and any of them opens. With none, nothing can be sealed.
#[derive(Clone, Default)]
pub struct Vault(Vec<SealingKey>);

#[derive(Clone)]
struct SealingKey {
    fingerprint: Uuid,
    cipher: XChaCha20Poly1305,
}

impl Vault {
    /// From secrets separated by commas. Argon2 makes up a little for one that a person chose.
    pub fn new(secrets: &str) -> anyhow::Result<Self> {
        let key = |secret: &str| {
            let mut derived = [0; 48];
            let hashing =
                Argon2::default().hash_password_into(secret.as_bytes(), SALT, &mut derived);
            hashing.map_err(|error| anyhow!("cannot derive a key: {error}"))?;
            let (key, fingerprint) = derived.split_at(32);
            let cipher =
                XChaCha20Poly1305::new_from_slice(key).ok().context("a key of the wrong length")?;
            Ok(SealingKey { fingerprint: Uuid::from_slice(fingerprint)?, cipher })
        };
        let secrets = secrets.split(',').map(str::trim).filter(|secret| !secret.is_empty());
        secrets.map(key).collect::<anyhow::Result<_>>().map(Self)
    }

    /// Stores the one secret that `subject` has.
    pub fn put<T>(&self, tx: &mut Tx, subject: Id<T>, secret: &[u8]) -> Result<()> {
        let key = self.0.first().ok_or_else(|| {
            let message = "This server has no secret with which to protect keys. Its operator must set CARRYOVER_SECRET.";
            Refusal::conflict("secret_needed", message)
        })?;
        let mut nonce = [0; NONCE_BYTES];
        getrandom::fill(&mut nonce).map_err(Refusal::internal)?;
        let payload = Payload { msg: secret, aad: &place(tx.workspace(), subject) };
        let sealed = key.cipher.encrypt(&nonce.into(), payload).map_err(Refusal::internal)?;
        let upsert = Sql::new(
            "INSERT INTO sealed (workspace_id, subject_id, sealed_with, contents) VALUES ($1, $2, $3, $4)
             ON CONFLICT (workspace_id, subject_id) DO UPDATE SET sealed_with = $3, contents = $4",
        );
        tx.stage(
            upsert.bind(subject.uuid()).bind(key.fingerprint).bind([&nonce[..], &sealed].concat()),
        );
        Ok(())
    }

    /// Makes a signing key's random seed, and stores it as that secret.
    pub fn put_new_seed<T>(&self, tx: &mut Tx, subject: Id<T>) -> Result<[u8; 32]> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(Refusal::internal)?;
        self.put(tx, subject, &seed).map(|()| seed)
    }

    /// `None` if it was given up along with a lost secret.
    pub async fn get<T>(&self, tx: &mut Tx, subject: Id<T>) -> Result<Option<Vec<u8>>> {
        let query =
            "SELECT sealed_with, contents FROM sealed WHERE workspace_id = $1 AND subject_id = $2";
        let row: Option<(Uuid, Vec<u8>)> =
            tx.optional(Sql::new(query).bind(subject.uuid())).await?;
        row.map(|(sealed_with, contents)| {
            self.unseal(&place(tx.workspace(), subject), sealed_with, &contents)
        })
        .transpose()
    }

    pub fn remove<T>(tx: &mut Tx, subject: Id<T>) {
        tx.stage(
            Sql::new("DELETE FROM sealed WHERE workspace_id = $1 AND subject_id = $2")
                .bind(subject.uuid()),
        );
    }

    /// Refuses a database that is used with another secret, and seals everything under the first.
    ///
    /// Only a secret that the operator `chose` is noted, so that replicas which each made their own
    /// can still start for as long as nothing is sealed.
    pub async fn adopt(&self, database: &Database, chose: bool) -> anyhow::Result<()> {
        let known: Vec<Uuid> = self.0.iter().map(|key| key.fingerprint).collect();
        ensure!(workspaces_beyond(database, &known).await?.is_empty(), WRONG_SECRET);
        let mut lease =
            database.begin("BEGIN; LOCK installation.secret".into(), Mode::Write).await?;
        for row in lease.rows(sqlx::query("SELECT fingerprint FROM installation.secret")).await? {
            let noted: Option<Uuid> = row.try_get(0)?;
            ensure!(noted.is_none_or(|noted| known.contains(&noted)), WRONG_SECRET);
        }
        let Some(first) = known.first().filter(|_| chose) else { return Ok(()) };
        let note = sqlx::query("UPDATE installation.secret SET fingerprint = $1").bind(*first);
        lease.rows(note).await?;
        lease.commit().await?;

        for workspace in workspaces_beyond(database, &[*first]).await? {
            let mut tx = Tx::open(database, workspace, Mode::Write).await?;
            let query = "SELECT subject_id, sealed_with, contents FROM sealed WHERE workspace_id = $1 FOR UPDATE";
            for (subject, sealed_with, contents) in
                tx.all::<(Id<()>, Uuid, Vec<u8>)>(Sql::new(query)).await?
            {
                self.put(
                    &mut tx,
                    subject,
                    &self.unseal(&place(workspace, subject), sealed_with, &contents)?,
                )?;
            }
            tx.commit().await?;
        }
        Ok(())
    }

    /// Deletes all that these secrets cannot open, and says from how many workspaces.
    pub async fn give_up_the_rest(&self, database: &Database) -> anyhow::Result<usize> {
        let known: Vec<Uuid> = self.0.iter().map(|key| key.fingerprint).collect();
        let workspaces = workspaces_beyond(database, &known).await?;
        for workspace in &workspaces {
            let mut tx = Tx::open(database, *workspace, Mode::Write).await?;
            tx.stage(
                Sql::new("DELETE FROM sealed WHERE workspace_id = $1 AND sealed_with <> ALL ($2)")
                    .bind(known.clone()),
            );
            tx.commit().await?;
        }
        database
            .begin("BEGIN; UPDATE installation.secret SET fingerprint = NULL".into(), Mode::Write)
            .await?
            .commit()
            .await?;
        Ok(workspaces.len())
    }

    fn unseal(&self, place: &[u8], sealed_with: Uuid, contents: &[u8]) -> Result<Vec<u8>> {
        let key = self.0.iter().find(|key| key.fingerprint == sealed_with);
        let opened =
            key.zip(contents.split_first_chunk::<NONCE_BYTES>()).and_then(|(key, (nonce, msg))| {
                key.cipher.decrypt(&(*nonce).into(), Payload { msg, aad: place }).ok()
            });
        opened.ok_or_else(|| {
            Refusal::internal(
                "a sealed value does not open; do all replicas have the same CARRYOVER_SECRET?",
            )
        })
    }
}

/// A sealed value opens only in the row that it was made for.
fn place<T>(workspace: WorkspaceId, subject: Id<T>) -> Vec<u8> {
    [*workspace.uuid().as_bytes(), *subject.uuid().as_bytes()].concat()
}

async fn workspaces_beyond(database: &Database, fingerprints: &[Uuid]) -> Result<Vec<WorkspaceId>> {
    let query = "SELECT DISTINCT workspace_id FROM sealed WHERE sealed_with <> ALL ($1)";
    database.list_workspaces(query, fingerprints.to_vec()).await
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sealed by libsodium, under the reference Argon2id.
    #[test]
    fn the_first_format_keeps_opening_and_only_in_its_own_row() {
        let contents = hex::decode("000102030405060708090a0b0c0d0e0f10111213141516177d9bf16432a7a861051dcd5c99bf333bf166be").unwrap();
        let (vault, fingerprint) = (
            Vault::new("new, old").unwrap(),
            "ef984217-8542-72c3-05e8-c8e0627fd5a4".parse().unwrap(),
        );
        let open_in =
            |workspace| vault.unseal(&place(workspace, Id::<()>::FIRST), fingerprint, &contents);
        assert_eq!(open_in(Id::LAST).unwrap(), b"key");
        assert!(open_in(Id::FIRST).is_err());
    }
}
