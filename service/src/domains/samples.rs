//! Loading and removing any domain's fictional example.

use carryover_kernel::{Audience, Call, Effect, Operation, Reply, Result, Scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DomainName;

pub fn operations() -> Vec<Operation> {
    let load = "Add a domain's fictional example to the workspace, to show how it works. It is \
                labelled as a sample and never touches real records. Loading it again adds nothing.";
    let remove = "Remove a domain's fictional example, and nothing else.";
    vec![
        Operation::declare("load_sample", Effect::Adds, load)
            .titled("Load a fictional sample")
            .within(Scope::NamedIn("domain"))
            .run(load_sample),
        Operation::declare("remove_sample", Effect::Replaces, remove)
            .within(Scope::NamedIn("domain"))
            .offered_to(Audience::ApiOnly)
            .even_when_full()
            .run(remove_sample),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    domain: DomainName,
}

#[derive(Serialize, JsonSchema)]
struct Loaded {
    /// The sample's page, relative to this server.
    path: String,
}

async fn load_sample(
    call: &mut Call,
    Which { domain: DomainName(domain) }: Which,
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
    Which { domain: DomainName(domain) }: Which,
) -> Result<Reply<Removed>> {
    call.lock_workspace().await?;
    if !(domain.remove_sample)(call).await? {
        return Ok(Reply::new(
            format!("There is no {} sample to remove.", domain.title),
            Removed { removed: false },
        ));
    }
    let summary = format!("Removed the {} sample.", domain.title);
    call.done(summary, Removed { removed: true })
}
