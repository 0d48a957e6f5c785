//! Reads opportunities from OCDS or a spreadsheet, and merges them into what is already known.
//!
//! Nothing here touches the database: a file is read whole, or not at all.

mod clean;
mod notice;
mod ocds;
mod plan;
mod sheet;

use std::collections::HashMap;
use std::sync::Arc;

use carryover_kernel::{Digest, Zone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::notice::UNTITLED;
pub use self::notice::{Notice, key_of};
pub use self::ocds::{Gathered, Page, Stamps};
pub use self::plan::{Kept, Plan, Preview, Report};
pub use self::sheet::{CODES, Columns, Field, Layout, NO_COLUMN, REGIONS, VERDICTS};
use super::spelling::{DateOrder, DecimalMark};
use crate::money::Currency;

pub const LARGEST_FILE: usize = 20 * 1024 * 1024;

/// Shared, so that storing it takes no copy of its own.
#[derive(Clone)]
pub enum Contents {
    /// OCDS or CSV.
    Text(Arc<String>),
    Workbook(Arc<Vec<u8>>),
}

impl Contents {
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Workbook(bytes) => bytes,
        }
    }

    pub fn read(&self, context: &Context) -> Result<Reading, Trouble> {
        match self {
            Self::Text(text) => read(text, context),
            Self::Workbook(bytes) => sheet::read_workbook(bytes, context),
        }
    }
}

pub struct Context {
    pub file_name: String,
    /// For dates that give no offset.
    pub zone: Zone,
    pub usual_currency: Option<Currency>,
    pub answers: Answers,
    /// The columns that the owner has chosen before, by header.
    pub remembered: HashMap<Digest, Columns>,
}

/// The owner's answers to earlier questions. But for the columns, they decide only what the file
/// leaves open.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Answers {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<DecimalMark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<Currency>,
    #[serde(default, skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
}

#[derive(Debug)]
pub struct Reading {
    /// One for each key, in the file's order.
    pub notices: Vec<Notice>,
    pub skipped: Vec<Skipped>,
    /// Sentences on the file as a whole.
    pub notes: Vec<String>,
    /// Of a spreadsheet.
    pub layout: Option<Layout>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    /// Such as "Row 7" or "Release 3".
    pub place: String,
    pub reason: String,
}

#[derive(Debug)]
pub enum Trouble {
    /// Whole sentences that name the place and the fix.
    Unreadable(String),
    Unclear(Vec<Question>),
    /// An input that answers a question, and what is wrong with it.
    Misanswered(&'static str, String),
    TooMany,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    /// The input that answers it: `date_order`, `decimal_mark`, `currency`, `columns` or `sheet`.
    pub field: String,
    pub question: String,
    /// For a currency, any other code is an answer too.
    pub choices: Vec<Choice>,
    /// For `columns`: those that their names suggest. They stand unless the answer says otherwise.
    #[serde(default, skip_serializing_if = "Columns::is_empty")]
    pub suggested: Columns,
}

impl Question {
    fn new(field: &str, question: String, choices: Vec<Choice>) -> Self {
        Self { field: field.into(), question, choices, suggested: Columns::new() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    pub answer: String,
    pub meaning: String,
}

fn read(content: &str, context: &Context) -> Result<Reading, Trouble> {
    let content = content.trim_start_matches('\u{feff}');
    if is_json(content) {
        ocds::read(content, &context.zone)
    } else {
        sheet::read_csv(content, context)
    }
}

/// A sheet's title may start with a bracket too, as in "[Draft] Pipeline".
fn is_json(content: &str) -> bool {
    let mut marks = content.chars().filter(|c| !c.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('{'), _) | (Some('['), Some('{' | ']') | None))
}

#[cfg(test)]
mod tests;
