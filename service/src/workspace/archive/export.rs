//! Writes the file from one snapshot, with one row on each line. It is whole before its download
//! begins, so a slow reader holds no connection.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use carryover_kernel::{Call, Kernel, Place, Presented, Refusal, Result, Spool, Weight};
use carryover_view::Download;
use futures_util::StreamExt;
use serde_json::json;
use tokio::time::timeout;

use super::{FORMAT, Settings, VERSION, tables};

const LONGEST_EXPORT: Duration = Duration::from_secs(30 * 60);

pub async fn export(kernel: &Arc<Kernel>, owner: &Presented) -> Result<Download> {
    Call::reading(kernel, owner).await?.require_owner()?;
    let owned = (Arc::clone(kernel), owner.clone());
    let export = async move || {
        let call = Call::reading(&owned.0, &owned.1).await?;
        let name = format!("carryover-{}.json", call.zone().wall(call.now).date());
        let mut file = Download::new(&call, name, "application/json");
        let written = timeout(LONGEST_EXPORT, write(call, &mut file.contents)).await;
        written.map_err(|_| Refusal::unavailable())?.map(|()| file)
    };
    Place::take_and_run(kernel, owner, Weight::Bulk, export).await
}

async fn write(mut call: Call, file: &mut Spool) -> Result<()> {
    call.tx.allow_bulk().await?;
    let workspace = call.workspace.clone();
    let settings = Settings {
        name: workspace.name,
        time_zone: workspace.time_zone,
        relay: workspace.relay_approvals,
        domains: workspace.domains.unwrap_or_default(),
    };
    let (now, settings) = (json!(call.now), json!(settings));
    file.put(format!(
        "{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\n\"exported_at\":{now},\n\"workspace\":{settings},\n\"tables\":{{"
    ))
    .await?;
    for (index, table) in tables().enumerate() {
        let (mut rows, mut separator) = (pin!(table.export(&mut call.tx)?.peekable()), "\n");
        if table.is_optional && rows.as_mut().peek().await.is_none() {
            continue;
        }
        file.put(format!("{}\n\"{}\":[", if index == 0 { "" } else { "," }, table.name)).await?;
        while let Some(row) = rows.next().await {
            file.put(std::mem::replace(&mut separator, ",\n")).await?;
            file.put(row?).await?;
        }
        file.put("]").await?;
    }
    file.put("\n}}\n").await?;
    call.close().await
}
