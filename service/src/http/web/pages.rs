//! Drawing any of the catalogue's pages.

use std::collections::HashMap;

use actix_web::body::SizedStream;
use actix_web::http::StatusCode;
use actix_web::http::header::{
    Charset, ContentDisposition, ContentType, DispositionParam, DispositionType, ExtendedValue,
};
use actix_web::web::Bytes;
use actix_web::{HttpResponse, HttpResponseBuilder};
use carryover_kernel::{Carrier, Interface, Key, Kind, Place, Presented, Refusal, Result, Spool};
use carryover_view::{Download, Outline, Submission};
use futures_util::stream;

pub use super::drawing::After;
use super::drawing::{Drawing, Finished};
use super::{Browser, MOST_KEYS_TRIED, from_page, workspaces};
use crate::http::jar::Held;
use crate::http::problem;

pub async fn show(browser: Browser, index: usize) -> HttpResponse {
    let shown = async {
        let presented = presented_or_first_visit(&browser).await?;
        let mut response = draw(&browser, index, &presented, After::Link).await?;
        if response.status() == StatusCode::NOT_FOUND
            && let Some(key) = holder(&browser, index, &presented).await
        {
            let here = format!("{}{}", browser.path(), browser.query_to_keep());
            return Ok(browser.enter(&key, &here));
        }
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
    let Browser { jar, request, .. } = browser;
    let is_new_here = browser.addressed().is_none() && jar.held().all(Held::is_foreign);
    match jar.presented(request, Interface::Web)? {
        Some(presented) if presented.carrier != Carrier::Cookie || !is_new_here => Ok(presented),
        _ => match browser.first_that_opens(jar.keys()).await? {
            Some(key) => Ok(from_page(key)),
            None => browser.start_workspace(&[]).await.map(from_page),
        },
    }
}

/// The key to the browser's workspace that has the record, for an address that does not say which.
/// Such addresses are in bookmarks, in chats and on printed tickets.
async fn holder(browser: &Browser, index: usize, tried: &Presented) -> Option<Key> {
    if browser.addressed().is_some() || tried.carrier != Carrier::Cookie {
        return None;
    }
    for key in browser.jar.keys().filter(|key| *key != tried.key).take(MOST_KEYS_TRIED) {
        let page = draw(browser, index, &from_page(key.clone()), After::Link).await;
        if page.is_ok_and(|page| page.status().is_success()) {
            return Some(key);
        }
    }
    None
}

pub async fn draw(
    browser: &Browser,
    index: usize,
    presented: &Presented,
    after: After,
) -> Result<HttpResponse> {
    match with_drawing(browser, index, presented, async |it| it.finish(after).await).await? {
        Finished::Html(status, html) => {
            send(HttpResponse::build(status).content_type(ContentType::html()), html).await
        }
        Finished::Download(file) => attachment(file).await,
    }
}

/// How the page would draw that form now.
pub async fn outline(
    browser: &Browser,
    index: usize,
    presented: &Presented,
    sent: &Submission,
) -> Result<Option<Outline>> {
    let (form, request_id) = (sent.get("_form").unwrap_or_default().to_owned(), sent.request_id());
    with_drawing(browser, index, presented, async move |it| it.outline(&form, request_id).await)
        .await
}

/// In a place, if the page needs one.
async fn with_drawing<T: Send + 'static>(
    browser: &Browser,
    index: usize,
    presented: &Presented,
    work: impl AsyncFnOnce(Drawing) -> Result<T> + Send + 'static,
) -> Result<T> {
    let service = &browser.service;
    let drawing = Drawing {
        service: service.clone(),
        index,
        presented: presented.clone(),
        path: browser.path().into(),
        parameters: parameters(browser),
        wants_html: browser.wants_html(),
        is_among_others: browser.jar.held().filter(|held| !held.is_foreign()).count() > 1,
    };
    match service.catalogue.page(index)?.weight {
        None => work(drawing).await,
        Some(weight) => {
            Place::take_and_run(&service.kernel, presented, weight, async || work(drawing).await)
                .await
        }
    }
}

/// At the reader's pace, which by now holds up nothing.
async fn send(response: &mut HttpResponseBuilder, mut contents: Spool) -> Result<HttpResponse> {
    if let Some(bytes) = contents.take_if_small() {
        return Ok(response.body(bytes));
    }
    let size = contents.size() as u64;
    let chunks = stream::try_unfold(contents.finish().await?, async |mut rest| {
        Ok::<_, Refusal>(rest.next_chunk().await?.map(|chunk| (Bytes::from(chunk), rest)))
    });
    Ok(response.body(SizedStream::new(size, chunks)))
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
        _ => browser.refused(refusal, submission),
    }
}

pub async fn attachment(
    Download { file_name, media_type, contents }: Download,
) -> Result<HttpResponse> {
    let plain = file_name.replace(|c: char| !c.is_ascii(), "_");
    let exact = ExtendedValue {
        charset: Charset::Ext("UTF-8".into()),
        language_tag: None,
        value: file_name.into(),
    };
    let is_picture = media_type.starts_with("image/");
    let disposition = ContentDisposition {
        disposition: if is_picture { DispositionType::Inline } else { DispositionType::Attachment },
        parameters: vec![DispositionParam::Filename(plain), DispositionParam::FilenameExt(exact)],
    };
    send(HttpResponse::Ok().content_type(media_type).insert_header(disposition), contents).await
}
