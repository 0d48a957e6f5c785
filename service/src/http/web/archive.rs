//! `GET /export` and `POST /import`. Neither holds the file in memory.

use std::cell::Cell;
use std::pin::pin;

use actix_web::HttpResponse;
use actix_web::http::header;
use actix_web::web::{Bytes, Payload};
use carryover_kernel::{Call, Fields, Interface, Kind, Presented, Refusal, Result};
use carryover_view::{Returned, Submission};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use multer::{Constraints, Multipart, SizeLimit};
use tokio::sync::mpsc;

use super::pages::{self, After};
use super::{Browser, SAVED};
use crate::http::api::no_credential;
use crate::http::body::{self, text_of};
use crate::http::problem::{self};
use crate::workspace::archive::{self, Upload};
use crate::workspace::{IMPORT_PATH, IMPORTED};

/// What a form may add to its file.
const FORM_OVERHEAD: usize = 64 * 1024;
/// With room for the chunks that are read ahead.
const MOST_BEFORE_THE_FILE: usize = 1024 * 1024;

pub async fn export(browser: Browser) -> HttpResponse {
    let exported = async {
        let owner = presented(&browser, browser.parameter("workspace").as_deref())?;
        pages::attachment(archive::export(&browser.service.kernel, &owner).await?).await
    };
    match exported.await {
        Ok(response) => response,
        Err(refusal) => refused(&browser, &refusal).await,
    }
}

/// The file is the body, or the last field of a form.
pub async fn import(browser: Browser, page: usize, payload: Payload) -> HttpResponse {
    let mut form = Submission::default();
    let outcome = receive(&browser, payload, &mut form).await;
    let answer = async {
        let after = match outcome {
            Ok(result) if !browser.wants_html() => return Ok(HttpResponse::Ok().json(result)),
            Ok(_) => {
                let query = form.request_id().map(|id| format!("?{IMPORTED}={id}&{SAVED}={id}"));
                let owner = presented(&browser, form.get("_workspace"))?;
                let path = format!("{IMPORT_PATH}{}", query.unwrap_or_default());
                return Ok(browser.enter(&owner.key, &path));
            }
            Err(refusal) if !browser.wants_html() || refusal.kind == Kind::Unauthenticated => {
                return Err(refusal);
            }
            Err(refusal) => After::Refusal(Returned { submission: form.clone(), refusal }),
        };
        let owner = presented(&browser, form.get("_workspace"))?;
        let mut response = pages::draw(&browser, page, &owner, after).await?;
        browser.jar.switch_to(&mut response, &owner.key);
        Ok(response)
    };
    match answer.await {
        Ok(response) => response,
        Err(refusal) => refused(&browser, &refusal).await,
    }
}

async fn receive(browser: &Browser, payload: Payload, form: &mut Submission) -> Result<Fields> {
    let mut payload = pin!(body::chunks(payload));
    let limit = browser.service.options.import_limit;
    let declared = body::declared_size(&browser.request);
    let content_type = text_of(&browser.request, header::CONTENT_TYPE).unwrap_or_default();
    let Ok(boundary) = multer::parse_boundary(content_type) else {
        return restore(browser, form, declared, payload).await;
    };

    let is_receiving = &Cell::new(false);
    // The parser wants a stream that could move between threads, and a payload cannot.
    let (sender, mut receiver) = mpsc::channel(1);
    let forward = async move {
        let mut so_far = 0;
        while let Some(chunk) = payload.next().await {
            // The parser holds all that is no field's contents, however much that is.
            so_far += chunk.as_ref().map_or(0, Bytes::len);
            if so_far > MOST_BEFORE_THE_FILE && !is_receiving.get() {
                break;
            }
            let _ = sender.send(chunk).await;
        }
        drop(sender);
        std::future::pending().await
    };
    let small = SizeLimit::new()
        .whole_stream((limit + FORM_OVERHEAD) as u64)
        .per_field(1024)
        .for_field("file", u64::MAX);
    let chunks = stream::poll_fn(move |context| receiver.poll_recv(context));
    let mut parts =
        Multipart::with_constraints(chunks, boundary, Constraints::new().size_limit(small));
    let unreadable = |error| match error {
        multer::Error::StreamSizeExceeded { .. } => Upload::too_large(limit),
        _ => cut_short(),
    };
    let read = async {
        while let Some(part) =
            parts.next_field().await.map_err(unreadable)?.filter(|_| form.fields.len() < 20)
        {
            let name = part.name().unwrap_or_default().to_owned();
            if name == "file" && part.file_name() != Some("") {
                is_receiving.set(true);
                let declared = declared.map(|length: usize| length.saturating_sub(FORM_OVERHEAD));
                return restore(browser, form, declared, part.map_err(unreadable)).await;
            }
            form.fields.push((name, part.text().await.map_err(unreadable)?));
        }
        Err(Refusal::invalid("file", "is missing; choose an export"))
    };
    tokio::select! {
        outcome = read => outcome,
        never = forward => never,
    }
}

/// Whatever can be refused without the file is refused before it is read.
async fn restore(
    browser: &Browser,
    form: &Submission,
    declared: Option<usize>,
    mut file: impl Stream<Item = Result<Bytes>> + Unpin,
) -> Result<Fields> {
    let (kernel, owner) = (&browser.service.kernel, presented(browser, form.get("_workspace"))?);
    let mut call = Call::reading(kernel, &owner).await?;
    if let Some(first) = archive::earlier_outcome(&mut call, form.request_id().as_ref()).await? {
        return Ok(first);
    }
    archive::check_empty(&mut call).await?;
    let mut upload = Upload::begin(&call, &browser.service.options, declared)?;
    drop(call);
    while let Some(chunk) = file.try_next().await? {
        upload.take(&chunk).await?;
    }
    archive::import(kernel, &owner, upload, form.request_id()).await
}

fn presented(browser: &Browser, named: Option<&str>) -> Result<Presented> {
    let Browser { service, request, jar } = browser;
    let interface = if browser.wants_html() { Interface::Web } else { Interface::Api };
    let named = named.or(text_of(request, "carryover-workspace"));
    jar.presented_for(named, request, interface)?.ok_or_else(|| no_credential(service))
}

async fn refused(browser: &Browser, refusal: &Refusal) -> HttpResponse {
    if browser.wants_html() {
        pages::failed(browser, refusal, None).await
    } else {
        problem::response(refusal)
    }
}

fn cut_short() -> Refusal {
    Refusal::unreadable("The file did not arrive whole, so nothing was imported.")
}
