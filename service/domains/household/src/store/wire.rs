//! The log of offers, which is also the memory of which have been seen.

use between_protocol::{Message, Offer};
use carryover_kernel::paging::Before;
use carryover_kernel::{Id, Result, Sql, Timestamp, Tx};
use sqlx::types::Json;

use crate::rules::PeerId;

/// Stored, and it is what makes an offer count as seen.
pub const APPLIED: &str = "applied";

#[derive(sqlx::FromRow)]
pub struct Logged {
    pub id: Id<Logged>,
    pub at: Timestamp,
    pub family: String,
    pub is_incoming: bool,
    pub offer: Json<Offer>,
    pub outcome: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Sent,
    Received,
}

/// An offer has one line, which shows its latest attempt. A card or a message is left out of it.
pub fn log(
    tx: &mut Tx,
    peer: PeerId,
    direction: Direction,
    offer: &Offer,
    outcome: String,
    now: Timestamp,
) {
    let mut offer = offer.clone();
    if let Message::FollowUp(_, follow_up) = &mut offer.message {
        follow_up.redact();
    }
    let upsert = Sql::new(
        "INSERT INTO household_wire (workspace_id, peer_id, is_incoming, offer_id, id, at, offer, outcome)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
         ON CONFLICT (workspace_id, peer_id, is_incoming, offer_id) DO UPDATE SET offer = $7, outcome = $8",
    );
    let upsert =
        upsert.bind(peer).bind(direction == Direction::Received).bind(offer.id.to_string());
    tx.stage(upsert.bind(Id::<Logged>::generate()).bind(now).bind(Json(offer)).bind(outcome));
}

pub async fn has_seen(tx: &mut Tx, peer: PeerId, offer: &Offer) -> Result<bool> {
    let count = Sql::new(
        "SELECT count(*) FROM household_wire
         WHERE workspace_id = $1 AND peer_id = $2 AND is_incoming AND offer_id = $3 AND outcome = $4",
    );
    Ok(tx.count(count.bind(peer).bind(offer.id.to_string()).bind(APPLIED)).await? > 0)
}

/// Newest first.
pub async fn list(tx: &mut Tx, Before(at, id): Before, rows: i64) -> Result<Vec<Logged>> {
    let query = Sql::new(
        "SELECT w.id, w.at, p.name AS family, w.is_incoming, w.offer, w.outcome
         FROM household_wire w JOIN household_peers p ON p.workspace_id = w.workspace_id AND p.id = w.peer_id
         WHERE w.workspace_id = $1 AND (w.at, w.id) < ($2, $3) ORDER BY w.at DESC, w.id DESC LIMIT $4",
    );
    tx.all(query.bind(at).bind(id).bind(rows)).await
}
