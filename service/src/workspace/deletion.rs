//! The owner ends a workspace.

use carryover_kernel::guest::{self, Proof};
use carryover_kernel::text::{match_key, quoted};
use carryover_kernel::{
    Audience, Call, Effect, Kernel, Operation, Passphrase, Refusal, Reply, Result, Text, Timestamp,
    Tx, WorkspaceId,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;

pub fn delete_workspace() -> Operation {
    let description = "Delete the workspace and all that is in it, for good. Its cookies, tokens \
                       and passphrase never work again, so a retry gets 401.";
    Operation::declare("delete_workspace", Effect::Replaces, description)
        .offered_to(Audience::Owner)
        .taking_passphrase()
        .even_when_full()
        .run(delete)
}

#[derive(Deserialize, JsonSchema)]
struct Confirmation {
    /// The workspace's name.
    confirm: Text<60>,
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    signed_out: bool,
}

async fn delete(call: &mut Call, Confirmation { confirm }: Confirmation) -> Result<Reply<Deleted>> {
    call.lock_workspace().await?;
    let name = quoted(&call.workspace.name);
    if match_key(&confirm) != match_key(&call.workspace.name) {
        return Err(Refusal::invalid("confirm", format!("must be this workspace's name, {name}")));
    }
    if store::policy(&mut call.tx).await?.passphrase_required && !call.gave_passphrase() {
        return Err(Passphrase::required("passphrase", "delete the workspace"));
    }
    call.delete_workspace();
    Ok(Reply::new(format!("Deleted {name} and all that was in it."), Deleted { signed_out: true }))
}

/// For a browser whose key has stopped working. An id shows this much and no more.
pub async fn is_gone(kernel: &Kernel, workspace: WorkspaceId) -> Result<bool> {
    struct KnownId(WorkspaceId);

    impl Proof for KnownId {
        type Verified = bool;

        fn workspace(&self) -> WorkspaceId {
            self.0
        }

        async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<bool> {
            store::exists(tx).await
        }
    }
    guest::read(kernel, &KnownId(workspace)).await.map(|(_, exists)| !exists)
}
