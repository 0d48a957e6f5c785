//! The shapes of Bedrock's Converse API. A tool call makes the answer a number, not prose.

use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use super::Cause;

const TOOL: &str = "pick_option";

/// The model is one segment of the path, so an ARN's colons and slashes are escaped.
pub fn url(mut endpoint: Url, model: &str) -> Url {
    let model: String = form_urlencoded::byte_serialize(model.as_bytes()).collect();
    let path = format!("{}/model/{model}/converse", endpoint.path().trim_end_matches('/'));
    endpoint.set_path(&path);
    endpoint
}

/// Sets no temperature, which newer models refuse. Some refuse a forced call too: those are asked
/// for one in words, and given room to think first.
pub fn request(instructions: &str, question: &Value, last: usize, is_forced: bool) -> Vec<u8> {
    let (instructions, choice, most_tokens) = if is_forced {
        (instructions.into(), json!({ "tool": { "name": TOOL } }), 256)
    } else {
        (format!("{instructions} Answer only by calling {TOOL}."), json!({ "auto": {} }), 2048)
    };
    let schema = json!({
        "type": "object",
        "properties": { "option": { "type": "integer", "minimum": 0, "maximum": last } },
        "required": ["option"],
    });
    let tool = json!({
        "name": TOOL,
        "description": "Picks one of the options, by the number in its `option` field.",
        "inputSchema": { "json": schema },
    });
    let request = json!({
        "system": [{ "text": instructions }],
        "messages": [{ "role": "user", "content": [{ "text": question.to_string() }] }],
        "inferenceConfig": { "maxTokens": most_tokens },
        "toolConfig": {
            "tools": [{ "toolSpec": tool }],
            "toolChoice": choice,
        },
    });
    request.to_string().into_bytes()
}

/// The schema only advises the model, so the pick is checked here.
pub fn pick(body: &[u8], last: usize) -> Result<usize, Cause> {
    let answer: Value = serde_json::from_slice(body).map_err(|_| Cause::Malformed)?;
    let blocks = answer.pointer("/output/message/content").and_then(Value::as_array);
    let mut calls = blocks.into_iter().flatten().filter_map(|block| block.get("toolUse"));
    let call = calls.find(|call| call.get("name").is_some_and(|name| name == TOOL));
    let option = call.ok_or(Cause::Malformed)?.pointer("/input/option").and_then(Value::as_u64);
    let option = option.and_then(|option| usize::try_from(option).ok());
    option.filter(|option| *option <= last).ok_or(Cause::NotOnTheList)
}
