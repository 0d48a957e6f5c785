//! Goals in a workspace's export. The view, runner or terminal in charge stays behind, and so does its
//! hold on a wake.

use carryover_kernel::archive::{Archive, LooseEnd, table};
use carryover_kernel::{Call, Result, Sql, Timestamp};
use uuid::Uuid;

use super::rules::{Brief, Check, GoalId, Label, PhaseStatus, Status, WakeState, Work};
use super::store::WATCHDOG;

pub fn archive() -> Archive {
    let tables = vec![
        table!(goals by id {
            id: Uuid, invocation_key: String, text: String, recovery_seconds: u32, sample: bool,
            status: Status, turn: u64, touched_at: Timestamp,
        })
        .cleaned("work", released)
        .optional::<Label>("label")
        .optional::<Brief>("brief")
        .withholding("controller", "NULL")
        .withholding("terminals", "NULL")
        .real_if("NOT sample"),
        table!(goal_phases by goal_id, number {
            goal_id: Uuid, number: u32, id: Uuid, title: String, last_checkpoint: Option<String>,
            status: PhaseStatus, ending: String,
        })
        .dependent()
        .optional::<Check>("check_result"),
        table!(goal_turns by goal_id, wake_id { goal_id: Uuid, wake_id: Uuid, turn: u64 })
            .dependent(),
    ];
    Archive { settle: |call| Box::pin(watch_again(call)), ..Archive::of(tables) }
}

/// A wake past the fence stays there, since its message may have been sent.
fn released(mut work: Work) -> Result<Work, &'static str> {
    if let Some(wake) = &mut work.wake {
        wake.held_by = None;
        if !wake.is_past_fence() {
            wake.state = WakeState::Pending;
        }
    }
    Ok(work)
}

/// The watchdog's first look finds each goal's own deadline.
async fn watch_again(call: &mut Call) -> Result<Vec<LooseEnd>> {
    let active = Sql::new("SELECT id FROM goals WHERE workspace_id = $1 AND status = 'active'");
    for id in call.tx.values::<GoalId>(active).await? {
        WATCHDOG.schedule(&mut call.tx, id, Some(call.now), call.now);
    }
    Ok(Vec::new())
}
