//! Following a request, answering its proposal, seeing its runs through, and backing out.

use std::sync::Arc;

use between_protocol::{Report, Stage};
use carryover_icalendar::Start;
use carryover_kernel::text::{listed, sample_label};
use carryover_kernel::{Call, Digest, Refusal, Reply, Result, Text, Timestamp, Zone, approvals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::typed::{self, Typed};
use crate::handover;
use crate::results::{CoverView, FeedLine, NegotiationView, path_of};
use crate::rules::{Booking, Deal, Negotiation, NegotiationId, ProposalId, in_sentence, wording};
use crate::settings::Options;
use crate::store::{home, negotiations};
use crate::turn::Turn;

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    negotiation_id: Option<NegotiationId>,
}

#[derive(Serialize, JsonSchema)]
pub struct IfAny {
    #[serde(flatten)]
    negotiation: Option<NegotiationView>,
    #[serde(flatten)]
    cover: CoverView,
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
            IfAny { negotiation: None, cover: CoverView::default() },
        ));
    };
    let Reply { summary, body } = reply(call, &negotiation, Vec::new()).await?;
    let cover = CoverView::of(&negotiation, &call.zone(), call.now).cut(&(&summary, &body));
    Ok(Reply::new(summary, IfAny { negotiation: Some(body), cover }))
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
        let shown = serde_json::json!([proposal.offer, proposal.terms, proposal.handover]);
        let digest = Digest::of(shown.to_string());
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
    /// The day or the start of one run, to drop it and keep the rest.
    date: Option<Typed>,
    /// Only when no message of ours can reach them, once the person has told them.
    family_told: Option<bool>,
}

pub async fn cancel_cover(
    call: &mut Call,
    (Cancel { negotiation_id, date, family_told }, options): (Cancel, Arc<Options>),
) -> Result<Reply<NegotiationView>> {
    call.lock_workspace().await?;
    let mut negotiation = negotiations::get(&mut call.tx, negotiation_id).await?;
    let mut turn = Turn::resume(&mut call.tx, &options, &negotiation, None, call.now).await?;
    let family_told = family_told.unwrap_or_default();
    match date.map(|date| run_on(&negotiation, &date, &call.zone())).transpose()? {
        Some(run) if negotiation.is_settled() || negotiation.is_standing() => {
            negotiation.drop_runs(&[run], family_told, &mut turn.world)?;
        }
        _ => negotiation.cancel(family_told, &mut turn.world)?,
    }
    end(call, turn, negotiation).await
}

#[derive(Deserialize, JsonSchema)]
pub struct RunReport {
    negotiation_id: NegotiationId,
    /// The day or the start of the run. Default today's, or else the next.
    date: Option<Typed>,
    /// Only for a run that this household takes, on its day.
    progress: Option<Progress>,
    message: Option<Text<280>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Collected,
    DroppedOff,
}

/// What there is to send, in order.
pub fn reports(progress: Option<Progress>, message: Option<&Text<280>>) -> Result<Vec<Report>> {
    let stage = progress.map(|progress| match progress {
        Progress::Collected => Stage::Collected,
        Progress::DroppedOff => Stage::DroppedOff,
    });
    let note = message.map(|text| handover::words("message", text)).transpose()?;
    let all: Vec<_> =
        stage.map(Report::Progress).into_iter().chain(note.map(Report::Note)).collect();
    if all.is_empty() { Err(Refusal::invalid("message", "must not be empty")) } else { Ok(all) }
}

#[derive(Serialize, JsonSchema)]
pub struct Reported {
    negotiation_id: NegotiationId,
    /// The start of the run that it was about.
    run: Timestamp,
}

pub async fn report_run(
    call: &mut Call,
    (input, options): (RunReport, Arc<Options>),
) -> Result<Reply<Reported>> {
    let RunReport { negotiation_id, date, progress, message } = input;
    call.lock_workspace().await?;
    let (mut negotiation, zone) =
        (negotiations::get(&mut call.tx, negotiation_id).await?, call.zone());
    let run = match date {
        Some(date) => run_on(&negotiation, &date, &zone)?,
        None => negotiation
            .current_run(call.now, &zone)
            .map_or(negotiation.ask.first().when, |it| it.slot.when),
    };
    let mut turn = Turn::resume(&mut call.tx, &options, &negotiation, None, call.now).await?;
    for report in reports(progress, message.as_ref())? {
        negotiation.report(run, report, &mut turn.world)?;
    }
    let (whom, label) = (
        in_sentence(negotiation.partner().unwrap_or_default()),
        sample_label(turn.household.sample),
    );
    let summary = match negotiation.guest {
        Some(_) => format!("That is on the link for {whom}, who gets no alert for it{label}."),
        None => format!("That is on its way to {whom}{label}."),
    };
    store(call, turn, &mut negotiation).await?;
    Ok(Reply::new(summary, Reported { negotiation_id, run }))
}

/// The start of the one run that is on that day, or at that time.
pub fn run_on(negotiation: &Negotiation, date: &str, zone: &Zone) -> Result<Timestamp> {
    let wanted = typed::start(date, false, zone).map_err(|_| {
        Refusal::invalid("date", "must be a day such as 2027-01-07, or a run's start")
    })?;
    let is_meant = |start: &Timestamp| match wanted {
        Start::Day(day) => zone.wall(*start).date() == day,
        Start::Floating(wall) => zone.wall(*start) == wall,
        Start::Fixed(at) => *start == at,
    };
    let start_of = |booking: Booking| booking.slot.when;
    let starts: Vec<_> = match negotiation.deal().as_ref().map(Deal::bookings) {
        Some(bookings) => bookings.into_iter().map(start_of).collect(),
        None => negotiation.ask.starts().collect(),
    };
    let meant: Vec<_> = starts.iter().copied().filter(is_meant).collect();
    match meant[..] {
        [first, ..] if meant.iter().all(|start| *start == first) => Ok(first),
        [] => {
            let days = listed(starts.iter().map(|start| wording::day(*start, zone)));
            Err(Refusal::invalid(
                "date",
                format!("is not the day of one of its runs, which are on {days}"),
            ))
        }
        _ => Err(Refusal::conflict(
            "clarification_needed",
            "There is more than one run on that day.",
        )
        .advising("Send the start of the one that is meant as date.")
        .with("starts", meant)),
    }
}

#[derive(Deserialize)]
pub struct FirstOutcome {
    negotiation_id: NegotiationId,
}

pub async fn as_it_is_now(call: &mut Call, first: FirstOutcome) -> Result<Reply<NegotiationView>> {
    let negotiation = negotiations::get(&mut call.tx, first.negotiation_id).await?;
    reply(call, &negotiation, Vec::new()).await
}

pub async fn end(
    call: &mut Call,
    turn: Turn,
    mut negotiation: Negotiation,
) -> Result<Reply<NegotiationView>> {
    let unsaved = store(call, turn, &mut negotiation).await?;
    reply(call, &negotiation, unsaved).await
}

/// Ends the turn, and returns the lines that it adds to the feed.
pub async fn store(
    call: &mut Call,
    mut turn: Turn,
    negotiation: &mut Negotiation,
) -> Result<Vec<FeedLine>> {
    turn.end(&mut call.tx, negotiation).await?;
    let unsaved =
        turn.world.told.iter().map(|text| FeedLine { at: call.now, text: text.clone() }).collect();
    turn.news(negotiation.id).into_iter().for_each(|event| call.record(event));
    Ok(unsaved)
}

pub async fn reply(
    call: &mut Call,
    negotiation: &Negotiation,
    unsaved: Vec<FeedLine>,
) -> Result<Reply<NegotiationView>> {
    let (zone, sample) = (call.zone(), home::get(&mut call.tx).await?.sample);
    let view = NegotiationView::of(negotiation, &zone, sample, call.link(&path_of(negotiation.id)));
    let view = view.with_feed(&mut call.tx, unsaved).await?;
    Ok(Reply::new(view.sentence.clone(), view))
}
