//! The page that a briefing's link opens. It is drawn from one row, and from nothing of the sources.

use askama::Template;
use carryover_kernel::text::excerpt;
use carryover_kernel::{Kernel, Result, guest};
use carryover_view::{GuestPage, GuestVisit, Screen};

use super::document::{self, Style};
use crate::link::{self, Link};
use crate::rules::{Issue, IssueNumber, Name, Passage, Status};
use crate::store::links::Shared;

const LONGEST_NAME: usize = 60;
/// The rest are still marked where they stand.
const CHANGES_LISTED: usize = 30;

pub const PAGE: GuestPage =
    GuestPage { path: link::PATH, draw: |kernel, visit| Box::pin(draw(kernel, visit)), act: None };

#[derive(Template)]
#[template(path = "shared.html")]
struct Page<'a> {
    issue: Option<&'a Issue>,
    status: Status,
    sample: bool,
    /// As the reader typed it.
    typed: String,
    name: Option<Name>,
}

async fn draw(kernel: &Kernel, visit: &GuestVisit) -> Result<Screen> {
    let (tx, Shared { issue, status, sample }) =
        guest::read(kernel, &Link::read(&visit.key)?).await?;
    // A crowd must not hold connections while its pages are drawn.
    drop(tx);
    let (issue, status) = (issue.as_deref().filter(|_| status.0 != Status::Revoked), status.0);
    let typed = visit.query.get("name").map(|it| excerpt(it, LONGEST_NAME)).unwrap_or_default();
    let page = Page { issue, status, sample, name: Name::new(&typed), typed };
    Screen::new(issue.map_or("Briefing", |issue| &issue.title), &page)
}

struct Change<'a> {
    since: IssueNumber,
    section: Option<String>,
    /// `None` if something was taken out.
    passage: Option<&'a Passage>,
}

impl Page<'_> {
    /// Differs whenever the page would.
    fn state(&self) -> String {
        let lines = self.issue.iter().flat_map(|issue| &issue.lines);
        let withheld = lines.filter(|line| line.is_withheld).count();
        let number = self.issue.map_or(0, |issue| issue.number);
        format!("{:?} {number} {withheld} {}", self.status, self.may_change())
    }

    fn may_change(&self) -> usize {
        self.issue.iter().flat_map(|issue| &issue.lines).filter(|line| line.may_change).count()
    }

    fn has_news(&self, issue: &Issue, changes: &[Change]) -> bool {
        changes.iter().any(|change| change.since == issue.number)
    }

    fn body(&self, issue: &Issue) -> askama::Result<String> {
        document::html(&issue.passages(), 1, Style::Live { issue, name: self.name.as_ref() })
    }

    /// Empty if the name is nowhere.
    fn with_name(&self, issue: &Issue, name: &Name) -> askama::Result<String> {
        document::html(&issue.with_name(name), 2, Style::Clean)
    }

    fn changes<'a>(&self, issue: &'a Issue) -> Vec<Change<'a>> {
        let section = |heading: Option<&Passage>| heading.map(|it| it.clipped(60));
        let added =
            issue.additions().into_iter().take(CHANGES_LISTED).map(|(heading, line)| Change {
                since: line.since,
                section: section(heading),
                passage: Some(&line.piece.passage),
            });
        let removals = issue.removals().into_iter();
        let removed =
            removals.map(|(since, it)| Change { since, section: section(it), passage: None });
        added.chain(removed).collect()
    }
}
