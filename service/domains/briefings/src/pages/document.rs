//! A source's blocks as HTML, for the review and for print.

use std::borrow::Borrow;

use askama::Template;
use carryover_kernel::document::{Kind, Phrase, Row};
use lazy_regex::regex;

use super::sources;
use crate::rules::{Caution, Entry, Hidden, Node, Passage, Section};

#[derive(Clone, Copy)]
struct Frame<'a> {
    section: &'a Section,
    level: u8,
    can_hide: bool,
}

#[derive(Template)]
#[template(path = "blocks.html")]
struct Blocks<'a> {
    frame: Frame<'a>,
    nodes: &'a [Node<'a>],
    /// The levels of heading that the source uses, highest first.
    levels: &'a [u8],
}

impl askama::filters::HtmlSafe for Blocks<'_> {}

impl Section {
    /// Empty if nothing in the source goes out. `level` is that of the heading with its title.
    pub(super) fn html(&self, level: u8, can_hide: bool) -> askama::Result<String> {
        let shown = self.passages.iter().filter(|passage| passage.is_shown());
        let mut levels: Vec<_> = shown.filter_map(heading_level).collect();
        levels.sort_unstable();
        levels.dedup();
        let (frame, nodes) = (Frame { section: self, level, can_hide }, self.nodes());
        Blocks { frame, nodes: &nodes, levels: &levels }.render().map(|html| html.trim().into())
    }

    /// Where its source shows that line.
    pub(super) fn link_to(&self, line: impl Borrow<usize>) -> String {
        let (line, version) = (*line.borrow(), self.version);
        format!("{}?version={version}#line-{line}", sources::path_to(&self.source_id, line))
    }

    /// The line to come back to once the passage is hidden.
    fn shown_before(&self, passage: &Passage) -> usize {
        let before = self.passages.partition_point(|it| it.block.line < passage.block.line);
        self.passages.iter().take(before).rfind(|it| it.is_shown()).map_or(0, |it| it.block.line)
    }
}

impl Passage {
    /// Why it is hidden, or why it deserves a second look.
    pub(super) fn mark_in_words(&self) -> &'static str {
        self.hidden
            .map(Hidden::in_words)
            .or(self.caution.map(Caution::in_words))
            .unwrap_or_default()
    }

    pub(super) fn awaits_a_look(&self) -> bool {
        self.hidden == Some(Hidden::Edited)
    }
}

impl<'a> Blocks<'a> {
    fn within(&self, nodes: &'a [Node<'a>]) -> Self {
        Self { nodes, ..*self }
    }

    /// No level is skipped, whichever ones the source uses.
    fn level_of(&self, passage: &Passage) -> Option<usize> {
        let own = heading_level(passage)?;
        let above = self.levels.iter().filter(|level| **level < own).count();
        Some((usize::from(self.frame.level) + 1 + above).min(6))
    }

    fn tag_of(&self, list: &[Entry]) -> &'static str {
        let is_numbered = list.first().is_some_and(|it| it.passage.block.number().is_some());
        if is_numbered { "ol" } else { "ul" }
    }

    fn is_code(&self, passage: &Passage) -> bool {
        matches!(passage.block.kind, Kind::Code | Kind::FrontMatter)
    }

    fn is_header(&self, row: &Passage) -> bool {
        row.block.kind == Kind::Row(Row::Header)
    }

    /// How many columns a row must pass over to reach its table's last.
    fn missing_from(&self, row: &Passage, width: &usize) -> usize {
        width.saturating_sub(row.block.cells.len())
    }

    fn width_of(&self, rows: &[&Passage]) -> usize {
        rows.iter().map(|row| row.block.cells.len()).max().unwrap_or(0)
    }

    fn words(&self, phrase: &Phrase) -> Words {
        Words { phrase: phrase.clone() }
    }
}

fn heading_level(passage: &Passage) -> Option<u8> {
    if let Kind::Heading(level) = passage.block.kind { Some(level) } else { None }
}

#[derive(Template)]
#[template(path = "words.html")]
struct Words {
    phrase: Phrase,
}

impl askama::filters::HtmlSafe for Words {}

/// Each stretch of the text, and whether it is a web address. A link shows where it leads.
fn with_addresses(text: &str) -> Vec<(&str, bool)> {
    let (mut stretches, mut start) = (Vec::new(), 0);
    for address in regex!(r#"https?://[^\s<>"]*[^\s<>".,;:!?)\]'’”]"#).find_iter(text) {
        stretches.extend([
            (text.get(start..address.start()).unwrap_or_default(), false),
            (address.as_str(), true),
        ]);
        start = address.end();
    }
    stretches.push((text.get(start..).unwrap_or_default(), false));
    stretches
}
