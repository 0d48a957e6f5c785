//! Writing a source, and reading any of its versions line by line.

use askama::Template;

use crate::domains::briefings::rules::{
    BriefingId, Content, Findings, Source, SourceId, Version, extract,
};
use crate::domains::briefings::sample::NOTES;
use crate::domains::briefings::store::{briefings, sources};
use crate::kernel::text::{counted, lines};
use crate::kernel::{Call, Result};
use crate::view::{Form, Screen, Visit};

#[derive(Template)]
#[template(path = "briefings/source_form.html")]
struct SourceForm<'a> {
    visit: &'a Visit,
    content: &'a Content,
    /// The source being edited, and how many briefings use it.
    existing: Option<(&'a Source, usize)>,
}

pub async fn new(_: &mut Call, visit: &Visit) -> Result<Screen> {
    let template = NOTES.iter().find(|note| note.title == visit.parameter("template"));
    let content = &template.map(|note| note.template()).unwrap_or_default();
    Screen::new("Add a source", &SourceForm { visit, content, existing: None })
}

pub async fn edit(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let source = &sources::get(&mut call.tx, &id(visit), None).await?;
    let existing = Some((source, briefings::count_users_of(&mut call.tx, &source.id).await?));
    Screen::new(
        format!("Edit {}", source.content.title),
        &SourceForm { visit, content: &source.content, existing },
    )
}

impl SourceForm<'_> {
    fn form(&self) -> Form<'_> {
        let form = self.visit.forms.form("source", "save_source").with_files();
        let Some((source, _)) = self.existing else { return form.leading_to("/briefings") };
        let back = match self.visit.parameter("for").parse::<BriefingId>() {
            Ok(briefing) => format!("/briefings/{briefing}"),
            Err(_) => format!("/briefings/sources/{}", source.id),
        };
        form.with("source_id", &source.id).with("expected_version", source.version).leading_to(back)
    }
}

#[derive(Template)]
#[template(path = "briefings/source.html")]
struct SourcePage<'a> {
    source: &'a Source,
    newest: Version,
    findings: Findings,
}

pub async fn read(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let current = sources::get(&mut call.tx, &id(visit), None).await?;
    let newest = current.version;
    let source = &match visit.parameter("version") {
        "" => current,
        version => {
            sources::get(&mut call.tx, &current.id, Some(version.parse().unwrap_or(0))).await?
        }
    };
    let findings = extract(&source.content.text, &source.content.required_labels);
    Screen::new(&source.content.title, &SourcePage { source, newest, findings })
}

fn id(visit: &Visit) -> SourceId {
    SourceId(visit.parameter("id").to_owned())
}
