//! One drawing of one page. It holds nothing of the HTTP request, so it can move to another thread.

use std::collections::HashMap;

use actix_web::http::StatusCode;
use actix_web::web::Data;
use carryover_kernel::receipts::{self, Outcome, RequestId};
use carryover_kernel::{Call, Fields, Kind, Presented, Refusal, Result, Scope, Spool};
use carryover_view::{Download, Drawn, Forms, Outline, Returned, Submission, Times, Visit, render};

use super::SAVED;
use super::layout::{self, Chrome, Layout};
use crate::domains;
use crate::http::{Service, problem};
use crate::overview::{banners, inbox};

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
    pub path: String,
    pub parameters: HashMap<String, String>,
    pub wants_html: bool,
    /// Whether the browser holds other workspaces too.
    pub is_among_others: bool,
}

pub enum Finished {
    Html(StatusCode, Spool),
    Download(Download),
}

impl Drawing {
    /// `None` if the page has lost that form, or if the request was carried out before and only
    /// needs its answer again.
    pub async fn outline(
        self,
        form: &str,
        request_id: Option<RequestId>,
    ) -> Result<Option<Outline>> {
        let mut call = Call::reading(&self.service.kernel, &self.presented).await?;
        if let Some(id) = request_id
            && receipts::outcome::<Outcome>(&mut call.tx, &id).await?.is_some()
        {
            return Ok(None);
        }
        let (forms, times) = (Forms::new(Some(&call.workspace), None), Times::of(&call));
        let (forms, parameters) = (forms.outlining(form), self.parameters);
        let visit = Visit {
            parameters,
            forms,
            times,
            person: call.caller.person.clone(),
            answer: None,
            sent: None,
        };
        match self.service.catalogue.page(self.index)?.draw(&mut call, &visit).await {
            Err(refusal) if is_about_the_record(&refusal) => Ok(None),
            drawn => drawn.map(|_| visit.forms.into_outline()),
        }
    }

    pub async fn finish(self, after: After) -> Result<Finished> {
        let Self { service, index, presented, path, parameters, wants_html, is_among_others } =
            self;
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
        let visit =
            Visit { parameters, forms, times, person: call.caller.person.clone(), answer, sent };

        // The frame of a screen speaks of the whole workspace.
        let may_see_screens = call.caller.reach.check(Scope::Everything, false);
        let mut screen = match service.catalogue.page(index)?.draw(&mut call, &visit).await {
            Ok(Drawn::Screen(screen)) => may_see_screens.map(|()| screen)?,
            Ok(Drawn::Download(file)) => {
                return call.close().await.map(|()| Finished::Download(file));
            }
            Err(refusal) if is_for_a_program || may_see_screens.is_err() => return Err(refusal),
            Err(refusal) if is_about_the_record(&refusal) => {
                status = problem::status(&refusal);
                layout::explanation(&refusal, None)?
            }
            Err(refusal) => return Err(refusal),
        };
        let notice = notice(&mut call, &visit, status).await?;
        let inbox = match screen.tally {
            Some(tally) => tally,
            None => inbox::tally(&mut call).await?,
        };
        if inbox.has_notices {
            screen.html.insert_str(0, &banners(&mut call, &visit, &path).await?);
        }
        let chrome = Some(Chrome {
            version,
            inbox,
            shown: domains::shown(&mut call, screen.holding_work.take()).await?,
            is_among_others,
            workspace: call.workspace.clone(),
            is_owner: call.caller.is_owner(),
            time_zone: visit.times.zone(),
        });
        let mut html = call.spool();
        call.close().await?;
        let (troubles, stranded) = (visit.forms.troubles(), visit.forms.stranded());
        let (path, workspace) = (&path, Some(presented.key.workspace()));
        let text = render(&Layout { screen, path, workspace, chrome, notice, troubles, stranded })?;
        html.put(text).await.map(|()| Finished::Html(status, html))
    }
}

fn is_about_the_record(refusal: &Refusal) -> bool {
    matches!(refusal.kind, Kind::NotFound | Kind::Forbidden | Kind::Conflict)
}

/// What the last form did. After a redirect that is read from its receipt, so that no link can
/// make a page say something that did not happen.
async fn notice(call: &mut Call, visit: &Visit, status: StatusCode) -> Result<Option<Outcome>> {
    match (&visit.answer, RequestId::of_form(visit.parameter(SAVED))) {
        (Some(answer), _) => {
            Ok(answer.get("summary").and_then(|summary| summary.as_str()).map(Outcome::from))
        }
        (None, Some(id)) if status.is_success() => receipts::outcome(&mut call.tx, &id).await,
        (None, _) => Ok(None),
    }
}
