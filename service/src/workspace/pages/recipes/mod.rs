//! How each client is set up.

use serde_json::json;

pub struct Recipe {
    pub id: &'static str,
    pub client: &'static str,
    pub steps: &'static str,
    /// What there is to copy.
    pub text: String,
}

const fn recipe(
    id: &'static str,
    client: &'static str,
    steps: &'static str,
    text: String,
) -> Recipe {
    Recipe { id, client, steps, text }
}

pub fn signing_in(url: &str) -> [Recipe; 7] {
    const IN_A_TERMINAL: &str = "Run this. It opens your browser to sign in.";
    [
        recipe(
            "claude",
            "Claude",
            "Open Customize, then Connectors, then Add custom connector, and give it this address.",
            url.into(),
        ),
        recipe(
            "chatgpt",
            "ChatGPT",
            "On its website open Plugins, press +, and choose Add custom MCP server. Give it this address, with OAuth.",
            url.into(),
        ),
        recipe(
            "claude-code",
            "Claude Code",
            IN_A_TERMINAL,
            format!("claude mcp add -s user -t http carryover {url}\nclaude mcp login carryover"),
        ),
        recipe("codex", "Codex", IN_A_TERMINAL, format!("codex mcp add carryover --url {url}")),
        recipe(
            "gemini",
            "Gemini CLI",
            "Run this. Then start gemini, and type /mcp auth carryover to sign in.",
            format!("gemini mcp add -s user -t http carryover {url}"),
        ),
        recipe(
            "cursor",
            "Cursor",
            "Put this in ~/.cursor/mcp.json, then connect it in Cursor's settings, under Tools & MCP.",
            format!("{:#}", json!({ "mcpServers": { "carryover": { "url": url } } })),
        ),
        recipe(
            "vs-code",
            "VS Code",
            "Put this in .vscode/mcp.json, and press Start above it.",
            format!("{:#}", json!({ "servers": { "carryover": { "type": "http", "url": url } } })),
        ),
    ]
}

/// Each reads the token from the environment, so that no file holds it.
pub fn with_a_token(url: &str) -> [Recipe; 5] {
    const STEPS: &str = "Create a token, and put it in the environment as CARRYOVER_TOKEN.";
    const HEADER: &str = "-H 'Authorization: Bearer ${CARRYOVER_TOKEN}'";
    let program = |source: &str| source.trim_end().replace("{url}", url);
    [
        recipe(
            "claude-code-token",
            "Claude Code, with a token",
            STEPS,
            format!("claude mcp add -s user -t http carryover {url} {HEADER}"),
        ),
        recipe(
            "codex-token",
            "Codex, with a token",
            STEPS,
            format!("codex mcp add carryover --url {url} --bearer-token-env-var CARRYOVER_TOKEN"),
        ),
        recipe(
            "gemini-token",
            "Gemini CLI, with a token",
            STEPS,
            format!("gemini mcp add -s user -t http carryover {url} {HEADER}"),
        ),
        recipe("typescript", "The TypeScript SDK", STEPS, program(include_str!("typescript.txt"))),
        recipe("python", "The Python SDK", STEPS, program(include_str!("python.txt"))),
    ]
}
