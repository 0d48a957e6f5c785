//! Reading the custody ledger, and entering the calls that write nothing themselves.

use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::{Call, Fields, Reply, Result};
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::audit::Audit;
use crate::change::Change;
use crate::rules::{Deed, Link};
use crate::store::{custody, desk};

/// Refusals that only ask the owner to look again. They are no attempt at anything.
const SLIPS: [&str; 4] = ["stale_revision", "ambiguous_import", "upload_changed", "sample_loaded"];

#[derive(Serialize, JsonSchema)]
pub struct Ledger {
    #[serde(flatten)]
    audit: Audit,
    /// The key that signed the latest receipt.
    #[serde(skip_serializing_if = "Option::is_none")]
    public_key: Option<String>,
    entries: Vec<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

pub async fn read(call: &mut Call, paging: Paging) -> Result<Reply<Ledger>> {
    let desk = desk::load(&mut call.tx).await?;
    let audit = Audit::of(&mut call.tx, &desk.custody).await?;
    let rows = custody::newest(&mut call.tx, paging.position()?, paging.rows()).await?;
    let (entries, next_cursor) = paging.page(&audit, rows, |link| link.number);
    let summary = summarised(audit.finding("custody ledger"), next_cursor.as_ref());
    Ok(Reply::new(summary, Ledger { audit, public_key: desk.public_key, entries, next_cursor }))
}

pub fn witness<'c>(
    call: &'c mut Call,
    operation: &'static str,
    outcome: &'c Result<Fields>,
) -> BoxFuture<'c, Result<()>> {
    Box::pin(async move {
        let (deed, description) = match outcome {
            Err(refusal) if call.caller.is_owner() && SLIPS.contains(&refusal.code) => {
                return Ok(());
            }
            Err(refusal) => {
                let attempt = operation.replace('_', " ");
                (Deed::Refused, format!("Refused to {attempt}. {}", refusal.message))
            }
            Ok(retest) => {
                let summary = retest.get("summary").and_then(Value::as_str).unwrap_or_default();
                (Deed::Retested, summary.to_owned())
            }
        };
        let mut change = Change::begin(call).await?;
        // An entry would be all that kept the sample out of an empty desk.
        if change.desk.custody.entries > 0 {
            change.note_attempt(deed, &description).await?;
        }
        change.finish();
        Ok(())
    })
}
