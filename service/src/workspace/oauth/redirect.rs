//! Where a browser may be sent with a code.

use url::Url;

const LONGEST: usize = 500;
const LOOPBACK_ORIGINS: [&str; 3] = ["http://127.0.0.1", "http://[::1]", "http://localhost"];
/// A browser or the system handles these itself, so they are no app's own.
const BROWSER_SCHEMES: [&str; 16] = [
    "about",
    "blob",
    "chrome",
    "data",
    "file",
    "filesystem",
    "ftp",
    "javascript",
    "mailto",
    "sms",
    "tel",
    "urn",
    "vbscript",
    "view-source",
    "ws",
    "wss",
];

#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
    /// By its host.
    Website(String),
    /// Any program on the person's own device may be listening there. By its host.
    Loopback(String),
    /// Whichever app has claimed the scheme.
    App(String),
}

impl Destination {
    /// The error completes a sentence that begins with the field's name.
    pub fn of(uri: &str) -> Result<Self, &'static str> {
        let is_plain = uri.len() <= LONGEST && uri.bytes().all(|byte| byte.is_ascii_graphic());
        let url = Url::parse(uri).ok().filter(|_| is_plain);
        let url = url.ok_or("must be an absolute URI of at most 500 ASCII characters")?;
        if url.fragment().is_some() || !url.username().is_empty() || url.password().is_some() {
            return Err("must have no fragment and no user name");
        }
        let host = url.host_str().unwrap_or_default().to_owned();
        match url.scheme() {
            "https" => Ok(Self::Website(host)),
            "http" if without_port(uri).is_some() => Ok(Self::Loopback(host)),
            scheme if scheme == "http" || BROWSER_SCHEMES.contains(&scheme) => {
                Err("must be HTTPS, HTTP on a loopback address, or an app's own scheme")
            }
            scheme => Ok(Self::App(format!("{scheme}://{host}"))),
        }
    }
}

/// Letter for letter, but for the port of a loopback address (RFC 8252, 7.3).
pub fn matches(registered: &str, asked: &str) -> bool {
    registered == asked
        || without_port(asked).is_some_and(|asked| Some(asked) == without_port(registered))
}

/// `None` unless it is a loopback address.
fn without_port(uri: &str) -> Option<(&str, &str)> {
    let (origin, rest) =
        LOOPBACK_ORIGINS.iter().find_map(|origin| Some((*origin, uri.strip_prefix(origin)?)))?;
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = rest.strip_prefix(':').map_or(rest, |port| port.trim_start_matches(is_digit));
    (rest.is_empty() || rest.starts_with(['/', '?'])).then_some((origin, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loopback_port_may_differ() {
        assert!(matches("http://127.0.0.1/cb", "http://127.0.0.1:49152/cb"));
        assert!(matches("http://localhost:1/cb?a", "http://localhost:2/cb?a"));
        for (registered, asked) in [
            ("https://a.example/cb", "https://a.example:8443/cb"),
            ("https://a.example/cb", "https://a.example/cb/"),
            ("https://a.example/cb", "https://A.example/cb"),
            ("http://127.0.0.1/cb", "http://localhost/cb"),
            ("http://127.0.0.1/cb", "http://127.0.0.1:1/x/../cb"),
            ("http://127.0.0.1/cb", "http://127.0.0.1:1@a.example/cb"),
            ("http://localhost/cb", "http://localhost.a.example/cb"),
        ] {
            assert!(!matches(registered, asked), "{asked}");
        }
    }

    #[test]
    fn an_apps_own_scheme_is_allowed_and_a_browsers_is_not() {
        assert_eq!(Destination::of("cursor://mcp/cb"), Ok(Destination::App("cursor://mcp".into())));
        assert_eq!(Destination::of("http://[::1]:7/"), Ok(Destination::Loopback("[::1]".into())));
        for uri in [
            "JavaScript:alert(1)",
            "data:text/html,x",
            "http://a.example/cb",
            "http://127.0.0.1.a.example/",
            "https://a.example/cb#part",
            "https://trusted.example@a.example/",
            "https://a.example/\ncb",
            "/cb",
            "mailto:someone@a.example",
        ] {
            assert!(Destination::of(uri).is_err(), "{uri}");
        }
    }
}
