//! Writing a source, and reading any of its versions line by line.

use askama::Template;
use carryover_kernel::text::{counted, lines};
use carryover_kernel::{Call, Result};
use carryover_view::{Form, Screen, Visit, parts};

use crate::rules::{BriefingId, Content, LONGEST_TEXT, Note, Passage, Source, SourceId, Version};
use crate::sample::NOTES;
use crate::store::{briefings, sources};

const LINES_A_PAGE: usize = 2_000;

#[derive(Template)]
#[template(path = "source_form.html")]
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
        let briefing = self.visit.parameter("for").parse::<BriefingId>();
        let Some((source, _)) = self.existing else {
            let form = form.starting_from(&self.content.title);
            return match briefing {
                Ok(id) => form.with("briefing_id", id).leading_to(format!("/briefings/{id}")),
                Err(_) => form.leading_to("/briefings"),
            };
        };
        let back = match briefing {
            Ok(briefing) => format!("/briefings/{briefing}"),
            Err(_) => format!("/briefings/sources/{}", source.id),
        };
        form.with("source_id", &source.id)
            .at_revision("expected_version", source.version)
            .leading_to(back)
    }
}

#[derive(Template)]
#[template(path = "source.html")]
struct SourcePage<'a> {
    visit: &'a Visit,
    source: &'a Source,
    newest: Version,
    note: Note,
    /// The number of the first line that is shown.
    first: usize,
}

/// Where that version shows that line.
pub fn link_to(id: &SourceId, version: Version, line: usize) -> String {
    format!("{}?version={version}#line-{line}", path_to(id, line))
}

/// The page that has that line.
fn path_to(id: &SourceId, line: usize) -> String {
    match line.saturating_sub(1) / LINES_A_PAGE * LINES_A_PAGE + 1 {
        1 => format!("/briefings/sources/{id}"),
        first => format!("/briefings/sources/{id}/lines/{first}"),
    }
}

impl SourcePage<'_> {
    fn shown(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(lines(&self.source.content.text)).skip(self.first - 1).take(LINES_A_PAGE)
    }

    /// The pages before and after, where there are any.
    fn neighbours(&self) -> Vec<(&'static str, String)> {
        let (next, all) = (self.first + LINES_A_PAGE, lines(&self.source.content.text).count());
        let both = [("Earlier lines", self.first - 1), ("Later lines", next)];
        let existing = both.into_iter().filter(|(_, line)| (1..=all).contains(line));
        existing.map(|(words, line)| (words, path_to(&self.source.id, line))).collect()
    }

    /// The blocks that begin on that line.
    fn starting_on(&self, line: &usize) -> &[Passage] {
        let before = |line| self.note.passages.partition_point(|it| it.block.line < line);
        self.note.passages.get(before(*line)..before(line + 1)).unwrap_or_default()
    }

    fn is_hidden(&self, line: &usize) -> bool {
        let begun = self.note.passages.partition_point(|it| it.block.line <= *line);
        let last =
            self.starting_on(line).first().or(self.note.passages.iter().take(begun).next_back());
        last.is_some_and(|it| !it.is_shown() && it.block.last_line >= *line)
    }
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
    let note = Note::read(&source.content);
    let first = visit.parameter("first").parse().unwrap_or(1).clamp(1, LONGEST_TEXT);
    Screen::new(&source.content.title, &SourcePage { visit, source, newest, note, first })
}

fn id(visit: &Visit) -> SourceId {
    SourceId(visit.parameter("id").to_owned())
}
