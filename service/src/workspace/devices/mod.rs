//! Pairing: one of the owner's browsers invites another.

mod code;

use carryover_kernel::directory::{self, Label};
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::history::Event;
use carryover_kernel::input::Nothing;
use carryover_kernel::{
    Arrival, Audience, Call, Effect, Entered, Entrance, Kernel, Operation, Refusal, Reply, Result,
    Text, Timestamp, Tx, WorkspaceId,
};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::code::Code;
use super::sign_in::SignIn;
use super::{credentials, store};

const INVITES_LAST: TimeDelta = TimeDelta::minutes(10);

pub(super) fn invite_device() -> Operation {
    let description =
        "Make a link and a code, good once for ten minutes, that make another browser an owner.";
    Operation::declare("invite_device", Effect::Adds, description)
        .offered_to(Audience::Owner)
        .with_secret("code")
        .with_secret("url")
        // A receipt holds no code, so a retry is given a new one.
        .on_replay(invite)
        .even_when_full()
        .run(invite)
}

pub(super) fn join_device() -> Entrance {
    let description = "Become an owner of a workspace with a code from invite_device.";
    Entrance::new("join_device", description, join)
}

#[derive(Serialize, JsonSchema)]
struct Invitation {
    code: String,
    url: String,
    expires_at: Timestamp,
}

async fn invite(call: &mut Call, _: Nothing) -> Result<Reply<Invitation>> {
    call.lock_workspace().await?;
    credentials::check_room(&mut call.tx, call.now).await?;
    let (code, expires_at) = (Code::generate()?, call.now + INVITES_LAST);
    store::insert_invite(&mut call.tx, code.label(), call.caller.credential, expires_at);
    store::update_directory(&mut call.tx, call.now).await?;
    if !directory::add(&mut call.tx, code.label()).await? {
        return Err(Refusal::internal("two random codes are the same"));
    }
    let summary = "Made an invitation, which one browser can use within ten minutes.";
    call.record(Event::new(summary));
    let (code, url) = (code.reveal(), call.public_link(&format!("/join/{}", code.reveal())));
    Ok(Reply::new(summary, Invitation { code, url, expires_at }))
}

/// What the person is asked to confirm.
#[derive(sqlx::FromRow)]
pub struct Invite {
    pub workspace_name: String,
    pub invited_by: String,
    used: bool,
}

/// A code, and the workspace that the directory has for it.
struct DeviceCode {
    label: Label,
    workspace: WorkspaceId,
}

impl DeviceCode {
    async fn look_up(kernel: &Kernel, code: &Code) -> Result<Self> {
        let workspace = directory::find(&kernel.database, code.label()).await?.ok_or_else(spent)?;
        Ok(Self { label: code.label(), workspace })
    }
}

impl Proof for DeviceCode {
    type Verified = Invite;

    fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    async fn verify(&self, tx: &mut Tx, now: Timestamp) -> Result<Invite> {
        store::invite(tx, self.label, now).await?.ok_or_else(spent)
    }
}

/// Changes nothing: link previews and scanners open links too.
pub async fn look_at(kernel: &Kernel, code: &str) -> Result<Invite> {
    let proof = DeviceCode::look_up(kernel, &Code::read(code)).await?;
    let (_, invite) = guest::read(kernel, &proof).await?;
    if invite.used { Err(spent()) } else { Ok(invite) }
}

#[derive(Deserialize, JsonSchema)]
struct Joining {
    /// The code, or the whole link.
    code: Text<300>,
    /// What the history will call this browser.
    name: Option<Text<60>>,
}

async fn join(arrival: Arrival, Joining { code, name }: Joining) -> Result<Entered> {
    let code = Code::read(&code);
    let proof = DeviceCode::look_up(&arrival.kernel, &code).await?;
    let (mut sign_in, invite) =
        SignIn::open(arrival, &proof, "join_device", name.as_deref()).await?;
    // The inviting browser may try its own link, and that must not use it up.
    if let Some(key) = sign_in.own_key().await? {
        return sign_in.close(key, false).await;
    }
    if invite.used {
        let key = sign_in.replacement_key(&code.reveal()).await?.ok_or_else(spent)?;
        return sign_in.close(key, true).await;
    }
    store::spend_invite(&mut sign_in.work.tx, code.label());
    sign_in.let_in("by invitation", &code.reveal()).await
}

fn spent() -> Refusal {
    let message = "This code does not work: it has been used, is over ten minutes old, or is \
                   mistyped. Make a new one under Settings, in a browser that has the workspace.";
    Refusal::missing(message)
}
