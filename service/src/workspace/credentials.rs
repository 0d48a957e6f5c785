//! The owner lets assistants in, sees who can enter, and shuts them out again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;
use crate::kernel::history::Event;
use crate::kernel::input::Nothing;
use crate::kernel::paging::{Cursor, Paging, summarised};
use crate::kernel::text::{counted, quoted};
use crate::kernel::{
    Audience, Call, Carrier, CredentialId, Effect, Instant, Key, Operation, Refusal, Reply, Result,
    Role, Text,
};

const MAX_CREDENTIALS: usize = 100;

pub fn operations() -> [Operation; 3] {
    let declare = |name, effect, description| {
        Operation::declare(name, effect, description).offered_to(Audience::Owner)
    };
    [
        declare(
            "create_token",
            Effect::Adds,
            "Create a bearer token for an assistant. It is shown only once.",
        )
        .with_secret("token")
        .on_replay(token_not_shown_again)
        .run(create_token),
        declare(
            "list_credentials",
            Effect::Reads,
            "List every browser and assistant that can enter.",
        )
        .run(list_credentials),
        declare(
            "revoke_credential",
            Effect::Replaces,
            "Shut a browser or assistant out, from its next request.",
        )
        .run(revoke_credential),
    ]
}

#[derive(Debug, Serialize, JsonSchema, sqlx::FromRow)]
pub struct Credential {
    pub id: CredentialId,
    pub name: String,
    pub role: Role,
    pub kind: Carrier,
    pub created_at: Instant,
    /// To within ten minutes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_used_at: Option<Instant>,
}

#[derive(Deserialize, JsonSchema)]
struct CreateToken {
    /// What the history will call this assistant.
    name: Text<60>,
}

#[derive(Serialize, JsonSchema)]
struct CreatedToken {
    credential: Credential,
    /// Left out of a replay: only its hash is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

async fn create_token(
    call: &mut Call,
    CreateToken { name }: CreateToken,
) -> Result<Reply<CreatedToken>> {
    call.lock_workspace().await?;
    if store::credentials(&mut call.tx).await?.len() >= MAX_CREDENTIALS {
        let message =
            format!("A workspace has at most {MAX_CREDENTIALS} ways in. Revoke one first.");
        return Err(Refusal::limit_reached(MAX_CREDENTIALS, message));
    }
    let key = Key::generate(call.workspace.id)?;
    let credential = store::insert_credential(
        &mut call.tx,
        &key,
        Role::Assistant,
        Carrier::Token,
        &name,
        call.now,
    );
    let summary = format!("Created a token for {}.", quoted(&name));
    call.record(Event::new(&summary));
    Ok(Reply::new(summary, CreatedToken { credential, token: Some(key.reveal()) }))
}

async fn token_not_shown_again(_: &mut Call, _: Nothing) -> Result<Reply<()>> {
    let summary = "That token was already created and cannot be shown again; if you missed it, \
                   revoke it and create another.";
    Ok(Reply::new(summary, ()))
}

#[derive(Serialize, JsonSchema)]
struct Credentials {
    credentials: Vec<Credential>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

async fn list_credentials(call: &mut Call, paging: Paging) -> Result<Reply<Credentials>> {
    let mut all = store::credentials(&mut call.tx).await?;
    let sentence = format!("This workspace has {} in", counted(all.len(), "way"));
    let after = paging.position()?.unwrap_or(CredentialId::FIRST);
    all.retain(|credential| credential.id.uuid() > after.uuid());
    let (credentials, next_cursor) = paging.page(&(), all, |credential| credential.id);
    Ok(Reply::new(
        summarised(sentence, next_cursor.as_ref()),
        Credentials { credentials, next_cursor },
    ))
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Revocation {
    credential_id: CredentialId,
}

async fn revoke_credential(call: &mut Call, revocation: Revocation) -> Result<Reply<Revocation>> {
    call.lock_workspace().await?;
    let all = store::credentials(&mut call.tx).await?;
    let summary = format!("Revoked {}.", quoted(&revocable(&all, revocation.credential_id)?.name));
    store::delete_credential(&mut call.tx, revocation.credential_id);
    call.record(Event::new(&summary));
    Ok(Reply::new(summary, revocation))
}

pub fn revocable(all: &[Credential], id: CredentialId) -> Result<&Credential> {
    let credential =
        all.iter().find(|each| each.id == id).ok_or_else(|| Refusal::not_found("credential"))?;
    if all.iter().any(|other| other.id != id && other.role == Role::Owner) {
        return Ok(credential);
    }
    Err(Refusal::conflict(
        "last_way_in",
        "This is the owner's only way in, so it cannot be revoked.",
    ))
}
