//! Styles, scripts and the icon, from inside the binary. They are served under one hash of all
//! their contents, so they can be cached for good and can still import each other by name.

use std::sync::LazyLock;

use actix_web::HttpResponse;
use actix_web::http::header;
use actix_web::middleware::Compress;
use actix_web::web::{Path, ServiceConfig, get, resource};
use sha2::{Digest, Sha256};

use crate::kernel::{Refusal, Result};

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

struct Asset {
    name: &'static str,
    media_type: &'static str,
    contents: &'static str,
}

/// An asset made of the named files in `static/`, one after another.
macro_rules! asset {
    ($name:literal, $media_type:expr) => { asset!($name, $media_type, [$name]) };
    ($name:literal, $media_type:expr, [$($file:literal),+]) => {
        Asset {
            name: $name,
            media_type: $media_type,
            contents: concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/static/", $file))),+),
        }
    };
}

static ASSETS: &[Asset] = &[
    asset!(
        "workbench.css",
        CSS,
        [
            "css/tokens.css",
            "css/base.css",
            "css/forms.css",
            "css/parts.css",
            "css/ticket.css",
            "css/overview.css",
            "css/workshop.css",
            "css/briefings.css",
            "css/goals.css",
            "css/household.css",
            "css/pursuits.css"
        ]
    ),
    asset!("js/workbench.js", SCRIPT),
    asset!("js/app-frame.js", SCRIPT),
    asset!("js/buttons.js", SCRIPT),
    asset!("js/channel.js", SCRIPT),
    asset!("js/console/box.js", SCRIPT),
    asset!("js/console/dialogue.js", SCRIPT),
    asset!("js/console/speech.js", SCRIPT),
    asset!("js/drafts.js", SCRIPT),
    asset!("js/live.js", SCRIPT),
    asset!("js/outdated.js", SCRIPT),
    asset!("js/progress.js", SCRIPT),
    asset!("js/proof-console.js", SCRIPT),
    asset!("js/runner.js", SCRIPT),
    asset!("js/scripted-model.js", SCRIPT),
    asset!("js/shortcuts.js", SCRIPT),
    asset!("js/web-tools.js", SCRIPT),
    asset!("vendor/idiomorph/idiomorph.min.js", SCRIPT),
    asset!("icon.svg", "image/svg+xml"),
];

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let digest =
        ASSETS.iter().fold(Sha256::new(), |digest, asset| digest.chain_update(asset.contents));
    hex::encode(digest.finalize()).chars().take(16).collect()
});

pub fn url(name: &str) -> String {
    format!("/static/{}/{name}", *VERSION)
}

pub fn routes(config: &mut ServiceConfig) {
    config.service(
        resource("/static/{version}/{name:.*}").wrap(Compress::default()).route(get().to(serve)),
    );
}

async fn serve(path: Path<(String, String)>) -> Result<HttpResponse> {
    let (version, name) = path.into_inner();
    let asset = ASSETS.iter().find(|asset| asset.name == name);
    let asset = asset.ok_or_else(|| Refusal::missing("There is no such file."))?;
    // During an upgrade a page from one release may ask a replica of another. That must not be kept.
    let caching =
        if version == *VERSION { "public, max-age=31536000, immutable" } else { "no-store" };
    Ok(HttpResponse::Ok()
        .content_type(asset.media_type)
        .insert_header((header::CACHE_CONTROL, caching))
        .body(asset.contents))
}
