//! Favours owed, as lines that add up to each balance.

use carryover_kernel::paging::Before;
use carryover_kernel::{Id, Result, Sql, Timestamp, Tx};
use schemars::JsonSchema;
use serde::Serialize;

use crate::rules::{PeerId, Posting};

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
pub struct LedgerEntry {
    #[serde(skip)]
    id: Id<LedgerEntry>,
    pub at: Timestamp,
    pub family: String,
    /// Positive means that they owe us more.
    pub change: i32,
    pub note: String,
}

impl LedgerEntry {
    pub fn position(&self) -> Before {
        Before(self.at, self.id.uuid())
    }
}

pub fn post(tx: &mut Tx, posting: Posting, now: Timestamp) {
    put(tx, Id::generate(), posting, now);
}

/// In place of any earlier one.
pub fn set_opening(tx: &mut Tx, peer: PeerId, change: i32, now: Timestamp) {
    put(
        tx,
        Id::from_uuid(peer.uuid()),
        Posting { peer, change, note: "Opening balance".into() },
        now,
    );
}

fn put(tx: &mut Tx, id: Id<LedgerEntry>, Posting { peer, change, note }: Posting, now: Timestamp) {
    let upsert = Sql::new(
        "INSERT INTO household_ledger (workspace_id, id, peer_id, at, change, note) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (workspace_id, id) DO UPDATE SET at = $4, change = $5",
    );
    tx.stage(upsert.bind(id).bind(peer).bind(now).bind(change).bind(note));
}

pub async fn openings(tx: &mut Tx) -> Result<Vec<(PeerId, i32)>> {
    tx.all(Sql::new(
        "SELECT peer_id, change FROM household_ledger WHERE workspace_id = $1 AND id = peer_id",
    ))
    .await
}

/// Newest first.
pub async fn lines(tx: &mut Tx, Before(at, id): Before, rows: i64) -> Result<Vec<LedgerEntry>> {
    let query = Sql::new(
        "SELECT l.id, l.at, p.name AS family, l.change, l.note
         FROM household_ledger l JOIN household_peers p ON p.workspace_id = l.workspace_id AND p.id = l.peer_id
         WHERE l.workspace_id = $1 AND (l.at, l.id) < ($2, $3) ORDER BY l.at DESC, l.id DESC LIMIT $4",
    );
    tx.all(query.bind(at).bind(id).bind(rows)).await
}
