//! Amounts and dates as people write them. What could mean two things is never guessed.
//!
//! Every error completes a sentence that begins with the field's name, and says the fix.

mod currency;
mod date;
mod figure;
mod number;
mod offset;
mod time_of_day;

use carryover_kernel::{Timestamp, Zone};
use chrono::{NaiveDate, Timelike};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use self::currency::Sign;
pub(super) use self::date::Moment;
pub use self::figure::Figure;
pub(super) use self::figure::multiplier;
pub(super) use self::offset::Offset;
use crate::money::{Currency, Money};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// One typed figure. A comma before exactly three digits marks thousands.
pub fn figure(text: &str) -> Result<Figure, String> {
    match Figure::spelled(text, 0)? {
        Spelled::Plain(figure) | Spelled::Only(_, figure) => Ok(figure),
        Spelled::Either([(_, thousands), _]) if text.contains(',') => Ok(thousands),
        Spelled::Either([(_, small), (_, large)]) => Err(format!(
            "could be {} or {}; write it without a separator, or with a fourth decimal place",
            large.amount.plain(),
            small.exact(),
        )),
    }
}

/// One typed sum. `usual` serves when the text names no currency, or only a sign that fits it.
pub fn money(text: &str, usual: Option<Currency>) -> Result<Money, String> {
    // `Money` displays any code in this form, also one that ISO 4217 does not list.
    if let Some((code, rest)) = text.trim().split_once(' ')
        && let Some(currency) = Currency::new(code).filter(|currency| currency.code() == code)
        && let Ok(Figure { amount, currency: None, unit: None }) = figure(rest)
    {
        return Ok(Money { amount, currency });
    }
    let figure = figure(text)?;
    let currency = match figure.sign()? {
        Some(sign) => sign.currency(usual).ok_or_else(|| sign.unclear())?,
        None => usual.ok_or("needs a currency, as in £750,000 or EUR 1.2m")?,
    };
    Ok(Money { amount: figure.amount, currency })
}

/// One typed date.
pub fn day(text: &str) -> Result<NaiveDate, String> {
    moment(text).map(|moment| moment.day)
}

/// One typed deadline, to the second. A date alone lasts until the day ends in `zone`.
pub fn deadline(text: &str, zone: &Zone) -> Result<Timestamp, String> {
    moment(text).map(|moment| moment.instant(zone))
}

/// A deadline as [`deadline`] reads it back.
pub fn written(deadline: Timestamp, zone: &Zone) -> String {
    let wall = zone.wall(deadline);
    let format = match (wall.hour(), wall.minute(), wall.second()) {
        (23, 59, 59) => "%-d %b %Y",
        (.., 0) => "%-d %b %Y %H:%M",
        _ => "%-d %b %Y %H:%M:%S",
    };
    wall.format(format).to_string()
}

/// The start of a typed range of time.
pub fn start(text: &str, zone: &Zone) -> Result<Timestamp, String> {
    moment(text).map(|moment| moment.start(zone))
}

fn moment(text: &str) -> Result<Moment, String> {
    match Moment::spelled(text)? {
        Spelled::Plain(moment) | Spelled::Only(_, moment) => Ok(moment),
        Spelled::Either([(_, one), (_, other)]) => {
            Err(format!("could be {one} or {other}; write the month's name"))
        }
    }
}

/// What a text means under the two conventions `C` that its writer may have followed.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Spelled<C, T> {
    /// It means one thing, and tells nothing of the convention.
    Plain(T),
    /// It makes sense under one convention only.
    Only(C, T),
    Either([(C, T); 2]),
}

impl<C: Copy + PartialEq, T: PartialEq> Spelled<C, T> {
    fn under([one, other]: [C; 2], read: impl Fn(C) -> Result<T, String>) -> Result<Self, String> {
        match (read(one), read(other)) {
            (Ok(first), Ok(second)) if first == second => Ok(Self::Plain(first)),
            (Ok(first), Ok(second)) => Ok(Self::Either([(one, first), (other, second)])),
            (Ok(first), Err(_)) => Ok(Self::Only(one, first)),
            (Err(_), Ok(second)) => Ok(Self::Only(other, second)),
            (Err(problem), Err(_)) => Err(problem),
        }
    }

    /// `convention` decides only where the text itself does not. Without one, the first serves.
    pub fn meaning(self, convention: Option<C>) -> T {
        match self {
            Self::Plain(meaning) | Self::Only(_, meaning) => meaning,
            Self::Either([_, (second, meaning)]) if Some(second) == convention => meaning,
            Self::Either([(_, meaning), _]) => meaning,
        }
    }
}

#[cfg(test)]
mod tests;
