//! Pursuits in a workspace's export. Each receipt names its own public key, so it still verifies;
//! the private key stays behind, and the next permit makes a new one.

use carryover_kernel::archive::{Archive, LooseEnd, table};
use carryover_kernel::text::quoted;
use carryover_kernel::{Call, Digest, Result, Revision, Timestamp};
use carryover_view::Waiting;
use uuid::Uuid;

use super::import::{Columns, Stamps};
use super::overview;
use super::rules::{
    Details, Gate, GateSet, Head, PermitStatus, Profile, SetAside, Slot, Status, Terms,
};
use crate::money::Currency;

pub fn archive() -> Archive {
    let tables = vec![
        table!(pursuit_desks by workspace_id {
            revision: Revision, evidence_revision: Revision, sample: bool, currency: Option<Currency>,
            profile: Profile, slots: Vec<Slot>, gate_sets: Vec<GateSet>, proposal_id: Option<Uuid>,
            custody: Head, public_key: Option<String>,
        })
        .vacant_if("custody -> 'entries' = '0'")
        .real_if("NOT sample AND custody -> 'entries' <> '0'"),
        table!(pursuit_opportunities by id {
            id: Uuid, key: String, amount: Option<u64>, currency: Option<Currency>,
            deadline: Option<Timestamp>, status: Status, effort_hours: Option<u32>, win_chance: Option<u8>,
            gates: Option<Vec<Gate>>, set_aside: Option<SetAside>, reference: Option<String>,
            title: String, buyer: Option<String>, description: Option<String>, source: Option<String>,
            words: String, stamps: Option<Stamps>,
        })
        .optional::<Details>("details"),
        table!(pursuit_layouts by header { header: Digest, columns: Columns, chosen_at: Timestamp })
            .optional_table()
            .vacant_if("true"),
        table!(pursuit_proposals by id {
            id: Uuid, terms: Terms, reviewer: Option<String>, rejection: Option<String>,
        }),
        table!(pursuit_permits by id {
            id: Uuid, receipt_id: Uuid, proposal_id: Uuid, digest: Digest, opportunity_id: Uuid,
            title: String, slot_id: Uuid, hours: u32, issued_at: Timestamp, status: PermitStatus,
            ended_at: Option<Timestamp>, reason: Option<String>, receipt: String,
        }),
        table!(pursuit_custody by number {
            number: u64, deed: String, description: String, digest: Option<Digest>, role: String,
            actor: String, at: Timestamp, times: u64, last_at: Timestamp, previous: String, hash: String,
        }),
    ];
    let left_out = &[("pursuit_uploads", "a file whose import was never confirmed")];
    Archive { tables, left_out, settle: |call| Box::pin(approve_again(call)) }
}

/// No approval that was still unused travels.
async fn approve_again(call: &mut Call) -> Result<Vec<LooseEnd>> {
    let waiting = overview::waiting(&mut call.tx, call.now).await?;
    let task = |each: &Waiting| {
        format!("Review the bid for {} here: no approval came along.", quoted(&each.item.title))
    };
    Ok(waiting.iter().map(|each| LooseEnd { task: task(each), path: "/pursuits".into() }).collect())
}
