//! A confirmed draft on paper, as plain text, and as the exact file.

use askama::Template;
use carryover_kernel::approvals::{self, Standing};
use carryover_kernel::text::{contained, one_line};
use carryover_kernel::{Call, Refusal, Result};
use carryover_view::{Download, Screen, Visit, escape, qr_code};

use super::document::{self, Style};
use super::excerpt::{Bookmark, Excerpt, Room};
use super::review::{self, BYTES_AT_ONCE};
use crate::link;
use crate::rules::{Briefing, Piece, Reading, Section, Status, handout, plain, tree};
use crate::store::drafts::{self, Outline};
use crate::store::{briefings, compositions};

/// A draft, while a yes to its very bytes stands.
struct Confirmed {
    briefing: Briefing,
    draft: Outline,
    date: String,
}

impl Confirmed {
    async fn of(call: &mut Call, visit: &Visit) -> Result<Self> {
        let briefing = briefings::get(&mut call.tx, visit.id("briefing")?).await?;
        let draft =
            drafts::outline(&mut call.tx, briefing.id, briefing.work.draft.as_ref()).await?;
        match draft.zip(approvals::of(&mut call.tx, briefing.id).await?) {
            Some((draft, approval))
                if briefing.status == Status::Completed
                    && approval.standing(&draft.digest, call.now) == Standing::Used =>
            {
                Ok(Self { briefing, draft, date: link::date(call, &approval.given_at) })
            }
            _ => {
                let message = format!(
                    "No confirmation stands, so there is nothing to hand out: {} {}.",
                    briefing.named(),
                    briefing.standing()
                );
                Err(Refusal::conflict("not_confirmed", message))
            }
        }
    }

    /// Empty unless it is a written draft.
    async fn statements(&self, call: &mut Call) -> Result<Vec<Piece>> {
        Ok(compositions::of(&mut call.tx, &self.briefing).await?.unwrap_or_default().pieces())
    }

    fn file(&self, call: &Call, extension: &str, media_type: &'static str) -> Download {
        let stem = escape::file_stem(&self.draft.title, self.briefing.sample);
        Download::new(call, format!("{stem}.{extension}"), media_type)
    }
}

#[derive(Template)]
#[template(path = "print.html")]
struct Print<'a> {
    confirmed: &'a Confirmed,
    excerpt: Excerpt,
    body: String,
    qr_code: Option<String>,
}

pub async fn print(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let confirmed = &Confirmed::of(call, visit).await?;
    let start = Bookmark::read(visit.parameter("from"));
    let excerpt = review::read(&mut call.tx, &confirmed.draft, start, Room::TO_PRINT).await?;
    let notes =
        excerpt.parts.iter().flat_map(|part| Piece::all_of(&Reading::of(Section::clone(part))));
    let pieces = confirmed.statements(call).await?.into_iter().chain(notes);
    let body =
        document::html(&handout::passages(pieces), 1, Style::Clean).map_err(Refusal::internal)?;
    let qr_code =
        link::url(call, confirmed.briefing.id).await?.as_deref().map(qr_code).transpose()?;
    Screen::new(&confirmed.draft.title, &Print { confirmed, excerpt, body, qr_code })
}

pub async fn plain_text(call: &mut Call, visit: &Visit) -> Result<Download> {
    let confirmed = Confirmed::of(call, visit).await?;
    let Confirmed { briefing, draft, date } = &confirmed;
    let written = |pieces| match plain::nodes(&tree::of(&handout::passages(pieces))) {
        text if text.is_empty() => text,
        text => format!("\n{text}\n"),
    };
    let mut file = confirmed.file(call, "txt", "text/plain; charset=utf-8");
    let label = if briefing.sample { "Fictional sample.\n" } else { "" };
    file.contents
        .put(format!("{}\n{label}Issued {date}\n", contained(&one_line(&draft.title))))
        .await?;
    file.contents.put(written(confirmed.statements(call).await?)).await?;
    for source in &draft.sources {
        let reading = Reading::of(draft.require(&mut call.tx, source).await?);
        file.contents.put(written(Piece::all_of(&reading))).await?;
    }
    if let Some(url) = link::url(call, briefing.id).await? {
        file.contents.put(format!("\nThe latest version is always at {url}\n")).await?;
    }
    Ok(file)
}

pub async fn download(call: &mut Call, visit: &Visit) -> Result<Download> {
    let confirmed = Confirmed::of(call, visit).await?;
    let (mut file, mut next) =
        (confirmed.file(call, "md", "text/markdown; charset=utf-8"), Some(0));
    while let Some(start) = next {
        let stretch = drafts::text(&mut call.tx, &confirmed.briefing, start, BYTES_AT_ONCE).await?;
        let stretch = stretch.ok_or_else(|| Refusal::internal("a draft's text breaks off"))?;
        file.contents.put(stretch.text).await?;
        next = stretch.next;
    }
    Ok(file)
}
