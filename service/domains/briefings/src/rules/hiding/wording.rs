//! Blocks that say of themselves that they are private.

use carryover_kernel::document::{Block, Kind, Row, labelled};
use lazy_regex::regex_is_match;

/// For each block, whether it is marked as private or stands under one that is.
pub fn private(blocks: &[Block], texts: &[String]) -> Vec<bool> {
    let mut private = Vec::with_capacity(blocks.len());
    let mut mark: Option<(&Block, Reach)> = None;
    for (index, (block, text)) in blocks.iter().zip(texts).enumerate() {
        mark = mark.filter(|(marked, reach)| reach.covers(marked, block, text));
        let has_words = !matches!(block.kind, Kind::FrontMatter | Kind::Comment);
        if mark.is_none() && has_words && says_so(text) && !is_an_instruction(text) {
            mark = Some((block, Reach::of(block, text, blocks.get(index + 1))));
            if let Some(before) = private.last_mut().filter(|_| block.is_tight && points_back(text))
            {
                *before = true;
            }
        }
        private.push(mark.is_some());
    }
    private
}

/// How much of what follows a marked block is private too.
#[derive(Clone, Copy)]
enum Reach {
    /// Of a heading or an item.
    WhatStandsUnder,
    /// Of a header row.
    Table,
    /// "Note to self: ask Bo." may go on for some lines.
    Lines,
    /// From the block at this line to the next gap, or to the end of its list.
    Group(usize),
    /// Up to the next heading. After a bold line, the next bold line is one.
    Section,
    RestOfNote,
    Nothing,
}

impl Reach {
    fn of(block: &Block, text: &str, next: Option<&Block>) -> Self {
        let introduces = text.ends_with(':') || is_only_a_mark(text);
        let is_spaced = |next: &Block| next.kind == Kind::Paragraph && !next.is_tight;
        match (&block.kind, next) {
            (Kind::Heading(_) | Kind::Item { .. }, _) => Self::WhatStandsUnder,
            (Kind::Row(Row::Header), _) => Self::Table,
            (Kind::Row(_), _) => Self::Nothing,
            _ if points_down(text) => Self::RestOfNote,
            // A note to self is one thought, where "Private" opens a part of the note.
            (_, Some(next)) if introduces && is_spaced(next) && !text.contains("self") => {
                Self::Section
            }
            (_, Some(next)) if introduces => Self::Group(next.line),
            _ if labelled(text).is_some_and(|(label, _)| says_so(label)) => Self::Lines,
            _ => Self::Nothing,
        }
    }

    fn covers(self, marked: &Block, block: &Block, text: &str) -> bool {
        match self {
            Self::WhatStandsUnder => block.stands_under(marked),
            Self::RestOfNote => true,
            Self::Nothing => false,
            _ if matches!(block.kind, Kind::Heading(_)) => false,
            Self::Table => block.is_row() && block.is_tight,
            Self::Lines => block.is_tight && (block.is_item() || labelled(text).is_none()),
            Self::Group(first) => {
                block.line == first
                    || block.is_tight
                    || block.is_item()
                    || block.depth > marked.depth
            }
            Self::Section => {
                let is_bold = marked.is_bold() && block.is_bold();
                !(block.kind == Kind::Paragraph && is_bold)
            }
        }
    }
}

/// A private road is no secret, nor is "don't share cups", so the words must be about the text.
fn says_so(text: &str) -> bool {
    regex_is_match!(
        r#"(?imx)
          \b(notes?|reminder|memo) \s+ to \s+ (my)?self\b
        | (^ | [(\[|:;,.!–—-]\s* | \b(is|are|stays?|kept|strictly)\s+ | \bkeep\b[^.\n]{0,40}\s)
          (private|confidential|internal(\s+use)?\s+only) (\s+(and|&)\s+confidential)?
          (\s+(notes?|info|information|section|stuff|please|below(\s+this\s+line)?))? \s* ($ | [)\]|:;,.!–—] | -\s)
        | (?-i:\b(PRIVATE|CONFIDENTIAL)\b)
        | \b(do\s*n['’]?t|do\s+not|never|not\s+to(\s+be)?) \s+
          (shared?|forward(ed)?|circulated?|publish(ed)?|distributed?)
          (\s*($|[^\w\s]) | \s+(this|these|that|it|them|the|my|our|any(thing)?|below|with|outside|beyond|further
                                |publicly|widely|please|yet|until|before)\b)
        | \b(do\s*n['’]?t|do\s+not) \s+ pass \s+ (this|that|it) \s+ on\b
        | \bnot \s+ for \s+ (sharing|circulation|distribution|publication|the\s+(handout|briefing))\b
        | (^|[(\[])\s* (not\s+for\s+volunteers | (for\s+)?(organi[sz]ers?|committee|my\s+eyes)\s+only) \s*($|[)\]:])
        "#,
        text
    )
}

/// "Don't share this." on a line of its own.
fn points_back(text: &str) -> bool {
    regex_is_match!(
        r"(?i)^(\((private|confidential)\)|\(?(please )?((do ?n['’]?t|do not) share( this| that| it)?|keep (this|that|it) private)( please)?[.!]?\)?)$",
        text
    )
}

/// "Private below this line."
fn points_down(text: &str) -> bool {
    text.split_whitespace().count() <= 12
        && regex_is_match!(r"(?i)\b(below( this line| here)?|from here( on)?)( is \w+)?\W*$", text)
        && !text.ends_with(':')
}

/// "Do not share the door code with visitors." is for the readers, and gives nothing away.
fn is_an_instruction(text: &str) -> bool {
    let is_about_the_note =
        regex_is_match!(r"(?i)\b(this|that|it|these|following|below|above|rest|notes?)\b", text);
    !is_about_the_note
        && regex_is_match!(
            r"(?ix)^(please\s)? ( (do\s?n['’]?t|do\snot|never) \s\w+\s (the|any) \s [\p{L}\s'’]+
                                | keep \s [\p{L}\s'’]+ \s (private|confidential) ) [.!]?$",
            text
        )
}

fn is_only_a_mark(text: &str) -> bool {
    regex_is_match!(
        r"(?i)^\W*(private( notes?)?|confidential|notes? to self|do ?n['’o]*t share)\W*$",
        text
    ) && !points_back(text)
}
