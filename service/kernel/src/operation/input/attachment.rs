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
    /// What an operation calls one that is an office program's document.
    pub const FIELD: &str = "file";
    /// And one that is a picture, in its input or in its result.
    pub const IMAGE: &str = "image";

    pub fn encode(bytes: &[u8]) -> String {
        STANDARD.encode(bytes)
    }

    pub fn into_bytes(mut self, field: &str) -> Result<Vec<u8>> {
        // The `base64` command wraps its lines, and browsers give a `data:` address.
        self.0.retain(|c| !c.is_ascii_whitespace());
        let address = self.0.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
        let digits = address.map_or(&*self.0, |(_, digits)| digits);
        STANDARD.decode(digits).map_err(|_| Refusal::invalid(field, "must be base64"))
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
