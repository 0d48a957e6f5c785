//! A number with the currency, multiplier or unit that stands around it.

use super::currency::Sign;
use super::number::{NOT_A_NUMBER, Number};
use super::{DecimalMark, Spelled};
use crate::money::{Amount, Currency};

const LONGEST: usize = 100;

/// A number with whatever stood around it: "£1.2m", "EUR 1.200.000,50", "5 years", "12".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub amount: Amount,
    pub currency: Option<Currency>,
    /// A trailing word, "%", or a sign of several currencies; in lower case and singular.
    pub unit: Option<String>,
}

impl Figure {
    /// A number without a multiplier of its own is multiplied by ten to the `usual_power`.
    pub(in super::super) fn spelled(
        text: &str,
        usual_power: i32,
    ) -> Result<Spelled<DecimalMark, Self>, String> {
        let found = Some(text.trim()).filter(|text| text.len() <= LONGEST).and_then(Number::find);
        let (before, number, after) = found.ok_or(NOT_A_NUMBER)?;
        if before.contains(['-', '−', '(']) || after.trim() == "-" {
            return Err("must not be negative".into());
        }
        let (power, after) = split_multiplier(after.trim());
        let (currency, unit) = surroundings(before.trim(), after.trim()).ok_or(NOT_A_NUMBER)?;
        let spelled = Spelled::under([DecimalMark::Point, DecimalMark::Comma], |mark| {
            let amount = number.amount(mark, power.unwrap_or(usual_power))?;
            Ok(Self { amount, currency, unit: unit.clone() })
        })?;
        Ok(match spelled {
            // No spreadsheet wrote "1.2m", so it says nothing of how its neighbours are written.
            Spelled::Only(_, figure) if power.is_some() => Spelled::Plain(figure),
            Spelled::Either([(_, thousands), _])
                if before.contains(['£', '$']) && text.contains(',') =>
            {
                Spelled::Plain(thousands)
            }
            spelled => spelled,
        })
    }

    /// What it says of its currency. Any other unit shows that it is not money.
    pub(in super::super) fn sign(&self) -> Result<Option<Sign>, String> {
        match &self.unit {
            None => Ok(self.currency.map(Sign::Of)),
            Some(unit) => Sign::read(unit)
                .map(Some)
                .ok_or_else(|| format!("must be a sum of money; leave out “{unit}”")),
        }
    }

    /// The amount with no separator and no padding: "1.234".
    pub(in super::super) fn exact(&self) -> String {
        let plain = self.amount.plain();
        if plain.contains('.') { plain.trim_end_matches('0').into() } else { plain }
    }
}

fn split_multiplier(text: &str) -> (Option<i32>, &str) {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    multiplier(word).map_or((None, text), |power| (Some(power), rest.trim_start_matches('.')))
}

/// The power of ten that a word such as "k" or "million" stands for.
pub fn multiplier(word: &str) -> Option<i32> {
    match word.to_lowercase().as_str() {
        "k" | "thousand" | "thousands" | "tsd" => Some(3),
        "m" | "mn" | "mil" | "mln" | "mio" | "million" | "millions" | "millionen" => Some(6),
        "b" | "bn" | "billion" | "billions" | "mrd" => Some(9),
        _ => None,
    }
}

/// The currency and the unit, or `None` if the words around the number are neither.
fn surroundings(before: &str, after: &str) -> Option<(Option<Currency>, Option<String>)> {
    let leading = if before.is_empty() { None } else { Some(leading_sign(before)?) };
    let sign = match (leading, Sign::read(after)) {
        (Some(one), Some(other)) => one.and(other)?,
        (Some(sign), None) if after.is_empty() => sign,
        (Some(_), None) => return None,
        (None, Some(sign)) => sign,
        (None, None) if after.is_empty() => return Some((None, None)),
        (None, None) => return Some((None, Some(unit(after)?))),
    };
    Some(match sign {
        Sign::Of(currency) => (Some(currency), None),
        Sign::Shared(sign, _) => (None, Some(sign.into())),
    })
}

/// "£", "GBP", or both as in "GBP £".
fn leading_sign(text: &str) -> Option<Sign> {
    Sign::read(text).or_else(|| {
        let (code, sign) = text.split_at_checked(3)?;
        Sign::read(code)?.and(Sign::read(sign)?)
    })
}

fn unit(text: &str) -> Option<String> {
    let word = text.trim_end_matches('.').to_lowercase();
    Some(match word.as_str() {
        "%" | "percent" | "per cent" => "%".into(),
        "h" | "hr" | "hrs" => "hour".into(),
        "y" | "yr" | "yrs" => "year".into(),
        "people" => "person".into(),
        word if !word.is_empty() && word.chars().all(char::is_alphabetic) => singular(word),
        _ => return None,
    })
}

fn singular(word: &str) -> String {
    const ENDINGS: [(&str, &str); 7] = [
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("ss", "ss"),
        ("s", ""),
    ];
    let changed = ENDINGS.iter().find_map(|(plural, ending)| {
        word.strip_suffix(plural).filter(|stem| stem.len() > 1).map(|stem| [stem, ending].concat())
    });
    changed.unwrap_or_else(|| word.into())
}
