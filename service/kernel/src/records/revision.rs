//! Optimistic concurrency: a change names the revision that its caller last saw.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Refusal;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    sqlx::Type,
)]
#[serde(transparent)]
#[sqlx(transparent)]
pub struct Revision(#[schemars(range(min = 0))] i64);

impl Revision {
    pub const FIRST: Self = Self(1);

    #[must_use]
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The refusal for a caller who expected another revision than this, the current one.
    pub fn stale(self, noun: &str) -> Refusal {
        let message = format!(
            "This {noun} changed in the meantime, so nothing was saved. \
             Check how it stands now, then try again."
        );
        Refusal::conflict("stale_revision", message)
            .advising("If the change still applies, send current_revision as expected_revision.")
            .with("current_revision", self)
    }
}

impl Default for Revision {
    fn default() -> Self {
        Self::FIRST
    }
}

impl std::fmt::Display for Revision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
