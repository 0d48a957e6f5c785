//! For tests that follow the catalogue: a workspace with a bit of everything, and input for any operation.

use std::collections::BTreeSet;

use carryover::domains::{DOMAINS, Domain};
use carryover_kernel::Operation;
use carryover_view::ToolCall;
use serde_json::{Map, Value, json};

use crate::goals::Model;
use crate::support::{App, Client, new_id};

/// A workspace with every domain's sample in it, and every id that appears in its rows.
pub struct Furnished {
    pub owner: Client,
    pub ids: BTreeSet<String>,
}

impl Furnished {
    pub async fn new(app: &App) -> Self {
        Self::with(app, DOMAINS, true).await
    }

    /// Only what that domain's operations act on, or with none, what the other operations do.
    pub async fn only_for(app: &App, domain: Option<&Domain>) -> Self {
        Self::with(app, domain.map_or(&[], std::slice::from_ref), domain.is_none()).await
    }

    async fn with(app: &App, domains: &[Domain], is_notified: bool) -> Self {
        let owner = app.owner().await;
        let assistant = owner.assistant().await;
        for domain in domains {
            owner.ok("load_sample", json!({ "domain": domain.name })).await;
            let mut results = json!([]);
            for step in domain.furnishing {
                let ToolCall { tool, mut arguments, writes } =
                    step(app.kernel.clock.now(), &results);
                arguments.extend(writes.then(|| ("request_id".into(), new_id().into())));
                let result = owner.ok(tool, arguments.into()).await;
                results.as_array_mut().unwrap().push(result);
            }
        }
        if is_notified {
            notify(&owner, &assistant).await;
        }
        app.catch_up().await;
        let rows = app.database.dump(&format!("{} AND $table <> 'history'", rows_of(&owner))).await;
        let words = rows.split(|c: char| !c.is_ascii_hexdigit() && c != '-');
        let mut ids: BTreeSet<_> =
            words.filter(|word| word.len() == 36).map(str::to_owned).collect();
        let readable = "SELECT table_name::text FROM information_schema.columns
                        WHERE table_schema = 'public' AND column_name = 'id' AND data_type = 'text'";
        for table in app.database.texts(readable).await {
            ids.extend(
                app.database
                    .texts(format!("SELECT id FROM {table} WHERE {}", rows_of(&owner)))
                    .await,
            );
        }
        Self { owner, ids }
    }

    /// With its timers run out, so that only a caller could change its rows.
    pub async fn at_rest(app: &App) -> Self {
        let furnished = Self::new(app).await;
        app.pass(60).await;
        furnished
    }
}

/// A notice, and a channel that takes no messages, so that its rows stay as they are.
async fn notify(owner: &Client, assistant: &Client) {
    Model::start(assistant).await.write("stop", json!({ "reason": "No wood" })).await;
    owner.ok("set_webhook", json!({ "url": format!("{}/healthz", owner.url) })).await;
    let id = owner.ok("list_channels", json!({})).await["channels"][0]["channel_id"].take();
    owner.ok("set_channel_topics", json!({ "channel_id": id, "topics": [] })).await;
}

pub fn rows_of(owner: &Client) -> String {
    format!("workspace_id = '{}'", owner.key().workspace())
}

pub fn is_id(schema: &Value) -> bool {
    [schema, &schema["items"]]
        .iter()
        .any(|schema| schema["format"] == "uuid" || schema["pattern"].is_string())
}

fn plausible(schema: &Value, id: &str) -> Value {
    match schema["type"].as_str().unwrap() {
        // A readable id cannot even be read as a UUID, so a new one stands in for it.
        "string" if schema["format"] == "uuid" && id.len() != 36 => new_id().into(),
        "string" if is_id(schema) => id.into(),
        "string" => schema["enum"].get(0).cloned().unwrap_or_else(|| new_id().into()),
        "integer" => schema["minimum"].as_i64().unwrap_or(0).max(1).into(),
        "boolean" => false.into(),
        "array" => json!([plausible(&schema["items"], id)]),
        "object" => {
            let required = schema["required"].as_array().into_iter().flatten();
            let names = required.map(|name| name.as_str().unwrap());
            names.map(|name| (name, plausible(&schema["properties"][name], id))).collect()
        }
        other => panic!("teach this test to make a value of type {other}"),
    }
}

/// Fills in the required fields and `field`, which gets `id`. Any other id is `other_id`.
pub fn input(operation: &Operation, field: &str, id: &str, other_id: &str) -> Value {
    let required = operation
        .input_schema
        .get("required")
        .and_then(Value::as_array)
        .cloned()
        .unwrap_or_default();
    let fields = operation.input_schema["properties"].as_object().unwrap().iter();
    let wanted = fields.filter(|(name, _)| *name == field || required.contains(&json!(name)));
    let filled = wanted.map(|(name, schema)| {
        (name.clone(), plausible(schema, if name == field { id } else { other_id }))
    });
    let mut input: Map<_, _> = filled.collect();
    if operation.about.name == "put_back_part" {
        // A part goes by its name, and this one is on the sample's tray.
        input.insert("name".into(), "brass screws".into());
    }
    input.into()
}

/// The refusal's code or "ok", once any stale revision has been put right.
pub async fn outcome(client: &Client, operation: &Operation, mut input: Value) -> String {
    match client.call(operation.about.name, input.clone()).await {
        Ok(_) => "ok".into(),
        Err(refusal) if refusal["code"] == "stale_revision" => {
            input["expected_revision"] = refusal["current_revision"].clone();
            Box::pin(outcome(client, operation, input)).await
        }
        Err(refusal) => refusal["code"].as_str().unwrap().into(),
    }
}
