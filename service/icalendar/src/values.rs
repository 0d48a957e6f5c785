//! Reads single values: times, lengths, offsets and text.

use chrono::NaiveDate;

use super::stamp::{DAY, Stamp};
use super::time_basis::{Time, TimeBasis};

const MOST_TITLE: usize = 200;
const MOST_EXCERPT: usize = 60;

/// A day, a floating time or a UTC time.
pub fn time(code: &str) -> Option<Time> {
    let (day, rest) = code.split_at_checked(8)?;
    let day = digits(day)?;
    let year = i32::try_from(day / 10_000).ok().filter(|year| *year > 0)?;
    let day = Stamp::from(NaiveDate::from_ymd_opt(year, day / 100 % 100, day % 100)?);
    if rest.is_empty() {
        return Some(Time { wall: day, clock: TimeBasis::Day });
    }
    let (seconds, clock) = match rest.strip_prefix('T')?.split_at_checked(6)? {
        (seconds, "") => (seconds, TimeBasis::Floating),
        (seconds, "Z") => (seconds, TimeBasis::Utc),
        _ => return None,
    };
    Some(Time { wall: day.plus(time_of_day(digits(seconds)?)?.into()), clock })
}

/// Seconds east of UTC.
pub fn offset(code: &str) -> Option<i32> {
    let (sign, size) = code.split_at_checked(1)?;
    let seconds = match size.len() {
        4 => time_of_day(digits(size)? * 100)?,
        6 => time_of_day(digits(size)?)?,
        _ => return None,
    };
    match sign {
        "+" => Some(seconds),
        "-" => Some(-seconds),
        _ => None,
    }
}

fn time_of_day(hhmmss: u32) -> Option<i32> {
    let (hour, minute, second) = (hhmmss / 10_000, hhmmss / 100 % 100, hhmmss % 100);
    // A leap second is read as the second before it.
    let is_valid = hour < 24 && minute < 60 && second <= 60;
    is_valid.then(|| (hour * 3_600 + minute * 60 + second.min(59)).cast_signed())
}

/// The seconds of its weeks and days, which follow the wall clock, and of the rest, which do not.
pub fn duration(code: &str) -> Option<(i64, i64)> {
    let body = code.strip_prefix('+').unwrap_or(code).strip_prefix('P')?;
    let (days, time) = body.split_once('T').unwrap_or((body, ""));
    if days.is_empty() && time.is_empty() {
        return None;
    }
    let days = sum(days, &[('W', 7 * DAY), ('D', DAY)])?;
    Some((days, sum(time, &[('H', 3_600), ('M', 60), ('S', 1)])?))
}

fn sum(mut text: &str, units: &[(char, i64)]) -> Option<i64> {
    let mut total = 0;
    for (letter, seconds) in units {
        if let Some((count, rest)) = text.split_once(*letter) {
            total += i64::from(digits(count)?) * seconds;
            text = rest;
        }
    }
    text.is_empty().then_some(total)
}

fn digits(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|next| letter == '\\' && "nN\\,;:\"".contains(*next));
        plain.push(match escaped {
            Some('n' | 'N') => '\n',
            other => other.unwrap_or(letter),
        });
    }
    plain
}

pub fn title(text: &str) -> String {
    let title = one_line(text, MOST_TITLE);
    if title.is_empty() { "Busy".to_owned() } else { title }
}

/// Enough of a value to recognise it in a message.
pub fn excerpt(text: &str) -> String {
    one_line(text, MOST_EXCERPT)
}

pub fn one_line(text: &str, most: usize) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let letters = words.filter(|word| !word.is_empty()).flat_map(|word| word.chars().chain([' ']));
    let mut line: String = letters.take(most).collect();
    line.truncate(line.trim_end().len());
    line
}
