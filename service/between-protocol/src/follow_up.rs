//! What may pass between two families once both have said yes. All of it is version 3.

use serde::{Deserialize, Serialize};

use crate::values::present;
use crate::{Timestamp, Words};

#[derive(Clone, Debug, PartialEq)]
pub enum FollowUp {
    /// For the runs that the receiver takes. It replaces any earlier one, and `None` takes that back.
    Handover { card: Option<Handover>, changed: bool },
    /// The runs with these starts are off, and the rest stand.
    Drop(Vec<Timestamp>),
    /// About the run with that start. It was made `at` a time that no retry changes.
    Report { run: Timestamp, at: Timestamp, report: Report },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    /// Only from the family that takes the run.
    Progress(Stage),
    Note(Note),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Collected,
    DroppedOff,
}

pub type Note = Words<280>;

/// What a helper needs in order to do the run. At four bytes a character, it still fits in an offer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Handover {
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub children: Option<Words<80>>,
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub place: Option<Words<140>>,
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub bring_to: Option<Words<140>>,
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub phone: Option<Words<60>>,
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub notes: Option<Words<400>>,
}

impl FollowUp {
    /// With none of a family's own words, for a log that outlives them.
    pub fn redact(&mut self) {
        match self {
            Self::Handover { card: Some(card), .. } => *card = Handover::default(),
            Self::Report { report: Report::Note(text), .. } => *text = Words::withheld(),
            _ => {}
        }
    }
}
