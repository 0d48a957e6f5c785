//! The history of the whole workspace.

use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::text::counted;
use carryover_kernel::{Audience, Call, Effect, Operation, Reply, Result};
use schemars::JsonSchema;
use serde::Serialize;

pub fn list_history() -> Operation {
    let description = "List every change in the workspace, newest first, with who made it and how.";
    Operation::declare("list_history", Effect::Reads, description)
        .offered_to(Audience::ApiOnly)
        .run(list)
}

#[derive(Serialize, JsonSchema)]
struct History {
    history: Vec<Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

async fn list(call: &mut Call, paging: Paging) -> Result<Reply<History>> {
    let rows =
        history::of_workspace(&mut call.tx, paging.position()?.unwrap_or_default(), paging.rows())
            .await?;
    let (history, next_cursor) = paging.page(&(), rows, Entry::position);
    let summary =
        summarised(format!("Listed {}", counted(history.len(), "change")), next_cursor.as_ref());
    Ok(Reply::new(summary, History { history, next_cursor }))
}
