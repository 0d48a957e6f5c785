//! Tells a row of sums from a tender, although "Total facilities management" is one.

use carryover_kernel::text;
use lazy_regex::regex_is_match;

use super::field::Field;
use super::findings::Findings;
use super::records::Record;
use super::row::Row;
use crate::spelling;

pub const REASON: &str = "It is a total.";

/// Whether its first cell speaks of a total and of nothing that could be bought.
pub fn is_labelled_as_one(record: &Record, row: &Row) -> bool {
    let first = record.cells.iter().map(|cell| cell.trim()).find(|cell| !cell.is_empty());
    let label = first.and_then(|cell| cell.split('(').next()).unwrap_or_default().to_lowercase();
    let mut words = text::words(&label);
    let is_of_sums = |word| {
        is_total(word)
            || regex_is_match!(
                r"(?x)^( sub | grand | running | overall | of | for | all | the | open | live | won
                       | weighted | estimated | expected | potential | pipeline | values? | amount
                       | bids | tenders | contracts | opportunities | hours | effort | gbp | eur | usd
                       | year | month | quarter | q[1-4] | (fy)?\d+ )$",
                word
            )
    };
    words.clone().any(is_total) && words.all(is_of_sums) && row.get(Field::Deadline).is_none()
}

/// Whatever else its title says, a row is a total if that speaks of one and its value is the sum
/// of the rows above: of all of them, or of those since the last total.
pub fn skip_sums(rows: &mut Vec<Row>, findings: &mut Findings) {
    let speaks_of_the_rest = |word: &str| is_total(word) || ["all", "overall"].contains(&word);
    let (mut all, mut since) = (0_i64, 0_i64);
    rows.retain(|row| {
        let figure = row.get(Field::Value).and_then(|text| spelling::figure(text).ok());
        let Some(value) = figure.map(|figure| figure.amount.thousandths()) else { return true };
        let title = row.get(Field::Title).unwrap_or_default().to_lowercase();
        let is_sum = value > 0
            && [all, since].contains(&value)
            && title.split(|c: char| !c.is_alphanumeric()).any(speaks_of_the_rest)
            && row.get(Field::Deadline).or(row.get(Field::Buyer)).is_none();
        if is_sum {
            findings.skip(row.number, REASON);
            since = 0;
        } else {
            (all, since) = (all.saturating_add(value), since.saturating_add(value));
        }
        !is_sum
    });
}

fn is_total(word: &str) -> bool {
    regex_is_match!(r"^((sub|grand)?totals?|totalvalue|sum|summe|gesamt|average)$", word)
}
