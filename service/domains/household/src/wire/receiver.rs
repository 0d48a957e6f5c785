//! `POST /peer/offers`: the protocol's checks, in the protocol's order.

use std::sync::Arc;

use between_protocol::{
    Envelope, KEY_ID_HEADER, MOST_BYTES, Message, Offer, PATH, Refusal, SIGNATURE_HEADER, VERSIONS,
    Version,
};
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::{Author, Kernel, Result, Timestamp, Tx, UnitOfWork, WorkspaceId};
use carryover_view::endpoint::{Endpoint, Request, Response};
use chrono::TimeDelta;
use serde_json::json;

use super::versions;
use crate::jobs::NEGOTIATOR;
use crate::rules::{Negotiation, Peer};
use crate::settings::Options;
use crate::store::wire::{self, APPLIED, Direction};
use crate::store::{home, negotiations, peers};
use crate::turn::Turn;

/// Those past the first 20 are only declined, but each still takes rows.
const THREADS_STORED_A_DAY: usize = 200;

pub fn endpoint(options: Arc<Options>) -> Endpoint {
    Endpoint::at(PATH, Some(MOST_BYTES), move |kernel, request| {
        answer(kernel, Arc::clone(&options), request)
    })
}

pub enum Verdict {
    Applied,
    Duplicate,
    Refused(Refusal),
    TooMany,
}

async fn answer(
    kernel: Arc<Kernel>,
    options: Arc<Options>,
    Request { headers, body, .. }: Request,
) -> Result<Response> {
    let header = |name| headers.get(name).map(String::as_str);
    let (status, body) =
        match receive(&kernel, &options, &body, header(KEY_ID_HEADER), header(SIGNATURE_HEADER))
            .await?
        {
            Verdict::Applied => (200, json!({ "ok": true })),
            Verdict::Duplicate => (200, json!({ "ok": true, "duplicate": true })),
            Verdict::Refused(refusal) => (refusal.status(), json!({ "error": refusal })),
            Verdict::TooMany => (429, json!({ "error": "rate_limited" })),
        };
    Ok(Response { status, media_type: "application/json", body: body.to_string() })
}

/// An envelope, and the workspace that it is addressed to.
struct Signed<'a>(Envelope<'a>, WorkspaceId);

enum Rejection {
    Protocol(Refusal),
    Fault(carryover_kernel::Refusal),
}

impl From<carryover_kernel::Refusal> for Rejection {
    fn from(fault: carryover_kernel::Refusal) -> Self {
        Self::Fault(fault)
    }
}

impl Proof<Rejection> for Signed<'_> {
    type Verified = (Peer, Offer);

    fn workspace(&self) -> WorkspaceId {
        self.1
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<(Peer, Offer), Rejection> {
        const STRANGER: Rejection = Rejection::Protocol(Refusal::UnknownSender);
        let envelope = &self.0;
        home::find(tx)
            .await?
            .filter(|home| home.wire_id.as_str() == envelope.recipient)
            .ok_or(STRANGER)?;
        let mut peers = peers::all(tx).await?.into_iter();
        let peer = peers.find(|peer| peer.wire_id.as_str() == envelope.sender).ok_or(STRANGER)?;
        match envelope.open(&peer.public_key.parse().map_err(|_| STRANGER)?) {
            Ok(offer) => Ok((peer, offer)),
            Err(_) if peer.is_removed => Err(STRANGER),
            Err(refusal) => Err(Rejection::Protocol(refusal)),
        }
    }
}

pub async fn receive(
    kernel: &Arc<Kernel>,
    options: &Options,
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
    let (signed, author) = (Signed(envelope, workspace), Author::timer(NEGOTIATOR.actor));
    let (mut work, (mut peer, offer)) =
        match guest::write(kernel, &signed, "receive_offer", author).await {
            Ok(admitted) => admitted,
            Err(Rejection::Protocol(refusal)) => return Ok(Verdict::Refused(refusal)),
            Err(Rejection::Fault(fault)) => return Err(fault),
        };
    if wire::has_seen(&mut work.tx, peer.id, &offer).await? {
        return Ok(Verdict::Duplicate);
    }
    let known = negotiations::of_thread(&mut work.tx, &offer.thread).await?;
    // A family that was removed may finish its threads, or it could be left confirming for ever.
    if peer.is_removed && known.is_none() {
        return Ok(STRANGER);
    }
    // Whoever writes a version can read it.
    if offer.message.version() == Version::Cover && !peer.is_removed {
        versions::learn(&mut work, &mut peer, &VERSIONS);
    }
    apply(options, work, &peer, &offer, known).await
}

async fn apply(
    options: &Options,
    mut work: UnitOfWork,
    peer: &Peer,
    offer: &Offer,
    known: Option<Negotiation>,
) -> Result<Verdict> {
    let now = work.now();
    let threads_today =
        negotiations::threads_opened_by(&mut work.tx, peer.id, now - TimeDelta::days(1)).await?;
    if matches!(offer.message, Message::Request(_)) && threads_today >= THREADS_STORED_A_DAY {
        return Ok(Verdict::TooMany);
    }
    let mut turn = match &known {
        Some(negotiation) => {
            Turn::resume(&mut work.tx, options, negotiation, Some(offer), now).await?
        }
        None => {
            Turn::begin(&mut work.tx, options, &Negotiation::windows_of_request(offer, now), now)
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
