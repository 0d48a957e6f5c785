//! Writes blocks as plain text that reads well in a message, where no column lines up.

use carryover_kernel::document::{Kind, Phrase, Row};
use carryover_kernel::text::{contained, one_line};
use itertools::Itertools;

use super::markdown::prefixed;
use super::{Entry, Node, Passage};

/// A longer one is not repeated in every row.
const LONGEST_HEADER: usize = 40;

/// With a blank line between two, and no line end after the last.
pub fn nodes(nodes: &[Node]) -> String {
    let mut text = String::new();
    for each in nodes {
        let is_tight = matches!(each, Node::Single(it) if it.block.is_tight && it.block.kind == Kind::Paragraph);
        text.extend([if is_tight { "\n" } else { "\n\n" }, &node(each)]);
    }
    text.trim_start_matches('\n').into()
}

fn node(node: &Node) -> String {
    match node {
        Node::Single(passage) if passage.block.kind == Kind::Heading(0) => {
            format!("== {} ==", words(&passage.phrase()))
        }
        Node::Single(passage) => words(&passage.phrase()),
        Node::List(entries) => entries.iter().map(entry).join("\n"),
        Node::Table(rows) => table(rows),
        Node::Quotation(inner) => prefixed("> ", "> ", &nodes(inner)),
    }
}

fn entry(Entry { passage, under }: &Entry) -> String {
    let tick = passage.ticked().map(|ticked| if ticked { "☑" } else { "☐" });
    let marks = passage.block.number().into_iter().chain(tick).pad_using(1, |_| "-").join(" ");
    let text = [words(&passage.phrase())].into_iter().chain(under.iter().map(node)).join("\n");
    prefixed(&format!("{marks} "), "  ", &text)
}

/// "Time: 10:00; Gate: Ana", or with bars where the table has no short headers.
fn table(rows: &[&Passage]) -> String {
    let cells = |row: &Passage| row.block.cells.iter().map(|it| one_line(&words(it))).collect_vec();
    let headers = match rows {
        [first, _, ..] if first.block.kind == Kind::Row(Row::Header) => cells(first),
        _ => Vec::new(),
    };
    if headers.is_empty() || headers.iter().any(|it| it.chars().count() > LONGEST_HEADER) {
        return rows.iter().map(|row| cells(row).join(" | ")).join("\n");
    }
    let labelled = |(index, cell): (usize, String)| match headers.get(index) {
        Some(header) if !header.is_empty() && cell.is_empty() => Some(format!("{header}: –")),
        Some(header) if !header.is_empty() => Some(format!("{header}: {cell}")),
        _ => Some(cell).filter(|cell| !cell.is_empty()),
    };
    let line =
        |row| format!("- {}", cells(row).into_iter().enumerate().filter_map(labelled).join("; "));
    rows.iter().copied().skip(1).map(line).join("\n")
}

fn words(phrase: &Phrase) -> String {
    phrase.to_string().split('\n').map(contained).join("\n")
}
