//! Writes the file as it is downloaded, from one snapshot, with one row on each line.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use carryover_kernel::{Call, Kernel, Presented, Refusal, Result};
use futures_util::{Stream, StreamExt, stream};
use serde_json::json;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::{FORMAT, Settings, VERSION, tables, turn};

const CHUNK_BYTES: usize = 64 * 1024;
/// A download holds its snapshot open, so one that stalls or crawls is cut off.
const LONGEST_STALL: Duration = Duration::from_secs(30);
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(30 * 60);

/// The file's name and its contents. These end in an error unless they are whole.
pub async fn export(
    kernel: &Arc<Kernel>,
    owner: &Presented,
) -> Result<(String, impl Stream<Item = Result<String>> + use<>)> {
    Call::reading(kernel, owner).await?.require_owner()?;
    let turn = turn().await?;
    let call = Call::reading(kernel, owner).await?;
    let file_name = format!("carryover-{}.json", call.zone().wall(call.now).date());

    let (sender, mut receiver) = mpsc::channel(4);
    let writing = tokio::spawn(async move {
        let _turn = turn;
        let file = Outlet { sender, unsent: String::new() };
        timeout(LONGEST_DOWNLOAD, write(call, file)).await.map_err(|_| abandoned())?
    });
    let failure = stream::once(writing)
        .filter_map(async |ended| ended.map_err(Refusal::internal).flatten().err().map(Err));
    Ok((
        file_name,
        stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok).chain(failure),
    ))
}

async fn write(mut call: Call, mut file: Outlet) -> Result<()> {
    call.tx.allow_bulk().await?;
    let workspace = call.workspace.clone();
    let settings = Settings {
        name: workspace.name,
        time_zone: workspace.time_zone,
        relay: workspace.relay_approvals,
    };
    let (now, settings) = (json!(call.now), json!(settings));
    file.write(&format!(
        "{{\"format\":\"{FORMAT}\",\"version\":{VERSION},\n\"exported_at\":{now},\n\"workspace\":{settings},\n\"tables\":{{"
    ))
    .await?;
    for (index, table) in tables().enumerate() {
        let (mut rows, mut separator) = (pin!(table.export(&mut call.tx)?.peekable()), "\n");
        if table.is_optional && rows.as_mut().peek().await.is_none() {
            continue;
        }
        file.write(&format!("{}\n\"{}\":[", if index == 0 { "" } else { "," }, table.name)).await?;
        while let Some(row) = rows.next().await {
            file.write(std::mem::replace(&mut separator, ",\n")).await?;
            file.write(&row?).await?;
        }
        file.write("]").await?;
    }
    file.write("\n}}\n").await?;
    file.flush().await?;
    call.close().await
}

struct Outlet {
    sender: mpsc::Sender<String>,
    unsent: String,
}

impl Outlet {
    async fn write(&mut self, text: &str) -> Result<()> {
        self.unsent.push_str(text);
        if self.unsent.len() < CHUNK_BYTES { Ok(()) } else { self.flush().await }
    }

    /// An empty chunk would read as the end of the download.
    async fn flush(&mut self) -> Result<()> {
        if self.unsent.is_empty() {
            return Ok(());
        }
        let chunk = std::mem::take(&mut self.unsent);
        self.sender.send_timeout(chunk, LONGEST_STALL).await.map_err(|_| abandoned())
    }
}

fn abandoned() -> Refusal {
    Refusal::unreadable("The download stopped or was too slow.")
}
