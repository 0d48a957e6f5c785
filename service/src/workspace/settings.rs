//! The workspace's name and time zone.

use carryover_kernel::input::Nothing;
use carryover_kernel::text::{listed, quoted};
use carryover_kernel::{Audience, Call, Effect, Operation, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub fn update_workspace() -> Operation {
    Operation::declare(
        "update_workspace",
        Effect::Replaces,
        "Rename the workspace or set its time zone.",
    )
    .offered_to(Audience::Owner)
    .on_replay(as_it_is_now)
    .run(update)
}

#[derive(Deserialize, JsonSchema)]
struct Update {
    name: Option<Text<60>>,
    /// An IANA name, such as Europe/London.
    time_zone: Option<Text<60>>,
}

#[derive(Serialize, JsonSchema)]
struct Settings {
    name: String,
    time_zone: String,
}

async fn update(call: &mut Call, update: Update) -> Result<Reply<Settings>> {
    let name = update.name.map(String::from).filter(|name| *name != call.workspace.name);

    let mut changes = Vec::new();
    if let Some(name) = name {
        changes.push(format!("name to {}", quoted(&name)));
        call.rename_workspace(name);
    }
    if let Some(zone) = update.time_zone
        && call.set_time_zone(&zone).await?
    {
        changes.push(format!("time zone to {}", settings(call).time_zone));
    }
    if changes.is_empty() {
        return Ok(Reply::new("The workspace's settings are unchanged.", settings(call)));
    }
    let summary = format!("Set the workspace's {}.", listed(changes));
    call.done(summary, settings(call))
}

async fn as_it_is_now(call: &mut Call, _: Nothing) -> Result<Reply<Settings>> {
    Ok(Reply::new("Those settings had already been saved.", settings(call)))
}

fn settings(call: &Call) -> Settings {
    let time_zone = call.workspace.time_zone.as_deref().unwrap_or("UTC").to_owned();
    Settings { name: call.workspace.name.clone(), time_zone }
}
