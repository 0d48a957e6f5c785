//! The owner's pages: connecting assistants, and the workspace's settings.

use askama::Template;
use serde_json::json;

use super::credentials::{Credential, revocable};
use super::store;
use crate::kernel::{Call, Carrier, Refusal, Result, Role, Workspace};
use crate::view::{Page, Screen, Visit};

pub fn pages() -> Vec<Page> {
    vec![Page::at("/connect", connect), Page::at("/settings", settings)]
}

#[derive(Template)]
#[template(path = "workspace/connect.html")]
struct Connect<'a> {
    visit: &'a Visit,
    mcp_url: String,
    /// Just created, and shown this once.
    token: Option<&'a str>,
    credentials: Vec<Credential>,
}

async fn connect(call: &mut Call, visit: &Visit) -> Result<Screen> {
    require_owner(call)?;
    let token = visit.answer.as_ref().and_then(|answer| answer.get("token")?.as_str());
    let credentials = store::credentials(&mut call.tx).await?;
    Screen::new(
        "Connect an assistant",
        &Connect { visit, mcp_url: call.link("/mcp"), token, credentials },
    )
}

impl Connect<'_> {
    fn can_revoke(&self, credential: &Credential) -> bool {
        revocable(&self.credentials, credential.id).is_ok()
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

    fn kind(credential: &Credential) -> &'static str {
        match (credential.role, credential.kind) {
            (Role::Owner, _) => "Owner",
            (Role::Assistant, Carrier::Token) => "Assistant with a token",
            (Role::Assistant, Carrier::Cookie) => "Assistant with a cookie",
        }
    }
}

#[derive(Template)]
#[template(path = "workspace/settings.html")]
struct Settings<'a> {
    visit: &'a Visit,
    workspace: &'a Workspace,
}

async fn settings(call: &mut Call, visit: &Visit) -> Result<Screen> {
    require_owner(call)?;
    Screen::new("Settings", &Settings { visit, workspace: &call.workspace })
}

impl Settings<'_> {
    fn zones() -> Vec<(String, String)> {
        let mut names: Vec<String> =
            jiff::tz::db().available().map(|name| name.to_string()).collect();
        names.sort();
        names.into_iter().map(|name| (name.clone(), name.replace('_', " "))).collect()
    }
}

fn require_owner(call: &Call) -> Result<()> {
    call.caller.is_owner().then_some(()).ok_or_else(Refusal::owner_only)
}
