//! What a client asks for: one of this server's MCP addresses (RFC 8707), and scopes.

use carryover_kernel::{PublicUrl, Reach, Result};
use url::Url;

use super::{Parameters, fault};
use crate::domains::{DOMAINS, Domain, DomainName};

pub const MCP_PATHS: [&str; 5] =
    ["/mcp", "/api/mcp", "/mcp/{domain}", "/connect/mcp", "/connect/mcp/{domain}"];

/// All the addresses that serve the same tools are one resource.
#[derive(Clone, Copy, Default)]
pub struct Resource {
    /// `None` for the whole server.
    pub domain: Option<&'static Domain>,
}

impl Resource {
    pub fn at(path: &str) -> Option<Self> {
        if path.is_empty() || (MCP_PATHS.contains(&path) && !path.contains('{')) {
            return Some(Self::default());
        }
        let name =
            MCP_PATHS.iter().find_map(|each| path.strip_prefix(each.strip_suffix("{domain}")?));
        Some(Self { domain: Some(crate::domains::named(name?)?) })
    }

    /// `None` if none is named, as clients of the 2025-03-26 revision name none.
    pub(super) fn named_in(parameters: &Parameters, server: &PublicUrl) -> Result<Option<Self>> {
        let read = |uri: &str| {
            let url = Url::parse(uri).ok().filter(|url| url.fragment().is_none());
            url.filter(|url| server.allows_origin(&url.origin().ascii_serialization()))
                .and_then(|url| Self::at(url.path().trim_end_matches('/')))
                .ok_or_else(|| {
                    fault("invalid_target", "resource is not one of this server's MCP addresses.")
                })
        };
        parameters.optional("resource")?.map(read).transpose()
    }

    pub(super) fn audience(self) -> Option<&'static str> {
        self.domain.map(|domain| domain.name)
    }

    pub fn domains(self) -> &'static [Domain] {
        self.domain.map_or(DOMAINS, std::slice::from_ref)
    }
}

/// Those that describe a reach: `read`, `write` unless it is read-only, and each of its domains.
pub fn scopes(reach: &Reach) -> Vec<&'static str> {
    let domains = DOMAINS.iter().map(|domain| domain.name).filter(|name| reach.includes(name));
    ["read"].into_iter().chain((!reach.read_only).then_some("write")).chain(domains).collect()
}

/// What the consent page first offers. Scopes that mean nothing here are passed over.
pub(super) fn reach_asked_by(scope: &str) -> Reach {
    let words: Vec<&str> = scope.split(' ').collect();
    let named: Vec<_> =
        words.iter().filter_map(|word| crate::domains::named(word).map(DomainName)).collect();
    Reach {
        domains: (!named.is_empty()).then(|| DomainName::as_limit(named)).flatten(),
        read_only: words.contains(&"read") && !words.contains(&"write"),
    }
}
