//! One piece of a goal, which the model commits to before it does it.

use carryover_kernel::text::quoted;
use carryover_kernel::{Digest, Id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Check;

pub type PhaseId = Id<Phase>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenPhase {
    pub id: PhaseId,
    pub number: i32,
    pub title: String,
    pub last_checkpoint: Option<String>,
    /// Of the commit that opened it, so that a repeat can be told.
    pub opened_by: Digest,
}

/// A phase in any state, as it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Phase {
    pub id: PhaseId,
    pub number: i32,
    pub title: String,
    pub last_checkpoint: Option<String>,
    pub status: PhaseStatus,
    /// The evidence, or the reason for giving up.
    pub ending: Option<String>,
    /// The last that was run on it, if it is completed.
    pub check: Option<Check>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PhaseStatus {
    Open,
    Completed,
    Abandoned,
}

impl OpenPhase {
    pub fn named(&self) -> String {
        format!("phase {}, {}", self.number, quoted(&self.title))
    }

    pub(super) fn completed(self, evidence: &str) -> Phase {
        Phase { status: PhaseStatus::Completed, ending: Some(evidence.into()), ..self.into() }
    }

    pub(super) fn abandoned(self, reason: &str) -> Phase {
        Phase { status: PhaseStatus::Abandoned, ending: Some(reason.into()), ..self.into() }
    }
}

impl From<OpenPhase> for Phase {
    fn from(OpenPhase { id, number, title, last_checkpoint, .. }: OpenPhase) -> Self {
        Self {
            id,
            number,
            title,
            last_checkpoint,
            status: PhaseStatus::Open,
            ending: None,
            check: None,
        }
    }
}

impl Phase {
    pub fn evidence(&self) -> Option<&str> {
        self.ending.as_deref().filter(|_| self.status == PhaseStatus::Completed)
    }

    pub fn abandon_reason(&self) -> Option<&str> {
        self.ending.as_deref().filter(|_| self.status == PhaseStatus::Abandoned)
    }
}
