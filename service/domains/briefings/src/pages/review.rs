//! Reviewing a draft of the notes whole.

use askama::Template;
use carryover_kernel::approvals::{self, Approval};
use carryover_kernel::{Call, Result, Tx};
use carryover_view::{Screen, Visit, parts};

use super::changes::{self, Comparison};
use super::differences::Difference;
use super::excerpt::{Bookmark, Excerpt, Part, Room};
use super::runner::Runner;
use super::written;
use crate::rules::{Briefing, Conflict, Passage, Status};
use crate::store::drafts::{self, Outline};
use crate::store::{briefings, sources, survey};

pub const BYTES_AT_ONCE: usize = 2 * 1024 * 1024;

#[derive(Template)]
#[template(path = "review.html")]
struct Review<'a> {
    visit: &'a Visit,
    briefing: &'a Briefing,
    draft: Option<Outline>,
    /// While there is no draft: of the sources as they are, so that several taps need only one new one.
    excerpt: Excerpt,
    /// A later page was asked for, of a draft that is no longer this one.
    has_restarted: bool,
    /// The draft's Markdown, if it fits on one page.
    exact: Option<String>,
    approval: Option<Approval>,
    earlier_title: Option<String>,
    differences: Vec<Difference>,
    conflicts: Vec<Conflict>,
    runner: Runner<'a>,
}

pub async fn review(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let briefing = &briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    if briefing.work.is_written && briefing.status != Status::Revoked {
        return written::review(call, visit, briefing).await;
    }
    let runner = Runner::of(briefing, call, visit);
    let (tx, work) = (&mut call.tx, &briefing.work);
    let draft = drafts::outline(tx, briefing.id, work.draft.as_ref()).await?;
    let approval = approvals::of(tx, briefing.id).await?;

    // The yes is given on the last page, and must cover the same draft as the pages before it.
    let start = Bookmark::read(visit.parameter("from"));
    let is_another = |draft: &Outline| draft.digest.to_string() != visit.parameter("digest");
    let has_restarted = start != Bookmark::default()
        && approval.is_none()
        && draft.as_ref().is_some_and(is_another);
    let start = if has_restarted { Bookmark::default() } else { start };

    let excerpt = match &draft {
        None => preview(tx, briefing, start).await?,
        Some(draft) => read(tx, draft, start, Room::TO_READ).await?,
    };
    let exact = if excerpt.is_whole() { exact(tx, briefing).await? } else { None };

    // Of the sources that begin on this page, and on the first page also of those that were dropped.
    let comparison = Comparison::of(tx, briefing).await?;
    let begun = excerpt.parts.iter().filter(|part| !part.is_continued).map(|part| &part.source_id);
    let sources = begun.chain(comparison.dropped().filter(|_| excerpt.is_first()));
    let differences = comparison.differences(tx, sources, changes::SHOWN_IN_A_REVIEW).await?;

    // Finding them takes every source, so they are only on the page that has the yes.
    let has_the_yes = briefing.is_open() && excerpt.next().is_none();
    let conflicts =
        if has_the_yes { survey::of(tx, briefing).await?.conflicts() } else { Vec::new() };
    let page = Review {
        visit,
        briefing,
        draft,
        excerpt,
        has_restarted,
        exact,
        approval,
        earlier_title: comparison.earlier_title(),
        differences,
        conflicts,
        runner,
    };
    Screen::new(format!("Review {}", briefing.title), &page)
}

/// The draft's Markdown, unless it has none or that is very long.
pub async fn exact(tx: &mut Tx, briefing: &Briefing) -> Result<Option<String>> {
    let text = drafts::text(tx, briefing, 0, BYTES_AT_ONCE).await?;
    Ok(text.filter(|it| it.next.is_none() && !it.text.is_empty()).map(|it| it.text))
}

pub async fn read(tx: &mut Tx, draft: &Outline, start: Bookmark, room: Room) -> Result<Excerpt> {
    let mut excerpt = Excerpt::new(start, draft.sources.len(), room);
    while let Some(source) = excerpt.wanted().and_then(|at| draft.sources.get(at.section)) {
        excerpt.add(draft.require(tx, source).await?);
    }
    Ok(excerpt)
}

async fn preview(tx: &mut Tx, briefing: &Briefing, start: Bookmark) -> Result<Excerpt> {
    let items = if briefing.status == Status::Active { &briefing.work.items[..] } else { &[] };
    let mut excerpt = Excerpt::new(start, items.len(), Room::TO_READ);
    while let Some(item) = excerpt.wanted().and_then(|at| items.get(at.section)) {
        let source = sources::get(tx, &item.source_id, None).await?;
        excerpt.add(item.section(&source));
    }
    Ok(excerpt)
}

/// The passages that are hidden, or else those with a caution.
fn marked(parts: &[Part], hidden: bool) -> Vec<(&Part, &Passage)> {
    let all = parts.iter().flat_map(|part| part.passages.iter().map(move |it| (part, it)));
    all.filter(|(_, it)| if hidden { !it.is_shown() } else { it.caution.is_some() }).collect()
}
