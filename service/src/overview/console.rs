//! The simulated voice device's grammar. It only says what a line means: the console itself then
//! calls the tool through `/mcp`, as any assistant would.

use askama::Template;
use carryover_kernel::text::quoted;
use carryover_kernel::{
    AnyFields, Audience, Call, Effect, Fields, Operation, Reply, Result, Text, Weight, address,
    schema,
};
use carryover_view::phrase::{after_any, plain};
use carryover_view::{FollowUps, Meaning, Screen, ToolCall, Utterance, Visit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::domains::{DOMAINS, Domain};

const OWN_PHRASES: [&str; 2] = ["where was I?", "search for brass screws"];
const MOST_PATHS: usize = 4;

pub fn interpret_command() -> Operation {
    let description =
        "Say what one line of the console's finite grammar means. It changes nothing.";
    let mut operation = Operation::declare("interpret_command", Effect::Reads, description)
        .offered_to(Audience::ApiOnly)
        .weighing(Weight::Heavy)
        .run(interpret);
    for (_, follow_ups) in follow_ups() {
        schema::extend(&mut operation.output_schema, (follow_ups.fields)());
    }
    operation
}

fn follow_ups() -> impl Iterator<Item = (&'static Domain, &'static FollowUps)> {
    DOMAINS.iter().filter_map(|domain| Some((domain, domain.overview.follow_ups.as_ref()?)))
}

#[derive(Deserialize, JsonSchema)]
struct Said {
    text: Text<2500>,
    /// The pages of what was just read out and of what is on the screen, the likeliest subject first.
    #[serde(default)]
    paths: Vec<Text<500>>,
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
    /// A page to offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    follow_up: Fields,
}

async fn interpret(call: &mut Call, Said { text, paths }: Said) -> Result<Reply<Interpretation>> {
    let line = after_any(&text, &["please"]).unwrap_or(&text);
    let meaning = match plain(line).replace(',', "").as_str() {
        "where was i" | "where were we" | "what needs me" | "what's next" | "what is next" => {
            Meaning::Call(ToolCall::read("where_was_i", json!({})))
        }
        "help" | "what can i say" => {
            Meaning::asking(format!("You can say things like {}. Which will it be?", examples()))
        }
        _ => {
            let paths: Vec<_> =
                paths.iter().take(MOST_PATHS).map(|path| address::split(path).1).collect();
            of_any_domain(call, Utterance { line, paths: &paths }).await?
        }
    };
    Ok(match meaning {
        Meaning::Say(words, path) => {
            Reply::new(words, Interpretation { path, ..Interpretation::default() })
        }
        Meaning::Call(call) => calling(call, Fields::new()),
        Meaning::FollowUp(follow_up, Some(first)) => calling(first, follow_up),
        Meaning::FollowUp(follow_up, None) => Reply::new(
            "That answers what was just read out.",
            Interpretation { follow_up, ..Interpretation::default() },
        ),
    })
}

fn calling(
    ToolCall { tool, mut arguments, writes }: ToolCall,
    follow_up: Fields,
) -> Reply<Interpretation> {
    arguments.extend(writes.then(|| ("request_id".into(), json!(uuid::Uuid::new_v4()))));
    let meant =
        Interpretation { tool: Some(tool), arguments: Some(arguments), path: None, follow_up };
    Reply::new(format!("That means {tool}."), meant)
}

async fn of_any_domain(call: &mut Call, said: Utterance<'_>) -> Result<Meaning> {
    for domain in DOMAINS {
        if let Some(meaning) = (domain.overview.understand)(call, said).await? {
            return Ok(meaning);
        }
    }
    let sought = after_any(said.line, &["search for", "search", "look for", "find"]);
    if let Some(query) = sought.filter(|query| !query.is_empty()) {
        return Ok(Meaning::Call(ToolCall::read("search", json!({ "query": query }))));
    }
    Ok(Meaning::asking(format!(
        "I did not understand {}, so nothing changed. Could you say it another way, or say “help”?",
        quoted(said.line)
    )))
}

fn examples() -> String {
    let firsts = DOMAINS.iter().filter_map(|domain| domain.overview.phrases.first());
    OWN_PHRASES.iter().chain(firsts).map(|phrase| quoted(phrase)).collect::<Vec<_>>().join(", ")
}

#[derive(Template)]
#[template(path = "overview/console.html")]
struct Console {
    /// The domains' modules, by their names among the assets.
    scripts: Vec<String>,
}

pub async fn page(_: &mut Call, _: &Visit) -> Result<Screen> {
    let scripts = follow_ups().map(|(domain, own)| domain.asset(own.script)).collect();
    Screen::new("Console", &Console { scripts })
}
