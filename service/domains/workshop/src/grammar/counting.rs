//! Whether the number before a part's name says how many, or is its size.

use std::borrow::Cow;

use carryover_view::phrase::after_any;
use lazy_regex::{regex, regex_captures};
use text2num::{Language, text2digits};

use super::without_article;

const LONGEST_NUMBER: usize = 5;

pub enum Counted<'a> {
    /// A name alone, which may begin with a size.
    Just(Cow<'a, str>),
    Of(u32, Cow<'a, str>),
    Unclear {
        number: u32,
        rest: &'a str,
        whole: Cow<'a, str>,
    },
}

pub fn count(part: &str) -> Counted<'_> {
    let (part, bare) = (part.trim(), without_article(part));
    if let Some((number, name)) = in_so_many_words(bare) {
        return Counted::Of(number, sized(without_article(name)));
    }
    let Some((number, rest)) = leading_number(bare) else { return Counted::Just(bare.into()) };
    let is_definite = bare != part;
    match after_any(rest, &["x", "×", "times", "of", "off"]) {
        Some(name) if !name.is_empty() => Counted::Of(number, sized(without_article(name))),
        _ if begins_with_unit(rest) => Counted::Just(sized(bare)),
        _ if number <= 1 => Counted::Of(number, sized(rest)),
        _ if is_plural(rest) && !could_be_a_type(number, rest) => Counted::Of(number, sized(rest)),
        _ if is_definite => Counted::Just(bare.into()),
        _ => Counted::Unclear { number, rest, whole: bare.into() },
    }
}

/// "a dozen", "4x" and the like, which can only be a count.
fn in_so_many_words(text: &str) -> Option<(u32, &str)> {
    const COUNTS: [(u32, &[&str]); 5] = [
        (6, &["half a dozen"]),
        (12, &["a dozen"]),
        (100, &["a hundred"]),
        (2, &["a pair of", "a couple of", "both"]),
        (1, &["a", "an"]),
    ];
    let worded = COUNTS.iter().find_map(|(number, words)| Some((*number, after_any(text, words)?)));
    let marked = || {
        let (_, digits, name) = regex_captures!(r"^([0-9]+)[xX×]\s+(.+)", text)?;
        Some((digits.parse().ok()?, name))
    };
    worded.or_else(marked).filter(|(_, name)| !name.is_empty())
}

/// The longest run of first words that is a number, and the words after it.
fn leading_number(text: &str) -> Option<(u32, &str)> {
    let ends: Vec<_> = regex!(r"\s+").find_iter(text).take(LONGEST_NUMBER).collect();
    ends.iter().rev().find_map(|gap| {
        let (words, rest) = super::around(text, gap.range());
        let spelled = || text2digits(words, &Language::english()).ok()?.parse().ok();
        Some((words.parse().ok().or_else(spelled)?, rest))
    })
}

/// "ten mm socket" and "10 mm socket" are one name.
fn sized(name: &str) -> Cow<'_, str> {
    match leading_number(name) {
        Some((size, rest)) if begins_with_unit(rest) => format!("{size} {rest}").into(),
        _ => name.into(),
    }
}

fn begins_with_unit(text: &str) -> bool {
    regex!(
        r"(?ix)^(mm|cm|m|mil|(milli|centi)?met(re|er)s?|in|inch(es)?|ft|foot|ml|lit(re|er)|kg|g|t|v|volts?|w|watts?
         |amps?|ah|ohms?|nm|degrees?|speed|grit|gauge|way|pin|tooth)\s"
    )
    .is_match(text)
}

/// Some things go by a number: "608 bearings", "18650 cells".
fn could_be_a_type(number: u32, name: &str) -> bool {
    number >= 100
        && regex!(r"(?i)\b(bearings|batteries|cells|chips|resistors|timers)\b").is_match(name)
}

fn is_plural(name: &str) -> bool {
    regex!(r"(?i)\b(\p{L}+[^s\W]s|feet|teeth)\b").is_match(name)
}
