//! Prompts, which hosts offer as slash commands.

use carryover_kernel::Fields;
use carryover_view::Prompt;
use rmcp::model::{self, GetPromptResult, PromptArgument, PromptMessage, Role};
use serde_json::Value;

pub const WHERE_WAS_I: Prompt = Prompt {
    name: "where_was_i",
    title: "Where was I?",
    description: "Hear what waits for you and what is unfinished.",
    text: "Call Carryover's where_was_i. Tell me what needs me, with its link, then what is coming \
        up, then what is unfinished. Ask me which to take up before you change anything.",
    argument: None,
};

pub fn describe(prompt: &Prompt) -> model::Prompt {
    let argument =
        |(name, lead)| PromptArgument::new(name).with_description(lead).with_required(false);
    let arguments = prompt.argument.map(|each| vec![argument(each)]);
    model::Prompt::new(prompt.name, Some(prompt.description), arguments).with_title(prompt.title)
}

pub fn fill(prompt: &Prompt, arguments: &Fields) -> GetPromptResult {
    let added = prompt.argument.and_then(|(name, lead)| {
        let words = arguments.get(name).and_then(Value::as_str)?.trim();
        (!words.is_empty()).then(|| format!("\n\n{lead}: {words}"))
    });
    let text = format!("{}{}", prompt.text, added.unwrap_or_default());
    GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
        .with_description(prompt.description)
}
