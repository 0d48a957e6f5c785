//! What every request passes first: it gets an id, pays its way, and is counted and logged.

use std::time::{Duration, Instant};

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::error::ErrorInternalServerError;
use actix_web::http::header::{HeaderName, HeaderValue};
use actix_web::middleware::Next;
use actix_web::web::Data;
use carryover_kernel::{Interface, Payer};
use tracing::field::Empty;
use tracing::{Instrument, Span};

use super::jar::Jar;
use super::{Service, cors, web};

/// The target of the one line that is logged for each request.
pub const REQUEST_LOG: &str = "requests";
const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// An instant refusal would only let a client that ignores it come faster.
const REFUSAL_DELAY: Duration = Duration::from_millis(500);

pub async fn pass(
    service: Data<Service>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let (began, interface) = (Instant::now(), interface_at(request.path()));
    let id = format!("{:016x}", fastrand::u64(..));
    // At this level so that a warning has its request's id, whatever else is filtered out.
    let span = tracing::error_span!("request", id, operation = Empty, outcome = Empty);
    let mut response =
        if service.kernel.rate_limiter.is_on() && !matches!(interface, "probe" | "static") {
            paced(&service, request, next).instrument(span.clone()).await?
        } else {
            next.call(request).instrument(span.clone()).await?
        };
    service.kernel.metrics.count_answer(interface, response.status().as_u16(), began.elapsed());
    if cors::is_open_to_any_site(response.request()) {
        cors::allow(response.headers_mut());
    }
    if interface != "probe" {
        log(&service, &span, &response, began.elapsed());
    }
    response
        .headers_mut()
        .insert(REQUEST_ID, HeaderValue::try_from(id).map_err(ErrorInternalServerError)?);
    Ok(response)
}

async fn paced(
    service: &Service,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let (kernel, address) = (&service.kernel, service.address_of(request.request()));
    let presented =
        Jar::of(request.request(), &kernel.public_url).presented(request.request(), Interface::Api);
    let key = presented.ok().flatten().map(|presented| presented.key);
    match kernel.rate_limiter.charge(key.as_ref(), address, kernel.clock.now()) {
        Ok(payer) => {
            let response = next.call(request).await;
            if let (Payer::Address, Some(key)) = (payer, key) {
                kernel.rate_limiter.refund(&key, address);
            }
            response
        }
        Err(refusal) => {
            tokio::time::sleep(REFUSAL_DELAY).await;
            Box::pin(web::turn_away(request, refusal)).await
        }
    }
}

/// With the route's pattern and never its path, which may hold a one-time link or a search.
fn log(service: &Service, span: &Span, response: &ServiceResponse, took: Duration) {
    let (request, _inside) = (response.request(), span.enter());
    tracing::info!(
        target: REQUEST_LOG,
        method = request.method().as_str().get(..7).unwrap_or(request.method().as_str()),
        route = request.match_pattern(),
        status = response.status().as_u16(),
        microseconds = u64::try_from(took.as_micros()).unwrap_or(u64::MAX),
        address = %service.address_of(request),
        "answered"
    );
}

fn interface_at(path: &str) -> &'static str {
    let mut parts = path.split('/').skip(1);
    match (parts.next().unwrap_or_default(), parts.next().unwrap_or_default()) {
        ("mcp", _) | ("api" | "connect", "mcp") => "mcp",
        ("api" | "hooks", _) => "api",
        ("oauth" | ".well-known", _) => "oauth",
        ("peer", _) => "peer",
        ("static", _) => "static",
        ("healthz" | "readyz", _) => "probe",
        _ => "page",
    }
}
