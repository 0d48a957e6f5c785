//! What a guest's link shows, and what its buttons do.

use std::sync::Arc;

use askama::Template;
use between_protocol::Name;
use carryover_kernel::text::one_line;
use carryover_kernel::{Author, Digest, Kernel, Refusal, Result, Text, guest};
use carryover_view::{Forms, GuestPage, Screen, Submission, parts};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use uuid::Uuid;

use super::cover::Panel;
use crate::link::{self, Link};
use crate::operations::cover::{Progress, reports, run_on};
use crate::results::{CoverView, RunView};
use crate::rules::{Negotiation, Status, World, in_sentence};
use crate::settings::Options;
use crate::store::home::{self, Household};
use crate::turn::Turn;

pub fn page(options: Arc<Options>) -> GuestPage {
    GuestPage {
        path: link::PATH,
        draw: |kernel, visit| Box::pin(draw(kernel, &visit.key, &visit.forms)),
        act: Some(Box::new(move |kernel, key, form| {
            Box::pin(act(kernel, Arc::clone(&options), key, form))
        })),
    }
}

#[derive(Template)]
#[template(path = "guest.html")]
struct Page<'a> {
    household: Household,
    guest: &'a str,
    answer: Option<bool>,
    status: Status,
    ask: RunView,
    panel: Panel<'a>,
    /// Whether any run is still to come.
    is_ahead: bool,
    was_ended_early: bool,
    path: String,
    zone: &'a str,
    /// Changes whenever the page would.
    version: Digest,
}

async fn draw(kernel: &Kernel, key: &str, forms: &Forms) -> Result<Screen> {
    let link = Link::read(key)?;
    let (mut tx, negotiation) = guest::read(kernel, &link).await?;
    let (household, zone, now) = (home::get(&mut tx).await?, tx.zone().await?, kernel.clock.now());
    let cover = CoverView::for_guest(&negotiation, &household.name, &zone, now);
    let (ask, answer) = (RunView::of(&negotiation.ask, None, &zone), negotiation.guest_answer());
    let stage = (negotiation.status == Status::Agreed, negotiation.status.is_over(), answer);
    let today: Vec<_> = cover.runs.iter().map(|run| run.is_today).collect();
    let page = Page {
        version: Digest::of(serde_json::json!([stage, ask, cover, today]).to_string()),
        guest: negotiation.partner().unwrap_or_default(),
        answer,
        status: negotiation.status,
        ask,
        panel: Panel::new(forms, &negotiation, &household.name, cover, &zone, now),
        is_ahead: !negotiation.starts_ahead(now).is_empty(),
        was_ended_early: negotiation.was_ended_early(),
        path: link.path(),
        zone: zone.name(),
        household,
    };
    // A messenger shows the title to everyone in the chat.
    Screen::new("Can you help with a run?", &page)
}

async fn act(
    kernel: Arc<Kernel>,
    options: Arc<Options>,
    key: String,
    form: Submission,
) -> Result<()> {
    let (link, author) = (Link::read(&key)?, Author::peer("Guest"));
    let (mut work, mut negotiation) =
        guest::write(&kernel, &link, "answer_cover_link", author).await?;
    work.author = Author::peer(negotiation.partner().unwrap_or_default());
    let now = work.now();
    let mut turn = Turn::resume(&mut work.tx, &options, &negotiation, None, now).await?;
    carry_out(&form, &mut negotiation, &mut turn.world)?;
    turn.commit(work, &mut negotiation).await
}

/// The forms are named for the operations that a family would call.
fn carry_out(form: &Submission, negotiation: &mut Negotiation, world: &mut World) -> Result<()> {
    let unknown = || Refusal::unreadable("That form is not one of this page's.");
    let given = |name| form.get(name).filter(|value| !one_line(value).is_empty());
    let run = given("date").map(|date| run_on(negotiation, date, &world.diary.zone)).transpose()?;
    match (given("_operation"), run, given("approve")) {
        (Some("respond_to_proposal"), None, Some(answer)) => {
            negotiation.guest_answers(answer.parse().map_err(|_| unknown())?, world)
        }
        (Some("cancel_cover"), Some(run), _) => negotiation.guest_drops(&[run], world),
        (Some("report_run"), Some(run), _) => {
            let progress =
                given("progress").map(|word| Progress::deserialize(word.into_deserializer()));
            let progress = progress.transpose().map_err(|_: serde::de::value::Error| unknown())?;
            let message = given("message").map(Text::new).transpose();
            let message = message.map_err(|problem| Refusal::invalid("message", problem))?;
            let id: Uuid =
                given("request_id").and_then(|id| id.parse().ok()).ok_or_else(unknown)?;
            let send = |report| {
                negotiation.guest_reports(Name::from_bits(id.as_u128()), run, report, world)
            };
            reports(progress, message.as_ref())?.into_iter().try_for_each(send)
        }
        _ => Err(unknown()),
    }
}
