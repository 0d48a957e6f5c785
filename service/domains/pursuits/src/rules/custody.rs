//! The custody ledger: every decision, retest and refused attempt, each hashed with the one before.

use carryover_kernel::{Digest, Timestamp};
use chrono::SubsecRound;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::canonical;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Edited,
    Imported,
    Triaged,
    Shortlisted,
    Approved,
    Rejected,
    Issued,
    Ended,
    Retested,
    Refused,
}

/// What is hashed. Its names are plain texts, so that a row that was meddled with can still be read and shown.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct EntryBody {
    pub deed: String,
    pub description: String,
    /// The proposal's, for the steps of a decision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
    pub role: String,
    pub actor: String,
    pub at: Timestamp,
    /// How many times in a row it happened, and when last.
    pub times: i64,
    pub last_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Link {
    pub number: i64,
    #[serde(flatten)]
    pub line: EntryBody,
    pub previous: Digest,
    pub hash: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Head {
    pub entries: i64,
    pub hash: Digest,
}

impl Default for Head {
    fn default() -> Self {
        Self { entries: 0, hash: Digest::of("") }
    }
}

impl EntryBody {
    pub fn new(
        deed: Deed,
        description: String,
        (role, actor): (&str, &str),
        now: Timestamp,
    ) -> Self {
        // Whole seconds, which any database gives back exactly.
        let at = now.trunc_subsecs(0);
        let deed = format!("{deed:?}").to_lowercase();
        let (role, actor) = (role.into(), actor.into());
        Self { deed, description, digest: None, role, actor, at, times: 1, last_at: at }
    }
}

impl Head {
    pub fn append(&mut self, line: EntryBody) -> Link {
        let link = Link::new(self.entries.saturating_add(1), line, self.hash.clone());
        *self = link.head();
        link
    }

    /// Like [`append`](Self::append), but a repeat rewrites the last entry. No receipt holds that
    /// one's hash, and an entry that was altered is left as it is, to be found.
    pub fn append_or_fold(&mut self, line: EntryBody, last: Option<Link>) -> Link {
        let repeats = |last: &Link| {
            let EntryBody { at, times, last_at, .. } = last.line;
            last.is_sound()
                && last.head() == *self
                && last.line == EntryBody { at, times, last_at, ..line.clone() }
        };
        let Some(last) = last.filter(repeats) else { return self.append(line) };
        let folded =
            EntryBody { times: last.line.times.saturating_add(1), last_at: line.at, ..last.line };
        let link = Link::new(last.number, folded, last.previous);
        *self = link.head();
        link
    }

    /// Moves on by one entry, if that is the next and is unaltered.
    pub fn follow(&mut self, link: &Link) -> bool {
        let follows =
            link.is_sound() && link.previous == self.hash && link.number - 1 == self.entries;
        if follows {
            *self = link.head();
        }
        follows
    }
}

impl Link {
    fn new(number: i64, line: EntryBody, previous: Digest) -> Self {
        Self { hash: hash(number, &line, &previous), number, line, previous }
    }

    pub fn is_sound(&self) -> bool {
        self.hash == hash(self.number, &self.line, &self.previous)
    }

    fn head(&self) -> Head {
        Head { entries: self.number, hash: self.hash.clone() }
    }
}

/// Hashes are stored: this must give the same answer in every later release.
fn hash(number: i64, line: &EntryBody, previous: &Digest) -> Digest {
    Digest::of(canonical(&(number, previous, line)))
}
