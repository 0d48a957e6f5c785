//! The document: every fact with its citation, then the versions and hashes that it rests on.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Fact, Findings, Source, SourceId, Version, extract};
use crate::kernel::Digest;
use crate::kernel::text::lines;
use crate::view::escape::markdown;

/// What one check found in one version of one source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub source_id: SourceId,
    pub version: Version,
    pub hash: Digest,
    pub title: String,
    pub findings: Findings,
    /// The whole text, which then stands in place of the facts.
    pub verbatim: Option<String>,
}

impl Section {
    pub fn of(Source { id, version, content, hash, .. }: &Source) -> Self {
        Self {
            source_id: id.clone(),
            version: *version,
            hash: hash.clone(),
            title: content.title.clone(),
            findings: extract(&content.text, &content.required_labels),
            verbatim: content.verbatim.then(|| lines(&content.text).collect::<Vec<_>>().join("\n")),
        }
    }

    pub fn citation(&self) -> String {
        format!("{} v{}", self.source_id, self.version)
    }

    fn markdown(&self) -> String {
        let (title, citation) = (markdown(&self.title), self.citation());
        let fact = |Fact { label, value, .. }: &Fact| {
            format!("- **{}:** {} [{citation}]\n", markdown(label), markdown(value))
        };
        let body = match &self.verbatim {
            Some(text) => {
                // Longer than any run of backticks inside, so that nothing there can end the block.
                let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest.max(2) + 1);
                format!("{fence}text\n{text}\n{fence}\n\n[{citation}]\n")
            }
            None if self.findings.facts.is_empty() => {
                format!("This source has no facts. [{citation}]\n")
            }
            None => self.findings.facts.iter().map(fact).collect(),
        };
        format!("\n## {title}\n\n{body}")
    }

    /// What a reader takes from it, without the citations.
    fn statements(&self) -> Vec<String> {
        match &self.verbatim {
            Some(text) => {
                lines(text).filter(|line| !line.trim().is_empty()).map(str::to_owned).collect()
            }
            None => self
                .findings
                .facts
                .iter()
                .map(|fact| format!("{}: {}", fact.label, fact.value))
                .collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub title: String,
    pub text: String,
    pub digest: Digest,
    pub sections: Vec<Section>,
}

/// How one source's part of a draft differs from an earlier draft's.
#[derive(Debug, PartialEq)]
pub struct Difference {
    pub title: String,
    /// The citation then and now. `None` where the source was not used.
    pub was: Option<String>,
    pub is: Option<String>,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl Draft {
    pub(super) fn write(title: &str, sample: bool, sections: Vec<Section>) -> Self {
        let label = if sample { "\nFictional sample.\n" } else { "" };
        let body: String = sections.iter().map(Section::markdown).collect();
        let listed = |section: &Section| {
            format!(
                "- [{}] {}, SHA-256 `{}`\n",
                section.citation(),
                markdown(&section.title),
                section.hash
            )
        };
        let sources: String = sections.iter().map(listed).collect();
        let text = format!("# {}\n{label}{body}\n## Sources\n\n{sources}", markdown(title));
        Self { title: title.to_owned(), digest: Digest::of(&text), text, sections }
    }

    pub fn differences_from(&self, earlier: &Self) -> Vec<Difference> {
        let kept = self
            .sections
            .iter()
            .map(|section| (earlier.section(&section.source_id), Some(section)));
        let dropped =
            earlier.sections.iter().filter(|section| self.section(&section.source_id).is_none());
        let pairs = kept.chain(dropped.map(|section| (Some(section), None)));
        pairs.filter(|(was, is)| was != is).filter_map(|(was, is)| difference(was, is)).collect()
    }

    fn section(&self, id: &SourceId) -> Option<&Section> {
        self.sections.iter().find(|section| section.source_id == *id)
    }
}

fn difference(was: Option<&Section>, is: Option<&Section>) -> Option<Difference> {
    let [before, after] =
        [was, is].map(|section| section.map(Section::statements).unwrap_or_default());
    let only_in = |these: &[String], those: &[String]| {
        let those: HashSet<_> = those.iter().collect();
        these.iter().filter(|statement| !those.contains(statement)).cloned().collect()
    };
    Some(Difference {
        title: is.or(was)?.title.clone(),
        was: was.map(Section::citation),
        is: is.map(Section::citation),
        removed: only_in(&before, &after),
        added: only_in(&after, &before),
    })
}
