//! A quotation that was found in its source, and what becomes of it when the source changes.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use carryover_kernel::text::{self, excerpt, folded};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grounds::Grounds;
use crate::rules::{Caution, Mark, Passage, Reading, Shown, SourceId, Version};

/// Of a quote, and of what is kept of the words of blocks.
pub const LONGEST: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Quote {
    pub source_id: SourceId,
    #[schemars(length(min = 1, max = LONGEST))]
    pub quote: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quotation {
    pub source_id: SourceId,
    pub version: Version,
    pub line: usize,
    /// What its first block stands under.
    pub heading: String,
    /// The source's own words. The two around them are of the same block.
    pub before: String,
    pub text: String,
    pub after: String,
    pub caution: Option<Caution>,
    /// Of the blocks that it is in.
    pub marks: Vec<Mark>,
    /// Those blocks, one for each mark, if they are taken whole.
    pub blocks: Vec<Passage>,
    /// Worked out whenever the sources are read, so that it cannot be out of date.
    #[serde(skip)]
    pub standing: Standing,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Standing {
    #[default]
    Current,
    /// A block of it has changed, and seems to have become this.
    Changed(Box<Quotation>),
    Gone,
}

impl Quotation {
    pub fn of_blocks(reading: &Reading, blocks: &[Shown]) -> Option<Self> {
        let first = blocks.first()?;
        Some(Self {
            source_id: reading.section.source_id.clone(),
            version: reading.section.version,
            line: first.passage.block.line,
            heading: reading.heading_of(first.index),
            before: String::new(),
            text: excerpt(
                &blocks.iter().take(LONGEST).map(|it| it.passage.with_tick()).join(" "),
                LONGEST,
            ),
            after: String::new(),
            caution: blocks.iter().find_map(|it| it.passage.caution),
            marks: blocks.iter().map(|it| it.mark.clone()).collect(),
            blocks: Vec::new(),
            standing: Standing::Current,
        })
    }

    pub fn whole(reading: &Reading, span: RangeInclusive<usize>) -> Option<Self> {
        let span = match reading.section.verbatim {
            Some(_) => 0..=reading.section.passages.len(),
            None => reading.widened(span),
        };
        let shown: Vec<_> = span.clone().filter_map(|index| reading.at(index)).collect();
        let (blocks, marks) = reading.whole(span).into_iter().unzip();
        Some(Self { blocks, marks, ..Self::of_blocks(reading, &shown)? })
    }

    pub fn is_stale(&self) -> bool {
        self.standing != Standing::Current
    }

    pub fn successor(&self) -> Option<&Self> {
        if let Standing::Changed(successor) = &self.standing { Some(successor) } else { None }
    }

    /// `reading` is its source as it is now, and `new` are the blocks that the source has gained.
    /// `room` is how many more blocks the successors of tables and lists may hold.
    pub fn follow(&mut self, reading: &Reading, new: &[Candidate], room: &mut usize) {
        let mut left: Vec<_> = self.marks.iter().filter_map(|mark| reading.find(mark)).collect();
        let is_intact = self.marks.iter().all(|mark| reading.has(mark));
        let span = |blocks: &[Shown]| {
            blocks.iter().map(|it| it.index).minmax().into_option().map(|(from, to)| from..=to)
        };
        let now = if self.blocks.is_empty() {
            let likest = (!is_intact).then(|| self.likest(new)).flatten();
            left.extend(likest);
            left.sort_by_key(|it| it.index);
            Self::of_blocks(reading, &left).filter(|_| is_intact || likest.is_some())
        } else {
            let is_one_block = reading.section.verbatim.is_some().then_some(0..=0);
            let span = span(&left).or(is_one_block).or_else(|| span(&[self.likest(new)?]));
            let fits = |span: &RangeInclusive<usize>| {
                let shown = reading.widened(span.clone()).filter_map(|index| reading.at(index));
                reading.section.verbatim.is_some() || shown.count() <= self.blocks.len().max(*room)
            };
            span.filter(fits).and_then(|span| Self::whole(reading, span))
        };
        self.standing = match now {
            // A table or a list that is taken whole must not lack a new row either.
            Some(now) if is_intact && (self.blocks.is_empty() || now.marks == self.marks) => {
                (self.version, self.line) = (now.version, now.line);
                Standing::Current
            }
            Some(now) => {
                *room = room.saturating_sub(now.blocks.len());
                Standing::Changed(Box::new(now))
            }
            None => Standing::Gone,
        };
    }

    /// The one that shares most of its words, if that is a third of the shorter's or more.
    fn likest<'a>(&self, new: &[Candidate<'a>]) -> Option<Shown<'a>> {
        let own = words(&self.in_context());
        let likeness = |other: &Candidate| {
            let shared = own.intersection(&other.words).count();
            let is_like = shared > 0 && 3 * shared >= own.len().min(other.words.len());
            is_like.then_some((shared, other.heading == self.heading))
        };
        let alike = new.iter().rev().filter_map(|it| Some((likeness(it)?, it.block)));
        alike.max_by_key(|(likeness, _)| *likeness).map(|(_, block)| block)
    }

    pub fn in_context(&self) -> String {
        [&*self.before, &self.text, &self.after].concat()
    }

    /// "50 chairs" is no ground for 50 where the source has "150 chairs".
    pub(super) fn grounds(&self) -> Grounds {
        if !self.blocks.is_empty() {
            let text = self.blocks.iter().map(Passage::text).join("\n");
            return Grounds::of(&text, &text, &self.heading);
        }
        let is_joined = |c: char| c.is_ascii_graphic();
        let start = self.before.rsplit(|c| !is_joined(c)).next().unwrap_or_default();
        let end = self.after.split(|c| !is_joined(c)).next().unwrap_or_default();
        Grounds::of(&[start, &self.text, end].concat(), &self.in_context(), &self.heading)
    }

    pub fn citation(&self) -> String {
        format!("{} v{}", self.source_id, self.version)
    }
}

/// A new block, which a changed one may have become.
pub struct Candidate<'a> {
    block: Shown<'a>,
    heading: String,
    words: HashSet<String>,
}

impl<'a> Candidate<'a> {
    pub fn new(reading: &Reading, block: Shown<'a>) -> Self {
        let words = words(&block.passage.clipped(LONGEST));
        Self { block, heading: reading.heading_of(block.index), words }
    }
}

fn words(text: &str) -> HashSet<String> {
    text::words(&folded(text)).map(String::from).collect()
}
