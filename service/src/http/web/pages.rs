//! Drawing any of the catalogue's pages.

use std::collections::HashMap;

use actix_web::http::StatusCode;
use actix_web::http::header::{
    Charset, ContentDisposition, DispositionParam, DispositionType, ExtendedValue,
};
use actix_web::{HttpResponse, HttpResponseBuilder};
use carryover_kernel::{
    Call, Fields, Interface, Kind, Presented, Refusal, Result, Scope, receipts,
};
use carryover_view::{Download, Drawn, Forms, Page, Returned, Submission, Times, Visit};

use super::layout::{self, Chrome, Layout};
use super::{Browser, from_page, workspaces};
use crate::http::problem::{self};
use crate::overview::inbox;

/// What led to this drawing of the page.
pub enum After {
    Link,
    Answer(Submission, Fields),
    Refusal(Returned),
}

pub async fn show(browser: Browser, index: usize) -> HttpResponse {
    let shown = async {
        let presented = presented_or_first_visit(&browser).await?;
        let mut response = draw(&browser, index, &presented, After::Link).await?;
        browser.jar.renew(&mut response, &presented);
        Ok(response)
    };
    match shown.await {
        Ok(response) => response,
        Err(refusal) if !browser.wants_html() => problem::response(&refusal),
        Err(refusal) => failed(&browser, &refusal, None).await,
    }
}

/// A token will do too, so that an assistant can fetch a download.
async fn presented_or_first_visit(browser: &Browser) -> Result<Presented> {
    match browser.jar.presented(&browser.request, Interface::Web)? {
        Some(presented) => Ok(presented),
        None => browser.start_workspace().await.map(from_page),
    }
}

pub fn page(browser: &Browser, index: usize) -> Result<&Page> {
    browser
        .service
        .catalogue
        .pages
        .get(index)
        .ok_or_else(|| Refusal::internal("a route has no page"))
}

pub async fn draw(
    browser: &Browser,
    index: usize,
    presented: &Presented,
    after: After,
) -> Result<HttpResponse> {
    let (mut call, version) = Call::looking(&browser.service.kernel, presented).await?;
    let is_for_a_program = matches!(after, After::Link) && !browser.wants_html();
    let (mut status, sent, answer, returned) = match after {
        After::Link => (StatusCode::OK, None, None, None),
        After::Answer(sent, answer) => (StatusCode::OK, Some(sent), Some(answer), None),
        After::Refusal(it) => {
            (problem::status(&it.refusal), Some(it.submission.clone()), None, Some(it))
        }
    };
    let (forms, times) = (Forms::new(Some(&call.workspace), returned), Times::of(&call));
    let visit = Visit { parameters: parameters(browser), forms, times, answer, sent };

    // The frame of a screen speaks of the whole workspace.
    let may_see_screens = call.caller.reach.check(Scope::Everything, false);
    let screen = match page(browser, index)?.draw(&mut call, &visit).await {
        Ok(Drawn::Screen(screen)) => may_see_screens.map(|()| screen)?,
        Ok(Drawn::Download(Download { file_name, media_type, contents })) => {
            return call.close().await.map(|()| attachment(file_name, media_type).body(contents));
        }
        Err(refusal) if is_for_a_program || may_see_screens.is_err() => return Err(refusal),
        Err(refusal)
            if matches!(refusal.kind, Kind::NotFound | Kind::Forbidden | Kind::Conflict) =>
        {
            status = problem::status(&refusal);
            layout::explanation(&refusal, None)?
        }
        Err(refusal) => return Err(refusal),
    };
    let notice = notice(&mut call, &visit, status).await?;
    let chrome = Chrome {
        version,
        inbox: match screen.tally {
            Some(tally) => tally,
            None => inbox::tally(&mut call.tx, call.now).await?,
        },
        workspace: call.workspace.clone(),
        is_owner: call.caller.is_owner(),
        time_zone: visit.times.zone(),
    };
    call.close().await?;
    let (troubles, stranded) = (visit.forms.troubles(), visit.forms.stranded());
    let path = browser.request.path();
    Ok(Layout { screen, path, chrome: Some(chrome), notice, troubles, stranded }.respond(status))
}

/// What the last form did. After a redirect that is read from its receipt, so that no link can
/// make a page say something that did not happen.
async fn notice(call: &mut Call, visit: &Visit, status: StatusCode) -> Result<Option<String>> {
    match (&visit.answer, visit.parameter("saved").parse::<uuid::Uuid>()) {
        (Some(answer), _) => {
            Ok(answer.get("summary").and_then(|summary| summary.as_str()).map(str::to_owned))
        }
        (None, Ok(request_id)) if status.is_success() => {
            receipts::summary(&mut call.tx, &request_id.to_string()).await
        }
        (None, _) => Ok(None),
    }
}

fn parameters(browser: &Browser) -> HashMap<String, String> {
    let path = browser
        .request
        .match_info()
        .iter()
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
    browser.query().into_iter().chain(path).collect()
}

/// The page for when no workspace could be opened. It still shows what was typed.
pub async fn failed(
    browser: &Browser,
    refusal: &Refusal,
    submission: Option<&Submission>,
) -> HttpResponse {
    match refusal.kind {
        Kind::Unauthenticated => workspaces::lost(browser, submission).await,
        _ => layout::refused(refusal, submission),
    }
}

pub fn attachment(file_name: String, media_type: &str) -> HttpResponseBuilder {
    let plain = file_name.replace(|c: char| !c.is_ascii(), "_");
    let exact = ExtendedValue {
        charset: Charset::Ext("UTF-8".into()),
        language_tag: None,
        value: file_name.into(),
    };
    let disposition = ContentDisposition {
        disposition: DispositionType::Attachment,
        parameters: vec![DispositionParam::Filename(plain), DispositionParam::FilenameExt(exact)],
    };
    HttpResponse::Ok().content_type(media_type).insert_header(disposition).take()
}
