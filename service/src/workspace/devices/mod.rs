//! Pairing: one of the owner's browsers invites another.

mod code;

use carryover_kernel::directory::{self, Label};
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::history::Event;
use carryover_kernel::text::one_line;
use carryover_kernel::{
    Arrival, Audience, Call, Caller, Effect, Entered, Entrance, Kernel, Operation, Refusal, Reply,
    Result, Text, Timestamp, Tx, WorkspaceId,
};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::code::Code;
use super::sign_in::SignIn;
use super::{credentials, people, store};

const INVITES_LAST: TimeDelta = TimeDelta::minutes(10);

pub(super) fn invite_device() -> Operation {
    let description = "Make a link and a code, good once for ten minutes, that make another browser an owner: one of your own, or another person's.";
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
    /// Whose browser it is for, if they have a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    person: Option<String>,
    code: String,
    url: String,
    expires_at: Timestamp,
}

#[derive(Deserialize, JsonSchema)]
struct Invitee {
    /// A second parent or a colleague. By default, it is for another browser of your own.
    person: Option<Text<60>>,
}

async fn invite(call: &mut Call, Invitee { person }: Invitee) -> Result<Reply<Invitation>> {
    call.lock_workspace().await?;
    let person = match person {
        Some(name) => people::known_as(call, &name).await?.unwrap_or_else(|| one_line(&name)),
        None => call.caller.person.clone(),
    };
    credentials::check_room(&mut call.tx, call.now).await?;
    let (code, expires_at) = (Code::generate()?, call.now + INVITES_LAST);
    store::insert_invite(
        &mut call.tx,
        code.label(),
        call.caller.credential,
        person.clone(),
        expires_at,
    );
    store::update_directory(&mut call.tx, call.now).await?;
    if !directory::add(&mut call.tx, code.label()).await? {
        return Err(Refusal::internal("two random codes are the same"));
    }
    let whom = if person == call.caller.person { String::new() } else { format!(" for {person}") };
    let summary =
        format!("Made an invitation{whom}, which one browser can use within ten minutes.");
    call.record(Event::new(&summary));
    let (code, url) = (code.reveal(), call.public_link(&format!("/join/{}", code.reveal())));
    Ok(Reply::new(
        summary,
        Invitation { person: Some(person).filter(|name| !name.is_empty()), code, url, expires_at },
    ))
}

/// What the person is asked to confirm.
#[derive(sqlx::FromRow)]
pub struct Invite {
    pub workspace_name: String,
    pub inviter: String,
    inviting_device: String,
    pub person: String,
    used: bool,
}

impl Invite {
    pub fn invited_by(&self) -> String {
        Caller::name_for(&self.inviter, &self.inviting_device)
    }

    pub fn is_for_someone_else(&self) -> bool {
        self.person != self.inviter
    }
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
    sign_in.let_in(invite.person, "by invitation", &code.reveal()).await
}

fn spent() -> Refusal {
    let message = "This code does not work: it has been used, is over ten minutes old, or is \
                   mistyped. Make a new one under Settings, in a browser that has the workspace.";
    Refusal::missing(message)
}
