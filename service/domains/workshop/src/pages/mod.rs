//! Workshop's pages. Their forms name the operations; nothing here writes.

mod bench;
mod photo;
mod preview;
mod project;

use askama::Template;
use carryover_kernel::Weight::Heavy;
use carryover_kernel::paging::{ALL_ROWS, Before};
use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Call, Result};
use carryover_view::{Form, Page, Screen, Visit, history_page, parts};

use super::operations::{FoundParts, search};
use super::results::{NumberedStep, PauseNote, Progress};
use super::rules::{LONGEST_DETAIL, Label, Project, Status};
use super::{export, grammar, store};

pub fn all() -> Vec<Page> {
    vec![
        Page::at("/workshop", projects),
        Page::at("/workshop/preview", preview::page).weighing(Heavy),
        Page::at("/workshop/photos/{id}", photo::page),
        Page::at("/workshop/photos/{id}/image.jpg", photo::image),
        Page::at("/workshop/photos/{id}/thumbnail.jpg", photo::thumbnail),
        Page::at("/workshop/{id}", project::page).with_grammar(grammar::parse),
        Page::at("/workshop/{id}/bench", bench::page).with_grammar(grammar::parse),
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
#[template(path = "projects.html")]
struct Projects<'a> {
    visit: &'a Visit,
    projects: Vec<Progress>,
    archived: Vec<Progress>,
    found: Option<FoundParts>,
}

async fn projects(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let all = store::list(&mut call.tx, true, Before::default(), ALL_ROWS).await?;
    let (archived, projects) = all.into_iter().partition(|project| project.archived);
    let found = match (visit.parameter("query"), Label::new(visit.parameter("query"))) {
        ("", _) => None,
        (_, Ok(query)) => Some(search(&mut call.tx, &query, &visit.paging()).await?),
        // What could not be a part's name matches none.
        (_, Err(_)) => Some(FoundParts { parts: Vec::new(), next_cursor: None }),
    };
    Screen::new("Workshop", &Projects { visit, projects, archived, found })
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
        steps: NumberedStep::all_of(&whole, &[]).collect(),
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
    photos_total: usize,
}

async fn delete(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let whole = store::project(&mut call.tx, visit.id("project")?).await?;
    let Project { parts_total, photos_total, .. } = whole;
    let page = DeletePage { visit, project: Progress::of(&whole), parts_total, photos_total };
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
        self.revising(form).about(format!("{} {}", self.steps_done, self.current_step_id()))
    }

    fn current_step_id(&self) -> String {
        self.current_step.as_ref().map(|step| step.id.to_string()).unwrap_or_default()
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

/// For a field that picks one of the steps.
fn step_choices(project: &Project) -> Vec<(String, String)> {
    let numbered = (1..).zip(&project.steps);
    numbered
        .map(|(number, it)| (it.id.to_string(), format!("{number}. {}", excerpt(&it.text, 40))))
        .collect()
}

impl PauseNote {
    fn written(note: Option<&Self>) -> String {
        note.map(|note| note.at.to_rfc3339()).unwrap_or_default()
    }

    /// The reason and the next action, for a form.
    fn words(note: Option<&Self>) -> (&str, &str) {
        let reason = note.and_then(|note| note.reason.as_deref());
        let next_action = note.and_then(|note| note.next_action.as_deref());
        (reason.unwrap_or_default(), next_action.unwrap_or_default())
    }

    /// The next action, while no later step has overtaken it.
    pub(super) fn standing_action(note: Option<&Self>) -> Option<&str> {
        note.filter(|note| note.steps_done_since == 0)?.next_action.as_deref()
    }
}
