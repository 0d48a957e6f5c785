//! The document that a yes covers: each note whole or else the statements, all with citations, and
//! then the versions and hashes that it rests on.

use std::collections::HashSet;

use carryover_kernel::Digest;
use carryover_kernel::document::{self, Block, Kind};
use carryover_kernel::text::{lines, one_line};
use carryover_view::escape::markdown;
use serde::{Deserialize, Serialize};

use super::tree::{self, Node};
use super::{
    Composition, Fact, Findings, Hidden, Passage, Source, SourceId, Version, markdown as write,
};

const SOURCES: &str = "\n## Sources\n\n";

/// What one check found in one version of one source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Section {
    pub source_id: SourceId,
    pub version: Version,
    pub hash: Digest,
    pub title: String,
    pub passages: Vec<Passage>,
    /// The lines that are not hidden, exactly as written. They then stand in place of the blocks.
    pub verbatim: Option<String>,
    /// An earlier version read it, and kept only its facts.
    #[serde(skip)]
    pub is_partial: bool,
}

#[derive(Deserialize)]
struct Stored {
    source_id: SourceId,
    version: Version,
    hash: Digest,
    title: String,
    #[serde(default)]
    passages: Vec<Passage>,
    /// Which an earlier version stored in their place.
    findings: Option<Findings>,
    verbatim: Option<String>,
}

impl From<Stored> for Section {
    fn from(
        Stored { source_id, version, hash, title, mut passages, findings, verbatim }: Stored,
    ) -> Self {
        let is_partial = findings.is_some();
        if let Some(Findings { facts, other_lines, .. }) = findings.filter(|_| verbatim.is_none()) {
            let block = |line, text: &str| Block::plain(Kind::Paragraph, line, text);
            passages.extend(facts.into_iter().map(|Fact { label, value, line }| {
                let fact = Passage::new(block(line, &format!("{label}: {value}")), None);
                Passage { label: Some(label), ..fact }
            }));
            let unlabelled = |(line, text): (_, String)| {
                Passage::new(block(line, &text), Some(Hidden::Unlabelled))
            };
            passages.extend(other_lines.into_iter().map(unlabelled));
            passages.sort_by_key(|passage| passage.block.line);
        }
        Self { source_id, version, hash, title, passages, verbatim, is_partial }
    }
}

impl Section {
    /// `passages` are those of the source's [`Note`](super::Note).
    pub fn of(Source { id, version, content, hash, .. }: &Source, passages: Vec<Passage>) -> Self {
        Self {
            source_id: id.clone(),
            version: *version,
            hash: hash.clone(),
            title: content.title.clone(),
            verbatim: content.verbatim.then(|| without_hidden(&content.text, &passages)),
            passages,
            is_partial: false,
        }
    }

    pub fn citation(&self) -> String {
        format!("{} v{}", self.source_id, self.version)
    }

    pub fn hidden(&self) -> impl Iterator<Item = &Passage> {
        self.passages.iter().filter(|passage| !passage.is_shown())
    }

    pub fn nodes(&self) -> Vec<Node<'_>> {
        tree::of(&self.passages)
    }

    /// What stands in place of its blocks if none goes out.
    pub fn when_empty(&self) -> &'static str {
        if self.is_partial {
            "This source has no facts."
        } else {
            "Nothing in this source goes out."
        }
    }

    pub fn rendered(&self) -> Rendered {
        let Self { source_id, version, passages, .. } = self;
        Rendered {
            source_id: source_id.clone(),
            version: *version,
            passages: passages.len(),
            text: self.markdown(),
            listing: self.listing(),
        }
    }

    /// Its line among a draft's sources.
    pub fn listing(&self) -> String {
        format!("- [{}] {}, SHA-256 `{}`\n", self.citation(), markdown(&self.title), self.hash)
    }

    fn markdown(&self) -> String {
        let (title, citation, nodes) = (markdown(&self.title), self.citation(), self.nodes());
        let body = match &self.verbatim {
            Some(text) => format!("{}\n\n[{citation}]", write::fenced(text)),
            None if nodes.is_empty() => format!("{} [{citation}]", self.when_empty()),
            None => write::nodes(&nodes, &citation),
        };
        ["\n## ", &title, "\n\n", &body, "\n"].concat()
    }
}

/// A comment may share its lines with another block, so it is cut out, or spared, by itself.
fn without_hidden(text: &str, passages: &[Passage]) -> String {
    let (comments, blocks): (Vec<_>, Vec<_>) =
        passages.iter().partition(|passage| passage.block.kind == Kind::Comment);
    let numbers = |passage: &Passage| passage.block.line..=passage.block.last_line;
    let hidden: HashSet<_> =
        blocks.into_iter().filter(|it| !it.is_shown()).flat_map(numbers).collect();
    let is_cut = |it: &&&Passage| !it.is_shown() || numbers(it).any(|at| hidden.contains(&at));
    let cut: HashSet<_> = comments.iter().filter(is_cut).map(|it| it.text()).collect();

    let text = lines(text).collect::<Vec<_>>().join("\n");
    let text = document::without_comments(&text, |comment| cut.contains(&one_line(comment)));
    let kept = (1..).zip(text.split('\n').map(String::from)).filter(|(at, _)| !hidden.contains(at));
    let spared = comments.iter().filter(|it| it.is_shown() && cut.contains(&it.text()));
    let mut kept: Vec<_> = kept.chain(spared.map(|it| (it.block.line, it.block.text()))).collect();
    kept.sort_by_key(|(at, _)| *at);
    kept.into_iter().map(|(_, line)| line).collect::<Vec<_>>().join("\n")
}

/// A section as Markdown, which takes far less memory than its blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct Rendered {
    pub source_id: SourceId,
    pub version: Version,
    pub passages: usize,
    pub text: String,
    listing: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub title: String,
    pub digest: Digest,
    /// Their texts, one after another, are the whole document.
    pub parts: Vec<Rendered>,
}

impl Draft {
    /// There is at least one part.
    pub fn write(title: &str, sample: bool, mut parts: Vec<Rendered>) -> Self {
        let sources: String = parts.iter().map(|part| part.listing.as_str()).collect();
        if let Some(first) = parts.first_mut() {
            first.text.insert_str(0, &opening(title, sample));
        }
        if let Some(last) = parts.last_mut() {
            last.text.extend([SOURCES, &sources]);
        }
        let digest = Digest::of_pieces(parts.iter().map(|part| &part.text));
        Self { title: title.to_owned(), digest, parts }
    }

    #[cfg(test)]
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| part.text.as_str()).collect()
    }
}

/// A written draft.
#[derive(Clone, Debug, PartialEq)]
pub struct Composed {
    pub title: String,
    pub digest: Digest,
    pub text: String,
}

impl Composed {
    pub fn write(title: &str, sample: bool, composition: &Composition, sources: &str) -> Self {
        // Drafts are stored by digest, and this keeps it apart from any draft of the whole notes.
        const CLOSING: &str = "\nWritten from quotations of these sources.\n";
        let text =
            [&opening(title, sample), &composition.markdown(), SOURCES, sources, CLOSING].concat();
        Self { title: title.to_owned(), digest: Digest::of(&text), text }
    }
}

fn opening(title: &str, sample: bool) -> String {
    format!("# {}\n{}", markdown(title), if sample { "\nFictional sample.\n" } else { "" })
}
