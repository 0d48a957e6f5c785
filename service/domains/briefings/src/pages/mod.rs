//! Briefings' pages. Their forms name the operations; nothing here writes.

mod briefing;
mod changes;
mod differences;
mod document;
mod excerpt;
mod handing_out;
mod review;
mod runner;
pub mod shared;
mod sources;
mod written;

use askama::Template;
use carryover_kernel::Weight::Heavy;
use carryover_kernel::paging::{Before, Cursor};
use carryover_kernel::{Call, Result};
use carryover_view::{Form, Page, Screen, Visit, parts};

use super::results::SourceCard;
use super::rules::{Briefing, Status};
use super::sample::NOTES;
use super::store;

pub fn all() -> Vec<Page> {
    vec![
        Page::at("/briefings", desk),
        Page::at("/briefings/new-source", sources::new),
        Page::at("/briefings/sources/{id}", sources::read).weighing(Heavy),
        Page::at("/briefings/sources/{id}/lines/{first}", sources::read).weighing(Heavy),
        Page::at("/briefings/sources/{id}/edit", sources::edit),
        Page::at("/briefings/{id}", briefing::work),
        Page::at("/briefings/{id}/edit", briefing::edit),
        Page::at("/briefings/{id}/history", briefing::whole_history),
        Page::at("/briefings/{id}/review", review::review).weighing(Heavy),
        Page::at("/briefings/{id}/review/{from}", review::review).weighing(Heavy),
        Page::at("/briefings/{id}/changes/{source}", changes::page).weighing(Heavy),
        Page::at("/briefings/{id}/print", handing_out::print).weighing(Heavy),
        Page::at("/briefings/{id}/print/{from}", handing_out::print).weighing(Heavy),
        Page::at("/briefings/{id}/download", handing_out::download).weighing(Heavy),
        Page::at("/briefings/{id}/text", handing_out::plain_text).weighing(Heavy),
    ]
}

#[derive(Template)]
#[template(path = "desk.html")]
struct Desk<'a> {
    visit: &'a Visit,
    briefings: Vec<Briefing>,
    older: Option<Cursor>,
    sources: Vec<SourceCard>,
}

async fn desk(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let paging = visit.paging();
    let briefings =
        store::briefings::list(&mut call.tx, paging.position()?.unwrap_or_default(), paging.rows())
            .await?;
    let (briefings, older) =
        paging.by_count(briefings, |last| Before(last.touched_at, last.id.uuid()));
    Screen::new(
        "Briefings",
        &Desk { visit, briefings, older, sources: store::sources::all(&mut call.tx).await? },
    )
}

impl Desk<'_> {
    fn has_sample(&self) -> bool {
        self.sources.iter().any(|source| source.sample)
    }
}

/// What the templates ask of a briefing.
impl Briefing {
    /// Ties a form to this briefing as it was when the page was drawn.
    fn strict<'a>(&self, form: Form<'a>) -> Form<'a> {
        form.with("briefing_id", self.id).with("expected_revision", self.revision)
    }

    /// For an edit, which the checking of sources does not get in the way of.
    fn revising<'a>(&self, form: Form<'a>) -> Form<'a> {
        let form = form.with("briefing_id", self.id).about(self.status == Status::Completed);
        form.at_revision("expected_revision", self.revision)
    }

    fn state(&self) -> &'static str {
        match self.status {
            Status::Active if self.work.draft.is_some() => "Needs review",
            Status::Active if self.work.is_written => "Outdated",
            Status::Active => "Under way",
            Status::Completed => "Confirmed",
            Status::Revoked => "Withdrawn",
        }
    }

    fn checked(&self) -> usize {
        self.work.items.len() - self.unchecked().count()
    }
}

#[cfg(test)]
mod tests;
