//! The domains' addresses for other servers.

use std::pin::pin;
use std::sync::Arc;

use actix_web::http::StatusCode;
use actix_web::web::{Data, Payload, ServiceConfig, post, resource};
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::{Refusal, Result};
use carryover_view::endpoint::{Endpoint, Request, Response};
use futures_util::TryStreamExt;

use super::problem::Refused;
use super::{Service, body, reading};
use crate::domains::DOMAINS;

pub fn routes(config: &mut ServiceConfig) {
    for endpoint in DOMAINS.iter().flat_map(|domain| domain.endpoints) {
        let method = if endpoint.takes_bytes.is_some() { post() } else { reading() };
        let answer = move |service, request, payload| answer(endpoint, service, request, payload);
        config.service(resource(endpoint.path).route(method.to(answer)));
    }
}

async fn answer(
    endpoint: &Endpoint,
    service: Data<Service>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Refused> {
    let (mut body, enough) = (Vec::new(), endpoint.takes_bytes.map_or(0, |most| most + 1));
    let mut chunks = pin!(body::chunks(payload));
    while body.len() < enough
        && let Some(chunk) = chunks.try_next().await?
    {
        body.extend(chunk);
    }
    body.truncate(enough);
    let headers = request.headers().iter();
    let received = Request {
        parameters: request
            .match_info()
            .iter()
            .map(|(name, value)| (name.into(), value.into()))
            .collect(),
        headers: headers
            .map(|(name, value)| {
                (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())
            })
            .collect(),
        body,
    };
    let Response { status, media_type, body } =
        (endpoint.answer)(Arc::clone(&service.kernel), received).await?;
    Ok(HttpResponse::build(StatusCode::from_u16(status).map_err(Refusal::internal)?)
        .content_type(media_type)
        .body(body))
}
