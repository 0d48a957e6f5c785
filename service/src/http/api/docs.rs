//! Swagger UI at `/docs`, from files inside the binary.

use std::sync::Arc;

use actix_web::HttpResponse;
use actix_web::http::header;
use actix_web::middleware::Compress;
use actix_web::web::{Path, ServiceConfig, get, redirect, resource};
use carryover_kernel::{Refusal, Result};
use utoipa_swagger_ui::Config;

use crate::http::problem::Refused;

/// As the workbench's, but Swagger UI styles its elements inline.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'";

pub fn routes(config: &mut ServiceConfig) {
    let files = resource("/docs/{file:[^/]*}").wrap(Compress::default()).route(get().to(file));
    config.service(redirect("/docs", "/docs/")).service(files);
}

async fn file(name: Path<String>) -> Result<HttpResponse, Refused> {
    let config = Config::new(["/openapi.json"]).use_base_layout().validator_url("none");
    let file = utoipa_swagger_ui::serve(&name, Arc::new(config)).map_err(Refusal::internal)?;
    let file = file.ok_or_else(|| Refusal::missing("There is no such file."))?;
    Ok(HttpResponse::Ok()
        .content_type(file.content_type)
        .insert_header((header::CONTENT_SECURITY_POLICY, POLICY))
        .body(file.bytes.into_owned()))
}
