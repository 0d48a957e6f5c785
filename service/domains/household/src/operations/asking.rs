//! Asking for cover: of the trusted families, or of one guest by a link.

use std::sync::Arc;

use between_protocol::Runs;
use carryover_kernel::text::{listed, match_key, one_line, quoted, sample_label};
use carryover_kernel::{Call, Key, Refusal, Reply, Result, Text, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cover::{end, reply, store};
use super::occasion::Occasion;
use super::typed::Typed;
use crate::link::Link;
use crate::results::NegotiationView;
use crate::rules::{
    Entry, EventId, Negotiation, NegotiationId, Peer, PeerId, Side, Status, in_sentence,
};
use crate::sample;
use crate::settings::Options;
use crate::store::negotiations;
use crate::turn::Turn;

const MOST_OPEN_LINKS: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct FindHelp {
    /// Words from the event's title, such as "soccer".
    activity: Text<200>,
    /// YYYY-MM-DD, in the household's time zone.
    date: Typed,
    /// Its start, such as 16:00, to pick among several.
    time: Option<Typed>,
    /// From list_calendar or candidates. It outranks activity.
    event_id: Option<EventId>,
    /// YYYY-MM-DD. Asks for every occurrence from date up to and including this day.
    repeat_until: Option<Typed>,
    /// Their names or peer_ids, to ask only those.
    families: Option<Vec<Text<60>>>,
}

pub async fn find_help(
    call: &mut Call,
    (input, options): (FindHelp, Arc<Options>),
) -> Result<Reply<NegotiationView>> {
    let FindHelp { activity, date, time, event_id, repeat_until, families } = &input;
    let (time, repeat_until) = (time.as_ref(), repeat_until.as_ref());
    let occasion = Occasion { activity, date, time, event_id: *event_id, repeat_until };
    let (mut turn, first, mut entries) = occasion.find(call, &options).await?;
    let families = chosen(&turn.world.peers, families.as_deref().unwrap_or_default())?;

    let bookings = &turn.world.diary.bookings;
    entries.retain(|entry| !bookings.iter().any(|booking| booking.covers(entry)));
    if let Some(booking) = bookings.iter().find(|booking| booking.covers(&first)) {
        let mut cover = negotiations::get(&mut call.tx, booking.negotiation_id).await?;
        if entries.iter().all(|entry| cover.ask.has_start(entry.occurrence.start)) {
            let is_waiting =
                (cover.side, cover.status) == (Side::Asking, Status::AwaitingOtherFamily);
            if !is_waiting || input.families.is_none() {
                return reply(call, &cover, Vec::new()).await;
            }
            let mut its_turn = Turn::resume(&mut call.tx, &options, &cover, None, call.now).await?;
            cover.invite(&families, &mut its_turn.world);
            return end(call, its_turn, cover).await;
        }
    }
    let mut negotiation = Negotiation::wanting(&entries, &mut turn.world)?;
    for mut earlier in negotiations::about_event(&mut call.tx, first.event_id, call.now).await? {
        let is_replaceable =
            earlier.side == Side::Asking && earlier.guest.is_none() && earlier.binding().is_none();
        if !is_replaceable || !negotiation.ask.includes(&earlier.ask) {
            continue;
        }
        let mut its_turn = Turn::resume(&mut call.tx, &options, &earlier, None, call.now).await?;
        if earlier.ask == negotiation.ask && earlier.status != Status::NoHelpFound {
            // A repeat that names nobody must not widen a request that was kept to a few.
            if input.families.is_some() {
                earlier.invite(&families, &mut its_turn.world);
            }
            return end(call, its_turn, earlier).await;
        }
        // Its threads are closed, or a late answer to it could become a second proposal.
        earlier.cancel(false, &mut its_turn.world)?;
        store(call, its_turn, &mut earlier).await?;
    }
    if turn.household.sample {
        sample::share_time_zone(call, &turn.world.peers).await?;
    }
    negotiation.invite(&families, &mut turn.world);
    end(call, turn, negotiation).await
}

/// With none named, all that are trusted.
fn chosen(peers: &[Peer], named: &[Text<60>]) -> Result<Vec<PeerId>> {
    let trusted = Negotiation::order_of_asking(peers);
    if named.is_empty() {
        return Ok(trusted.iter().map(|peer| peer.id).collect());
    }
    let key = |name: &str| match_key(name.to_lowercase().trim_start_matches("the "));
    let find = |(index, name): (usize, &Text<60>)| {
        let is_it = |peer: &&&Peer| peer.id.to_string() == **name || key(&peer.name) == key(name);
        let problem = match trusted.iter().filter(is_it).collect::<Vec<_>>()[..] {
            [only] => return Ok(only.id),
            [] if trusted.is_empty() => "is not a trusted family, and there are none yet".into(),
            [] => format!(
                "is not a trusted family; those are {}",
                listed(trusted.iter().map(|peer| quoted(&peer.name)))
            ),
            _ => "is the name of several families; give its peer_id from ledger".into(),
        };
        Err(Refusal::invalid(&format!("families[{index}]"), problem))
    };
    named.iter().enumerate().map(find).collect()
}

#[derive(Deserialize, JsonSchema)]
pub struct AskGuest {
    event_id: EventId,
    /// YYYY-MM-DD, in the household's time zone.
    date: Typed,
    /// Whom it is for, such as "Grandma". They see it.
    name: Text<60>,
    /// YYYY-MM-DD. Asks for every occurrence from date up to and including this day.
    repeat_until: Option<Typed>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MadeLink {
    /// For the person to send by any messenger. Shown once, so a replay leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    negotiation_id: NegotiationId,
    /// When it stops working, unless it has a yes by then.
    expires: Timestamp,
}

pub async fn create_link(
    call: &mut Call,
    (input, options): (AskGuest, Arc<Options>),
) -> Result<Reply<MadeLink>> {
    let AskGuest { event_id, date, name, repeat_until } = &input;
    let (name, repeat_until) = (one_line(name), repeat_until.as_ref());
    let occasion =
        Occasion { activity: "", date, time: None, event_id: Some(*event_id), repeat_until };
    let (mut turn, first, mut entries) = occasion.find(call, &options).await?;
    let cover_of = |entry: &Entry| {
        turn.world.diary.bookings.iter().find(|it| it.is_agreed && it.covers(entry))
    };
    entries.retain(|entry| cover_of(entry).is_none());
    if let Some(cover) = cover_of(&first).filter(|_| entries.is_empty()) {
        let message = format!("That run is already covered by {}.", in_sentence(&cover.family));
        return Err(Refusal::conflict("already_covered", message)
            .with("negotiation_id", cover.negotiation_id));
    }
    let negotiation = Negotiation::wanting(&entries, &mut turn.world)?;

    let mut open = negotiations::about_event(&mut call.tx, *event_id, call.now).await?;
    open.retain(|each| each.guest.is_some() && !each.is_settled());
    let is_full = open.len() >= MOST_OPEN_LINKS;
    match open.into_iter().find(|each| asks_the_same(each, &name, &negotiation.ask)) {
        Some(earlier) => {
            let turn = Turn::resume(&mut call.tx, &options, &earlier, None, call.now).await?;
            issue(call, turn, earlier, name).await
        }
        None if is_full => Err(Refusal::limit_reached(
            MOST_OPEN_LINKS,
            "An event can have 20 links that wait for an answer. Revoke one first.",
        )),
        None => issue(call, turn, negotiation, name).await,
    }
}

fn asks_the_same(negotiation: &Negotiation, name: &str, ask: &Runs) -> bool {
    negotiation.ask == *ask && negotiation.partner().map(match_key) == Some(match_key(name))
}

#[derive(Deserialize, JsonSchema)]
pub struct WhichLink {
    negotiation_id: NegotiationId,
}

pub async fn renew_link(
    call: &mut Call,
    (which, options): (WhichLink, Arc<Options>),
) -> Result<Reply<MadeLink>> {
    let (turn, negotiation, name) = which.resume(call, &options).await?;
    if negotiation.status.is_over() {
        return Err(Refusal::conflict(
            "too_late",
            "That request has ended. Make a link for a new one.",
        ));
    }
    issue(call, turn, negotiation, name).await
}

pub async fn revoke_link(
    call: &mut Call,
    (which, options): (WhichLink, Arc<Options>),
) -> Result<Reply<NegotiationView>> {
    let (mut turn, mut negotiation, _) = which.resume(call, &options).await?;
    negotiation.dismiss_guest(&mut turn.world)?;
    negotiations::set_link(&mut call.tx, negotiation.id, None).await?;
    end(call, turn, negotiation).await
}

impl WhichLink {
    /// With the guest's name.
    async fn resume(
        &self,
        call: &mut Call,
        options: &Options,
    ) -> Result<(Turn, Negotiation, String)> {
        call.lock_workspace().await?;
        let negotiation = negotiations::get(&mut call.tx, self.negotiation_id).await?;
        let name = negotiation.guest.as_ref().map(|guest| guest.name.clone());
        let name = name.ok_or_else(|| {
            Refusal::conflict("no_link", "That request went to families, and has no link.")
        })?;
        Ok((
            Turn::resume(&mut call.tx, options, &negotiation, None, call.now).await?,
            negotiation,
            name,
        ))
    }
}

async fn issue(
    call: &mut Call,
    mut turn: Turn,
    mut negotiation: Negotiation,
    name: String,
) -> Result<Reply<MadeLink>> {
    let (key, label) = (call.new_key()?, sample_label(turn.household.sample));
    let note = if negotiation.guest.is_some() { ", in place of their old one" } else { "" };
    let summary = format!("Made a link for you to send to {}{note}{label}.", in_sentence(&name));
    negotiation.ask_guest(name, &mut turn.world);
    store(call, turn, &mut negotiation).await?;
    negotiations::set_link(&mut call.tx, negotiation.id, Some(&key)).await?;
    let unless_answered = negotiation.lapses_at().filter(|_| !negotiation.is_settled());
    let expires = unless_answered.unwrap_or(negotiation.details_kept_until());
    Ok(Reply::new(
        summary,
        MadeLink { url: Some(address(call, key)), negotiation_id: negotiation.id, expires },
    ))
}

pub async fn made_link_before(call: &mut Call, first: MadeLink) -> Result<Reply<MadeLink>> {
    let url = call.key_of_form().map(|key| address(call, key));
    let summary = if url.is_some() {
        "Made a link for you to send."
    } else {
        "That link was shown only once. Make another if it is lost."
    };
    Ok(Reply::new(summary, MadeLink { url, ..first }))
}

fn address(call: &Call, key: Key) -> String {
    call.public_link(&Link(key).path())
}
