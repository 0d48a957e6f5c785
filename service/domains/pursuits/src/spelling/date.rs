//! A date in digits or words, with or without a time.

use std::fmt;
use std::ops::RangeInclusive;

use carryover_kernel::{Timestamp, Zone};
use chrono::{NaiveDate, NaiveTime, TimeDelta};
use lazy_regex::regex_replace;

use super::offset::Offset;
use super::time_of_day::TimeOfDay;
use super::{DateOrder, Spelled};

const NOT_A_DATE: &str =
    "must be a date with its year, such as 2027-03-31 or 31 March 2027 17:00 CET";
const NO_SUCH_DAY: &str = "is not a day in the calendar; check its day, month and year";
const LONGEST: usize = 100;
const YEARS: RangeInclusive<i32> = 1900..=2999;

/// In English, German, French and Spanish.
const MONTHS: [&[&str]; 12] = [
    &["january", "januar", "janvier", "enero"],
    &["february", "februar", "février", "febrero"],
    &["march", "märz", "mrz", "mars", "marzo"],
    &["april", "avril", "abril"],
    &["may", "mai", "mayo"],
    &["june", "juni", "juin", "junio"],
    &["july", "juli", "juillet", "julio"],
    &["august", "août", "agosto"],
    &["september", "septembre", "septiembre"],
    &["october", "oktober", "octobre", "octubre"],
    &["november", "novembre", "noviembre"],
    &["december", "dezember", "décembre", "diciembre"],
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const FILLERS: [&str; 16] = [
    "local", "time", "hrs", "t", "st", "nd", "rd", "th", "er", "the", "of", "de", "at", "on", "by",
    "uhr",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub day: NaiveDate,
    clock: Option<TimeOfDay>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    Digits(&'a str),
    Word(&'a str),
    Mark(char),
}

impl Moment {
    pub(in super::super) fn spelled(text: &str) -> Result<Spelled<DateOrder, Self>, String> {
        if text.len() > LONGEST {
            return Err(NOT_A_DATE.into());
        }
        let text = text.to_lowercase().replace("a.m.", "am").replace("p.m.", "pm");
        // XML gives a day an offset but no time.
        let text =
            regex_replace!(r"^(\d{4}-\d\d-\d\d)(z|\+\d\d:\d\d|-0\d:\d\d)$", &text, "${1}t24:00$2");
        // After the year, "12.00" and "1200" can only be times.
        let text =
            regex_replace!(r"([ /.]20\d\d,? (?:at )?)(\d\d?)\.?([0-5]\d)\b", &text, "$1$2:$3");
        let (text, named) = Offset::take(&text);
        let mut tokens = tokens(&text);
        let clock = TimeOfDay::take(&mut tokens)?;
        tokens.retain(|token| !is_filler(*token));
        Spelled::under([DateOrder::DayFirst, DateOrder::MonthFirst], |order| {
            let (year, month, day) = numbers(&tokens, order).ok_or(NOT_A_DATE)?;
            let day = NaiveDate::from_ymd_opt(year, month, day).filter(|_| YEARS.contains(&year));
            Ok(Self { day: day.ok_or(NO_SUCH_DAY)?, clock }.or_at(named))
        })
    }

    /// A spreadsheet's count of days, which shows when a cell has lost its date format.
    pub fn from_serial(text: &str) -> Option<Self> {
        const FROM_2000_TO_2099: RangeInclusive<i64> = 36_526..=73_050;
        let (days, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
        let days = days.parse().ok().filter(|days| FROM_2000_TO_2099.contains(days))?;
        let day = NaiveDate::from_ymd_opt(1899, 12, 30)? + TimeDelta::days(days);
        let fraction: f64 = format!("0.{fraction}").parse().ok().filter(|part| *part < 1.0)?;
        let second = ((fraction * 86_400.0).round() as u32).min(86_399);
        let time = NaiveTime::from_num_seconds_from_midnight_opt(second, 0)?;
        Some(Self { day, clock: (second > 0).then_some(TimeOfDay { time, offset: None }) })
    }

    /// At that offset, unless it has one of its own.
    pub(in super::super) fn or_at(self, offset: Option<Offset>) -> Self {
        let clock = self.clock.or(offset.and(Some(TimeOfDay::END_OF_DAY)));
        Self { clock: clock.map(|it| TimeOfDay { offset: it.offset.or(offset), ..it }), ..self }
    }

    /// A date alone lasts until the day ends. `zone` serves unless the text gave an offset.
    pub fn instant(self, zone: &Zone) -> Timestamp {
        let TimeOfDay { time, offset } = self.clock.unwrap_or(TimeOfDay::END_OF_DAY);
        let wall = self.day.and_time(time);
        offset.map_or_else(|| zone.instant(wall), |offset| offset.instant(wall))
    }

    /// Likewise, but a date alone means the start of its day.
    pub fn start(self, zone: &Zone) -> Timestamp {
        if self.clock.is_some() { self.instant(zone) } else { zone.midnight(self.day) }
    }
}

/// "1 February 2027".
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.day.format("%-d %B %Y").fmt(f)
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let run = |of: fn(char) -> bool| rest.split_at(rest.find(|c| !of(c)).unwrap_or(rest.len()));
        let (token, after) = if first.is_ascii_digit() {
            let (digits, after) = run(|c| c.is_ascii_digit());
            (Token::Digits(digits), after)
        } else if first.is_alphabetic() {
            let (word, after) = run(char::is_alphabetic);
            (Token::Word(word), after)
        } else {
            (Token::Mark(first), rest.split_at(first.len_utf8()).1)
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

fn is_filler(token: Token) -> bool {
    match token {
        Token::Digits(_) => false,
        Token::Word(word) => FILLERS.contains(&word) || abbreviates(word, &WEEKDAYS),
        Token::Mark(mark) => "/-–.,()@".contains(mark),
    }
}

fn abbreviates(word: &str, names: &[&str]) -> bool {
    word.len() >= 3 && names.iter().any(|name| name.starts_with(word))
}

/// Year, month and day.
fn numbers(tokens: &[Token], order: DateOrder) -> Option<(i32, u32, u32)> {
    use Token::{Digits, Word};
    let (year, month, day) = match *tokens {
        [Digits(packed)] if packed.len() == 8 => {
            let (year, rest) = packed.split_at(4);
            let (month, day) = rest.split_at(2);
            (year, Digits(month), day)
        }
        [Digits(year), month, Digits(day)] if year.len() == 4 => (year, month, day),
        [Digits(day), month @ Word(_), Digits(year)]
        | [month @ Word(_), Digits(day), Digits(year)] => (year, month, day),
        [Digits(first), Digits(second), Digits(year)] => match order {
            DateOrder::DayFirst => (year, Digits(second), first),
            DateOrder::MonthFirst => (year, Digits(first), second),
        },
        _ => return None,
    };
    Some((full_year(year)?, month_number(month)?, day.parse().ok()?))
}

fn full_year(digits: &str) -> Option<i32> {
    match (digits.len(), digits.parse().ok()?) {
        (2, year @ ..70) => Some(2000 + year),
        (2, year) => Some(1900 + year),
        (4, year) => Some(year),
        _ => None,
    }
}

fn month_number(token: Token) -> Option<u32> {
    match token {
        Token::Digits(digits) => digits.parse().ok(),
        Token::Word(word) => {
            let mut fitting = (1..).zip(MONTHS).filter(|(_, names)| abbreviates(word, names));
            fitting.next().filter(|_| fitting.next().is_none()).map(|(number, _)| number)
        }
        Token::Mark(_) => None,
    }
}
