//! A confirmed draft as its readers get it, on the link, on paper or in a message: its words, and
//! nothing of where they come from.

use carryover_kernel::document::{Block, Kind};
use serde::{Deserialize, Serialize};

use super::{Mark, Passage, Reading, SourceId};

/// On a link, whose every reader costs the server this much.
pub const MOST_PIECES: usize = 2_000;
const MOST_BYTES: usize = 300_000;
/// Even an empty one takes some drawing.
const BYTES_OF_A_CELL: usize = 10;

/// One block of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub passage: Passage,
    /// The same in another issue if it says the same there.
    pub key: Mark,
    pub rests_on: Vec<Footing>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Footing {
    pub source_id: SourceId,
    pub mark: Mark,
}

impl Piece {
    /// Of a section. It is above every heading that a source has.
    pub fn heading(text: &str, rests_on: Vec<Footing>) -> Self {
        let passage = Passage::new(Block::plain(Kind::Heading(0), 0, text), None);
        Self { passage, key: Mark::of([text]), rests_on }
    }

    pub fn taken(heading: &str, passage: Passage, footing: Footing) -> Self {
        let key = Mark::of([heading, footing.mark.as_str()]);
        Self { passage: Passage { caution: None, ..passage }, key, rests_on: vec![footing] }
    }

    /// A whole note under its title, unless nothing of it goes out.
    pub fn all_of(reading: &Reading) -> Vec<Self> {
        let section = &reading.section;
        let footing = |mark| Footing { source_id: section.source_id.clone(), mark };
        let blocks = reading.whole(0..=section.passages.len());
        let title = Self::heading(&section.title, vec![footing(reading.title_mark())]);
        let title = Some(title).filter(|_| !blocks.is_empty());
        let blocks =
            blocks.into_iter().map(|(passage, mark)| Self::taken("", passage, footing(mark)));
        title.into_iter().chain(blocks).collect()
    }

    /// Gives each a line of its own, in place of the one that it has in its source.
    pub fn numbered(pieces: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let number = |(line, mut piece): (usize, Self)| {
            (piece.passage.block.line, piece.passage.block.last_line) = (line, line);
            piece
        };
        (1..).zip(pieces).map(number).collect()
    }

    pub fn is_heading(&self) -> bool {
        self.passage.block.kind == Kind::Heading(0)
    }
}

pub fn passages(pieces: impl IntoIterator<Item = Piece>) -> Vec<Passage> {
    Piece::numbered(pieces).into_iter().map(|piece| piece.passage).collect()
}

pub fn fits(pieces: &[Piece]) -> bool {
    let bytes = |Piece { passage: Passage { block, .. }, .. }: &Piece| {
        block.text().len() + BYTES_OF_A_CELL * block.cells.len()
    };
    pieces.len() <= MOST_PIECES && pieces.iter().map(bytes).sum::<usize>() <= MOST_BYTES
}
