//! The simulated voice device's grammar. It only says what a line means: the console itself then
//! calls the tool through `/mcp`, as any assistant would.

use askama::Template;
use carryover_kernel::text::quoted;
use carryover_kernel::{AnyFields, Audience, Call, Effect, Fields, Operation, Reply, Result, Text};
use carryover_view::phrase::{after_any, plain};
use carryover_view::{Meaning, Screen, ToolCall, Visit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::domains::DOMAINS;

const PHRASES: [&str; 4] = ["where was I?", "yes", "no", "try the next family"];

pub fn interpret_command() -> Operation {
    let description =
        "Say what one line of the console's finite grammar means. It changes nothing.";
    Operation::declare("interpret_command", Effect::Reads, description)
        .offered_to(Audience::ApiOnly)
        .run(interpret)
}

#[derive(Deserialize, JsonSchema)]
struct Utterance {
    text: Text<2500>,
}

/// With nothing but a summary, that is what to say.
#[derive(Default, Serialize, JsonSchema)]
struct Interpretation {
    /// To call through MCP.
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<AnyFields>")]
    arguments: Option<Fields>,
    /// True if each next_tool of the briefing should follow, up to its draft.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    runs_briefing: bool,
    /// For the proposal just read out, which only the console knows.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Answer>,
    /// A page to offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Answer {
    approve: bool,
    try_next: bool,
}

async fn interpret(
    call: &mut Call,
    Utterance { text }: Utterance,
) -> Result<Reply<Interpretation>> {
    let line = after_any(&text, &["please"]).unwrap_or(&text);
    let answering = |approve, try_next| {
        let answer = Some(Answer { approve, try_next });
        Ok(Reply::new(
            "That answers the proposal just read out.",
            Interpretation { answer, ..Interpretation::default() },
        ))
    };
    let meaning = match plain(line).replace(',', "").as_str() {
        "yes" | "yes please" => return answering(true, false),
        "no" | "no thanks" | "no thank you" => return answering(false, false),
        "try the next family" => return answering(false, true),
        "where was i" | "where were we" | "what needs me" | "what's next" | "what is next" => {
            Meaning::Call(ToolCall::read("where_was_i", json!({})))
        }
        "help" | "what can i say" => {
            Meaning::asking(format!("You can say things like {}. Which will it be?", examples()))
        }
        _ => of_any_domain(call, line).await?,
    };
    let runs_briefing = matches!(meaning, Meaning::Runner(_));
    Ok(match meaning {
        Meaning::Say(words, path) => {
            Reply::new(words, Interpretation { path, ..Interpretation::default() })
        }
        Meaning::Call(ToolCall { tool, mut arguments, writes })
        | Meaning::Runner(ToolCall { tool, mut arguments, writes }) => {
            arguments.extend(writes.then(|| ("request_id".into(), json!(uuid::Uuid::new_v4()))));
            let meant = Interpretation {
                tool: Some(tool),
                arguments: Some(arguments),
                runs_briefing,
                ..Interpretation::default()
            };
            Reply::new(format!("That means {tool}."), meant)
        }
    })
}

async fn of_any_domain(call: &mut Call, line: &str) -> Result<Meaning> {
    for domain in DOMAINS {
        if let Some(meaning) = (domain.overview.understand)(call, line).await? {
            return Ok(meaning);
        }
    }
    Ok(Meaning::asking(format!(
        "I did not understand {}, so nothing changed. Could you say it another way, or say “help”?",
        quoted(line)
    )))
}

fn examples() -> String {
    let firsts = DOMAINS.iter().filter_map(|domain| domain.overview.phrases.first());
    PHRASES.iter().take(1).chain(firsts).map(|phrase| quoted(phrase)).collect::<Vec<_>>().join(", ")
}

#[derive(Template)]
#[template(path = "overview/console.html")]
struct Console;

pub async fn page(_: &mut Call, _: &Visit) -> Result<Screen> {
    Screen::new("Console", &Console)
}
