//! The feeds that a workspace follows, and what it has yet to be told of them.

use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{Timestamp, Zone};
use chrono::{NaiveDate, Timelike};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Tender;

const TOLD_FROM_HOUR: u32 = 8;
const AMENDED_NAMED: usize = 3;
const DROPPED_REMEMBERED: usize = 200;

/// The attribution that the feeds' licence asks for.
pub const CREDIT: &str =
    "Contains public sector information licensed under the Open Government Licence v3.0.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Feed {
    FindATender,
    ContractsFinder,
}

impl Feed {
    pub const ALL: [Self; 2] = [Self::FindATender, Self::ContractsFinder];

    pub fn name(self) -> &'static str {
        match self {
            Self::FindATender => "Find a Tender",
            Self::ContractsFinder => "Contracts Finder",
        }
    }

    pub fn slug(self) -> &'static str {
        match self {
            Self::FindATender => "find_a_tender",
            Self::ContractsFinder => "contracts_finder",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Following {
    /// Each with the number of the last release that was taken from it.
    pub feeds: Vec<(Feed, i64)>,
    pub untold: News,
    told_on: Option<NaiveDate>,
    /// It has been told that a feed is not answering.
    pub is_troubled: bool,
    /// The references of the tenders last deleted, which a feed would otherwise bring again.
    dropped: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct News {
    pub added: usize,
    /// That fit, but for which the workspace had no room.
    pub missed: usize,
    /// Amendments to tenders that are set aside. Nobody is told of those.
    #[serde(skip)]
    pub unremarkable: usize,
    amended: usize,
    amended_titles: Vec<String>,
}

impl Following {
    pub fn follows(&self, feed: Feed) -> bool {
        self.feeds.iter().any(|(each, _)| *each == feed)
    }

    /// Says whether that changed anything.
    pub fn set(&mut self, feed: Feed, is_followed: bool) -> bool {
        if self.follows(feed) == is_followed {
            return false;
        }
        self.feeds.retain(|(each, _)| *each != feed);
        self.feeds.extend(is_followed.then_some((feed, 0)));
        if self.feeds.is_empty() {
            *self = Self::default();
        }
        true
    }

    pub fn note_dropped(&mut self, tender: &Tender) {
        self.dropped.extend(tender.reference.clone().filter(|_| !self.feeds.is_empty()));
        self.dropped.drain(..self.dropped.len().saturating_sub(DROPPED_REMEMBERED));
    }

    pub fn has_dropped(&self, tender: &Tender) -> bool {
        tender.reference.as_ref().is_some_and(|reference| self.dropped.contains(reference))
    }

    /// Has all the releases that are still kept looked at again.
    pub fn rewind(&mut self) {
        self.feeds.iter_mut().for_each(|(_, place)| *place = 0);
    }

    /// At most once a day, from the morning on. The very first news waits only until it is whole.
    pub fn take_news(&mut self, is_caught_up: bool, zone: &Zone, now: Timestamp) -> Option<News> {
        let wall = zone.wall(now);
        let is_due = match self.told_on {
            Some(day) => day < wall.date() && wall.hour() >= TOLD_FROM_HOUR,
            None => is_caught_up,
        };
        (is_due && !self.untold.is_empty()).then(|| {
            self.told_on = Some(wall.date());
            std::mem::take(&mut self.untold)
        })
    }
}

impl News {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_changed_tenders(&self) -> bool {
        self.added + self.amended + self.unremarkable > 0
    }

    pub fn in_brief(&self) -> String {
        format!(
            "Took from the feeds: {} new and {} amended.",
            self.added,
            self.amended + self.unremarkable
        )
    }

    pub fn note_amended(&mut self, title: &str) {
        if self.amended_titles.iter().all(|known| known != title) {
            self.amended += 1;
            self.amended_titles.push(title.into());
            self.amended_titles.truncate(AMENDED_NAMED);
        }
    }

    pub fn absorb(&mut self, later: Self) {
        self.added += later.added;
        self.missed += later.missed;
        self.amended += later.amended - later.amended_titles.len();
        later.amended_titles.iter().for_each(|title| self.note_amended(title));
    }
}

/// Whole sentences.
impl std::fmt::Display for News {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let others = self.amended.saturating_sub(self.amended_titles.len());
        let amended = self.amended_titles.iter().map(|title| quoted(title));
        let amended = listed(amended.chain((others > 0).then(|| format!("{others} more"))));
        let sentences = [
            (self.added, format!("{} arrived.", counted(self.added, "new tender"))),
            (self.amended, format!("Amended: {amended}.")),
            (
                self.missed,
                format!("The workspace is full, so it missed {}.", counted(self.missed, "tender")),
            ),
        ];
        let told: Vec<_> =
            sentences.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
        f.write_str(&told.join(" "))
    }
}
