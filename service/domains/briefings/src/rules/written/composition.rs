//! A briefing's statements. They outlast any change to a source, which only their draft does not.

use carryover_kernel::document::{Block, Kind};
use carryover_kernel::text::{folded, one_line};
use carryover_kernel::{Refusal, Result};
use carryover_view::escape;
use itertools::Itertools;
use lazy_regex::regex_replace;
use serde::{Deserialize, Serialize};

use super::grounds::{self, Grounds};
use super::quotation::Candidate;
use super::{Quotation, Standing, figures};
use crate::rules::handout::{self, Footing, Piece};
use crate::rules::{Mark, Passage, Reading, Shown, markdown, tree};

pub const MOST_STATEMENTS: usize = 500;
const MOST_MARKS: usize = 10_000;
/// Stands where a citation would.
const BY_THE_OWNER: &str = "the organiser's own words";

/// Counts up within one briefing, and is never given twice.
pub type StatementId = u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Composition {
    /// None is empty.
    pub topics: Vec<Topic>,
    last_id: StatementId,
    /// Its [lines](Self::lines) when it was last confirmed.
    pub confirmed: Vec<String>,
}

/// What callers know as a section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub heading: String,
    pub origin: Origin,
    pub statements: Vec<Statement>,
}

/// Where a heading comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Its figures must be in the section's quotations.
    Assistant,
    Owner,
    /// It is a source's title, and changes with it.
    Title(Footing),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub id: StatementId,
    /// With none, the blocks of its quotations stand for themselves.
    pub text: Option<String>,
    pub quotations: Vec<Quotation>,
    /// If the text is the owner's: what it said before, or nothing if it is new.
    pub reworded_from: Option<String>,
}

impl Composition {
    pub fn statements(&self) -> impl Iterator<Item = (&Topic, &Statement)> {
        self.topics.iter().flat_map(|topic| topic.statements.iter().map(move |it| (topic, it)))
    }

    pub fn stale(&self) -> impl Iterator<Item = (&Topic, &Statement)> {
        self.statements().filter(|(_, statement)| statement.is_stale())
    }

    pub fn quotations(&self) -> impl Iterator<Item = &Quotation> {
        self.statements().flat_map(|(_, statement)| &statement.quotations)
    }

    fn quotations_mut(&mut self) -> impl Iterator<Item = &mut Quotation> {
        self.topics.iter_mut().flat_map(|it| &mut it.statements).flat_map(|it| &mut it.quotations)
    }

    /// Takes each quotation to be gone until it is [followed](Self::follow) into its source.
    pub fn doubt(&mut self) {
        self.quotations_mut().for_each(|quotation| quotation.standing = Standing::Gone);
    }

    /// `new` are the blocks that the source has gained.
    pub fn follow(&mut self, reading: &Reading, new: &[Shown]) {
        const COMPARED: usize = 200;
        let new: Vec<_> =
            new.iter().take(COMPARED).map(|it| Candidate::new(reading, *it)).collect();
        let successors = self.quotations().filter_map(Quotation::successor);
        let mut room =
            handout::MOST_PIECES.saturating_sub(successors.map(|it| it.blocks.len()).sum());
        let source = &reading.section.source_id;
        let own = self.quotations_mut().filter(|it| it.source_id == *source);
        own.for_each(|quotation| quotation.follow(reading, &new, &mut room));

        for topic in &mut self.topics {
            if matches!(&topic.origin, Origin::Title(title) if title.source_id == *source) {
                topic.take_title(reading);
            }
        }
    }

    pub fn can_be_drafted(&self) -> bool {
        !self.topics.is_empty()
            && self.stale().next().is_none()
            && self.unsupported().next().is_none()
    }

    /// The sections whose headings have figures that their quotations no longer do.
    pub fn unsupported(&self) -> impl Iterator<Item = &Topic> {
        self.topics.iter().filter(|topic| !topic.lacking().is_empty())
    }

    pub(super) fn find(&self, id: StatementId) -> Result<(&Topic, &Statement)> {
        self.statements().find(|(_, statement)| statement.id == id).ok_or_else(|| {
            Refusal::missing(format!("This briefing has no statement {id}."))
                .advising("read_workshop with briefing_id lists them.")
        })
    }

    pub(super) fn new_id(&mut self) -> StatementId {
        self.last_id = self.last_id.saturating_add(1);
        self.last_id
    }

    /// In the place of the one with its id, if that is under this heading, or else last under it.
    pub(super) fn put(&mut self, heading: &str, statement: Statement) {
        let (id, heading) = (statement.id, one_line(heading));
        let home = self.topics.iter().position(|topic| topic.is_headed(&heading));
        let home = home.unwrap_or_else(|| {
            // A section whose only statement gets a new heading keeps its place.
            let from = self.topics.iter().position(|it| it.statements.iter().any(|it| it.id == id));
            let at = from.map_or(self.topics.len(), |from| from + 1);
            self.topics
                .insert(at, Topic { heading, origin: Origin::Assistant, statements: Vec::new() });
            at
        });
        if let Some(Topic { statements, .. }) = self.topics.get_mut(home) {
            match statements.iter_mut().find(|it| it.id == id) {
                Some(old) => *old = statement,
                None => statements.push(statement),
            }
        }
        let others = self.topics.iter_mut().enumerate().filter(|(at, _)| *at != home);
        others.for_each(|(_, topic)| topic.statements.retain(|it| it.id != id));
        self.retain(|_| true);
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(&Statement) -> bool) {
        self.topics.iter_mut().for_each(|topic| topic.statements.retain(&is_kept));
        self.topics.retain(|topic| !topic.statements.is_empty());
    }

    /// So a written draft always fits on one page, and on its link.
    pub(super) fn check_size(&self) -> Result<()> {
        let marks: usize = self.quotations().map(|quotation| quotation.marks.len()).sum();
        if self.statements().count() > MOST_STATEMENTS {
            Err(too_many_statements())
        } else if marks > MOST_MARKS || !handout::fits(&self.pieces()) {
            Err(too_long())
        } else {
            Ok(())
        }
    }

    /// What a reader takes from it, without the citations.
    pub fn lines(&self) -> Vec<String> {
        self.pieces().iter().map(|piece| piece.passage.with_tick()).collect()
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let of_topic = |topic: &Topic| {
            let pieces = topic.statements.iter().flat_map(|it| it.pieces(&topic.heading));
            [Piece::heading(&topic.heading, topic.footings())]
                .into_iter()
                .chain(pieces)
                .collect_vec()
        };
        Piece::numbered(self.topics.iter().flat_map(of_topic))
    }

    /// Its sections, with a citation on each statement.
    pub fn markdown(&self) -> String {
        let of_topic = |Topic { heading, statements, .. }: &Topic| {
            let body = statements.iter().map(Statement::markdown).join("\n\n");
            format!("\n## {}\n\n{body}\n", escape::markdown(heading))
        };
        self.topics.iter().map(of_topic).collect()
    }
}

pub(super) fn too_many_statements() -> Refusal {
    let message = format!("A written draft has at most {MOST_STATEMENTS} statements.");
    Refusal::limit_reached(MOST_STATEMENTS, message)
}

pub(super) fn too_long() -> Refusal {
    let message = format!(
        "A written draft holds at most {} blocks and about 300 KB of text, and quotes at most \
         {MOST_MARKS} blocks. Leave some out, or hand the notes out whole.",
        handout::MOST_PIECES
    );
    Refusal::limit_reached(handout::MOST_PIECES, message)
}

impl Topic {
    pub(super) fn is_headed(&self, heading: &str) -> bool {
        folded(&self.heading) == folded(&one_line(heading))
    }

    pub(super) fn take_title(&mut self, reading: &Reading) {
        let title =
            Footing { source_id: reading.section.source_id.clone(), mark: reading.title_mark() };
        (self.heading, self.origin) = (one_line(&reading.section.title), Origin::Title(title));
    }

    /// The figures in an assistant's heading that no quotation under it has.
    pub fn lacking(&self) -> Vec<String> {
        let heading = self.heading_in_words();
        if self.origin != Origin::Assistant || figures::of(&heading).is_empty() {
            return Vec::new();
        }
        let quotations = self.statements.iter().flat_map(|statement| &statement.quotations);
        quotations.map(Quotation::grounds).collect::<Grounds>().lacking(&heading)
    }

    /// Without a number that only counts the sections.
    fn heading_in_words(&self) -> String {
        regex_replace!(r"^\d{1,2}[.)] ", &self.heading, "").into()
    }

    /// The heading rests on the quotations that its figures come from.
    fn footings(&self) -> Vec<Footing> {
        if let Origin::Title(title) = &self.origin {
            return vec![title.clone()];
        }
        let mut claims = grounds::claims(&self.heading_in_words());
        let all = self.statements.iter().flat_map(|statement| &statement.quotations);
        all.filter(|it| !claims.is_empty() && it.grounds().settle(&mut claims))
            .flat_map(footings)
            .collect()
    }
}

impl Statement {
    pub fn is_owners(&self) -> bool {
        self.reworded_from.is_some()
    }

    pub(super) fn footings(&self) -> impl Iterator<Item = Footing> {
        self.quotations.iter().flat_map(footings)
    }

    pub fn is_stale(&self) -> bool {
        self.quotations.iter().any(Quotation::is_stale)
    }

    /// Its text, or how its blocks begin.
    pub fn words(&self) -> String {
        self.text.clone().unwrap_or_else(|| self.quotations.iter().map(|it| &it.text).join(" "))
    }

    /// What its words would be as a text, unless it takes more than one short paragraph whole.
    pub fn editable(&self) -> Option<String> {
        let blocks = self.quotations.iter().flat_map(|quotation| &quotation.blocks);
        let is_a_sentence = blocks.exactly_one().is_ok_and(|it| {
            it.block.kind == Kind::Paragraph && it.text() == self.words() && !self.is_stale()
        });
        (self.text.is_some() || is_a_sentence).then(|| self.words())
    }

    pub fn pieces(&self, heading: &str) -> Vec<Piece> {
        if let Some(text) = &self.text {
            let rests_on = self.footings().unique().collect();
            return vec![Piece {
                passage: paragraph(text),
                key: Mark::of([heading, text]),
                rests_on,
            }];
        }
        let blocks = self.quotations.iter().flat_map(|it| it.blocks.iter().zip(footings(it)));
        blocks.map(|(passage, footing)| Piece::taken(heading, passage.clone(), footing)).collect()
    }

    fn markdown(&self) -> String {
        let cited = |passages: &[Passage], by: &str| markdown::nodes(&tree::of(passages), by);
        let Some(text) = &self.text else {
            return self.quotations.iter().map(|it| cited(&it.blocks, &it.citation())).join("\n\n");
        };
        let sources = self.quotations.iter().map(Quotation::citation).unique().join(", ");
        cited(&[paragraph(text)], if self.is_owners() { BY_THE_OWNER } else { &sources })
    }
}

fn paragraph(text: &str) -> Passage {
    Passage::new(Block::plain(Kind::Paragraph, 1, text), None)
}

pub(super) fn footings(
    Quotation { source_id, marks, .. }: &Quotation,
) -> impl Iterator<Item = Footing> {
    marks.iter().map(|mark| Footing { source_id: source_id.clone(), mark: mark.clone() })
}
