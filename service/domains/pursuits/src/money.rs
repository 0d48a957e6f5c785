//! Exact sums of money. Nothing here converts one currency to another.

use std::borrow::Cow;
use std::fmt;

use carryover_kernel::Refusal;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A number that is not negative, exact to three decimal places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(i64);

impl Amount {
    const SCALE: i64 = 1000;
    /// With more digits than this, a JSON number would no longer be exact in every reader.
    const MOST_DIGITS: u32 = 15;

    /// `None` if it is negative or has more than 15 digits.
    pub fn from_thousandths(thousandths: i64) -> Option<Self> {
        let unused = [1000, 100, 10].into_iter().find(|place| thousandths % place == 0);
        let digits = thousandths / unused.unwrap_or(1);
        (0..10_i64.pow(Self::MOST_DIGITS)).contains(&digits).then_some(Self(thousandths))
    }

    pub fn whole(units: i64) -> Option<Self> {
        Self::from_thousandths(units.checked_mul(Self::SCALE)?)
    }

    pub fn thousandths(self) -> i64 {
        self.0
    }

    /// That many hundredths of it, rounded down.
    pub fn percent(self, percent: u8) -> Self {
        let exact = i128::from(self.0) * i128::from(percent) / 100;
        Self(i64::try_from(exact).unwrap_or(self.0))
    }

    /// "1200000.50", as a spreadsheet reads it.
    pub fn plain(self) -> String {
        self.to_string().replace(',', "")
    }
}

/// "1,200,000" or "1,200,000.50".
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = (self.0 / Self::SCALE).to_string();
        for (index, digit) in digits.chars().enumerate() {
            let starts_group = index > 0 && (digits.len() - index).is_multiple_of(3);
            write!(f, "{}{digit}", if starts_group { "," } else { "" })?;
        }
        match self.0 % Self::SCALE {
            0 => Ok(()),
            fraction if fraction % 10 == 0 => write!(f, ".{:02}", fraction / 10),
            // A fourth place keeps "1.234" from being taken for a thousand and more.
            fraction => write!(f, ".{fraction:03}0"),
        }
    }
}

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    /// Goes through the shortest decimal spelling, which is the one that was written.
    fn try_from(number: f64) -> Result<Self, Self::Error> {
        let shortest = number.to_string();
        let (whole, fraction) = shortest.split_once('.').unwrap_or((&shortest, ""));
        let tenths = format!("{whole}{fraction:0<4.4}").parse::<i128>().ok();
        let rounded = tenths.filter(|_| number >= 0.0).map(|tenths| tenths.saturating_add(5) / 10);
        rounded
            .and_then(|thousandths| Self::from_thousandths(thousandths.try_into().ok()?))
            .ok_or("an amount must not be negative or have more than 15 digits")
    }
}

impl Serialize for Amount {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % Self::SCALE {
            0 => serializer.serialize_i64(self.0 / Self::SCALE),
            _ => serializer.serialize_f64(self.plain().parse().map_err(serde::ser::Error::custom)?),
        }
    }
}

impl JsonSchema for Amount {
    fn schema_name() -> Cow<'static, str> {
        "Amount".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "number" })
    }
}

/// An ISO 4217 code, such as GBP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct Currency([u8; 3]);

impl Currency {
    pub const GBP: Self = Self(*b"GBP");
    pub const EUR: Self = Self(*b"EUR");

    /// Three letters, in either case.
    pub fn new(code: &str) -> Option<Self> {
        let letters: [u8; 3] = code.trim().as_bytes().try_into().ok()?;
        let is_code = letters.iter().all(u8::is_ascii_alphabetic);
        is_code.then(|| Self(letters.map(|letter| letter.to_ascii_uppercase())))
    }

    /// Reads the input field `currency`.
    pub fn from_input(code: Option<&str>) -> Result<Option<Self>, Refusal> {
        let wrong = || Refusal::invalid("currency", "must be a code of three letters, such as GBP");
        code.map(|code| Self::new(code).ok_or_else(wrong)).transpose()
    }

    pub fn code(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl TryFrom<String> for Currency {
    type Error = &'static str;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        Self::new(&code).ok_or("a currency must be a code of three letters, such as GBP")
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.code().into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Money {
    pub amount: Amount,
    pub currency: Currency,
}

/// Only a sign that belongs to one currency stands in for its code.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.currency {
            Currency::GBP => write!(f, "£{}", self.amount),
            Currency::EUR => write!(f, "€{}", self.amount),
            other => write!(f, "{other} {}", self.amount),
        }
    }
}
