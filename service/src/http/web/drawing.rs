//! One drawing of one page. It holds nothing of the HTTP request, so it can move to another thread.

use std::collections::HashMap;

use actix_web::http::StatusCode;
use actix_web::web::Data;
use carryover_kernel::{Call, Fields, Kind, Presented, Result, Scope, Spool, receipts};
use carryover_view::{Download, Drawn, Forms, Returned, Submission, Times, Visit, render};

use super::layout::{self, Chrome, Layout};
use crate::http::{Service, problem};
use crate::overview::inbox;

/// What led to this drawing of the page.
pub enum After {
    Link,
    Answer(Submission, Fields),
    Refusal(Returned),
}

pub struct Drawing {
    pub service: Data<Service>,
    pub index: usize,
    pub presented: Presented,
    pub after: After,
    pub path: String,
    pub parameters: HashMap<String, String>,
    pub wants_html: bool,
}

pub enum Finished {
    Html(StatusCode, Spool),
    Download(Download),
}

impl Drawing {
    pub async fn finish(self) -> Result<Finished> {
        let Self { service, index, presented, after, path, parameters, wants_html } = self;
        let (mut call, version) = Call::looking(&service.kernel, &presented).await?;
        let is_for_a_program = matches!(after, After::Link) && !wants_html;
        let (mut status, sent, answer, returned) = match after {
            After::Link => (StatusCode::OK, None, None, None),
            After::Answer(sent, answer) => (StatusCode::OK, Some(sent), Some(answer), None),
            After::Refusal(it) => {
                (problem::status(&it.refusal), Some(it.submission.clone()), None, Some(it))
            }
        };
        let (forms, times) = (Forms::new(Some(&call.workspace), returned), Times::of(&call));
        let visit = Visit { parameters, forms, times, answer, sent };

        // The frame of a screen speaks of the whole workspace.
        let may_see_screens = call.caller.reach.check(Scope::Everything, false);
        let screen = match service.catalogue.page(index)?.draw(&mut call, &visit).await {
            Ok(Drawn::Screen(screen)) => may_see_screens.map(|()| screen)?,
            Ok(Drawn::Download(file)) => {
                return call.close().await.map(|()| Finished::Download(file));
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
        let chrome = Some(Chrome {
            version,
            inbox: match screen.tally {
                Some(tally) => tally,
                None => inbox::tally(&mut call.tx, call.now).await?,
            },
            workspace: call.workspace.clone(),
            is_owner: call.caller.is_owner(),
            time_zone: visit.times.zone(),
        });
        let mut html = call.spool();
        call.close().await?;
        let (troubles, stranded) = (visit.forms.troubles(), visit.forms.stranded());
        let text = render(&Layout { screen, path: &path, chrome, notice, troubles, stranded })?;
        html.put(text).await.map(|()| Finished::Html(status, html))
    }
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
