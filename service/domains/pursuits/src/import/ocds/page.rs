//! One page of a feed, taken apart into its releases.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::super::{clean, notice};
use super::json::Envelope;
use super::lenient::{Field, List, Scalar, without_leading_zeros};

pub struct Page {
    /// Each as JSON, after the key of the tender that it is about.
    pub releases: Vec<(String, String)>,
    /// With those that name no tender.
    pub count: usize,
    pub next: Option<String>,
}

#[derive(Deserialize)]
struct Package<'a> {
    #[serde(borrow)]
    releases: Option<List<&'a RawValue>>,
    publisher: Option<IgnoredAny>,
    #[serde(default)]
    links: Field<Links>,
}

#[derive(Deserialize)]
struct Links {
    next: Option<Scalar>,
}

impl Page {
    /// `None` for anything but a release package. An error in JSON must not pass for an empty one.
    pub fn read(text: &str) -> Option<Self> {
        let text = without_leading_zeros(text);
        let Package { releases, publisher, links } = serde_json::from_str(&text).ok()?;
        let List(releases) = releases.or(publisher.map(|_| List::default()))?;
        let keyed = |json: &&RawValue| {
            let Envelope { ocid, .. } = serde_json::from_str(json.get()).ok()?;
            Some((notice::key(Some(&clean::line(ocid.text()?)?), "", None), json.get().to_owned()))
        };
        let next =
            links.given().and_then(|links| links.next.as_deref()).filter(|next| !next.is_empty());
        Some(Self {
            releases: releases.iter().filter_map(keyed).collect(),
            count: releases.len(),
            next: next.map(String::from),
        })
    }
}
