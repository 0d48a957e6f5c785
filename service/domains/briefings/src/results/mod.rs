//! Sources and briefings as callers see them. None of these holds a lease's token.

mod attention;

pub use attention::{Attention, StatementView};
use carryover_kernel::paging::Budget;
use carryover_kernel::text::excerpt;
use carryover_kernel::{Call, Digest, Revision, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use super::rules::{
    Briefing, BriefingId, Caution, Check, Hidden, Passage, Problem, Source, SourceId, Status,
    Survey, Version,
};

#[derive(Debug, Serialize, JsonSchema)]
pub struct SourceCard {
    pub id: SourceId,
    pub title: String,
    /// Send this as expected_version with an edit.
    pub version: Version,
    /// The SHA-256 of its text.
    pub hash: Digest,
    pub verbatim: bool,
    /// True for the fictional example.
    pub sample: bool,
}

impl SourceCard {
    pub fn of(Source { id, version, content, hash, sample }: &Source) -> Self {
        let (id, title, hash) = (id.clone(), content.title.clone(), hash.clone());
        Self { id, title, version: *version, hash, verbatim: content.verbatim, sample: *sample }
    }
}

/// A block that is hidden, or that deserves a second look.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Marked {
    line: usize,
    /// A very long one is cut short.
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Hidden>,
    #[serde(skip_serializing_if = "Option::is_none")]
    caution: Option<Caution>,
}

impl Marked {
    /// The hidden ones, and those with a caution.
    pub fn among(passages: &[Passage]) -> (Vec<Self>, Vec<Self>) {
        let marked = passages.iter().filter(|it| !it.is_shown() || it.caution.is_some());
        let of = |it: &Passage| Self {
            line: it.block.line,
            text: shortened(it.text()),
            reason: it.hidden,
            caution: it.caution,
        };
        marked.map(of).partition(|marked| marked.reason.is_some())
    }
}

pub fn shortened(text: String) -> String {
    const LONGEST: usize = 1000;
    if text.chars().nth(LONGEST).is_some() { excerpt(&text, LONGEST) } else { text }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct BriefingCard {
    pub id: BriefingId,
    pub title: String,
    /// Send this as expected_revision with the next change.
    pub revision: Revision,
    pub status: Status,
    /// Who took over last, until a source changes or the draft is confirmed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runner: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lease_expires_at: Option<Timestamp>,
    /// What moves it on. Without a lease_token of your own, call take_over first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_tool: Option<&'static str>,
    /// True for the fictional example.
    pub sample: bool,
    pub touched_at: Timestamp,
}

impl BriefingCard {
    pub fn of(briefing: &Briefing, has_turn: bool) -> Self {
        let lease = briefing.work.lease.as_ref();
        Self {
            id: briefing.id,
            title: briefing.title.clone(),
            revision: briefing.revision,
            status: briefing.status,
            runner: lease.map(|lease| lease.runner.clone()),
            lease_expires_at: lease.map(|lease| lease.expires_at),
            next_tool: next_tool(briefing, has_turn),
            sample: briefing.sample,
            touched_at: briefing.touched_at,
        }
    }
}

/// Whether the live lease was granted to this caller.
pub fn has_turn(briefing: &Briefing, call: &Call) -> bool {
    let mut lease = briefing.work.lease.iter();
    lease.any(|lease| lease.is_live(call.now) && lease.is_opened_by(&call.secret_for(lease.id)))
}

pub fn next_tool(briefing: &Briefing, has_turn: bool) -> Option<&'static str> {
    let is_checked = briefing.unchecked().next().is_none();
    Some(match briefing.status {
        Status::Completed | Status::Revoked => return None,
        _ if briefing.work.draft.is_some() => "confirm_briefing",
        _ if is_checked && briefing.problems().next().is_some() => "save_source",
        _ if !has_turn => "take_over",
        _ if is_checked && briefing.work.is_written => "compose_briefing",
        _ if is_checked => "prepare_briefing",
        Status::Active => "check_next_source",
    })
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Progress {
    #[serde(flatten)]
    card: BriefingCard,
    checks: Vec<CheckedSource>,
    unchecked: Vec<SourceId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    draft: Option<DraftPage>,
    #[serde(flatten)]
    pub attention: Attention,
}

#[derive(Debug, Serialize, JsonSchema)]
struct CheckedSource {
    source_id: SourceId,
    version: Version,
    hash: Digest,
    fact_count: usize,
    /// Hidden blocks, which the draft will not hold. read_workshop with source_id lists them.
    left_out: usize,
    problems: Vec<Problem>,
    /// How many problems found no room here. read_workshop with source_id lists all.
    #[serde(skip_serializing_if = "Option::is_none")]
    more_problems: Option<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct DraftPage {
    /// The SHA-256 of the whole text.
    digest: Digest,
    /// Markdown.
    text: String,
    /// True if the text goes on. read_workshop with briefing_id pages through it.
    truncated: bool,
}

impl Progress {
    /// Holds as many problems and as much of `draft_text` as fit, and returns the text left over.
    pub fn of<'a>(
        briefing: &Briefing,
        has_turn: bool,
        survey: &Survey,
        draft_text: &'a str,
        budget: &mut Budget,
    ) -> (Self, &'a str) {
        let bare =
            |(id, Check { version, hash, fact_count, left_out, .. }): (&SourceId, &Check)| {
                CheckedSource {
                    source_id: id.clone(),
                    version: *version,
                    hash: hash.clone(),
                    fact_count: *fact_count,
                    left_out: *left_out,
                    problems: Vec::new(),
                    more_problems: Some(0),
                }
            };
        let mut progress = Self {
            card: BriefingCard::of(briefing, has_turn),
            checks: briefing.checks().map(bare).collect(),
            unchecked: briefing.unchecked().cloned().collect(),
            draft: briefing.work.draft.clone().map(|digest| DraftPage {
                digest,
                text: String::new(),
                truncated: false,
            }),
            attention: Attention::default(),
        };
        budget.spend(&progress);
        for (shown, (_, check)) in progress.checks.iter_mut().zip(briefing.checks()) {
            shown.problems.clone_from(&check.problems);
            let is_cut = budget.fit(&mut shown.problems, usize::MAX);
            shown.more_problems = is_cut.then(|| check.problems.len() - shown.problems.len());
        }
        progress.attention = Attention::of(survey, budget);
        let (page, rest) = budget.fit_text(draft_text);
        if let Some(draft) = &mut progress.draft {
            (draft.text, draft.truncated) = (page.to_owned(), !rest.is_empty());
        }
        (progress, rest)
    }
}
