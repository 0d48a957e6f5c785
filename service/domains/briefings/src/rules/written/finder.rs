//! Finds a quotation in a source, as the source reads or as it was typed, whatever its spacing.

use std::ops::{Range, RangeInclusive};

use carryover_kernel::document::{self, Kind};
use carryover_kernel::text::{lines, one_line};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::Quotation;
use crate::rules::{Passage, Reading};

/// A statement rests on every place where its quotation stands.
const MOST_PLACES: usize = 20;
/// One that is in more, even as a part of longer words, is not looked at further.
const MOST_MATCHES: usize = 1000;
/// Of the block, on each side of a quotation.
const CHARACTERS_AROUND: usize = 200;
/// No input holds one, so no quotation can run across it.
const BARRIER: &str = "\0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Absent,
    Hidden,
    Ambiguous,
    OtherSource,
}

pub struct Finder<'a> {
    reading: &'a Reading,
    as_read: Haystack,
    as_typed: Haystack,
    hidden: Haystack,
}

impl<'a> Finder<'a> {
    /// `text` is what `reading` was read from.
    pub fn new(reading: &'a Reading, text: &str) -> Self {
        let passages = &reading.section.passages;
        let (mut as_read, mut hidden) = (Haystack::default(), Haystack::default());
        for (index, passage) in passages.iter().enumerate() {
            if passage.is_shown() {
                as_read.push(index, &passage.with_tick());
            } else {
                as_read.push(index, BARRIER);
                hidden.push(index, &passage.with_tick());
            }
        }
        Self { reading, as_read, as_typed: typed(passages, text), hidden }
    }

    pub fn quotation(&self, quote: &str) -> Result<Quotation, Miss> {
        let (haystack, places) = self.find(quote)?;
        let first = places.first().ok_or(Miss::Absent)?;
        let blocks = places.iter().flat_map(|place| haystack.blocks_of(place));
        let blocks: Vec<_> = blocks.unique().filter_map(|index| self.reading.at(index)).collect();
        let (before, text, after) = haystack.around(first);
        let quotation = Quotation::of_blocks(self.reading, &blocks).ok_or(Miss::Absent)?;
        Ok(Quotation { before, text, after, ..quotation })
    }

    /// For a side of a conflict, which must not take a block along that merely has the same words.
    pub fn in_one_place(&self, quote: &str) -> Result<Quotation, Miss> {
        let (haystack, places) = self.find(quote)?;
        let is_one = places.iter().map(|place| haystack.blocks_of(place)).all_equal();
        if is_one { self.quotation(quote) } else { Err(Miss::Ambiguous) }
    }

    /// The blocks that the quotation is in, with the rest of their table or list.
    pub fn whole(&self, quote: &str) -> Result<Quotation, Miss> {
        let (haystack, places) = self.find(quote)?;
        let mut spans = places.iter().map(|place| self.reading.widened(haystack.blocks_of(place)));
        let first = spans.next().ok_or(Miss::Absent)?;
        if self.reading.section.verbatim.is_none() && spans.any(|other| other != first) {
            return Err(Miss::Ambiguous);
        }
        Quotation::whole(self.reading, first).ok_or(Miss::Absent)
    }

    fn find(&self, quote: &str) -> Result<(&Haystack, Vec<Range<usize>>), Miss> {
        let sought: String = quote.nfc().filter(|c| !c.is_whitespace()).collect();
        for haystack in [&self.as_read, &self.as_typed] {
            match haystack.find(&sought) {
                places if places.len() > MOST_PLACES => return Err(Miss::Ambiguous),
                places if places.is_empty() => {}
                places => return Ok((haystack, places)),
            }
        }
        Err(if self.hidden.find(&sought).is_empty() { Miss::Absent } else { Miss::Hidden })
    }
}

/// Each block's own lines, with those after it that hold no words, such as a table's rule.
fn typed(passages: &[Passage], text: &str) -> Haystack {
    let text = document::without_comments(&lines(text).join("\n"), |_| true);
    let lines: Vec<_> = text.split('\n').collect();
    let blocks = passages.iter().enumerate().filter(|(_, it)| it.block.kind != Kind::Comment);
    let padded = [None].into_iter().chain(blocks.map(Some)).chain([None]);
    let mut haystack = Haystack::default();
    for (previous, this, next) in padded.tuple_windows() {
        let Some((index, Passage { block, hidden, .. })) = this else { continue };
        let hides_a_part = |(_, other): (usize, &Passage)| {
            !other.is_shown()
                && other.block.line <= block.last_line
                && block.line <= other.block.last_line
        };
        let end = next.map_or(0, |(_, it)| it.block.line - 1).max(block.last_line).min(lines.len());
        match lines.get(block.line.saturating_sub(1)..end) {
            Some(own)
                if hidden.is_none() && !previous.into_iter().chain(next).any(hides_a_part) =>
            {
                haystack.push(index, &own.join("\n"));
            }
            _ => haystack.push(index, BARRIER),
        }
    }
    haystack
}

#[derive(Default)]
struct Haystack {
    text: String,
    /// The same without its spaces.
    letters: String,
    /// For each byte of those, where it is in the text.
    offsets: Vec<usize>,
    /// Where each passage is in the text, and its index.
    pieces: Vec<(Range<usize>, usize)>,
}

impl Haystack {
    fn push(&mut self, index: usize, piece: &str) {
        let start = self.text.len();
        for c in one_line(piece).nfc() {
            if c != ' ' {
                self.letters.push(c);
                self.offsets.extend(self.text.len()..self.text.len() + c.len_utf8());
            }
            self.text.push(c);
        }
        self.pieces.push((start..self.text.len(), index));
        self.text.push(' ');
    }

    /// Where it stands as a block, or else as whole words, or else at all.
    fn find(&self, sought: &str) -> Vec<Range<usize>> {
        let place = |(at, _): (usize, _)| {
            Some(*self.offsets.get(at)?..self.offsets.get((at + sought.len()).checked_sub(1)?)? + 1)
        };
        let fit = |place: &Range<usize>| {
            let blocks = self.piece_at(place.start).0.start..self.piece_at(place.end - 1).0.end;
            (blocks == *place, !self.cuts_a_word(place.start) && !self.cuts_a_word(place.end))
        };
        let all =
            self.letters.match_indices(sought).filter_map(place).take(MOST_MATCHES).collect_vec();
        if all.len() == MOST_MATCHES { all } else { all.into_iter().max_set_by_key(fit) }
    }

    fn cuts_a_word(&self, at: usize) -> bool {
        self.text.split_at_checked(at).is_some_and(|(before, after)| {
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
        })
    }

    fn piece_at(&self, offset: usize) -> (Range<usize>, usize) {
        let at = self.pieces.partition_point(|(piece, _)| piece.end <= offset);
        self.pieces.get(at).cloned().unwrap_or_default()
    }

    fn blocks_of(&self, place: &Range<usize>) -> RangeInclusive<usize> {
        self.piece_at(place.start).1..=self.piece_at(place.end - 1).1
    }

    /// What its first block has before it, its own words, and what its last block has after it.
    fn around(&self, place: &Range<usize>) -> (String, String, String) {
        let text = |range| self.text.get(range).unwrap_or_default();
        let before = text(self.piece_at(place.start).0.start..place.start);
        let after = text(place.end..self.piece_at(place.end - 1).0.end);
        let before = match before.char_indices().nth_back(CHARACTERS_AROUND) {
            Some((at, _)) => format!("…{}", before.split_at(at).1),
            None => before.into(),
        };
        let after = match after.char_indices().nth(CHARACTERS_AROUND) {
            Some((at, _)) => format!("{}…", after.split_at(at).0),
            None => after.into(),
        };
        (before, text(place.clone()).into(), after)
    }
}
