//! Turns away requests that another site makes through a visitor's browser.

use actix_web::HttpRequest;
use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::middleware::Next;
use actix_web::web::Data;
use carryover_kernel::text::quoted;
use carryover_kernel::{Kind, PublicUrl, Refusal, Result};

use super::body::text_of;
use super::problem::{self};
use super::{Service, cors};

pub async fn check(
    service: Data<Service>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    match judge(request.request(), &service.kernel.public_url) {
        Ok(()) if cors::is_preflight(request.request()) => {
            let answer = cors::preflight(request.request());
            Ok(request.into_response(answer))
        }
        Ok(()) => next.call(request).await,
        Err(refusal) => Ok(request.into_response(problem::response(&refusal))),
    }
}

fn judge(request: &HttpRequest, public_url: &PublicUrl) -> Result<()> {
    let unknown = |code, what: &str, value: &str| {
        let message = format!(
            "This server is at {} and does not know the {what} {}. If that is how you reach it, set \
             CARRYOVER_PUBLIC_URL to that address.",
            public_url.join(""),
            quoted(value)
        );
        Err(Refusal::new(Kind::Forbidden, code, message))
    };
    let host = text_of(request, header::HOST).unwrap_or_default();
    if !public_url.allows_host(host) {
        return unknown("unknown_host", "host", host);
    }
    if cors::is_open_to_any_site(request) {
        return Ok(());
    }
    if let Some(origin) =
        request.headers().get(header::ORIGIN).map(|value| value.to_str().unwrap_or_default())
        && !public_url.allows_origin(origin)
    {
        return unknown("unknown_origin", "origin", origin);
    }
    // A request with neither this header nor an origin is no browser's.
    let is_foreign = text_of(request, "sec-fetch-site")
        .is_some_and(|site| !matches!(site, "same-origin" | "none"));
    if is_foreign && !request.method().is_safe() {
        let message = "Another site sent this request, so nothing was changed.";
        return Err(Refusal::new(Kind::Forbidden, "cross_site_request", message));
    }
    Ok(())
}
