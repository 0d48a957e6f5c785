//! Drawing any of the catalogue's pages.

use std::collections::HashMap;

use actix_web::body::SizedStream;
use actix_web::http::header::{
    Charset, ContentDisposition, ContentType, DispositionParam, DispositionType, ExtendedValue,
};
use actix_web::web::Bytes;
use actix_web::{HttpResponse, HttpResponseBuilder};
use carryover_kernel::{Interface, Kind, Place, Presented, Refusal, Result, Spool};
use carryover_view::{Download, Submission};
use futures_util::stream;

pub use super::drawing::After;
use super::drawing::{Drawing, Finished};
use super::{Browser, from_page, layout, workspaces};
use crate::http::problem;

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

pub async fn draw(
    browser: &Browser,
    index: usize,
    presented: &Presented,
    after: After,
) -> Result<HttpResponse> {
    let Browser { service, request, .. } = browser;
    let drawing = Drawing {
        service: service.clone(),
        index,
        presented: presented.clone(),
        after,
        path: request.path().into(),
        parameters: parameters(browser),
        wants_html: browser.wants_html(),
    };
    let finished = match service.catalogue.page(index)?.weight {
        None => drawing.finish().await?,
        Some(weight) => {
            let finish = async || drawing.finish().await;
            Place::take_and_run(&service.kernel, presented, weight, finish).await?
        }
    };
    match finished {
        Finished::Html(status, html) => {
            send(HttpResponse::build(status).content_type(ContentType::html()), html).await
        }
        Finished::Download(file) => attachment(file).await,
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
        _ => layout::refused(refusal, submission),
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
    let disposition = ContentDisposition {
        disposition: DispositionType::Attachment,
        parameters: vec![DispositionParam::Filename(plain), DispositionParam::FilenameExt(exact)],
    };
    send(HttpResponse::Ok().content_type(media_type).insert_header(disposition), contents).await
}
