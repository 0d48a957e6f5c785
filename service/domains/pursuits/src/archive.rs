//! Pursuits in a workspace's export. Each receipt names its own public key, so it still verifies;
//! the private key stays behind, and the next permit makes a new one.

use carryover_kernel::archive::{Archive, LooseEnd, table};
use carryover_kernel::text::quoted;
use carryover_kernel::{Call, Digest, Result, Revision, Timestamp};
use carryover_view::Waiting;
use uuid::Uuid;

use super::import::{Columns, Stamps};
use super::rules::{
    Amendment, BidOutcome, Details, Feed, Fit, Following, Footing, Gate, GateSet, Head,
    PermitStatus, Profile, Rationale, Scope, SetAside, Slot, Status, Tally, Terms, TriageStatus,
    Undo, Verdict,
};
use super::store::desk;
use super::{feeds, overview};
use crate::money::Currency;

/// Once its tenders, permits, evidence and slots are gone, this does not keep a workspace from being empty.
const ONLY_A_TRACE: &str = "true";

pub fn archive() -> Archive {
    let tables = vec![
        table!(pursuit_desks by workspace_id {
            revision: Revision, evidence_revision: Revision, sample: bool, currency: Option<Currency>,
            profile: Profile, slots: Vec<Slot>, gate_sets: Vec<GateSet>, proposal_id: Option<Uuid>,
            custody: Head, public_key: Option<String>,
        })
        .optional::<Fit>("fit")
        .optional::<Following>("following")
        .optional::<Vec<Uuid>>("other_proposals")
        .vacant_if(
            "NOT sample AND profile = '{\"facts\": []}' AND slots = '[]' AND gate_sets = '[]'
             AND fit IS NULL AND following IS NULL",
        )
        .real_if("NOT sample AND custody -> 'entries' <> '0'"),
        table!(pursuit_opportunities by id {
            id: Uuid, key: String, amount: Option<u64>, currency: Option<Currency>,
            deadline: Option<Timestamp>, status: Status, effort_hours: Option<u32>, win_chance: Option<u8>,
            gates: Option<Vec<Gate>>, set_aside: Option<SetAside>, reference: Option<String>,
            title: String, buyer: Option<String>, description: Option<String>, source: Option<String>,
            words: String, stamps: Option<Stamps>,
        })
        .optional::<Details>("details")
        .optional::<Scope>("scope")
        .optional::<Rationale>("rationale")
        .optional::<Vec<Amendment>>("amendments")
        .optional::<Timestamp>("added_at")
        .optional::<Feed>("feed")
        .optional::<bool>("is_outside")
        .optional::<Uuid>("triage_id")
        .optional::<Undo>("undo"),
        table!(pursuit_triages by id {
            id: Uuid, status: TriageStatus, proposed_by: String, proposed_at: Timestamp, count: u8,
            verdicts: Vec<Verdict>, outcome: Option<Tally>,
        })
        .optional_table()
        .vacant_if(ONLY_A_TRACE),
        table!(pursuit_layouts by header { header: Digest, columns: Columns, chosen_at: Timestamp })
            .optional_table()
            .vacant_if("true"),
        table!(pursuit_proposals by id {
            id: Uuid, terms: Terms, reviewer: Option<String>, rejection: Option<String>,
        })
        .optional::<Footing>("footing")
        .optional::<String>("void_reason")
        .optional::<String>("person")
        .vacant_if(ONLY_A_TRACE),
        table!(pursuit_permits by id {
            id: Uuid, receipt_id: Uuid, proposal_id: Uuid, digest: Digest, opportunity_id: Uuid,
            title: String, slot_id: Uuid, hours: u32, issued_at: Timestamp, status: PermitStatus,
            ended_at: Option<Timestamp>, reason: Option<String>, receipt: String,
        })
        .optional::<String>("person")
        .optional::<BidOutcome>("outcome")
        .optional::<u32>("hours_spent")
        .optional::<bool>("is_shared"),
        table!(pursuit_custody by number {
            number: u64, deed: String, description: String, digest: Option<Digest>, role: String,
            actor: String, at: Timestamp, times: u64, last_at: Timestamp, previous: String, hash: String,
        })
        .vacant_if(ONLY_A_TRACE),
    ];
    let left_out = &[("pursuit_uploads", "a file whose import was never confirmed")];
    Archive { tables, left_out, settle: |call| Box::pin(settle(call)) }
}

/// No approval that was still unused travels, and another installation numbers its releases afresh.
async fn settle(call: &mut Call) -> Result<Vec<LooseEnd>> {
    let mut desk = desk::load(&mut call.tx).await?;
    if !desk.following.feeds.is_empty() {
        desk.following.rewind();
        desk::save(&mut call.tx, &desk);
        feeds::schedule(&mut call.tx, &desk, call.now);
    }
    let waiting = overview::proposals_waiting(&mut call.tx, &desk, call.now).await?;
    let task = |each: &Waiting| {
        format!("Review the bid for {} here: no approval came along.", quoted(&each.item.title))
    };
    Ok(waiting.iter().map(|each| LooseEnd { task: task(each), path: "/pursuits".into() }).collect())
}
