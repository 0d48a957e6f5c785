//! The JSON API: `POST /api/v1/{name}` for every operation, and `GET` for the reads.

mod docs;
mod openapi;

use actix_web::http::Method;
use actix_web::web::{Bytes, Data, Path, Payload, ServiceConfig, get, resource};
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::input::json;
use carryover_kernel::{self as kernel, Entrance, Fields, Interface, Refusal, Result};
use serde_json::Value;

use super::jar::Jar;
use super::problem::{Refused, wrong_method};
use super::{Service, arrival, body};
use crate::workspace::SIGNED_OUT;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(resource("/api/v1/{name}").to(call))
        .service(resource("/openapi.json").route(get().to(document)));
    docs::routes(config);
}

async fn call(
    service: Data<Service>,
    name: Path<String>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Refused> {
    if let Some(entrance) = service.catalogue.entrance(&name) {
        return Ok(enter(&service, entrance, &request, payload).await?);
    }
    let operation = service
        .catalogue
        .operation(&name)
        .ok_or_else(|| Refusal::missing("There is no such operation. They are listed at /docs."))?;
    match *request.method() {
        Method::POST => {}
        _ if operation.is_write() => return Ok(wrong_method("POST")),
        Method::GET => {}
        _ => return Ok(wrong_method("GET, POST")),
    }
    let limit = operation.about.size_limit;
    body::check_size(body::declared_size(&request).unwrap_or_default(), limit)?;
    let (kernel, jar) = (&service.kernel, Jar::of(&request, &service.kernel.public_url));
    let presented =
        jar.presented(&request, Interface::Api)?.ok_or_else(|| no_credential(&service))?;
    let (input, place) = if request.method() == Method::GET {
        (body::to_fields(body::pairs(request.query_string().as_bytes())).into(), None)
    } else {
        let parse = async |body: Bytes| parse(&body, json::MOST_VALUES);
        body::parsed(kernel, &presented, (&request, payload), limit, parse).await?
    };

    let result = kernel::invoke(kernel, &presented, operation, input, place).await?;
    let mut response = HttpResponse::Ok().json(&result);
    if result.contains_key(SIGNED_OUT) {
        jar.forget(&mut response, presented.key.workspace());
    } else {
        jar.renew(&mut response, &presented);
    }
    Ok(response)
}

async fn enter(
    service: &Service,
    entrance: &Entrance,
    request: &HttpRequest,
    payload: Payload,
) -> Result<HttpResponse> {
    if request.method() != Method::POST {
        return Ok(wrong_method("POST"));
    }
    let body = body::read(request, payload, body::SMALL).await?;
    let input = parse(&body, json::MOST_VALUES_OF_STRANGERS)?;
    let jar = Jar::of(request, &service.kernel.public_url);
    let entered =
        entrance.enter(arrival::of(service, request, &jar, Interface::Api), input).await?;
    let mut response = HttpResponse::Ok().json(entered.reply);
    jar.switch_to(&mut response, &entered.key);
    Ok(response)
}

fn parse(body: &[u8], most_values: usize) -> Result<Value> {
    if body.trim_ascii().is_empty() {
        return Ok(Fields::new().into());
    }
    json::check_values(body, most_values)?;
    serde_json::from_slice(body)
        .map_err(|error| Refusal::unreadable(format!("The body is not valid JSON: {error}.")))
}

pub(super) fn no_credential(service: &Service) -> Refusal {
    let url = &service.kernel.public_url;
    Refusal::unauthenticated(format!(
        "This request has no credential. Create a token at {} and send it as `Authorization: Bearer \
         <token>`, or get a workspace and its cookie with `curl -c jar {}` and send that with `-b jar`.",
        url.join("/connect"),
        url.join("/")
    ))
}

async fn document(service: Data<Service>) -> HttpResponse {
    HttpResponse::Ok().json(openapi::document(&service.catalogue))
}
