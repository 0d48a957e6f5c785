//! The small values inside an offer. None can be made that the wire would refuse.

use std::fmt;

use chrono::{DateTime, Datelike, Timelike, Utc};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use unicode_general_category::get_general_category;

pub type Timestamp = DateTime<Utc>;

/// The id of a household, an offer or a thread.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl Name {
    /// Any 128 bits make a name.
    pub fn from_bits(bits: u128) -> Self {
        Self(format!("{bits:032x}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if (1..=64).contains(&text.len()) && text.chars().all(is_allowed) {
            return Ok(Self(text));
        }
        Err("must be 1 to 64 of the letters A to Z, digits, hyphens and underscores")
    }
}

/// What kind of run a slot is, such as "soccer run".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Task(String);

impl Task {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The label that says least.
impl Default for Task {
    fn default() -> Self {
        Self("childcare".into())
    }
}

impl TryFrom<String> for Task {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // Marks are part of the letters of many scripts.
        let is_allowed = |c: char| {
            " '’-".contains(c)
                || get_general_category(c).abbreviation().starts_with(['L', 'M', 'N'])
        };
        if (1..=40).contains(&text.chars().count()) && text.chars().all(is_allowed) {
            return Ok(Self(text));
        }
        Err("must be 1 to 40 letters, digits, spaces, apostrophes and hyphens")
    }
}

/// A family's own words: 1 to `MAX` code points, with no control character but a line feed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Words<const MAX: usize>(String);

impl<const MAX: usize> Words<MAX> {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn withheld() -> Self {
        Self("…".into())
    }
}

impl<const MAX: usize> TryFrom<String> for Words<MAX> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_allowed = |c: char| c == '\n' || !c.is_control();
        if (1..=MAX).contains(&text.chars().count()) && text.chars().all(is_allowed) {
            return Ok(Self(text));
        }
        Err(format!("must be 1 to {MAX} characters of plain text"))
    }
}

impl<const MAX: usize> fmt::Display for Words<MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// RFC 3339 without its liberties, in years that can be written again after any arithmetic here.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Instant(#[serde(deserialize_with = "instant")] pub Timestamp);

fn instant<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Timestamp, D::Error> {
    let text = String::deserialize(deserializer)?;
    let is_plain = text.chars().all(|c| c.is_ascii_digit() || "-:.+TZ".contains(c));
    let at = DateTime::parse_from_rfc3339(&text).ok().map(|at| at.to_utc());
    at.filter(|at| is_plain && (1970..9999).contains(&at.year()) && at.nanosecond() < 1_000_000_000)
        .ok_or_else(|| D::Error::custom("not an instant with seconds and an offset"))
}

/// JSON has one kind of number, so `60.0` is as whole as `60`.
pub(crate) fn whole<'de, D: Deserializer<'de>, const MIN: u16, const MAX: u16>(
    deserializer: D,
) -> Result<u16, D::Error> {
    let number = f64::deserialize(deserializer)?;
    (MIN..=MAX)
        .find(|whole| f64::from(*whole) == number)
        .ok_or_else(|| D::Error::custom("out of range"))
}

/// For a key that may be absent, but not `null`.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
