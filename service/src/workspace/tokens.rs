//! Bearer tokens, for assistants and scripts that the owner sets up by hand.

use carryover_kernel::input::Nothing;
use carryover_kernel::text::quoted;
use carryover_kernel::{
    Audience, Call, Carrier, Effect, Operation, Reach, Reply, Result, Role, Text,
};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::credentials::{self, Credential};
use super::store;
use crate::domains::DomainName;

pub fn create_token() -> Operation {
    let description = "Create a bearer token for an assistant. It is shown only once.";
    Operation::declare("create_token", Effect::Adds, description)
        .offered_to(Audience::Owner)
        .with_secret("token")
        .on_replay(again)
        .run(create)
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    /// What the history will call this assistant.
    name: Text<60>,
    /// By default, all of them.
    #[schemars(length(min = 1))]
    domains: Option<Vec<DomainName>>,
    read_only: Option<bool>,
    /// By default, it lasts until it is revoked.
    #[schemars(range(min = 1, max = 3650))]
    expires_in_days: Option<u16>,
}

#[derive(Serialize, JsonSchema)]
struct Created {
    credential: Credential,
    /// Left out of a replay: only its hash is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

async fn create(call: &mut Call, wanted: Wanted) -> Result<Reply<Created>> {
    call.lock_workspace().await?;
    credentials::check_room(&mut call.tx, call.now).await?;
    let credential = Credential {
        reach: Reach {
            domains: wanted.domains.and_then(DomainName::as_limit),
            read_only: wanted.read_only.unwrap_or_default(),
        },
        expires_at: wanted.expires_in_days.map(|days| call.now + TimeDelta::days(days.into())),
        made_by: Some(call.caller.credential),
        person: call.caller.person.clone(),
        ..Credential::new(&wanted.name, Role::Assistant, Carrier::Token, call.now)
    };
    let key = call.new_key()?;
    store::insert_credential(&mut call.tx, &key, &credential);
    let summary =
        format!("Created a token with which {} can {}.", quoted(&wanted.name), credential.powers());
    call.done(summary, Created { credential, token: Some(key.reveal()) })
}

#[derive(Serialize)]
struct Again {
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

async fn again(call: &mut Call, _: Nothing) -> Result<Reply<Again>> {
    let token = call.key_of_form().map(|key| key.reveal());
    let summary = match token {
        Some(_) => "Created the token.",
        None => {
            "That token was already created and cannot be shown again; if you missed it, \
                 revoke it and create another."
        }
    };
    Ok(Reply::new(summary, Again { token }))
}
