//! Reading a form's body, with or without files in it.

use std::convert::Infallible;
use std::sync::Arc;

use actix_web::http::header;
use actix_web::web::{Bytes, Payload};
use carryover_kernel::input::{Attachment, json};
use carryover_kernel::{Place, Presented, Refusal, Result};
use carryover_view::{Submission, upload};

use super::{Browser, from_page};
use crate::catalogue::Catalogue;
use crate::http::body::{self, text_of};

const MOST_FIELDS: usize = json::MOST_VALUES_OF_STRANGERS;
/// So that a form's own fields, such as its operation, are always kept.
const SHORT_FIELD: usize = 256;

pub struct Received {
    /// What can come back to the person.
    pub submission: Submission,
    /// The rest of the operation's arguments.
    pub files: Vec<(String, String)>,
    /// Why its operation must not run, if there is a reason. The form is read even then, so that it
    /// can come back with what was typed.
    pub verdict: Result<()>,
}

pub async fn read(browser: &Browser, payload: Payload) -> Result<(Received, Option<Place>)> {
    let Some(sender) = sender(browser).await? else {
        // A small form is still read, so that someone who has lost their key keeps their words.
        if body::declared_size(&browser.request) > Some(body::SMALL) {
            return Err(Refusal::unknown_credential());
        }
        return Ok((read_small(browser, payload).await?, None));
    };
    let (catalogue, boundary) = (Arc::clone(&browser.service.catalogue), boundary(browser));
    let largest = match boundary {
        Some(_) => catalogue.largest_upload(),
        None => catalogue.largest_tool_request(),
    };
    let parse = async move |body| parse(body, boundary, &catalogue).await;
    body::parsed(&browser.service.kernel, &sender, (&browser.request, payload), largest, parse)
        .await
}

/// From anyone.
pub async fn read_small(browser: &Browser, payload: Payload) -> Result<Received> {
    let body = body::read(&browser.request, payload, body::SMALL).await?;
    parse(body, boundary(browser), &browser.service.catalogue).await
}

/// A form may name its workspace only inside, so any of the browser's keys vouches for a large one.
async fn sender(browser: &Browser) -> Result<Option<Presented>> {
    if body::declared_size(&browser.request).is_some_and(|size| size <= body::SMALL) {
        return Ok(None);
    }
    let keys = browser.jar.key(None).ok().flatten().into_iter().chain(browser.jar.keys());
    Ok(browser.first_that_opens(keys).await?.map(from_page))
}

fn boundary(browser: &Browser) -> Option<String> {
    multer::parse_boundary(text_of(&browser.request, header::CONTENT_TYPE)?).ok()
}

async fn parse(body: Bytes, boundary: Option<String>, catalogue: &Catalogue) -> Result<Received> {
    let size = body.len();
    let (mut pairs, files) = match boundary {
        Some(boundary) => parts(body, boundary)
            .await
            .map_err(|_| Refusal::unreadable("The form did not arrive whole."))?,
        None => {
            let pairs = url::form_urlencoded::parse(&body).into_owned();
            (pairs.take(MOST_FIELDS + 1).collect(), Vec::new())
        }
    };
    if pairs.len() + files.len() > MOST_FIELDS {
        return Err(json::too_many_values(MOST_FIELDS));
    }
    // Browsers send each line end in a form as CR LF, whatever was typed.
    pairs.iter_mut().for_each(|(_, value)| *value = value.replace("\r\n", "\n"));

    let passphrases = catalogue.passphrases.clone();
    let mut submission = Submission { fields: pairs, passphrases, lacks_a_file: false };
    let operation = submission.get("_operation");
    let named = operation.and_then(|name| catalogue.operation(name));
    let takes = |field| named.is_some_and(|operation| operation.takes(field));
    let takes_documents = takes(Attachment::FIELD);
    let (images, files): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| file.field == Attachment::IMAGE && takes(Attachment::IMAGE));
    let goes_whole = |file: &File| takes_documents && upload::is_document(&file.contents);
    // Most of a document may be pictures, so the operation judges its size once it has the text.
    let documents: usize =
        files.iter().filter(|file| goes_whole(file)).map(|file| file.contents.len()).sum();
    let verdict = body::check_size(size - documents, catalogue.size_limit(operation));
    let verdict = verdict.and_then(|()| {
        files.into_iter().try_for_each(|file| attach(&mut submission, goes_whole(&file), file))
    });
    // A file is better chosen again than sent back in a page.
    let mut room = body::LONGEST_TYPED;
    let is_long = |(name, value): &mut (String, String)| {
        let size = name.len() + value.len();
        size > SHORT_FIELD && room.checked_sub(size).map(|left| room = left).is_none()
    };
    let images = images.into_iter().map(|file| (file.field, Attachment::encode(&file.contents)));
    let files: Vec<_> = submission.fields.extract_if(.., is_long).chain(images).collect();
    submission.lacks_a_file = !files.is_empty();
    Ok(Received { submission, files, verdict })
}

struct File {
    field: String,
    name: String,
    contents: Bytes,
}

type Parts = (Vec<(String, String)>, Vec<File>);

async fn parts(body: Bytes, boundary: String) -> multer::Result<Parts> {
    let mut parts =
        multer::Multipart::new(futures_util::stream::iter([Ok::<_, Infallible>(body)]), boundary);
    let (mut pairs, mut files) = Parts::default();
    while pairs.len() + files.len() <= MOST_FIELDS
        && let Some(part) = parts.next_field().await?
    {
        let name = part.name().unwrap_or_default().to_owned();
        match part.file_name().map(str::to_owned) {
            None => pairs.push((name, part.text().await?)),
            // No file was chosen.
            Some(chosen) if chosen.is_empty() => {}
            Some(chosen) => {
                files.push(File { field: name, name: chosen, contents: part.bytes().await? });
            }
        }
    }
    Ok((pairs, files))
}

fn attach(submission: &mut Submission, whole: bool, file: File) -> Result<()> {
    let File { field, name, contents } = file;
    if whole {
        submission.set(Attachment::FIELD, Attachment::encode(&contents));
    } else {
        let text = upload::decode(&contents).map_err(|why| Refusal::invalid(&field, why))?;
        submission.set(field.strip_prefix("_file.").unwrap_or(&field), text);
    }
    if let Some(argument) = submission.get("_file_name").map(str::to_owned) {
        submission.set(&argument, name);
    }
    Ok(())
}
