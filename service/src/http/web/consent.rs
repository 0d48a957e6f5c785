//! The page on which an owner lets an OAuth client in.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::http::header::{CONTENT_SECURITY_POLICY, HeaderValue, X_FRAME_OPTIONS};
use actix_web::web::Payload;
use askama::Template;
use carryover_kernel::{Kind, Reach, Refusal, Result, WorkspaceId};
use carryover_view::{Screen, Submission, Trouble};

use super::entrances::leading_back_to;
use super::layout::Layout;
use super::workspaces::{self, Glance};
use super::{Browser, from_page, see_other};
use crate::domains::{DOMAINS, DomainName};
use crate::workspace::oauth::{Authorization, Callback, Destination, Parameters, Provenance};

/// The usual one without `form-action`, which browsers also apply to every redirect that follows
/// a form: to the client, and to wherever the client then leads.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    manifest-src 'self'; base-uri 'none'; frame-ancestors 'none'";

#[derive(Template)]
#[template(path = "workspace/consent.html")]
struct Consent<'a> {
    callback: &'a Callback,
    authorization: &'a Authorization,
    workspaces: Vec<(WorkspaceId, Glance)>,
    /// `None` for a new one.
    chosen: Option<WorkspaceId>,
    reach: Reach,
    then: String,
}

#[derive(Template)]
#[template(path = "workspace/unfit_request.html")]
struct Unfit<'a> {
    refusal: &'a Refusal,
    way_back: Option<String>,
}

pub async fn ask(browser: Browser) -> HttpResponse {
    respond(&browser, None).await
}

pub async fn answer(browser: Browser, payload: Payload) -> HttpResponse {
    match browser.plain_submission(payload).await {
        Ok(submission) => respond(&browser, Some(submission)).await,
        Err(refusal) => browser.refused(&refusal, None),
    }
}

async fn respond(browser: &Browser, answer: Option<Submission>) -> HttpResponse {
    let response = consider(browser, answer.as_ref()).await;
    let mut response =
        response.unwrap_or_else(|refusal| browser.refused(&refusal, answer.as_ref()));
    response.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    response.headers_mut().insert(X_FRAME_OPTIONS, HeaderValue::from_static("DENY"));
    response
}

/// The request stays in the address, and is judged afresh when it is answered.
async fn consider(browser: &Browser, answer: Option<&Submission>) -> Result<HttpResponse> {
    let Browser { service, request, .. } = browser;
    let (query, issuer) = (Parameters(browser.query()), service.reached_by(request));
    let callback = match Callback::of(
        &service.kernel,
        &service.options,
        &query,
        &issuer,
        &service.address_of(request).to_string(),
    )
    .await
    {
        Err(refusal) if matches!(refusal.kind, Kind::Invalid | Kind::Unauthenticated) => {
            return unfit(&refusal, None);
        }
        callback => callback?,
    };
    let authorization = match Authorization::read(&query, &issuer) {
        Ok(authorization) => authorization,
        Err(refusal) if callback.is_harmless() => {
            return Ok(see_other(&callback.refusing(&refusal)));
        }
        Err(refusal) => return unfit(&refusal, Some(callback.refusing(&refusal))),
    };
    let asking = Asking { browser, callback, authorization };
    match answer {
        None => {
            asking
                .draw(workspaces::current(browser), asking.authorization.asked.clone(), None)
                .await
        }
        Some(answer) if answer.get("decision") == Some("allow") => asking.allow(answer).await,
        Some(_) => Ok(see_other(&asking.callback.denying())),
    }
}

fn unfit(refusal: &Refusal, way_back: Option<String>) -> Result<HttpResponse> {
    let screen = Screen::new("Cannot connect", &Unfit { refusal, way_back })?;
    Ok(Layout::bare(screen, None).respond(StatusCode::BAD_REQUEST))
}

struct Asking<'a> {
    browser: &'a Browser,
    callback: Callback,
    authorization: Authorization,
}

impl Asking<'_> {
    async fn draw(
        &self,
        wanted: Option<WorkspaceId>,
        reach: Reach,
        trouble: Option<Trouble>,
    ) -> Result<HttpResponse> {
        let Self { browser, callback, authorization } = self;
        let held = workspaces::held(browser).await?.into_iter();
        let workspaces: Vec<_> = held
            .filter_map(|(id, glance)| Some((id, glance.filter(|glance| glance.is_owned)?)))
            .collect();
        let chosen = wanted.filter(|wanted| workspaces.iter().any(|(id, _)| id == wanted));
        let chosen = chosen.or(workspaces.first().map(|(id, _)| *id).filter(|_| wanted.is_some()));
        let then = leading_back_to(browser.request.query_string());
        let page = Consent { callback, authorization, workspaces, chosen, reach, then };
        let status =
            if trouble.is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
        let layout = Layout::bare(Screen::new("Let an assistant in", &page)?, None);
        Ok(Layout { troubles: trouble.into_iter().collect(), ..layout }.respond(status))
    }

    async fn allow(&self, answer: &Submission) -> Result<HttpResponse> {
        let Self { browser, callback, authorization } = self;
        let ticked = answer.fields.iter().filter(|(name, _)| name == "domains");
        let domains: Vec<_> =
            ticked.filter_map(|(_, name)| crate::domains::named(name).map(DomainName)).collect();
        let is_nothing = domains.is_empty();
        let reach = Reach {
            domains: DomainName::as_limit(domains),
            read_only: answer.get("access") != Some("write"),
        };
        let workspace = answer.get("workspace").unwrap_or_default();
        if is_nothing {
            let trouble = Trouble {
                words: "Tick at least one thing that it can reach.".into(),
                field: Some("domains".into()),
            };
            return self.draw(workspace.parse().ok(), reach, Some(trouble)).await;
        }

        let owner = from_page(match workspace {
            "new" => workspaces::start(browser).await?,
            held => browser.jar.key(Some(held))?.ok_or_else(Refusal::unknown_credential)?,
        });
        let request_id = answer.request_id().map(|id| id.varied_by(&format!("{reach:?}")));
        let kernel = &browser.service.kernel;
        let allowed = authorization.allow(kernel, &owner, callback, reach, request_id).await?;
        let Some(way_back) = allowed else { return Ok(browser.enter(&owner.key, "/connect")) };
        let mut response = see_other(&way_back);
        browser.jar.switch_to(&mut response, &owner.key);
        Ok(response)
    }
}

impl Consent<'_> {
    fn is_website(&self) -> bool {
        matches!(self.callback.destination, Destination::Website(_))
    }
}
