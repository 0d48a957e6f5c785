//! A list's filter and order. They are in the page's address, so they outlast a form, a reload and Back.

use askama::Template;
use carryover_kernel::paging::{Cursor, Paging};
use carryover_kernel::{Kind, Refusal, Result, Tx};
use carryover_view::{Form, Visit};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::finding::{Filter, Sort};
use crate::rules::{Judge, Place, region_names};

const FIELDS: [&str; 5] = ["query", "cpv", "region", "state", "new_since"];

const SORTS: [(&str, &str); 4] = [
    ("best", "Best first"),
    ("deadline", "Soonest deadline"),
    ("value", "Largest value"),
    ("newest", "Newest"),
];

/// Draws as its own form.
#[derive(Template)]
#[template(path = "filter.html")]
pub struct Filtering<'a> {
    visit: &'a Visit,
    /// Their values and labels. The first is the usual one.
    states: &'static [(&'static str, &'static str)],
    problem: Option<String>,
}

impl askama::filters::HtmlSafe for Filtering<'_> {}

pub struct Listing {
    pub matching: Vec<Place>,
    pub shown: Vec<Place>,
    pub more: Option<Cursor>,
}

impl<'a> Filtering<'a> {
    pub fn new(visit: &'a Visit, states: &'static [(&'static str, &'static str)]) -> Self {
        Self { visit, states, problem: None }
    }

    /// A filter that cannot be read finds nothing, and says why.
    pub async fn list(&mut self, tx: &mut Tx, judge: &Judge, paging: Paging) -> Result<Listing> {
        let found = async {
            self.read::<Filter>(self.arguments().collect())?.apply(tx, judge, |_| true).await
        }
        .await;
        let matching = match found {
            Err(refusal) if refusal.kind == Kind::Invalid => {
                self.problem = Some(refusal.message);
                Vec::new()
            }
            found => found?,
        };
        let sort: Sort = self.read(self.value("sort").into()).unwrap_or_default();
        let rest = sort.after(paging.position()?, matching.clone());
        let (shown, more) = paging.by_count(rest, |place| sort.position(place));
        Ok(Listing { matching, shown, more })
    }

    pub fn value(&self, name: &str) -> &str {
        match (self.visit.parameter(name), self.states.first()) {
            ("", Some((usual, _))) if name == "state" => usual,
            (given, _) => given,
        }
    }

    pub fn is_narrowed(&self) -> bool {
        FIELDS.iter().any(|name| self.differs(name))
    }

    /// So that the form acts on just what is listed.
    pub fn narrowing<'f>(&self, form: Form<'f>) -> Form<'f> {
        self.arguments().fold(form, |form, (name, value)| form.with(name, value))
    }

    pub fn next_page(&self, cursor: &Cursor) -> String {
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.arguments()).append_pair("sort", self.value("sort"));
        format!("?{}", query.append_pair("cursor", &cursor.0).finish())
    }

    fn is_unfolded(&self) -> bool {
        FIELDS.iter().skip(1).any(|name| self.differs(name))
            || !["", "best"].contains(&self.value("sort"))
    }

    fn differs(&self, name: &str) -> bool {
        let usual = self.states.first().filter(|_| name == "state").map_or("", |(usual, _)| usual);
        self.value(name) != usual
    }

    fn arguments(&self) -> impl Iterator<Item = (&'static str, &str)> {
        FIELDS
            .into_iter()
            .map(|name| (name, self.value(name)))
            .filter(|(_, value)| !value.is_empty())
    }

    fn read<T: DeserializeOwned>(&self, given: Value) -> Result<T> {
        serde_json::from_value(given)
            .map_err(|error| Refusal::unreadable(format!("The filter cannot be read: {error}.")))
    }
}
