//! A source as it is read: its blocks in order, each of which goes out or is hidden.

use carryover_kernel::Digest;
use carryover_kernel::document::{self, Block};
use carryover_kernel::text::one_line;
use serde::{Deserialize, Serialize};

use super::Content;
use super::extraction::{self, Findings};
use super::hiding::{self, Caution, Hidden};

pub struct Note {
    pub passages: Vec<Passage>,
    pub findings: Findings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub block: Block,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<Hidden>,
    /// Of one that goes out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caution: Option<Caution>,
    /// Its label, if a draft is to set it out as a fact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

impl Note {
    pub fn read(content: &Content) -> Self {
        let mut passages = hiding::judge(document::blocks(&content.text), &content.choices);
        let findings = extraction::extract(&mut passages, &content.required_labels);
        Self { passages, findings }
    }
}

impl Passage {
    pub fn new(block: Block, hidden: Option<Hidden>) -> Self {
        Self { block, hidden, caution: None, label: None }
    }

    pub fn is_shown(&self) -> bool {
        self.hidden.is_none()
    }

    /// On one line, with its number. Two blocks that say the same are hidden and shown together.
    pub fn text(&self) -> String {
        one_line(&format!("{} {}", self.block.number().unwrap_or_default(), self.block.text()))
    }

    /// Stands for its text in a page's buttons.
    pub fn id(&self) -> String {
        format!("block-{:.12}", Digest::of(self.text()).to_string())
    }
}
