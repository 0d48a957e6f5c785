//! The people who share a workspace. A person is the name that their browsers have in common.

use carryover_kernel::text::{match_key, one_line, quoted};
use carryover_kernel::{Audience, Call, Effect, Operation, Refusal, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;

pub fn set_person() -> Operation {
    let description = "Give your own name, which the history and approvals then show.";
    Operation::declare("set_person", Effect::Replaces, description)
        .offered_to(Audience::Owner)
        .safe_to_repeat()
        .run(set)
}

#[derive(Deserialize, JsonSchema)]
struct Naming {
    name: Text<60>,
}

#[derive(Serialize, JsonSchema)]
struct Named {
    person: String,
}

async fn set(call: &mut Call, Naming { name }: Naming) -> Result<Reply<Named>> {
    call.lock_workspace().await?;
    let (old, person) = (call.caller.person.clone(), one_line(&name));
    if old == person {
        return Ok(Reply::new("That is your name here already.", Named { person }));
    }
    if known_as(call, &person).await?.is_some_and(|other| other != old) {
        return Err(Refusal::invalid("name", "is someone else's in this workspace"));
    }
    store::rename_person(&mut call.tx, &old, &person).await?;
    call.done(format!("Gave the name {}.", quoted(&person)), Named { person })
}

/// How the person of that name spells it, if there is one.
pub async fn known_as(call: &mut Call, name: &str) -> Result<Option<String>> {
    let all = store::credentials(&mut call.tx, call.now).await?;
    Ok(all.into_iter().map(|each| each.person).find(|person| match_key(person) == match_key(name)))
}
