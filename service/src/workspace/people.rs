//! The people who share a workspace. A person is the name that their browsers have in common.

use carryover_kernel::text::{match_key, one_line, quoted};
use carryover_kernel::{
    Audience, Call, Effect, Operation, Refusal, Reply, Result, Text, jobs, notices,
};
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
    /// For a browser that has been sharing another person's name, or their lack of one.
    #[serde(default)]
    only_this_browser: bool,
}

#[derive(Serialize, JsonSchema)]
struct Named {
    person: String,
}

async fn set(call: &mut Call, Naming { name, only_this_browser }: Naming) -> Result<Reply<Named>> {
    call.lock_workspace().await?;
    jobs::lock_watcher(&mut call.tx).await?;
    let (old, person) = (call.caller.person.clone(), one_line(&name));
    if old == person {
        return Ok(Reply::new("That is your name here already.", Named { person }));
    }
    if known_as(call, &person).await?.is_some_and(|other| other != old) {
        return Err(Refusal::invalid("name", "is someone else's in this workspace"));
    }
    if only_this_browser {
        notices::dismiss_what_was_done_alone(&mut call.tx, call.now);
        store::hand_browser_to(&mut call.tx, call.caller.credential, &person);
    } else {
        store::rename_person(&mut call.tx, &old, &person).await?;
    }
    call.done(format!("Gave the name {}.", quoted(&person)), Named { person })
}

/// How the person of that name spells it, if there is one.
pub async fn known_as(call: &mut Call, name: &str) -> Result<Option<String>> {
    let all = store::credentials(&mut call.tx, call.now).await?;
    Ok(all.into_iter().map(|each| each.person).find(|person| match_key(person) == match_key(name)))
}
