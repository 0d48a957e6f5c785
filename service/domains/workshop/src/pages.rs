//! Workshop's pages. Their forms name the operations; nothing here writes.

use askama::Template;
use carryover_kernel::Weight::Heavy;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{ALL_ROWS, Before};
use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Call, Result};
use carryover_view::{Form, Page, Screen, Visit, history_page, parts, qr_code};

use super::journal::Journal;
use super::operations::{FoundParts, search};
use super::results::{NumberedStep, PauseNote, Progress};
use super::rules::{LONGEST_DETAIL, Label, Part, Project, Status};
use super::{export, grammar, preview, store};

pub fn all() -> Vec<Page> {
    vec![
        Page::at("/workshop", bench),
        Page::at("/workshop/preview", preview::page).weighing(Heavy),
        Page::at("/workshop/{id}", project).with_grammar(grammar::parse),
        Page::at("/workshop/{id}/edit", edit),
        Page::at("/workshop/{id}/delete", delete),
        Page::at("/workshop/{id}/history", whole_history),
        Page::at("/workshop/{id}/project.md", export::markdown).weighing(Heavy),
        Page::at("/workshop/{id}/project.json", export::json).weighing(Heavy),
        Page::at("/workshop/{id}/pasted.txt", export::pasted),
        Page::at("/workshop/{id}/parts.csv", export::parts_csv),
    ]
}

#[derive(Template)]
#[template(path = "bench.html")]
struct Bench<'a> {
    visit: &'a Visit,
    projects: Vec<Progress>,
    archived: Vec<Progress>,
    found: Option<FoundParts>,
}

async fn bench(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let all = store::list(&mut call.tx, true, Before::default(), ALL_ROWS).await?;
    let (archived, projects) = all.into_iter().partition(|project| project.archived);
    let found = match (visit.parameter("query"), Label::new(visit.parameter("query"))) {
        ("", _) => None,
        (_, Ok(query)) => Some(search(&mut call.tx, &query, &visit.paging()).await?),
        // What could not be a part's name matches none.
        (_, Err(_)) => Some(FoundParts { parts: Vec::new(), next_cursor: None }),
    };
    Screen::new("Workshop", &Bench { visit, projects, archived, found })
}

const NOTES_SHOWN: u16 = 500;

#[derive(Template)]
#[template(path = "project.html")]
struct ProjectPage<'a> {
    visit: &'a Visit,
    journal: &'a Journal,
    project: &'a Progress,
    history: Vec<Entry>,
    qr_code: String,
}

async fn project(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const ENTRIES_SHOWN: i64 = 8;
    let id = visit.id("project")?;
    let journal = Journal::load(&mut call.tx, id, NOTES_SHOWN.into()).await?;
    let history = history::latest(&mut call.tx, id, ENTRIES_SHOWN).await?;
    let qr_code = qr_code(&call.link(&format!("/workshop/{id}")))?;
    let project = &journal.project;
    Screen::new(
        &project.title,
        &ProjectPage { visit, journal: &journal, project, history, qr_code },
    )
}

impl ProjectPage<'_> {
    /// As much of the tray as the printed and spoken ticket has room for.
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
        let note = self
            .journal
            .checkpoint
            .iter()
            .flat_map(|note| note.reason.iter().chain(&note.next_action));
        let step = self.project.current_step.iter().map(|step| &step.text);
        note.chain(step).map(String::len).sum::<usize>() + self.parts_in_brief().len() > 1200
    }

    fn take_off(&self, part: &Part) -> Form<'_> {
        let form =
            self.project.revising(self.visit.forms.form(format!("take-{}", part.id), "stash_part"));
        let form = form.with("name", &part.name).with("location", &part.location);
        form.about(part.quantity).with("quantity", 0).with("keep_other_places", true)
    }

    /// A new note replaces the old one, which must be the one that was shown.
    fn pausing(&self) -> Form<'_> {
        let written = self.journal.checkpoint.as_ref().map(|note| note.at.to_rfc3339());
        let form = self.project.revising(self.visit.forms.form("pause", "pause_project"));
        form.about(written.unwrap_or_default())
    }

    fn step_choices(&self) -> Vec<(String, String)> {
        let whole = self
            .project
            .current_step
            .is_none()
            .then(|| (String::new(), "The whole project".into()));
        let choice = |step: &NumberedStep| {
            (step.id.to_string(), format!("{}. {}", step.number, excerpt(&step.text, 40)))
        };
        whole.into_iter().chain(self.journal.steps.iter().map(choice)).collect()
    }

    fn current_step_id(&self) -> String {
        self.project.current_step.as_ref().map(|step| step.id.to_string()).unwrap_or_default()
    }
}

#[derive(Template)]
#[template(path = "edit.html")]
struct EditPage<'a> {
    visit: &'a Visit,
    project: Progress,
    steps: Vec<NumberedStep>,
}

async fn edit(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let whole = store::project(&mut call.tx, visit.id("project")?).await?;
    let page = EditPage {
        visit,
        project: Progress::of(&whole),
        steps: NumberedStep::all_of(&whole).collect(),
    };
    Screen::new(format!("Edit {}", whole.title), &page)
}

impl NumberedStep {
    fn has_editable_detail(&self) -> bool {
        self.detail.as_ref().is_some_and(|detail| detail.chars().count() <= LONGEST_DETAIL)
    }
}

#[derive(Template)]
#[template(path = "delete.html")]
struct DeletePage<'a> {
    visit: &'a Visit,
    project: Progress,
    parts_total: usize,
}

async fn delete(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let whole = store::project(&mut call.tx, visit.id("project")?).await?;
    let page = DeletePage { visit, project: Progress::of(&whole), parts_total: whole.parts_total };
    Screen::new(format!("Delete {}", whole.title), &page)
}

async fn whole_history(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let Project { id, title, sample, .. } =
        store::project(&mut call.tx, visit.id("project")?).await?;
    history_page(call, visit, id, &title, sample, &format!("/workshop/{id}")).await
}

/// What the templates ask of a project.
impl Progress {
    fn revising<'a>(&self, form: Form<'a>) -> Form<'a> {
        form.with("project_id", self.id).at_revision("expected_revision", self.revision)
    }

    /// For a form that acts on wherever the project has got to.
    fn at_this_step<'a>(&self, form: Form<'a>) -> Form<'a> {
        let current = self.current_step.as_ref().map(|step| step.id.to_string());
        self.revising(form).about(format!("{} {}", self.steps_done, current.unwrap_or_default()))
    }

    pub(super) fn state(&self) -> &'static str {
        match self.status {
            _ if self.archived => "Archived",
            Status::Active => "Under way",
            Status::Paused => "Paused",
            Status::Done => "Done",
        }
    }
}

impl PauseNote {
    /// The next action, while no later step has overtaken it.
    pub(super) fn standing_action(note: Option<&Self>) -> Option<&str> {
        note.filter(|note| note.steps_done_since == 0)?.next_action.as_deref()
    }
}
