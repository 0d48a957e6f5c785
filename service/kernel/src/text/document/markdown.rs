//! Has pulldown-cmark read what stands to the right of the margins, and gives it back line by line.

use std::ops::Range;

use lazy_regex::regex_is_match;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Margin, Phrase, Style};

// No text that is taken in can hold these.
/// Begins a line, so that its words cannot be taken for a list, HTML or a link's definition.
const GUARD: &str = "\u{1}";
/// An escaped bar, until the row has been split.
pub const BAR: &str = "\u{2}";

#[derive(Default)]
pub struct TextLine {
    /// The indices of the source's lines that it came from.
    pub span: Range<usize>,
    pub role: Role,
    pub phrase: Phrase,
    /// Its writer ended it on purpose.
    pub is_broken: bool,
    /// A style runs on from the line before.
    pub is_mid_style: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Text,
    Heading(u8),
    /// With its fences.
    Code,
}

pub fn lines(margins: &[Margin], is_row: &[bool]) -> Vec<TextLine> {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for (margin, is_row) in margins.iter().zip(is_row) {
        starts.push(text.len());
        text.extend([&prepared(margin, *is_row), "\n"]);
    }
    let mut reader = Reader { text: &text, starts, ..Reader::default() };
    for (event, range) in Parser::new_ext(&text, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        reader.read(event, range);
    }
    reader.lines
}

/// Each item and each row is made an item, so that no style runs from one into the next.
fn prepared(margin: &Margin, is_row: bool) -> String {
    let rest = margin.rest.replace("\\|", BAR);
    if margin.marker.is_some() || is_row {
        format!("- {GUARD} {rest}")
    } else if regex_is_match!(r"^(#{1,6}\s+\S.*|```+\s*[\w+-]*|={3,}|-{3,})\s*$", &rest) {
        // A Mac types a no-break space after "#" if the Option key is still down.
        rest.replacen("#\u{a0}", "# ", 1)
    } else if margin.is_decoration() {
        String::new()
    } else {
        format!("{GUARD} {rest}")
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    /// Where each line begins in it.
    starts: Vec<usize>,
    lines: Vec<TextLine>,
    line: Option<TextLine>,
    /// For each tag that is open: the style inside it, and what to write as it closes.
    open: Vec<(Style, String)>,
    is_in_code: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self, event: Event, range: Range<usize>) {
        let style = self.style();
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                self.end_line();
                self.lines.push(TextLine {
                    span: self.lines_of(&range),
                    role: Role::Code,
                    ..TextLine::default()
                });
                self.is_in_code = true;
            }
            Event::End(TagEnd::CodeBlock) => self.is_in_code = false,
            _ if self.is_in_code => {}
            Event::Start(Tag::Strong) => self.open_style(Style { strong: true, ..style }, 2, range),
            Event::Start(Tag::Emphasis) => {
                self.open_style(Style { emphasis: true, ..style }, 1, range)
            }
            Event::Start(Tag::Strikethrough) => {
                let width = if self.source(&range).starts_with("~~") { 2 } else { 1 };
                self.open_style(Style { struck: true, ..style }, width, range);
            }
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let is_its_own_words = matches!(link_type, LinkType::Autolink | LinkType::Email)
                    || self
                        .source(&range)
                        .starts_with(&format!("[{}]", dest_url.trim_start_matches("mailto:")));
                self.open
                    .push((style, aside(if is_its_own_words { "" } else { &dest_url }, &title)));
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                let style = Style { picture: true, ..style };
                let has_words = !self.source(&range).starts_with("![]");
                self.write(
                    if has_words { "Picture: " } else { "Picture" },
                    style,
                    &(range.start..range.start),
                );
                self.open.push((style, aside(&dest_url, &title)));
            }
            Event::End(
                TagEnd::Strong
                | TagEnd::Emphasis
                | TagEnd::Strikethrough
                | TagEnd::Link
                | TagEnd::Image,
            ) => {
                if let Some((style, closing)) = self.open.pop() {
                    self.write(&closing, style, &(range.end - 1..range.end));
                }
            }
            Event::Code(_) if self.is_in_a_word(&range) => {
                self.write(self.source(&range), style, &range)
            }
            Event::Code(code) => self.write(&code, Style { code: true, ..style }, &range),
            Event::InlineHtml(tag) if regex_is_match!(r"(?i)^<br\s*/?>$", &tag) => {
                self.write("\n", style, &range)
            }
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
                self.write(&text, style, &range)
            }
            Event::HardBreak => {
                self.line.iter_mut().for_each(|line| line.is_broken = true);
                self.end_line();
            }
            Event::End(TagEnd::Heading(level)) => self.end_heading(level as u8, &range),
            _ => self.end_line(),
        }
    }

    /// Marks inside a word are a password's or a sum's, as in "a*b*c", and "~5" is a guess.
    fn open_style(&mut self, style: Style, width: usize, range: Range<usize>) {
        let mark = self.source(&range).get(..width).unwrap_or_default();
        if self.is_in_a_word(&range) && mark != "**" && mark != "~~" || mark == "~" {
            self.write(mark, self.style(), &(range.start..range.start));
            self.open.push((self.style(), mark.into()));
        } else {
            self.open.push((style, String::new()));
        }
    }

    fn is_in_a_word(&self, range: &Range<usize>) -> bool {
        self.text.get(..range.start).is_some_and(|before| before.ends_with(char::is_alphanumeric))
    }

    fn write(&mut self, text: &str, style: Style, range: &Range<usize>) {
        let span = self.lines_of(range);
        let is_mid_style = !self.open.is_empty() && text.starts_with(GUARD);
        let line = self.line.get_or_insert_with(|| TextLine {
            span: span.clone(),
            is_mid_style,
            ..TextLine::default()
        });
        line.span.end = line.span.end.max(span.end);
        line.phrase.push(&text.replace(GUARD, ""), style);
    }

    /// Only the line just above an underline is a heading, and only if it reads like one.
    fn end_heading(&mut self, level: u8, range: &Range<usize>) {
        let is_underlined = !self.source(range).starts_with('#');
        if let Some(line) = &mut self.line {
            let text = line.phrase.to_string();
            let is_sentence =
                text.chars().count() > 80 || regex_is_match!(r"(\.\s*$|:\s*\S)", &text);
            if !(is_underlined && is_sentence) {
                line.role = Role::Heading(level);
            }
        }
        self.end_line();
    }

    fn end_line(&mut self) {
        self.lines.extend(self.line.take());
    }

    fn style(&self) -> Style {
        self.open.last().map(|(style, _)| *style).unwrap_or_default()
    }

    fn lines_of(&self, range: &Range<usize>) -> Range<usize> {
        let after = |offset| self.starts.partition_point(|start| *start <= offset);
        after(range.start).saturating_sub(1)..after(range.end.saturating_sub(1).max(range.start))
    }

    fn source(&self, range: &Range<usize>) -> &'a str {
        self.text.get(range.clone()).unwrap_or_default()
    }
}

fn aside(address: &str, title: &str) -> String {
    match [address, title].join(" ").trim() {
        "" => String::new(),
        words => format!(" ({words})"),
    }
}
