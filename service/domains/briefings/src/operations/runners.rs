//! The work that a runner does under its lease.

use carryover_kernel::{Call, Identified, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::briefings::{Locked, Saved, reply, save};
use crate::rules::{BriefingId, Lease, LeaseId, RunnerName, SourceId};
use crate::store::{briefings as store, drafts, sources};

#[derive(Deserialize, JsonSchema)]
pub struct TakeOver {
    /// Your name, as the person will see it.
    runner: RunnerName,
}

#[derive(Serialize, JsonSchema)]
pub struct Granted {
    lease_id: LeaseId,
    /// Left out of a replay once that lease has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    lease_token: Option<String>,
}

pub async fn take_over(
    call: &mut Call,
    (input, found): Locked<TakeOver>,
) -> Result<Reply<Saved<Granted>>> {
    let mut briefing = input.admitted(found, None, call)?;
    let lease_id = LeaseId::generate();
    let token = call.secret_for(lease_id);
    let happened = briefing
        .take_over(Lease::new(lease_id, input.change.runner, &token, call.now), call.now)?;
    save(call, &briefing, &happened, Granted { lease_id, lease_token: Some(token) }).await
}

#[derive(Deserialize)]
pub struct FirstGrant {
    briefing: Identified<BriefingId>,
    lease_id: LeaseId,
}

pub async fn token_while_current(
    call: &mut Call,
    first: FirstGrant,
) -> Result<Reply<Saved<Granted>>> {
    let briefing = store::get_locked(&mut call.tx, first.briefing.id).await?;
    let token = call.secret_for(first.lease_id);
    let is_current = briefing.admit(briefing.revision, Some(&token), call.now).is_ok();
    let lead = if is_current {
        "You had already taken over"
    } else {
        "That turn was granted, and is no longer yours"
    };
    reply(
        call,
        &briefing,
        lead,
        Granted { lease_id: first.lease_id, lease_token: is_current.then_some(token) },
    )
    .await
}

#[derive(Deserialize, JsonSchema)]
pub struct UnderLease {
    /// From take_over.
    lease_token: Text<200>,
}

#[derive(Serialize, JsonSchema)]
pub struct Checked {
    checked: SourceId,
}

pub async fn check_next_source(
    call: &mut Call,
    (input, found): Locked<UnderLease>,
) -> Result<Reply<Saved<Checked>>> {
    let mut briefing = input.admitted(found, Some(&input.change.lease_token), call)?;
    let source = sources::get(&mut call.tx, briefing.next_unchecked()?, None).await?;
    let (section, happened) = briefing.check(&source, call.now);
    store::save_section(&mut call.tx, briefing.id, section);
    save(call, &briefing, &happened, Checked { checked: source.id }).await
}

pub async fn prepare_briefing(
    call: &mut Call,
    (input, found): Locked<UnderLease>,
) -> Result<Reply<Saved>> {
    let mut briefing = input.admitted(found, Some(&input.change.lease_token), call)?;
    let ids: Vec<_> = briefing.checks().map(|(id, _)| id.clone()).collect();
    let mut parts = Vec::new();
    for id in ids {
        let Some(mut section) = store::section(&mut call.tx, briefing.id, &id).await? else {
            continue;
        };
        if briefing.must_read_again(&section) {
            let source = sources::get(&mut call.tx, &id, Some(section.version)).await?;
            section = briefing.note_check(&source);
            store::save_section(&mut call.tx, briefing.id, section.clone());
        }
        parts.push(section.written());
    }
    let draft = briefing.prepare(parts, call.now)?;
    drafts::save(&mut call.tx, &briefing, draft).await?;
    save(call, &briefing, &format!("Wrote the draft from {}", briefing.citations()), ()).await
}
