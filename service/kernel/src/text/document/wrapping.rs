//! Tells a sentence that was wrapped from two lines that each say their own thing.

use lazy_regex::regex_is_match;

use super::{Margin, labelled};

/// Nobody wraps at fewer or more characters than these.
const WIDTHS: std::ops::RangeInclusive<usize> = 55..=125;
/// How far short of the longest line someone who wraps by hand may stop.
const RAGGED: usize = 8;

/// What a paragraph as a whole shows of how it was typed.
#[derive(Clone, Copy)]
pub struct Wrapping {
    width: usize,
    /// One of its lines plainly carries a sentence on.
    is_evident: bool,
}

/// One for each line.
pub fn of_paragraphs(margins: &[Margin]) -> Vec<Wrapping> {
    let paragraphs = margins.chunk_by(|one, next| !one.is_decoration() && !next.is_decoration());
    let of_each_line = |lines: &[Margin]| {
        let width = lines.iter().map(length).filter(|it| it <= WIDTHS.end()).max().unwrap_or(0);
        let is_evident = lines.iter().zip(lines.iter().skip(1)).any(|(one, next)| {
            WIDTHS.contains(&length(one)) && next.marker.is_none() && is_lower_case(next.rest)
        });
        vec![Wrapping { width, is_evident }; lines.len()]
    };
    paragraphs.flat_map(of_each_line).collect()
}

impl Wrapping {
    /// A space if `next` carries on from `before`, and a line break if it may. `first` began the block.
    pub fn joint(
        &self,
        first: &Margin,
        before: &Margin,
        next: &Margin,
        is_mid_style: bool,
    ) -> Option<&'static str> {
        let (one, other) = (bare(before.rest), bare(next.rest));
        let has_ended = regex_is_match!(r#"[.!?:…。]["”'’)]*$"#, one);
        let is_wordy = one.split_whitespace().count() >= 4;
        let dangles = is_wordy && one.ends_with([',', ';'])
            || regex_is_match!(
                r"\s(a|an|the|and|or|but|of|to|for|with|from|into|at|by|if|that|is|are|not|your|&)$",
                one
            );
        // Someone who begins no line with a capital tells nothing by that.
        let runs_on = is_lower_case(other) && !is_lower_case(bare(first.rest));
        let word = other.split_whitespace().next().map_or(0, |word| word.chars().count());
        let is_full =
            WIDTHS.contains(&length(before)) && length(before) + word + RAGGED >= self.width;

        // Whether the hyphen is the word's own cannot be told, so it stays.
        if regex_is_match!(r"\p{Ll}-$", one) && is_lower_case(other) {
            return Some("");
        }
        if begins_an_entry(other) {
            let is_mid_sentence = match labelled(other) {
                Some(_) => runs_on && (dangles || is_full && labelled(one).is_none()),
                None => dangles,
            };
            return (!has_ended && is_mid_sentence).then_some(" ");
        }
        if has_ended {
            let is_wrapped = is_full && self.is_evident && !one.ends_with(':');
            return (is_wrapped || is_mid_style).then_some(" ");
        }
        if is_mid_style || dangles || runs_on && is_wordy || is_full && self.is_evident {
            return Some(" ");
        }
        (runs_on || is_full).then_some("\n")
    }
}

/// A label, a step's number, a time of day or a chat's timestamp.
fn begins_an_entry(text: &str) -> bool {
    labelled(text).is_some_and(|(label, _)| !label.contains(['.', ',']) || label.len() < 20)
        || regex_is_match!(r"(?i)^(step \d|\d\d?([:.]\d\d\b|\s?[ap]m\b))", text)
        || regex_is_match!(r"^\[?\d+[/.-]\d\d?[/.-]\d+,? \d\d?:\d\d", text)
}

fn is_lower_case(text: &str) -> bool {
    text.starts_with(char::is_lowercase) && !regex_is_match!(r"^(\w+://|www\.|\S+@)", text)
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "*_\\".contains(c))
}

fn length(margin: &Margin) -> usize {
    margin.indent + margin.whole.trim_end().chars().count()
}
