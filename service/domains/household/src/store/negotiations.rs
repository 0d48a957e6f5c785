//! Negotiations, and the ways to find one.

use between_protocol::Name;
use carryover_kernel::paging::Before;
use carryover_kernel::{Key, Named, Refusal, Result, Sql, Timestamp, Tx, approvals, history};
use chrono::TimeDelta;
use sqlx::types::Json;

use crate::rules::{
    Booking, Deal, EventId, Exchange, ExchangeId, Negotiation, NegotiationId, PeerId, ProposalId,
    Side,
};

macro_rules! select_state_where {
    ($rest:literal) => {
        concat!("SELECT state FROM household_negotiations WHERE workspace_id = $1 AND ", $rest)
    };
}

async fn all(tx: &mut Tx, query: Sql) -> Result<Vec<Negotiation>> {
    let rows: Vec<Json<Negotiation>> = tx.values(query).await?;
    Ok(rows.into_iter().map(|Json(negotiation)| negotiation).collect())
}

async fn one(tx: &mut Tx, query: Sql) -> Result<Option<Negotiation>> {
    Ok(all(tx, query).await?.pop())
}

pub async fn find(tx: &mut Tx, id: NegotiationId) -> Result<Option<Negotiation>> {
    one(tx, Sql::new(select_state_where!("id = $2")).bind(id)).await
}

pub async fn get(tx: &mut Tx, id: NegotiationId) -> Result<Negotiation> {
    find(tx, id).await?.ok_or_else(|| Refusal::not_found("negotiation"))
}

pub async fn of_proposal(tx: &mut Tx, id: ProposalId) -> Result<Negotiation> {
    let query = select_state_where!(
        "id = (SELECT negotiation_id FROM household_proposals WHERE workspace_id = $1 AND id = $2)"
    );
    one(tx, Sql::new(query).bind(id)).await?.ok_or_else(|| Refusal::not_found("proposal"))
}

pub async fn of_exchange(tx: &mut Tx, id: ExchangeId) -> Result<Option<Negotiation>> {
    let query = select_state_where!(
        "id = (SELECT negotiation_id FROM household_threads WHERE workspace_id = $1 AND id = $2)"
    );
    one(tx, Sql::new(query).bind(id)).await
}

pub async fn of_thread(tx: &mut Tx, name: &Name) -> Result<Option<Negotiation>> {
    let query = select_state_where!(
        "id = (SELECT negotiation_id FROM household_threads WHERE workspace_id = $1 AND name = $2)"
    );
    one(tx, Sql::new(query).bind(name.to_string())).await
}

pub async fn of_link(tx: &mut Tx, key: &Key) -> Result<Option<Negotiation>> {
    one(tx, Sql::new(select_state_where!("link_hash = $2")).bind(key.hash())).await
}

/// Those in which another family takes that event or might, and that have a run still to end.
pub async fn about_event(tx: &mut Tx, event: EventId, now: Timestamp) -> Result<Vec<Negotiation>> {
    let query = select_state_where!(
        "ends_at > $3 AND status NOT IN ('declined', 'expired', 'cancelled') AND state #>> '{event,id}' = $2 ORDER BY id"
    );
    all(tx, Sql::new(query).bind(event.to_string()).bind(now)).await
}

/// All whose runs are not over.
pub async fn unfinished(tx: &mut Tx, now: Timestamp) -> Result<Vec<Negotiation>> {
    all(tx, Sql::new(select_state_where!("ends_at > $2 ORDER BY id")).bind(now)).await
}

/// Those that can still have news, bar requests that never troubled the family. Last changed first.
pub async fn current(tx: &mut Tx, now: Timestamp) -> Result<Vec<Negotiation>> {
    /// A message may come a week after the last run, and is news for a day.
    const NEWS_ENDS_AFTER: TimeDelta = TimeDelta::days(8);
    let query = select_state_where!(
        "ends_at > $2 AND (NOT is_quiet OR state -> 'wants_cancel' = 'true')
         ORDER BY touched_at DESC, status = 'cancelled', id"
    );
    all(tx, Sql::new(query).bind(now - NEWS_ENDS_AFTER)).await
}

/// Proposals, then what is under way, then the latest news. Those that never troubled the family, or
/// that it has given up on, come last.
pub async fn most_pressing(tx: &mut Tx, rows: i64) -> Result<Vec<Negotiation>> {
    let query = select_state_where!(
        "true ORDER BY CASE WHEN status = 'proposal_ready' THEN starts_at END, is_quiet,
                       status NOT IN ('negotiating', 'awaiting_other_family', 'confirming'), touched_at DESC
         LIMIT $2"
    );
    all(tx, Sql::new(query).bind(rows)).await
}

macro_rules! of_needing_us {
    ($what:literal) => {
        concat!(
            "SELECT ",
            $what,
            " FROM household_negotiations WHERE workspace_id = $1 AND ends_at > $2
              AND (status = 'proposal_ready' OR state -> 'must_contact_family' = 'true')"
        )
    };
}

pub const COUNT_NEEDING_US: &str = of_needing_us!("count(*)");

/// Those with a proposal for this family, or a family to contact, each with when it came.
pub async fn needing_us(
    tx: &mut Tx,
    now: Timestamp,
) -> Result<Vec<(Timestamp, Json<Negotiation>)>> {
    tx.all(Sql::new(of_needing_us!("touched_at, state")).bind(now)).await
}

macro_rules! of_live {
    ($what:literal, $rest:literal) => {
        concat!(
            "SELECT ", $what, " FROM household_negotiations WHERE workspace_id = $1 AND NOT is_quiet AND ends_at > $2
             AND status IN ('negotiating', 'awaiting_other_family', 'confirming', 'no_help_found')", $rest
        )
    };
}

pub const COUNT_LIVE: &str = of_live!("count(*)", "");

/// Those that wait for another family, or for help that may still come. Last touched first.
pub async fn live(
    tx: &mut Tx,
    now: Timestamp,
    rows: i64,
) -> Result<Vec<(Timestamp, Json<Negotiation>)>> {
    let query = of_live!("touched_at, state", " ORDER BY touched_at DESC LIMIT $3");
    tx.all(Sql::new(query).bind(now).bind(rows)).await
}

/// Last touched first.
pub async fn list(
    tx: &mut Tx,
    Before(at, id): Before,
    rows: i64,
) -> Result<Vec<(Timestamp, Negotiation)>> {
    let query = Sql::new(
        "SELECT touched_at, state FROM household_negotiations
         WHERE workspace_id = $1 AND (touched_at, id) < ($2, $3) ORDER BY touched_at DESC, id DESC LIMIT $4",
    );
    let rows: Vec<(Timestamp, Json<Negotiation>)> =
        tx.all(query.bind(at).bind(id).bind(rows)).await?;
    Ok(rows.into_iter().map(|(at, Json(negotiation))| (at, negotiation)).collect())
}

/// Those that hold a run, or have agreed one, and are not over.
pub const COUNT_BOOKED: &str = "SELECT count(*) FROM household_negotiations
    WHERE workspace_id = $1 AND ends_at > $2 AND binding IS NOT NULL";

/// The runs that are held or agreed in that stretch of time, the soonest first.
pub async fn bookings(tx: &mut Tx, from: Timestamp, to: Timestamp) -> Result<Vec<Booking>> {
    let query = Sql::new(
        "SELECT binding FROM household_negotiations
         WHERE workspace_id = $1 AND ends_at > $2 AND starts_at < $3 AND binding IS NOT NULL ORDER BY starts_at, id",
    );
    let deals: Vec<Json<Deal>> = tx.values(query.bind(from).bind(to)).await?;
    let mut bookings: Vec<_> = deals.iter().flat_map(|deal| deal.bookings()).collect();
    bookings.retain(|booking| booking.slot.overlaps(from, to));
    bookings.sort_by_key(|booking| booking.slot.when);
    Ok(bookings)
}

pub async fn threads_opened_by(tx: &mut Tx, peer: PeerId, since: Timestamp) -> Result<usize> {
    let count = "SELECT count(*) FROM household_threads WHERE workspace_id = $1 AND opened_by = $2 AND opened_at > $3";
    tx.count(Sql::new(count).bind(peer).bind(since)).await
}

pub fn save(tx: &mut Tx, negotiation: &Negotiation, now: Timestamp) {
    let Negotiation { id, side, status, ask, event, proposal, .. } = negotiation;
    let give = proposal.as_ref().and_then(|proposal| proposal.terms.give.as_ref());
    let starts_at =
        give.iter().map(|give| give.first().when).fold(ask.first().when, Timestamp::min);
    let ends_at = give.iter().map(|give| give.last().end()).fold(ask.last().end(), Timestamp::max);
    let asked_for = event.as_ref().filter(|_| *side == Side::Asking).map(|event| event.id);
    let is_quiet = (*side == Side::Helping && proposal.is_none()) || negotiation.wants_cancel;
    let upsert = Sql::new(
        "INSERT INTO household_negotiations (workspace_id, id, status, asked_for, starts_at, ends_at, binding,
                                             is_quiet, state, touched_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
         ON CONFLICT (workspace_id, id) DO UPDATE
         SET status = $3, starts_at = $5, ends_at = $6, binding = $7, is_quiet = $8, state = $9,
             touched_at = CASE WHEN household_negotiations.status = $3 THEN household_negotiations.touched_at ELSE $10 END",
    );
    let upsert =
        upsert.bind(*id).bind(Named(*status)).bind(asked_for).bind(starts_at).bind(ends_at);
    let upsert = upsert.bind(negotiation.binding().map(Json)).bind(is_quiet);
    tx.stage(upsert.bind(Json(negotiation.clone())).bind(now));
}

/// Any earlier link stops working.
pub async fn set_link(tx: &mut Tx, id: NegotiationId, key: Option<&Key>) -> Result<()> {
    let update =
        "UPDATE household_negotiations SET link_hash = $3 WHERE workspace_id = $1 AND id = $2";
    tx.flush().await?;
    tx.execute(Sql::new(update).bind(id).bind(key.map(Key::hash))).await
}

pub async fn has_link(tx: &mut Tx, id: NegotiationId) -> Result<bool> {
    let count = "SELECT count(*) FROM household_negotiations WHERE workspace_id = $1 AND id = $2 AND link_hash IS NOT NULL";
    Ok(tx.count(Sql::new(count).bind(id)).await? > 0)
}

pub fn insert_thread(tx: &mut Tx, negotiation: &Negotiation, exchange: &Exchange, now: Timestamp) {
    let insert = Sql::new(
        "INSERT INTO household_threads (workspace_id, id, name, negotiation_id, opened_by, opened_at)
         VALUES ($1, $2, $3, $4, $5, $6)",
    );
    let opened_by = (negotiation.side == Side::Helping).then_some(exchange.peer);
    tx.stage(
        insert
            .bind(exchange.id)
            .bind(exchange.thread.id().to_string())
            .bind(negotiation.id)
            .bind(opened_by)
            .bind(now),
    );
}

pub fn insert_proposal(tx: &mut Tx, negotiation: NegotiationId, proposal: ProposalId) {
    let insert =
        "INSERT INTO household_proposals (workspace_id, id, negotiation_id) VALUES ($1, $2, $3)";
    tx.stage(Sql::new(insert).bind(proposal).bind(negotiation));
}

/// Deletes what the kernel holds about them. Their rows go with the household.
pub async fn forget_all(tx: &mut Tx) -> Result<()> {
    for id in tx
        .values::<NegotiationId>(Sql::new(
            "SELECT id FROM household_negotiations WHERE workspace_id = $1",
        ))
        .await?
    {
        history::forget(tx, id);
    }
    for id in tx
        .values::<ProposalId>(Sql::new(
            "SELECT id FROM household_proposals WHERE workspace_id = $1",
        ))
        .await?
    {
        approvals::forget(tx, id);
    }
    Ok(())
}
