//! The domains' pages for someone who has only a link. They read no cookie, and start no workspace.

use std::sync::Arc;

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::middleware::DefaultHeaders;
use actix_web::web::{Payload, ServiceConfig, post, resource};
use carryover_kernel::{Kind, Refusal, Result};
use carryover_view::{Forms, GuestPage, GuestVisit, Returned};

use super::layout::Layout;
use super::{Browser, see_other};
use crate::catalogue::Catalogue;
use crate::http::{problem, reading};

pub fn routes(config: &mut ServiceConfig, catalogue: &Catalogue) {
    for (index, page) in catalogue.guest_pages.iter().enumerate() {
        let show = move |browser: Browser| async move {
            draw(&browser, index, None)
                .await
                .unwrap_or_else(|refusal| browser.refused(&refusal, None))
        };
        let submit = move |browser: Browser, payload: Payload| submit(browser, index, payload);
        let shown = resource(page.path).route(reading().to(show));
        let routes = if page.act.is_some() { shown.route(post().to(submit)) } else { shown };
        config
            .service(routes.wrap(DefaultHeaders::new().add(("x-robots-tag", "noindex, nofollow"))));
    }
}

async fn submit(browser: Browser, index: usize, payload: Payload) -> HttpResponse {
    let submission = match browser.plain_submission(payload).await {
        Ok(submission) => submission,
        Err(refusal) => return browser.refused(&refusal, None),
    };
    let answer = async {
        let (page, key) = page_and_key(&browser, index)?;
        let act = page.act.as_ref().ok_or_else(|| Refusal::internal("a page has no form"))?;
        match act(Arc::clone(&browser.service.kernel), key.into(), submission.clone()).await {
            Ok(()) => Ok(see_other(browser.path())),
            Err(refusal) if matches!(refusal.kind, Kind::Invalid | Kind::Conflict) => {
                draw(&browser, index, Some(Returned { submission: submission.clone(), refusal }))
                    .await
            }
            Err(refusal) => Err(refusal),
        }
    };
    answer.await.unwrap_or_else(|refusal| browser.refused(&refusal, Some(&submission)))
}

async fn draw(browser: &Browser, index: usize, returned: Option<Returned>) -> Result<HttpResponse> {
    let (page, key) = page_and_key(browser, index)?;
    let status = returned.as_ref().map_or(StatusCode::OK, |it| problem::status(&it.refusal));
    let query = browser.query().into_iter().collect();
    let visit = GuestVisit { key: key.into(), query, forms: Forms::new(None, returned) };
    let (screen, forms) = ((page.draw)(&browser.service.kernel, &visit).await?, &visit.forms);
    let (path, troubles, stranded) = (browser.path(), forms.troubles(), forms.stranded());
    Ok(Layout { path, troubles, stranded, ..Layout::bare(screen, None) }.respond(status))
}

fn page_and_key(browser: &Browser, index: usize) -> Result<(&GuestPage, &str)> {
    let page = browser.service.catalogue.guest_pages.get(index);
    page.zip(browser.request.match_info().get("key"))
        .ok_or_else(|| Refusal::internal("a route has no page"))
}
