//! The owner sees who can enter, and shuts them out again.

use carryover_kernel::history::Event;
use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{
    Audience, Call, Carrier, CredentialId, Effect, Operation, Reach, Refusal, Reply, Result, Role,
    Timestamp, Tx,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;
use crate::domains::DOMAINS;

pub const MOST: usize = 100;
/// The field of a result that is true when the caller's own cookie has just stopped working.
pub const SIGNED_OUT: &str = "signed_out";

pub fn list_credentials() -> Operation {
    let description = "List every browser and assistant that can enter.";
    Operation::declare("list_credentials", Effect::Reads, description)
        .offered_to(Audience::Owner)
        .run(list)
}

pub fn revoke_credential() -> Operation {
    let description = "Shut a browser or assistant out, from its next request. The last browser \
                       goes only with the passphrase.";
    Operation::declare("revoke_credential", Effect::Replaces, description)
        .offered_to(Audience::Owner)
        .taking_passphrase()
        .with_secret(SIGNED_OUT)
        .even_when_full()
        .run(revoke)
}

#[derive(Clone, Debug, Serialize, JsonSchema, sqlx::FromRow)]
pub struct Credential {
    pub id: CredentialId,
    pub name: String,
    /// Who uses this browser, or let this assistant in. Left out if they have given no name.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[schemars(with = "Option<String>")]
    pub person: String,
    pub role: Role,
    pub kind: Carrier,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub reach: Reach,
    pub created_at: Timestamp,
    /// To within ten minutes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_used_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
    /// The browser that let this assistant in, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made_by: Option<CredentialId>,
}

impl Credential {
    pub fn new(name: &str, role: Role, kind: Carrier, now: Timestamp) -> Self {
        Self {
            id: CredentialId::generate(),
            name: name.into(),
            person: String::new(),
            role,
            kind,
            reach: Reach::default(),
            created_at: now,
            last_used_at: None,
            expires_at: None,
            made_by: None,
        }
    }

    /// "read and change Workshop and Goals".
    pub fn powers(&self) -> String {
        let domains = DOMAINS.iter().filter(|domain| self.reach.includes(domain.name));
        let what = match self.reach.domains {
            Some(_) => listed(domains.map(|domain| domain.title.into())),
            None => "all the work".into(),
        };
        format!("{} {what}", if self.reach.read_only { "only read" } else { "read and change" })
    }
}

/// Hold the workspace's lock.
pub async fn check_room(tx: &mut Tx, now: Timestamp) -> Result<()> {
    store::delete_lapsed_grants(tx, now);
    if store::credentials(tx, now).await?.len() < MOST {
        return Ok(());
    }
    let message = format!("A workspace has at most {MOST} ways in. Revoke one first.");
    Err(Refusal::limit_reached(MOST, message))
}

#[derive(Serialize, JsonSchema)]
struct Credentials {
    credentials: Vec<Credential>,
    /// The caller's own.
    current_id: CredentialId,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

async fn list(call: &mut Call, paging: Paging) -> Result<Reply<Credentials>> {
    let mut all = store::credentials(&mut call.tx, call.now).await?;
    let sentence = format!("This workspace has {} in", counted(all.len(), "way"));
    let after = paging.position()?.unwrap_or(CredentialId::FIRST);
    all.retain(|credential| credential.id.uuid() > after.uuid());
    let (credentials, next_cursor) = paging.page(&(), all, |credential| credential.id);
    Ok(Reply::new(
        summarised(sentence, next_cursor.as_ref()),
        Credentials { credentials, current_id: call.caller.credential, next_cursor },
    ))
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    credential_id: CredentialId,
    /// Assistants to revoke along with it, such as those that a lost browser let in.
    assistant_ids: Option<Vec<CredentialId>>,
}

#[derive(Serialize, JsonSchema)]
struct Revoked {
    credential_id: CredentialId,
    /// True if it was the caller's own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    signed_out: bool,
}

async fn revoke(call: &mut Call, which: Which) -> Result<Reply<Revoked>> {
    let (credential_id, assistant_ids) =
        (which.credential_id, which.assistant_ids.unwrap_or_default());
    call.lock_workspace().await?;
    let all = store::credentials(&mut call.tx, call.now).await?;
    let is_named = |each: &&Credential| {
        each.id == credential_id
            || (each.role == Role::Assistant && assistant_ids.contains(&each.id))
    };
    let revoked: Vec<_> = all.iter().filter(is_named).collect();
    if !assistant_ids.iter().chain([&credential_id]).all(|id| revoked.iter().any(|it| it.id == *id))
    {
        return Err(Refusal::not_found("credential"));
    }
    if is_last_browser(&all, credential_id) && !call.gave_passphrase() {
        let message = "This is the owner's only browser, so it can be revoked only with a passphrase that leads back in.";
        return Err(Refusal::conflict("last_way_in", message));
    }
    revoked.iter().for_each(|each| store::delete_credential(&mut call.tx, each.id));
    let summary = format!("Revoked {}.", listed(revoked.iter().map(|each| quoted(&each.name))));
    call.record(Event::new(&summary));
    let signed_out = credential_id == call.caller.credential;
    Ok(Reply::new(summary, Revoked { credential_id, signed_out }))
}

pub fn is_last_browser(all: &[Credential], id: CredentialId) -> bool {
    all.iter().filter(|each| each.role == Role::Owner).map(|each| each.id).eq([id])
}
