//! Whether an assistant may pass on the person's yes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;
use crate::kernel::history::Event;
use crate::kernel::input::Nothing;
use crate::kernel::{Audience, Call, Effect, Operation, Reply, Result};

pub fn set_approval_policy() -> Operation {
    let description =
        "Choose whether an assistant may relay your spoken yes, or only you can approve.";
    Operation::declare("set_approval_policy", Effect::Replaces, description)
        .offered_to(Audience::Owner)
        .on_replay(as_it_is_now)
        .run(set)
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Policy {
    /// If false, a tool that would relay a yes returns approval_required instead.
    relay: bool,
}

async fn set(call: &mut Call, Policy { relay }: Policy) -> Result<Reply<Policy>> {
    let reply = stated(relay);
    store::set_relay_approvals(&mut call.tx, relay);
    call.record(Event::new(&reply.summary));
    Ok(reply)
}

async fn as_it_is_now(call: &mut Call, _: Nothing) -> Result<Reply<Policy>> {
    Ok(stated(call.workspace.relay_approvals))
}

fn stated(relay: bool) -> Reply<Policy> {
    let summary = if relay {
        "Assistants may pass on the owner's yes."
    } else {
        "Only the owner can approve."
    };
    Reply::new(summary, Policy { relay })
}
