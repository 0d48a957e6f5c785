//! What it takes to approve: a relayed yes, the owner's cookie, or the passphrase too.

use carryover_kernel::history::Event;
use carryover_kernel::input::Nothing;
use carryover_kernel::{
    Audience, Call, Effect, Interface, Operation, Passphrase, Refusal, Reply, Result, approvals,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;

pub fn set_approval_policy() -> Operation {
    let description = "Choose whether an assistant may relay your spoken yes, only you can approve, \
                       or each approval needs the passphrase. Relaxing the last needs it too.";
    Operation::declare("set_approval_policy", Effect::Replaces, description)
        .offered_to(Audience::Owner)
        .taking_passphrase()
        .on_replay(as_it_is_now)
        .even_when_full()
        .run(set)
}

#[derive(Deserialize, JsonSchema)]
struct PolicyChange {
    /// If false, a tool that would relay a yes returns approval_required instead.
    relay: Option<bool>,
    /// If true, relaying is off, and the owner's cookie alone approves nothing.
    passphrase_required: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, sqlx::FromRow)]
pub struct Policy {
    pub relay: bool,
    pub passphrase_required: bool,
}

impl Policy {
    /// What is left out stays, unless it contradicts what is given.
    fn after(self, change: &PolicyChange) -> Self {
        let passphrase_required = (change.passphrase_required)
            .unwrap_or(self.passphrase_required && change.relay != Some(true));
        Self {
            relay: !passphrase_required && change.relay.unwrap_or(self.relay),
            passphrase_required,
        }
    }

    fn stated(self) -> Reply<Self> {
        let summary = match (self.passphrase_required, self.relay) {
            (true, _) => "Only the owner can approve, and only with the passphrase.",
            (_, true) => "Assistants may pass on the owner's yes.",
            _ => "Only the owner can approve.",
        };
        Reply::new(summary, self)
    }
}

async fn set(call: &mut Call, change: PolicyChange) -> Result<Reply<Policy>> {
    if change.relay.is_none() && change.passphrase_required.is_none() {
        return Err(Refusal::invalid("relay", "is required, unless passphrase_required is given"));
    }
    // Read under the lock, or a change admitted just before the rule was made could lift it.
    call.lock_workspace().await?;
    let former = store::policy(&mut call.tx).await?;
    let policy = former.after(&change);
    if former.passphrase_required && !policy.passphrase_required && !call.gave_passphrase() {
        return Err(Passphrase::required("passphrase", "lift that rule"));
    }
    if policy.passphrase_required && call.workspace.passphrase.is_none() {
        let message = "This workspace has no passphrase yet. Set one first.";
        return Err(Refusal::conflict("recovery_needed", message).advising("Use set_recovery."));
    }
    if policy.passphrase_required {
        // Or a click would bind the person to a passphrase that they have forgotten.
        if call.caller.interface == Interface::Web && !call.gave_passphrase() {
            return Err(Passphrase::required("passphrase", "make that rule"));
        }
        approvals::void_unused_without_passphrase(&mut call.tx, call.now);
    }
    let reply = policy.stated();
    store::set_policy(&mut call.tx, policy);
    call.record(Event::new(&reply.summary));
    Ok(reply)
}

async fn as_it_is_now(call: &mut Call, _: Nothing) -> Result<Reply<Policy>> {
    store::policy(&mut call.tx).await.map(Policy::stated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_passphrase_turns_relaying_off_and_only_a_plain_change_lifts_it() {
        let [open, owner, strict] = [(true, false), (false, false), (false, true)]
            .map(|(relay, passphrase_required)| Policy { relay, passphrase_required });
        for (former, relay, passphrase_required, expected) in [
            (open, Some(true), Some(true), strict),
            (open, None, Some(false), open),
            (open, Some(false), None, owner),
            (strict, Some(false), None, strict),
            (strict, None, Some(false), owner),
            (strict, Some(true), None, open),
        ] {
            assert_eq!(former.after(&PolicyChange { relay, passphrase_required }), expected);
        }
    }
}
