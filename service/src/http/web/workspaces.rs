//! The workspaces that this browser holds: switching between them, and starting another.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::Payload;
use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::Before;
use carryover_kernel::text::excerpt;
use carryover_kernel::{Key, Refusal, Result, WorkspaceId, address};
use carryover_view::{Screen, Submission, Times};

use super::layout::Layout;
use super::{Browser, see_other};
use crate::workspace;

/// Within a workspace that the browser has signed out of, or deleted.
pub const LEFT: &str = "/left";
/// Every request carries all their cookies, and proxies cap the size of a header.
const MAX_HELD: usize = 40;

#[derive(Template)]
#[template(path = "workspace/choose.html")]
struct Choose {
    /// Why the person is here, if they were after a workspace that did not open.
    lost: Option<Lost>,
    current: Option<WorkspaceId>,
    held: Vec<(WorkspaceId, Option<Glance>)>,
}

enum Lost {
    /// The address names one that this browser holds no key to.
    NoKey,
    KeyDoesNotFit,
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
    list(&browser, None).await.unwrap_or_else(|refusal| browser.refused(&refusal, None))
}

/// For an address that stops at the workspace's name.
pub async fn open(browser: Browser) -> HttpResponse {
    see_other(&browser.addressed().map_or("/".into(), |id| address::within(id, "/")))
}

/// An unknown cookie is never replaced silently: the person chooses what happens next.
pub async fn lost(browser: &Browser, submission: Option<&Submission>) -> HttpResponse {
    let has_no_key = browser.addressed().is_some_and(|id| browser.jar.find(id).is_none());
    let lost = if has_no_key { Lost::NoKey } else { Lost::KeyDoesNotFit };
    match screen(browser, Some(lost)).await {
        Ok(screen) => Layout::bare(screen, submission).respond(StatusCode::UNAUTHORIZED),
        Err(refusal) => browser.refused(&refusal, submission),
    }
}

/// For a browser that has just signed out of a workspace, or deleted it.
pub fn leave(browser: &Browser, workspace: WorkspaceId) -> HttpResponse {
    let mut response = see_other(&address::within(workspace, LEFT));
    browser.jar.forget(&mut response, workspace);
    response
}

/// Likewise, with something that is still to be done, of which no record is left.
pub fn leave_warned(
    browser: &Browser,
    workspace: WorkspaceId,
    warning: &str,
) -> Result<HttpResponse> {
    #[derive(Template)]
    #[template(path = "workspace/deleted.html")]
    struct Deleted<'a> {
        warning: &'a str,
    }
    let screen = Screen::new("Deleted", &Deleted { warning })?;
    let mut response = Layout::bare(screen, None).respond(StatusCode::OK);
    browser.jar.forget(&mut response, workspace);
    Ok(response)
}

/// It says only what is so now, whoever follows a link to it.
pub async fn left(browser: Browser) -> HttpResponse {
    let shown = async {
        let notice = match browser.addressed().filter(|id| browser.jar.find(*id).is_none()) {
            Some(id) if workspace::is_gone(&browser.service.kernel, id).await? => {
                Some("That workspace is deleted, with all that was in it.")
            }
            Some(_) => Some("This browser is signed out of that workspace."),
            None => None,
        };
        list(&browser, notice).await
    };
    shown.await.unwrap_or_else(|refusal| browser.refused(&refusal, None))
}

async fn list(browser: &Browser, notice: Option<&str>) -> Result<HttpResponse> {
    let layout = Layout::bare(screen(browser, None).await?, None);
    Ok(Layout { notice: notice.map(Into::into), ..layout }.respond(StatusCode::OK))
}

async fn screen(browser: &Browser, lost: Option<Lost>) -> Result<Screen> {
    let (current, held) = (current(browser), held(browser).await?);
    Screen::new("Your workspaces", &Choose { lost, current, held })
}

pub async fn held(browser: &Browser) -> Result<Vec<(WorkspaceId, Option<Glance>)>> {
    let mut all = Vec::new();
    for held in browser.jar.held().take(2 * MAX_HELD) {
        let glance = glance(browser, held.key.as_ref()).await?;
        if glance.is_some() || !held.is_foreign() {
            all.push((held.workspace, glance));
        }
    }
    Ok(all)
}

pub fn current(browser: &Browser) -> Option<WorkspaceId> {
    browser.jar.key(None).ok().flatten().map(|key| key.workspace())
}

/// `None` if the key opens nothing here.
async fn glance(browser: &Browser, key: Option<&Key>) -> Result<Option<Glance>> {
    let Some(key) = key else { return Ok(None) };
    let Some(mut call) = browser.open(key).await? else { return Ok(None) };
    let latest = history::of_workspace(&mut call.tx, Before::default(), 1).await?.pop();
    Ok(Some(Glance {
        is_owned: call.caller.is_owner(),
        times: Times::of(&call),
        name: call.workspace.name.clone(),
        latest,
    }))
}

pub async fn choose(browser: Browser, payload: Payload) -> HttpResponse {
    act(&browser, payload).await.unwrap_or_else(|refusal| browser.refused(&refusal, None))
}

async fn act(browser: &Browser, payload: Payload) -> Result<HttpResponse> {
    let submission = browser.plain_submission(payload).await?;
    let key = match (submission.get("open"), submission.get("forget"), submission.get("start")) {
        (Some(id), ..) => browser.jar.key(Some(id))?.ok_or_else(Refusal::unknown_credential)?,
        (_, Some(id), _) => return forget(browser, id).await,
        (.., Some(_)) => start(browser).await?,
        _ => return Err(Refusal::unreadable("Choose a workspace to open, or start a new one.")),
    };
    Ok(browser.enter(&key, "/"))
}

pub async fn start(browser: &Browser) -> Result<Key> {
    let held = held(browser).await?;
    if held.len() >= MAX_HELD {
        return Err(Refusal::limit_reached(
            MAX_HELD,
            format!("A browser can start {MAX_HELD} workspaces."),
        ));
    }
    let names: Vec<_> = held.into_iter().filter_map(|(_, glance)| Some(glance?.name)).collect();
    browser.start_workspace(&names).await
}

/// Drops a cookie only if it opens nothing, since it may be the one way in.
async fn forget(browser: &Browser, id: &str) -> Result<HttpResponse> {
    let mut response = see_other("/workspaces");
    if let Some(held) = id.parse().ok().and_then(|id| browser.jar.find(id))
        && glance(browser, held.key.as_ref()).await?.is_none()
    {
        browser.jar.forget(&mut response, held.workspace);
    }
    Ok(response)
}
