//! Lets a client that runs in a browser call from any site, if it brings a token and no cookie.
//! Such a request borrows nothing of the visitor's, so where it comes from does not matter.

use actix_web::http::Method;
use actix_web::http::header::{self, HeaderMap, HeaderValue};
use actix_web::{HttpRequest, HttpResponse};

use super::body::text_of;

const EXPOSED: &str = "www-authenticate, retry-after, content-disposition, x-request-id";
const PREFLIGHT_KEPT_FOR_SECONDS: u32 = 7200;

/// The address that only signs in is open with no token too, so that a client can read its challenge.
pub fn is_open_to_any_site(request: &HttpRequest) -> bool {
    let headers = request.headers();
    let has_token = || {
        let scheme = text_of(request, header::AUTHORIZATION).and_then(|it| it.split_once(' '));
        scheme.is_some_and(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
    };
    headers.contains_key(header::ORIGIN)
        && !headers.contains_key(header::COOKIE)
        && (has_token() || is_preflight(request) || request.path().starts_with("/connect/mcp"))
}

pub fn is_preflight(request: &HttpRequest) -> bool {
    request.method() == Method::OPTIONS
        && request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD)
}

/// Any header may be sent: MCP makes some up from a tool's arguments.
pub fn preflight(request: &HttpRequest) -> HttpResponse {
    let asked = text_of(request, header::ACCESS_CONTROL_REQUEST_HEADERS).unwrap_or_default();
    HttpResponse::NoContent()
        .insert_header((header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"))
        .insert_header((header::ACCESS_CONTROL_ALLOW_HEADERS, asked))
        .insert_header((header::ACCESS_CONTROL_MAX_AGE, PREFLIGHT_KEPT_FOR_SECONDS))
        .finish()
}

/// A browser honours `*` only for a request that it sent without cookies.
pub fn allow(headers: &mut HeaderMap) {
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static(EXPOSED));
}
