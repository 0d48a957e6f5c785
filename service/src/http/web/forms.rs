//! A form is sent to the page that drew it, and names the operation to run.

use actix_web::HttpResponse;
use actix_web::web::Payload;
use carryover_kernel::{
    self as kernel, Fields, Input, Kind, Operation, Place, Presented, Refusal, Result,
};
use carryover_view::{Returned, Submission};
use serde_json::Value;

use super::pages::{self, After};
use super::submission::Received;
use super::{Browser, SAVED, from_page, submission, workspaces};
use crate::http::body::to_fields;
use crate::workspace::{NOT_TOLD, SIGNED_OUT};

pub async fn submit(browser: Browser, index: usize, payload: Payload) -> HttpResponse {
    let (Received { submission, files, verdict }, place) =
        match submission::read(&browser, payload).await {
            Ok(read) => read,
            Err(refusal) => return pages::failed(&browser, &refusal, None).await,
        };
    let large = verdict.map(|()| Large { files, place });
    match answer(&browser, index, &submission, large).await {
        Ok(response) => response,
        Err(refusal) => pages::failed(&browser, &refusal, Some(&submission)).await,
    }
}

/// What a form may have that is let go of once its operation has run.
#[derive(Default)]
struct Large {
    files: Vec<(String, String)>,
    place: Option<Place>,
}

async fn answer(
    browser: &Browser,
    index: usize,
    submission: &Submission,
    large: Result<Large>,
) -> Result<HttpResponse> {
    // The form says which workspace it was drawn for, since its address may not.
    let key =
        browser.jar.key(submission.get("_workspace"))?.ok_or_else(Refusal::unknown_credential)?;
    let presented = from_page(key);
    let outcome = match large.and_then(|large| submission.check_repeats().map(|()| large)) {
        Ok(large) => run(browser, index, &presented, submission, large).await,
        Err(refusal) => Err(refusal),
    };
    let mut response = match outcome {
        Ok((_, result)) if result.contains_key(NOT_TOLD) => {
            let summary = result.get("summary").and_then(Value::as_str).unwrap_or_default();
            return workspaces::leave_warned(browser, presented.key.workspace(), summary);
        }
        Ok((_, result)) if result.contains_key(SIGNED_OUT) => {
            return Ok(workspaces::leave(browser, presented.key.workspace()));
        }
        Ok((operation, result)) if operation.is_write() && submission.get("_show").is_none() => {
            return Ok(
                browser.enter(&presented.key, &destination(browser, submission, &result.into()))
            );
        }
        Ok((_, result)) => {
            pages::draw(browser, index, &presented, After::Answer(submission.clone(), result))
                .await?
        }
        // So the second of two taps on Delete is answered as the first was.
        Err(refusal)
            if refusal.kind == Kind::Unauthenticated && submission.get("_leaves").is_some() =>
        {
            return Ok(workspaces::leave(browser, presented.key.workspace()));
        }
        // The outcome is unknown, so the person is offered the very same request again.
        Err(refusal) if matches!(refusal.kind, Kind::Unavailable | Kind::Internal) => {
            return Err(refusal);
        }
        Err(refusal) => {
            let returned = Returned { submission: submission.clone(), refusal };
            pages::draw(browser, index, &presented, After::Refusal(returned)).await?
        }
    };
    browser.jar.switch_to(&mut response, &presented.key);
    Ok(response)
}

async fn run<'a>(
    browser: &'a Browser,
    index: usize,
    presented: &Presented,
    submission: &Submission,
    large: Large,
) -> Result<(&'a Operation, Fields)> {
    const MOST_MERGES: u8 = 3;
    if !submission.can_be_merged() {
        return invoke(browser, index, presented, submission, None, large).await;
    }
    // Drawing the page may need the very place in which the form was read.
    drop(large);
    let mut merges = 0;
    loop {
        let outline = pages::outline(browser, index, presented, submission).await?;
        let merged = outline.map(|now| submission.merged_into(&now)).transpose()?;
        let merged = merged.as_ref().unwrap_or(submission);
        merges += 1;
        match invoke(browser, index, presented, merged, Some(submission.intent()), Large::default())
            .await
        {
            // Another write came between the merge and this one.
            Err(refusal)
                if refusal.kind == Kind::Conflict
                    && refusal.code.starts_with("stale_")
                    && merged.revision() != submission.revision()
                    && merges < MOST_MERGES => {}
            outcome => return outcome,
        }
    }
}

async fn invoke<'a>(
    browser: &'a Browser,
    index: usize,
    presented: &Presented,
    submission: &Submission,
    as_sent: Option<Fields>,
    Large { files, place }: Large,
) -> Result<(&'a Operation, Fields)> {
    let named = |name: &str| {
        browser
            .service
            .catalogue
            .operation(name)
            .ok_or_else(|| Refusal::unreadable("This form names no known operation."))
    };
    let mut input = to_fields(submission.arguments().cloned().chain(files));
    // A group of boxes sends nothing when none is ticked, and that is to mean an empty list.
    if let Some(list) = submission.get("_list") {
        input.entry(list).or_insert(Value::Array(Vec::new()));
    }
    let command = submission.get("_command").zip(browser.service.catalogue.page(index)?.grammar);
    let command = command.map(|(line, grammar)| grammar(line)).transpose()?;
    let operation = match &command {
        Some(command) => named(command.operation)?,
        None => named(submission.get("_operation").unwrap_or_default())?,
    };
    // Every form carries a request id, and a shared one what any of its operations might need.
    let is_shared = command.is_some() || submission.get("_shared").is_some();
    input.retain(|field, _| operation.takes(field) || !(is_shared || field == "request_id"));
    input.extend(command.into_iter().flat_map(|command| command.arguments));
    let input = Input { value: input.into(), as_sent };
    let result =
        kernel::invoke(&browser.service.kernel, presented, operation, input, place).await?;
    Ok((operation, result))
}

/// The form's `_next`, filled in from the result, or else the page itself.
fn destination(browser: &Browser, submission: &Submission, result: &Value) -> String {
    let filled = submission.get("_next").and_then(|next| match next.split_once('{') {
        None => Some(next.to_owned()),
        Some((start, rest)) => {
            let (pointer, end) = rest.split_once('}')?;
            Some(format!("{start}{}{end}", result.pointer(pointer)?.as_str()?))
        }
    });
    let here = || format!("{}{}", browser.path(), browser.query_to_keep());
    let path = filled.filter(|path| is_local(path)).unwrap_or_else(here);
    let separator = if path.contains('?') { '&' } else { '?' };
    match submission.request_id() {
        Some(request_id) => format!("{path}{separator}{SAVED}={request_id}"),
        None => path,
    }
}

fn is_local(path: &str) -> bool {
    path.starts_with('/')
        && !path.starts_with("//")
        && path.chars().all(|c| c.is_ascii_alphanumeric() || "/-_".contains(c))
}
