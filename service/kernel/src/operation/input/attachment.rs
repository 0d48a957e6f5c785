//! A file that is not text, which JSON carries as base64.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::{Refusal, Result};

#[derive(Deserialize)]
pub struct Attachment(String);

impl Attachment {
    /// What every operation that takes one calls it.
    pub const FIELD: &str = "file";

    pub fn encode(bytes: &[u8]) -> String {
        STANDARD.encode(bytes)
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        // The `base64` command wraps its lines.
        self.0.retain(|c| !c.is_ascii_whitespace());
        STANDARD.decode(self.0).map_err(|_| Refusal::invalid(Self::FIELD, "must be base64"))
    }
}

impl JsonSchema for Attachment {
    fn schema_name() -> Cow<'static, str> {
        "Attachment".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "contentEncoding": "base64" })
    }
}
