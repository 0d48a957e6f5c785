//! Finds the workspace for a caller who has only a name or a short code. A pointer proves nothing:
//! the workspace's own rows decide whether they get in.

use sha2::{Digest, Sha256};

use crate::{Database, Mode, Result, Sql, Tx, WorkspaceId};

/// A hash, since a name may be someone's address and a code is a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub struct Label([u8; 32]);

impl Label {
    /// Labels are stored, so neither this nor any caller's `kind` can change.
    pub fn of(kind: &'static str, text: &str) -> Self {
        Self(Sha256::digest(format!("{kind} {text}")).into())
    }
}

pub async fn find(database: &Database, label: Label) -> Result<Option<WorkspaceId>> {
    let query = Sql::new("SELECT workspace_id FROM directory.pointers WHERE label = $2");
    Tx::outside(database, Mode::Read).await?.value(query.bind(label)).await
}

/// Points the label at this workspace. False if it is taken.
pub async fn add(tx: &mut Tx, label: Label) -> Result<bool> {
    let insert = "INSERT INTO directory.pointers (workspace_id, label) VALUES ($1, $2)
                  ON CONFLICT DO NOTHING RETURNING true";
    Ok(tx.value::<bool>(Sql::new(insert).bind(label)).await?.is_some())
}

/// Drops all of this workspace's other pointers.
pub async fn keep_only(tx: &mut Tx, labels: impl IntoIterator<Item = Label>) -> Result<()> {
    let labels: Vec<Vec<u8>> = labels.into_iter().map(|Label(hash)| hash.into()).collect();
    let delete = "DELETE FROM directory.pointers WHERE workspace_id = $1 AND label <> ALL ($2)";
    tx.execute(Sql::new(delete).bind(labels)).await
}
