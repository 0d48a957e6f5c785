//! "Put the lockring in the blue tub", and "put back the cone".

use carryover_kernel::{Kind, Refusal, Result};
use carryover_view::Command;
use carryover_view::phrase::after_any;
use lazy_regex::{regex, regex_captures};

use super::counting::{Counted, count};
use super::{UNCLEAR, around, command};

const VERBS: [&str; 8] =
    ["stash", "put", "move", "store", "i put", "i've put", "i’ve put", "i stashed"];

pub fn read(phrase: &str) -> Option<Result<Command>> {
    if let Some(part) = refitted(phrase) {
        return Some(put_back(part));
    }
    let rest = after_any(phrase, &VERBS)?;
    let also = after_any(rest, &["also"]);
    let rest = also.unwrap_or(rest);
    let (part, place) = rest.split_once('@').or_else(|| at_preposition(rest))?;
    if regex!(r"(?i)\sback\s+on(to)?\s").is_match(rest) {
        let place = place.trim();
        return Some(Err(asking(format!(
            "Do you mean “put back {part}”, or “stash {part} on {place}”?"
        ))));
    }
    Some(stash(part, place).map(|mut stash| {
        stash.arguments.extend(also.map(|_| ("keep_other_places".into(), "true".into())));
        stash
    }))
}

fn put_back(part: &str) -> Result<Command> {
    Ok(match count(named(part)?) {
        Counted::Of(number, name) => {
            command("put_back_part", [("name", &name), ("quantity", &number.to_string())])
        }
        Counted::Just(name) | Counted::Unclear { whole: name, .. } => {
            command("put_back_part", [("name", &name)])
        }
    })
}

fn stash(part: &str, place: &str) -> Result<Command> {
    if regex!(r"(?i)\sand\s+(the|an?|my)\s.*\s(in|on|into|onto)\s").is_match(place) {
        return Err(asking("That sounds like two parts. Could you say them one at a time?".into()));
    }
    let place = after_any(place, &["the", "a"]).filter(|rest| !rest.is_empty()).unwrap_or(place);
    // Where it was is no part of its name.
    let part =
        regex!(r"(?i)\s+(from|out of)\s+(the|my)\s.*").split(named(part)?).next().unwrap_or(part);
    let further = regex!(r"(?i)^\s*another\s+|\smore\b").replace(part, "");
    let operation = if further == part { "stash_part" } else { "stash_another_part" };
    match count(&further) {
        Counted::Of(number, name) => Ok(command(
            operation,
            [("name", &name), ("location", place), ("quantity", &number.to_string())],
        )),
        Counted::Just(name) => Ok(command(
            operation,
            [("name", &name), ("location", place), ("keep_quantity", "true")],
        )),
        Counted::Unclear { number, rest, .. } => Err(asking(format!(
            "{number} could be how many, or a size. Do you mean “stash one {number} {rest} in {place}”, \
             or “stash {number} times {rest} in {place}”?",
            place = place.trim()
        ))),
    }
}

fn named(part: &str) -> Result<&str> {
    if regex!(r"(?i)^\s*(it|them|this|that|these|those)\s*$").is_match(part) {
        return Err(asking("Which part do you mean?".into()));
    }
    Ok(part)
}

/// The part in "put back the cone", "put the cone back on" or "refit the cone".
fn refitted(phrase: &str) -> Option<&str> {
    let around_it = || regex_captures!(r"(?i)^\s*put\s+(.+?)\s+back(?:\s+(?:on|in))?$", phrase);
    let part =
        after_any(phrase, &["put back", "refit", "refitted"]).or_else(|| Some(around_it()?.1))?;
    Some(part).filter(|part| !part.is_empty())
}

/// Splits at the first preposition that follows a name: "3 in nails in the tin". One that says
/// more than "in" does stays with the place: "under the bench".
fn at_preposition(text: &str) -> Option<(&str, &str)> {
    let preposition = regex!(
        r"(?i)\s+(?:back\s+)?(?:(?:in|on|into|onto|to)|(?<kept>under|behind|beside|next to))\b"
    );
    let splits = preposition.captures_iter(text).filter_map(|found| {
        let whole = found.get(0)?;
        let end = found.name("kept").map_or(whole.end(), |kept| kept.start());
        let (part, place) = around(text, whole.start()..end);
        let is_word = around(text, whole.range()).1.starts_with(char::is_whitespace);
        (is_word && part.contains(|c: char| !c.is_ascii_digit() && !c.is_whitespace()))
            .then_some((part, place))
    });
    // After one of these, "in" or "on" is likely part of the name: "snap on clips".
    let fitting = regex!(r"(?i)\b(snap|clip|screw|bolt|push|press|plug|built)$");
    let splits: Vec<_> = splits.collect();
    let is_plain = |(part, place): &&(&str, &str)| {
        let is_a_side =
            regex!(r"(?i)^\s*(the\s+)?(left|right|(non.)?drive)(.hand)?\s+side\b").is_match(place);
        !is_a_side && (!fitting.is_match(part) || after_any(place, &["the", "my", "a"]).is_some())
    };
    splits.iter().find(is_plain).or(splits.first()).copied()
}

fn asking(question: String) -> Refusal {
    Refusal::new(Kind::Invalid, UNCLEAR, format!("Nothing changed. {question}"))
}
