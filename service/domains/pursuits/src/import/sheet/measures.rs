//! The team's own estimates: hours of effort and the chance of winning.

use super::ByRow;
use super::field::Field;
use super::findings::Findings;
use super::row::Row;
use super::table::Table;
use crate::rules::MOST_HOURS;
use crate::spelling::Figure;

/// In the thousandths that an amount counts.
const ONE: u64 = 1000;

pub fn hours(figures: Vec<(&Row, Figure)>, findings: &mut Findings) -> ByRow<u32> {
    let mut efforts = ByRow::new();
    for (row, figure) in figures {
        let exact = measured_in("hour", &figure);
        let whole = exact.and_then(|exact| u32::try_from(exact.div_ceil(ONE)).ok());
        match whole.filter(|hours| *hours <= MOST_HOURS) {
            Some(0) => findings.remark(row.number, "Its effort is 0, which counts as not given."),
            Some(hours) => {
                if exact != Some(u64::from(hours) * ONE) {
                    findings.remark(row.number, "Its effort is rounded up to whole hours.");
                }
                efforts.insert(row.number, hours);
            }
            None => {
                let problem = format!("must be a number of hours, at most {MOST_HOURS}");
                findings.leave_out(row, Field::Effort, &problem);
            }
        }
    }
    efforts
}

/// 40%, 40 and 0.4 all mean the same, so numbers without the sign are judged together.
pub fn percentages(
    table: &Table,
    figures: Vec<(&Row, Figure)>,
    findings: &mut Findings,
) -> ByRow<u8> {
    let bare = || figures.iter().filter(|(_, it)| it.unit.is_none()).map(|(_, it)| thousandths(it));
    let has_percents = bare().any(|number| number > ONE);
    let has_fractions = bare().any(|number| (1..ONE).contains(&number));
    let mut chances = ByRow::new();
    for (row, figure) in &figures {
        let percent = match (measured_in("%", figure), figure.unit.is_some()) {
            (Some(1..ONE), false) if has_percents => {
                Err("is a fraction among percentages; write it like 40%")
            }
            (Some(number @ ..=ONE), false) if has_fractions => Ok(number * 100),
            (Some(ONE), false) if !has_percents && !table.header.is_in_percent() => {
                Err("could be 1% or 100%; write it with the sign")
            }
            (Some(number), _) if number <= 100 * ONE => Ok(number),
            _ => Err("must be a percentage from 0% to 100%"),
        };
        match percent.map(|exact| u8::try_from((exact + ONE / 2) / ONE)) {
            Ok(rounded) => chances.extend(rounded.map(|percent| (row.number, percent))),
            Err(problem) => findings.leave_out(row, Field::Chance, problem),
        }
    }
    chances
}

/// Its thousandths, unless it is money or names another unit.
fn measured_in(unit: &str, figure: &Figure) -> Option<u64> {
    let fits = figure.currency.is_none() && figure.unit.as_deref().is_none_or(|its| its == unit);
    fits.then(|| thousandths(figure))
}

fn thousandths(figure: &Figure) -> u64 {
    figure.amount.thousandths().unsigned_abs()
}
