//! Reviewing a written draft: each statement beside its quotations, where the owner can edit it.

use askama::Template;
use carryover_kernel::approvals::{self, Approval};
use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Call, Result};
use carryover_view::{Form, Screen, Visit, parts};
use itertools::Itertools;

use super::changes::{self, Comparison};
use super::differences::{self, Difference};
use super::document::{self, Style};
use super::sources::link_to;
use crate::rules::{
    Briefing, Composition, Conflict, Listed, Quotation, SourceId, Statement, Survey, Topic, handout,
};
use crate::store::survey;

#[derive(Template)]
#[template(path = "written.html")]
struct Review<'a> {
    visit: &'a Visit,
    briefing: &'a Briefing,
    approval: Option<Approval>,
    composition: &'a Composition,
    survey: &'a Survey,
    conflicts: Vec<Conflict>,
    /// The draft's Markdown, if there is a draft.
    exact: Option<String>,
    /// Since it was last confirmed, each with whether it is new.
    changed_lines: Vec<(bool, String)>,
    earlier_title: Option<String>,
    changed_notes: Vec<Difference>,
}

pub async fn review(call: &mut Call, visit: &Visit, briefing: &Briefing) -> Result<Screen> {
    let tx = &mut call.tx;
    let approval = approvals::of(tx, briefing.id).await?;
    let mut survey = survey::of(tx, briefing).await?;
    let composition = &survey.composition.take().unwrap_or_default();
    // Each of these is shown beside its statement.
    survey.new.blocks.retain(|block| !block.is_successor);
    let comparison = Comparison::of(tx, briefing).await?;
    let sources = briefing.work.items.iter().map(|item| &item.source_id);
    let page = Review {
        visit,
        briefing,
        exact: super::review::exact(tx, briefing).await?,
        changed_lines: match &composition.confirmed[..] {
            [] => Vec::new(),
            confirmed => differences::of_lines(confirmed, &composition.lines()),
        },
        earlier_title: comparison.earlier_title(),
        changed_notes: comparison.differences(tx, sources, changes::SHOWN_IN_A_REVIEW).await?,
        conflicts: if briefing.is_open() { survey.conflicts() } else { Vec::new() },
        survey: &survey,
        composition,
        approval,
    };
    Screen::new(format!("Review {}", briefing.title), &page)
}

impl Review<'_> {
    fn form(&self, id: impl std::fmt::Display, operation: &'static str) -> Form<'_> {
        self.briefing.strict(self.visit.forms.form(id, operation))
    }

    /// The sources that have blocks to add.
    fn with_spare_blocks(&self) -> Vec<&SourceId> {
        let spare = self.survey.new.blocks.iter().chain(&self.survey.unused.blocks);
        spare.map(|block| &block.source_id).unique().collect()
    }

    fn is_first(&self, statement: &Statement) -> bool {
        self.composition.statements().next().is_some_and(|(_, it)| it.id == statement.id)
    }

    fn is_last(&self, statement: &Statement) -> bool {
        let last = self.composition.topics.last().and_then(|topic| topic.statements.last());
        last.is_some_and(|it| it.id == statement.id)
    }
}

impl Statement {
    fn html(&self) -> askama::Result<String> {
        document::html(&handout::passages(self.pieces("")), 3, Style::Clean)
    }

    fn label(&self) -> String {
        excerpt(&self.words(), 60)
    }

    /// Whether there is still something for it to say or to take.
    fn can_be_kept(&self) -> bool {
        self.text.is_some()
            || self.quotations.iter().any(|it| !it.is_stale() || it.successor().is_some())
    }
}

impl Topic {
    /// Stays the same when the section moves.
    fn key(&self) -> String {
        self.statements.iter().map(|statement| statement.id).min().unwrap_or_default().to_string()
    }
}

impl Quotation {
    fn link(&self) -> String {
        link_to(&self.source_id, self.version, self.line)
    }

    fn html(&self) -> askama::Result<String> {
        document::html(&self.blocks, 3, Style::Clean)
    }
}

impl Listed {
    fn link(&self) -> String {
        link_to(&self.source_id, self.version, self.line)
    }
}
