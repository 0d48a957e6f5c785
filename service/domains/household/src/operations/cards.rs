//! Setting an event's hand-over card, and passing the change on.

use std::sync::Arc;

use carryover_kernel::text::{listed, named};
use carryover_kernel::{Call, Digest, Reply, Result, approvals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cover::store;
use crate::handover::CardInput;
use crate::rules::{EventId, Exchange, Status, in_sentence};
use crate::settings::Options;
use crate::store::events::{self, Event};
use crate::store::negotiations;
use crate::turn::Turn;

#[derive(Deserialize, JsonSchema)]
pub struct NewCard {
    event_id: EventId,
    handover: CardInput,
}

#[derive(Serialize, JsonSchema)]
pub struct CardSaved {
    event_id: EventId,
    /// Families that have agreed to take it, and get the new card.
    sent_to: Vec<String>,
    /// Families whose server cannot take it, and guests, whose link shows it with no alert.
    tell_by_hand: Vec<String>,
}

pub async fn set_handover(
    call: &mut Call,
    (NewCard { event_id, handover }, options): (NewCard, Arc<Options>),
) -> Result<Reply<CardSaved>> {
    call.lock_workspace().await?;
    let card = handover.into_card()?;
    let event = Event {
        handover: card.clone().map(Arc::new),
        ..events::get(&mut call.tx, event_id).await?
    };
    events::save(&mut call.tx, &event);

    let mut saved = CardSaved { event_id, sent_to: Vec::new(), tell_by_hand: Vec::new() };
    for mut negotiation in negotiations::about_event(&mut call.tx, event_id, call.now).await? {
        let mut turn = Turn::resume(&mut call.tx, &options, &negotiation, None, call.now).await?;
        if negotiation.revise_card(card.clone(), &mut turn.world) {
            // It goes out with no further yes, so only someone who could have given that yes may change it.
            let digest = Digest::of(serde_json::json!(card).to_string());
            approvals::give(call, event_id, digest, &format!("/household/events/{event_id}"))?;
            let is_sent = negotiation.chosen().is_some_and(Exchange::is_sending_card);
            let whom = if is_sent { &mut saved.sent_to } else { &mut saved.tell_by_hand };
            let partner = negotiation.partner().filter(|_| negotiation.status == Status::Agreed);
            whom.extend(partner.map(str::to_owned));
        }
        store(call, turn, &mut negotiation).await?;
    }
    let clause =
        |names: &[String], words: &str| match listed(names.iter().map(|name| in_sentence(name))) {
            nobody if nobody.is_empty() => nobody,
            names => format!("; {words} {names}"),
        };
    let summary = format!(
        "{} the hand-over card for {}{}{}.",
        if card.is_some() { "Saved" } else { "Removed" },
        named(event.series.title(), event.sample),
        clause(&saved.sent_to, "the change goes to"),
        clause(&saved.tell_by_hand, "please pass the change on yourself to")
    );
    call.done(summary, saved)
}
