//! A project's own page: its return ticket, steps, tray and history.

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::text::{counted, excerpt, match_key};
use carryover_kernel::{Call, Result};
use carryover_view::{Form, Screen, Visit, parts, qr_code};

use super::step_choices;
use crate::grammar;
use crate::journal::{Journal, NOTES_SHOWN};
use crate::results::{PauseNote, Progress};
use crate::rules::{Part, Photo, Status};

#[derive(Template)]
#[template(path = "project.html")]
struct Page<'a> {
    visit: &'a Visit,
    journal: &'a Journal,
    project: &'a Progress,
    history: Vec<Entry>,
    qr_code: String,
}

pub async fn page(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const ENTRIES_SHOWN: i64 = 8;
    let id = visit.id("project")?;
    let journal = &Journal::load(&mut call.tx, id, NOTES_SHOWN.into()).await?;
    let history = history::latest(&mut call.tx, id, ENTRIES_SHOWN).await?;
    let (project, qr_code) = (&journal.project, qr_code(&call.link(&journal.whole.path()))?);
    Screen::new(&project.title, &Page { visit, journal, project, history, qr_code })
}

impl Page<'_> {
    /// As much of the tray as anyone would listen to.
    fn parts_in_brief(&self) -> String {
        const NAMED: usize = 8;
        let parts = &self.journal.parts;
        let named =
            parts.iter().take(NAMED).map(|part| format!("{} in {}", part.counted(), part.place()));
        let more = (parts.len() > NAMED).then(|| format!("and {} more", parts.len() - NAMED));
        named.chain(more).collect::<Vec<_>>().join("; ")
    }

    /// Whether the ticket needs small type to print on one page.
    fn is_crowded(&self) -> bool {
        let notes = self.journal.checkpoint.iter();
        let note = notes.flat_map(|note| note.reason.iter().chain(&note.next_action));
        let step = self.project.current_step.iter().map(|step| &step.text);
        let parts = self.journal.parts.iter().flat_map(|part| [&part.name, &part.location]);
        note.chain(step).chain(parts).map(String::len).sum::<usize>() > 1200
    }

    fn ticket_photos(&self) -> Vec<Photo> {
        self.journal.whole.photos_to_return_to(self.journal.photos.clone())
    }

    fn take_off(&self, part: &Part) -> Form<'_> {
        let form = self.form(format!("take-{}", part.id), "stash_part");
        let form = form.with("name", &part.name).with("location", &part.location);
        form.about(part.quantity).with("quantity", 0).with("keep_other_places", true)
    }

    fn form(&self, id: impl std::fmt::Display, operation: &'static str) -> Form<'_> {
        self.project.revising(self.visit.forms.form(id, operation))
    }

    /// The steps, after a first choice that names none.
    fn steps_or(&self, none: &str) -> Vec<(String, String)> {
        [(String::new(), none.into())]
            .into_iter()
            .chain(step_choices(&self.journal.whole))
            .collect()
    }

    fn places_for_a_note(&self) -> Vec<(String, String)> {
        match self.project.current_step {
            Some(_) => step_choices(&self.journal.whole),
            None => self.steps_or("The whole project"),
        }
    }

    fn part_choices(&self) -> Vec<(String, String)> {
        let parts = self.journal.parts.iter().map(|it| (it.name.clone(), excerpt(&it.name, 40)));
        [(String::new(), "No one part".into())].into_iter().chain(parts).collect()
    }
}
