//! A line and a link for each announcement, sent to an address that the owner chose.

use carryover_kernel::history::Event;
use carryover_kernel::input::Nothing;
use carryover_kernel::outgoing::Limits;
use carryover_kernel::{Call, Effect, Id, Named, Operation, Refusal, Reply, Result, Text, Tx};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::channel::{Channel, ChannelId, Medium, PATIENCE, Undelivered};
use super::operations::owners;
use super::outbox::{self, Letter};
use super::store;

/// A workspace has one webhook.
pub const ID: ChannelId = Id::from_uuid(uuid::uuid!("00000000-0000-8000-8000-776562686f6b"));
const LIMITS: Limits = Limits { patience: PATIENCE, most_bytes: 256 * 1024 };

pub fn operations() -> [Operation; 3] {
    [
        owners(
            "set_webhook",
            Effect::Replaces,
            "Have a line and a link sent for each new inbox item. They hold no private detail.",
        )
        .with_secret("url")
        .run(set),
        owners(
            "test_webhook",
            Effect::Adds,
            "Send the webhook a test line. The Inbox page shows how that went.",
        )
        .run(test),
        owners(
            "remove_webhook",
            Effect::Replaces,
            "Stop sending to the webhook, and forget its address.",
        )
        .even_when_full()
        .run(remove),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Text,
    Json,
}

#[derive(Deserialize, JsonSchema)]
struct Address {
    /// An ntfy topic's or a Slack incoming webhook's. It is stored encrypted, and never shown again.
    url: Text<2000>,
    /// text for ntfy, or json for Slack. By default json for Slack's own host, and otherwise text.
    format: Option<Format>,
}

#[derive(Serialize, JsonSchema)]
struct Set {
    host: String,
    format: Format,
}

pub async fn find(tx: &mut Tx) -> Result<Option<Channel>> {
    Ok(store::all(tx).await?.into_iter().find(|channel| channel.id == ID))
}

async fn set(call: &mut Call, Address { url, format }: Address) -> Result<Reply<Set>> {
    let url =
        call.kernel.outgoing.check(&url).map_err(|problem| Refusal::invalid("url", problem))?;
    let host = url.host_str().unwrap_or_default().to_owned();
    let format =
        format.unwrap_or(if host == "hooks.slack.com" { Format::Json } else { Format::Text });
    call.lock_workspace().await?;
    let channel = Channel::new(ID, Medium::Webhook, &call.caller.person);
    let channel = Channel { host: Some(host.clone()), format: Some(Named(format)), ..channel };
    outbox::open(call, &channel, url.as_str().as_bytes(), None).await?;
    // Without the host, since assistants can read the history.
    call.record(Event::new("Set the inbox's webhook."));
    Ok(Reply::new(
        format!("Each new inbox item will be announced to {host}."),
        Set { host, format },
    ))
}

async fn test(call: &mut Call, _: Nothing) -> Result<Reply<()>> {
    let host = store::lock_one(&mut call.tx, ID).await?.and_then(|webhook| webhook.host);
    let host = host.ok_or_else(|| {
        Refusal::conflict("webhook_needed", "No webhook is set, so there is nothing to test.")
    })?;
    outbox::send_test(call, ID).await?;
    Ok(Reply::new(format!("A test line is on its way to {host}."), ()))
}

async fn remove(call: &mut Call, _: Nothing) -> Result<Reply<()>> {
    call.lock_workspace().await?;
    if store::lock_one(&mut call.tx, ID).await?.is_none() {
        return Ok(Reply::new("No webhook is set.", ()));
    }
    store::delete(&mut call.tx, ID);
    call.done("Removed the inbox's webhook.", ())
}

pub async fn send(letter: &Letter<'_>) -> Result<(), Undelivered> {
    let Letter { kernel, channel, address, announcement, link, .. } = letter;
    let url = (kernel.outgoing.check(&String::from_utf8_lossy(address)))
        .map_err(|problem| Undelivered::for_now(format!("its address {problem}")))?;
    let text = format!("Carryover: {} {link}", announcement.line);
    let (headers, body) = match channel.format {
        Some(Named(Format::Json)) => {
            (vec![("content-type", "application/json")], json!({ "text": text }).to_string())
        }
        // ntfy opens the address in `Click` when the notification is tapped.
        _ => (vec![("content-type", "text/plain; charset=utf-8"), ("click", link)], text),
    };
    match kernel
        .outgoing
        .post(&url, &headers, body.into(), LIMITS)
        .await
        .map_err(Undelivered::for_now)?
        .status
    {
        200..300 => Ok(()),
        status => Err(Undelivered::ForNow(format!("its server answered with status {status}"))),
    }
}
