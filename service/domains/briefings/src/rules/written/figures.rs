//! The numbers, times, dates, phone numbers and addresses in a text, however they are spelled.

use std::sync::LazyLock;

use lazy_regex::{Captures, Regex, regex, regex_captures, regex_is_match, regex_replace_all};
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
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh \
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// What a figure is, however it is spelled.
#[derive(Default)]
pub struct Sense {
    pub key: String,
    /// What else a statement may say on the strength of it, such as "4" for "4 May".
    parts: Vec<String>,
    /// What else in a quotation bears it out, such as "7.30pm" for "7.30".
    pub readings: Vec<String>,
}

pub struct Figure {
    pub written: String,
    pub sense: Sense,
    pub force: Force,
}

#[derive(PartialEq)]
pub enum Force {
    /// It must be in the quotations.
    Claim,
    /// A weekday or a month by itself, which may be known from elsewhere. It must be in the
    /// quotations only if they name another of its kind.
    Name(&'static str),
    /// It is a figure in a quotation, and may be a mere word in a statement.
    Doubtful,
}

impl Sense {
    fn of(key: impl Into<String>) -> Self {
        Self { key: key.into(), ..Self::default() }
    }

    fn granting(mut self, parts: impl IntoIterator<Item = String>) -> Self {
        self.parts.extend(parts);
        self
    }

    pub fn grants(self) -> impl Iterator<Item = String> {
        self.parts.into_iter().chain([self.key])
    }
}

/// Takes each kind out of the text in turn, so that a date's digits are not read again as numbers.
struct Sieve {
    rest: String,
    found: Vec<Figure>,
}

impl Sieve {
    /// `read` is handed the pattern's groups, and gives nothing if the match is no such figure.
    fn take<const GROUPS: usize>(
        &mut self,
        pattern: &Regex,
        read: impl Fn([&str; GROUPS]) -> Option<Sense>,
    ) {
        let taken = pattern.replace_all(&self.rest, |captures: &Captures| {
            let group = |index: usize| captures.get(index).map_or("", |it| it.as_str());
            let written = group(0).to_owned();
            let Some(sense) = read(std::array::from_fn(|at| group(at + 1))) else { return written };
            let is_pronoun = written.eq_ignore_ascii_case("one");
            let force = if is_pronoun { Force::Doubtful } else { Force::Claim };
            self.found.push(Figure { written, sense, force });
            "\0".into()
        });
        self.rest = taken.into_owned();
    }

    fn addresses(&mut self) {
        self.take(regex!(r"([\w.+-]+@[\w-]+(?:\.[\w-]+)+)"), |[it]| {
            Some(Sense::of(it.to_lowercase()))
        });
        self.take(
            regex!(r#"(?i)\b(?:[a-z]+://(?:www\.)?|www\.)([^\s<>"]*[^\s<>".,;:!?)\]'’”])"#),
            link,
        );
        self.take(
            regex!(r#"\b((?:[\w-]+\.)*[\w-]*\p{L}[\w-]\.[a-z]{2,}\b(?:/(?:[^\s<>"]*[^\s<>".,;:!?)\]'’”])?)?)"#),
            link,
        );
    }

    /// What would otherwise pass for a time.
    fn dotted_dates_and_prices(&mut self) {
        self.take(regex!(r"\b(\d{4})-(\d\d)-(\d\d)"), |[year, month, day]| {
            Some(date(day, month.parse().ok()?)?.granting([number(year)]))
        });
        self.take(regex!(r"\b(\d+(?:\.\d+){2,})"), sequence);
        self.take(
            regex!(r"(?i)\p{Sc} ?(\d+(?:[.,]\d+)*)((?:k|m|bn| thousand| million| billion)\b)?"),
            amount,
        );
    }

    fn times(&mut self) {
        // The first hour of "9-11am" is in the morning too, and so is that of "11-1pm".
        let spelled_out = regex_replace_all!(
            r"(?i)\b(\d{1,2})([:.]\d\d)?([-–]| to )(\d{1,2})((?:[:.]\d\d)? ?([ap])\.?m\b)",
            &self.rest,
            |_, from: &str, minutes, dash, to: &str, end, half: &str| {
                let on_dial = |hour: &str| hour.parse::<u8>().unwrap_or_default() % 12;
                let is_pm = half.eq_ignore_ascii_case("p") != (on_dial(from) > on_dial(to));
                format!("{from}{minutes}{}m{dash}{to}{end}", if is_pm { 'p' } else { 'a' })
            }
        );
        self.rest = spelled_out.into_owned();
        self.take(regex!(r"(?i)\b(\d{1,2})(?:([:.])(\d\d))? ?([ap])\.?m\b"), time);
        self.take(regex!(r"\b(\d{1,2})([:.h])(\d\d)(?:h|hrs)?\b"), time);
        self.take(regex!(r"(?i)\b(\d{1,2}) ?(?:uhr|o['’]clock)\b"), time);
        self.take(regex!(r"(?i)\b(?:12 ?)?(?:noon|midday)\b"), |[]| Some(Sense::of("12:00")));
        self.take(regex!(r"(?i)\b(?:12 ?)?midnight\b"), |[]| Some(Sense::of("0:00")));
    }

    fn dates(&mut self) {
        static PATTERNS: LazyLock<Option<[Regex; 4]>> = LazyLock::new(|| {
            const DAY: &str = r"(\d{1,2})(?:st|nd|rd|th)?";
            let compiled = |pattern: String| Regex::new(&pattern).ok();
            Some([
                compiled(format!(
                    r"\b{DAY}([-–]| to | and | & )(\d{{1,2}}(?:st|nd|rd|th)? (?:of )?{MONTH})\b"
                ))?,
                compiled(format!(r"\b{DAY}\.? ?(?:of )?{MONTH}\b"))?,
                compiled(format!(r"\b{MONTH}\.? (?:the )?{DAY}\b"))?,
                compiled(format!(r"\b(?i:(?:(twenty|thirty)[- ])?([a-z]+)) of {MONTH}\b"))?,
            ])
        });
        self.take(regex!(r"\b(\d+(?:[/⁄]\d+)+)"), sequence);
        let Some([range, day_first, month_first, spelled]) = &*PATTERNS else { return };
        self.rest = range.replace_all(&self.rest, "$1 $4$2$3").into_owned();
        self.take(day_first, |[day, month]| date(day, month_of(month)?));
        self.take(month_first, |[month, day]| date(day, month_of(month)?));
        self.take(spelled, |[tens, units, month]| {
            let day = ten(tens).unwrap_or(0) + place_among(ORDINALS, units)?;
            date(&day.to_string(), month_of(month)?)
        });
    }

    fn numbers(&mut self) {
        self.take(regex!(r"(\+?\(?\d(?:(?:[ -]|\) ?| ?\(\d{1,4}\) ?)?\d){6,})"), phone);
        self.take(regex!(r"(?i)(\d+(?:[.,]\d+)*)((?:k| thousand| million| billion)\b)?"), amount);
        self.take(
            regex!(r"(?i)\b([a-z]+) (dozen|hundred|thousand|million)\b"),
            |[count, scale]| {
                let scales =
                    [("dozen", 12), ("hundred", 100), ("thousand", 1_000), ("million", 1_000_000)];
                let (_, scale) =
                    scales.iter().find(|(word, _)| word.eq_ignore_ascii_case(scale))?;
                let count = place_among(UNITS, count).or(ten(count)).unwrap_or(1);
                Some(Sense::of((count * scale).to_string()))
            },
        );
        self.take(regex!(r"(?i)\b([a-z]+ty)[- ]([a-z]+)\b"), |[tens, units]| {
            Some(Sense::of(
                (ten(tens)? + place_among(UNITS, units).filter(|it| *it < 10)?).to_string(),
            ))
        });
        self.take(regex!(r"(?i)\b([a-z]{3,9})\b"), |[word]| {
            Some(Sense::of(place_among(UNITS, word).or(ten(word))?.to_string()))
        });
    }
}

pub fn of(text: &str) -> Vec<Figure> {
    let text: String = regex!(r"\p{Cf}").replace_all(text, "").nfkc().collect();
    let mut sieve = Sieve { found: names(&text).collect(), rest: text };
    sieve.addresses();
    sieve.dotted_dates_and_prices();
    sieve.times();
    sieve.dates();
    sieve.numbers();
    sieve.found
}

/// Weekdays and months.
pub fn names(text: &str) -> impl Iterator<Item = Figure> {
    let days = regex!(
        r"\b(?:(?i:(?:mon|tues|wednes|thurs|fri|satur|sun)days?)|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)\b"
    );
    let months = regex!(
        r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
    );
    [("weekday", days), ("month", months)].into_iter().flat_map(move |(kind, pattern)| {
        pattern.find_iter(text).map(move |name| {
            // A short one may be a mere word, as in "Sun cream", or someone called Jan.
            let before = text.get(..name.start()).unwrap_or_default();
            let is_meant = name.len() > 3
                || ["in ", "In ", "on ", "On "].iter().any(|it| before.ends_with(it));
            Figure {
                written: name.as_str().into(),
                sense: Sense::of(format!("{kind} {:.3}", name.as_str().to_lowercase()))
                    .granting([kind.into()]),
                force: if is_meant { Force::Name(kind) } else { Force::Doubtful },
            }
        })
    })
}

fn link([address]: [&str; 1]) -> Option<Sense> {
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    Some(Sense::of(format!("{}/{}", host.to_lowercase(), path.trim_end_matches('/'))))
}

fn month_of(name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    MONTHS.iter().position(|starts| starts.iter().any(|it| name.starts_with(it))).map(|at| at + 1)
}

fn date(day: &str, month: usize) -> Option<Sense> {
    let name = MONTHS.get(month.checked_sub(1)?)?.first()?;
    Some(
        Sense::of(format!("{} {name}", number(day)))
            .granting([number(day), format!("month {name}")]),
    )
}

fn time([hour, separator, minutes, half]: [&str; 4]) -> Option<Sense> {
    let on_dial = hour.parse::<u8>().ok()?;
    let at = |hour| format!("{hour}:{minutes:0>2}");
    let [afternoon, bare] = ["pm", "bare"].map(|kind| format!("{} {kind}", at(on_dial)));
    let sense = match &*half.to_lowercase() {
        "a" => Sense::of(at(on_dial % 12)),
        "p" => {
            // Nobody who writes "3.30" means the night.
            let readings = Vec::from_iter((1..=6).contains(&on_dial).then_some(bare));
            Sense { readings, ..Sense::of(at(on_dial % 12 + 12)).granting([afternoon]) }
        }
        _ => {
            // "1.50" may as well be a price or a length.
            let decimal =
                (separator == "." && minutes != "00").then(|| format!("{on_dial}.{minutes}"));
            let readings = decimal.iter().cloned().chain([afternoon]).collect();
            let parts = decimal.into_iter().chain((!hour.starts_with('0')).then_some(bare));
            Sense { readings, ..Sense::of(at(on_dial)).granting(parts) }
        }
    };
    Some(sense.granting(minutes.is_empty().then(|| number(hour))))
}

/// Such as 16/1/2027. It gives a date only if that can be read in just one way, as 4/1 cannot.
fn sequence([text]: [&str; 1]) -> Option<Sense> {
    let groups: Vec<_> = text.split(['.', '/', '⁄']).map(number).collect();
    let day = match groups
        .iter()
        .take(2)
        .map(|it| it.parse().ok())
        .collect::<Option<Vec<usize>>>()
        .as_deref()
    {
        Some(&[day, month] | &[month, day]) if month <= 12 && (day > 12 || day == month) => {
            date(&day.to_string(), month)
        }
        _ => None,
    };
    let sense = Sense::of(groups.join("/")).granting(day.into_iter().flat_map(Sense::grants));
    Some(sense.granting(groups.into_iter().filter(|it| it.len() == 4)))
}

/// It may also be a range, or several numbers in a row.
fn phone([text]: [&str; 1]) -> Option<Sense> {
    let groups: Vec<_> = regex!(r"\d+").find_iter(text).map(|it| it.as_str()).collect();
    Some(Sense::of(groups.concat()).granting(groups.into_iter().map(number)))
}

fn amount([digits, scale]: [&str; 2]) -> Option<Sense> {
    let zeros = match &*scale.trim().to_lowercase() {
        "k" | "thousand" => 3,
        "m" | "million" => 6,
        "bn" | "billion" => 9,
        _ => 0,
    };
    let digits = number(digits);
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    Some(Sense::of(if fraction.len() <= zeros {
        format!("{whole}{fraction:0<zeros$}")
    } else {
        digits.clone()
    }))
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

/// From 1.
fn place_among(words: &str, word: &str) -> Option<usize> {
    words.split(' ').position(|each| each.eq_ignore_ascii_case(word)).map(|at| at + 1)
}

fn ten(word: &str) -> Option<usize> {
    place_among(TENS, word).map(|place| 10 + 10 * place)
}
