//! Whom the history names for a change: a caller, another workspace, or one of the service's own timers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Caller, CredentialId, Interface, Reach, Role};

#[derive(Clone)]
pub struct Author {
    pub credential: Option<CredentialId>,
    pub actor: Actor,
    pub channel: Channel,
}

#[derive(Clone, Debug, Serialize, JsonSchema, sqlx::FromRow)]
pub struct Actor {
    #[sqlx(rename = "actor_role")]
    pub role: ActorRole,
    /// The device, assistant, timer or peer.
    #[sqlx(rename = "actor_name")]
    pub name: String,
}

// Wider than `Role` and `Interface`, since no credential can be a timer's or a peer's.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ActorRole {
    Owner,
    Assistant,
    Timer,
    Peer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Channel {
    Web,
    Api,
    Mcp,
    Job,
    Between,
}

impl Author {
    pub fn timer(name: &str) -> Self {
        let actor = Actor { role: ActorRole::Timer, name: name.into() };
        Self { credential: None, actor, channel: Channel::Job }
    }

    /// A browser that has just become an owner.
    pub fn newcomer(credential: CredentialId, name: &str, interface: Interface) -> Self {
        let (name, person, reach) = (name.into(), String::new(), Reach::default());
        (&Caller {
            credential,
            name,
            person,
            role: Role::Owner,
            reach,
            interface,
            is_browser: true,
        })
            .into()
    }

    /// An OAuth client, acting on its own grant.
    pub fn client(credential: CredentialId, name: &str) -> Self {
        let actor = Actor { role: ActorRole::Assistant, name: name.into() };
        Self { credential: Some(credential), actor, channel: Channel::Api }
    }

    pub fn peer(name: &str) -> Self {
        let actor = Actor { role: ActorRole::Peer, name: name.into() };
        Self { credential: None, actor, channel: Channel::Between }
    }
}

impl From<&Caller> for Author {
    fn from(caller: &Caller) -> Self {
        let role = match caller.role {
            Role::Owner => ActorRole::Owner,
            Role::Assistant => ActorRole::Assistant,
        };
        let channel = match caller.interface {
            Interface::Web => Channel::Web,
            Interface::Api => Channel::Api,
            Interface::Mcp => Channel::Mcp,
        };
        let actor = Actor { role, name: caller.name.clone() };
        Self { credential: Some(caller.credential), actor, channel }
    }
}
