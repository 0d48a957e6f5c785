//! The credentials that a request carries.
//!
//! Each workspace has a cookie of its own, so joining or renewing one can never overwrite another,
//! even from two tabs at once. One more cookie names the workspace for an address that names none.
//!
//! Browsers keep cookies by host name alone. So a server on a port of its own puts that port in its
//! cookies' names, and neither lists nor forgets those of its neighbours.

use std::collections::HashSet;
use std::fmt::Display;

use actix_web::http::header::{self, HeaderValue};
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::{
    Carrier, Interface, Key, Presented, PublicUrl, Refusal, Result, WorkspaceId, address,
};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};

use super::body::text_of;

const CURRENT: &str = "current";
const BEFORE_PORT: char = '.';
/// The longest that browsers allow. Each use starts it afresh.
const LIFETIME: Duration = Duration::days(400);

pub struct Jar {
    /// This server's first.
    cookies: Vec<Held>,
    current: Option<WorkspaceId>,
    /// The workspace that the request's address names.
    addressed: Option<String>,
    secure: bool,
    port: Option<String>,
}

pub struct Held {
    pub workspace: WorkspaceId,
    /// `None` if the cookie's value is not a key.
    pub key: Option<Key>,
    issuer: Issuer,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Issuer {
    ThisServer,
    /// Its name has no port, and at one time no server's had.
    Unknown,
    /// A neighbour, unless this server has moved to another port since.
    AnotherPort,
}

impl Held {
    /// Such a key matters only if it turns out to open a workspace here.
    pub fn is_foreign(&self) -> bool {
        self.issuer == Issuer::AnotherPort
    }
}

impl Jar {
    pub fn of(request: &HttpRequest, public_url: &PublicUrl) -> Self {
        let mut jar = Self {
            cookies: Vec::new(),
            current: None,
            addressed: address::split(request.path()).0.map(str::to_owned),
            secure: public_url.is_https(),
            port: public_url.port().map(str::to_owned),
        };
        for header in request.headers().get_all(header::COOKIE) {
            // Other programs on this host may have set cookies that are not ASCII.
            let cookies = Cookie::split_parse(String::from_utf8_lossy(header.as_bytes()));
            cookies.flatten().for_each(|cookie| jar.read(&cookie));
        }
        jar.cookies.sort_by_key(|held| held.issuer);
        jar
    }

    fn read(&mut self, cookie: &Cookie) {
        let Some(name) = cookie.name().strip_prefix(self.prefix()) else { return };
        let (name, port) =
            name.split_once(BEFORE_PORT).map_or((name, None), |(name, port)| (name, Some(port)));
        let issuer = match port {
            _ if port == self.port.as_deref() => Issuer::ThisServer,
            None => Issuer::Unknown,
            Some(_) => Issuer::AnotherPort,
        };
        match (name, issuer) {
            (CURRENT, Issuer::ThisServer) => self.current = cookie.value().parse().ok(),
            (CURRENT, Issuer::Unknown) => {
                self.current = self.current.or(cookie.value().parse().ok())
            }
            _ => self.cookies.extend(name.parse().ok().map(|workspace| {
                let key = Key::parse(cookie.value()).filter(|key| key.workspace() == workspace);
                Held { workspace, key, issuer }
            })),
        }
    }

    /// The key to the workspace that is `named`, or that the address names, or else to the current one.
    /// `None` only for a caller who holds nothing, so that a bad cookie is never quietly replaced.
    pub fn key(&self, named: Option<&str>) -> Result<Option<Key>> {
        let chosen = match named.or(self.addressed.as_deref()) {
            Some(named) => {
                let held = named.parse().ok().and_then(|workspace| self.find(workspace));
                Some(held.ok_or_else(Refusal::unknown_credential)?)
            }
            None => {
                let current = self.current.and_then(|current| self.find(current));
                current.filter(|held| !held.is_foreign()).or(self.cookies.first())
            }
        };
        chosen.map(|held| held.key.clone().ok_or_else(Refusal::unknown_credential)).transpose()
    }

    pub fn find(&self, workspace: WorkspaceId) -> Option<&Held> {
        self.cookies.iter().find(|held| held.workspace == workspace)
    }

    /// One for each workspace.
    pub fn held(&self) -> impl Iterator<Item = &Held> {
        let mut seen = HashSet::new();
        self.cookies.iter().filter(move |held| seen.insert(held.workspace))
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.held().filter_map(|held| held.key.clone())
    }

    /// Issues or renews a workspace's cookie. The key must have opened that workspace.
    pub fn keep(&self, response: &mut HttpResponse, key: &Key) {
        self.set(response, self.name(key.workspace().uuid().simple()), key.reveal(), LIFETIME);
        self.drop_older_name(response, key.workspace());
    }

    /// Keeps the key and makes its workspace the current one.
    pub fn switch_to(&self, response: &mut HttpResponse, key: &Key) {
        self.keep(response, key);
        if self.cookies.iter().any(|held| held.workspace != key.workspace()) {
            self.set(response, self.name(CURRENT), key.workspace().to_string(), LIFETIME);
        }
    }

    pub fn forget(&self, response: &mut HttpResponse, workspace: WorkspaceId) {
        self.set(response, self.name(workspace.uuid().simple()), String::new(), Duration::ZERO);
        self.drop_older_name(response, workspace);
    }

    fn drop_older_name(&self, response: &mut HttpResponse, workspace: WorkspaceId) {
        let is_older = |held: &Held| held.workspace == workspace && held.issuer == Issuer::Unknown;
        if self.cookies.iter().any(is_older) {
            let name = format!("{}{}", self.prefix(), workspace.uuid().simple());
            self.set(response, name, String::new(), Duration::ZERO);
        }
    }

    fn set(&self, response: &mut HttpResponse, name: String, value: String, lifetime: Duration) {
        let cookie = Cookie::build((name, value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.secure)
            .max_age(lifetime);
        if let Ok(value) = HeaderValue::try_from(cookie.to_string()) {
            response.headers_mut().append(header::SET_COOKIE, value);
        }
    }

    fn name(&self, subject: impl Display) -> String {
        match &self.port {
            Some(port) => format!("{}{subject}{BEFORE_PORT}{port}", self.prefix()),
            None => format!("{}{subject}", self.prefix()),
        }
    }

    fn prefix(&self) -> &'static str {
        if self.secure { "__Host-carryover-" } else { "carryover-" }
    }

    /// What a program presents. A bearer token outranks a cookie.
    pub fn presented(
        &self,
        request: &HttpRequest,
        interface: Interface,
    ) -> Result<Option<Presented>> {
        // A page's script names the workspace that the page was drawn for.
        self.presented_for(text_of(request, "carryover-workspace"), request, interface)
    }

    pub fn presented_for(
        &self,
        named: Option<&str>,
        request: &HttpRequest,
        interface: Interface,
    ) -> Result<Option<Presented>> {
        let authorization = request
            .headers()
            .get(header::AUTHORIZATION)
            .map(|value| value.to_str().unwrap_or_default());
        let words = authorization.map(|value| value.split_once(' ').unwrap_or((value, "")));
        match words {
            // A proxy in front may ask for a password of its own.
            Some((scheme, token)) if !scheme.eq_ignore_ascii_case("basic") => {
                let token = Some(token.trim()).filter(|_| scheme.eq_ignore_ascii_case("bearer"));
                let access = token.and_then(Key::parse_access_token).zip(Some(Carrier::Grant));
                let known = access.or(token.and_then(Key::parse).zip(Some(Carrier::Token)));
                let (key, carrier) = known.ok_or_else(Refusal::unknown_credential)?;
                let is_another = |id: &str| id.parse().ok() != Some(key.workspace());
                if self.addressed.as_deref().is_some_and(is_another) {
                    return Err(Refusal::unknown_credential());
                }
                Ok(Some(Presented::new(key, carrier, interface)))
            }
            _ => Ok(self.key(named)?.map(|key| Presented::new(key, Carrier::Cookie, interface))),
        }
    }

    pub fn renew(&self, response: &mut HttpResponse, presented: &Presented) {
        if presented.carrier == Carrier::Cookie {
            self.keep(response, &presented.key);
        }
    }
}
