//! Long lists come in pages that are bounded by count and by size.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Refusal, Result, Timestamp};

const DEFAULT_LIMIT: u16 = 50;
/// The row count that asks for a whole list, for pages and downloads.
pub const ALL_ROWS: i64 = i64::MAX;
/// A tool result stays under 60 KB. The rest is kept for the summary, cursor and envelope.
pub const BYTES_PER_RESULT: usize = 52_000;

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Paging {
    /// Default 50.
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<u16>,
    /// The last next_cursor.
    pub cursor: Option<Cursor>,
}

impl Paging {
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT).into()
    }

    /// How many rows to ask for: one more than the limit shows whether the list goes on.
    pub fn rows(&self) -> i64 {
        i64::from(self.limit.unwrap_or(DEFAULT_LIMIT)) + 1
    }

    /// Where the last page stopped, or `None` for the first page.
    pub fn position<P: DeserializeOwned>(&self) -> Result<Option<P>> {
        self.cursor.as_ref().map(Cursor::position).transpose()
    }

    /// One page of a result whose other contents are `beside`.
    pub fn page<T: Serialize, P: Serialize>(
        &self,
        beside: &impl Serialize,
        mut rows: Vec<T>,
        position: impl Fn(&T) -> P,
    ) -> (Vec<T>, Option<Cursor>) {
        let more = Budget::beside(beside).fit(&mut rows, self.limit());
        let next = rows.last().filter(|_| more).map(|last| Cursor::at(&position(last)));
        (rows, next)
    }

    /// Like [`page`](Self::page), for items that do not themselves show their positions.
    pub fn page_at<T: Serialize, P: Serialize>(
        &self,
        beside: &impl Serialize,
        rows: Vec<(T, P)>,
    ) -> (Vec<T>, Option<Cursor>) {
        let (mut items, positions): (Vec<T>, Vec<P>) = rows.into_iter().unzip();
        let more = Budget::beside(beside).fit(&mut items, self.limit());
        let next = positions.iter().take(items.len()).next_back().filter(|_| more).map(Cursor::at);
        (items, next)
    }

    /// One page of a screen, where size is no object.
    pub fn by_count<T, P: Serialize>(
        &self,
        mut rows: Vec<T>,
        position: impl Fn(&T) -> P,
    ) -> (Vec<T>, Option<Cursor>) {
        let more = rows.len() > self.limit();
        rows.truncate(self.limit());
        let next = rows.last().filter(|_| more).map(|last| Cursor::at(&position(last)));
        (rows, next)
    }
}

/// A position that callers treat as opaque.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(description = "")]
pub struct Cursor(pub String);

impl Cursor {
    pub fn at(position: &impl Serialize) -> Self {
        Self(URL_SAFE_NO_PAD.encode(serde_json::json!(position).to_string()))
    }

    fn position<P: DeserializeOwned>(&self) -> Result<P> {
        let json = URL_SAFE_NO_PAD.decode(&self.0).ok();
        json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or_else(|| {
            Refusal::invalid("cursor", "must be a next_cursor that this list returned")
        })
    }
}

/// A place in a list that runs from newest to oldest.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Before(pub Timestamp, pub Uuid);

impl Default for Before {
    fn default() -> Self {
        Self(Timestamp::MAX_UTC, Uuid::max())
    }
}

/// The room left in one result.
#[derive(Clone)]
pub struct Budget(usize);

impl Budget {
    pub fn of(bytes: usize) -> Self {
        Self(bytes)
    }

    pub fn beside(fixed: &impl Serialize) -> Self {
        let mut budget = Self(BYTES_PER_RESULT);
        budget.spend(fixed);
        budget
    }

    /// Half the room, since a replay holds a write's result twice.
    pub fn of_a_write() -> Self {
        Self(BYTES_PER_RESULT / 2 - 2_000)
    }

    #[must_use]
    pub fn halved(self) -> Self {
        Self(self.0 / 2)
    }

    pub fn spend(&mut self, on: &impl Serialize) {
        self.0 = self.0.saturating_sub(weight(on));
    }

    /// Spends the room for `item` if there is enough, and says whether there was.
    pub fn affords(&mut self, item: &impl Serialize) -> bool {
        self.0.checked_sub(weight(item)).map(|left| self.0 = left).is_some()
    }

    /// Splits `text` into what fits and the rest.
    pub fn fit_text<'a>(&mut self, text: &'a str) -> (&'a str, &'a str) {
        let cost = |c: char| match c {
            '"' | '\\' | '\n' | '\r' | '\t' => 6,
            _ if c.is_control() => 13,
            _ => 2 * c.len_utf8(),
        };
        let overflows = |c| self.0.checked_sub(cost(c)).map(|left| self.0 = left).is_none();
        text.split_at(text.find(overflows).unwrap_or(text.len()))
    }

    /// What fits of `text`, with an ellipsis if that is not all.
    pub fn cut(&mut self, text: &str) -> String {
        let (start, rest) = self.fit_text(text);
        format!("{start}{}", if rest.is_empty() { "" } else { "…" })
    }

    /// Cuts `items` down to what fits, and says whether any were cut.
    pub fn fit<T: Serialize>(&mut self, items: &mut Vec<T>, limit: usize) -> bool {
        let kept = items.iter().take(limit).take_while(|item| self.affords(item)).count();
        !items.split_off(kept).is_empty()
    }
}

/// An MCP result holds everything twice: as JSON, and as that JSON escaped into a string.
fn weight(item: &impl Serialize) -> usize {
    let json = serde_json::to_vec(item).unwrap_or_default();
    2 * (json.len() + 1) + json.iter().filter(|byte| matches!(byte, b'"' | b'\\')).count()
}

/// Ends a summary, and says so if the result is only a part.
pub fn summarised(sentence: impl std::fmt::Display, next: Option<&Cursor>) -> String {
    format!("{sentence}{}.", if next.is_some() { "; more is on the next page" } else { "" })
}
