//! A project as files that outlive this service: Markdown, JSON, and its parts as CSV.

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::ALL_ROWS;
use carryover_kernel::{Call, Result};
use carryover_view::{Download, Times, Visit, escape, render};

use super::journal::Journal;
use super::rules::Part;

#[derive(Template)]
#[template(path = "project.md", escape = "none")]
struct Markdown<'a> {
    journal: &'a Journal,
    history: Vec<Entry>,
    times: &'a Times,
}

pub async fn markdown(call: &mut Call, visit: &Visit) -> Result<Download> {
    let (journal, history) = everything(call, visit).await?;
    let text = render(&Markdown { journal: &journal, history, times: &visit.times })?;
    Ok(download(&journal, ".md", "text/markdown; charset=utf-8", text.into()))
}

pub async fn json(call: &mut Call, visit: &Visit) -> Result<Download> {
    let (journal, history) = everything(call, visit).await?;
    let file = serde_json::json!({ "format": "carryover-project", "version": 1, "project": journal, "history": history });
    Ok(download(&journal, ".json", "application/json", format!("{file:#}\n").into()))
}

pub async fn parts_csv(call: &mut Call, visit: &Visit) -> Result<Download> {
    let journal = Journal::load(&mut call.tx, visit.id("project")?, 0).await?;
    let row = |part: &Part| [part.name.clone(), part.quantity.to_string(), part.location.clone()];
    let sheet = escape::csv(&["name", "quantity", "location"], journal.parts.iter().map(row))?;
    Ok(download(&journal, "-parts.csv", "text/csv; charset=utf-8", sheet))
}

/// A project that was started from a list has its steps, one on a line.
pub async fn pasted(call: &mut Call, visit: &Visit) -> Result<Download> {
    let mut journal = Journal::load(&mut call.tx, visit.id("project")?, 0).await?;
    let listed = journal.steps.iter().map(|step| format!("{}\n", step.text));
    let text = journal.background.pasted.take().unwrap_or_else(|| listed.collect());
    Ok(download(&journal, "-pasted.txt", "text/plain; charset=utf-8", text.into()))
}

async fn everything(call: &mut Call, visit: &Visit) -> Result<(Journal, Vec<Entry>)> {
    let id = visit.id("project")?;
    let journal = Journal::load(&mut call.tx, id, ALL_ROWS).await?;
    Ok((journal, history::latest(&mut call.tx, id, ALL_ROWS).await?))
}

fn download(
    journal: &Journal,
    ending: &str,
    media_type: &'static str,
    contents: Vec<u8>,
) -> Download {
    let file_name = escape::file_stem(&journal.project.title, journal.project.sample) + ending;
    Download { file_name, media_type, contents }
}
