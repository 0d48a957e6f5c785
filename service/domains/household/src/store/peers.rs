//! The households that this one trusts, or once did.

use carryover_kernel::{Result, Sql, Tx};
use sqlx::postgres::PgRow;
use sqlx::{FromRow, Row};

use crate::rules::{Peer, PeerId};

pub async fn all(tx: &mut Tx) -> Result<Vec<Peer>> {
    tx.all(Sql::new(
        "SELECT id, wire_id, name, public_key, url, versions, removed,
                (SELECT coalesce(sum(change), 0) FROM household_ledger l
                 WHERE l.workspace_id = $1 AND l.peer_id = p.id) AS balance
         FROM household_peers p WHERE workspace_id = $1 ORDER BY id",
    ))
    .await
}

/// Those that came with an import, and have been neither paired with again nor removed.
pub async fn awaiting_pairing(tx: &mut Tx) -> Result<Vec<Peer>> {
    let query =
        Sql::new("SELECT id FROM household_peers WHERE workspace_id = $1 AND awaits_pairing");
    let ids: Vec<PeerId> = tx.values(query).await?;
    Ok(all(tx).await?.into_iter().filter(|peer| ids.contains(&peer.id)).collect())
}

pub fn save(tx: &mut Tx, peer: &Peer) {
    let Peer { id, name, wire_id, public_key, url, versions, is_removed, .. } = peer.clone();
    let upsert = Sql::new(
        "INSERT INTO household_peers (workspace_id, id, wire_id, name, public_key, url, versions, removed)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (workspace_id, id) DO UPDATE
         SET wire_id = $3, name = $4, public_key = $5, url = $6, versions = $7, removed = $8, awaits_pairing = false",
    );
    let upsert = upsert.bind(id).bind(wire_id.to_string()).bind(name).bind(public_key);
    tx.stage(upsert.bind(url).bind(versions).bind(is_removed));
}

/// What would mirror each family's own opening balance, where ours does not.
pub async fn offered_openings(tx: &mut Tx) -> Result<Vec<(PeerId, i32)>> {
    let query = "SELECT id, offered_opening FROM household_peers WHERE workspace_id = $1 AND offered_opening IS NOT NULL";
    tx.all(Sql::new(query)).await
}

pub fn offer_opening(tx: &mut Tx, peer: PeerId, balance: Option<i32>) {
    let update =
        "UPDATE household_peers SET offered_opening = $3 WHERE workspace_id = $1 AND id = $2";
    tx.stage(Sql::new(update).bind(peer).bind(balance));
}

impl FromRow<'_, PgRow> for Peer {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let wire_id = row.try_get::<String, _>("wire_id")?.try_into();
        Ok(Self {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            wire_id: wire_id.map_err(|problem: &str| sqlx::Error::Decode(problem.into()))?,
            public_key: row.try_get("public_key")?,
            url: row.try_get("url")?,
            versions: row.try_get("versions")?,
            balance: row.try_get("balance")?,
            is_removed: row.try_get("removed")?,
        })
    }
}
