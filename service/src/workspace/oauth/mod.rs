//! The service as its own OAuth 2.1 authorization server.
//!
//! A grant is a credential like any other, so it is listed, limited and revoked like one. Refusals
//! here carry the RFCs' error names as their codes, and their messages are plain ASCII.

mod authorization;
mod clients;
mod exchange;
mod grant;
mod published;
mod redirect;
mod resource;
mod store;

pub use authorization::{Authorization, Callback};
use carryover_kernel::{Kind, Refusal, Result};
pub use clients::{Client, Provenance, register};
pub use exchange::{ClientAuth, issue, revoke};
pub use redirect::Destination;
pub use resource::{MCP_PATHS, Resource, scopes};
pub use store::with_old_tokens;

/// A query's or a form's parameters.
pub struct Parameters(pub Vec<(String, String)>);

impl Parameters {
    /// An empty one counts as left out, and a repeated one is an error (RFC 6749, 3.1).
    pub fn optional(&self, name: &str) -> Result<Option<&str>> {
        let mut given = self.0.iter().filter(|(each, value)| each == name && !value.is_empty());
        match (given.next(), given.next()) {
            (first, None) => Ok(first.map(|(_, value)| value.as_str())),
            _ => Err(fault("invalid_request", format!("{name} is given more than once."))),
        }
    }

    fn required(&self, name: &str) -> Result<&str> {
        self.optional(name)?.ok_or_else(|| fault("invalid_request", format!("{name} is missing.")))
    }
}

pub fn fault(code: &'static str, message: impl Into<String>) -> Refusal {
    let kind = if code == "invalid_client" { Kind::Unauthenticated } else { Kind::Invalid };
    Refusal::new(kind, code, message)
}
