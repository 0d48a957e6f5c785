//! What the owner can do to a written draft by hand. Their words are theirs, so nothing checks them.

use carryover_kernel::text::one_line;
use carryover_kernel::{Refusal, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::composition::{MOST_STATEMENTS, Origin, too_many_statements};
use super::quotation::LONGEST;
use super::{Composition, Quotation, Statement, StatementId, Topic};
use crate::rules::{Reading, Shown};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
}

impl Direction {
    /// The place next to `at`, if there is one among `count`.
    fn from(self, at: usize, count: usize) -> Option<usize> {
        match self {
            Self::Up => at.checked_sub(1),
            Self::Down => Some(at + 1).filter(|next| *next < count),
        }
    }
}

impl Composition {
    pub fn add_words(&mut self, heading: &str, text: &str) -> Result<()> {
        let (text, reworded_from) = (Some(one_line(text)), Some(String::new()));
        let statement =
            Statement { id: self.new_id(), text, quotations: Vec::new(), reworded_from };
        self.put_as_owner(heading, statement)
    }

    /// A stale one comes to rest on what its blocks have become, which the owner has been shown.
    pub fn save(
        &mut self,
        id: StatementId,
        heading: Option<&str>,
        text: Option<&str>,
    ) -> Result<()> {
        let (topic, old) = self.find(id)?;
        let (heading, mut new) = (heading.unwrap_or(&topic.heading).to_owned(), old.clone());
        let current =
            |it: &Quotation| Some(it).filter(|it| !it.is_stale()).or(it.successor()).cloned();
        new.quotations = old.quotations.iter().filter_map(current).collect();

        let text = text.map(one_line).filter(|text| *text != old.words());
        if let Some(text) = text.or(old.text.clone().filter(|_| old.is_stale())) {
            new.reworded_from.get_or_insert_with(|| old.words());
            new.quotations.iter_mut().for_each(|quotation| quotation.blocks.clear());
            new.text = Some(text);
        } else if new.text.is_none() && new.quotations.is_empty() {
            let message = "What this statement took is no longer in its source. Remove it instead.";
            return Err(Refusal::conflict("quote_not_found", message));
        }
        self.put_as_owner(&heading, new)
    }

    fn put_as_owner(&mut self, heading: &str, statement: Statement) -> Result<()> {
        let is_new = !self.topics.iter().any(|topic| topic.is_headed(heading));
        self.put(heading, statement);
        let own = self.topics.iter_mut().filter(|topic| is_new && topic.is_headed(heading));
        own.for_each(|topic| topic.origin = Origin::Owner);
        self.check_size()
    }

    /// Returns its words.
    pub fn remove(&mut self, id: StatementId) -> Result<String> {
        let words = self.find(id)?.1.words();
        self.retain(|statement| statement.id != id);
        Ok(words)
    }

    /// From the edge of a section it goes into the next one.
    pub fn move_statement(&mut self, id: StatementId, direction: Direction) -> Result<()> {
        let statement = self.find(id)?.1.clone();
        let count = self.topics.len();
        let home = self.topics.iter_mut().enumerate().find_map(|(outer, topic)| {
            Some((
                outer,
                topic.statements.iter().position(|it| it.id == id)?,
                &mut topic.statements,
            ))
        });
        let Some((outer, inner, statements)) = home else { return Ok(()) };
        if let Some(next) = direction.from(inner, statements.len()) {
            statements.swap(inner, next);
        } else if let Some(next) = direction.from(outer, count) {
            statements.remove(inner);
            if let Some(Topic { statements, .. }) = self.topics.get_mut(next) {
                let at = if direction == Direction::Up { statements.len() } else { 0 };
                statements.insert(at, statement);
            }
            self.retain(|_| true);
        }
        Ok(())
    }

    pub fn move_section(&mut self, heading: &str, direction: Direction) -> Result<()> {
        let at = self.place_of(heading)?;
        if let Some(next) = direction.from(at, self.topics.len()) {
            self.topics.swap(at, next);
        }
        Ok(())
    }

    /// Under the heading of another, it joins that one.
    pub fn rename_section(&mut self, heading: &str, new: &str) -> Result<()> {
        let at = self.place_of(heading)?;
        if self.place_of(new).is_ok_and(|other| other != at) {
            self.topics.remove(at).statements.into_iter().for_each(|it| self.put(new, it));
        } else if let Some(topic) = self.topics.get_mut(at)
            && (topic.heading != one_line(new) || !topic.lacking().is_empty())
        {
            (topic.heading, topic.origin) = (one_line(new), Origin::Owner);
        }
        Ok(())
    }

    fn place_of(&self, heading: &str) -> Result<usize> {
        let found = self.topics.iter().position(|topic| topic.is_headed(heading));
        found.ok_or_else(|| Refusal::not_found("section"))
    }

    /// In the section that quotes the nearest line of its source. A row brings its table.
    pub fn add_block(&mut self, reading: &Reading, block: Shown) -> Result<()> {
        let line = block.passage.block.line;
        let distance = |it: &Quotation| {
            (it.source_id == reading.section.source_id).then(|| it.line.abs_diff(line))
        };
        let near = self.statements().filter_map(|(topic, statement)| {
            Some((statement.quotations.iter().filter_map(distance).min()?, &topic.heading))
        });
        let heading = near.min().map(|(_, heading)| heading.clone());
        let is_short = block.passage.with_tick().chars().count() <= LONGEST;
        let quotation = if block.passage.block.is_item() && is_short {
            Quotation::of_blocks(reading, &[block])
        } else {
            Quotation::whole(reading, block.index..=block.index)
        };
        self.take(reading, heading.as_deref(), quotation);
        self.check_size()
    }

    /// Adds all of a source under its title: each table and list as one statement.
    pub fn add_source(&mut self, reading: &Reading) -> Result<()> {
        let mut next = 0;
        for Shown { index, .. } in reading.shown() {
            if index < next {
                continue;
            }
            if self.statements().count() >= MOST_STATEMENTS {
                return Err(too_many_statements());
            }
            let span = reading.widened(index..=index);
            next = if reading.section.verbatim.is_some() { usize::MAX } else { span.end() + 1 };
            self.take(reading, None, Quotation::whole(reading, span));
        }
        self.check_size()
    }

    /// With no heading, under the source's title.
    fn take(&mut self, reading: &Reading, heading: Option<&str>, quotation: Option<Quotation>) {
        let Some(quotation) = quotation else { return };
        let heading = heading.unwrap_or(&reading.section.title);
        let is_new = self.place_of(heading).is_err();
        let text = quotation.blocks.is_empty().then(|| quotation.text.clone());
        let (id, quotations) = (self.new_id(), vec![quotation]);
        self.put(heading, Statement { id, text, quotations, reworded_from: None });
        if let Some(topic) = self.topics.last_mut().filter(|_| is_new) {
            topic.take_title(reading);
        }
    }
}
