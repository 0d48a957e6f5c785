//! Styles, scripts and icons. They are served under one hash of all their contents, so they can
//! be cached for good and can still import each other by name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use actix_web::HttpResponse;
use actix_web::http::header;
use actix_web::middleware::Compress;
use actix_web::web::{Bytes, Path, ServiceConfig, get, resource};
use carryover_kernel::{Refusal, Result};
use carryover_view::Accent;
use carryover_view::assets::{SHARED, SHARED_STYLES};
use sha2::{Digest, Sha256};

use crate::domains::DOMAINS;
use crate::http::problem::Refused;

static FILES: LazyLock<BTreeMap<String, Bytes>> = LazyLock::new(|| {
    let shared = SHARED.files().map(|(name, contents)| (name.into_owned(), contents));
    let own = DOMAINS.iter().flat_map(|domain| {
        domain.assets.files().map(|(name, contents)| (domain.asset(&name), contents))
    });
    let files = shared.chain(own).map(|(name, contents)| (name, Bytes::from_owner(contents)));
    files.chain([("workbench.css".into(), stylesheet().into())]).collect()
});

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let digest = FILES.values().fold(Sha256::new(), Digest::chain_update);
    hex::encode(digest.finalize()).chars().take(16).collect()
});

/// One for all pages, since the home page and the console show a little of every domain.
fn stylesheet() -> String {
    let mut sheet = SHARED_STYLES.map(|name| SHARED.text(name)).concat();
    for domain in DOMAINS {
        let (name, Accent { light, dark }) = (domain.name, &domain.accent);
        sheet +=
            &format!("[data-section=\"{name}\"] {{ --accent: light-dark({light}, {dark}); }}\n");
        let styles = domain.assets.files().filter(|(file, _)| file.ends_with(".css"));
        sheet.extend(styles.map(|(file, _)| domain.assets.text(&file)));
    }
    sheet
}

pub fn url(name: &str) -> String {
    format!("/static/{}/{name}", *VERSION)
}

pub fn routes(config: &mut ServiceConfig) {
    config.service(
        resource("/static/{version}/{name:.*}").wrap(Compress::default()).route(get().to(serve)),
    );
}

async fn serve(path: Path<(String, String)>) -> Result<HttpResponse, Refused> {
    let (version, name) = path.into_inner();
    let contents = FILES.get(&name).ok_or_else(|| Refusal::missing("There is no such file."))?;
    // During an upgrade a page from one release may ask a replica of another. That must not be kept.
    let caching =
        if version == *VERSION { "public, max-age=31536000, immutable" } else { "no-store" };
    let media_type = mime_guess::from_path(&name).first_or_text_plain();
    let charset = if media_type == mime_guess::mime::IMAGE_PNG { "" } else { "; charset=utf-8" };
    Ok(HttpResponse::Ok()
        .content_type(format!("{media_type}{charset}"))
        .insert_header((header::CACHE_CONTROL, caching))
        .body(contents.clone()))
}
