//! The calls of `carryover goal run`.

use carryover_kernel::{Call, Digest, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, Locked, opened, reply, save};
use super::controller::Attached;
use crate::guidance::Caller;
use crate::rules::{Activity, Check, Holder, Step, ViewId, WakeId, Words};
use crate::store;

#[derive(Deserialize, JsonSchema)]
pub struct Attach {
    /// New each time that the runner starts.
    controller_id: ViewId,
    /// Whether it will check each claim.
    checks: bool,
}

pub async fn attach(call: &mut Call, locked: Locked<Attach>) -> Result<Reply<Answer<Attached>>> {
    let (Attach { controller_id, checks }, mut goal) = opened(locked)?;
    let (generation, change) = goal.attach_runner(&controller_id, checks, call.now)?;
    save(call, goal, change, Caller::Controller, Attached { generation }).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    holder: Holder,
    activity: Activity,
    checks: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Orders {
    pub step: Step,
    /// Names the claim that waits for a check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim_digest: Option<Digest>,
}

pub async fn report(call: &mut Call, locked: Locked<Report>) -> Result<Reply<Answer<Orders>>> {
    let (Report { holder, activity, checks }, mut goal) = opened(locked)?;
    let before = goal.work.clone();
    let (step, change) =
        goal.hear_from_runner(&holder, (activity, checks), WakeId::generate(), call.now)?;
    let orders = Orders { step, claim_digest: goal.awaited_check() };
    if goal.work != before {
        return save(call, goal, change, Caller::Controller, orders).await;
    }
    store::save_lease(&mut call.tx, &goal);
    reply(call, &goal, &change.said, Caller::Controller, orders).await
}

pub type CheckCommand = Text<300>;

#[derive(Deserialize, JsonSchema)]
pub struct Checked {
    #[serde(flatten)]
    holder: Holder,
    /// As it was before the command ran.
    claim_digest: Digest,
    command: CheckCommand,
    passed: bool,
    /// The end of what it printed.
    output: Option<Words>,
}

pub async fn record_check(call: &mut Call, locked: Locked<Checked>) -> Result<Reply<Answer>> {
    let (Checked { holder, claim_digest, command, passed, output }, mut goal) = opened(locked)?;
    let (by, at) = (call.caller.name.clone(), call.now);
    let check = Check { command: command.into(), passed, output: output.map(Into::into), by, at };
    let change = goal.record_check(&holder, &claim_digest, check, WakeId::generate(), at)?;
    save(call, goal, change, Caller::Controller, ()).await
}
