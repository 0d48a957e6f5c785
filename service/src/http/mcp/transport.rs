//! Carries one request between actix-web and rmcp, which use different versions of `http`.

use std::sync::Arc;

use actix_web::http::{StatusCode, header};
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::{Refusal, Result};
use http_body_util::{BodyExt, Full};
use rmcp::ErrorData;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use super::Server;
use super::message::diagnose;

pub async fn forward(
    server: Arc<Server>,
    request: &HttpRequest,
    body: Bytes,
) -> Result<HttpResponse> {
    // The guard has judged Host and Origin, for this interface as for the others.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let sessions = Arc::new(NeverSessionManager::default());
    let rmcp = StreamableHttpService::new(move || Ok(Arc::clone(&server)), sessions, config);

    // Answers are always JSON, so curl's defaults for these two are as good as a client's.
    let mut forwarded = http::Request::post("/mcp")
        .header("accept", "application/json, text/event-stream")
        .header("content-type", "application/json");
    for (name, value) in request.headers() {
        if name == header::HOST || name.as_str().starts_with("mcp-") {
            forwarded = forwarded.header(name.as_str(), value.as_bytes());
        }
    }
    let forwarded = forwarded.body(Full::new(body.clone())).map_err(Refusal::internal)?;
    let (head, answer) = rmcp.handle(forwarded).await.into_parts();

    // This is how rmcp reports a body that it cannot read.
    if head.status == http::StatusCode::UNSUPPORTED_MEDIA_TYPE {
        return Ok(malformed(&diagnose(&body)));
    }
    let mut response =
        HttpResponse::build(StatusCode::from_u16(head.status.as_u16()).map_err(Refusal::internal)?);
    for (name, value) in &head.headers {
        response.append_header((name.as_str(), value.as_bytes()));
    }
    let Ok(answer) = answer.collect().await;
    Ok(response.body(answer.to_bytes()))
}

pub fn malformed(error: &ErrorData) -> HttpResponse {
    HttpResponse::BadRequest()
        .json(serde_json::json!({ "jsonrpc": "2.0", "id": null, "error": error }))
}
