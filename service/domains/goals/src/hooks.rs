//! `POST /hooks/{client}`: reads a command-line assistant's hook input, and answers in its format.

use std::sync::Arc;

use carryover_kernel::{Kernel, Operation, Refusal, Result, Scope, invoke};
use carryover_view::endpoint::{Endpoint, Request, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::operations::terminal::{Greeting, Verdict};
use super::operations::{hook_at_start, hook_at_stop};
use super::rules::Client;

pub const START_EVENT: &str = "SessionStart";
/// At a stop, Gemini sends all that the assistant has said since the person's prompt.
const MOST_BYTES: usize = 2 * 1024 * 1024;

impl Client {
    pub fn stop_event(self) -> &'static str {
        match self {
            Self::ClaudeCode | Self::Codex => "Stop",
            Self::Gemini => "AfterAgent",
        }
    }

    /// The decision that does not let it stop.
    fn objection(self) -> &'static str {
        match self {
            Self::ClaudeCode | Self::Codex => "block",
            Self::Gemini => "deny",
        }
    }
}

/// All that is read of it. The rest, such as what was said, is never stored.
#[derive(Deserialize)]
struct HookInput {
    hook_event_name: String,
    session_id: String,
}

pub fn endpoint() -> Endpoint {
    let operations = [hook_at_start(), hook_at_stop()].map(|mut operation| {
        operation.about.scope = Scope::Domain(crate::DOMAIN.name);
        Arc::new(operation)
    });
    Endpoint::at("/hooks/{client}", Some(MOST_BYTES), move |kernel, request| {
        answer(kernel, operations.clone(), request)
    })
}

async fn answer(
    kernel: Arc<Kernel>,
    [at_start, at_stop]: [Arc<Operation>; 2],
    request: Request,
) -> Result<Response> {
    let Request { parameters, query, token, body, .. } = request;
    let client = parameters.get("client").and_then(|slug| Client::with_slug(slug));
    let client = client
        .ok_or_else(|| Refusal::missing("There are hooks for claude-code, codex and gemini."))?;
    let token = token.ok_or_else(|| {
        Refusal::unauthenticated(
            "A hook needs a token from the Connect page, as `Authorization: Bearer <token>`.",
        )
    })?;
    let HookInput { hook_event_name: event, session_id } =
        serde_json::from_slice(&body).map_err(|error| {
            Refusal::unreadable(format!("The body is not a hook's input: {error}."))
        })?;
    let input = json!({
        "client": client, "session": session_id, "goal_id": query.get("goal_id"), "label": query.get("label"),
    });
    let call = |operation| invoke(&kernel, &token, operation, input, None);

    let output = if event == START_EVENT {
        let Greeting { context } = read(call(&at_start).await?)?;
        context.map(|context| json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": context } }))
    } else if event == client.stop_event() {
        let Verdict { message, notice } = read(call(&at_stop).await?)?;
        let objection =
            message.map(|reason| json!({ "decision": client.objection(), "reason": reason }));
        objection.or(notice.map(|notice| json!({ "systemMessage": notice })))
    } else {
        None
    };
    Ok(Response {
        status: 200,
        media_type: "application/json",
        body: output.unwrap_or_else(|| json!({})).to_string(),
    })
}

fn read<T: DeserializeOwned>(result: impl Into<Value>) -> Result<T> {
    serde_json::from_value(result.into()).map_err(Refusal::internal)
}
