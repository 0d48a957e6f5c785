//! The job that empties one thread's outbox, an offer at a time.

use std::sync::Arc;
use std::time::Duration;

use between_protocol::{KEY_ID_HEADER, Offer, PATH, SIGNATURE_HEADER, SigningKey};
use carryover_kernel::jobs::JobContext;
use carryover_kernel::outgoing::{Answer, Limits};
use carryover_kernel::{Kernel, Result, UnitOfWork};
use serde::Deserialize;

use super::receiver::{Verdict, receive};
use crate::jobs::COURIER;
use crate::rules::{Delivery, Exchange, ExchangeId, Negotiation};
use crate::settings::Options;
use crate::store::wire::{self, Direction};
use crate::store::{home, negotiations, peers};
use crate::turn::Turn;

pub const LIMITS: Limits = Limits { patience: Duration::from_secs(5), most_bytes: 4_096 };

pub async fn carry(context: JobContext, options: Arc<Options>) -> Result<()> {
    let Some((mut work, _, exchange)) = open(&context).await? else { return Ok(()) };
    let Some(offer) = exchange.next_to_send(work.now()) else { return Ok(()) };
    let key = home::signing_key(&mut work.tx, &context.kernel.vault).await?;
    let url = peers::all(&mut work.tx)
        .await?
        .into_iter()
        .find(|peer| peer.id == exchange.peer)
        .and_then(|peer| peer.url);
    drop(work);

    let delivery = match (key, url) {
        (Some(key), Some(host)) => post(&context.kernel, &offer, &key, &host).await,
        (Some(key), None) => {
            context.in_turn(deliver_here(&context.kernel, &options, &offer, &key)).await
        }
        (None, _) => Delivery::Unknown("this household's key is lost".into()),
    };

    let Some((mut work, mut negotiation, exchange)) = open(&context).await? else { return Ok(()) };
    // Another run has settled this offer meanwhile, and the job is now the next one's.
    if exchange.outbox.front().is_none_or(|first| first.offer.id != offer.id) {
        return Ok(());
    }
    let now = work.now();
    let outcome = match &delivery {
        Delivery::Acknowledged => "acknowledged".into(),
        Delivery::Refused(refusal) => refusal.to_string(),
        Delivery::Unknown(cause) => cause.clone(),
    };
    wire::log(&mut work.tx, exchange.peer, Direction::Sent, &offer, outcome, now);
    let mut turn = Turn::resume(&mut work.tx, &options, &negotiation, None, now).await?;
    negotiation.delivered(exchange.id, &offer.id, &delivery, &mut turn.world);
    turn.commit(work, &mut negotiation).await
}

/// Ends the job if there is nothing left to carry.
async fn open(context: &JobContext) -> Result<Option<(UnitOfWork, Negotiation, Exchange)>> {
    let (id, mut work): (ExchangeId, _) = (context.subject(), context.open().await?);
    work.tx.lock_workspace().await?;
    let negotiation = negotiations::of_exchange(&mut work.tx, id).await?;
    let mut exchanges = negotiation.iter().flat_map(|negotiation| &negotiation.exchanges);
    let exchange =
        exchanges.find(|exchange| exchange.id == id && !exchange.outbox.is_empty()).cloned();
    if let Some((negotiation, exchange)) = negotiation.zip(exchange) {
        return Ok(Some((work, negotiation, exchange)));
    }
    COURIER.end(&mut work.tx, id);
    work.commit().await.map(|()| None)
}

/// To a household of this host.
pub async fn deliver_here(
    kernel: &Arc<Kernel>,
    options: &Options,
    offer: &Offer,
    key: &SigningKey,
) -> Delivery {
    let body = offer.to_body();
    match receive(kernel, options, &body, Some(offer.from.as_str()), Some(&key.sign(&body))).await {
        Ok(Verdict::Applied | Verdict::Duplicate) => Delivery::Acknowledged,
        Ok(Verdict::Refused(refusal)) => Delivery::Refused(refusal),
        Ok(Verdict::TooMany) | Err(_) => {
            Delivery::Unknown("it could not be taken in just now".into())
        }
    }
}

pub async fn post(kernel: &Kernel, offer: &Offer, key: &SigningKey, host: &str) -> Delivery {
    let (body, outgoing) = (offer.to_body(), &kernel.outgoing);
    let (sender, signature) = (offer.from.as_str(), key.sign(&body));
    let url = match outgoing.check(&format!("{host}{PATH}")) {
        Ok(url) => url,
        Err(problem) => return Delivery::Unknown(format!("their address {problem}")),
    };
    let headers = [
        ("content-type", "application/json"),
        (KEY_ID_HEADER, sender),
        (SIGNATURE_HEADER, &signature),
    ];
    match outgoing.post(&url, &headers, body, LIMITS).await {
        Ok(answer) => delivery_of(&answer),
        Err(failure) => Delivery::Unknown(failure.to_string()),
    }
}

/// A 200 from something that does not speak the protocol, such as a parked domain, acknowledges nothing.
fn delivery_of(Answer { status, body }: &Answer) -> Delivery {
    #[derive(Default, Deserialize)]
    struct Reply {
        ok: Option<bool>,
        error: Option<between_protocol::Refusal>,
    }
    match (status, serde_json::from_slice(body).unwrap_or_default()) {
        (200, Reply { ok: Some(true), .. }) => Delivery::Acknowledged,
        (400 | 413, Reply { error: Some(refusal), .. }) => Delivery::Refused(refusal),
        _ => Delivery::Unknown(format!(
            "their server gave an answer that is not the protocol's, with status {status}"
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_protocols_own_answers_settle_an_offer() {
        let of = |status, body: &str| delivery_of(&Answer { status, body: body.into() });
        assert_eq!(of(200, r#"{"ok":true,"duplicate":true}"#), Delivery::Acknowledged);
        assert_eq!(
            of(400, r#"{"error":"stale_ref"}"#),
            Delivery::Refused(between_protocol::Refusal::StaleRef)
        );
        for (status, body) in [
            (200, "<html>"),
            (200, "{}"),
            (202, r#"{"ok":true}"#),
            (400, r#"{"error":"new"}"#),
            (502, r#"{"error":"expired"}"#),
        ] {
            assert!(matches!(of(status, body), Delivery::Unknown(_)), "{status} {body}");
        }
    }
}
