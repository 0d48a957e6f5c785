//! The frame around every page, and the page that explains a refusal.

use std::borrow::Cow;

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::http::header::ContentType;
use askama::Template;
use carryover_kernel::receipts::Outcome;
use carryover_kernel::{Kind, Refusal, Result, Workspace, WorkspaceId, address};
use carryover_view::{Screen, Stranded, Submission, Tally, Trouble, render};
use uuid::Uuid;

use super::{assets, installing};
use crate::domains::{self, DOMAINS, Domain};
use crate::http::problem::{self};

#[derive(Template)]
#[template(path = "layout.html")]
pub struct Layout<'a> {
    pub screen: Screen,
    pub path: &'a str,
    /// The one that its links stay in.
    pub workspace: Option<WorkspaceId>,
    /// `None` on a page that shows no workspace.
    pub chrome: Option<Chrome<'a>>,
    pub notice: Option<Outcome>,
    pub troubles: Vec<Trouble>,
    pub stranded: Stranded<'a>,
}

pub struct Chrome<'a> {
    pub workspace: Workspace,
    /// The domains in its navigation.
    pub shown: Vec<&'static Domain>,
    pub is_among_others: bool,
    pub is_owner: bool,
    pub time_zone: &'a str,
    pub version: Uuid,
    pub inbox: Tally,
}

impl<'a> Layout<'a> {
    pub fn bare(screen: Screen, submission: Option<&'a Submission>) -> Self {
        let stranded = submission.map(Submission::stranded).unwrap_or_default();
        Self {
            screen,
            path: "",
            workspace: None,
            chrome: None,
            notice: None,
            troubles: Vec::new(),
            stranded,
        }
    }

    pub fn respond(&self, status: StatusCode) -> HttpResponse {
        match render(self) {
            Ok(html) => HttpResponse::build(status).content_type(ContentType::html()).body(html),
            Err(refusal) => problem::response(&refusal),
        }
    }

    /// The first part of the path, which picks the accent and the current link.
    fn section(&self) -> &str {
        self.path.split('/').nth(1).unwrap_or_default()
    }

    /// The domains in the bar, which has the one on the page as well, and those in the menu only.
    fn domains(&self) -> (Vec<&'static Domain>, Vec<&'static Domain>) {
        let shown = self.chrome.iter().flat_map(|chrome| &chrome.shown).map(|domain| domain.name);
        let in_bar: Vec<_> = shown.chain([self.section()]).collect();
        DOMAINS.iter().partition(|domain| in_bar.contains(&domain.name))
    }

    fn workspace(&self) -> String {
        self.workspace.map(|id| id.to_string()).unwrap_or_default()
    }

    /// What the address of each of the workspace's pages begins with.
    fn root(&self) -> String {
        self.workspace.map(|id| address::within(id, "")).unwrap_or_default()
    }

    /// The screen, with each of its links kept in the workspace. Templates write plain paths, so
    /// none can forget this. Nobody's words are touched: in those, a quotation mark is escaped.
    fn content(&self) -> Cow<'_, str> {
        let (html, root) = (&self.screen.html, self.root());
        if root.is_empty() {
            return html.into();
        }
        html.replace(" href=\"/", &format!(" href=\"{root}/"))
            .replace("action=\"/", &format!("action=\"{root}/"))
            .replace("<img src=\"/", &format!("<img src=\"{root}/"))
            .into()
    }

    fn script(&self) -> Option<String> {
        let domain = domains::named(self.section())?;
        domain.script.map(|file| assets::url(&domain.asset(file)))
    }
}

#[derive(Template)]
#[template(path = "refused.html")]
struct Explanation<'a> {
    heading: &'static str,
    refusal: &'a Refusal,
    /// To be offered again exactly as it was, request id and all, so that it cannot count twice.
    resend: Option<&'a Submission>,
}

pub fn explanation(refusal: &Refusal, submission: Option<&Submission>) -> Result<Screen> {
    let (heading, resend) = match refusal.kind {
        Kind::NotFound => ("Not here", None),
        Kind::Unavailable | Kind::Internal | Kind::RateLimited => {
            ("Please try again", submission.filter(|it| !it.lacks_a_file))
        }
        _ => ("That did not work", None),
    };
    Screen::new(heading, &Explanation { heading, refusal, resend })
}

pub fn refused(
    refusal: &Refusal,
    submission: Option<&Submission>,
    workspace: Option<WorkspaceId>,
) -> HttpResponse {
    match explanation(refusal, submission) {
        Ok(screen) => Layout { workspace, ..Layout::bare(screen, submission) }
            .respond(problem::status(refusal)),
        Err(refusal) => problem::response(&refusal),
    }
}
