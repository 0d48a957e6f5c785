//! Asking for cover, answering a proposal, and backing out.

use std::sync::Arc;

use between_protocol::Task;
use carryover_kernel::paging::Budget;
use carryover_kernel::text::{listed, quoted};
use carryover_kernel::{Call, Digest, Refusal, Reply, Result, Text, Timestamp, approvals};
use chrono::{Days, Timelike};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::typed::{self, Typed};
use crate::agenda::Item;
use crate::results::{FeedLine, NegotiationView, path_of};
use crate::rules::{
    Diary, Entry, EventId, Negotiation, NegotiationId, ProposalId, Status, Window, describes,
};
use crate::sample;
use crate::settings::Options;
use crate::store::{events, home, negotiations};
use crate::turn::Turn;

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
}

pub async fn find_help(
    call: &mut Call,
    (input, options): (FindHelp, Arc<Options>),
) -> Result<Reply<NegotiationView>> {
    call.lock_workspace().await?;
    if let Some(id) = input.event_id {
        events::get(&mut call.tx, id).await?;
    }
    let (day, zone) = (typed::date("date", &input.date)?, call.zone());
    let window = Window::new(zone.midnight(day), zone.midnight(day + Days::new(1)));
    let mut turn = Turn::begin(&mut call.tx, &options, &[window], call.now).await?;
    let entry = input.pick(&turn.world.diary, window.from)?.clone();

    if let Some(cover) = turn.world.diary.bindings.iter().find(|binding| binding.covers(&entry)) {
        let negotiation = negotiations::get(&mut call.tx, cover.negotiation_id).await?;
        return reply(call, &negotiation, Vec::new()).await;
    }
    match negotiations::asking_for(&mut call.tx, entry.event_id, entry.occurrence.start).await? {
        // Its threads are closed, or a late offer to it could become a second proposal.
        Some(mut fruitless) if fruitless.status == Status::NoHelpFound => {
            let mut closing =
                Turn::resume(&mut call.tx, &options, &fruitless, None, call.now).await?;
            fruitless.cancel(false, &mut closing.world)?;
            end(call, closing, fruitless).await?;
        }
        Some(live) => return reply(call, &live, Vec::new()).await,
        None => {}
    }
    if turn.household.sample {
        sample::share_time_zone(call, &turn.world.peers).await?;
    }
    let negotiation = Negotiation::ask_for(&entry, &mut turn.world)?;
    end(call, turn, negotiation).await
}

impl FindHelp {
    fn pick<'a>(&self, diary: &'a Diary, midnight: Timestamp) -> Result<&'a Entry> {
        let time = self.time.as_deref().map(typed::time).transpose()?;
        let that_day: Vec<_> =
            diary.entries.iter().filter(|entry| entry.occurrence.start >= midnight).collect();
        let is_meant = |entry: &&Entry| {
            let label =
                diary.activities.label(entry.task_label.as_deref(), &entry.occurrence.title);
            let label = if label == Task::default() { "" } else { label.as_str() };
            let texts =
                [&entry.occurrence.title, entry.task_label.as_deref().unwrap_or_default(), label];
            let start = diary.zone.wall(entry.occurrence.start).time().with_second(0);
            self.event_id
                .map_or_else(|| describes(&self.activity, &texts), |id| id == entry.event_id)
                && time.is_none_or(|time| time.with_second(0) == start)
        };
        let meant: Vec<_> = that_day.iter().copied().filter(is_meant).collect();
        let (problem, candidates) = match meant[..] {
            [only] => return Ok(only),
            [] => (format!("No event on that day matches {}", quoted(&self.activity)), that_day),
            _ => (
                format!("More than one event on that day matches {}", quoted(&self.activity)),
                meant,
            ),
        };
        let named = |entry: &&Entry| {
            format!(
                "{} at {}",
                quoted(&entry.occurrence.title),
                diary.zone.wall(entry.occurrence.start).format("%H:%M")
            )
        };
        let message = match listed(candidates.iter().map(named)) {
            none if none.is_empty() => {
                format!("{problem}, so nobody was asked. That day's calendar is empty.")
            }
            names => format!("{problem}, so nobody was asked. The calendar has {names}."),
        };
        let mut candidates: Vec<_> =
            candidates.iter().take(50).map(|entry| Item::of(entry, diary)).collect();
        Budget::beside(&message).fit(&mut candidates, usize::MAX);
        Err(Refusal::conflict("clarification_needed", message)
            .advising(
                "Ask the person which they mean and send its event_id, or add the event first.",
            )
            .with("candidates", candidates))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    negotiation_id: Option<NegotiationId>,
}

#[derive(Serialize, JsonSchema)]
pub struct IfAny {
    #[serde(flatten)]
    negotiation: Option<NegotiationView>,
}

pub async fn negotiation_status(
    call: &mut Call,
    Which { negotiation_id }: Which,
) -> Result<Reply<IfAny>> {
    let negotiation = match negotiation_id {
        Some(id) => Some(negotiations::get(&mut call.tx, id).await?),
        None => negotiations::most_pressing(&mut call.tx, 1).await?.pop(),
    };
    let Some(negotiation) = negotiation else {
        return Ok(Reply::new(
            "No cover has been asked for, by this household or of it.",
            IfAny { negotiation: None },
        ));
    };
    let Reply { summary, body } = reply(call, &negotiation, Vec::new()).await?;
    Ok(Reply::new(summary, IfAny { negotiation: Some(body) }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Response {
    proposal_id: ProposalId,
    approve: bool,
    /// With a no to our own request: go on to the next best family, and do not give up.
    try_next: Option<bool>,
}

pub async fn respond_to_proposal(
    call: &mut Call,
    (input, options): (Response, Arc<Options>),
) -> Result<Reply<NegotiationView>> {
    let Response { proposal_id, approve, try_next } = input;
    call.lock_workspace().await?;
    let mut negotiation = negotiations::of_proposal(&mut call.tx, proposal_id).await?;
    let mut turn = Turn::resume(&mut call.tx, &options, &negotiation, None, call.now).await?;
    let is_news =
        negotiation.respond(proposal_id, approve, try_next.unwrap_or_default(), &mut turn.world)?;
    if let Some(proposal) = negotiation.proposal.as_ref().filter(|_| is_news && approve) {
        let digest = Digest::of(serde_json::json!([proposal.offer, proposal.terms]).to_string());
        let approval =
            approvals::give_and_spend(call, proposal_id, digest, &path_of(negotiation.id))?;
        if approval.was_relayed() {
            turn.world.told.push("That yes was relayed by an assistant.".into());
        }
    }
    end(call, turn, negotiation).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Cancel {
    negotiation_id: NegotiationId,
    /// Only when their server cannot be told, once the person has told the other family themselves.
    family_told: Option<bool>,
}

pub async fn cancel_cover(
    call: &mut Call,
    (Cancel { negotiation_id, family_told }, options): (Cancel, Arc<Options>),
) -> Result<Reply<NegotiationView>> {
    call.lock_workspace().await?;
    let mut negotiation = negotiations::get(&mut call.tx, negotiation_id).await?;
    let mut turn = Turn::resume(&mut call.tx, &options, &negotiation, None, call.now).await?;
    negotiation.cancel(family_told.unwrap_or_default(), &mut turn.world)?;
    end(call, turn, negotiation).await
}

#[derive(Deserialize)]
pub struct FirstOutcome {
    negotiation_id: NegotiationId,
}

pub async fn as_it_is_now(call: &mut Call, first: FirstOutcome) -> Result<Reply<NegotiationView>> {
    let negotiation = negotiations::get(&mut call.tx, first.negotiation_id).await?;
    reply(call, &negotiation, Vec::new()).await
}

async fn end(
    call: &mut Call,
    mut turn: Turn,
    mut negotiation: Negotiation,
) -> Result<Reply<NegotiationView>> {
    turn.end(&mut call.tx, &mut negotiation).await?;
    let unsaved =
        turn.world.told.iter().map(|text| FeedLine { at: call.now, text: text.clone() }).collect();
    turn.news(negotiation.id).into_iter().for_each(|event| call.record(event));
    reply(call, &negotiation, unsaved).await
}

async fn reply(
    call: &mut Call,
    negotiation: &Negotiation,
    unsaved: Vec<FeedLine>,
) -> Result<Reply<NegotiationView>> {
    let (zone, sample) = (call.zone(), home::get(&mut call.tx).await?.sample);
    let view = NegotiationView::of(negotiation, &zone, sample, call.link(&path_of(negotiation.id)));
    let view = view.with_feed(&mut call.tx, unsaved).await?;
    Ok(Reply::new(view.sentence.clone(), view))
}
