//! A source: one of the organiser's notes, in numbered versions.

use carryover_kernel::text::{self, match_key};
use carryover_kernel::{Digest, Refusal, Result};
use deunicode::deunicode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Choices;

pub const LONGEST_TEXT: usize = 100_000;
const MAX_SOURCES: usize = 200;
/// With labels at their longest, this many still fit twice in one replayed result.
const MAX_LABELS: usize = 40;

pub type Version = i32;

/// Made from the first title, since people read it in every citation.
#[derive(
    Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(transparent)]
#[schemars(description = "", extend("pattern" = "^[a-z0-9-]+$"))]
pub struct SourceId(#[schemars(length(max = 100))] pub String);

impl SourceId {
    /// `taken` is every id that the workspace has.
    pub fn new(title: &str, taken: &[Self]) -> Result<Self> {
        if taken.len() >= MAX_SOURCES {
            let message =
                format!("A workspace holds {MAX_SOURCES} sources. Delete one to make room.");
            return Err(Refusal::limit_reached(MAX_SOURCES, message));
        }
        let plain: String = title.chars().filter(|c| c.is_ascii() || c.is_alphanumeric()).collect();
        let plain = deunicode(&plain).replace('\'', "");
        let words: Vec<_> = plain
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stem: String = words.join("-").to_lowercase().chars().take(32).collect();
        let stem = if stem.is_empty() { "source" } else { stem.trim_end_matches('-') };

        let mut id = Self(stem.to_owned());
        let mut number = 1;
        while taken.contains(&id) {
            number += 1;
            id = Self(format!("{stem}-{number}"));
        }
        Ok(id)
    }
}

impl std::fmt::Display for SourceId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub id: SourceId,
    pub version: Version,
    pub content: Content,
    /// Of the text alone, as UTF-8.
    pub hash: Digest,
    pub sample: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    pub title: String,
    pub text: String,
    pub required_labels: Vec<String>,
    /// The text goes into a draft exactly as it is typed, as one laid out with spaces should.
    pub verbatim: bool,
    pub choices: Choices,
}

impl Source {
    pub fn first(id: SourceId, content: Content, sample: bool) -> Result<Self> {
        let content = content.tidied()?;
        Ok(Self { id, version: 1, hash: Digest::of(&content.text), content, sample })
    }

    /// The next version, or `None` if `content` is what the source says already.
    pub fn edited(&self, expected: Version, content: Content) -> Result<Option<Self>> {
        let next = Self::first(self.id.clone(), content, self.sample)?;
        self.check_version(expected)?;
        let is_change = !next.content.says_the_same_as(&self.content);
        Ok(is_change.then(|| Self { version: self.version.saturating_add(1), ..next }))
    }

    /// `users` is how many briefings use it, whose citations must keep opening.
    pub fn check_deletable(&self, expected: Version, users: usize) -> Result<()> {
        self.check_version(expected)?;
        if users == 0 {
            return Ok(());
        }
        let message = format!(
            "This source is used by {}. Take it out of them, or delete them, first.",
            text::counted(users, "briefing")
        );
        Err(Refusal::conflict("source_in_use", message))
    }

    pub fn check_version(&self, expected: Version) -> Result<()> {
        if expected != self.version {
            let message = "This source changed in the meantime, so nothing was saved. \
                           Check what it says now, then try again.";
            return Err(Refusal::conflict("stale_source", message)
                .advising("read_workshop with source_id gives the current text.")
                .with("current_version", self.version));
        }
        Ok(())
    }
}

impl Content {
    /// Each label once, without the colon that people tend to type after it.
    fn tidied(mut self) -> Result<Self> {
        if self.required_labels.len() > MAX_LABELS {
            return Err(Refusal::limit_reached(
                MAX_LABELS,
                format!("A source can require {MAX_LABELS} labels."),
            ));
        }
        let mut labels: Vec<String> = Vec::new();
        for (index, given) in self.required_labels.iter().enumerate() {
            let label = text::one_line(given.trim_end_matches(':'));
            if label.contains([':', '：']) || !label.contains(char::is_alphabetic) {
                let problem = "must be a label's name, with a letter in it and no colon";
                return Err(Refusal::invalid(&format!("required_labels[{index}]"), problem));
            }
            if !labels.iter().any(|earlier| match_key(earlier) == match_key(&label)) {
                labels.push(label);
            }
        }
        self.required_labels = labels;
        Ok(self)
    }

    /// A browser rewrites line ends, and that alone must not outdate anyone's work.
    fn says_the_same_as(&self, other: &Self) -> bool {
        (&self.title, &self.required_labels, self.verbatim, &self.choices)
            == (&other.title, &other.required_labels, other.verbatim, &other.choices)
            && text::lines(&self.text).eq(text::lines(&other.text))
    }
}
