//! As much of a document as one page shows. Most documents fit on one.

use std::fmt;
use std::ops::Deref;

use crate::rules::{Passage, Section};

/// Where a page begins: a section, and a passage in it. In an address it is "3-2000".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bookmark {
    pub section: usize,
    passage: usize,
}

/// A page takes no more once it has either.
#[derive(Clone, Copy)]
pub struct Room {
    passages: usize,
    bytes: usize,
}

pub struct Excerpt {
    pub start: Bookmark,
    pub parts: Vec<Part>,
    /// How many sections the whole document has.
    pub total: usize,
    end: Bookmark,
    room: Room,
}

/// A section, or those of its passages that are on this page.
pub struct Part {
    section: Section,
    pub is_continued: bool,
    is_whole: bool,
}

impl Room {
    pub const TO_READ: Self = Self { passages: 2_000, bytes: 300_000 };
    pub const TO_PRINT: Self = Self { passages: 20_000, bytes: 3_000_000 };
}

impl Bookmark {
    /// Anything else is the beginning.
    pub fn read(text: &str) -> Self {
        let read = |(section, passage): (&str, &str)| {
            Some(Self { section: section.parse().ok()?, passage: passage.parse().ok()? })
        };
        text.split_once('-').and_then(read).unwrap_or_default()
    }
}

impl fmt::Display for Bookmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.section, self.passage)
    }
}

impl Excerpt {
    pub fn new(start: Bookmark, total: usize, room: Room) -> Self {
        let start = if start.section < total { start } else { Bookmark::default() };
        Self { start, parts: Vec::new(), total, end: start, room }
    }

    /// Where the section is to be taken up that it has room for next.
    pub fn wanted(&self) -> Option<Bookmark> {
        self.next().filter(|_| self.room.passages > 0 && self.room.bytes > 0)
    }

    pub fn add(&mut self, mut section: Section) {
        let Bookmark { section: index, passage: skipped } = self.end;
        if let Some(text) = &mut section.verbatim {
            // Its text stands for its blocks, which are needed only for the lists above it.
            section.passages.retain(|it| !it.is_shown() || it.caution.is_some());
            text.truncate(if skipped == 0 { text.len() } else { 0 });
        }
        section.passages.drain(..skipped.min(section.passages.len()));
        let goes_on = section.passages.len() > self.room.passages;
        section.passages.truncate(self.room.passages);
        section.passages.shrink_to_fit();
        let bytes = section.passages.iter().map(Passage::text).map(|it| it.len()).sum::<usize>()
            + section.verbatim.as_ref().map_or(0, String::len);
        self.room.passages -= section.passages.len();
        self.room.bytes = self.room.bytes.saturating_sub(bytes);
        self.end = if goes_on {
            Bookmark { section: index, passage: skipped + section.passages.len() }
        } else {
            Bookmark { section: index + 1, passage: 0 }
        };
        self.parts.push(Part {
            section,
            is_continued: skipped > 0,
            is_whole: skipped == 0 && !goes_on,
        });
    }

    /// Where the next page begins, if there is one.
    pub fn next(&self) -> Option<Bookmark> {
        Some(self.end).filter(|end| end.section < self.total)
    }

    pub fn is_first(&self) -> bool {
        self.start == Bookmark::default()
    }

    pub fn is_whole(&self) -> bool {
        self.is_first() && self.next().is_none()
    }
}

impl Part {
    pub fn when_empty(&self) -> &'static str {
        if self.is_whole {
            self.section.when_empty()
        } else {
            "Nothing in this part of the source goes out."
        }
    }
}

impl Deref for Part {
    type Target = Section;

    fn deref(&self) -> &Section {
        &self.section
    }
}

#[cfg(test)]
mod tests {
    use carryover_kernel::testing::seeded;
    use proptest::prelude::*;

    use super::*;
    use crate::rules::{Content, Note, Source, SourceId};

    fn section((index, lines): (usize, usize)) -> Section {
        let text = (0..lines).map(|line| format!("- w{index}x{line}\n")).collect();
        let content = Content { title: "Note".into(), text, ..Content::default() };
        let source = Source::first(SourceId(format!("s{index}")), content, false).unwrap();
        Section::of(&source, Note::read(&source.content).passages)
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn the_pages_hold_every_passage_once_and_in_order(
            lengths in prop::collection::vec(0..12_usize, 1..6),
            (passages, bytes) in (1..15_usize, 1..80_usize),
        ) {
            let sections: Vec<_> = lengths.into_iter().enumerate().map(section).collect();
            let (mut shown, mut next) = (Vec::new(), Some(Bookmark::default()));
            while let Some(start) = next {
                let start = Bookmark::read(&start.to_string());
                let mut page = Excerpt::new(start, sections.len(), Room { passages, bytes });
                while let Some(wanted) = page.wanted() {
                    page.add(sections[wanted.section].clone());
                }
                let on_page: Vec<_> = page.parts.iter().flat_map(|it| it.passages.clone()).collect();
                prop_assert!(on_page.len() <= passages);
                shown.extend(on_page);
                next = page.next();
            }
            prop_assert_eq!(shown, sections.into_iter().flat_map(|it| it.passages).collect::<Vec<_>>());
        }
    }
}
