//! Digits with their separators and exponent, read exactly.

use super::DecimalMark;
use crate::money::Amount;

pub(super) const NOT_A_NUMBER: &str = "must be one number, such as 40, 750,000 or 1.2m";
const TOO_LARGE: &str = "must have at most 15 digits";

/// Spaces of every width, and the Swiss apostrophe, only ever group digits.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];

pub(super) struct Number<'a> {
    digits: &'a str,
    exponent: i32,
}

impl<'a> Number<'a> {
    /// The first number in `text`, between what stands before and after it.
    pub fn find(text: &'a str) -> Option<(&'a str, Self, &'a str)> {
        let (before, from_digit) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        // The point in ".5" is the number's; the one in "kr.5" is not.
        let (before, rest) = match before.strip_suffix(['.', ',']) {
            Some(bare) if !bare.ends_with(char::is_alphabetic) => text.split_at(bare.len()),
            _ => (before, from_digit),
        };
        let belongs = |c: char| c.is_ascii_digit() || ".,".contains(c) || GROUPERS.contains(&c);
        let (run, _) = rest.split_at(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
        let (digits, after) =
            rest.split_at(run.trim_end_matches(|c: char| !c.is_ascii_digit()).len());
        let (exponent, after) = exponent(after).unwrap_or((0, after));
        // "500,-" says that there are no cents.
        let after = [",-", ".-", ",–", ".–"].iter().fold(after, |s, c| s.trim_start_matches(c));
        Some((before, Self { digits, exponent }, after))
    }

    /// Its value times ten to the `power`, rounded to three decimal places.
    pub fn amount(&self, mark: DecimalMark, power: i32) -> Result<Amount, String> {
        let (decimal, grouper) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        let (whole, fraction) = self.digits.split_once(decimal).unwrap_or((self.digits, ""));
        let groups: Vec<&str> = whole.split(|c| c == grouper || GROUPERS.contains(&c)).collect();
        if !are_thousands(&groups) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(NOT_A_NUMBER.into());
        }
        let whole = groups.concat();
        let places = isize::try_from(self.exponent + power + 4).unwrap_or_default();
        let digits = whole.bytes().chain(fraction.bytes()).chain(std::iter::repeat(b'0'));
        let ten_thousandths = digits
            .take(whole.len().saturating_add_signed(places))
            .try_fold(0_i128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
        ten_thousandths
            .and_then(|exact| i64::try_from(exact.checked_add(5)? / 10).ok())
            .and_then(Amount::from_thousandths)
            .ok_or_else(|| TOO_LARGE.into())
    }
}

/// The "E+06" that `text` starts with, and the rest.
fn exponent(text: &str) -> Option<(i32, &str)> {
    let signed = text.strip_prefix(['e', 'E'])?;
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let exponent: i8 = signed.strip_suffix(rest)?.parse().ok()?;
    Some((exponent.into(), rest))
}

/// Groups of three digits, or of two before the last as in India.
fn are_thousands(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let all_have = |digits| middle.iter().all(|group| group.len() == digits);
    let leads = |most| (1..=most).contains(&first.len()) && !first.starts_with('0');
    last.len() == 3 && (leads(3) && all_have(3) || leads(2) && all_have(2))
}
