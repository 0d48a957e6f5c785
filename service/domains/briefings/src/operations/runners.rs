//! The work that a runner does under its lease.

use std::collections::HashSet;

use carryover_kernel::text::{counted, listed};
use carryover_kernel::{Call, Identified, Interface, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::briefings::{Locked, Revising, Saved, record, reply, reply_to, save};
use super::drafting;
use crate::rules::{
    Briefing, BriefingId, Composition, Lease, LeaseId, Proposal, Quotations, RunnerName, SourceId,
    Survey,
};
use crate::store::{briefings as store, compositions, sources, survey};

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

/// A person may leave the page's own runner paused for any time, so its turn never runs out.
fn admitted<C>(
    call: &Call,
    input: &Revising<C>,
    mut found: Option<Briefing>,
    token: &str,
) -> Result<Briefing> {
    if let Some(briefing) = found.as_mut().filter(|_| call.caller.interface == Interface::Web) {
        briefing.resume(token, call.now);
    }
    input.admitted(found, Some(token), call)
}

/// The runner has the turn, even if it has brought its token under another credential.
async fn save_work<More>(
    call: &mut Call,
    briefing: &Briefing,
    happened: &str,
    more: More,
) -> Result<Reply<Saved<More>>> {
    record(call, briefing, happened);
    reply_to(call, briefing, true, happened, more).await
}

pub async fn check_next_source(
    call: &mut Call,
    (input, found): Locked<UnderLease>,
) -> Result<Reply<Saved<Checked>>> {
    let mut briefing = admitted(call, &input, found, &input.change.lease_token)?;
    let source = sources::get(&mut call.tx, briefing.next_unchecked()?, None).await?;
    let (section, happened) = briefing.check(&source, call.now)?;
    store::save_section(&mut call.tx, briefing.id, section);
    save_work(call, &briefing, &happened, Checked { checked: source.id }).await
}

pub async fn prepare_briefing(
    call: &mut Call,
    (input, found): Locked<UnderLease>,
) -> Result<Reply<Saved>> {
    let mut briefing = admitted(call, &input, found, &input.change.lease_token)?;
    drafting::write_whole(&mut call.tx, &mut briefing).await?;
    briefing.worked(call.now);
    save_work(call, &briefing, &format!("Wrote the draft from {}", briefing.citations()), ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Compose {
    #[serde(flatten)]
    lease: UnderLease,
    #[serde(flatten)]
    proposal: Proposal,
}

pub async fn compose_briefing(
    call: &mut Call,
    (input, found): Locked<Compose>,
) -> Result<Reply<Saved>> {
    let mut briefing = admitted(call, &input, found, &input.change.lease.lease_token)?;
    let (tx, proposal) = (&mut call.tx, &input.change.proposal);
    briefing.refuse_if_not_ready()?;
    proposal.check_size()?;

    let mut quotations = Quotations::default();
    for item in briefing.work.items.iter().filter(|item| proposal.quotes_from(&item.source_id)) {
        let source = sources::get(tx, &item.source_id, None).await?;
        quotations.look_in(&item.reading(&source), &source.content.text, proposal)?;
    }
    let stored = compositions::latest(tx, briefing.id).await?.unwrap_or_default();
    let Survey { composition, sources, .. } = survey::with(tx, &briefing, Some(stored)).await?;
    let earlier = composition.unwrap_or_default();
    let composition =
        earlier.clone().composed(proposal, &quotations, briefing.have_notes_changed())?;
    let happened =
        format!("{}, from {}", tally(&earlier, proposal, &composition), briefing.citations());

    drafting::write_composed(tx, &mut briefing, composition, &sources);
    briefing.worked(call.now);
    save_work(call, &briefing, &happened, ()).await
}

/// "Wrote 2 statements, kept 8 and dropped 1".
fn tally(earlier: &Composition, proposal: &Proposal, now: &Composition) -> String {
    let ids: HashSet<_> = now.statements().map(|(_, statement)| statement.id).collect();
    let dropped =
        earlier.statements().filter(|(_, statement)| !ids.contains(&statement.id)).count();
    let others = [("kept", ids.len().saturating_sub(proposal.count())), ("dropped", dropped)];
    let others = others.iter().filter(|(_, count)| *count > 0);
    let wrote = format!("Wrote {}", counted(proposal.count(), "statement"));
    listed([wrote].into_iter().chain(others.map(|(verb, count)| format!("{verb} {count}"))))
}
