//! A source as one briefing has it.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Not;

use carryover_kernel::Digest;
use carryover_kernel::text::counted;
use serde::{Deserialize, Serialize};

use super::extraction::Fault;
use super::{Hidden, Mark, Note, Problem, Reading, Section, Source, SourceId, Version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub source_id: SourceId,
    pub check: Option<Check>,
    /// It was checked, and has changed since.
    pub outdated: bool,
    /// Its version when the briefing was started, first written or last confirmed, if that is an old one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_from: Option<Version>,
    /// It has joined the briefing since then.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_added: bool,
    /// Blocks that lost a conflict. Other briefings still have them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub overruled: BTreeSet<Mark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub version: Version,
    pub hash: Digest,
    pub fact_count: usize,
    /// Blocks that are hidden, or lines that an earlier version left out for having no label.
    pub left_out: usize,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_of_blocks: bool,
    pub problems: Vec<Problem>,
}

impl Item {
    pub fn new(source_id: SourceId) -> Self {
        let (is_added, overruled) = (false, BTreeSet::new());
        Self { source_id, check: None, outdated: false, changed_from: None, is_added, overruled }
    }

    /// With what was overruled hidden. A required label that it gave is not missed.
    pub fn note(&self, source: &Source) -> Note {
        let mut note = Note::read(&source.content);
        if self.overruled.is_empty() {
            return note;
        }
        let marks = Mark::of_each(&note.passages, source.content.verbatim);
        let mut lines = BTreeSet::new();
        for (passage, mark) in note.passages.iter_mut().zip(marks) {
            if passage.is_shown() && self.overruled.contains(&mark) {
                (passage.hidden, passage.caution) = (Some(Hidden::Overruled), None);
                lines.extend(passage.block.line..=passage.block.last_line);
            }
        }
        note.findings.facts.retain(|fact| !lines.contains(&fact.line));
        note.findings.problems.retain(|it| {
            it.problem != Fault::Repeated
                || it.lines.iter().filter(|it| !lines.contains(it)).count() > 1
        });
        note
    }

    pub fn section(&self, source: &Source) -> Section {
        Section::of(source, self.note(source).passages)
    }

    pub fn reading(&self, source: &Source) -> Reading {
        Reading::of(self.section(source))
    }

    pub(super) fn check(&mut self, source: &Source) -> Section {
        let Note { passages, findings } = self.note(source);
        let section = Section::of(source, passages);
        self.outdated = false;
        self.check = Some(Check {
            version: source.version,
            hash: source.hash.clone(),
            fact_count: findings.facts.len(),
            left_out: section.hidden().count(),
            is_of_blocks: true,
            problems: findings.problems,
        });
        section
    }
}

/// What it found: "3 facts", or "1 problem" and which.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.problems.first(), self.left_out) {
            (Some(first), _) => write!(f, "{} ({first})", counted(self.problems.len(), "problem")),
            (None, 0) => f.write_str(&counted(self.fact_count, "fact")),
            (None, hidden) => {
                write!(
                    f,
                    "{} and {}",
                    counted(self.fact_count, "fact"),
                    counted(hidden, "hidden block")
                )
            }
        }
    }
}
