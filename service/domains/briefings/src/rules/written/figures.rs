//! The numbers, times, dates, phone numbers and addresses in a text, however they are spelled.

use std::collections::HashSet;

use lazy_regex::{Captures, Regex, regex, regex_captures, regex_is_match};
use unicode_normalization::UnicodeNormalization;

/// How each begins, in English and in German.
const MONTHS: [&[&str]; 12] = [
    &["jan"],
    &["feb"],
    &["mar", "mär"],
    &["apr"],
    &["may", "mai"],
    &["jun"],
    &["jul"],
    &["aug"],
    &["sep"],
    &["oct", "okt"],
    &["nov"],
    &["dec", "dez"],
];
/// "May" and "March" need their capital, since they are verbs too.
const MONTH: &str = r"(May|Mar(?:ch)?|(?i:jan(?:uary?)?|feb(?:ruary?)?|märz|apr(?:il)?|mai|jun[ei]?|jul[yi]?|aug(?:ust)?|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?))";
const UNITS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen \
                     fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

struct Figure {
    written: String,
    /// The same for every spelling of it.
    key: String,
    /// What else a statement may say on the strength of it, such as "4" for "4 May".
    parts: Vec<String>,
    force: Force,
}

#[derive(PartialEq)]
enum Force {
    /// It must be in the quotations.
    Claim,
    /// A weekday or a month by itself, which may be known from elsewhere. It must be in the
    /// quotations only if they name another of its kind.
    Name(&'static str),
    /// It is a figure in a quotation, and may be a mere word in a statement.
    Doubtful,
}

/// The figures that some quotations hold.
#[derive(Default)]
pub struct Grounds(HashSet<String>);

impl Grounds {
    /// `quoted` is part of `context`. A figure that its edge cuts through is neither's.
    pub fn of(quoted: &str, context: &str, heading: &str) -> Self {
        let keys = |text| -> HashSet<_> {
            figures(text).into_iter().flat_map(|it| it.parts.into_iter().chain([it.key])).collect()
        };
        let mut grounds = &keys(quoted) & &keys(context);
        grounds.extend(names(heading).flat_map(|it| it.parts.into_iter().chain([it.key])));
        Self(grounds)
    }

    /// The figures of `text` that are not among them, as it writes them.
    pub fn lacking(&self, text: &str) -> Vec<String> {
        let is_needed = |figure: &Figure| match figure.force {
            Force::Claim => true,
            Force::Name(kind) => self.0.contains(kind),
            Force::Doubtful => false,
        };
        let all = figures(text).into_iter();
        all.filter(|it| is_needed(it) && !self.0.contains(&it.key)).map(|it| it.written).collect()
    }

    /// Takes from `claims` those that it holds, and says whether there were any.
    pub fn settle(&self, claims: &mut Vec<String>) -> bool {
        claims.extract_if(.., |key| self.0.contains(key)).count() > 0
    }
}

impl FromIterator<Self> for Grounds {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        Self(all.into_iter().flat_map(|grounds| grounds.0).collect())
    }
}

/// For [`Grounds::settle`].
pub fn claims(text: &str) -> Vec<String> {
    figures(text).into_iter().filter(|it| it.force == Force::Claim).map(|it| it.key).collect()
}

/// Takes each kind out of the text in turn, so that a date's digits are not read again as numbers.
struct Sieve {
    rest: String,
    found: Vec<Figure>,
}

impl Sieve {
    /// `read` gives the key and then the parts, or nothing if the match is no such figure.
    fn take(&mut self, pattern: &Regex, read: impl Fn(&[&str]) -> Vec<String>) {
        let taken = pattern.replace_all(&self.rest, |captures: &Captures| {
            let groups: Vec<_> =
                captures.iter().map(|it| it.map_or("", |it| it.as_str())).collect();
            let written = groups.first().copied().unwrap_or_default().to_owned();
            let mut parts = read(groups.get(1..).unwrap_or_default()).into_iter();
            let Some(key) = parts.next() else { return written };
            let is_pronoun = written.eq_ignore_ascii_case("one");
            let force = if is_pronoun { Force::Doubtful } else { Force::Claim };
            self.found.push(Figure { written, key, parts: parts.collect(), force });
            "\0".into()
        });
        self.rest = taken.into_owned();
    }
}

fn figures(text: &str) -> Vec<Figure> {
    static DAY_FIRST: Pattern = Pattern::new(|| {
        Regex::new(&format!(r"\b(\d{{1,2}})(?:st|nd|rd|th|\.)? ?(?:of )?{MONTH}\b"))
    });
    static MONTH_FIRST: Pattern = Pattern::new(|| {
        Regex::new(&format!(r"\b{MONTH}\.? (?:the )?(\d{{1,2}})(?:st|nd|rd|th)?\b"))
    });

    let text: String = regex!(r"\p{Cf}").replace_all(text, "").nfkc().collect();
    let mut sieve = Sieve { found: names(&text).collect(), rest: text };
    sieve.take(regex!(r"([\w.+-]+@[\w-]+(?:\.[\w-]+)+)"), |it| vec![it.concat().to_lowercase()]);
    sieve.take(
        regex!(r#"(?i)\b(?:[a-z]+://(?:www\.)?|www\.)([^\s<>"]*[^\s<>".,;:!?)\]'’”])"#),
        link,
    );
    sieve.take(
        regex!(r#"\b((?:[\w-]+\.)*[\w-]*\p{L}[\w-]\.[a-z]{2,}\b(?:/(?:[^\s<>"]*[^\s<>".,;:!?)\]'’”])?)?)"#),
        link,
    );
    sieve.take(regex!(r"\b(\d{4})-(\d\d)-(\d\d)"), |it| match it {
        [year, month, day] => [date(day, month.parse().ok()), vec![number(year)]].concat(),
        _ => Vec::new(),
    });
    sieve.take(regex!(r"\b(\d+(?:\.\d+){2,})"), sequence);
    sieve.take(
        regex!(r"(?i)\p{Sc} ?(\d+(?:[.,]\d+)*)(?:(k|m|bn)\b| (thousand|million|billion)\b)?"),
        amount,
    );
    sieve.take(regex!(r"(?i)\b(\d{1,2})(?:[:.](\d\d))? ?([ap])\.?m\b"), time);
    sieve.take(regex!(r"\b(\d{1,2})[:.h](\d\d)()(?:h|hrs)?\b"), time);
    sieve.take(regex!(r"(?i)\b(\d{1,2})()() ?(?:uhr|o['’]clock)\b"), time);
    sieve.take(regex!(r"(?i)\b(?:noon|midday)\b"), |_| vec!["12:00".into()]);
    sieve.take(regex!(r"\b(\d+(?:[/⁄]\d+)+)"), sequence);
    for pattern in [&*DAY_FIRST, &*MONTH_FIRST].into_iter().flatten() {
        sieve.take(pattern, |it| match it {
            [day, month] | [month, day] if day.starts_with(char::is_numeric) => {
                date(day, month_of(month))
            }
            _ => Vec::new(),
        });
    }
    sieve.take(regex!(r"(\+?\(?\d[\d ()-]{5,}\d)"), phone);
    sieve.take(regex!(r"(?i)(\d+(?:[.,]\d+)*)(?:(k)\b| (thousand|million|billion)\b)?"), amount);
    sieve.take(regex!(r"(?i)\b([a-z]+ty)[- ]([a-z]+)\b"), in_words);
    sieve.take(regex!(r"(?i)\b([a-z]{3,9})\b"), in_words);
    sieve.found
}

type Pattern = std::sync::LazyLock<Result<Regex, lazy_regex::regex::Error>>;

fn names(text: &str) -> impl Iterator<Item = Figure> {
    let days = regex!(
        r"\b(?:(?i:(?:mon|tues|wednes|thurs|fri|satur|sun)days?)|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)\b"
    );
    let months = regex!(
        r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
    );
    [("weekday", days), ("month", months)].into_iter().flat_map(move |(kind, pattern)| {
        pattern.find_iter(text).map(move |name| Figure {
            written: name.as_str().into(),
            key: format!("{kind} {:.3}", name.as_str().to_lowercase()),
            parts: vec![kind.into()],
            // Such as "Sun cream", or Jan.
            force: if name.len() > 3 { Force::Name(kind) } else { Force::Doubtful },
        })
    })
}

fn link(address: &[&str]) -> Vec<String> {
    let address = address.concat();
    let (host, path) = address.split_once('/').unwrap_or((&address, ""));
    vec![format!("{}/{}", host.to_lowercase(), path.trim_end_matches('/'))]
}

fn month_of(name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    MONTHS.iter().position(|starts| starts.iter().any(|it| name.starts_with(it))).map(|at| at + 1)
}

fn date(day: &str, month: Option<usize>) -> Vec<String> {
    let name = month.and_then(|month| MONTHS.get(month.checked_sub(1)?)?.first());
    let Some(name) = name else { return Vec::new() };
    vec![format!("{} {name}", number(day)), number(day), format!("month {name}")]
}

fn time(parts: &[&str]) -> Vec<String> {
    let [hour, minutes, half] = parts else { return Vec::new() };
    let Ok(on_dial) = hour.parse::<u8>() else { return Vec::new() };
    let of_day = match &*half.to_lowercase() {
        "a" => on_dial % 12,
        "p" => on_dial % 12 + 12,
        _ => on_dial,
    };
    let keys = [of_day, on_dial].map(|hour| format!("{hour}:{minutes:0>2}"));
    keys.into_iter().chain(minutes.is_empty().then(|| number(hour))).collect()
}

/// Such as 04/01/2027, whose day nobody can tell from its month.
fn sequence(text: &[&str]) -> Vec<String> {
    let groups: Vec<_> = text.concat().split(['.', '/', '⁄']).map(number).collect();
    [groups.join("/")].into_iter().chain(groups.into_iter().filter(|it| it.len() == 4)).collect()
}

fn phone(text: &[&str]) -> Vec<String> {
    let text = text.concat();
    let groups: Vec<_> = regex!(r"\d+").find_iter(&text).map(|it| it.as_str()).collect();
    let digits = groups.concat();
    if digits.len() < 7 {
        return Vec::new();
    }
    // It may be a range, or several numbers in a row.
    [digits].into_iter().chain(groups.into_iter().map(number)).collect()
}

fn amount(parts: &[&str]) -> Vec<String> {
    let [digits, scale @ ..] = parts else { return Vec::new() };
    let zeros = match &*scale.concat().to_lowercase() {
        "k" | "thousand" => 3,
        "m" | "million" => 6,
        "bn" | "billion" => 9,
        _ => 0,
    };
    let digits = number(digits);
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    vec![if fraction.len() <= zeros {
        format!("{whole}{fraction:0<zeros$}")
    } else {
        digits.clone()
    }]
}

/// A longer one keeps its first zero, since it may be a code.
fn number(digits: &str) -> String {
    let digits = digits.strip_suffix(".00").unwrap_or(digits);
    match regex_captures!(r"^0(\d)$", digits) {
        Some((_, digit)) => digit.into(),
        None if regex_is_match!(r"^\d{1,3}(,\d{3})+(\.\d+)?$", digits) => digits.replace(',', ""),
        None => digits.into(),
    }
}

fn in_words(words: &[&str]) -> Vec<String> {
    let among = |all: &str, word: &str| all.split(' ').position(|it| it.eq_ignore_ascii_case(word));
    let unit = |word| among(UNITS, word).map(|at| at + 1);
    let ten = |word| among(TENS, word).map(|at| 20 + 10 * at);
    let value = match words {
        [word] => unit(word).or(ten(word)),
        [tens, units] => ten(tens).zip(unit(units).filter(|it| *it < 10)).map(|(a, b)| a + b),
        _ => None,
    };
    Vec::from_iter(value.map(|value| value.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lacking(statement: &str, quote: &str) -> Vec<String> {
        Grounds::of(quote, quote, "").lacking(statement)
    }

    #[test]
    fn another_spelling_of_a_figure_is_the_same_figure() {
        for (statement, quote) in [
            ("Come at 8:15 am.", "Please come at 8.15, by the door"),
            ("Open from 8:30", "08:30 unlock"),
            ("Ends at 15:00, or at 3pm", "3 p.m."),
            ("Set up from 8:00 on 1 May", "1. Mai: Aufbau ab 8 Uhr"),
            ("January 4th, 2027, the 4th", "2027-01-04"),
            ("on the 4th of Jan", "4 January"),
            ("4.1.2027", "04/01/2027"),
            ("£1850.00, or 1,850", "£1,850"),
            ("£1,500,000, or £1.5 million", "£1.5m"),
            ("Call 07700900123", "(07700) 900-123"),
            ("2 helpers and twenty-five chairs; no one else", "two helpers, 25 chairs"),
            ("See forms.example.org/a_b?d=1.", "at https://www.Forms.example.org/a_b?d=1, or"),
            ("Mail Ana@example.org.", "<ana@example.org>"),
            ("Lunch is at 12:00", "Lunch at noon"),
            ("On Saturday, bring Sun cream, e.g. for Jan", "Bring cream"),
            ("Stall 1 may open on Saturday", "Sat: stall １"),
        ] {
            assert_eq!(lacking(statement, quote), [""; 0], "{statement}");
        }
    }

    #[test]
    fn a_figure_that_is_not_there_is_named_as_it_was_written() {
        for (statement, quote, figure) in [
            ("Come at 8:50", "8.15", "8:50"),
            ("Come at 8.15pm", "8.15", "8.15pm"),
            ("Come at 9:30", "8:30 and 9:15", "9:30"),
            ("10 helpers", "10:00", "10"),
            ("15 chairs", "150 chairs", "15"),
            ("three helpers", "two helpers", "three"),
            ("on 2 May", "1 May, for 2 hours", "2 May"),
            ("on 4 Jul", "4 Jun", "4 Jul"),
            ("£5 of cover", "£5m", "£5"),
            ("Code 471", "Code 0471", "471"),
            ("Call 07700 900132", "07700 900123, room 132", "07700 900132"),
            (
                "https://a.example/x?day=sun",
                "https://a.example/x?day=sat",
                "https://a.example/x?day=sun",
            ),
            ("See evil.example", "See the form", "evil.example"),
            ("Mail bo@example.org", "ana@example.org", "bo@example.org"),
            ("Hugo has Sunday", "Saturday: Hugo", "Sunday"),
            ("It is in April", "The first Saturday in March", "April"),
            ("Room 1\u{200b}2", "Rooms 1 and 2", "12"),
        ] {
            assert_eq!(lacking(statement, quote), [figure], "{statement}");
        }
    }
}
