//! OAuth's endpoints for programs. The consent page is the workbench's.

mod discovery;

use actix_web::http::{Method, StatusCode, header};
use actix_web::middleware::DefaultHeaders;
use actix_web::web::{Data, Payload, ServiceConfig, method, post, resource};
use actix_web::{HttpRequest, HttpResponse, Route};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use carryover_kernel::{Kind, Result};
pub use discovery::challenge;
use serde_json::json;

use super::body::{self, text_of};
use super::problem::{self};
use super::{Service, reading};
use crate::workspace::oauth::{self, ClientAuth, Parameters, fault};

pub const AUTHORIZE: &str = "/oauth/authorize";
const TOKEN: &str = "/oauth/token";
const REGISTER: &str = "/oauth/register";
const REVOKE: &str = "/oauth/revoke";
const LARGEST_BODY: usize = 16 * 1024;

pub fn routes(config: &mut ServiceConfig) {
    let mut open = |path: &str, route: Route| {
        let any_site = DefaultHeaders::new().add((header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")).add((
            header::ACCESS_CONTROL_ALLOW_HEADERS,
            "authorization, content-type, mcp-protocol-version",
        ));
        let preflight = method(Method::OPTIONS).to(HttpResponse::NoContent);
        config.service(resource(path).wrap(any_site).route(route).route(preflight));
    };
    open(&format!("{}{{path:.*}}", discovery::RESOURCE), reading().to(discovery::resource));
    open("/.well-known/oauth-authorization-server", reading().to(discovery::server));
    open(REGISTER, post().to(register));
    open(TOKEN, post().to(token));
    open(REVOKE, post().to(revoke));
}

async fn register(service: Data<Service>, request: HttpRequest, payload: Payload) -> HttpResponse {
    answer(&request, async {
        let body = body::read(&request, payload, LARGEST_BODY).await?;
        let client =
            oauth::register(&service.kernel, &body, &service.address_of(&request).to_string())
                .await?;
        Ok(HttpResponse::Created().json(client))
    })
    .await
}

async fn token(service: Data<Service>, request: HttpRequest, payload: Payload) -> HttpResponse {
    answer(&request, async {
        let (client, form) = read(&request, payload).await?;
        Ok(HttpResponse::Ok()
            .json(oauth::issue(&service.kernel, &service.options, &client, &form).await?))
    })
    .await
}

async fn revoke(service: Data<Service>, request: HttpRequest, payload: Payload) -> HttpResponse {
    answer(&request, async {
        let (client, form) = read(&request, payload).await?;
        oauth::revoke(&service.kernel, &service.options, &client, &form)
            .await
            .map(|()| HttpResponse::Ok().finish())
    })
    .await
}

/// The form, and the client that it names there or in a Basic header.
async fn read(request: &HttpRequest, payload: Payload) -> Result<(ClientAuth, Parameters)> {
    let body = body::read(request, payload, LARGEST_BODY).await?;
    if body.starts_with(b"{") {
        return Err(fault(
            "invalid_request",
            "The body must be application/x-www-form-urlencoded, not JSON.",
        ));
    }
    let form = Parameters(body::pairs(&body));
    let named = form.optional("client_id")?;
    let client = match (basic(request), named) {
        (Some(client), _) if named.is_none_or(|id| id == client.client_id) => client,
        (_, Some(id)) => ClientAuth {
            client_id: id.into(),
            secret: form.optional("client_secret")?.map(Into::into),
        },
        _ => return Err(fault("invalid_client", "client_id is missing.")),
    };
    Ok((client, form))
}

/// Each half is percent-encoded (RFC 6749, 2.3.1). A plus stays one, since few clients encode at all.
fn basic(request: &HttpRequest) -> Option<ClientAuth> {
    let (scheme, encoded) = text_of(request, header::AUTHORIZATION)?.split_once(' ')?;
    let pair =
        STANDARD.decode(encoded.trim()).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
    let (id, secret) = str::from_utf8(&pair).ok()?.split_once(':')?;
    let decode = |half| percent_encoding::percent_decode_str(half).decode_utf8_lossy().into_owned();
    Some(ClientAuth { client_id: decode(id), secret: Some(decode(secret)) })
}

/// A refusal keeps its headers, and gets the body that OAuth clients expect.
async fn answer(
    request: &HttpRequest,
    attempt: impl Future<Output = Result<HttpResponse>>,
) -> HttpResponse {
    let refusal = match attempt.await {
        Ok(response) => return response,
        Err(refusal) => refusal,
    };
    let (error, status) = match refusal.kind {
        Kind::Invalid if refusal.code == "invalid_input" => {
            ("invalid_request", StatusCode::BAD_REQUEST)
        }
        Kind::Invalid => (refusal.code, StatusCode::BAD_REQUEST),
        Kind::Unauthenticated => (refusal.code, StatusCode::UNAUTHORIZED),
        Kind::TooLarge => ("invalid_request", problem::status(&refusal)),
        Kind::Internal => ("server_error", problem::status(&refusal)),
        Kind::RateLimited => ("temporarily_unavailable", problem::status(&refusal)),
        _ => ("temporarily_unavailable", StatusCode::SERVICE_UNAVAILABLE),
    };
    let mut response = HttpResponse::build(status);
    if let Some(seconds) = refusal.retry_after() {
        response.insert_header((header::RETRY_AFTER, seconds));
    }
    if status == StatusCode::UNAUTHORIZED && request.headers().contains_key(header::AUTHORIZATION) {
        response.insert_header((header::WWW_AUTHENTICATE, "Basic realm=\"Carryover\""));
    }
    // RFC 6749, 5.2, allows printable ASCII but for these two.
    let is_barred = |c: char| !matches!(c, ' '..='~') || matches!(c, '"' | '\\');
    response.json(
        json!({ "error": error, "error_description": refusal.message.replace(is_barred, "'") }),
    )
}
