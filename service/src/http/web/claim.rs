//! The page behind `open_workbench`'s one-time link.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::Payload;
use askama::Template;
use carryover_kernel::{Key, Kind, Result};
use carryover_view::{Screen, Times, parts};

use super::Browser;
use super::layout::Layout;
use crate::workspace::claim::{self, Offer, spent};

#[derive(Template)]
#[template(path = "workspace/claim.html")]
struct Claim {
    offer: Offer,
    times: Times,
    holds_others: bool,
}

pub async fn show(browser: Browser) -> HttpResponse {
    offer(&browser).await.unwrap_or_else(|refusal| browser.refused(&refusal, None))
}

async fn offer(browser: &Browser) -> Result<HttpResponse> {
    let kernel = &browser.service.kernel;
    let link = link(browser)?;
    let offer = match claim::offer(kernel, &link).await {
        Err(refusal) if refusal.kind == Kind::NotFound => {
            // In the browser that used it, the link goes on leading to the work.
            let held = browser.jar.keys().filter(|key| key.workspace() == link.workspace());
            let key = browser.first_that_opens(held).await?.ok_or(refusal)?;
            return Ok(browser.enter(&key, "/"));
        }
        offer => offer?,
    };
    let page = Claim {
        offer,
        times: Times::new(None, kernel.clock.now()),
        holds_others: browser.jar.held().any(|held| !held.is_foreign()),
    };
    Ok(Layout::bare(Screen::new("Keep this workspace", &page)?, None).respond(StatusCode::OK))
}

pub async fn confirm(browser: Browser, payload: Payload) -> HttpResponse {
    let submission = match browser.plain_submission(payload).await {
        Ok(submission) => submission,
        Err(refusal) => return browser.refused(&refusal, None),
    };
    let claimed = async {
        let key = submission.get("_key").and_then(Key::parse).ok_or_else(spent)?;
        claim::confirm(&browser.service.kernel, &link(&browser)?, &key, &browser.device_name())
            .await?;
        Ok(browser.enter(&key, "/"))
    };
    claimed.await.unwrap_or_else(|refusal| browser.refused(&refusal, Some(&submission)))
}

fn link(browser: &Browser) -> Result<Key> {
    browser.request.match_info().get("link").and_then(Key::parse).ok_or_else(spent)
}
