//! One version of a source, in which each block can be known again in another version.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use carryover_kernel::Digest;
use carryover_kernel::document::{Block, Kind, Phrase, Row};
use carryover_kernel::text::excerpt;
use serde::{Deserialize, Serialize};

use super::context::{self, are_of_one_list};
use super::handout::MOST_PIECES;
use super::{Passage, Section};

/// Stands for what a block says and all that it stands under, wherever it is in its source.
/// These are stored: if they came to be made otherwise, all that rests on them would go stale.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Mark(String);

impl Mark {
    pub fn of<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Self {
        let digest = Digest::of_pieces(pieces.into_iter().flat_map(|piece| [piece, "\0"]));
        Self(format!("{:.16}", digest.to_string()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// One for each passage, and no two alike. Spacing counts only in a verbatim source.
    pub fn of_each(passages: &[Passage], is_verbatim: bool) -> Vec<Self> {
        let (mut marks, mut repeats) = (Vec::<Self>::new(), HashMap::<Self, usize>::new());
        for (passage, parent) in passages.iter().zip(context::parents(passages)) {
            let above = parent.and_then(|at| marks.get(at)).map_or("", Self::as_str);
            let layout = if is_verbatim { passage.block.text() } else { String::new() };
            let mark = Self::of([above, &passage.with_tick(), &layout]);
            let count = repeats.entry(mark.clone()).and_modify(|count| *count += 1).or_insert(0);
            marks.push(if *count == 0 { mark } else { Self(format!("{}-{count}", mark.0)) });
        }
        marks
    }
}

pub struct Reading {
    pub section: Section,
    parents: Vec<Option<usize>>,
    marks: Vec<Mark>,
    /// The index of each passage that goes out.
    places: HashMap<Mark, usize>,
    /// Of a verbatim source's text, which goes out in one piece.
    verbatim: Option<Mark>,
}

/// A passage that goes out.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub index: usize,
    pub passage: &'a Passage,
    pub mark: &'a Mark,
}

impl Reading {
    pub fn of(section: Section) -> Self {
        let marks = Mark::of_each(&section.passages, section.verbatim.is_some());
        let shown = section.passages.iter().zip(&marks).enumerate();
        let shown = shown.filter(|(_, (passage, _))| passage.is_shown());
        Self {
            places: shown.map(|(index, (_, mark))| (mark.clone(), index)).collect(),
            parents: context::parents(&section.passages),
            verbatim: section.verbatim.as_deref().map(|text| Mark::of(["verbatim", text])),
            marks,
            section,
        }
    }

    pub fn shown(&self) -> impl Iterator<Item = Shown<'_>> {
        (0..self.marks.len()).filter_map(|index| self.at(index))
    }

    pub fn at(&self, index: usize) -> Option<Shown<'_>> {
        let passage = self.section.passages.get(index).filter(|passage| passage.is_shown())?;
        Some(Shown { index, passage, mark: self.marks.get(index)? })
    }

    /// The block that has that line, unless it is hidden.
    pub fn on_line(&self, line: usize) -> Option<Shown<'_>> {
        let passages = &self.section.passages;
        let begun = passages.get(..passages.partition_point(|it| it.block.line <= line))?;
        let index = begun.iter().rposition(|it| it.block.kind != Kind::Comment)?;
        self.at(index).filter(|it| line <= it.passage.block.last_line)
    }

    pub fn find(&self, mark: &Mark) -> Option<Shown<'_>> {
        self.at(*self.places.get(mark)?)
    }

    /// Whether what the mark stands for is still there, and still goes out.
    pub fn has(&self, mark: &Mark) -> bool {
        self.places.contains_key(mark)
            || self.verbatim.as_ref() == Some(mark)
            || self.title_mark() == *mark
    }

    pub fn title_mark(&self) -> Mark {
        Mark::of(["title", &self.section.title])
    }

    /// Nearest first, and whether hidden or not.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        context::ancestors(&self.parents, index)
    }

    /// What the block stands under, such as "Rota › Saturday".
    pub fn heading_of(&self, index: usize) -> String {
        const NAMED: usize = 3;
        let above = self.ancestors(index).filter_map(|above| self.at(above)).take(NAMED);
        let above: Vec<_> = above.map(|it| it.passage.clipped(60)).collect();
        above.into_iter().rev().collect::<Vec<_>>().join(" › ")
    }

    /// What goes out of those passages, with the rest of any table or list that they are part of.
    /// A verbatim source is a single block.
    pub fn whole(&self, span: RangeInclusive<usize>) -> Vec<(Passage, Mark)> {
        if let Some((text, mark)) = self.section.verbatim.as_ref().zip(self.verbatim.as_ref()) {
            let passage = Passage::new(Block::plain(Kind::Code, 1, text), None);
            return Vec::from_iter((!text.trim().is_empty()).then(|| (passage, mark.clone())));
        }
        let (mut taken, mut is_parted, mut top) = (Vec::new(), true, u8::MAX);
        for index in self.widened(span) {
            let Some(Shown { passage, mark, .. }) = self.at(index) else {
                // Two tables must not become one for want of what stood between them.
                is_parted |= self.block(index).is_some_and(|it| !is_within_a_table(it));
                continue;
            };
            let mut passage = passage.clone();
            passage.block.is_tight &= !std::mem::take(&mut is_parted);
            // Nor may an inner item come to stand under whatever is put before it.
            top = top.min(passage.block.depth);
            passage.block.depth -= top;
            if self.is_an_unmarked_header(index) {
                passage.block.kind = Kind::Row(Row::Header);
            }
            taken.push((passage, mark.clone()));
        }
        taken
    }

    /// With the rest of any table or list at its ends, or more of that than any draft could take.
    pub fn widened(&self, span: RangeInclusive<usize>) -> RangeInclusive<usize> {
        let (first, last) = span.into_inner();
        let before = (0..first).rev().take_while(|index| self.belongs_with(*index, first));
        let after = (last + 1..self.marks.len()).take_while(|it| self.belongs_with(*it, last));
        before.take(MOST_PIECES).last().unwrap_or(first)
            ..=after.take(MOST_PIECES).last().unwrap_or(last)
    }

    /// Whether it is of the same table or list, given that all between the two is.
    fn belongs_with(&self, index: usize, anchor: usize) -> bool {
        let Some((block, anchors)) = self.block(index).zip(self.block(anchor)) else {
            return false;
        };
        if anchors.is_row() {
            let later = self.block(if index < anchor { index + 1 } else { index });
            return later.is_some_and(is_within_a_table)
                && (block.is_row() || is_within_a_table(block));
        }
        let is_sibling = |it: usize| {
            self.parents.get(it) == self.parents.get(anchor)
                && self.block(it).is_some_and(|block| are_of_one_list(block, anchors))
        };
        anchors.is_item() && block.kind == Kind::Comment
            || [index].into_iter().chain(self.ancestors(index)).any(is_sibling)
    }

    /// Of cells pasted from a spreadsheet: a first row with no digit, over one that begins with a time or a date.
    fn is_an_unmarked_header(&self, index: usize) -> bool {
        let has_a_digit = |cell: &Phrase| cell.to_string().contains(char::is_numeric);
        self.parents.get(index + 1) == Some(&Some(index))
            && self.block(index).zip(self.block(index + 1)).is_some_and(|(row, next)| {
                row.kind == Kind::Row(Row::Tabbed)
                    && !row.cells.iter().any(has_a_digit)
                    && next.cells.first().is_some_and(has_a_digit)
            })
    }

    fn block(&self, index: usize) -> Option<&Block> {
        self.section.passages.get(index).map(|passage| &passage.block)
    }
}

fn is_within_a_table(block: &Block) -> bool {
    block.is_row() && block.is_tight || block.kind == Kind::Comment
}

impl Passage {
    /// All that a reader takes from it, on one line.
    pub fn with_tick(&self) -> String {
        let tick = self.ticked().map_or("", |ticked| if ticked { "☑ " } else { "☐ " });
        format!("{tick}{}", self.text())
    }

    /// Its first words, at a cost that does not grow with its length.
    pub fn clipped(&self, most: usize) -> String {
        let number = self.block.number().into_iter().flat_map(|number| [number, " "]);
        let cells = self.block.cells.iter().enumerate().flat_map(|(index, cell)| {
            let spans = cell.0.iter().map(|span| span.text.as_str());
            (index > 0).then_some(" | ").into_iter().chain(spans)
        });
        excerpt(&number.chain(cells).flat_map(str::chars).take(2 * most).collect::<String>(), most)
    }
}
