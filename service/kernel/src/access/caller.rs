//! Who is calling, and in which workspace.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Id, Key, PassphraseHash, Reach};

pub type WorkspaceId = Id<Workspace>;
pub type CredentialId = Id<Caller>;

/// What a request claims. Nothing has checked it yet.
#[derive(Clone, Debug)]
pub struct Presented {
    pub key: Key,
    pub carrier: Carrier,
    pub interface: Interface,
    /// The domain whose own MCP address was called.
    pub addressed: Option<&'static str>,
}

impl Presented {
    pub fn new(key: Key, carrier: Carrier, interface: Interface) -> Self {
        Self { key, carrier, interface, addressed: None }
    }

    /// Whatever comes through MCP or as a bearer token is an assistant's doing, whoever's key it is.
    pub(crate) fn role(&self, granted: Role) -> Role {
        match (self.carrier, self.interface) {
            (Carrier::Token | Carrier::Grant, _) | (_, Interface::Mcp) => Role::Assistant,
            (Carrier::Cookie, Interface::Web | Interface::Api) => granted,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Carrier {
    Cookie,
    Token,
    // An OAuth client's short-lived access tokens.
    Grant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Interface {
    Web,
    Api,
    Mcp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Role {
    Owner,
    Assistant,
}

/// A caller whose credential has been checked.
#[derive(Clone, Debug)]
pub struct Caller {
    pub credential: CredentialId,
    /// As the history gives it, such as "Priya (Safari on iPhone)".
    pub name: String,
    /// Who uses this browser, or let this assistant in. Empty if they have given no name.
    pub person: String,
    pub role: Role,
    pub reach: Reach,
    pub interface: Interface,
    /// Whether the credential is an owner's, whatever role it has in this call.
    pub is_browser: bool,
}

impl Caller {
    /// A browser is named together with whoever uses it.
    pub fn name_for(person: &str, device: &str) -> String {
        if person.is_empty() { device.into() } else { format!("{person} ({device})") }
    }

    pub fn is_owner(&self) -> bool {
        self.role == Role::Owner
    }
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Workspace {
    #[sqlx(rename = "workspace_id")]
    pub id: WorkspaceId,
    #[sqlx(rename = "workspace_name")]
    pub name: String,
    /// An IANA name. Until the owner has one, times are shown in UTC.
    #[sqlx(rename = "workspace_time_zone")]
    pub time_zone: Option<String>,
    /// The domains that its owner has chosen to see. While that list is empty it shows those that
    /// it uses, and with no list, all.
    #[sqlx(rename = "workspace_domains")]
    pub domains: Option<Vec<String>>,
    /// False while only the assistant that started the workspace can reach it.
    #[sqlx(rename = "workspace_owned")]
    pub owned: bool,
    /// Whether it has ever had a write. Only one that has not is swept.
    #[sqlx(rename = "workspace_written")]
    pub written: bool,
    /// Whether an assistant may pass on the person's spoken yes.
    #[sqlx(rename = "workspace_relay_approvals")]
    pub relay_approvals: bool,
    /// Whether even the owner's yes needs the passphrase.
    #[sqlx(rename = "workspace_passphrase_required")]
    pub passphrase_required: bool,
    #[sqlx(rename = "workspace_passphrase")]
    pub passphrase: Option<PassphraseHash>,
    /// Whether it has a job that [each change wakes](crate::jobs::AFTER_CHANGE).
    #[sqlx(rename = "workspace_watched")]
    pub watched: bool,
    /// As [last measured](crate::storage).
    #[sqlx(rename = "workspace_stored_bytes")]
    pub stored_bytes: i64,
}
