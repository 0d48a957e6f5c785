//! A line and a link for each new inbox item, sent to an address that the owner chose.

mod outbox;
mod store;

use carryover_kernel::history::Event;
use carryover_kernel::input::Nothing;
use carryover_kernel::{
    Audience, Call, Effect, Id, Operation, Refusal, Reply, Result, Text, Vault,
};
pub use outbox::jobs;
use outbox::{COURIER, WATCHER};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use store::{Webhook, find};

/// What the vault and the jobs file a workspace's one webhook under.
const THE_WEBHOOK: Id<Webhook> = Id::from_uuid(uuid::uuid!("00000000-0000-8000-8000-776562686f6b"));

pub fn operations() -> [Operation; 3] {
    let declare = |name, effect, description| {
        Operation::declare(name, effect, description).offered_to(Audience::Owner)
    };
    [
        declare(
            "set_webhook",
            Effect::Replaces,
            "Have a line and a link sent for each new inbox item. They hold no private detail.",
        )
        .with_secret("url")
        .run(set),
        declare(
            "test_webhook",
            Effect::Adds,
            "Send the webhook a test line. The Inbox page shows how that went.",
        )
        .run(test),
        declare(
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

async fn set(call: &mut Call, Address { url, format }: Address) -> Result<Reply<Set>> {
    let url =
        call.kernel.outgoing.check(&url).map_err(|problem| Refusal::invalid("url", problem))?;
    let host = url.host_str().unwrap_or_default().to_owned();
    let format =
        format.unwrap_or(if host == "hooks.slack.com" { Format::Json } else { Format::Text });
    call.lock_workspace().await?;
    let is_first = store::lock(&mut call.tx).await?.is_none();
    call.kernel.vault.put(&mut call.tx, THE_WEBHOOK, url.as_str().as_bytes())?;
    store::save(&mut call.tx, host.clone(), format).await?;
    if is_first {
        outbox::begin(&mut call.tx, call.now).await?;
    }
    COURIER.hurry(&mut call.tx, call.now).await?;
    // Without the host, since assistants can read the history.
    call.record(Event::new("Set the inbox's webhook."));
    Ok(Reply::new(
        format!("Each new inbox item will be announced to {host}."),
        Set { host, format },
    ))
}

async fn test(call: &mut Call, _: Nothing) -> Result<Reply<()>> {
    let webhook = store::lock(&mut call.tx).await?;
    let webhook = webhook.ok_or_else(|| {
        Refusal::conflict("webhook_needed", "No webhook is set, so there is nothing to test.")
    })?;
    outbox::queue_test(&mut call.tx, call.now).await?;
    Ok(Reply::new(format!("A test line is on its way to {}.", webhook.host), ()))
}

async fn remove(call: &mut Call, _: Nothing) -> Result<Reply<()>> {
    call.lock_workspace().await?;
    if store::lock(&mut call.tx).await?.is_none() {
        return Ok(Reply::new("No webhook is set.", ()));
    }
    store::delete(&mut call.tx);
    Vault::remove(&mut call.tx, THE_WEBHOOK);
    WATCHER.end(&mut call.tx, THE_WEBHOOK);
    let summary = "Removed the inbox's webhook.";
    call.done(summary, ())
}
