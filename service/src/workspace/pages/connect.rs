//! How to connect each kind of assistant, and who can enter now.

use askama::Template;
use carryover_kernel::{Call, Carrier, CredentialId, Result, Role, Timestamp};
use carryover_view::{Screen, Visit, parts};
use chrono::TimeDelta;
use serde_json::json;

use super::recipes;
use crate::domains::DOMAINS;
use crate::workspace::credentials::{Credential, is_last_browser};
use crate::workspace::{oauth, store};

#[derive(Template)]
#[template(path = "workspace/connect.html")]
struct Connect<'a> {
    visit: &'a Visit,
    mcp_url: String,
    oauth_url: String,
    is_local: bool,
    roll: Roll,
    /// The domains' own, as markup.
    sections: Vec<String>,
}

pub async fn show(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (mcp_url, oauth_url) = (call.public_link("/mcp"), call.public_link("/connect/mcp"));
    let (is_local, roll) = (!oauth_url.starts_with("https:"), Roll::of(call).await?);
    let sections = DOMAINS.iter().filter_map(|domain| domain.connecting).map(|draw| draw(call));
    let sections = sections.collect::<Result<_>>()?;
    Screen::new(
        "Connect an assistant",
        &Connect { visit, mcp_url, oauth_url, is_local, roll, sections },
    )
}

impl Connect<'_> {
    /// Opens Claude's own dialogue, filled in.
    fn claude_link(&self) -> String {
        let address: String =
            url::form_urlencoded::byte_serialize(self.oauth_url.as_bytes()).collect();
        format!(
            "https://claude.ai/customize/connectors?modal=add-custom-connector&connectorName=Carryover&connectorUrl={address}"
        )
    }

    fn claude_code(&self, token: &str) -> String {
        let url = &self.mcp_url;
        format!(
            "claude mcp add --transport http carryover {url} --header \"Authorization: Bearer {token}\""
        )
    }

    fn client_json(&self, token: &str) -> String {
        let headers = json!({ "Authorization": format!("Bearer {token}") });
        let server = json!({ "type": "http", "url": self.mcp_url, "headers": headers });
        format!("{:#}", json!({ "mcpServers": { "carryover": server } }))
    }
}

/// Everyone who can enter.
pub(super) struct Roll {
    pub credentials: Vec<Credential>,
    pub current: CredentialId,
    old_tokens: Vec<(CredentialId, Timestamp)>,
    now: Timestamp,
}

impl Roll {
    pub async fn of(call: &mut Call) -> Result<Self> {
        call.require_owner()?;
        let credentials = store::credentials(&mut call.tx, call.now).await?;
        let old_tokens = oauth::with_old_tokens(&mut call.tx).await?;
        Ok(Self { credentials, current: call.caller.credential, old_tokens, now: call.now })
    }

    /// The assistant that was let in last, while someone may still be setting it up.
    pub fn newcomer(&self) -> Option<&Credential> {
        let assistants = self.credentials.iter().filter(|each| each.role == Role::Assistant);
        let newest = assistants.max_by_key(|each| each.created_at)?;
        (self.now - newest.created_at < TimeDelta::hours(1)).then_some(newest)
    }

    pub fn old_token_at(&self, credential: &Credential) -> Option<&Timestamp> {
        self.old_tokens.iter().find(|(id, _)| *id == credential.id).map(|(_, at)| at)
    }

    pub fn is_last_browser(&self, credential: &Credential) -> bool {
        is_last_browser(&self.credentials, credential.id)
    }

    /// The assistants that were let in from that browser.
    pub fn made_by(&self, browser: &Credential) -> Vec<&Credential> {
        self.credentials.iter().filter(|each| each.made_by == Some(browser.id)).collect()
    }

    pub fn maker_of(&self, assistant: &Credential) -> Option<&Credential> {
        self.credentials.iter().find(|each| Some(each.id) == assistant.made_by)
    }

    pub fn has_expired(&self, credential: &Credential) -> bool {
        credential.expires_at.is_some_and(|at| at <= self.now)
    }

    pub fn standing(&self, credential: &Credential) -> String {
        let kind = match (credential.role, credential.kind) {
            (Role::Owner, _) => return "Owner".into(),
            (_, Carrier::Token) => "Assistant with a token",
            (_, Carrier::Cookie) => "Assistant with a cookie",
            (_, Carrier::Grant) => "Assistant that signed in",
        };
        format!("{kind}, which can {}", credential.powers())
    }
}
