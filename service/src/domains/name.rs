//! A domain, as an operation's input names it.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::{DOMAINS, Domain};

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct DomainName(pub &'static Domain);

impl DomainName {
    /// Each once and in order.
    pub fn all_of(chosen: &[Self]) -> Vec<String> {
        super::in_order(|name| chosen.iter().any(|each| each.0.name == name))
    }

    /// For a credential's reach: `None` if none is left out.
    pub fn as_limit(chosen: Vec<Self>) -> Option<Vec<String>> {
        Some(Self::all_of(&chosen)).filter(|names| names.len() < DOMAINS.len())
    }
}

impl TryFrom<String> for DomainName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        crate::domains::named(&name).map(Self).ok_or("there is no such domain")
    }
}

impl JsonSchema for DomainName {
    fn schema_name() -> Cow<'static, str> {
        "Domain".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<&str> = DOMAINS.iter().map(|domain| domain.name).collect();
        json_schema!({ "type": "string", "enum": names })
    }
}
