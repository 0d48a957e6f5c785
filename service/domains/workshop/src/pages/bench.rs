//! Bench mode: one screen, for dirty hands.
//!
//! It holds every step, with all but the current one hidden, so that it can go on with no connection.

use askama::Template;
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, parts};

use crate::grammar;
use crate::journal::{Journal, NOTES_SHOWN};
use crate::results::{PauseNote, Progress};
use crate::rules::Status;

#[derive(Template)]
#[template(path = "bench.html")]
struct Page<'a> {
    visit: &'a Visit,
    journal: &'a Journal,
    project: &'a Progress,
}

pub async fn page(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let journal = &Journal::load(&mut call.tx, visit.id("project")?, NOTES_SHOWN.into()).await?;
    let project = &journal.project;
    Screen::new(format!("Bench mode: {}", project.title), &Page { visit, journal, project })
}
