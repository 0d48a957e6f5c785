//! A source's blocks as HTML, for a review, for print and for the link.

use std::borrow::Borrow;

use askama::Template;
use carryover_kernel::document::{Kind, Phrase, Row};
use carryover_kernel::text::excerpt;
use itertools::Itertools;
use lazy_regex::regex;

use super::sources;
use crate::rules::{Caution, Entry, Hidden, Issue, Name, Node, Passage, Section, tree};

/// With this many columns, a table is too wide for a phone.
const WIDE: usize = 4;

#[derive(Clone, Copy)]
pub enum Style<'a> {
    /// For the owner, who may want to hide a block.
    Cited { section: &'a Section, can_hide: bool },
    /// The words alone.
    Clean,
    /// For a link's reader: what is new, withheld or has their name is marked.
    Live { issue: &'a Issue, name: Option<&'a Name> },
}

#[derive(Template)]
#[template(path = "blocks.html")]
struct Blocks<'a> {
    style: Style<'a>,
    nodes: &'a [Node<'a>],
    level: u8,
    /// The levels of heading that the passages use, highest first.
    levels: &'a [u8],
}

impl askama::filters::HtmlSafe for Blocks<'_> {}

/// Empty if none of them goes out. `level` is that of the heading over them.
pub fn html(passages: &[Passage], level: u8, style: Style) -> askama::Result<String> {
    let shown = passages.iter().filter(|passage| passage.is_shown());
    let levels: Vec<_> = shown.filter_map(heading_level).sorted_unstable().dedup().collect();
    let blocks = Blocks { style, nodes: &tree::of(passages), level, levels: &levels };
    blocks.render().map(|html| html.trim().into())
}

impl Section {
    pub(super) fn html(&self, level: u8, can_hide: bool) -> askama::Result<String> {
        html(&self.passages, level, Style::Cited { section: self, can_hide })
    }

    pub(super) fn link_to(&self, line: impl Borrow<usize>) -> String {
        sources::link_to(&self.source_id, self.version, *line.borrow())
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

    /// Its source would still show it, so only undoing that choice brings it back.
    pub(super) fn is_overruled(&self) -> bool {
        self.hidden == Some(Hidden::Overruled)
    }

    pub(super) fn awaits_a_look(&self) -> bool {
        self.hidden == Some(Hidden::Edited)
    }
}

impl<'a> Blocks<'a> {
    fn within(&self, nodes: &'a [Node<'a>]) -> Self {
        Self { nodes, ..*self }
    }

    fn is_cited(&self) -> bool {
        matches!(self.style, Style::Cited { .. })
    }

    fn open_to_hiding(&self) -> Option<&'a Section> {
        if let Style::Cited { section, can_hide: true } = self.style { Some(section) } else { None }
    }

    fn is_withheld(&self, passage: &Passage) -> bool {
        let Style::Live { issue, .. } = self.style else { return false };
        issue.line_of(passage).is_some_and(|line| line.is_withheld)
    }

    /// For each column of a wide table that has a header, so that a phone can stack its cells.
    fn labels_of(&self, rows: &[&Passage]) -> Vec<String> {
        let header =
            rows.first().filter(|it| rows.len() > 1 && self.is_header(it) && !self.is_cited());
        let cells = header.map(|it| &it.block.cells).filter(|cells| cells.len() >= WIDE);
        cells.into_iter().flatten().map(|cell| excerpt(&cell.to_string(), 40)).collect()
    }

    /// No level is skipped, whichever ones the source uses.
    fn level_of(&self, passage: &Passage) -> Option<usize> {
        let own = heading_level(passage)?;
        let above = self.levels.iter().filter(|level| **level < own).count();
        Some((usize::from(self.level) + 1 + above).min(6))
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

    fn words<'p>(&self, phrase: &'p Phrase) -> Words<'p> {
        Words { phrase }
    }
}

fn heading_level(passage: &Passage) -> Option<u8> {
    if let Kind::Heading(level) = passage.block.kind { Some(level) } else { None }
}

#[derive(Template)]
#[template(path = "words.html")]
struct Words<'a> {
    phrase: &'a Phrase,
}

impl askama::filters::HtmlSafe for Words<'_> {}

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
