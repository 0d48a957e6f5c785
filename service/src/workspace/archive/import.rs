//! Restores a file into an empty workspace, in one transaction.

use std::sync::Arc;

use carryover_kernel::archive::{LooseEnd, are_occupied};
use carryover_kernel::history::Event;
use carryover_kernel::receipts::{self, RequestId};
use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{
    Call, Fields, Kernel, Kind, Place, Presented, Refusal, Reply, Result, Weight, Zone,
};
use serde::{Deserialize, Serialize};

use super::reader::{self, Contents, unusable};
use super::shelf::Shelf;
use super::upload::Upload;
use super::{ARCHIVES, Settings, tables};
use crate::domains;
use crate::workspace::approval_policy::Policy;
use crate::workspace::store;

#[derive(Serialize, Deserialize)]
pub struct Imported {
    pub to_do: Vec<LooseEnd>,
}

/// A file holds approvals that were used, so where the cookie alone may not approve, it may not import.
pub async fn check_empty(call: &mut Call) -> Result<()> {
    call.require_owner()?;
    if are_occupied(tables().collect::<Vec<_>>(), &mut call.tx).await? {
        let message = "This workspace has work or a sample in it, and an import needs an empty one. Start a new workspace, and import there. If you have sent this file before, it may be here already.";
        return Err(Refusal::conflict("workspace_not_empty", message));
    }
    if store::policy(&mut call.tx).await?.passphrase_required {
        let message =
            "Nothing can be imported while approvals need the passphrase. Lift that rule first.";
        return Err(Refusal::new(Kind::Forbidden, "passphrase_required", message));
    }
    Ok(())
}

/// What a form that was sent before came to.
pub async fn earlier_outcome(call: &mut Call, id: Option<&RequestId>) -> Result<Option<Fields>> {
    let Some(id) = id else { return Ok(None) };
    call.require_owner()?;
    receipts::outcome(&mut call.tx, id).await
}

pub async fn import(
    kernel: &Arc<Kernel>,
    owner: &Presented,
    upload: Upload,
    request_id: Option<RequestId>,
) -> Result<Fields> {
    let owned = (Arc::clone(kernel), owner.clone());
    let restore = async move || restore(&owned.0, &owned.1, upload, request_id).await;
    Place::take_and_run(kernel, owner, Weight::Bulk, restore).await
}

async fn restore(
    kernel: &Arc<Kernel>,
    owner: &Presented,
    upload: Upload,
    request_id: Option<RequestId>,
) -> Result<Fields> {
    let mut shelf = Shelf(kernel.scratch.file()?);
    let Contents { settings, batches, rows } =
        reader::read(upload.file.into_file().await?, &mut shelf)?;

    let mut call = Call::by_owner(kernel, owner, request_id.clone()).await?;
    call.lock_workspace().await?;
    if let Some(first) = earlier_outcome(&mut call, request_id.as_ref()).await? {
        return Ok(first);
    }
    check_empty(&mut call).await?;
    tables().for_each(|table| table.clear_vacant(&mut call.tx));
    for table in tables() {
        for &batch in batches.get(table.name).into_iter().flatten() {
            let stored = table.import(&mut call.tx, shelf.get(batch)?).await?;
            stored.map_err(|cause| unusable(format!("is damaged: in {}, {cause}", table.name)))?;
        }
    }

    call.look_at_clock();
    let summary = format!("Imported {}, with {}.", quoted(&settings.name), counted(rows, "record"));
    adopt(&mut call, settings).await?;
    let mut to_do = Vec::new();
    for archive in ARCHIVES.iter() {
        to_do.extend((archive.settle)(&mut call).await?);
    }
    crate::overview::review_notices(&mut call.tx, call.now).await?;
    call.record(Event::new(&summary));
    let outcome = Reply::new(summary, Imported { to_do }).into_fields()?;
    receipts::keep(&mut call, "import", &outcome)?;
    call.finish("import").await.map(|()| outcome)
}

/// A file can make approving stricter, and never easier.
async fn adopt(call: &mut Call, settings: Settings) -> Result<()> {
    let Settings { name, time_zone, relay, domains: chosen } = settings;
    if !chosen.is_empty() {
        call.show_domains(domains::in_order(|name| chosen.iter().any(|it| it == name))).await?;
    }
    call.rename_workspace(name.trim().into());
    let policy = store::policy(&mut call.tx).await?;
    store::set_policy(&mut call.tx, Policy { relay: policy.relay && relay, ..policy });
    match time_zone {
        Some(zone) if Zone::find(&zone).is_none() => {
            Err(unusable(format!("has the unknown time zone {}", quoted(&zone))))
        }
        Some(zone) => call.set_time_zone(&zone).await.map(drop),
        None => Ok(()),
    }
}
