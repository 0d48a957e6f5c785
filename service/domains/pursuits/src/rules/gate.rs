//! A mandatory test on one piece of evidence, written as a line such as "Turnover at least £2m".

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use carryover_kernel::text::{match_key, one_line};
use carryover_kernel::{Refusal, Result};
use chrono::NaiveDate;
use lazy_regex::regex_replace;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Fact;
use crate::spelling::{Figure, figure};

const MOST_GATES: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gate {
    pub fact: String,
    test: Test,
    /// Empty for a test that compares with the deadline.
    value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Test {
    AtLeast,
    AtMost,
    Equals,
    Includes,
    ValidOnDeadline,
}

/// Each test's usual words come first.
const WORDS: [(&str, Test); 12] = [
    ("at least", Test::AtLeast),
    ("at most", Test::AtMost),
    ("equals", Test::Equals),
    ("includes", Test::Includes),
    ("valid on the deadline", Test::ValidOnDeadline),
    ("valid on deadline", Test::ValidOnDeadline),
    ("include", Test::Includes),
    (">=", Test::AtLeast),
    ("≥", Test::AtLeast),
    ("<=", Test::AtMost),
    ("≤", Test::AtMost),
    ("=", Test::Equals),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Pass,
    Fail,
    Unknown,
}

/// A gate's result, with the evidence that it rests on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub gate: Gate,
    pub result: Outcome,
    /// Why, where the evidence does not speak for itself.
    pub note: Option<String>,
    pub evidence: Option<Fact>,
}

/// As much of a result as does not depend on the deadline, so that tenders can share it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    Holds(bool),
    Unknown(&'static str),
    ValidUntil(NaiveDate),
}

impl Gate {
    /// Reads the lines of the input field `gates`.
    pub fn list<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<Vec<Self>> {
        let mut gates = Vec::new();
        for (index, line) in lines.into_iter().enumerate() {
            let gate = Self::read(line)
                .map_err(|problem| Refusal::invalid(&format!("gates[{index}]"), problem))?;
            if !gates.contains(&gate) {
                gates.push(gate);
            }
            if gates.len() > MOST_GATES {
                let message = format!("An opportunity has at most {MOST_GATES} gates.");
                return Err(Refusal::limit_reached(MOST_GATES, message));
            }
        }
        Ok(gates)
    }

    pub fn read(line: &str) -> Result<Self, String> {
        const FORM: &str = "must name a fact, then “at least”, “at most”, “equals” or “includes” \
                            and a value, or else “valid on the deadline”";
        let line = format!("{} ", one_line(line));
        let lower = line.to_ascii_lowercase();
        let found = WORDS.iter().filter_map(|(words, test)| {
            lower.find(&format!(" {words} ")).map(|at| (at, at + words.len() + 2, *test))
        });
        let (start, end, test) = found.min_by_key(|(at, ..)| *at).ok_or(FORM)?;
        let (mut fact, value) = line.get(..start).zip(line.get(end..)).ok_or(FORM)?;
        let linking = [" is", " must be", " must", " of", ":", " "];
        // All of them, so that a gate reads back as it is shown.
        while let Some(shorter) = linking.iter().find_map(|word| fact.strip_suffix(word)) {
            fact = shorter;
        }
        let value = value.trim();
        if fact.is_empty() || items(value).next().is_none() != (test == Test::ValidOnDeadline) {
            return Err(FORM.into());
        }
        if matches!(test, Test::AtLeast | Test::AtMost) {
            figure(value).map_err(|problem| format!("has a number that {problem}"))?;
        }
        Ok(Self { fact: fact.into(), test, value: value.into() })
    }

    pub(super) fn find(&self, fact: Option<&Fact>, today: NaiveDate) -> Finding {
        let Some(fact) = fact else { return Finding::Unknown("No evidence has that name.") };
        match (self.test, fact.expires_on) {
            (Test::ValidOnDeadline, Some(last_day)) => Finding::ValidUntil(last_day),
            (Test::ValidOnDeadline, None) => Finding::Unknown("The evidence has no expiry date."),
            (_, Some(last_day)) if last_day < today => {
                Finding::Unknown("The evidence has expired.")
            }
            (Test::AtLeast, _) => self.compare(fact, Ordering::is_ge),
            (Test::AtMost, _) => self.compare(fact, Ordering::is_le),
            (Test::Equals, _) if match_key(&fact.value) == match_key(&self.value) => {
                Finding::Holds(true)
            }
            (Test::Equals, _) if figure(&self.value).is_ok() => self.compare(fact, Ordering::is_eq),
            (Test::Equals, _) => Finding::Holds(false),
            (Test::Includes, _) => self.look_through(fact),
        }
    }

    fn compare(&self, fact: &Fact, holds: fn(Ordering) -> bool) -> Finding {
        let (Ok(shown), Ok(needed)) = (figure(&fact.value), figure(&self.value)) else {
            return Finding::Unknown("The evidence is not a number that can be read for sure.");
        };
        let measure = |figure: &Figure| figure.currency.map(String::from).or(figure.unit.clone());
        match measure(&shown).zip(measure(&needed)) {
            Some((one, other)) if one != other => {
                Finding::Unknown("The evidence is in another currency or unit.")
            }
            _ => Finding::Holds(holds(shown.amount.cmp(&needed.amount))),
        }
    }

    /// "ISO 27001 (pending)" mentions ISO 27001, and is no proof of it.
    fn look_through(&self, fact: &Fact) -> Finding {
        let spellings = |item| [match_key(item), match_key(&as_standard(item))];
        let held: Vec<String> = items(&fact.value).flat_map(spellings).collect();
        let has = |item: &str| held.contains(&match_key(item));
        // As a whole first, since "Health and Safety" may be one item.
        let has_all = |item: &str| has(item) || item.split(" and ").all(has);
        let is_met = |item: &&str| has(item) || item.split(" or ").any(has_all);
        let wanted = self.value.to_lowercase();
        let missing: Vec<&str> = items(&wanted).filter(|item| !is_met(item)).collect();
        let is_mentioned = |item: &&str| held.iter().any(|each| each.contains(&match_key(item)));
        match missing.as_slice() {
            [] => Finding::Holds(true),
            _ if missing.iter().all(is_mentioned) => {
                Finding::Unknown("The evidence mentions it, but not as an item between commas.")
            }
            _ => Finding::Holds(false),
        }
    }
}

/// "BS EN ISO/IEC 27001:2022" is ISO 27001, whichever edition it is and whoever adopted it.
fn as_standard(item: &str) -> Cow<'_, str> {
    regex_replace!(
        r"(?i)^(?:BS\s*)?(?:EN\s*)?ISO(?:\s*/\s*IEC)?\s*([0-9-]+)(?:\s*:\s*[0-9]{4})?$",
        item,
        "ISO $1"
    )
}

/// The commas in "£5,000,000" part nothing.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let is_in_number = |at: usize| {
        let (before, after) = list.split_at(at);
        let digits_after = after.bytes().skip(1).take_while(u8::is_ascii_digit).count();
        after.starts_with(',')
            && before.ends_with(|c: char| c.is_ascii_digit())
            && digits_after == 3
    };
    let marks = list.match_indices([',', ';', '\n']).map(|(at, _)| at);
    let ends = marks.filter(move |at| !is_in_number(*at)).chain([list.len()]);
    let pieces = ends.scan(0, |start, end| list.get(std::mem::replace(start, end + 1)..end));
    pieces.map(str::trim).filter(|item| !item.is_empty())
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = WORDS.iter().find(|(_, test)| *test == self.test).map_or("", |each| each.0);
        f.write_str(format!("{} {words} {}", self.fact, self.value).trim_end())
    }
}

impl Finding {
    pub(super) fn on(self, deadline: Option<NaiveDate>) -> (Outcome, Option<&'static str>) {
        match (self, deadline) {
            (Self::Holds(true), _) => (Outcome::Pass, None),
            (Self::Holds(false), _) => (Outcome::Fail, None),
            (Self::Unknown(why), _) => (Outcome::Unknown, Some(why)),
            (Self::ValidUntil(_), None) => (Outcome::Unknown, Some("The tender has no deadline.")),
            (Self::ValidUntil(last_day), Some(day)) if day <= last_day => (Outcome::Pass, None),
            (Self::ValidUntil(_), Some(_)) => {
                (Outcome::Fail, Some("The evidence expires before the deadline."))
            }
        }
    }
}

impl Check {
    pub fn passes(&self) -> bool {
        self.result == Outcome::Pass
    }
}
