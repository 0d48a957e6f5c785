//! Reading lines as labels and values, through whatever formatting people have put on them.

use std::collections::HashSet;

use super::Fact;
use crate::kernel::input::without_bullet;
use crate::kernel::text::{match_key, one_line};

/// What stands before a colon and is longer than this is a sentence, not a label.
const LONGEST_LABEL: usize = 60;

pub struct Pair {
    pub fact: Fact,
    pub key: String,
    pub strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Fact,
    /// Two cells with a tab between. A fact only if the label is required.
    Row,
    /// A heading or a table's header. A fact only if the label is required and nothing else gives it.
    Title,
}

type Halves = (String, String);

pub fn pairs(lines: &[&str]) -> Vec<Pair> {
    let numbers: HashSet<u16> = lines.iter().filter_map(|line| Some(numbered(line)?.0)).collect();
    let mut in_unfenced_table = false;
    let mut pairs = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_underline =
            |next: &&str| next.contains('|') && next.contains('-') && is_decoration(next);
        let heads_a_table = line.contains('|') && lines.get(index + 1).is_some_and(is_underline);
        in_unfenced_table =
            line.contains('|') && !line.starts_with('|') && (in_unfenced_table || heads_a_table);
        let heading = line.trim_start_matches('#');

        let (halves, strength) = if in_unfenced_table || line.starts_with('|') {
            (two_cells(line), if heads_a_table { Strength::Title } else { Strength::Fact })
        } else if heading.len() < line.len() && heading.starts_with(' ') {
            (at_first_colon(heading.trim_end_matches('#')), Strength::Title)
        } else {
            plain(without_list_marker(line, &numbers))
        };
        let Some((label, value)) = halves else { continue };
        let label = label.trim_matches(|c: char| c.is_whitespace() || "*_:".contains(c));
        let label = one_line(
            label
                .strip_prefix('-')
                .filter(|rest| rest.starts_with(char::is_alphabetic))
                .unwrap_or(label),
        );
        let is_struck_out = label.starts_with("~~");
        if label.contains(char::is_alphabetic)
            && label.chars().count() <= LONGEST_LABEL
            && !is_struck_out
        {
            let key = match_key(&label);
            pairs.push(Pair {
                fact: Fact { label, value: one_line(&value), line: index + 1 },
                key,
                strength,
            });
        }
    }
    pairs
}

/// A number is a marker only in a run of them. On its own, as in "12. März", it is part of the label.
fn without_list_marker<'a>(line: &'a str, numbers: &HashSet<u16>) -> &'a str {
    let is_in_a_run = |number: u16| number == 1 || numbers.contains(&number.saturating_sub(1));
    let unnumbered = numbered(line).filter(|(number, _)| is_in_a_run(*number));
    without_bullet(unnumbered.map_or(line.trim_start_matches(['>', ' ']), |(_, rest)| rest))
}

fn numbered(line: &str) -> Option<(u16, &str)> {
    let (marker, rest) = line.split_once(char::is_whitespace)?;
    Some((marker.strip_suffix(['.', ')'])?.trim_start_matches('(').parse().ok()?, rest))
}

fn plain(line: &str) -> (Option<Halves>, Strength) {
    const COLONS: [char; 2] = [':', '：'];
    match line.split_once('\t') {
        Some((label, value))
            if !label.contains(COLONS) && !value.trim_start().starts_with(COLONS) =>
        {
            (Some((label.to_owned(), value.to_owned())), Strength::Row)
        }
        _ => (at_first_colon(line), Strength::Fact),
    }
}

fn at_first_colon(line: &str) -> Option<Halves> {
    let (label, value) = line.trim().split_once([':', '：'])?;
    let is_time = label.ends_with(|c: char| c.is_ascii_digit())
        && value.starts_with(|c: char| c.is_ascii_digit());
    let last_word = label.rsplit([' ', '<', '(']).next().unwrap_or_default().to_ascii_lowercase();
    let is_address =
        value.starts_with("//") || last_word == "mailto" || last_word.starts_with("www.");
    let is_a_smile = value.trim_start_matches('-').starts_with(')');
    if is_time || is_address || is_a_smile {
        return None;
    }
    // Emphasis that opens before the colon closes just after it, or at the end of the line.
    let opening = label.strip_suffix(label.trim_start_matches(['*', '_'])).unwrap_or_default();
    let is_closed = label.trim_end().ends_with(opening);
    let unwrapped =
        value.strip_prefix(opening).or_else(|| value.strip_suffix(opening)).filter(|_| !is_closed);
    Some((label.to_owned(), unwrapped.unwrap_or(value).to_owned()))
}

fn two_cells(row: &str) -> Option<Halves> {
    // NUL cannot be in a source, so it can stand in for an escaped bar.
    let row = row.replace("\\|", "\0");
    let row = row.strip_prefix('|').unwrap_or(&row);
    let (label, value) = row.strip_suffix('|').unwrap_or(row).split_once('|')?;
    (!value.contains('|')).then(|| (label.replace('\0', "|"), value.replace('\0', "|")))
}

/// Blank, a rule, an underline, or the line under a table's header.
pub fn is_decoration(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || "-=_*|:".contains(c))
}
