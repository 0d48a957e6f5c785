//! Refusals as RFC 9457 problem documents.

use std::fmt;

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, ResponseError};
use carryover_kernel::{Kind, Refusal};
use serde_json::Value;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// A refusal as a route's error.
#[derive(Debug)]
pub struct Refused(Refusal);

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl ResponseError for Refused {
    fn status_code(&self) -> StatusCode {
        status(&self.0)
    }

    fn error_response(&self) -> HttpResponse {
        response(&self.0)
    }
}

pub fn status(refusal: &Refusal) -> StatusCode {
    match refusal.kind {
        Kind::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
        Kind::Unauthenticated => StatusCode::UNAUTHORIZED,
        Kind::Forbidden => StatusCode::FORBIDDEN,
        Kind::NotFound => StatusCode::NOT_FOUND,
        Kind::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
        Kind::Conflict => StatusCode::CONFLICT,
        Kind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Kind::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Kind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Kind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

pub fn response(refusal: &Refusal) -> HttpResponse {
    let status = status(refusal);
    let mut document = refusal.to_json();
    let detail = document.get("message").cloned().unwrap_or_default();
    document.insert("type".into(), "about:blank".into());
    document.insert("title".into(), status.canonical_reason().into());
    document.insert("status".into(), status.as_u16().into());
    document.insert("detail".into(), detail);

    let mut response = HttpResponse::build(status);
    if let Some(seconds) = refusal.retry_after() {
        response.insert_header((header::RETRY_AFTER, seconds));
    }
    response.content_type(MEDIA_TYPE).body(Value::Object(document).to_string())
}

pub fn wrong_method(allowed: &'static str) -> HttpResponse {
    let message = format!("This address takes only {allowed}.");
    let mut response = response(&Refusal::new(Kind::WrongMethod, "method_not_allowed", message));
    response.headers_mut().insert(header::ALLOW, header::HeaderValue::from_static(allowed));
    response
}
