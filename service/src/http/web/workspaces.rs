//! The workspaces that this browser holds: switching between them, and starting another.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::Payload;
use askama::Template;

use super::layout::{self, Layout};
use super::{Browser, from_page, see_other};
use crate::kernel::history::{self, Entry};
use crate::kernel::paging::Before;
use crate::kernel::{Call, Key, Kind, Refusal, Result, Role, WorkspaceId};
use crate::view::{Screen, Submission, Times};
use crate::workspace;

/// Every request carries all their cookies, and proxies cap the size of a header.
const MAX_HELD: usize = 40;

#[derive(Template)]
#[template(path = "workspace/choose.html")]
struct Choose {
    /// Whether the person came here because their cookie opened nothing.
    lost: bool,
    current: Option<WorkspaceId>,
    held: Vec<(WorkspaceId, Option<Glance>)>,
}

struct Glance {
    name: String,
    latest: Option<Entry>,
    times: Times,
}

pub async fn show(browser: Browser) -> HttpResponse {
    draw(&browser, false, None).await.unwrap_or_else(|refusal| layout::refused(&refusal, None))
}

/// An unknown cookie is never replaced silently: the person chooses what happens next.
pub async fn lost(browser: &Browser, submission: Option<&Submission>) -> HttpResponse {
    draw(browser, true, submission)
        .await
        .unwrap_or_else(|refusal| layout::refused(&refusal, submission))
}

async fn draw(
    browser: &Browser,
    lost: bool,
    submission: Option<&Submission>,
) -> Result<HttpResponse> {
    let mut held = Vec::new();
    for (id, key) in browser.jar.held().iter().take(2 * MAX_HELD) {
        held.push((*id, glance(browser, key.as_ref()).await?));
    }
    let current = browser.jar.key(None).ok().flatten().map(|key| key.workspace());
    let screen = Screen::new("Your workspaces", &Choose { lost, current, held })?;
    Ok(Layout::bare(screen, submission).respond(if lost {
        StatusCode::UNAUTHORIZED
    } else {
        StatusCode::OK
    }))
}

/// `None` if the key opens nothing here.
async fn glance(browser: &Browser, key: Option<&Key>) -> Result<Option<Glance>> {
    let Some(key) = key else { return Ok(None) };
    let mut call = match Call::reading(&browser.service.kernel, &from_page(key.clone())).await {
        Err(refusal) if refusal.kind == Kind::Unauthenticated => return Ok(None),
        admitted => admitted?,
    };
    let latest = history::of_workspace(&mut call.tx, Before::default(), 1).await?.pop();
    Ok(Some(Glance { times: Times::of(&call), name: call.workspace.name, latest }))
}

pub async fn choose(browser: Browser, payload: Payload) -> HttpResponse {
    act(&browser, payload).await.unwrap_or_else(|refusal| layout::refused(&refusal, None))
}

async fn act(browser: &Browser, payload: Payload) -> Result<HttpResponse> {
    let submission = browser.plain_submission(payload).await?;
    let key = match (submission.get("open"), submission.get("forget"), submission.get("start")) {
        (Some(id), ..) => browser.jar.key(Some(id))?.ok_or_else(Refusal::unknown_credential)?,
        (_, Some(id), _) => return forget(browser, id).await,
        (.., Some(_)) => start(browser).await?,
        _ => return Err(Refusal::unreadable("Choose a workspace to open, or start a new one.")),
    };
    let mut response = see_other("/");
    browser.jar.switch_to(&mut response, &key);
    Ok(response)
}

async fn start(browser: &Browser) -> Result<Key> {
    if browser.jar.held().len() >= MAX_HELD {
        return Err(Refusal::limit_reached(
            MAX_HELD,
            format!("A browser can start {MAX_HELD} workspaces."),
        ));
    }
    workspace::start(&browser.service.kernel, Role::Owner, &browser.device_name()).await
}

/// Drops a cookie only if it opens nothing, since it may be the one way in.
async fn forget(browser: &Browser, id: &str) -> Result<HttpResponse> {
    let mut response = see_other("/workspaces");
    if let Some((id, key)) = browser.jar.held().iter().find(|(held, _)| held.to_string() == id)
        && glance(browser, key.as_ref()).await?.is_none()
    {
        browser.jar.forget(&mut response, *id);
    }
    Ok(response)
}
