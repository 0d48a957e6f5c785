//! The pages behind the links in an email. A mail program's own "unsubscribe" posts to one too.

use actix_web::HttpResponse;
use actix_web::http::{Method, StatusCode};
use actix_web::web::Path;
use askama::Template;
use carryover_kernel::{Key, Kind, Result};
use carryover_view::Screen;

use super::Browser;
use super::layout::Layout;
use crate::notify::email::{Action, Link};

#[derive(Template)]
#[template(path = "email_link.html")]
struct Page {
    action: Action,
    is_done: bool,
}

pub async fn answer(browser: Browser, path: Path<(String, Action)>) -> HttpResponse {
    let (key, action) = path.into_inner();
    follow(&browser, &key, action).await.unwrap_or_else(|refusal| browser.refused(&refusal, None))
}

async fn follow(browser: &Browser, key: &str, action: Action) -> Result<HttpResponse> {
    let (kernel, link) = (&browser.service.kernel, Link(Key::parse(key).ok_or_else(Link::spent)?));
    let acts = browser.request.method() == Method::POST;
    let is_done =
        match if acts { link.follow(kernel, action).await } else { link.check(kernel).await } {
            // They have stopped already.
            Err(refusal) if refusal.kind == Kind::NotFound && action == Action::Stop => true,
            outcome => outcome.map(|()| acts)?,
        };
    Ok(Layout::bare(Screen::new("Email", &Page { action, is_done })?, None).respond(StatusCode::OK))
}
