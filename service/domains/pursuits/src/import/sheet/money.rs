//! Reads each value, and finds its currency: in its cell, beside it, above it, or by asking.

use lazy_regex::{regex_captures, regex_is_match};
use serde::Serialize;

use super::super::{Choice, Context, Question};
use super::ByRow;
use super::field::Field;
use super::findings::Findings;
use super::row::Row;
use super::table::Table;
use crate::money::{Amount, Currency, Money};
use crate::spelling::{self, DecimalMark, Figure, Sign, Spelled};

const MOST_CHOICES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Value {
    #[serde(flatten)]
    pub money: Money,
    /// Nothing was said of its currency, so one that is already known stays.
    #[serde(skip)]
    pub is_assumed: bool,
}

/// The one sum that a cell stands for.
pub struct Sum {
    text: String,
    power: i32,
    /// Completes a sentence that begins with the cell, if it is not simply what the cell says.
    caveat: Option<&'static str>,
}

impl Sum {
    /// `power` is the header's multiplier, as in "Value (£m)".
    pub fn of(cell: &str, power: i32) -> Self {
        let hedged = regex_captures!(
            r"(?ix)^(?: (?:up\ to | max(?:imum)? | circa | ca? | approx(?:imately)? | about | around
                        | est(?:imated)? | over | under | from | between)\b[.:]? | [~<>≤≥] )? \s* (.*?) \s*
                    (?: \+ | \(? (?:\+|(?:ex|in)c?(?:l|luding)?\.?) \s* vat \)? | max )?$",
            cell
        );
        // The letters of "CA$" are Canada's, and not short for "circa".
        let hedged = hedged.filter(|_| !regex_is_match!(r"(?i)^ca?\$", cell));
        let bare = hedged.map_or(cell, |(_, bare)| bare);
        let (text, caveat) = match top_of_range(bare) {
            Some(top) => (top, Some("is a range, so its top counts")),
            None => (bare.to_owned(), (bare != cell).then_some("counts as the sum that it names")),
        };
        // In thousandths, if the header's multiplier would apply to it.
        let own = spelling::figure(&text).ok().filter(|_| power > 0 && !has_multiplier(&text));
        let (power, doubt) = match own.map(|it| (it.amount.thousandths(), it.sign())) {
            Some((10_000_000.., sign)) if power > 3 || sign != Ok(None) => {
                (0, Some("looks written in full, so its column's multiplier is not applied"))
            }
            Some((1_000_000.., sign)) if power > 3 || sign != Ok(None) => {
                (power, Some("is multiplied as its column's name says. Check that this is meant"))
            }
            _ => (power, None),
        };
        Self { text, power, caveat: doubt.or(caveat) }
    }

    pub fn spelled(&self) -> Result<Spelled<DecimalMark, Figure>, String> {
        Figure::spelled(&self.text, self.power)
    }
}

fn has_multiplier(text: &str) -> bool {
    Figure::spelled(text, 0) == Figure::spelled(text, 1)
}

/// "£250k" for "£100-250k".
fn top_of_range(text: &str) -> Option<String> {
    let (_, sign, low, high) =
        regex_captures!(r"(?i)^(\D*)(\d.*?)\s*(?:[-–—]|\b(?:to|and|bis)\b)\s*(\D*\d.*)$", text)?;
    let amount = |text| Some(Figure::spelled(text, 0).ok()?.meaning(None).amount.thousandths());
    let is_signed = !high.starts_with(|c: char| c.is_ascii_digit());
    (amount(low)? <= amount(high)?).then(|| format!("{}{high}", if is_signed { "" } else { sign }))
}

pub fn values(
    table: &Table,
    figures: Vec<(&Row, Figure)>,
    context: &Context,
    findings: &mut Findings,
) -> ByRow<Value> {
    let sums = signed(table, figures, findings);
    let named = sums.iter().filter_map(|(_, _, sign)| (*sign)?.currency(None));
    let mut in_use = Vec::from_iter(context.usual_currency);
    for currency in named {
        if in_use.len() < MOST_CHOICES && !in_use.contains(&currency) {
            in_use.push(currency);
        }
    }
    let answer = context.answers.currency;
    let values = sums.into_iter().filter_map(|(row, amount, sign)| {
        let currency = match sign {
            Some(Sign::Of(currency)) => currency,
            _ => unnamed(row, sign, answer, &in_use, findings)?,
        };
        let is_assumed = sign.is_none() && answer.is_none();
        Some((row.number, Value { money: Money { amount, currency }, is_assumed }))
    });
    values.collect()
}

/// The amounts, each with all that the file says of its currency.
fn signed<'t>(
    table: &Table,
    figures: Vec<(&'t Row, Figure)>,
    findings: &mut Findings,
) -> Vec<(&'t Row, Amount, Option<Sign>)> {
    let above = table.header.value_sign();
    let mut sums = Vec::new();
    for (row, figure) in figures {
        match sign(row, &figure, above) {
            Err(problem) => findings.leave_out(row, Field::Value, &problem),
            Ok(_) if figure.amount.thousandths() == 0 => {
                findings.remark(row.number, "Its value is 0, which counts as not given.");
            }
            Ok(sign) => {
                let cell = row.get(Field::Value).unwrap_or_default();
                if let Some(caveat) = Sum::of(cell, table.header.value_power()).caveat {
                    findings.remark(
                        row.number,
                        format!("{} {caveat}.", findings.cell(row, Field::Value)),
                    );
                }
                sums.push((row, figure.amount, sign));
            }
        }
    }
    sums
}

fn sign(row: &Row, figure: &Figure, above: Option<Sign>) -> Result<Option<Sign>, String> {
    let within = figure.sign()?;
    let beside = row.get(Field::Currency).map(|text| {
        let sign = Sign::read(text).or(Currency::new(text).map(Sign::Of));
        sign.ok_or("must have a code such as GBP or EUR as its currency")
    });
    let own = match (within, beside.transpose()?) {
        (Some(within), Some(beside)) => {
            Some(within.and(beside).ok_or("is not in the currency that its row names")?)
        }
        (within, beside) => within.or(beside),
    };
    // A row may be an exception to its header.
    Ok(own.zip(above).and_then(|(own, above)| own.and(above)).or(own).or(above))
}

/// The owner's answer, or else the only currency in use that fits.
fn unnamed(
    row: &Row,
    sign: Option<Sign>,
    answer: Option<Currency>,
    in_use: &[Currency],
    findings: &mut Findings,
) -> Option<Currency> {
    let fits = |currency: &Currency| sign.is_none_or(|sign| sign.fits(*currency));
    let fitting: Vec<Currency> = in_use.iter().copied().filter(fits).collect();
    let currency = match (answer.filter(fits), fitting.as_slice(), sign) {
        (Some(currency), ..) | (None, &[currency], _) => currency,
        (None, _, Some(sign)) if answer.is_some() => {
            findings.leave_out(row, Field::Value, &sign.unclear());
            return None;
        }
        _ => {
            let choices = sign.map_or(fitting, Sign::currencies);
            findings.ask(question(&findings.cell(row, Field::Value), &choices));
            return None;
        }
    };
    findings.note(match sign {
        Some(Sign::Shared(sign, _)) => format!("Values in {sign} are read as {currency}."),
        _ => format!("Values that name no currency are read as {currency}."),
    });
    Some(currency)
}

fn question(cell: &str, choices: &[Currency]) -> Question {
    let choices =
        choices.iter().map(|it| Choice { answer: it.to_string(), meaning: it.to_string() });
    let question = format!("{cell} does not say which currency it is in. Which is it?");
    Question::new("currency", question, choices.collect())
}
