//! The workspace's name, its time zone and the domains that it shows.

use carryover_kernel::input::Nothing;
use carryover_kernel::text::{listed, quoted};
use carryover_kernel::{Audience, Call, Effect, Operation, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domains::{self, DomainName};

pub fn update_workspace() -> Operation {
    Operation::declare(
        "update_workspace",
        Effect::Replaces,
        "Rename the workspace, set its time zone, or choose the domains that it shows.",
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
    /// Only these are in the navigation and the list of tools; the others still work. An empty list
    /// withdraws the choice: all tools are listed, and the navigation has the domains that hold work.
    domains: Option<Vec<DomainName>>,
}

#[derive(Serialize, JsonSchema)]
struct Settings {
    name: String,
    time_zone: String,
    /// Left out unless the owner has chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    domains: Option<Vec<String>>,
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
        // Events with no zone of their own have just moved.
        crate::overview::review_notices(&mut call.tx, call.now).await?;
        changes.push(format!("time zone to {}", settings(call).time_zone));
    }
    if let Some(chosen) = update.domains.as_deref().map(DomainName::all_of)
        && call.workspace.domains.as_ref() != Some(&chosen)
    {
        let titles = chosen.iter().filter_map(|name| Some(domains::named(name)?.title.into()));
        let shown = if chosen.is_empty() { "whatever holds work".into() } else { listed(titles) };
        changes.push(format!("navigation to {shown}"));
        call.show_domains(chosen).await?;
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
    let domains = call.workspace.domains.clone().filter(|chosen| !chosen.is_empty());
    Settings { name: call.workspace.name.clone(), time_zone, domains }
}
