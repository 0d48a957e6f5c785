//! Pairing: one of the owner's browsers invites another.

mod code;

use carryover_kernel::history::Event;
use carryover_kernel::input::Nothing;
use carryover_kernel::{
    Arrival, Audience, Call, Effect, Entered, Entrance, Kernel, Mode, Operation, Refusal, Reply,
    Result, Text, Timestamp, Tx, directory,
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
    let (code, url) = (code.reveal(), call.link(&format!("/join/{}", code.reveal())));
    Ok(Reply::new(summary, Invitation { code, url, expires_at }))
}

/// What the person is asked to confirm.
#[derive(sqlx::FromRow)]
pub struct Invite {
    pub workspace_name: String,
    pub invited_by: String,
    used: bool,
}

/// Changes nothing: link previews and scanners open links too.
pub async fn look_at(kernel: &Kernel, code: &str) -> Result<Invite> {
    let label = Code::read(code).label();
    let workspace = directory::find(&kernel.database, label).await?.ok_or_else(spent)?;
    let mut tx = Tx::open(&kernel.database, workspace, Mode::Read).await?;
    let invite = store::invite(&mut tx, label, kernel.clock.now()).await?;
    invite.filter(|invite| !invite.used).ok_or_else(spent)
}

#[derive(Deserialize, JsonSchema)]
struct Joining {
    /// The code, or the whole link.
    code: Text<300>,
    /// What the history will call this browser.
    name: Option<Text<60>>,
}

async fn join(arrival: Arrival, Joining { code, name }: Joining) -> Result<Entered> {
    let (code, now) = (Code::read(&code), arrival.kernel.clock.now());
    let workspace = directory::find(&arrival.kernel.database, code.label()).await?;
    let mut sign_in = SignIn::open(arrival, workspace.ok_or_else(spent)?).await?;
    let invite = store::invite(&mut sign_in.tx, code.label(), now).await?.ok_or_else(spent)?;
    // The inviting browser may try its own link, and that must not use it up.
    if let Some(key) = sign_in.own_key().await? {
        return sign_in.close(key, false).await;
    }
    if invite.used {
        let key = sign_in.replacement_key(&code.reveal()).await?.ok_or_else(spent)?;
        return sign_in.close(key, true).await;
    }
    store::spend_invite(&mut sign_in.tx, code.label());
    sign_in.let_in(("join_device", "by invitation"), name.as_deref(), &code.reveal()).await
}

fn spent() -> Refusal {
    let message = "This code does not work: it has been used, is over ten minutes old, or is \
                   mistyped. Make a new one under Settings, in a browser that has the workspace.";
    Refusal::missing(message)
}
