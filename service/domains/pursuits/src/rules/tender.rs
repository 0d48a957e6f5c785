//! What is known of a tender, as a notice or a spreadsheet can give it.

use carryover_kernel::text::match_key;
use carryover_kernel::{Refusal, Result, Timestamp};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Scope;
use crate::money::Money;

pub const MOST_OPPORTUNITIES: usize = 50_000;
pub const LONGEST_TITLE: usize = 300;
pub const LONGEST_DESCRIPTION: usize = 8000;
/// Of any other text that may run to paragraphs.
pub const LONGEST_DETAIL: usize = 1000;
pub const MOST_HOURS: u32 = 100_000;
pub const MOST_DETAILS: usize = 100;
/// The detail from which most gates come.
pub const CONDITIONS: &str = "Conditions of participation";

/// Whatever else a file says of a tender, by name and in the file's order.
pub type Details = IndexMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tender {
    /// The publisher's `ocid`, or the team's own reference.
    pub reference: Option<String>,
    pub title: String,
    pub buyer: Option<String>,
    pub description: Option<String>,
    pub value: Option<Money>,
    pub deadline: Option<Timestamp>,
    pub status: Status,
    pub effort_hours: Option<u32>,
    /// In percent.
    pub win_chance: Option<u8>,
    /// A notice's address, a file's name, or whatever the owner wrote.
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "Scope::is_empty")]
    pub scope: Scope,
    #[serde(default, skip_serializing_if = "Details::is_empty")]
    pub details: Details,
}

impl Tender {
    /// What a decision rests on. Details may be the team's own notes, and a receipt is passed on.
    pub fn without_details(&self) -> Self {
        Self { details: Details::new(), ..self.clone() }
    }

    /// Only a web address counts: a source is anybody's text.
    pub fn link(&self) -> Option<Url> {
        let address = Url::parse(self.source.as_ref()?).ok();
        address.filter(|address| matches!(address.scheme(), "http" | "https"))
    }

    /// Spacing and capitals are no part of a quotation, and nor is the shape of its marks.
    pub fn says(&self, passage: &str) -> bool {
        let plain = |text: &str| {
            match_key(text)
                .replace(['‘', '’'], "'")
                .replace(['“', '”'], "\"")
                .replace(['–', '—'], "-")
        };
        let lots = self.scope.lots.iter().flat_map(|lot| lot.title.iter().chain(&lot.description));
        let mut texts = [&self.title]
            .into_iter()
            .chain(&self.description)
            .chain(lots)
            .chain(self.details.values());
        let passage = plain(passage);
        texts.any(|text| plain(text).contains(&passage))
    }

    pub fn set_detail(&mut self, name: &str, text: Option<String>) {
        let has_room = self.details.len() < MOST_DETAILS || self.details.contains_key(name);
        match text {
            Some(text) if has_room => drop(self.details.insert(name.to_owned(), text)),
            _ => drop(self.details.shift_remove(name)),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Planned,
    #[default]
    Open,
    Closed,
}

/// Refuses a number of opportunities that is more than a workspace holds.
pub fn check_room(count: usize) -> Result<()> {
    if count <= MOST_OPPORTUNITIES { Ok(()) } else { Err(too_many()) }
}

pub fn too_many() -> Refusal {
    let message = "A workspace holds at most 50,000 opportunities, so nothing was added. \
                   Clear out those that are over, or import fewer.";
    Refusal::limit_reached(MOST_OPPORTUNITIES, message)
}
