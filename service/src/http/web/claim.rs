//! The page behind `open_workbench`'s one-time link.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::Payload;
use askama::Template;
use carryover_kernel::{Key, Result};
use carryover_view::{Screen, Times, parts};

use super::layout::{self, Layout};
use super::{Browser, see_other};
use crate::workspace::claim::{self, Offer, spent};

#[derive(Template)]
#[template(path = "workspace/claim.html")]
struct Claim {
    offer: Offer,
    times: Times,
    holds_others: bool,
}

pub async fn show(browser: Browser) -> HttpResponse {
    offer(&browser).await.unwrap_or_else(|refusal| layout::refused(&refusal, None))
}

async fn offer(browser: &Browser) -> Result<HttpResponse> {
    let kernel = &browser.service.kernel;
    let offer = claim::offer(kernel, &link(browser)?).await?;
    let page = Claim {
        offer,
        times: Times::new(None, kernel.clock.now()),
        holds_others: !browser.jar.held().is_empty(),
    };
    Ok(Layout::bare(Screen::new("Keep this workspace", &page)?, None).respond(StatusCode::OK))
}

pub async fn confirm(browser: Browser, payload: Payload) -> HttpResponse {
    let submission = match browser.plain_submission(payload).await {
        Ok(submission) => submission,
        Err(refusal) => return layout::refused(&refusal, None),
    };
    let claimed = async {
        let key = submission.get("_key").and_then(Key::parse).ok_or_else(spent)?;
        claim::confirm(&browser.service.kernel, &link(&browser)?, &key, &browser.device_name())
            .await?;
        let mut response = see_other("/");
        browser.jar.switch_to(&mut response, &key);
        Ok(response)
    };
    claimed.await.unwrap_or_else(|refusal| layout::refused(&refusal, Some(&submission)))
}

fn link(browser: &Browser) -> Result<Key> {
    browser.request.match_info().get("link").and_then(Key::parse).ok_or_else(spent)
}
