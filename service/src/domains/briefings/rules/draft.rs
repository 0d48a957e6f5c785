//! The document: every fact with its citation, then the versions and hashes that it rests on.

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

    /// The lines with words on them that a draft will not hold.
    pub fn left_out(&self) -> &[(usize, String)] {
        if self.verbatim.is_some() { &[] } else { &self.findings.other_lines }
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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub title: String,
    pub text: String,
    pub digest: Digest,
    pub sections: Vec<Section>,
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
}
