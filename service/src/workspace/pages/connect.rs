//! How to connect each kind of assistant, and who can enter now.

use askama::Template;
use carryover_kernel::{Call, Carrier, CredentialId, Result, Role, Timestamp};
use carryover_view::{Screen, Visit, parts};
use serde_json::json;

use crate::domains::DOMAINS;
use crate::workspace::credentials::{Credential, is_last_browser};
use crate::workspace::store;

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

/// One way to set an assistant up.
struct Recipe {
    id: &'static str,
    client: &'static str,
    steps: &'static str,
    text: String,
}

impl Connect<'_> {
    fn signing_in(&self) -> [Recipe; 5] {
        let url = &self.oauth_url;
        let recipe = |id, client, steps, text| Recipe { id, client, steps, text };
        [
            recipe(
                "claude",
                "Claude",
                "In its settings, under Connectors, add a custom connector with this address.",
                url.clone(),
            ),
            recipe(
                "chatgpt",
                "ChatGPT",
                "In its settings, turn on developer mode, then create an app with this address and OAuth.",
                url.clone(),
            ),
            recipe(
                "claude-code",
                "Claude Code",
                "Run this, then type /mcp in Claude Code to sign in.",
                format!("claude mcp add --transport http carryover {url}"),
            ),
            recipe(
                "cursor",
                "Cursor",
                "Put this in ~/.cursor/mcp.json.",
                format!("{:#}", json!({ "mcpServers": { "carryover": { "url": url } } })),
            ),
            recipe(
                "vs-code",
                "VS Code",
                "Put this in .vscode/mcp.json.",
                format!(
                    "{:#}",
                    json!({ "servers": { "carryover": { "type": "http", "url": url } } })
                ),
            ),
        ]
    }

    fn sdks(&self) -> [Recipe; 2] {
        let steps = "Create a token, and put it in the environment as CARRYOVER_TOKEN.";
        let with_url = |source: &str| source.trim_end().replace("{url}", &self.mcp_url);
        [
            Recipe {
                id: "typescript",
                client: "The TypeScript SDK",
                steps,
                text: with_url(include_str!("recipes/typescript.txt")),
            },
            Recipe {
                id: "python",
                client: "The Python SDK",
                steps,
                text: with_url(include_str!("recipes/python.txt")),
            },
        ]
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
    now: Timestamp,
}

impl Roll {
    pub async fn of(call: &mut Call) -> Result<Self> {
        call.require_owner()?;
        let credentials = store::credentials(&mut call.tx, call.now).await?;
        Ok(Self { credentials, current: call.caller.credential, now: call.now })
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
