//! The pages for a browser that is not an owner yet: recovering, and joining with a code.
//! Opening one changes nothing, and starts no workspace.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::Payload;
use askama::Template;
use carryover_kernel::{Interface, Kind, Refusal, Result};
use carryover_view::{Forms, Returned, Screen, Submission};

use super::layout::Layout;
use super::{Browser, see_other};
use crate::http::arrival;
use crate::http::body::to_fields;
use crate::http::oauth::AUTHORIZE;
use crate::http::problem::{self};
use crate::workspace::devices::{self, Invite};

/// The parameter that holds the query of a consent page to go back to.
const THEN: &str = "authorize";

#[derive(Template)]
#[template(path = "workspace/recover.html")]
struct Recover<'a> {
    forms: &'a Forms,
    then: String,
}

#[derive(Template)]
#[template(path = "workspace/join.html")]
struct Join<'a> {
    forms: &'a Forms,
    code: &'a str,
    /// `None` if the code is yet to be typed.
    invite: Option<Invite>,
    device: String,
}

/// The query with which one of these pages leads back to that consent page.
pub fn leading_back_to(authorization: &str) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    format!("?{}", query.append_pair(THEN, authorization).finish())
}

pub async fn show(browser: Browser) -> HttpResponse {
    draw(&browser, None).await.unwrap_or_else(|refusal| browser.refused(&refusal, None))
}

async fn draw(browser: &Browser, returned: Option<Returned>) -> Result<HttpResponse> {
    let code = browser.request.match_info().get("code").unwrap_or_default();
    let (invite, returned) = match code {
        "" => (None, returned),
        _ => match devices::look_at(&browser.service.kernel, code).await {
            // A new code can be typed on the same page.
            Err(refusal) if refusal.kind == Kind::NotFound => {
                (None, Some(Returned { submission: Submission::default(), refusal }))
            }
            invite => (Some(invite?), returned),
        },
    };
    let status =
        returned.as_ref().map_or(StatusCode::OK, |returned| problem::status(&returned.refusal));
    let forms = &Forms::new(None, returned);
    let screen = if browser.path() == "/recover" {
        let then = browser.parameter(THEN).as_deref().map(leading_back_to).unwrap_or_default();
        Screen::new("Recover a workspace", &Recover { forms, then })?
    } else {
        Screen::new(
            "Join a workspace",
            &Join { forms, code, invite, device: browser.device_name() },
        )?
    };
    Ok(Layout { troubles: forms.troubles(), ..Layout::bare(screen, None) }.respond(status))
}

pub async fn enter(browser: Browser, payload: Payload) -> HttpResponse {
    let submission = match browser.plain_submission(payload).await {
        Ok(submission) => submission,
        Err(refusal) => return browser.refused(&refusal, None),
    };
    let outcome = match admit(&browser, &submission).await {
        Err(refusal) if !matches!(refusal.kind, Kind::Unavailable | Kind::Internal) => {
            draw(&browser, Some(Returned { submission: submission.clone(), refusal })).await
        }
        outcome => outcome,
    };
    outcome.unwrap_or_else(|refusal| browser.refused(&refusal, Some(&submission)))
}

async fn admit(browser: &Browser, submission: &Submission) -> Result<HttpResponse> {
    let Browser { service, request, jar } = browser;
    let entrance = submission.get("_operation").and_then(|name| service.catalogue.entrance(name));
    let entrance =
        entrance.ok_or_else(|| Refusal::unreadable("This form names no known operation."))?;
    let input = to_fields(submission.arguments().cloned()).into();
    let entered = entrance.enter(arrival::of(service, request, jar, Interface::Web), input).await?;

    let then =
        browser.parameter(THEN).filter(|query| query.bytes().all(|byte| byte.is_ascii_graphic()));
    let Some(query) = then else {
        let is_new_person = submission.get("_is_new_person").is_some();
        return Ok(browser.enter(&entered.key, if is_new_person { "/notifications" } else { "/" }));
    };
    let mut response = see_other(&format!("{AUTHORIZE}?{query}"));
    jar.switch_to(&mut response, &entered.key);
    Ok(response)
}
