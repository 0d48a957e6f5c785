//! Writes blocks as Markdown in which a person's words can be nothing but words.

use carryover_kernel::document::{Kind, Phrase, Row, Span};
use carryover_view::escape::within_markdown;

use super::Passage;
use super::tree::{Entry, Node};

/// A source's own title is a heading of the second level.
const LEVELS_ABOVE: usize = 2;

/// With a blank line between two, and no line end after the last.
pub fn nodes(nodes: &[Node], citation: &str) -> String {
    nodes.iter().map(|it| node(it, citation)).collect::<Vec<_>>().join("\n\n")
}

fn node(node: &Node, citation: &str) -> String {
    match node {
        Node::Single(passage) => match passage.block.kind {
            Kind::Heading(level) => {
                let marks = "#".repeat((usize::from(level) + LEVELS_ABOVE).min(6));
                format!("{marks} {} [{citation}]", phrase(&passage.phrase(), " ", false))
            }
            Kind::Code | Kind::FrontMatter => {
                format!("{}\n\n[{citation}]", fenced(&passage.block.text()))
            }
            _ => cited(passage, citation),
        },
        Node::List(entries) => list(entries, citation),
        Node::Table(rows) => format!("{}\n\n[{citation}]", table(rows)),
        Node::Quotation(inner) => prefixed("> ", "> ", &nodes(inner, citation)),
    }
}

fn cited(passage: &Passage, citation: &str) -> String {
    format!("{} [{citation}]", phrase(&passage.phrase(), "  \n", true))
}

/// Markdown renumbers a list, so numbers that do not count up by one are written as words.
fn list(entries: &[Entry], citation: &str) -> String {
    let value = |it: &Entry| it.passage.block.number()?.strip_suffix('.')?.parse::<usize>().ok();
    let first = entries.first().and_then(value);
    let counts_up =
        first.is_some_and(|first| entries.iter().zip(first..).all(|(it, n)| value(it) == Some(n)));
    let entry = |Entry { passage, under }: &Entry| {
        let (marker, number) = match passage.block.number() {
            Some(number) if counts_up => (format!("{number} "), String::new()),
            Some(number) => ("- ".into(), format!("{} ", within_markdown(number, true))),
            None => ("- ".into(), String::new()),
        };
        let tick = passage.ticked().map_or("", |ticked| if ticked { "[x] " } else { "[ ] " });
        let mut text = format!("{tick}{number}{}", cited(passage, citation));
        if let Some(first) = under.first() {
            let is_bullets = matches!(first, Node::List(it) if it.iter().all(|it| it.passage.block.number().is_none()));
            text.extend([if is_bullets { "\n" } else { "\n\n" }, &nodes(under, citation)]);
        }
        prefixed(&marker, &" ".repeat(marker.len()), &text)
    };
    entries.iter().map(entry).collect::<Vec<_>>().join("\n")
}

fn table(rows: &[&Passage]) -> String {
    let width = rows.iter().map(|row| row.block.cells.len()).max().unwrap_or(0).max(1);
    let line = |cells: &[Phrase], width: usize| {
        let cells = cells.iter().map(|cell| phrase(cell, " ", false));
        let cells: Vec<_> =
            cells.chain(std::iter::repeat(String::new())).take(width.max(1)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let (header, body) = match rows.split_first() {
        Some((first, body)) if first.block.kind == Kind::Row(Row::Header) => {
            (&*first.block.cells, body)
        }
        _ => (&[][..], rows),
    };
    let body = body.iter().map(|row| line(&row.block.cells, row.block.cells.len()));
    let head = [line(header, width), format!("|{}", "---|".repeat(width))];
    head.into_iter().chain(body).collect::<Vec<_>>().join("\n")
}

pub fn fenced(text: &str) -> String {
    // Longer than any run of backticks inside, so that nothing there can end the block.
    let fence = "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(3, usize::max));
    format!("{fence}text\n{text}\n{fence}")
}

pub(super) fn prefixed(first: &str, others: &str, text: &str) -> String {
    let line = |(index, line): (usize, &str)| match if index == 0 { first } else { others } {
        prefix if line.is_empty() => prefix.trim_end().to_owned(),
        prefix => format!("{prefix}{line}"),
    };
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// `line_break` stands for each of its own. With `begins_line`, it cannot start a list either.
pub fn phrase(phrase: &Phrase, line_break: &str, begins_line: bool) -> String {
    let lines = phrase.split('\n').into_iter().filter(|line| !line.is_empty());
    lines.map(|it| line(&it, begins_line)).collect::<Vec<_>>().join(line_break)
}

fn line(Phrase(spans): &Phrase, begins_line: bool) -> String {
    let mut line = String::new();
    for (index, Span { text, style }) in spans.iter().enumerate() {
        let words = text.trim();
        let (before, after) =
            text.split_once(words).filter(|_| !words.is_empty()).unwrap_or((text, ""));
        line.push_str(before);
        if words.is_empty() {
            continue;
        }
        // Markdown sees no style whose mark has punctuation inside it and a letter or a mark outside.
        let next = spans
            .get(index + 1)
            .and_then(|next| next.text.chars().next())
            .filter(|_| after.is_empty());
        let is_clear = |outside: Option<char>, inside: Option<char>| {
            outside.is_none_or(|c| {
                !(c.is_alphanumeric() && !inside.is_some_and(char::is_alphanumeric)
                    || "*~`".contains(c))
            })
        };
        let can_be_styled = is_clear(line.chars().next_back(), words.chars().next())
            && is_clear(next, words.chars().next_back());
        let marks = [
            (style.struck, "~~"),
            (style.strong && can_be_styled, "**"),
            (style.emphasis && can_be_styled, "*"),
        ];
        let marks: String =
            marks.iter().filter(|(is_on, _)| *is_on).map(|(_, mark)| *mark).collect();
        let gap = if style.struck && !can_be_styled { " " } else { "" };
        let words = if style.code && can_be_styled && !words.contains(['|', '`']) {
            format!("`{words}`")
        } else {
            within_markdown(words, begins_line && line.is_empty())
        };
        line.extend([gap, &marks, &words, &marks.chars().rev().collect::<String>(), gap, after]);
    }
    line
}
