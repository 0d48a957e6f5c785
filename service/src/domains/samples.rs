//! Loading and removing any domain's fictional example.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::{DOMAINS, Domain};
use crate::kernel::history::Event;
use crate::kernel::{Audience, Call, Effect, Operation, Reply, Result};

pub fn operations() -> [Operation; 2] {
    let load = "Add a domain's fictional example to the workspace, to show how it works. It is \
                labelled as a sample and never touches real records. Loading it again adds nothing.";
    let remove = "Remove a domain's fictional example, and nothing else.";
    [
        Operation::declare("load_sample", Effect::Adds, load).run(load_sample),
        Operation::declare("remove_sample", Effect::Replaces, remove)
            .offered_to(Audience::ApiOnly)
            .run(remove_sample),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    domain: Named,
}

#[derive(Serialize, JsonSchema)]
struct Loaded {
    /// The sample's page, relative to this server.
    path: String,
}

async fn load_sample(
    call: &mut Call,
    Which { domain: Named(domain) }: Which,
) -> Result<Reply<Loaded>> {
    call.lock_workspace().await?;
    let path = (domain.load_sample)(call).await?;
    Ok(Reply::new(format!("The fictional {} sample is ready.", domain.title), Loaded { path }))
}

#[derive(Serialize, JsonSchema)]
struct Removed {
    /// False if there was no sample to remove.
    removed: bool,
}

async fn remove_sample(
    call: &mut Call,
    Which { domain: Named(domain) }: Which,
) -> Result<Reply<Removed>> {
    call.lock_workspace().await?;
    if !(domain.remove_sample)(call).await? {
        return Ok(Reply::new(
            format!("There is no {} sample to remove.", domain.title),
            Removed { removed: false },
        ));
    }
    let summary = format!("Removed the {} sample.", domain.title);
    call.record(Event::new(&summary));
    Ok(Reply::new(summary, Removed { removed: true }))
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Named(&'static Domain);

impl TryFrom<String> for Named {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        DOMAINS.iter().find(|domain| domain.name == name).map(Self).ok_or("there is no such domain")
    }
}

impl JsonSchema for Named {
    fn schema_name() -> Cow<'static, str> {
        "Domain".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<&str> = DOMAINS.iter().map(|domain| domain.name).collect();
        json_schema!({ "type": "string", "enum": names })
    }
}
