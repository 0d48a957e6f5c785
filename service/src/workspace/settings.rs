//! The workspace's name and time zone.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;
use crate::kernel::history::Event;
use crate::kernel::input::Nothing;
use crate::kernel::text::{listed, quoted};
use crate::kernel::{Audience, Call, Effect, Operation, Refusal, Reply, Result, Text};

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
    let zone = update.time_zone.map(|zone| zone_named(&zone)).transpose()?;
    let zone = zone.filter(|zone| Some(zone) != call.workspace.time_zone.as_ref());

    let mut changes = Vec::new();
    if let Some(name) = &name {
        changes.push(format!("name to {}", quoted(name)));
        call.workspace.name.clone_from(name);
    }
    if let Some(zone) = &zone {
        changes.push(format!("time zone to {zone}"));
        call.workspace.time_zone = Some(zone.clone());
    }
    if changes.is_empty() {
        return Ok(Reply::new("The workspace's settings are unchanged.", settings(call)));
    }
    let summary = format!("Set the workspace's {}.", listed(changes));
    store::update_workspace(&mut call.tx, name, zone);
    call.record(Event::new(&summary));
    Ok(Reply::new(summary, settings(call)))
}

async fn as_it_is_now(call: &mut Call, _: Nothing) -> Result<Reply<Settings>> {
    Ok(Reply::new("Those settings had already been saved.", settings(call)))
}

fn settings(call: &Call) -> Settings {
    let time_zone = call.workspace.time_zone.as_deref().unwrap_or("UTC").to_owned();
    Settings { name: call.workspace.name.clone(), time_zone }
}

/// The zone's name as the database of zones spells it.
fn zone_named(name: &str) -> Result<String> {
    let zone = jiff::tz::TimeZone::get(name).ok();
    let name = zone.as_ref().and_then(|zone| zone.iana_name()).map(str::to_owned);
    name.ok_or_else(|| {
        Refusal::invalid("time_zone", "must be a time zone's name, such as Europe/London")
    })
}
