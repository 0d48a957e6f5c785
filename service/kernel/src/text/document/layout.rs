//! Gathers lines into blocks, and finds how deep each stands.

use lazy_regex::regex_is_match;

use super::markdown::{self, BAR, Role, TextLine};
use super::wrapping::{self, Wrapping};
use super::{Block, Kind, Margin, Marker, Phrase, Row, labelled};

const DEEPEST: usize = 6;

pub fn blocks(text: &str) -> Vec<Block> {
    let source: Vec<_> = text.split('\n').collect();
    let margins = Margin::of_all(source.iter().copied());
    let rows = rows(&margins);
    let is_row: Vec<_> = rows.iter().map(Option::is_some).collect();
    let wrappings = wrapping::of_paragraphs(&margins);
    let mut layout = Layout { source: &source, margins: &margins, ..Layout::default() };
    for line in markdown::lines(&margins, &is_row) {
        let index = line.span.start;
        if let Some(((margin, row), wrapping)) =
            margins.get(index).zip(rows.get(index)).zip(wrappings.get(index))
        {
            layout.add(line, margin, *row, wrapping);
        }
    }
    let spans =
        layout.blocks.iter_mut().flat_map(|block| &mut block.cells).flat_map(|cell| &mut cell.0);
    spans.for_each(|span| span.text = span.text.replace(BAR, "|"));
    layout.blocks
}

/// Which lines are rows of a table.
fn rows(margins: &[Margin]) -> Vec<Option<Row>> {
    let has_bar = |margin: &Margin| margin.marker.is_none() && margin.rest.contains('|');
    let is_underline = |margin: &Margin| margin.is_decoration() && margin.rest.contains('-');
    let mut rows = Vec::new();
    for run in margins.chunk_by(|one, next| has_bar(one) && has_bar(next)) {
        let mut is_in_a_table = false;
        for (index, margin) in run.iter().enumerate() {
            let is_header = !is_in_a_table && run.get(index + 1).is_some_and(is_underline);
            is_in_a_table |= is_header;
            rows.push(match margin.marker {
                _ if margin.is_decoration() => None,
                None if is_header => Some(Row::Header),
                None if is_in_a_table || margin.rest.starts_with('|') => Some(Row::Body),
                None if is_tabbed(margin.rest) => Some(Row::Tabbed),
                _ => None,
            });
        }
    }
    rows
}

fn is_tabbed(text: &str) -> bool {
    text.trim_end().split_once('\t').is_some_and(|(first, rest)| {
        labelled(first).is_none() && !rest.trim_start().starts_with([':', '：'])
    })
}

#[derive(Default)]
struct Layout<'a> {
    source: &'a [&'a str],
    margins: &'a [Margin<'a>],
    blocks: Vec<Block>,
    /// The items that the next line may stand under, outermost first.
    open: Vec<Margin<'a>>,
    was_broken: bool,
}

impl<'a> Layout<'a> {
    fn add(&mut self, line: TextLine, margin: &Margin<'a>, row: Option<Row>, wrapping: &Wrapping) {
        let TextLine { span, role, phrase, is_broken, is_mid_style } = line;
        let ends_in_a_break =
            phrase.0.last().is_some_and(|it| it.text.trim_end_matches(' ').ends_with('\n'));
        let was_broken = std::mem::replace(&mut self.was_broken, is_broken || ends_in_a_break);
        let (kind, cells) = match (role, row, margin.marker) {
            (Role::Code, ..) => (Kind::Code, vec![self.code(span.clone(), margin)]),
            (Role::Heading(level), ..) => (Kind::Heading(level), vec![phrase.trimmed()]),
            (_, Some(row), _) => (Kind::Row(row), self.cells(&phrase, row, span.start)),
            (_, _, Some(marker)) => (item(marker, margin.ticked), vec![phrase.trimmed()]),
            _ if margin.is_decoration() => return,
            _ if is_markup(margin.rest) => (Kind::Markup, vec![Phrase::plain(margin.rest.trim())]),
            _ => {
                let phrase = phrase.trimmed();
                let joint = self.joint(span.start, &phrase, wrapping, was_broken, is_mid_style);
                if let Some((joint, last)) = joint.zip(self.blocks.last_mut()) {
                    last.last_line = span.end;
                    last.cells
                        .iter_mut()
                        .take(1)
                        .for_each(|cell| cell.append(joint, phrase.clone()));
                    return;
                }
                (Kind::Paragraph, vec![phrase])
            }
        };
        let depth = self.depth_of(margin, &kind);
        let between =
            self.blocks.last().and_then(|last| self.margins.get(last.last_line..span.start));
        let is_tight =
            between.is_some_and(|lines| lines.iter().all(|line| line.rest.contains('|')));
        let (mut line, last_line, is_quoted) = (span.start + 1, span.end, margin.is_quoted);
        if kind == Kind::Code && margin.rest.contains(char::is_alphanumeric) {
            let language = Block::plain(Kind::Markup, line, margin.rest.trim());
            self.blocks.push(Block { depth, is_quoted, is_tight, ..language });
            line += 1;
        }
        self.blocks.push(Block { line, last_line, kind, depth, is_quoted, is_tight, cells });
    }

    /// What joins the line at `index` to the last block, if it carries that on.
    fn joint(
        &self,
        index: usize,
        phrase: &Phrase,
        wrapping: &Wrapping,
        was_broken: bool,
        is_mid_style: bool,
    ) -> Option<&'static str> {
        let last = self.blocks.last().filter(|last| last.last_line == index)?;
        let [first, before, this] =
            [last.line - 1, index - 1, index].map(|at| self.margins.get(at));
        let is_picture = |phrase: &Phrase| phrase.0.iter().all(|span| span.style.picture);
        let can_go_on = (last.kind == Kind::Paragraph || last.is_item())
            && last.is_quoted == this?.is_quoted
            && !is_picture(phrase)
            && !last.cells.iter().any(|cell| is_picture(cell) && !cell.is_empty());
        match wrapping.joint(first?, before?, this?, is_mid_style).filter(|_| can_go_on)? {
            _ if was_broken => Some("\n"),
            joint => Some(joint),
        }
    }

    fn depth_of(&mut self, margin: &Margin<'a>, kind: &Kind) -> u8 {
        let stands_under = |item: &Margin| match (item.marker, margin.marker) {
            _ if matches!(kind, Kind::Heading(_)) || item.is_quoted != margin.is_quoted => false,
            (Some(Marker::Number(..)), Some(Marker::Minor(_))) => margin.indent >= item.indent,
            (Some(Marker::Bullet(outer)), Some(Marker::Bullet("o" | "§")))
                if outer != "o" && outer != "§" =>
            {
                true
            }
            (Some(Marker::Number(..)), Some(Marker::Bullet(_))) | (_, None) => {
                margin.indent > item.indent
            }
            // One space may only line " 9." up with "10.".
            _ => margin.indent > item.indent + 1,
        };
        self.open.truncate(self.open.iter().rposition(stands_under).map_or(0, |at| at + 1));
        let depth = self.open.len();
        if matches!(kind, Kind::Item { .. }) && depth < DEEPEST {
            self.open.push(*margin);
        }
        u8::try_from(depth).unwrap_or(u8::MAX)
    }

    /// From the source, since its lines' margins are a part of it.
    fn code(&self, lines: std::ops::Range<usize>, fence: &Margin) -> Phrase {
        let is_closed = lines.len() > 1
            && self
                .margins
                .get(lines.end - 1)
                .is_some_and(|last| regex_is_match!(r"^```+\s*$", last.whole));
        let inside = self.source.get(lines.start + 1..lines.end - usize::from(is_closed));
        let indent = " ".repeat(fence.indent);
        let lines =
            inside.unwrap_or_default().iter().map(|it| it.strip_prefix(&indent).unwrap_or(it));
        Phrase::plain(lines.collect::<Vec<_>>().join("\n").trim_end())
    }

    fn cells(&self, phrase: &Phrase, row: Row, index: usize) -> Vec<Phrase> {
        let text = self.margins.get(index).map_or("", |margin| margin.rest.trim_end());
        if row == Row::Tabbed {
            // A pasted sheet's empty corner, unless the whole table is indented.
            let is_indented = |at: usize| {
                self.source.get(at).is_none_or(|it| it.starts_with('\t') || !it.contains('\t'))
            };
            let has_corner = is_indented(index)
                && !(is_indented(index + 1) && is_indented(index.wrapping_sub(1)));
            return has_corner
                .then(Phrase::default)
                .into_iter()
                .chain(phrase.split('\t'))
                .collect();
        }
        let mut cells = phrase.split('|');
        if text.ends_with('|') {
            cells.pop_if(|last| last.is_empty());
        }
        cells.split_off(usize::from(text.starts_with('|')).min(cells.len()))
    }
}

fn item(marker: Marker, ticked: Option<bool>) -> Kind {
    let number = match marker {
        Marker::Bullet(_) => None,
        Marker::Number(mark, _) | Marker::Minor(mark) => Some(mark.to_owned()),
    };
    Kind::Item { number, ticked }
}

fn is_markup(text: &str) -> bool {
    regex_is_match!(
        r"(?i)^(\s*</?(a|br|center|details|div|hr|img|p|span|summary|table|t[dhr])\b[^<>]*>)+\s*$",
        text
    )
}
