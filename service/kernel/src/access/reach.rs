//! How much of a workspace a credential opens.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Kind, Refusal, Result};

/// The default is everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema, sqlx::FromRow)]
pub struct Reach {
    /// Left out if it reaches them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domains: Option<Vec<String>>,
    pub read_only: bool,
}

/// The part of a workspace that an operation or a page shows or changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope<'a> {
    Everything,
    Domain(&'a str),
    /// The domain that this field of the input names.
    NamedIn(&'a str),
    /// No domain at all, or only those that the caller reaches.
    Adaptive,
}

impl Reach {
    pub fn includes(&self, domain: &str) -> bool {
        self.domains.as_ref().is_none_or(|domains| domains.iter().any(|each| each == domain))
    }

    /// A scope that the input names passes until it is known.
    pub fn check(&self, scope: Scope, writes: bool) -> Result<()> {
        let is_within = match scope {
            Scope::Everything => self.domains.is_none(),
            Scope::Domain(domain) => self.includes(domain),
            Scope::NamedIn(_) | Scope::Adaptive => true,
        };
        let limit = match &self.domains {
            Some(domains) if !is_within => format!("is limited to {}", domains.join(", ")),
            _ if writes && self.read_only => "can only read".into(),
            _ => return Ok(()),
        };
        Err(Refusal::new(Kind::Forbidden, "forbidden", format!("This credential {limit}."))
            .advising("Do not retry. The owner can grant more on the Connect page."))
    }
}
