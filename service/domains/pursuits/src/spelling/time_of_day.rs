//! The time of day that may stand before or after a date.

use chrono::{NaiveTime, Timelike};

use super::date::Token::{self, Digits, Mark, Word};
use super::offset::Offset;

const NO_SUCH_TIME: &str = "has a time that no clock shows; write it like 17:00 or 5pm";
const TWO_TIMES: &str =
    "has two times, or a time and an offset; write one, like 17:00 or 09:00 UTC-10";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TimeOfDay {
    pub time: NaiveTime,
    pub offset: Option<Offset>,
}

type Tokens<'a> = &'a [Token<'a>];

impl TimeOfDay {
    pub const END_OF_DAY: Self =
        Self { time: NaiveTime::from_hms_opt(23, 59, 59).unwrap(), offset: None };

    /// Takes the first time out of `tokens`, which leaves the date.
    pub fn take(tokens: &mut Vec<Token>) -> Result<Option<Self>, String> {
        for start in 0..tokens.len() {
            let Some((face, rest)) = face(tokens.split_at(start).1) else { continue };
            let (time, rest) = time(face, rest).ok_or(NO_SUCH_TIME)?;
            let is_iso = matches!(
                tokens.split_at(start),
                ([.., Word("t")], _) | (_, [_, _, _, Mark(':'), ..])
            );
            if !is_iso && is_end_of_range(time, rest) {
                return Err(TWO_TIMES.into());
            }
            let (offset, rest) = offset(rest).ok_or(NO_SUCH_TIME)?;
            let end = tokens.len() - rest.len();
            tokens.drain(start..end);
            return Ok(Some(Self { time, offset }));
        }
        Ok(None)
    }
}

/// The hour, minute and second that `tokens` start with, and the rest.
fn face(tokens: Tokens<'_>) -> Option<([&str; 3], Tokens<'_>)> {
    let names_half = |rest: Tokens| matches!(rest, [Word("am" | "pm" | "noon" | "midday"), ..]);
    match tokens {
        [Digits(hour), Mark(':'), Digits(minute), Mark(':'), Digits(second), rest @ ..] => {
            let rest = if let [Mark('.'), Digits(_), rest @ ..] = rest { rest } else { rest };
            Some(([hour, minute, second], rest))
        }
        [Digits(hour), Mark(':') | Word("h"), Digits(minute), rest @ ..] => {
            Some(([hour, minute, "0"], rest))
        }
        [Digits(hour), Mark('.'), Digits(minute), rest @ ..]
            if minute.len() == 2 && names_half(rest) =>
        {
            Some(([hour, minute, "0"], rest))
        }
        // The day that ends a date is no hour.
        [Digits(hour), Word("noon" | "midday"), ..] if *hour != "12" => None,
        [Digits(hour), rest @ ..] if hour.len() <= 2 && names_half(rest) => {
            Some(([hour, "0", "0"], rest))
        }
        [Word("noon" | "midday"), ..] => Some((["12", "0", "0"], tokens)),
        [Word("midnight"), rest @ ..] => Some((["24", "0", "0"], rest)),
        _ => None,
    }
}

fn time<'a>(face: [&str; 3], rest: Tokens<'a>) -> Option<(NaiveTime, Tokens<'a>)> {
    let [hour, minute, second] = face.map(|digits| digits.parse::<u32>().ok());
    let (hour, rest) = match (hour?, rest) {
        (hour @ 1..=12, [Word("am"), rest @ ..]) => (hour % 12, rest),
        (hour @ 1..=23, [Word("pm"), rest @ ..]) => (hour % 12 + 12, rest),
        (12, [Word("noon" | "midday"), rest @ ..]) => (12, rest),
        other => other,
    };
    let time = match (hour, minute?, second?) {
        // Whoever writes "midnight on Friday" means the one that ends it.
        (24, 0, 0) => TimeOfDay::END_OF_DAY.time,
        (hour, minute, second) => NaiveTime::from_hms_opt(hour, minute, second)?,
    };
    Some((time, rest))
}

/// "09:00-12:00" is a morning far more often than it is nine o'clock on Baker Island.
fn is_end_of_range(start: NaiveTime, rest: Tokens<'_>) -> bool {
    let [Mark('-'), Digits(hour), Mark(':'), Digits(_)] = rest else { return false };
    hour.parse().is_ok_and(|hour: u32| hour >= start.hour())
}

/// "Z" or "+01:00", if `tokens` start with one, and the rest.
fn offset(tokens: Tokens<'_>) -> Option<(Option<Offset>, Tokens<'_>)> {
    let bare = if let [Mark('('), inside @ .., Mark(')')] = tokens { inside } else { tokens };
    // An offset ends the text, which tells it from the dash in "12:00 - 1 March 2027".
    let (sign, hours, minutes) = match *bare {
        [Word("z"), ..] => return Some((Some(Offset::Minutes(0)), bare.get(1..)?)),
        [Mark(sign @ ('+' | '-' | '−')), Digits(hours), Mark(':'), Digits(minutes)] => {
            (sign, hours, minutes)
        }
        [Mark(sign @ ('+' | '-' | '−')), Digits(digits)] => {
            let (hours, minutes) = digits.split_at(digits.len().min(2));
            (sign, hours, minutes)
        }
        _ => return Some((None, tokens)),
    };
    Some((Some(Offset::signed(&sign.to_string(), hours, minutes)?), &[]))
}
