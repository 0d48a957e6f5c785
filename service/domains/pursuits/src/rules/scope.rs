//! What a tender is for, where, in which lots and when.

use carryover_kernel::Timestamp;
use carryover_kernel::text::match_key;
use lazy_regex::{regex, regex_captures};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::money::Money;

pub const MOST_CODES: usize = 30;
pub const MOST_REGIONS: usize = 20;
pub const MOST_LOTS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scope {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cpv: Vec<Cpv>,
    /// As the publisher gives them: names, or codes such as UKJ14.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lots: Vec<Lot>,
    pub dates: Dates,
}

/// An entry of the Common Procurement Vocabulary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cpv {
    pub code: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lot {
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Money>,
}

/// Those beside the deadline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Dates {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub questions_close: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub award: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contract_starts: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contract_ends: Option<Timestamp>,
}

impl Scope {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Keeps the labels of the codes that it has already.
    pub fn set_codes(&mut self, codes: Vec<String>) {
        let known = |code: String| {
            let old = self.cpv.iter().find(|old| old.code == code).cloned();
            old.unwrap_or(Cpv { code, label: None })
        };
        self.cpv = codes.into_iter().map(known).collect();
    }

    pub fn codes_in_words(&self) -> Option<String> {
        joined(self.cpv.iter().map(|cpv| cpv.code.clone()))
    }

    /// As [`Region::all_in`] reads them.
    pub fn regions_listed(&self) -> Option<String> {
        joined(self.regions.iter().cloned())
    }

    pub fn regions_in_words(&self) -> Option<String> {
        joined(self.regions.iter().map(|region| Region::new(region).to_string()))
    }
}

impl Dates {
    pub fn named(&self) -> [(&'static str, Option<Timestamp>); 5] {
        [
            ("publication", self.published),
            ("last day for questions", self.questions_close),
            ("award", self.award),
            ("start of the contract", self.contract_starts),
            ("end of the contract", self.contract_ends),
        ]
    }
}

impl Cpv {
    /// Each code in a text once, without its check digit.
    pub fn codes_in(text: &str) -> Vec<String> {
        distinct(
            regex!(r"\b[0-9]{8}\b").find_iter(text).map(|code| code.as_str().into()),
            MOST_CODES,
        )
    }

    /// The digits that a code shares with all that it covers: 72000000-5 stands for 72.
    pub fn prefix_of(text: &str) -> Option<&str> {
        let (_, prefix) = regex_captures!(r"^([0-9]{2,8}?)0*(?:-[0-9])?\*?$", text.trim())?;
        Some(prefix)
    }
}

impl std::fmt::Display for Cpv {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.code)?;
        self.label.iter().try_for_each(|label| write!(f, " {label}"))
    }
}

/// The United Kingdom's twelve, by the letter that follows UK (or TL) in their codes.
const REGIONS: [(char, &str); 12] = [
    ('c', "North East"),
    ('d', "North West"),
    ('e', "Yorkshire and the Humber"),
    ('f', "East Midlands"),
    ('g', "West Midlands"),
    ('h', "East of England"),
    ('i', "London"),
    ('j', "South East"),
    ('k', "South West"),
    ('l', "Wales"),
    ('m', "Scotland"),
    ('n', "Northern Ireland"),
];

/// Find a Tender gives regions as codes, and Contracts Finder by name.
pub struct Region<'a> {
    text: &'a str,
    /// The codes that it covers, without their country. None for a place that is known only by its name.
    areas: Vec<String>,
}

impl<'a> Region<'a> {
    pub fn new(text: &'a str) -> Self {
        let key: String =
            match_key(text).replace('&', "and").chars().filter(|c| c.is_alphanumeric()).collect();
        let is_named = |name: &str| match_key(name) == key || match_key(name) + "england" == key;
        let areas = match key.as_str() {
            "uk" | "gb" | "unitedkingdom" | "anyregion" | "national" | "nationwide" => {
                vec![String::new()]
            }
            "england" => ('c'..='k').map(String::from).collect(),
            "yorkshire" | "yorkshireandhumber" => vec!["e".into()],
            _ if let Some((_, area)) =
                regex_captures!(r"^(?:uk|tl)([c-n](?:[0-9][0-9a-z]?)?)$", &key) =>
            {
                vec![area.into()]
            }
            _ => REGIONS
                .iter()
                .filter(|(_, name)| is_named(name))
                .map(|(area, _)| area.to_string())
                .collect(),
        };
        Self { text, areas }
    }

    /// The regions in a list with commas between them.
    pub fn all_in(text: &str) -> Vec<String> {
        let names = text.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty());
        distinct(names.map(String::from), MOST_REGIONS)
    }

    pub fn is_known(&self) -> bool {
        !self.areas.is_empty()
    }

    pub fn overlaps(&self, other: &Region) -> bool {
        let nest = |one: &String, other: &String| one.starts_with(other) || other.starts_with(one);
        self.areas.iter().any(|one| other.areas.iter().any(|other| nest(one, other)))
            || match_key(self.text) == match_key(other.text)
    }
}

/// A code is followed by its name.
impl std::fmt::Display for Region<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let is_code = ["UK", "TL"].iter().any(|country| self.text.starts_with(country));
        let area = self.areas.first().filter(|_| is_code);
        match REGIONS.iter().find(|(letter, _)| area.is_some_and(|area| area.starts_with(*letter)))
        {
            Some((_, name)) => write!(f, "{name} ({})", self.text),
            None => f.write_str(self.text),
        }
    }
}

pub fn region_names() -> [&'static str; 12] {
    REGIONS.map(|(_, name)| name)
}

/// The first so many that differ.
pub fn distinct(items: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).take(most).collect()
}

fn joined(items: impl Iterator<Item = String>) -> Option<String> {
    Some(items.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}
