//! The operations as MCP tools.

use std::sync::Arc;

use carryover_kernel::input::Attachment;
use carryover_kernel::{Audience, Effect, Fields, Operation, Reach, Scope, schema};
use rmcp::model::{CallToolResult, ContentBlock, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::apps;

/// A picture travels as image content, with no structured content: Codex would show its model only that.
pub fn success(mut result: Fields) -> CallToolResult {
    let Some(Value::String(jpeg)) = result.shift_remove(Attachment::IMAGE) else {
        return CallToolResult::structured(result.into());
    };
    let text = ContentBlock::text(Value::from(result).to_string());
    CallToolResult::success(vec![text, ContentBlock::image(jpeg, "image/jpeg")])
}

/// The spare ones give way, from the last.
pub fn as_many_as_fit(mut tools: Vec<&Arc<Operation>>, most: usize) -> Vec<&Arc<Operation>> {
    while tools.len() > most
        && let Some(last) = tools.iter().rposition(|it| it.about.audience == Audience::SpareTool)
    {
        tools.remove(last);
    }
    tools
}

pub fn describe(operation: &Operation, reach: &Reach) -> Tool {
    let about = &operation.about;
    let hints = ToolAnnotations::new()
        .read_only(!operation.is_write())
        .destructive(about.effect == Effect::Replaces)
        .idempotent(operation.is_idempotent())
        .open_world(about.reaches_out);
    let mut tool = Tool::new(about.name, about.description, input_schema(operation, reach))
        .with_annotations(hints);
    let output = &operation.output_schema;
    let has_picture =
        output.get("properties").is_some_and(|all| all.get(Attachment::IMAGE).is_some());
    tool.output_schema = (!has_picture).then(|| output.clone().into());
    tool.title = about.title.map(Into::into);
    tool.meta = apps::tool_meta(about);
    tool
}

/// Without what this caller could never send.
fn input_schema(operation: &Operation, reach: &Reach) -> Fields {
    let (about, mut schema) = (&operation.about, operation.input_schema.clone());
    if let Some(field) = about.passphrase {
        schema::remove(&mut schema, field);
    }
    if let (Scope::NamedIn(field), Some(domains)) = (about.scope, &reach.domains)
        && let Some(Value::Object(choice)) =
            schema.get_mut("properties").and_then(|all| all.get_mut(field))
    {
        choice.insert("enum".into(), json!(domains));
    }
    schema
}
