//! Reviewing a draft, and getting it out once it is confirmed.

use askama::Template;
use carryover_kernel::approvals::{self, Approval, Standing};
use carryover_kernel::{Call, Refusal, Result, Tx};
use carryover_view::{Download, Screen, Visit, escape, parts};

use super::differences::Difference;
use super::excerpt::{Bookmark, Excerpt, Part, Room};
use super::runner::Runner;
use crate::rules::{Briefing, Note, Passage, Section, SourceId, Status};
use crate::store::drafts::{self, Outline};
use crate::store::{briefings, sources};

/// Of one source's changed lines: above the draft, and on a page of their own.
const CHANGES_SHOWN: (usize, usize) = (200, 2_000);
const BYTES_AT_ONCE: usize = 2 * 1024 * 1024;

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
    /// The title of the draft last confirmed, if this is another one, and how this page differs.
    since: Option<(String, Vec<Difference>)>,
    runner: Runner<'a>,
}

pub async fn review(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let briefing = &briefings::get(&mut call.tx, visit.id("briefing")?).await?;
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

    let (mut exact, mut since) = (None, None);
    let excerpt = match &draft {
        None => preview(tx, briefing, start).await?,
        Some(draft) => {
            let excerpt = read(tx, draft, start, Room::TO_READ).await?;
            if excerpt.is_whole() {
                let text = drafts::text(tx, briefing, 0, BYTES_AT_ONCE).await?;
                exact = text.filter(|it| it.next.is_none()).map(|it| it.text);
            }
            let confirmed = work.last_confirmed.as_ref().filter(|_| approval.is_none());
            if let Some(earlier) = drafts::outline(tx, briefing.id, confirmed).await? {
                let differences = differences(tx, &earlier, draft, &excerpt).await?;
                since = Some((earlier.title, differences));
            }
            excerpt
        }
    };
    let page =
        Review { visit, briefing, draft, excerpt, has_restarted, exact, approval, since, runner };
    Screen::new(format!("Review {}", briefing.title), &page)
}

async fn read(tx: &mut Tx, draft: &Outline, start: Bookmark, room: Room) -> Result<Excerpt> {
    let mut excerpt = Excerpt::new(start, draft.sources.len(), room);
    while let Some(source) = excerpt.wanted().and_then(|at| draft.sources.get(at.section)) {
        let section = draft.section(tx, source).await?;
        excerpt.add(section.ok_or_else(|| Refusal::internal("a draft lacks a section"))?);
    }
    Ok(excerpt)
}

async fn preview(tx: &mut Tx, briefing: &Briefing, start: Bookmark) -> Result<Excerpt> {
    let items = if briefing.status == Status::Active { &briefing.work.items[..] } else { &[] };
    let mut excerpt = Excerpt::new(start, items.len(), Room::TO_READ);
    while let Some(item) = excerpt.wanted().and_then(|at| items.get(at.section)) {
        let source = sources::get(tx, &item.source_id, None).await?;
        excerpt.add(Section::of(&source, Note::read(&source.content).passages));
    }
    Ok(excerpt)
}

/// In the sources that begin on this page, and on the first page also in those that were dropped.
async fn differences(
    tx: &mut Tx,
    earlier: &Outline,
    draft: &Outline,
    page: &Excerpt,
) -> Result<Vec<Difference>> {
    let begun = page.parts.iter().filter(|part| !part.is_continued).map(|part| &part.source_id);
    let dropped =
        earlier.sources.iter().filter(|id| page.is_first() && !draft.sources.contains(id));
    let mut all = Vec::new();
    for source in begun.chain(dropped) {
        let (was, is) = (earlier.section(tx, source).await?, draft.section(tx, source).await?);
        all.extend(Difference::between(was.as_ref(), is.as_ref(), 0, CHANGES_SHOWN.0));
    }
    Ok(all)
}

/// The passages that are hidden, or else those with a caution.
fn marked(parts: &[Part], hidden: bool) -> Vec<(&Part, &Passage)> {
    let all = parts.iter().flat_map(|part| part.passages.iter().map(move |it| (part, it)));
    all.filter(|(_, it)| if hidden { !it.is_shown() } else { it.caution.is_some() }).collect()
}

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes<'a> {
    briefing: &'a Briefing,
    difference: Option<Difference>,
}

/// More of one source's changes than the review has room for.
pub async fn changes(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let briefing = &briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    let (tx, work) = (&mut call.tx, &briefing.work);
    let earlier = drafts::outline(tx, briefing.id, work.last_confirmed.as_ref()).await?;
    let mut difference = None;
    if let Some((earlier, draft)) =
        earlier.zip(drafts::outline(tx, briefing.id, work.draft.as_ref()).await?)
    {
        let source = SourceId(visit.parameter("source").into());
        let (was, is) = (earlier.section(tx, &source).await?, draft.section(tx, &source).await?);
        let first = visit.parameter("first").parse().unwrap_or_default();
        difference = Difference::between(was.as_ref(), is.as_ref(), first, CHANGES_SHOWN.1);
    }
    Screen::new(format!("Changes in {}", briefing.title), &Changes { briefing, difference })
}

#[derive(Template)]
#[template(path = "print.html")]
struct Print<'a> {
    briefing: &'a Briefing,
    title: &'a str,
    excerpt: Excerpt,
}

pub async fn print(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (briefing, draft) = confirmed(call, visit).await?;
    let start = Bookmark::read(visit.parameter("from"));
    let excerpt = read(&mut call.tx, &draft, start, Room::TO_PRINT).await?;
    Screen::new(&draft.title, &Print { briefing: &briefing, title: &draft.title, excerpt })
}

pub async fn download(call: &mut Call, visit: &Visit) -> Result<Download> {
    let (briefing, draft) = confirmed(call, visit).await?;
    let name = format!("{}.md", escape::file_stem(&draft.title, briefing.sample));
    let (mut file, mut next) = (Download::new(call, name, "text/markdown; charset=utf-8"), Some(0));
    while let Some(start) = next {
        let stretch = drafts::text(&mut call.tx, &briefing, start, BYTES_AT_ONCE).await?;
        let stretch = stretch.ok_or_else(|| Refusal::internal("a draft's text breaks off"))?;
        file.contents.put(stretch.text).await?;
        next = stretch.next;
    }
    Ok(file)
}

/// The draft, only while a yes to those very bytes stands.
async fn confirmed(call: &mut Call, visit: &Visit) -> Result<(Briefing, Outline)> {
    let briefing = briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    let draft = drafts::outline(&mut call.tx, briefing.id, briefing.work.draft.as_ref()).await?;
    match draft.zip(approvals::of(&mut call.tx, briefing.id).await?) {
        Some((draft, approval))
            if briefing.status == Status::Completed
                && approval.standing(&draft.digest, call.now) == Standing::Used =>
        {
            Ok((briefing, draft))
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
