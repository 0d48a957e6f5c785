//! What a browser needs to put Carryover on a home screen. None of it belongs to a workspace, so
//! none of it reads a cookie or starts one.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::{ServiceConfig, get, resource};
use askama::Template;
use carryover_view::Screen;
use carryover_view::assets::SHARED;
use serde_json::json;

use super::assets;
use super::layout::Layout;
use crate::http::problem::Refused;

pub const MANIFEST: &str = "/manifest.webmanifest";

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(resource(MANIFEST).route(get().to(manifest)))
        .service(resource("/service-worker.js").route(get().to(service_worker)))
        .service(resource("/offline").route(get().to(offline)));
}

async fn manifest() -> HttpResponse {
    let icon = |name: &str, size: u16, purpose: &str| {
        let src = assets::url(&format!("icons/{name}-{size}.png"));
        json!({ "src": src, "sizes": format!("{size}x{size}"), "type": "image/png", "purpose": purpose })
    };
    HttpResponse::Ok().content_type("application/manifest+json").json(json!({
        "id": "/",
        "name": "Carryover",
        "description": "Keeps where you stopped, for you and for your assistants.",
        "start_url": "/",
        "display": "standalone",
        "background_color": "#f4ede1",
        "theme_color": "#f4ede1",
        "icons": [icon("rounded", 192, "any"), icon("rounded", 512, "any"), icon("full", 512, "maskable")],
    }))
}

/// At the root, since a worker serves only what lies under its own address.
async fn service_worker() -> HttpResponse {
    let script = SHARED.text("js/service-worker.js");
    HttpResponse::Ok().content_type("text/javascript; charset=utf-8").body(script)
}

#[derive(Template)]
#[template(path = "offline.html")]
struct Offline;

async fn offline() -> Result<HttpResponse, Refused> {
    Ok(Layout::bare(Screen::new("No connection", &Offline)?, None).respond(StatusCode::OK))
}
