//! Reading a request's body, within limits on its size and its pace. Anyone may send a small one.
//! A large one is read only for a good credential, waits on disk, and is parsed in a [`Place`].

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use actix_web::HttpRequest;
use actix_web::http::header;
use actix_web::web::{Bytes, Payload};
use carryover_kernel::{
    Call, Fields, Kernel, Operation, Place, Presented, Refusal, Result, Weight,
};
use futures_util::{Stream, TryStreamExt, stream};
use serde_json::Value;
use tokio::time::{Instant, timeout};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// How far a sender may fall behind the slowest rate, and so also its longest pause.
const GRACE: Duration = Duration::from_secs(15);
/// A byte every so often is 8 KB a second.
const SLOWEST_BYTE: Duration = Duration::from_nanos(122_070);
/// So little costs less to parse than the credential would to check beforehand.
const SLIGHT: usize = 8 * 1024;
/// The most that is read straight into memory.
pub const SMALL: usize = Operation::USUAL_SIZE_LIMIT;
/// Anything longer is a file. What a person typed should not wait behind imports.
pub const LONGEST_TYPED: usize = 2 * 1024 * 1024;

/// Reads a small body.
pub async fn read(request: &HttpRequest, payload: Payload, limit: usize) -> Result<Bytes> {
    let limit = limit.min(SMALL);
    check_size(declared_size(request).unwrap_or_default(), limit)?;
    let (mut chunks, mut body) = (pin!(chunks(payload)), Vec::new());
    while let Some(chunk) = chunks.try_next().await? {
        check_size(body.len() + chunk.len(), limit)?;
        body.extend_from_slice(&chunk);
    }
    Ok(without_mark(body))
}

/// Reads a body of any size and hands it to `parse`. A large one comes with the place that it was
/// parsed in, which the operation then runs in too.
pub async fn parsed<T: Send + 'static>(
    kernel: &Arc<Kernel>,
    sender: &Presented,
    (request, payload): (&HttpRequest, Payload),
    limit: usize,
    parse: impl AsyncFnOnce(Bytes) -> Result<T> + Send + 'static,
) -> Result<(T, Option<Place>)> {
    if is_slight(request) {
        return Ok((parse(read(request, payload, limit).await?).await?, None));
    }
    // The rarer path is boxed, or every request's future would be as large.
    Box::pin(async move {
        check_size(declared_size(request).unwrap_or_default(), limit)?;
        let mut spool = Call::reading(kernel, sender).await?.spool();
        let mut chunks = pin!(chunks(payload));
        while let Some(chunk) = chunks.try_next().await? {
            check_size(spool.size() + chunk.len(), limit)?;
            spool.put(chunk).await?;
        }
        let size = spool.size();
        let parse = async move || parse(without_mark(spool.into_bytes().await?)).await;
        if size <= SMALL {
            return Ok((parse().await?, None));
        }
        let weight = if size <= LONGEST_TYPED { Weight::Heavy } else { Weight::Bulk };
        let place = Place::take(kernel, sender, weight).await?;
        Ok((place.run(parse).await?, Some(place)))
    })
    .await
}

pub fn declared_size(request: &HttpRequest) -> Option<usize> {
    text_of(request, header::CONTENT_LENGTH)?.parse().ok()
}

pub fn is_slight(request: &HttpRequest) -> bool {
    declared_size(request).is_some_and(|size| size <= SLIGHT)
}

/// Windows tools put one before the JSON that they save.
fn without_mark(body: Vec<u8>) -> Bytes {
    let start = if body.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    Bytes::from(body).slice(start..)
}

/// The body as it arrives. It ends in a refusal if the sender breaks off, stalls or crawls.
pub fn chunks<E>(
    payload: impl Stream<Item = Result<Bytes, E>> + Unpin,
) -> impl Stream<Item = Result<Bytes>> {
    stream::try_unfold((payload, GRACE), async |(mut payload, credit)| {
        let asked = Instant::now();
        match timeout(credit, payload.try_next()).await {
            Ok(Ok(chunk)) => Ok(chunk.map(|chunk| {
                let earned = SLOWEST_BYTE * u32::try_from(chunk.len()).unwrap_or(u32::MAX);
                (chunk, (payload, (credit.saturating_sub(asked.elapsed()) + earned).min(GRACE)))
            })),
            Ok(Err(_)) => Err(Refusal::unreadable(
                "The request's body did not arrive whole, so nothing was saved.",
            )),
            Err(_) => Err(Refusal::unreadable(
                "The request's body came too slowly, so nothing was saved.",
            )),
        }
    })
}

/// A header's value, if it is there and is text.
pub fn text_of(request: &HttpRequest, name: impl header::AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

pub fn pairs(encoded: &[u8]) -> Vec<(String, String)> {
    url::form_urlencoded::parse(encoded).into_owned().collect()
}

/// A query's or a form's pairs as an operation's input. A name that is repeated makes a list,
/// and `a.b` is the field `b` of the object `a`.
pub fn to_fields(pairs: impl IntoIterator<Item = (String, String)>) -> Fields {
    let mut fields = Fields::new();
    for (name, value) in pairs {
        let Some((outer, inner)) = name.split_once('.') else {
            append(&mut fields, name, value);
            continue;
        };
        match fields.entry(outer).or_insert_with(|| Fields::new().into()) {
            Value::Object(object) => append(object, inner.to_owned(), value),
            _ => append(&mut fields, name, value),
        }
    }
    gather_items(fields)
}

/// The objects `steps[a]` and `steps[b]` become `steps`, which input reads as a list.
fn gather_items(given: Fields) -> Fields {
    let mut fields = Fields::new();
    for (name, value) in given {
        let item = name
            .strip_suffix(']')
            .and_then(|name| name.split_once('['))
            .filter(|_| value.is_object());
        match item
            .map(|(list, key)| (fields.entry(list).or_insert_with(|| Fields::new().into()), key))
        {
            Some((Value::Object(items), key)) => drop(items.insert(key.into(), value)),
            _ => drop(fields.insert(name, value)),
        }
    }
    fields
}

fn append(fields: &mut Fields, name: String, value: String) {
    match fields.get_mut(&name) {
        None => drop(fields.insert(name, value.into())),
        Some(Value::Array(values)) => values.push(value.into()),
        Some(first) => *first = Value::Array(vec![first.take(), value.into()]),
    }
}

pub fn check_size(size: usize, limit: usize) -> Result<()> {
    if size <= limit { Ok(()) } else { Err(Refusal::too_large("request", limit)) }
}

#[cfg(test)]
mod tests {
    use futures_util::StreamExt;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_sender_may_be_slow_but_may_not_stall_or_crawl() {
        for (bytes, pause_seconds, taken) in
            [(8192, 1, 100), (200_000, 14, 100), (200_000, 16, 0), (1, 2, 7)]
        {
            let sender = stream::iter(0..100).then(async |_| {
                tokio::time::sleep(Duration::from_secs(pause_seconds)).await;
                Ok::<_, ()>(Bytes::from(vec![0; bytes]))
            });
            let arrived: Vec<_> = chunks(pin!(sender)).collect().await;
            assert_eq!(arrived.iter().flatten().count(), taken);
            assert_eq!(arrived.last().unwrap().is_ok(), taken == 100);
        }
    }
}
