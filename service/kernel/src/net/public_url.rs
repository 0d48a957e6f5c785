//! The address at which people reach this server.

use std::net::SocketAddr;
use std::str::FromStr;

use url::Url;

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl {
    scheme: &'static str,
    host: String,
    /// With its colon, or empty for the scheme's own port.
    port: String,
}

impl PublicUrl {
    /// The address of a server that nobody has named.
    pub fn local(listen: SocketAddr) -> Self {
        let host = match listen {
            _ if listen.ip().is_unspecified() => "localhost".to_owned(),
            SocketAddr::V4(address) => address.ip().to_string(),
            SocketAddr::V6(address) => format!("[{}]", address.ip()),
        };
        let port = if listen.port() == 80 { String::new() } else { format!(":{}", listen.port()) };
        Self { scheme: "http", host, port }
    }

    pub fn join(&self, path: &str) -> String {
        format!("{}://{}{}{path}", self.scheme, self.host, self.port)
    }

    /// This address under the name in a `Host` header, if that is another of a local server's.
    /// OAuth clients compare addresses letter by letter, and browsers keep cookies by name.
    #[must_use]
    pub fn as_reached(&self, host_header: &str) -> Self {
        let name = split_port(host_header).0;
        let host = if self.is_named(name) { name.to_ascii_lowercase() } else { self.host.clone() };
        Self { host, ..self.clone() }
    }

    /// `None` for the scheme's own.
    pub fn port(&self) -> Option<&str> {
        self.port.strip_prefix(':')
    }

    pub fn is_https(&self) -> bool {
        self.scheme == "https"
    }

    /// Judges a `Host` header by its name alone, since proxies often change the port.
    pub fn allows_host(&self, header: &str) -> bool {
        self.is_named(split_port(header).0)
    }

    pub fn allows_origin(&self, header: &str) -> bool {
        header.split_once("://").is_some_and(|(scheme, authority)| {
            let (name, port) = split_port(authority);
            scheme == self.scheme && self.is_named(name) && port == self.port
        })
    }

    fn is_named(&self, name: &str) -> bool {
        let is_loopback =
            |name: &str| LOOPBACK_NAMES.iter().any(|each| each.eq_ignore_ascii_case(name));
        name.eq_ignore_ascii_case(&self.host) || (is_loopback(name) && is_loopback(&self.host))
    }
}

fn split_port(authority: &str) -> (&str, &str) {
    match authority.rfind(':') {
        Some(colon) if !authority.ends_with(']') => authority.split_at(colon),
        _ => (authority, ""),
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected an address with no path, such as https://carryover.example";
        let url = Url::parse(text).map_err(|_| EXPECTED)?;
        let scheme = ["http", "https"].into_iter().find(|each| *each == url.scheme());
        let bare = url.path() == "/" && url.query().is_none() && url.username().is_empty();
        match (scheme, url.host_str()) {
            (Some(scheme), Some(host)) if bare => {
                let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
                Ok(Self { scheme, host: host.to_owned(), port })
            }
            _ => Err(EXPECTED),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_server_answers_to_every_loopback_name() {
        let url = PublicUrl::local("0.0.0.0:8080".parse().unwrap());
        assert_eq!(url.join("/mcp"), "http://localhost:8080/mcp");
        for host in ["localhost:8080", "127.0.0.1:8080", "[::1]:8080", "[::1]"] {
            assert!(url.allows_host(host), "{host}");
        }
        assert!(url.allows_origin("http://127.0.0.1:8080"));
        assert!(!url.allows_origin("http://localhost:3000"));
        assert!(!url.allows_host("localhost.example:8080"));
    }

    #[test]
    fn a_public_server_answers_to_its_own_name_only() {
        let url: PublicUrl = "https://Carryover.example:443/".parse().unwrap();
        assert!(url.allows_origin("https://carryover.example"));
        for origin in ["http://carryover.example", "https://localhost", "null", ""] {
            assert!(!url.allows_origin(origin), "{origin}");
        }
        assert!(!url.allows_host("localhost"));
    }

    #[test]
    fn an_address_with_a_path_or_no_scheme_is_refused() {
        for text in ["https://a.example/app", "a.example", "a.example:80", "ftp://a.example"] {
            assert!(text.parse::<PublicUrl>().is_err(), "{text}");
        }
    }
}
