//! The domains' addresses for other programs.

use std::pin::pin;

use actix_web::http::StatusCode;
use actix_web::web::{Bytes, Data, Payload, ServiceConfig, post, resource};
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::{Carrier, Interface, Refusal, Result};
use carryover_view::endpoint::{Request, Response};
use futures_util::TryStreamExt;

use super::jar::Jar;
use super::problem::Refused;
use super::{Service, body, reading};
use crate::catalogue::Catalogue;

pub fn routes(config: &mut ServiceConfig, catalogue: &Catalogue) {
    for (index, endpoint) in catalogue.endpoints.iter().enumerate() {
        let method = if endpoint.takes_bytes.is_some() { post() } else { reading() };
        let answer = move |service, request, payload| answer(index, service, request, payload);
        config.service(resource(endpoint.path).route(method.to(answer)));
    }
}

async fn answer(
    index: usize,
    service: Data<Service>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Refused> {
    let endpoint = service
        .catalogue
        .endpoints
        .get(index)
        .ok_or_else(|| Refusal::internal("a route has no endpoint"))?;
    let presented =
        Jar::of(&request, &service.kernel.public_url).presented(&request, Interface::Api);
    let token = presented.ok().flatten().filter(|presented| presented.carrier != Carrier::Cookie);
    let body = match (&token, endpoint.takes_bytes) {
        (Some(token), Some(most)) if most > body::SMALL => {
            let keep = async |body: Bytes| Ok(body.to_vec());
            body::parsed(&service.kernel, token, (&request, payload), most, keep).await?.0
        }
        (_, most) => start_of(payload, most.map_or(0, |most| most.min(body::SMALL) + 1)).await?,
    };
    let headers = request.headers().iter();
    let received = Request {
        query: body::pairs(request.query_string().as_bytes()).into_iter().collect(),
        token,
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
    let Response { status, media_type, body } = endpoint.answer(&service.kernel, received).await?;
    Ok(HttpResponse::build(StatusCode::from_u16(status).map_err(Refusal::internal)?)
        .content_type(media_type)
        .body(body))
}

async fn start_of(payload: Payload, enough: usize) -> Result<Vec<u8>> {
    let (mut body, mut chunks) = (Vec::new(), pin!(body::chunks(payload)));
    while body.len() < enough
        && let Some(chunk) = chunks.try_next().await?
    {
        body.extend(chunk);
    }
    body.truncate(enough);
    Ok(body)
}
