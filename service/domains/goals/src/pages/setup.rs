//! The exact configuration with which each command-line assistant keeps a goal going.

use askama::Template;
use carryover_kernel::{Call, Refusal, Result};
use carryover_view::parts;
use serde_json::json;

use crate::hooks::START_EVENT;
use crate::rules::{Client, Goal, GoalId};

#[derive(Template)]
#[template(path = "setup.html")]
pub struct Setup {
    /// The server's, with no slash at its end.
    url: String,
    /// Says which goals the hooks serve.
    query: String,
}

impl askama::filters::HtmlSafe for Setup {}

/// The Connect page's section.
pub fn connecting(call: &Call) -> Result<String> {
    #[derive(Template)]
    #[template(path = "connecting.html")]
    struct Connecting {
        setup: Setup,
    }
    let setup = Setup { url: call.public_link(""), query: "label=my-project".into() };
    Connecting { setup }.render().map_err(Refusal::internal)
}

impl Setup {
    pub fn for_goal(call: &Call, goal: &Goal) -> Self {
        let query = goal
            .label
            .as_ref()
            .map_or(format!("goal_id={}", goal.id), |label| format!("label={label}"));
        Self { url: call.public_link(""), query }
    }

    /// The client reads the token from the environment, so no file holds it.
    fn adding_server(&self, client: &Client) -> String {
        const HEADER: &str = "-H 'Authorization: Bearer ${CARRYOVER_TOKEN}'";
        let url = format!("{}/mcp/goals", self.url);
        match client {
            Client::ClaudeCode => format!("claude mcp add -t http carryover {url} {HEADER}"),
            Client::Codex => format!(
                "codex mcp add carryover --url {url} --bearer-token-env-var CARRYOVER_TOKEN"
            ),
            // In a project's scope this could overwrite the file that holds the hooks.
            Client::Gemini => {
                format!("gemini mcp add -s user -t http --trust carryover {url} {HEADER}")
            }
        }
    }

    fn hooks(&self, client: &Client) -> String {
        // Gemini would expand a plain variable as it loads the file, and then show and store the token.
        // A hook that fails could hold the terminal up, so this one never does.
        // A runner's assistant, which has its prompt in the environment, is to do one turn of one goal.
        let command = format!(
            r#"printenv CARRYOVER_PROMPT >/dev/null || curl -fsS -m 10 -H "Authorization: Bearer $(printenv CARRYOVER_TOKEN)" --data-binary @- '{}/hooks/{}?{}' || true"#,
            self.url,
            client.slug(),
            self.query
        );
        let hook = json!([{ "hooks": [{ "type": "command", "command": command }] }]);
        format!(
            "{{\"hooks\": {{\n  \"{START_EVENT}\": {hook},\n  \"{}\": {hook}\n}}}}",
            client.stop_event()
        )
    }

    pub fn running(&self, client: &Client, goal: &GoalId) -> String {
        let assistant = match client {
            Client::ClaudeCode => {
                "claude -p --permission-mode acceptEdits --allowedTools mcp__carryover"
            }
            Client::Codex => {
                "codex exec -s workspace-write -c mcp_servers.carryover.default_tools_approval_mode=approve"
            }
            Client::Gemini => "gemini --approval-mode auto_edit",
        };
        format!("carryover goal run --url {} --goal {goal} -- {assistant}", self.url)
    }
}

impl Client {
    fn settings_file(self) -> &'static str {
        match self {
            Self::ClaudeCode => ".claude/settings.local.json",
            Self::Codex => ".codex/hooks.json",
            Self::Gemini => ".gemini/settings.json",
        }
    }

    fn trusting(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Start it in that folder, and say “carry on”.",
            Self::Codex => {
                "Start it in that folder, trust the folder, and approve both hooks under /hooks: until then it skips them silently. Then say “carry on”."
            }
            Self::Gemini => "Start it in that folder, trust the folder, and say “carry on”.",
        }
    }
}
