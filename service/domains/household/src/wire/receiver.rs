//! `POST /peer/offers`: the protocol's checks, in the protocol's order.

use std::sync::Arc;

use between_protocol::{
    Envelope, KEY_ID_HEADER, MOST_BYTES, Message, Offer, PATH, Refusal, SIGNATURE_HEADER,
};
use carryover_kernel::{Author, Kernel, Result, UnitOfWork};
use carryover_view::endpoint::{Endpoint, Request, Response};
use chrono::TimeDelta;
use serde_json::json;

use crate::rules::{Negotiation, Peer};
use crate::store::wire::{self, APPLIED, Direction};
use crate::store::{home, negotiations, peers};
use crate::turn::{NEGOTIATOR, Turn};

/// Those past the first 20 are only declined, but each still takes rows.
const THREADS_STORED_A_DAY: usize = 200;

pub const OFFERS: Endpoint = Endpoint {
    path: PATH,
    takes_bytes: Some(MOST_BYTES),
    answer: |kernel, request| Box::pin(answer(kernel, request)),
};

pub enum Verdict {
    Applied,
    Duplicate,
    Refused(Refusal),
    TooMany,
}

async fn answer(kernel: Arc<Kernel>, Request { headers, body, .. }: Request) -> Result<Response> {
    let header = |name| headers.get(name).map(String::as_str);
    let (status, body) =
        match receive(&kernel, &body, header(KEY_ID_HEADER), header(SIGNATURE_HEADER)).await? {
            Verdict::Applied => (200, json!({ "ok": true })),
            Verdict::Duplicate => (200, json!({ "ok": true, "duplicate": true })),
            Verdict::Refused(refusal) => (refusal.status(), json!({ "error": refusal })),
            Verdict::TooMany => (429, json!({ "error": "rate_limited" })),
        };
    Ok(Response { status, media_type: "application/json", body: body.to_string() })
}

pub async fn receive(
    kernel: &Arc<Kernel>,
    body: &[u8],
    key_id: Option<&str>,
    signature: Option<&str>,
) -> Result<Verdict> {
    const STRANGER: Verdict = Verdict::Refused(Refusal::UnknownSender);
    let envelope = match Envelope::read(body, key_id, signature) {
        Ok(envelope) => envelope,
        Err(refusal) => return Ok(Verdict::Refused(refusal)),
    };
    let Some(workspace) = home::workspace_of(&envelope.recipient) else { return Ok(STRANGER) };
    let mut work =
        UnitOfWork::open(kernel, workspace, "receive_offer", Author::timer(NEGOTIATOR.actor))
            .await?;
    let is_here = home::find(&mut work.tx)
        .await?
        .is_some_and(|home| home.wire_id.as_str() == envelope.recipient);
    let peer = peers::all(&mut work.tx)
        .await?
        .into_iter()
        .find(|peer| peer.wire_id.as_str() == envelope.sender);
    let Some((key, peer)) =
        peer.filter(|_| is_here).and_then(|peer| Some((peer.public_key.parse().ok()?, peer)))
    else {
        return Ok(STRANGER);
    };
    let offer = match envelope.open(&key) {
        Ok(offer) => offer,
        Err(_) if peer.is_removed => return Ok(STRANGER),
        Err(refusal) => return Ok(Verdict::Refused(refusal)),
    };

    work.tx.lock_workspace().await?;
    if wire::has_seen(&mut work.tx, peer.id, &offer).await? {
        return Ok(Verdict::Duplicate);
    }
    let known = negotiations::of_thread(&mut work.tx, &offer.thread).await?;
    // A family that was removed may finish its threads, or it could be left confirming for ever.
    if peer.is_removed && known.is_none() {
        return Ok(STRANGER);
    }
    apply(kernel, work, &peer, &offer, known).await
}

async fn apply(
    kernel: &Kernel,
    mut work: UnitOfWork,
    peer: &Peer,
    offer: &Offer,
    known: Option<Negotiation>,
) -> Result<Verdict> {
    let (now, equipment) = (work.now(), &kernel.equipment);
    let threads_today =
        negotiations::threads_opened_by(&mut work.tx, peer.id, now - TimeDelta::days(1)).await?;
    if matches!(offer.message, Message::Request(_)) && threads_today >= THREADS_STORED_A_DAY {
        return Ok(Verdict::TooMany);
    }
    let mut turn = match &known {
        Some(negotiation) => {
            Turn::resume(&mut work.tx, equipment, negotiation, Some(offer), now).await?
        }
        None => {
            Turn::begin(&mut work.tx, equipment, &Negotiation::windows_of_request(offer, now), now)
                .await?
        }
    };
    let applied = offer.check_time(now).and_then(|()| match known {
        Some(mut negotiation) => negotiation.receive(offer, &mut turn.world).map(|()| negotiation),
        None => Negotiation::asked_by(peer, offer, threads_today, &mut turn.world),
    });
    let outcome = applied.as_ref().map_or_else(Refusal::to_string, |_| APPLIED.into());
    wire::log(&mut work.tx, peer.id, Direction::Received, offer, outcome, now);
    match applied {
        Ok(mut negotiation) => {
            let negotiator = std::mem::replace(&mut work.author, Author::peer(&peer.name));
            work.record(turn.news(negotiation.id));
            work.author = negotiator;
            turn.commit(work, &mut negotiation).await.map(|()| Verdict::Applied)
        }
        Err(refusal) => work.commit().await.map(|()| Verdict::Refused(refusal)),
    }
}
