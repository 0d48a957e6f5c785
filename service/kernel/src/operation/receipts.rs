//! Receipts make a retry safe: a request that was carried out once is answered, not repeated.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io;

use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use sqlx::Row;
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use uuid::Uuid;

use crate::{Call, Fields, Refusal, Result, Sql, Timestamp, Tx};

pub const KEPT_FOR: TimeDelta = TimeDelta::days(30);

/// A new UUID.
#[derive(Clone, Debug, Deserialize, JsonSchema, sqlx::Type)]
#[sqlx(transparent)]
pub struct RequestId(#[schemars(length(min = 8, max = 100))] String);

impl RequestId {
    /// Pages use only UUIDs.
    pub fn of_form(text: &str) -> Option<Self> {
        Uuid::try_parse(text).ok().map(|_| Self(text.into()))
    }

    /// For a form that is another request if it is sent again with other choices.
    #[must_use]
    pub fn varied_by(&self, choices: &str) -> Self {
        Self(crate::Digest::of(format!("{self} {choices}")).to_string())
    }
}

impl Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Tells a retry from another request under the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub(crate) struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// `input` is already tidied, so spelling and the order of fields make no difference.
    /// Fingerprints are stored: this must give the same answer in every later release.
    pub fn of(operation: &str, input: &Fields, secrets: &[&str]) -> Self {
        let public = input.iter().filter(|(name, _)| !secrets.contains(&name.as_str()));
        let mut hashing = Hashing(Sha256::new_with_prefix(format!("{operation} ")));
        // Neither JSON values nor the hash can fail to be written.
        let _ = serde_json::to_writer(&mut hashing, &sorted(public));
        Self(hashing.0.finalize().into())
    }
}

/// A value with its objects' fields in order. It borrows, since the input may hold a whole file.
#[derive(Serialize)]
#[serde(untagged)]
enum Sorted<'a> {
    Object(BTreeMap<&'a String, Self>),
    List(Vec<Self>),
    Plain(&'a Value),
}

impl<'a> From<&'a Value> for Sorted<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Object(fields) => sorted(fields.iter()),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            plain => Self::Plain(plain),
        }
    }
}

fn sorted<'a>(fields: impl Iterator<Item = (&'a String, &'a Value)>) -> Sorted<'a> {
    Sorted::Object(fields.map(|(name, value)| (name, value.into())).collect())
}

struct Hashing(Sha256);

impl io::Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct Receipt {
    fingerprint: Fingerprint,
    result: Fields,
}

impl Receipt {
    pub fn from_joined(row: &PgRow) -> Result<Option<Self>> {
        let Some(fingerprint) = row.try_get("receipt_fingerprint")? else { return Ok(None) };
        let Json(result) = row.try_get("receipt_result")?;
        Ok(Some(Self { fingerprint, result }))
    }

    /// The first outcome, for a request that really is the same one.
    pub fn redeem(mut self, fingerprint: Fingerprint) -> Result<Fields> {
        if self.fingerprint == fingerprint {
            self.result.shift_remove(Undo::FIELD);
            return Ok(self.result);
        }
        let message = "This request was sent before with other contents, so nothing was saved. \
                       Send it again as a new one.";
        Err(Refusal::conflict("request_id_reused", message).advising("Give it a new request_id."))
    }
}

pub(crate) fn insert(
    id: RequestId,
    fingerprint: Fingerprint,
    result: &Fields,
    now: Timestamp,
) -> Result<Sql> {
    Ok(Sql::new(
        "INSERT INTO receipts (workspace_id, request_id, fingerprint, result, created_at)
         VALUES ($1, $2, $3, $4::json, $5)",
    )
    .bind(id)
    .bind(fingerprint)
    .bind(serde_json::to_string(result).map_err(Refusal::internal)?)
    .bind(now))
}

/// Keeps the outcome of a write that no operation carries, if its call has a request id.
pub fn keep(call: &mut Call, action: &str, outcome: &Fields) -> Result<()> {
    if let Some(id) = call.request_id.clone() {
        call.tx.stage(insert(id, Fingerprint::of(action, &Fields::new(), &[]), outcome, call.now)?);
    }
    Ok(())
}

/// What a request came to, for the page that follows a form. `None` if it was never carried out.
pub async fn outcome<T: DeserializeOwned>(tx: &mut Tx, id: &RequestId) -> Result<Option<T>> {
    let query = "SELECT result FROM receipts WHERE workspace_id = $1 AND request_id = $2";
    let result: Option<Json<Value>> = tx.value(Sql::new(query).bind(id.clone())).await?;
    Ok(result.and_then(|Json(result)| serde_json::from_value(result).ok()))
}

/// The operation that takes a change back, with its input as a form would send it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Undo {
    pub operation: String,
    pub arguments: Vec<(String, String)>,
}

impl Undo {
    /// A receipt keeps it under this name, beside the result's own fields.
    pub(crate) const FIELD: &str = "_undo";

    pub fn by(operation: &str) -> Self {
        Self { operation: operation.into(), arguments: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.arguments.push((name.into(), value.to_string()));
        self
    }

    #[must_use]
    pub fn with_any(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |undo, value| undo.with(name, value))
    }
}

/// All that the page after a form tells of any outcome.
#[derive(Debug, Deserialize)]
pub struct Outcome {
    pub summary: String,
    #[serde(rename = "_undo")]
    pub undo: Option<Undo>,
}

impl From<&str> for Outcome {
    fn from(summary: &str) -> Self {
        Self { summary: summary.into(), undo: None }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_fingerprint_is_the_hash_of_the_name_and_the_sorted_input_without_its_secret() {
        let input = json!({ "name": "nut", "token": "hush", "in": [{ "z": 1, "a": "\n" }] });
        let fingerprint = Fingerprint::of("stash_part", input.as_object().unwrap(), &["token"]);
        let expected = Sha256::digest(r#"stash_part {"in":[{"a":"\n","z":1}],"name":"nut"}"#);
        assert_eq!(fingerprint, Fingerprint(expected.into()));
    }
}
