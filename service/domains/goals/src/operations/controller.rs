//! The view's calls. A runner passes the fence with the last two.

use carryover_kernel::{Call, Reply, Result, Sql};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, FirstOutcome, Locked, opened, reply, save};
use crate::guidance::{Caller, wake_message};
use crate::rules::{Generation, Goal, Holder, InvocationKey, ViewId, WakeId};
use crate::store;

#[derive(Deserialize, JsonSchema)]
pub struct Attach {
    invocation_key: InvocationKey,
    /// New each time that the view loads.
    controller_id: ViewId,
}

#[derive(Serialize, JsonSchema)]
pub struct Attached {
    pub generation: Generation,
}

pub fn lock_by_key(input: &Attach) -> Sql {
    store::lock_by_key(&input.invocation_key)
}

pub async fn attach(
    call: &mut Call,
    (input, goal): (Attach, Option<Goal>),
) -> Result<Reply<Answer<Attached>>> {
    let mut goal = store::found(goal)?;
    let (generation, change) = goal.attach(&input.controller_id, call.now)?;
    save(call, goal, change, Caller::Controller, Attached { generation }).await
}

pub async fn acquire(call: &mut Call, locked: Locked<Holder>) -> Result<Reply<Answer>> {
    let (holder, mut goal) = opened(locked)?;
    let wake_before = goal.work.wake.clone();
    let change = goal.acquire(&holder, call.now)?;
    if goal.work.wake != wake_before {
        return save(call, goal, change, Caller::Controller, ()).await;
    }
    store::save_lease(&mut call.tx, &goal);
    reply(call, &goal, &change.said, Caller::Controller, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct OfWake {
    #[serde(flatten)]
    holder: Holder,
    wake_id: WakeId,
}

#[derive(Serialize, JsonSchema)]
pub struct Prepared {
    may_send: bool,
    /// Only with may_send, and never in a replay.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

pub async fn prepare(call: &mut Call, locked: Locked<OfWake>) -> Result<Reply<Answer<Prepared>>> {
    let (OfWake { holder, wake_id }, mut goal) = opened(locked)?;
    let consumed = store::turn_begun_by(&mut call.tx, &goal, wake_id).await?;
    let (leave, change) = goal.prepare(&holder, wake_id, consumed)?;
    let message = leave.map(|reason| wake_message(goal.id, wake_id, reason));
    save(call, goal, change, Caller::Controller, Prepared { may_send: message.is_some(), message })
        .await
}

/// Nobody can know whether the first answer arrived and its message went out.
pub async fn prepared_before(
    call: &mut Call,
    first: FirstOutcome,
) -> Result<Reply<Answer<Prepared>>> {
    first.replay(call, Caller::Controller, Prepared { may_send: false, message: None }).await
}

pub async fn acknowledge(call: &mut Call, locked: Locked<OfWake>) -> Result<Reply<Answer>> {
    let (OfWake { holder, wake_id }, mut goal) = opened(locked)?;
    let consumed = store::turn_begun_by(&mut call.tx, &goal, wake_id).await?;
    let change = goal.acknowledge(&holder, wake_id, consumed)?;
    save(call, goal, change, Caller::Controller, ()).await
}
