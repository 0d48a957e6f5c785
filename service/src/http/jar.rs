//! The credentials that a request carries.
//!
//! Each workspace has a cookie of its own, so joining or renewing one can never overwrite another,
//! even from two tabs at once. One more cookie names the current workspace.

use actix_web::http::header::{self, HeaderValue};
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::{
    Carrier, Interface, Key, Presented, PublicUrl, Refusal, Result, WorkspaceId,
};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};

use super::body::text_of;

const CURRENT: &str = "current";
/// The longest that browsers allow. Each use starts it afresh.
const LIFETIME: Duration = Duration::days(400);

pub struct Jar {
    /// `None` for a cookie of ours whose value is not a key.
    held: Vec<(WorkspaceId, Option<Key>)>,
    current: Option<WorkspaceId>,
    secure: bool,
}

impl Jar {
    pub fn of(request: &HttpRequest, public_url: &PublicUrl) -> Self {
        let mut jar = Self { held: Vec::new(), current: None, secure: public_url.is_https() };
        for header in request.headers().get_all(header::COOKIE) {
            // Other programs on this host may have set cookies that are not ASCII.
            for cookie in Cookie::split_parse(String::from_utf8_lossy(header.as_bytes())).flatten()
            {
                match cookie.name().strip_prefix(jar.prefix()) {
                    Some(CURRENT) => jar.current = cookie.value().parse().ok(),
                    Some(id) => jar.held.extend(id.parse().ok().map(|id| {
                        (id, Key::parse(cookie.value()).filter(|key| key.workspace() == id))
                    })),
                    None => {}
                }
            }
        }
        jar
    }

    /// The key to the workspace that the request names, or else to the current one.
    /// `None` only for a caller who holds nothing, so that a bad cookie is never quietly replaced.
    pub fn key(&self, named: Option<&str>) -> Result<Option<Key>> {
        let holding = |id: WorkspaceId| self.held.iter().find(|(held, _)| *held == id);
        let chosen = match named {
            Some(named) => {
                Some(named.parse().ok().and_then(holding).ok_or_else(Refusal::unknown_credential)?)
            }
            None => self.current.and_then(holding).or(self.held.first()),
        };
        chosen.map(|(_, key)| key.clone().ok_or_else(Refusal::unknown_credential)).transpose()
    }

    pub fn held(&self) -> &[(WorkspaceId, Option<Key>)] {
        &self.held
    }

    /// Issues or renews a workspace's cookie.
    pub fn keep(&self, response: &mut HttpResponse, key: &Key) {
        self.set(response, &key.workspace().uuid().simple().to_string(), key.reveal(), LIFETIME);
    }

    /// Keeps the key and makes its workspace the current one.
    pub fn switch_to(&self, response: &mut HttpResponse, key: &Key) {
        self.keep(response, key);
        if self.held.iter().any(|(held, _)| *held != key.workspace()) {
            self.set(response, CURRENT, key.workspace().to_string(), LIFETIME);
        }
    }

    pub fn forget(&self, response: &mut HttpResponse, workspace: WorkspaceId) {
        self.set(response, &workspace.uuid().simple().to_string(), String::new(), Duration::ZERO);
    }

    fn set(&self, response: &mut HttpResponse, suffix: &str, value: String, lifetime: Duration) {
        let cookie = Cookie::build((format!("{}{suffix}", self.prefix()), value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.secure)
            .max_age(lifetime);
        if let Ok(value) = HeaderValue::try_from(cookie.to_string()) {
            response.headers_mut().append(header::SET_COOKIE, value);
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
