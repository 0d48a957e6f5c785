//! The owner ends a workspace.

use std::sync::Arc;

use carryover_kernel::guest::{self, Proof};
use carryover_kernel::text::{listed, match_key, quoted};
use carryover_kernel::{
    Audience, Call, Effect, Kernel, Operation, Passphrase, Refusal, Reply, Result, Text, Timestamp,
    Tx, WorkspaceId,
};
use carryover_view::Farewell;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;

pub fn delete_workspace(farewells: Vec<Farewell>) -> Operation {
    let description = "Delete the workspace and all that is in it, for good. Cover with other families \
                       is cancelled first. Its cookies, tokens and passphrase never work again, so a retry gets 401.";
    Operation::declare("delete_workspace", Effect::Replaces, description)
        .offered_to(Audience::Owner)
        .taking_passphrase()
        .even_when_full()
        .run_with(&Arc::new(farewells), delete)
}

/// The field of the result that a browser must not be led away from unread.
pub const NOT_TOLD: &str = "not_told";

#[derive(Deserialize, JsonSchema)]
struct Confirmation {
    /// The workspace's name.
    confirm: Text<60>,
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    signed_out: bool,
    /// Those who count on cover, and could not be told that it is off.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Option<Vec<String>>")]
    not_told: Vec<String>,
}

async fn delete(
    call: &mut Call,
    (Confirmation { confirm }, farewells): (Confirmation, Arc<Vec<Farewell>>),
) -> Result<Reply<Deleted>> {
    call.lock_workspace().await?;
    let name = quoted(&call.workspace.name);
    if match_key(&confirm) != match_key(&call.workspace.name) {
        return Err(Refusal::invalid("confirm", format!("must be this workspace's name, {name}")));
    }
    if store::policy(&mut call.tx).await?.passphrase_required && !call.gave_passphrase() {
        return Err(Passphrase::required("passphrase", "delete the workspace"));
    }
    let mut not_told = Vec::new();
    for farewell in farewells.iter() {
        not_told.extend(farewell(call).await?);
    }
    call.delete_workspace();
    let summary = match listed(not_told.clone()) {
        nobody if nobody.is_empty() => format!("Deleted {name} and all that was in it."),
        names => format!("Deleted {name}; please tell {names} yourself that the cover is off."),
    };
    Ok(Reply::new(summary, Deleted { signed_out: true, not_told }))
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
