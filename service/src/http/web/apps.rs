//! Serves an MCP App to the workbench, which hosts it in a frame as a chat host would.

use actix_web::HttpResponse;
use actix_web::http::header::{CONTENT_SECURITY_POLICY, ContentType};
use actix_web::web::{Data, Path};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use carryover_kernel::{Reach, Refusal, Result};
use sha2::{Digest, Sha256};

use crate::http::Service;
use crate::http::problem::Refused;

/// The sandbox takes this site's origin away from it, even if it is opened by itself.
pub async fn serve(service: Data<Service>, name: Path<String>) -> Result<HttpResponse, Refused> {
    let app =
        service.catalogue.apps(None, &Reach::default()).into_iter().find(|app| app.name == *name);
    let app = app.ok_or_else(|| Refusal::missing("There is no such app."))?;
    let [script, style] = [carryover_view::app::script(app), carryover_view::app::style()]
        .map(|text| STANDARD.encode(Sha256::digest(text)));
    let policy = format!(
        "sandbox allow-scripts; default-src 'none'; script-src 'sha256-{script}'; \
         style-src 'sha256-{style}'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
    );
    Ok(HttpResponse::Ok()
        .content_type(ContentType::html())
        .insert_header((CONTENT_SECURITY_POLICY, policy))
        .body(carryover_view::app::document(app)))
}
