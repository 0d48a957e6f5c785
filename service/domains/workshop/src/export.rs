//! A project as files that outlive this service: Markdown, JSON, and its parts as CSV.

use std::collections::{HashMap, HashSet};

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::Before;
use carryover_kernel::{Call, Result};
use carryover_view::{Download, Times, Visit, escape, render};
use serde_json::json;

use super::journal::Journal;
use super::results::NumberedStep;
use super::rules::{Note, NoteId, Part, ProjectId};
use super::store;

/// Notes and history have no end, so they are read so many at a time.
const AT_ONCE: u16 = 500;

#[derive(Template)]
#[template(path = "download/start.md", escape = "none")]
struct Start<'a> {
    journal: &'a Journal,
    times: &'a Times,
}

#[derive(Template)]
#[template(path = "download/step.md", escape = "none")]
struct Step<'a> {
    journal: &'a Journal,
    step: &'a NumberedStep,
    /// What a link to one of the workspace's pages begins with.
    root: &'a str,
}

#[derive(Template)]
#[template(path = "download/parts.md", escape = "none")]
struct Parts<'a> {
    journal: &'a Journal,
}

pub async fn markdown(call: &mut Call, visit: &Visit) -> Result<Download> {
    let (journal, times) =
        (&Journal::load(&mut call.tx, visit.id("project")?, 0).await?, &visit.times);
    let mut notes: HashMap<_, Vec<_>> = HashMap::new();
    let steps: HashSet<_> = journal.steps.iter().map(|step| step.id).collect();
    for (id, step) in store::note_places(&mut call.tx, journal.project.id).await? {
        notes.entry(step.filter(|step| steps.contains(step))).or_default().push(id);
    }
    let dated = |note: &Note| format!("{}: {}", times.full(&note.at), escape::markdown(&note.text));

    let root = &call.link("");
    let file = download(call, journal, ".md", "text/markdown; charset=utf-8");
    let mut out = Writer { call, project: journal.project.id, file };
    out.put(render(&Start { journal, times })?).await?;
    for step in &journal.steps {
        out.put(render(&Step { journal, step, root })?).await?;
        let own = notes.remove(&Some(step.id)).unwrap_or_default();
        out.notes(&own, "", |note| format!("\n  - Note, {}", dated(note))).await?;
    }
    if let Some(loose) = notes.get(&None) {
        out.put("\n\n## Other notes\n").await?;
        out.notes(loose, "", |note| format!("\n- {}", dated(note))).await?;
    }
    out.put(render(&Parts { journal })? + "\n\n## History\n").await?;
    let line = |entry: &Entry| {
        let [actor, what] = [&entry.actor.name, &entry.description].map(|it| escape::markdown(it));
        format!("\n- {}, {actor} {}: {what}", times.full(&entry.at), entry.how())
    };
    out.history("", line).await?;
    out.file.holding("\n").await
}

pub async fn json(call: &mut Call, visit: &Visit) -> Result<Download> {
    let journal = Journal::load(&mut call.tx, visit.id("project")?, 0).await?;
    let places = store::note_places(&mut call.tx, journal.project.id).await?;
    let notes: Vec<_> = places.into_iter().map(|(id, _)| id).collect();
    // The notes are the project's last field, so the file is left open inside their empty list.
    let start = json!({ "format": "carryover-project", "version": 1, "project": journal });
    let start = format!("{start:#}");

    let file = download(call, &journal, ".json", "application/json");
    let mut out = Writer { call, project: journal.project.id, file };
    out.put(start.trim_end_matches([']', '}', ' ', '\n'])).await?;
    out.notes(&notes, ",", |note| format!("\n      {}", json!(note))).await?;
    out.put("\n    ]\n  },\n  \"history\": [").await?;
    out.history(",", |entry| format!("\n    {}", json!(entry))).await?;
    out.file.holding("\n  ]\n}\n").await
}

pub async fn parts_csv(call: &mut Call, visit: &Visit) -> Result<Download> {
    let journal = Journal::load(&mut call.tx, visit.id("project")?, 0).await?;
    let row = |part: &Part| [part.name.clone(), part.quantity.to_string(), part.location.clone()];
    let sheet = escape::csv(&["name", "quantity", "location"], journal.parts.iter().map(row))?;
    download(call, &journal, "-parts.csv", "text/csv; charset=utf-8").holding(sheet).await
}

/// A project that was started from a list has its steps, one on a line.
pub async fn pasted(call: &mut Call, visit: &Visit) -> Result<Download> {
    let mut journal = Journal::load(&mut call.tx, visit.id("project")?, 0).await?;
    let listed = journal.steps.iter().map(|step| format!("{}\n", step.text));
    let text = journal.background.pasted.take().unwrap_or_else(|| listed.collect());
    download(call, &journal, "-pasted.txt", "text/plain; charset=utf-8").holding(text).await
}

struct Writer<'a> {
    call: &'a mut Call,
    project: ProjectId,
    file: Download,
}

impl Writer<'_> {
    async fn put(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.file.contents.put(text).await
    }

    async fn notes(
        &mut self,
        ids: &[NoteId],
        separator: &str,
        written: impl Fn(&Note) -> String,
    ) -> Result<()> {
        let mut lead = "";
        for ids in ids.chunks(AT_ONCE.into()) {
            for note in store::notes_among(&mut self.call.tx, self.project, ids).await? {
                self.put([std::mem::replace(&mut lead, separator), &written(&note)].concat())
                    .await?;
            }
        }
        Ok(())
    }

    async fn history(&mut self, separator: &str, written: impl Fn(&Entry) -> String) -> Result<()> {
        let (mut next, mut lead) = (Some(Before::default()), "");
        while let Some(before) = next.take() {
            for entry in
                history::of(&mut self.call.tx, self.project, before, AT_ONCE.into()).await?
            {
                self.put([std::mem::replace(&mut lead, separator), &written(&entry)].concat())
                    .await?;
                next = Some(entry.position());
            }
        }
        Ok(())
    }
}

fn download(call: &Call, journal: &Journal, ending: &str, media_type: &'static str) -> Download {
    let file_name = escape::file_stem(&journal.project.title, journal.project.sample) + ending;
    Download::new(call, file_name, media_type)
}
