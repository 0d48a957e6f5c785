//! How a person takes over a workspace that an assistant started.

use carryover_kernel::history::{self, Event};
use carryover_kernel::input::Nothing;
use carryover_kernel::paging::Before;
use carryover_kernel::{
    Author, Call, Carrier, Effect, Interface, Kernel, Key, Mode, Operation, Refusal, Reply, Result,
    Role, Scope, Timestamp, Tx,
};
use schemars::JsonSchema;
use serde::Serialize;

use super::credentials::Credential;
use super::store;

pub(super) fn open_workbench() -> Operation {
    let description = "Get the link at which the person can see and change this workspace in a \
        browser. While nobody owns the workspace it is a one-time link that makes their browser the \
        owner, so that the work outlasts this connection. Give it to the person; do not open it yourself.";
    // A receipt holds no link, so a retry is given a new one.
    Operation::declare("open_workbench", Effect::Adds, description)
        .within(Scope::Adaptive)
        .with_secret("url")
        .on_replay(link)
        .run(link)
}

#[derive(Serialize, JsonSchema)]
struct Link {
    url: String,
}

async fn link(call: &mut Call, _: Nothing) -> Result<Reply<Link>> {
    if call.workspace.owned {
        let summary = "The workbench is at this address, in the browser that owns the workspace.";
        return Ok(Reply::new(summary, Link { url: call.link("/") }));
    }
    let key = Key::generate(call.workspace.id)?;
    store::insert_claim_link(&mut call.tx, &key);
    let summary = "Open this one-time link and confirm, and the workspace is yours to keep.";
    Ok(Reply::new(summary, Link { url: call.link(&format!("/claim/{}", key.reveal())) }))
}

/// What the person is asked to confirm.
pub struct Offer {
    pub started_at: Timestamp,
    /// The newest changes, by which the person can tell that the work is theirs.
    pub latest: Vec<history::Entry>,
    /// The key that the browser will hold. It is made now, not on confirming, so that a
    /// confirmation whose answer is lost can be sent again.
    pub owner_key: Key,
}

/// Changes nothing: link previews and scanners open links too.
pub async fn offer(kernel: &Kernel, link: &Key) -> Result<Offer> {
    let mut tx = Tx::open(&kernel.database, link.workspace(), Mode::Read).await?;
    let started_at = store::claimable_since(&mut tx, link).await?.ok_or_else(spent)?;
    let latest = history::of_workspace(&mut tx, Before::default(), 3).await?;
    Ok(Offer { started_at, latest, owner_key: Key::generate(link.workspace())? })
}

pub async fn confirm(kernel: &Kernel, link: &Key, owner_key: &Key, device: &str) -> Result<()> {
    if owner_key.workspace() != link.workspace() {
        return Err(spent());
    }
    let mut tx = Tx::open(&kernel.database, link.workspace(), Mode::Write).await?;
    tx.lock_workspace().await?;
    if store::is_owners(&mut tx, owner_key).await? {
        return Ok(());
    }
    store::claimable_since(&mut tx, link).await?.ok_or_else(spent)?;

    let now = kernel.clock.now();
    let credential = Credential::new(device, Role::Owner, Carrier::Cookie, now);
    store::insert_credential(&mut tx, owner_key, &credential);
    store::mark_claimed(&mut tx);
    tx.stage(history::insert(
        "claim_workspace",
        Event::new("Claimed this workspace."),
        Author::newcomer(credential.id, device, Interface::Web),
        now,
    ));
    tx.commit().await?;
    kernel.changes.announce(link.workspace());
    Ok(())
}

pub fn spent() -> Refusal {
    let message = "This link does not work: the workspace has been claimed already, or the link is \
                   incomplete. Open Carryover in the browser that claimed it, or ask your assistant \
                   for a new link.";
    Refusal::missing(message)
}
