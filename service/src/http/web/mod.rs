//! The workbench: server-rendered pages whose forms work without script.

mod apps;
mod archive;
mod assets;
mod claim;
mod consent;
mod drawing;
mod email_links;
mod entrances;
mod forms;
mod guest_pages;
mod installing;
mod layout;
mod live;
mod pages;
mod submission;
mod workspaces;

use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::web::{Data, Payload, ServiceConfig, get, post, resource, scope, to};
use actix_web::{HttpMessage, HttpRequest, HttpResponse};
use carryover_kernel::{
    Call, Carrier, Interface, Key, Kind, Presented, Refusal, Result, WorkspaceId, address,
};
use carryover_view::Submission;

pub use self::assets::url as asset_url;
use self::submission::Received;
use super::body::{self, text_of};
use super::jar::Jar;
use super::oauth::AUTHORIZE;
use super::problem::{self, Refused};
use super::{Service, arrival, reading};
use crate::catalogue::Catalogue;
use crate::workspace::{self, IMPORT_PATH, Starter};

/// Each costs a query, and anyone can send any number of cookies.
const MOST_KEYS_TRIED: usize = 10;
/// The parameter that names the request whose outcome a page is to tell.
const SAVED: &str = "saved";

pub fn routes(config: &mut ServiceConfig, catalogue: &Catalogue) {
    let addressed = scope(address::PATTERN)
        .configure(|config| of_a_workspace(config, catalogue))
        .service(resource("").route(reading().to(workspaces::open)))
        .service(resource(workspaces::LEFT).route(get().to(workspaces::left)))
        .default_service(to(nowhere));
    config
        .service(addressed)
        .configure(|config| of_a_workspace(config, catalogue))
        .service(resource("/apps/{name}").route(reading().to(apps::serve)))
        .service(
            resource(AUTHORIZE).route(get().to(consent::ask)).route(post().to(consent::answer)),
        )
        .service(
            resource("/claim/{link}").route(get().to(claim::show)).route(post().to(claim::confirm)),
        )
        .service(
            resource("/email/{key}/{action:confirm|stop}")
                .route(get().to(email_links::answer))
                .route(post().to(email_links::answer)),
        )
        .configure(|config| guest_pages::routes(config, catalogue))
        .configure(installing::routes)
        .configure(assets::routes);
}

/// All that a workspace's pages link to. An address that names no workspace opens the current one.
fn of_a_workspace(config: &mut ServiceConfig, catalogue: &Catalogue) {
    for (index, page) in catalogue.pages.iter().enumerate() {
        let show = move |browser: Browser| pages::show(browser, index);
        let submit =
            move |browser: Browser, payload: Payload| forms::submit(browser, index, payload);
        let import =
            move |browser: Browser, payload: Payload| archive::import(browser, index, payload);
        let posting = if page.path == IMPORT_PATH { post().to(import) } else { post().to(submit) };
        config.service(resource(page.path).route(reading().to(show)).route(posting));
    }
    config
        .service(resource("/export").route(get().to(archive::export)))
        .service(resource("/live").route(get().to(live::stream)))
        .service(
            resource(["/recover", "/join", "/join/{code}"])
                .route(reading().to(entrances::show))
                .route(post().to(entrances::enter)),
        )
        .service(
            resource("/workspaces")
                .route(get().to(workspaces::show))
                .route(post().to(workspaces::choose)),
        );
}

/// A request to the workbench, with its cookies read.
pub struct Browser {
    service: Data<Service>,
    request: HttpRequest,
    jar: Jar,
}

impl actix_web::FromRequest for Browser {
    type Error = Refused;
    type Future = std::future::Ready<Result<Self, Refused>>;

    fn from_request(request: &HttpRequest, _: &mut actix_web::dev::Payload) -> Self::Future {
        let service = request
            .app_data::<Data<Service>>()
            .cloned()
            .ok_or_else(|| Refusal::internal("no service").into());
        std::future::ready(service.map(|service| {
            let jar = Jar::of(request, &service.kernel.public_url);
            Self { service, request: request.clone(), jar }
        }))
    }
}

impl Browser {
    /// A program that asks for a page or a download gets its refusals as problem documents.
    fn wants_html(&self) -> bool {
        text_of(&self.request, header::ACCEPT)
            .is_some_and(|accepted| accepted.contains("text/html"))
    }

    /// Without the workspace that the address may name.
    fn path(&self) -> &str {
        address::split(self.request.path()).1
    }

    fn addressed(&self) -> Option<WorkspaceId> {
        address::split(self.request.path()).0?.parse().ok()
    }

    /// `None` if the key opens nothing here.
    async fn open(&self, key: &Key) -> Result<Option<Call>> {
        match Call::reading(&self.service.kernel, &from_page(key.clone())).await {
            Err(refusal) if refusal.kind == Kind::Unauthenticated => Ok(None),
            admitted => admitted.map(Some),
        }
    }

    async fn first_that_opens(&self, keys: impl Iterator<Item = Key>) -> Result<Option<Key>> {
        for key in keys.take(MOST_KEYS_TRIED) {
            if self.open(&key).await?.is_some() {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }

    fn refused(&self, refusal: &Refusal, submission: Option<&Submission>) -> HttpResponse {
        layout::refused(refusal, submission, self.addressed())
    }

    /// Leads into the key's workspace, which becomes the current one.
    fn enter(&self, key: &Key, path: &str) -> HttpResponse {
        let mut response = see_other(&address::within(key.workspace(), path));
        self.jar.switch_to(&mut response, key);
        response
    }

    fn query(&self) -> Vec<(String, String)> {
        body::pairs(self.request.query_string().as_bytes())
    }

    /// With its question mark, and without the mark of an earlier form's success.
    fn query_to_keep(&self) -> String {
        let kept = self.query().into_iter().filter(|(name, _)| name != SAVED);
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).finish();
        if query.is_empty() { query } else { format!("?{query}") }
    }

    /// A form that names no operation.
    async fn plain_submission(&self, payload: Payload) -> Result<Submission> {
        let Received { submission, verdict, .. } = submission::read_small(self, payload).await?;
        verdict.map(|()| submission)
    }

    fn parameter(&self, name: &str) -> Option<String> {
        self.query().into_iter().find(|(each, _)| each == name).map(|(_, value)| value)
    }

    fn device_name(&self) -> String {
        arrival::device_name(&self.request)
    }

    /// `others` are the names of those that the browser holds already.
    async fn start_workspace(&self, others: &[String]) -> Result<Key> {
        let (starter, from) = (Starter::Browser { others }, self.service.address_of(&self.request));
        workspace::start(&self.service.kernel, starter, &self.device_name(), from).await
    }
}

pub async fn nowhere(browser: Browser) -> HttpResponse {
    let refusal = Refusal::missing("There is nothing at this address.");
    if browser.wants_html() { browser.refused(&refusal, None) } else { problem::response(&refusal) }
}

/// For a request that never reached its handler. A form of ordinary size comes back to be sent again.
pub async fn turn_away(
    mut request: ServiceRequest,
    refusal: Refusal,
) -> actix_web::Result<ServiceResponse> {
    let (browser, payload) = request.extract::<(Browser, Payload)>().await?;
    let response = if browser.wants_html() {
        let is_plain_form = request.content_type() == "application/x-www-form-urlencoded";
        let typed = if is_plain_form { browser.plain_submission(payload).await.ok() } else { None };
        browser.refused(&refusal, typed.as_ref())
    } else {
        problem::response(&refusal)
    };
    Ok(request.into_response(response))
}

fn from_page(key: Key) -> Presented {
    Presented::new(key, Carrier::Cookie, Interface::Web)
}

fn see_other(location: &str) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((header::LOCATION, location)).finish()
}
