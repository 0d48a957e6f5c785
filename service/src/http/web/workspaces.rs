//! The workspaces that this browser holds: switching between them, and starting another.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::Payload;
use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::Before;
use carryover_kernel::text::excerpt;
use carryover_kernel::{Call, Fields, Key, Kind, Refusal, Result, WorkspaceId};
use carryover_view::{Screen, Submission, Times};

use super::layout::{self, Layout};
use super::{Browser, from_page, see_other};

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

pub struct Glance {
    pub name: String,
    pub is_owned: bool,
    latest: Option<Entry>,
    times: Times,
}

impl Glance {
    /// What last happened there, to tell it from others of the same name.
    pub fn lately(&self) -> String {
        self.latest.as_ref().map_or("Empty".into(), |entry| {
            format!("{} · {}", excerpt(&entry.description, 100), self.times.ago(&entry.at))
        })
    }
}

pub async fn show(browser: Browser) -> HttpResponse {
    match screen(&browser, false, None).await {
        Ok(screen) => Layout::bare(screen, None).respond(StatusCode::OK),
        Err(refusal) => layout::refused(&refusal, None),
    }
}

/// An unknown cookie is never replaced silently: the person chooses what happens next.
pub async fn lost(browser: &Browser, submission: Option<&Submission>) -> HttpResponse {
    match screen(browser, true, None).await {
        Ok(screen) => Layout::bare(screen, submission).respond(StatusCode::UNAUTHORIZED),
        Err(refusal) => layout::refused(&refusal, submission),
    }
}

/// For a browser that has just signed out of a workspace, or deleted it.
pub async fn after_leaving(
    browser: &Browser,
    left: WorkspaceId,
    result: &Fields,
) -> Result<HttpResponse> {
    let notice = result.get("summary").and_then(|summary| summary.as_str()).map(str::to_owned);
    let layout = Layout { notice, ..Layout::bare(screen(browser, false, Some(left)).await?, None) };
    let mut response = layout.respond(StatusCode::OK);
    browser.jar.forget(&mut response, left);
    Ok(response)
}

async fn screen(browser: &Browser, lost: bool, without: Option<WorkspaceId>) -> Result<Screen> {
    let mut held = held(browser).await?;
    held.retain(|(id, _)| Some(*id) != without);
    Screen::new("Your workspaces", &Choose { lost, current: current(browser), held })
}

pub async fn held(browser: &Browser) -> Result<Vec<(WorkspaceId, Option<Glance>)>> {
    let mut held = Vec::new();
    for (id, key) in browser.jar.held().iter().take(2 * MAX_HELD) {
        held.push((*id, glance(browser, key.as_ref()).await?));
    }
    Ok(held)
}

pub fn current(browser: &Browser) -> Option<WorkspaceId> {
    browser.jar.key(None).ok().flatten().map(|key| key.workspace())
}

/// `None` if the key opens nothing here.
async fn glance(browser: &Browser, key: Option<&Key>) -> Result<Option<Glance>> {
    let Some(key) = key else { return Ok(None) };
    let mut call = match Call::reading(&browser.service.kernel, &from_page(key.clone())).await {
        Err(refusal) if refusal.kind == Kind::Unauthenticated => return Ok(None),
        admitted => admitted?,
    };
    let latest = history::of_workspace(&mut call.tx, Before::default(), 1).await?.pop();
    Ok(Some(Glance {
        is_owned: call.caller.is_owner(),
        times: Times::of(&call),
        name: call.workspace.name.clone(),
        latest,
    }))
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

pub async fn start(browser: &Browser) -> Result<Key> {
    if browser.jar.held().len() >= MAX_HELD {
        return Err(Refusal::limit_reached(
            MAX_HELD,
            format!("A browser can start {MAX_HELD} workspaces."),
        ));
    }
    browser.start_workspace().await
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
