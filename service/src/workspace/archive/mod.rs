//! A whole workspace as one JSON file, out and in again. `docs/reference/moving.md` gives the format.

mod export;
mod import;
mod reader;
mod shelf;
mod upload;

use std::sync::LazyLock;

use carryover_kernel::archive::{Archive, Table, hold_real_work, table};
use carryover_kernel::{ActorRole, Channel, Digest, Interface, Result, Timestamp, Tx};
pub use export::export;
pub use import::{Imported, check_empty, earlier_outcome, import};
use serde::{Deserialize, Serialize};
pub use upload::Upload;
use uuid::Uuid;

use crate::domains::DOMAINS;

const FORMAT: &str = "carryover-workspace";
const VERSION: u32 = 1;

/// Each domain's, and then the kernel's.
pub static ARCHIVES: LazyLock<Vec<Archive>> =
    LazyLock::new(|| DOMAINS.iter().map(|domain| (domain.archive)()).chain([shared()]).collect());

fn shared() -> Archive {
    let tables = vec![
        table!(approvals by subject_id, id {
            subject_id: Uuid, id: Uuid, digest: Digest, given_at: Timestamp, actor_id: Uuid,
            actor_role: ActorRole, actor_name: String, interface: Interface, with_passphrase: bool,
            used_at: Option<Timestamp>, voided_at: Option<Timestamp>,
        })
        .only("used_at IS NOT NULL")
        .merging(),
        table!(history by at, id {
            at: Timestamp, id: Uuid, subject_id: Option<Uuid>, action: String, description: String,
            actor_id: Option<Uuid>, actor_role: ActorRole, actor_name: String, interface: Channel,
        })
        .merging(),
        table!(notices by subject_id, kind {
            subject_id: Uuid, kind: String, id: Uuid, domain: String, cause: String, state: String, line: String,
            title: String, text: String, path: String, sample: bool, is_mild: bool, is_deliberate: bool,
            raised_by: Option<String>, concerns: Option<Timestamp>, shows_from: Timestamp,
            expires_at: Option<Timestamp>, dismissed_at: Option<Timestamp>,
        })
        // These quote another family's messages, which a file would keep past their wiping.
        .only("kind <> 'cover_word'")
        .optional_table()
        .merging(),
    ];
    let left_out = &[
        ("workspaces", "its settings are exported apart, without its recovery name and passphrase"),
        ("credentials", "they are ways in"),
        ("claim_links", "they are ways in"),
        ("device_invites", "they are ways in"),
        ("oauth_grants", "they are ways in"),
        ("access_tokens", "they are ways in"),
        ("sealed", "they are private keys and secret addresses"),
        ("channels", "their addresses are secrets"),
        ("outbox", "it goes with the channels"),
        ("webhooks", "it is empty, and kept for replicas of an earlier release"),
        ("webhook_outbox", "it is empty, and kept for replicas of an earlier release"),
        ("receipts", "a retry goes to the server that the first try went to"),
        ("jobs", "timers are set afresh, and nothing that waited to be sent is sent"),
    ];
    Archive { left_out, ..Archive::of(tables) }
}

#[derive(Serialize, Deserialize)]
struct Settings {
    name: String,
    time_zone: Option<String>,
    relay: bool,
    /// Those that its owner has chosen to see, if any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    domains: Vec<String>,
}

fn tables() -> impl Iterator<Item = &'static Table> {
    ARCHIVES.iter().flat_map(|archive| &archive.tables)
}

pub async fn holds_real_work(tx: &mut Tx) -> Result<bool> {
    hold_real_work(tables().collect::<Vec<_>>(), tx).await
}

#[cfg(feature = "fuzzing")]
pub(crate) fn fuzz(file: &[u8]) {
    if let Ok(scratch) = tempfile::tempfile() {
        let _ = reader::read(file, &mut shelf::Shelf(scratch));
    }
}
