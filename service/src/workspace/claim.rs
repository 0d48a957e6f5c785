//! How a person takes over a workspace that an assistant started.

use std::sync::Arc;

use carryover_kernel::guest::{self, Proof};
use carryover_kernel::history::{self, Event};
use carryover_kernel::input::Nothing;
use carryover_kernel::paging::Before;
use carryover_kernel::{
    Author, Call, Carrier, Effect, Interface, Kernel, Key, Operation, Referral, Refusal, Reply,
    Result, Role, Scope, Timestamp, Tx, WorkspaceId,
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
        .titled("Get the link to the pages")
        .within(Scope::Adaptive)
        .referring_to(Referral::Claim("/url"))
        .with_secret("url")
        .on_replay(link)
        .even_when_full()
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
    Ok(Reply::new(summary, Link { url: call.public_link(&format!("/claim/{}", key.reveal())) }))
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

struct Claim<'a> {
    link: &'a Key,
    owner_key: &'a Key,
}

enum Standing {
    Unclaimed {
        since: Timestamp,
    },
    /// By this very confirmation, whose answer was lost.
    Claimed,
}

impl Proof for Claim<'_> {
    type Verified = Standing;

    fn workspace(&self) -> WorkspaceId {
        self.link.workspace()
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<Standing> {
        if self.owner_key.workspace() != self.workspace() {
            return Err(spent());
        }
        if store::is_owners(tx, self.owner_key).await? {
            return Ok(Standing::Claimed);
        }
        let since = store::claimable_since(tx, self.link).await?.ok_or_else(spent)?;
        Ok(Standing::Unclaimed { since })
    }
}

/// Changes nothing: link previews and scanners open links too.
pub async fn offer(kernel: &Kernel, link: &Key) -> Result<Offer> {
    let owner_key = Key::generate(link.workspace())?;
    let (mut tx, standing) = guest::read(kernel, &Claim { link, owner_key: &owner_key }).await?;
    let Standing::Unclaimed { since } = standing else { return Err(spent()) };
    let latest = history::of_workspace(&mut tx, Before::default(), 3).await?;
    Ok(Offer { started_at: since, latest, owner_key })
}

pub async fn confirm(
    kernel: &Arc<Kernel>,
    link: &Key,
    owner_key: &Key,
    device: &str,
) -> Result<()> {
    let credential = Credential::new(device, Role::Owner, Carrier::Cookie, kernel.clock.now());
    let author = Author::newcomer(credential.id, device, Interface::Web);
    let (mut work, standing) =
        guest::write(kernel, &Claim { link, owner_key }, "claim_workspace", author).await?;
    if let Standing::Unclaimed { .. } = standing {
        store::insert_credential(&mut work.tx, owner_key, &credential);
        store::mark_claimed(&mut work.tx);
        work.record([Event::new("Claimed this workspace.")]);
    }
    work.commit().await
}

pub fn spent() -> Refusal {
    let message = "This link does not work: the workspace has been claimed already, or the link is \
                   incomplete. Open Carryover in the browser that claimed it, or ask your assistant \
                   for a new link.";
    Refusal::missing(message)
}
