//! A note or a guide as its blocks: headings, paragraphs, items and rows, each with its lines.
//!
//! People write something near Markdown. CommonMark's own lists, quotations and tables would
//! misread it, and in places drop words: a table loses its extra cells, "2. May" does not begin an
//! item, and an answer under a quoted line joins the quotation. So each line's [`Margin`] is read
//! here, and pulldown-cmark reads all that stands to the right of it.

mod layout;
mod margin;
mod markdown;
mod phrase;
#[cfg(test)]
mod tests;
mod wrapping;

use lazy_regex::{regex, regex_find, regex_is_match};
pub use margin::{Margin, Marker};
pub use phrase::{Phrase, Span, Style};
use serde::{Deserialize, Serialize};

use crate::text::lines;

/// What stands before a colon and is longer than this is a sentence, not a label.
const LONGEST_LABEL: usize = 60;

/// Drafts hold these, so the serialized form must last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub line: usize,
    pub last_line: usize,
    pub kind: Kind,
    /// How many items it stands under.
    #[serde(default, skip_serializing_if = "is_default")]
    pub depth: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_quoted: bool,
    /// No blank line parts it from the block before.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_tight: bool,
    /// One, unless it is a row.
    pub cells: Vec<Phrase>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Heading(u8),
    Paragraph,
    Item {
        /// As it was written, such as "12." or "b)". A bullet has none.
        number: Option<String>,
        ticked: Option<bool>,
    },
    Row(Row),
    Code,
    FrontMatter,
    Comment,
    /// Nothing but HTML tags, or the name of a code block's language.
    Markup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Row {
    Header,
    Body,
    /// Its cells had only tabs between them.
    Tabbed,
}

/// Every word of the text is in exactly one of them, in order.
pub fn blocks(text: &str) -> Vec<Block> {
    let text = lines(text).collect::<Vec<_>>().join("\n");
    let front = regex_find!(
        r#"\A\s*(?:---|\+\+\+) *\n[\w"-]+ *[:=](?s:.*?)\n(?:---|\+\+\+|\.\.\.) *(?:\n|\z)"#,
        &text
    );
    let (front, rest) = text.split_at(front.map_or(0, str::len));
    let body = "\n".repeat(breaks_in(front)) + rest;

    let mut blocks = layout::blocks(&without_comments(&body, |_| true));
    if !front.is_empty() {
        let settings = front.trim_matches(|c: char| c.is_whitespace() || "-+.".contains(c));
        blocks.push(Block::whole(Kind::FrontMatter, 1, front.trim_end(), settings));
    }
    let (mut line, mut counted) = (1, 0);
    for comment in regex!(r"(?s)<!--.*?-->").find_iter(&body) {
        line += breaks_in(body.get(counted..comment.start()).unwrap_or_default());
        counted = comment.start();
        blocks.push(Block::whole(Kind::Comment, line, comment.as_str(), inside(comment.as_str())));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.sort_by_key(|block| block.line);
    blocks
}

/// Keeps their line breaks, so that every line keeps its number.
pub fn without_comments(text: &str, is_dropped: impl Fn(&str) -> bool) -> String {
    let replacement = |parts: &lazy_regex::Captures| match parts.get(0).map_or("", |it| it.as_str())
    {
        comment if is_dropped(inside(comment)) => "\n".repeat(breaks_in(comment)),
        comment => comment.to_owned(),
    };
    regex!(r"(?s)<!--.*?-->").replace_all(text, replacement).into_owned()
}

fn inside(comment: &str) -> &str {
    comment.trim_start_matches("<!--").trim_end_matches("-->").trim()
}

fn breaks_in(text: &str) -> usize {
    text.matches('\n').count()
}

impl Block {
    fn whole(kind: Kind, line: usize, source: &str, text: &str) -> Self {
        Self { last_line: line + breaks_in(source), ..Self::plain(kind, line, text) }
    }

    pub fn plain(kind: Kind, line: usize, text: &str) -> Self {
        let cells = vec![Phrase::plain(text)];
        Self { line, last_line: line, kind, depth: 0, is_quoted: false, is_tight: false, cells }
    }

    /// Without its number or its styles.
    pub fn text(&self) -> String {
        self.cells.iter().map(Phrase::to_string).collect::<Vec<_>>().join(" | ")
    }

    pub fn number(&self) -> Option<&str> {
        if let Kind::Item { number, .. } = &self.kind { number.as_deref() } else { None }
    }

    pub fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Item { .. })
    }

    pub fn is_bold(&self) -> bool {
        self.cells.iter().flat_map(|cell| &cell.0).all(|span| span.style.strong)
    }

    pub fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row(_))
    }

    /// Whether it is still part of the section or the item that `above` began.
    pub fn stands_under(&self, above: &Self) -> bool {
        match (&above.kind, &self.kind) {
            (Kind::Heading(outer), Kind::Heading(level)) => level > outer,
            (Kind::Heading(_), _) => true,
            (Kind::Item { .. }, Kind::Heading(_)) => false,
            (Kind::Item { .. }, Kind::Comment) => true,
            (Kind::Item { .. }, _) => self.depth > above.depth,
            _ => false,
        }
    }

    fn is_empty(&self) -> bool {
        self.number().is_none() && self.cells.iter().all(Phrase::is_empty)
    }
}

/// "Label: value", split at the first colon, unless that is a time's, an address's or a smile's.
pub fn labelled(text: &str) -> Option<(&str, &str)> {
    let (label, value) = text.split_once([':', '：'])?;
    let is_time = label.ends_with(|c: char| c.is_ascii_digit())
        && value.starts_with(|c: char| c.is_ascii_digit());
    let is_address = value.starts_with("//")
        || regex_is_match!(r"(?i)(^|[ <(])(mailto|www\.\S*)$", label) && !value.starts_with(' ');
    let is_a_smile = value.trim_start_matches('-').starts_with(')');
    let is_label = label.contains(char::is_alphabetic)
        && !label.contains('\n')
        && label.trim().chars().count() <= LONGEST_LABEL;
    (is_label && !is_time && !is_address && !is_a_smile).then(|| (label.trim(), value.trim()))
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
