//! Tells open pages that their workspace has changed. The stream carries no content: a page that
//! hears of a change fetches itself again.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::web::Bytes;
use carryover_kernel::{Call, Kernel, Presented, Refusal, Result};
use futures_util::{StreamExt, stream};
use tokio::time::timeout;
use uuid::Uuid;

use super::{Browser, from_page};
use crate::http::problem::Refused;

/// Makes up for a lost hint, and keeps proxies from closing a quiet stream.
const CHECK_EVERY: Duration = Duration::from_secs(15);

pub async fn stream(browser: Browser) -> Result<HttpResponse, Refused> {
    let named = browser.parameter("workspace");
    let presented =
        from_page(browser.jar.key(named.as_deref())?.ok_or_else(Refusal::unknown_credential)?);
    let kernel = Arc::clone(&browser.service.kernel);

    // Checked first, so that no stranger can take one of the workspace's places.
    Call::reading(&kernel, &presented).await?.close().await?;
    // Subscribed before the first look, so that no change falls between the two.
    let subscription = kernel.changes.subscribe(presented.key.workspace())?;
    let first = event("version", version(&kernel, &presented).await?);
    let rest = stream::unfold(
        (kernel, presented, subscription),
        async |(kernel, presented, mut subscription)| {
            let name = match timeout(CHECK_EVERY, subscription.hinted()).await {
                Ok(true) => "changed",
                Ok(false) => return None,
                Err(_) => "version",
            };
            // Each look checks the credential again, so revoking it ends the stream.
            let event = event(name, version(&kernel, &presented).await.ok()?);
            Some((event, (kernel, presented, subscription)))
        },
    );
    Ok(HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header(("x-accel-buffering", "no"))
        .streaming(stream::iter([first]).chain(rest).map(Ok::<_, Infallible>)))
}

async fn version(kernel: &Arc<Kernel>, presented: &Presented) -> Result<Uuid> {
    let (call, version) = Call::looking(kernel, presented).await?;
    call.close().await.map(|()| version)
}

fn event(name: &str, version: Uuid) -> Bytes {
    format!("event: {name}\ndata: {version}\n\n").into()
}
