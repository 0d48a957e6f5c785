//! A permit's later life: who has it, its end, which frees its hours, and what came of the bid.

use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{Call, Refusal, Reply, Result, Revision, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, with};
use crate::change::Change;
use crate::notices;
use crate::results::PermitView;
use crate::rules::{BidOutcome, Deed, MOST_HOURS, Permit, PermitId, PermitStatus, SetAside};
use crate::store::{opportunities, permits};

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    permit_id: PermitId,
    expected_revision: Option<Revision>,
}

impl Which {
    async fn open(self, call: &mut Call) -> Result<(Change<'_>, Permit)> {
        let change = Change::begin(call).await?;
        let permit = permits::get(&mut change.call.tx, self.permit_id).await?;
        self.expected_revision.map_or(Ok(()), |revision| change.desk.expect(revision))?;
        Ok((change, permit))
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Changed {
    permit: PermitView,
}

#[derive(Deserialize, JsonSchema)]
pub struct Complete {
    #[serde(flatten)]
    which: Which,
    outcome: Option<BidOutcome>,
    #[schemars(range(min = 0, max = MOST_HOURS))]
    hours_spent: Option<u32>,
}

pub async fn complete(
    call: &mut Call,
    Complete { which, outcome, hours_spent }: Complete,
) -> Result<Reply<With<Changed>>> {
    let (mut change, permit) = which.open(call).await?;
    let ended = change.desk.end(permit.id, PermitStatus::Completed, None, change.call.now)?;
    // Or the tender would be recommended all over again.
    let mut opportunity = opportunities::get(&mut change.call.tx, permit.opportunity_id).await?;
    opportunity.set_aside = Some(SetAside::BidMade);
    opportunities::save(&mut change.call.tx, &opportunity, &change.desk.fit);
    let ended = Permit { outcome, hours_spent, ..ended };
    let result = in_words(&ended).map(|words| format!(": {words}")).unwrap_or_default();
    end(change, ended, ("Completed", result)).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Revoke {
    #[serde(flatten)]
    which: Which,
    reason: Text<500>,
}

pub async fn revoke(
    call: &mut Call,
    Revoke { which, reason }: Revoke,
) -> Result<Reply<With<Changed>>> {
    let (mut change, permit) = which.open(call).await?;
    let why = format!(": {}", quoted(&reason));
    let ended =
        change.desk.end(permit.id, PermitStatus::Revoked, Some(reason.into()), change.call.now)?;
    end(change, ended, ("Revoked", why)).await
}

async fn end(
    change: Change<'_>,
    ended: Permit,
    (how, more): (&str, String),
) -> Result<Reply<With<Changed>>> {
    permits::update(&mut change.call.tx, &ended).await?;
    notices::of_ending(change.call, &ended, &how.to_lowercase(), change.desk.sample);
    let (title, hours) = (change.desk.named(&ended.title), counted(ended.hours, "hour"));
    let summary = format!("{how} the permit for {title}, which frees {hours}{more}.");
    let changed = Changed { permit: PermitView::from(&ended) };
    Ok(with(changed, change.conclude(Deed::Ended, summary, Some(ended.digest)).await?))
}

pub async fn record_outcome(call: &mut Call, input: Complete) -> Result<Reply<With<Changed>>> {
    let (change, old) = input.which.open(call).await?;
    if old.status != PermitStatus::Completed {
        let message = "Only a completed permit has an outcome, so nothing was saved.";
        return Err(Refusal::conflict("permit_not_completed", message));
    }
    let new = Permit {
        outcome: input.outcome.or(old.outcome),
        hours_spent: input.hours_spent.or(old.hours_spent),
        ..old.clone()
    };
    let summary = format!(
        "Recorded the bid for {}: {}.",
        change.desk.named(&new.title),
        in_words(&new).unwrap_or_default()
    );
    amend(change, &old, new, summary).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Assign {
    #[serde(flatten)]
    which: Which,
    person: Text<100>,
}

pub async fn assign(
    call: &mut Call,
    Assign { which, person }: Assign,
) -> Result<Reply<With<Changed>>> {
    let (mut change, old) = which.open(call).await?;
    change.desk.active(old.id)?;
    let summary =
        format!("{} is writing the bid for {}.", quoted(&person), change.desk.named(&old.title));
    let new = Permit { person: Some(person.into()), ..old.clone() };
    change
        .desk
        .permits
        .iter_mut()
        .filter(|each| each.id == new.id)
        .for_each(|each| each.clone_from(&new));
    if new != old {
        notices::of_assigning(change.call, &new, change.desk.sample);
    }
    amend(change, &old, new, summary).await
}

async fn amend(
    change: Change<'_>,
    old: &Permit,
    new: Permit,
    summary: String,
) -> Result<Reply<With<Changed>>> {
    permits::update(&mut change.call.tx, &new).await?;
    Ok(with(Changed { permit: PermitView::from(&new) }, change.edited(new != *old, summary).await?))
}

fn in_words(permit: &Permit) -> Option<String> {
    let spent = permit.hours_spent.map(|hours| format!("{} spent", counted(hours, "hour")));
    let parts = permit.outcome.map(|outcome| outcome.word().to_owned()).into_iter().chain(spent);
    Some(listed(parts)).filter(|words| !words.is_empty())
}
