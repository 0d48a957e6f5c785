//! Reading a form's body, with or without files in it.

use std::convert::Infallible;

use actix_web::http::header;
use actix_web::web::{Bytes, Payload};
use carryover_kernel::input::Attachment;
use carryover_kernel::{Refusal, Result};
use carryover_view::{Submission, upload};

use super::Browser;
use crate::http::body::{self, text_of};

/// The form, and why its operation must not run, if there is a reason. The form is read even then,
/// so that it can come back with what was typed.
pub async fn read(browser: &Browser, payload: Payload) -> Result<(Submission, Result<()>)> {
    let catalogue = &browser.service.catalogue;
    let boundary =
        multer::parse_boundary(text_of(&browser.request, header::CONTENT_TYPE).unwrap_or_default());
    let largest = if boundary.is_ok() {
        catalogue.largest_upload()
    } else {
        catalogue.largest_tool_request()
    };
    let body = body::read(&browser.request, payload, largest).await?;
    let size = body.len();
    let (mut pairs, files) = match boundary {
        Ok(boundary) => parts(body, boundary)
            .await
            .map_err(|_| Refusal::unreadable("The form did not arrive whole."))?,
        Err(_) => (body::pairs(&body), Vec::new()),
    };
    // Browsers send each line end in a form as CR LF, whatever was typed.
    pairs.iter_mut().for_each(|(_, value)| *value = value.replace("\r\n", "\n"));

    let mut submission = Submission { fields: pairs, passphrases: catalogue.passphrases.clone() };
    let operation = submission.get("_operation");
    let takes_documents = operation
        .and_then(|name| catalogue.operation(name))
        .is_some_and(|operation| operation.takes(Attachment::FIELD));
    let goes_whole = |file: &File| takes_documents && upload::is_document(&file.contents);
    // Most of a document may be pictures, so the operation judges its size once it has the text.
    let documents: usize =
        files.iter().filter(|file| goes_whole(file)).map(|file| file.contents.len()).sum();
    let verdict = body::check_size(size - documents, catalogue.size_limit(operation));
    let verdict = verdict.and_then(|()| {
        files.into_iter().try_for_each(|file| attach(&mut submission, goes_whole(&file), file))
    });
    Ok((submission, verdict))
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
    while let Some(part) = parts.next_field().await? {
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
