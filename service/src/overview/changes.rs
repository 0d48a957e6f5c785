//! What has happened since someone last looked.

use carryover_kernel::history::Entry;
use carryover_kernel::paging::{Budget, Paging};
use carryover_kernel::text::{clipped, counted};
use carryover_kernel::{Result, Timestamp, Tx};
use schemars::JsonSchema;
use serde::Serialize;

use super::activity::Feed;
use crate::domains::Domain;

/// Only so many of the latest are looked at.
const MOST_READ: u16 = 100;
/// About a third of `where_was_i`.
const BYTES: usize = 2_600;

#[derive(Serialize, JsonSchema)]
pub struct Change {
    at: Timestamp,
    /// The record that changed, if it was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    description: String,
    by: String,
}

pub struct Changes {
    pub latest: Vec<Change>,
    count: usize,
    /// Whether there are older ones that were not looked at.
    goes_on: bool,
}

impl Changes {
    /// With `only`, just the changes to those domains' records.
    pub async fn since(
        tx: &mut Tx,
        since: Timestamp,
        only: Option<&[&'static Domain]>,
    ) -> Result<Self> {
        let feed = Feed::read(tx, &Paging { limit: Some(MOST_READ), cursor: None }).await?;
        let change = |entry: &Entry| {
            let subject = feed.subject_of(entry);
            let is_among = |only: &[&Domain]| {
                subject.is_some_and(|(domain, _)| only.iter().any(|it| it.name == domain.name))
            };
            only.is_none_or(is_among).then(|| Change {
                at: entry.at,
                title: subject.map(|(_, subject)| clipped(&subject.title, 70)),
                description: clipped(entry.parts().0, 150),
                by: entry.actor.name.clone(),
            })
        };
        let mut latest: Vec<_> =
            feed.entries.iter().take_while(|entry| entry.at > since).filter_map(change).collect();
        let goes_on =
            feed.older.is_some() && feed.entries.last().is_some_and(|oldest| oldest.at > since);
        let count = latest.len();
        Budget::of(BYTES).fit(&mut latest, usize::MAX);
        Ok(Self { latest, count, goes_on })
    }

    pub fn summary(&self) -> String {
        let at_least = if self.goes_on { "at least " } else { "" };
        let cut = if self.latest.len() < self.count { "; only the latest are listed" } else { "" };
        format!(
            "Since then there {} {at_least}{}{cut}.",
            if self.count == 1 { "has been" } else { "have been" },
            counted(self.count, "change")
        )
    }
}
