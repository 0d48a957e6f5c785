//! What a briefing's link shows: the draft last confirmed, less what has been overtaken since.
//!
//! It holds no word that must not be shown, so no way of drawing it can let one out. That is why a
//! reader is told what is new and where something was taken out, but never what it said.

use std::collections::{HashMap, HashSet};

use carryover_kernel::document::{Block, Kind, Phrase};
use carryover_kernel::text::folded;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::handout::{self, Piece};
use super::{Mark, Passage, Reading, SourceId, context};

const WITHHELD: &str = "Being updated";
const REMOVALS_KEPT: usize = 20;

/// Counts from 1 for each link.
pub type IssueNumber = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Issue {
    pub number: IssueNumber,
    pub title: String,
    /// As the readers see it.
    pub date: String,
    /// It then has no lines.
    pub is_too_long: bool,
    pub lines: Vec<Line>,
    /// Newest first.
    removals: Vec<Removal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub piece: Piece,
    /// The issue that it came in with.
    pub since: IssueNumber,
    pub is_withheld: bool,
    /// Its blocks stand, but something else in their source has changed, which may be a correction.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_change: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Removal {
    since: IssueNumber,
    /// The key of the section's heading.
    section: Option<Mark>,
}

impl Issue {
    pub fn after(earlier: Option<&Self>, title: String, date: String, pieces: Vec<Piece>) -> Self {
        let number = earlier.map_or(1, |earlier| earlier.number.saturating_add(1));
        let is_too_long = !handout::fits(&pieces);
        let old = earlier.map(|earlier| &earlier.lines[..]).unwrap_or_default();
        let known: HashMap<_, _> = old.iter().map(|line| (&line.piece.key, line.since)).collect();
        let line = |piece: Piece| {
            let since = known.get(&piece.key).copied().unwrap_or(number);
            Line { piece, since, is_withheld: false, may_change: false }
        };
        let pieces = Piece::numbered(pieces.into_iter().filter(|_| !is_too_long));
        let lines: Vec<_> = pieces.into_iter().map(line).collect();

        let removals = shrunk(old, &lines).map(|section| Removal { since: number, section });
        let older = earlier.into_iter().flat_map(|earlier| earlier.removals.iter().cloned());
        let removals = removals.chain(older).take(REMOVALS_KEPT).collect();
        Self { number, title, date, is_too_long, lines, removals }
    }

    /// Withholds what rested on a block that the source no longer has, or hides. With no `reading`,
    /// the source has left the briefing. Only a new confirmation brings a line back.
    pub fn follow(&mut self, source: &SourceId, reading: Option<&Reading>) {
        for line in &mut self.lines {
            let mut own =
                line.piece.rests_on.iter().filter(|it| it.source_id == *source).peekable();
            line.may_change |= own.peek().is_some() && !line.piece.is_heading();
            if own.any(|footing| reading.is_none_or(|now| !now.has(&footing.mark))) {
                line.withhold();
            }
        }
    }

    /// A run of lines that are withheld is shown as one.
    pub fn passages(&self) -> Vec<Passage> {
        let is_repeat = |one: &&Line, next: &&Line| {
            one.is_withheld
                && next.is_withheld
                && !one.piece.is_heading()
                && !next.piece.is_heading()
        };
        self.lines.iter().dedup_by(is_repeat).map(|line| line.piece.passage.clone()).collect()
    }

    pub fn line_of(&self, passage: &Passage) -> Option<&Line> {
        self.lines.get(passage.block.line.checked_sub(1)?)
    }

    pub fn is_partly_withheld(&self) -> bool {
        self.lines.iter().any(|line| line.is_withheld)
    }

    /// The lines that came after the first issue, newest first, each with its section's heading.
    pub fn additions(&self) -> Vec<(Option<&Passage>, &Line)> {
        let mut all = Vec::new();
        for lines in self.lines.chunk_by(|_, next| !next.piece.is_heading()) {
            let heading = lines.first().and_then(Line::as_heading);
            let is_news = |it: &&Line| it.since > 1 && !it.is_withheld && !it.piece.is_heading();
            all.extend(lines.iter().filter(is_news).map(|line| (heading, line)));
        }
        all.sort_by_key(|(_, line)| std::cmp::Reverse(line.since));
        all
    }

    /// When something was taken out, and from under which heading, if that is still there.
    pub fn removals(&self) -> Vec<(IssueNumber, Option<&Passage>)> {
        let heading = |key: &Mark| self.lines.iter().find(|it| it.piece.key == *key)?.as_heading();
        let all = self.removals.iter().map(|it| (it.since, it.section.as_ref().and_then(heading)));
        all.unique_by(|(_, heading)| heading.map(|it| it.block.line)).collect()
    }

    /// The passages that have the name, with all that they stand under and all that stands under them.
    pub fn with_name(&self, name: &Name) -> Vec<Passage> {
        let all = self.passages();
        let parents = context::parents(&all);
        let is_named = |it: &Passage| {
            self.line_of(it).is_some_and(|line| !line.is_withheld) && name.is_in(&it.block.text())
        };
        let named: HashSet<_> = all.iter().positions(is_named).collect();
        let mut kept: HashSet<_> =
            named.iter().flat_map(|it| context::ancestors(&parents, *it)).collect();
        kept.extend((0..all.len()).filter(|index| {
            [*index]
                .into_iter()
                .chain(context::ancestors(&parents, *index))
                .any(|it| named.contains(&it))
        }));
        let kept = all.into_iter().enumerate().filter(|(index, _)| kept.contains(index));
        kept.map(|(_, passage)| name.lines_of(passage)).collect()
    }
}

/// The sections of `old` that have lost a line with no new one in its place.
fn shrunk(old: &[Line], new: &[Line]) -> impl Iterator<Item = Option<Mark>> {
    let keys = |lines: &[Line]| lines.iter().map(|it| it.piece.key.clone()).collect::<HashSet<_>>();
    let kept = &keys(old) & &keys(new);
    // For each line that only one of the two has: the last before it that both have, and its section.
    let places = |lines: &[Line]| {
        let (mut places, mut after, mut section) = (Vec::new(), None, None);
        for Line { piece, .. } in lines {
            section = piece.is_heading().then(|| piece.key.clone()).or(section);
            if kept.contains(&piece.key) {
                after = Some(piece.key.clone());
            } else {
                places.push((after.clone(), section.clone()));
            }
        }
        places
    };
    let mut gained = places(new).into_iter().map(|(after, _)| after).counts();
    let is_unreplaced = move |(after, _): &(Option<Mark>, _)| {
        gained.get_mut(after).and_then(|left| left.checked_sub(1).map(|now| *left = now)).is_none()
    };
    places(old).into_iter().filter(is_unreplaced).map(|(_, section)| section).unique()
}

impl Line {
    /// Only its shape is kept, so that its table or its list stays in one piece.
    fn withhold(&mut self) {
        let Block { kind, line, depth, is_tight, .. } = &self.piece.passage.block;
        let kind = match kind {
            Kind::Item { number, .. } => {
                Kind::Item { number: number.as_ref().map(|_| "…".into()), ticked: None }
            }
            Kind::Heading(_) | Kind::Row(_) => kind.clone(),
            _ => Kind::Paragraph,
        };
        let block =
            Block { depth: *depth, is_tight: *is_tight, ..Block::plain(kind, *line, WITHHELD) };
        (self.piece.passage, self.is_withheld) = (Passage::new(block, None), true);
        self.may_change = false;
        self.piece.rests_on.clear();
    }

    fn as_heading(&self) -> Option<&Passage> {
        (self.piece.is_heading() && !self.is_withheld).then_some(&self.piece.passage)
    }
}

/// What a reader looks for. "zoe" finds "Zoë" and "Zoë's", and "Al" does not find "Alison".
pub struct Name(String);

impl Name {
    pub fn new(typed: &str) -> Option<Self> {
        Some(Self(spaced(typed))).filter(|name| !name.0.trim().is_empty())
    }

    pub fn is_in(&self, text: &str) -> bool {
        spaced(text).contains(&self.0)
    }

    /// Of a rota that is lined up with spaces, its first line and those that have the name.
    fn lines_of(&self, mut passage: Passage) -> Passage {
        let text = passage.block.text();
        if passage.block.kind == Kind::Code && self.is_in(&text) {
            let kept = text.lines().enumerate().filter(|(at, line)| *at == 0 || self.is_in(line));
            passage.block.cells = vec![Phrase::plain(&kept.map(|(_, line)| line).join("\n"))];
        }
        passage
    }
}

/// Its words, each between two spaces. In a script that has no capitals, each letter is a word.
fn spaced(text: &str) -> String {
    let letters = folded(text).nfd().filter(|c| !is_combining_mark(*c)).collect_vec();
    let pieces = letters.into_iter().map(|c| match c {
        _ if c.is_lowercase() || c.is_numeric() => c.to_string(),
        _ if c.is_alphabetic() => format!(" {c} "),
        _ => " ".into(),
    });
    format!(" {} ", pieces.collect::<String>().split_whitespace().join(" "))
}
