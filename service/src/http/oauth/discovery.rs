//! How a client that knows only an MCP address finds its way in (RFC 9728 and RFC 8414).

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::error::ErrorInternalServerError;
use actix_web::http::{StatusCode, header};
use actix_web::middleware::Next;
use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::{Reach, Refusal, Result};
use serde_json::json;

use super::{AUTHORIZE, REGISTER, REVOKE, TOKEN};
use crate::http::Service;
use crate::http::problem::Refused;
use crate::workspace::oauth::{Resource, scopes};

pub const RESOURCE: &str = "/.well-known/oauth-protected-resource";
const CLIENT_PROOFS: [&str; 3] = ["none", "client_secret_basic", "client_secret_post"];

/// Puts the challenge on every 401.
pub async fn challenge(
    service: Data<Service>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let mut response = next.call(request).await?;
    if response.status() == StatusCode::UNAUTHORIZED && service.options.challenges {
        let request = response.request();
        let path = request.path().trim_end_matches('/');
        let path = Resource::at(path).map_or("", |_| path);
        let metadata = service.reached_by(request).join(&format!("{RESOURCE}{path}"));
        let sent_one = request.headers().contains_key(header::AUTHORIZATION);
        let error = if sent_one { ", error=\"invalid_token\"" } else { "" };
        let challenge =
            format!("Bearer realm=\"Carryover\", resource_metadata=\"{metadata}\"{error}");
        response.headers_mut().insert(
            header::WWW_AUTHENTICATE,
            challenge.try_into().map_err(ErrorInternalServerError)?,
        );
    }
    Ok(response)
}

pub async fn resource(
    service: Data<Service>,
    request: HttpRequest,
    path: Path<String>,
) -> Result<HttpResponse, Refused> {
    Resource::at(&path).ok_or_else(|| Refusal::missing("That is no MCP address."))?;
    let server = service.reached_by(&request);
    // Clients ask for all that is listed, and naming no domain already asks for every one.
    let supported = scopes(&Reach { domains: Some(Vec::new()), read_only: false });
    Ok(HttpResponse::Ok().json(json!({
        "resource": server.join(&path),
        "resource_name": "Carryover",
        "authorization_servers": [server.join("")],
        "scopes_supported": supported,
        "bearer_methods_supported": ["header"],
    })))
}

pub async fn server(service: Data<Service>, request: HttpRequest) -> HttpResponse {
    let server = service.reached_by(&request);
    HttpResponse::Ok().json(json!({
        "issuer": server.join(""),
        "authorization_endpoint": server.join(AUTHORIZE),
        "token_endpoint": server.join(TOKEN),
        "registration_endpoint": server.join(REGISTER),
        "revocation_endpoint": server.join(REVOKE),
        "scopes_supported": scopes(&Reach::default()),
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": CLIENT_PROOFS,
        "revocation_endpoint_auth_methods_supported": CLIENT_PROOFS,
        "authorization_response_iss_parameter_supported": true,
        "client_id_metadata_document_supported": true,
    }))
}
