//! Answers a plain tool call directly. rmcp's transport starts a service, with three tasks, for each
//! request, which a lone call has no use for. Anything else is left to it.

use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::Fields;
use rmcp::model::{
    CallToolRequestMethod, JsonRpcVersion2_0, ProgressToken, RequestId, ServerJsonRpcMessage,
    ServerResult,
};
use serde::Deserialize;

use super::Server;

/// Later versions negotiate in each request.
const VERSIONS: [&str; 3] = ["2025-03-26", "2025-06-18", "2025-11-25"];
const VERSION_HEADER: &str = "mcp-protocol-version";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlainCall {
    #[serde(rename = "jsonrpc")]
    _version: JsonRpcVersion2_0,
    #[serde(rename = "method")]
    _method: CallToolRequestMethod,
    id: RequestId,
    params: Params,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Params {
    name: String,
    #[serde(default)]
    arguments: Fields,
    _meta: Option<Meta>,
}

/// No tool reports progress.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Meta {
    #[serde(rename = "progressToken")]
    _progress: Option<ProgressToken>,
}

pub async fn answer(server: &Server, request: &HttpRequest, body: &[u8]) -> Option<HttpResponse> {
    if !has_plain_headers(request) {
        return None;
    }
    let PlainCall { id, params, .. } = serde_json::from_slice(body).ok()?;
    let called = server.call(server.named(&params.name)?, params.arguments).await;
    let mut result = ServerResult::CallToolResult(called);
    result.strip_result_type_for_legacy_peer();
    Some(HttpResponse::Ok().json(ServerJsonRpcMessage::response(result, id)))
}

fn has_plain_headers(request: &HttpRequest) -> bool {
    let mut headers =
        request.headers().iter().filter(|(name, _)| name.as_str().starts_with("mcp-"));
    let is_plain = headers.next().is_none_or(|(name, value)| {
        name == VERSION_HEADER && VERSIONS.iter().any(|version| value == version)
    });
    is_plain && headers.next().is_none()
}
