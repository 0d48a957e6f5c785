//! A project as files that outlive this service: Markdown, JSON, and its parts as CSV.

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{ALL_ROWS, Before};
use carryover_kernel::{Call, Result};
use carryover_view::{Download, Times, Visit, escape, render};
use serde_json::json;

use super::journal::Journal;
use super::rules::Part;

const ENTRIES_AT_ONCE: i64 = 500;

#[derive(Template)]
#[template(path = "project.md", escape = "none")]
struct Markdown<'a> {
    journal: &'a Journal,
    times: &'a Times,
}

pub async fn markdown(call: &mut Call, visit: &Visit) -> Result<Download> {
    let (journal, times) =
        (Journal::load(&mut call.tx, visit.id("project")?, ALL_ROWS).await?, &visit.times);
    let file = download(call, &journal, ".md", "text/markdown; charset=utf-8");
    let mut file = file.holding(render(&Markdown { journal: &journal, times })?).await?;
    add_history(call, &journal, &mut file, "", |entry| {
        let [actor, what] =
            [&entry.actor.name, &entry.description].map(|text| escape::markdown(text));
        format!("\n- {}, {actor} {}: {what}", times.full(&entry.at), entry.how())
    })
    .await?;
    file.holding("\n").await
}

pub async fn json(call: &mut Call, visit: &Visit) -> Result<Download> {
    let journal = Journal::load(&mut call.tx, visit.id("project")?, ALL_ROWS).await?;
    let start =
        format!("{:#}", json!({ "format": "carryover-project", "version": 1, "project": journal }));
    let start = format!("{},\n  \"history\": [", start.strip_suffix("\n}").unwrap_or_default());
    let mut file = download(call, &journal, ".json", "application/json").holding(start).await?;
    add_history(call, &journal, &mut file, ",", |entry| format!("\n    {}", json!(entry))).await?;
    file.holding("\n  ]\n}\n").await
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

/// A few entries at a time, since a history has no end.
async fn add_history(
    call: &mut Call,
    journal: &Journal,
    file: &mut Download,
    separator: &str,
    written: impl Fn(&Entry) -> String,
) -> Result<()> {
    let (mut before, mut lead) = (Before::default(), "");
    loop {
        let entries =
            history::of(&mut call.tx, journal.project.id, before, ENTRIES_AT_ONCE).await?;
        let Some(last) = entries.last() else { return Ok(()) };
        let lines: Vec<_> = entries.iter().map(&written).collect();
        file.contents.put([lead, &lines.join(separator)].concat()).await?;
        (before, lead) = (last.position(), separator);
    }
}

fn download(call: &Call, journal: &Journal, ending: &str, media_type: &'static str) -> Download {
    let file_name = escape::file_stem(&journal.project.title, journal.project.sample) + ending;
    Download::new(call, file_name, media_type)
}
