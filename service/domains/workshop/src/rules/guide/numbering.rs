//! The ways to number steps that Markdown does not know.

use std::borrow::Cow;

use carryover_kernel::text::lines;
use lazy_regex::{Captures, Regex, regex, regex_is_match};

const WORDS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

/// The text with "Step 3:" in place of its author's own kind of number. "#1" and "2 Screws" have
/// other meanings too, so a kind counts only if its lines count up from one.
pub fn spelled_out(text: &str) -> Cow<'_, str> {
    let plain = [
        regex!(r"(?m)^\*\*(?<n>\d{1,3})[.):]\*\* +"),
        regex!(r"(?m)^(?<before>\*\*)(?<n>\d{1,3})[.):] +"),
        regex!(r"(?m)^(?<n>\d)\u{fe0f}?\u{20e3} *"),
        regex!(r"(?mi)^(?<before>#+ +|\*\*)?step +(?<n>[a-z]{3,6})(?: *[-–—:.] *|$)"),
    ];
    let doubtful = [
        regex!(r"(?m)^(?<n>\d{1,2}) *$"),
        regex!(r"(?m)^#(?<n>\d{1,2})[.:]? +"),
        regex!(r"(?m)^(?<n>\d{1,2}) +(?<first>\p{Lu}\p{Ll}+\b)"),
    ];
    let is_numbered = regex_is_match!(r"(?mi)^\W*(2[.)] |step 2\b)", text);
    let joined = lines(text).collect::<Vec<_>>().join("\n");
    let mut kinds = plain.into_iter().chain(doubtful.into_iter().filter(|_| !is_numbered));
    let Some(kind) = kinds.find(|kind| counts_up(kind, &joined)) else { return text.into() };
    let step = |mark: &Captures| {
        let part = |name| mark.name(name).map_or("", |it| it.as_str());
        format!("{}Step {}: {}", part("before"), number(mark).unwrap_or_default(), part("first"))
    };
    kind.replace_all(&joined, step).into_owned().into()
}

fn counts_up(kind: &Regex, text: &str) -> bool {
    let numbers: Vec<_> = kind.captures_iter(text).map(|mark| number(&mark)).collect();
    let mut pairs = numbers.iter().zip(numbers.iter().skip(1));
    numbers.starts_with(&[Some(1), Some(2)])
        && pairs.all(|(one, next)| *next == Some(1) || *next == one.map(|one| one + 1))
}

fn number(mark: &Captures) -> Option<usize> {
    let written = mark.name("n")?.as_str();
    let by_name = || WORDS.iter().position(|word| word.eq_ignore_ascii_case(written));
    written.parse().ok().or_else(|| Some(by_name()? + 1))
}
