//! What stands before a line's words: quotation marks, an indent, a bullet or a number, a tick box.

use std::collections::HashSet;

use lazy_regex::{regex_captures, regex_is_match};

const TAB: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margin<'a> {
    pub is_quoted: bool,
    pub indent: usize,
    pub marker: Option<Marker<'a>>,
    pub ticked: Option<bool>,
    pub rest: &'a str,
    /// From the marker on.
    pub whole: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker<'a> {
    Bullet(&'a str),
    /// As it was written, and its value.
    Number(&'a str, u16),
    /// "b)", "ii." or "2.1", which stand under a number even when they are not indented.
    Minor(&'a str),
}

impl<'a> Margin<'a> {
    /// Whether something is a marker can depend on the lines around it.
    pub fn of_all(lines: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let mut margins: Vec<_> = lines.map(Self::of).collect();
        let doubtful = [signs, counts, strays, measures].map(|find| find(&margins)).concat();
        for index in doubtful {
            if let Some(margin) = margins.get_mut(index) {
                *margin = Self { marker: None, ticked: None, rest: margin.whole, ..*margin };
            }
        }
        margins
    }

    fn of(line: &'a str) -> Self {
        let is_space = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
        // ">50 people" is no quotation.
        let quoted = regex_captures!(r"^\s*>(?:\s*>)*(?: (.*)|([^\d=].*)|)$", line);
        let line = quoted
            .map_or(line, |(_, spaced, close)| if spaced.is_empty() { close } else { spaced });
        let whole = line.trim_start_matches(is_space);
        let spaces = line.strip_suffix(whole).unwrap_or_default().chars();
        let indent = spaces.map(|c| if c == '\t' { TAB } else { 1 }).sum();

        let (marker, rest) = marker(whole).map_or((None, whole), |(it, rest)| (Some(it), rest));
        let (ticked, rest) = tick_box(rest).map_or((None, rest), |(it, rest)| (Some(it), rest));
        let marker = marker.or(ticked.map(|_| Marker::Bullet("")));
        Self { is_quoted: quoted.is_some(), indent, marker, ticked, rest, whole }
    }

    /// Blank, a rule, an underline, or the line under a table's header.
    pub fn is_decoration(&self) -> bool {
        is_decoration(self.whole)
    }
}

fn is_decoration(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || "-=_*~|:+─━═—".contains(c))
}

fn marker(text: &str) -> Option<(Marker<'_>, &str)> {
    if is_decoration(text) {
        return None;
    }
    // U+F0B7 is Word's bullet. A dash needs a space after it: "-5 degrees" keeps its sign.
    let bullet = regex_captures!(r"^([•◦▪▫‣⁃●○■□➢►\u{f0b7}]|[-*+–—·]\s|[o§]\t)\s*(.*)", text);
    let number = || {
        regex_captures!(r"^(\(?(\d{1,3})(?:\.\)|[.):、．]| [-–]\s|\t))\s*(.*)", text).filter(
            |(_, mark, _, rest)| {
                let is_spaced = text.len() > mark.len() + rest.len();
                let is_measure = rest.starts_with(|c: char| c.is_ascii_digit());
                let is_row = mark.ends_with('\t') && rest.contains('\t');
                !is_row && (!is_measure || is_spaced && !mark.ends_with([' ', '\t']))
            },
        )
    };
    let minor = || {
        regex_captures!(r"^(\(?(?:[a-z]|[ivx]{2,4})[.)]|[A-Z]\)|\d\d?\.[1-9]\d?\.?)\s+(\D.*)", text)
    };
    (bullet.map(|(_, mark, rest)| (Marker::Bullet(mark.trim_end()), rest)))
        .or_else(|| {
            number().and_then(|(_, mark, n, rest)| {
                Some((Marker::Number(mark.trim_end(), n.parse().ok()?), rest))
            })
        })
        .or_else(|| minor().map(|(_, mark, rest)| (Marker::Minor(mark), rest)))
}

fn tick_box(text: &str) -> Option<(bool, &str)> {
    let (_, mark, rest) =
        regex_captures!(r"^(\[[ xX✓]?\](?:\s|$)|[☐☑☒✓✔✅])\u{fe0f}?\s*(.*)", text)?;
    Some((!matches!(mark.trim_end(), "[ ]" | "[]" | "☐"), rest))
}

/// The lines whose "+" or "-" is a battery's, not a list's.
fn signs(margins: &[Margin]) -> Vec<usize> {
    let filled = || margins.iter().filter(|margin| !margin.is_decoration());
    let count = |bullet| filled().filter(|it| it.marker == Some(Marker::Bullet(bullet))).count();
    let (plus, minus) = (count("+"), count("-"));
    let bullets = filled().filter(|it| matches!(it.marker, Some(Marker::Bullet(_)))).count();
    let is_pole = |rest| {
        regex_is_match!(
            r"^(ve|terminal|lead|wire|cable|pole|post|clamp|probe|rail|side|end|pin)s?\b",
            rest
        )
    };
    let bulleted =
        |bullet| filled().any(|it| it.marker == Some(Marker::Bullet(bullet)) && !is_pole(it.rest));
    let is_a_pair = (plus, minus, bullets) == (1, 1, 2);
    let (lists_plus, lists_minus) = (bulleted("+"), bulleted("-"));
    let is_sign = |margin: &Margin| match margin.marker {
        Some(Marker::Bullet("+" | "-")) if is_a_pair => margin.rest.starts_with(char::is_lowercase),
        Some(Marker::Bullet("+")) => !lists_plus,
        Some(Marker::Bullet("-")) => !lists_minus,
        _ => false,
    };
    indices(margins, is_sign)
}

/// The lines whose number is a count or an hour, as in "(4) bolts", since none is next to it.
fn counts(margins: &[Margin]) -> Vec<usize> {
    let numbered = numbered(margins);
    let in_a_run: HashSet<_> = (numbered.iter().zip(numbered.iter().skip(1)))
        .filter(|((.., one), (.., next))| one + 1 == *next)
        .flat_map(|((one, ..), (next, ..))| [*one, *next])
        .collect();
    let is_plain = |mark: &str| mark.ends_with(['.', ')', '、', '．']) && !mark.starts_with('(');
    let alone =
        numbered.iter().filter(|(index, mark, _)| !is_plain(mark) && !in_a_run.contains(index));
    alone.map(|(index, ..)| *index).collect()
}

/// The lines whose number ends a wrapped sentence, as in "set the dial to", "3.", between two items.
fn strays(margins: &[Margin]) -> Vec<usize> {
    let is_open = |index: usize| {
        let before = margins.get(index - 1).filter(|it| !it.is_decoration());
        before.is_some_and(|it| regex_is_match!(r"(\p{Ll}|,|\b(?i:fig|no|p)\.)\s*$", it.rest))
    };
    let numbered = numbered(margins);
    let stray = |run: &[(usize, &str, u16)]| match *run {
        [(.., before), (index, _, number), (.., after)] => {
            let is_out_of_turn = after == before + 1 && ![1, before, after].contains(&number);
            (is_out_of_turn && is_open(index)).then_some(index)
        }
        _ => None,
    };
    numbered.windows(3).filter_map(stray).collect()
}

/// Each numbered line's index, its number as written, and that number's value.
fn numbered<'a>(margins: &[Margin<'a>]) -> Vec<(usize, &'a str, u16)> {
    let numbered = margins.iter().enumerate().filter_map(|(index, margin)| match margin.marker? {
        Marker::Number(mark, number) => Some((index, mark, number)),
        _ => None,
    });
    numbered.collect()
}

/// The lines that begin with a measure or a time, as in "1.5 mm", and not with a part of step 1.
fn measures(margins: &[Margin]) -> Vec<usize> {
    let major = |margin: &Margin| match margin.marker? {
        Marker::Minor(mark) if mark.starts_with(|c: char| c.is_ascii_digit()) => {
            let (major, minor) = mark.trim_end_matches('.').split_once('.')?;
            Some((major.to_owned(), minor == "1", margin.rest.starts_with(char::is_lowercase)))
        }
        _ => None,
    };
    let opened = margins.iter().filter_map(major).filter(|(_, is_first, _)| *is_first);
    let opened: HashSet<_> = opened.map(|(major, ..)| major).collect();
    indices(margins, |it| {
        major(it).is_some_and(|(major, _, has_unit)| has_unit || !opened.contains(&major))
    })
}

fn indices(margins: &[Margin], test: impl Fn(&Margin) -> bool) -> Vec<usize> {
    margins.iter().enumerate().filter(|(_, margin)| test(margin)).map(|(index, _)| index).collect()
}
