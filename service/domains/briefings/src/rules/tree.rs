//! The blocks that go out, nested as a reader sees them. The Markdown and the page are both
//! written from this, so that they say the same.

use std::borrow::Cow;

use carryover_kernel::document::{Kind, Phrase};

use super::Passage;

pub enum Node<'a> {
    Single(&'a Passage),
    List(Vec<Entry<'a>>),
    Table(Vec<&'a Passage>),
    Quotation(Vec<Node<'a>>),
}

pub struct Entry<'a> {
    pub passage: &'a Passage,
    pub under: Vec<Node<'a>>,
}

pub fn of(passages: &[Passage]) -> Vec<Node<'_>> {
    let shown: Vec<_> = passages.iter().filter(|passage| passage.is_shown()).collect();
    let runs = shown.chunk_by(|one, next| one.block.is_quoted == next.block.is_quoted);
    runs.flat_map(|run| match run.first() {
        Some(first) if first.block.is_quoted => vec![Node::Quotation(nest(run, passages))],
        _ => nest(run, passages),
    })
    .collect()
}

fn nest<'a>(mut shown: &[&'a Passage], all: &[Passage]) -> Vec<Node<'a>> {
    let mut nodes = Vec::new();
    while let Some((&passage, rest)) = shown.split_first() {
        let block = &passage.block;
        let below = rest.iter().take_while(|it| block.is_item() && it.block.depth > block.depth);
        let (under, rest) = rest.split_at(below.count());
        // A fact that introduces a list is no item of it.
        let is_listed = block.is_item()
            || passage.label.is_some() && rest.first().is_none_or(|it| !it.block.is_item());
        match nodes.last_mut() {
            Some(Node::Table(rows)) if block.is_row() && is_same_table(rows, passage, all) => {
                rows.push(passage)
            }
            _ if block.is_row() => nodes.push(Node::Table(vec![passage])),
            Some(Node::List(entries)) if is_listed && is_same_list(entries, passage) => {
                entries.push(Entry { passage, under: nest(under, all) });
            }
            _ if is_listed => {
                nodes.push(Node::List(vec![Entry { passage, under: nest(under, all) }]))
            }
            _ => nodes.push(Node::Single(passage)),
        }
        shown = rest;
    }
    nodes
}

/// Hidden rows may lie between two of one table.
fn is_same_table(rows: &[&Passage], next: &Passage, all: &[Passage]) -> bool {
    let after = |line| all.partition_point(|it| it.block.line <= line);
    let between =
        rows.last().and_then(|last| all.get(after(last.block.line)..after(next.block.line)));
    between
        .unwrap_or_default()
        .iter()
        .all(|it| it.block.is_row() && it.block.is_tight || it.block.kind == Kind::Comment)
}

fn is_same_list(entries: &[Entry], next: &Passage) -> bool {
    entries
        .last()
        .is_some_and(|last| last.passage.block.number().is_some() == next.block.number().is_some())
}

impl Passage {
    /// Its one phrase, with a fact's label in bold and as the source requires it spelled.
    pub fn phrase(&self) -> Cow<'_, Phrase> {
        let phrase = self.block.cells.first().map(Cow::Borrowed).unwrap_or_default();
        match &self.label {
            Some(label) => Cow::Owned(phrase.with_label(label)),
            None => phrase,
        }
    }

    pub fn ticked(&self) -> Option<bool> {
        if let Kind::Item { ticked, .. } = self.block.kind { ticked } else { None }
    }
}
