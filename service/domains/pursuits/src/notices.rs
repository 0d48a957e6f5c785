//! Keeping the team's notices true, and the deadlines that it has coming up.

use carryover_kernel::notices::{self, Notice, NoticeKind};
use carryover_kernel::{Call, Result, Timestamp, Tx};
use carryover_view::{Item, Upcoming};
use chrono::TimeDelta;

use super::change::DESK;
use super::rules::notices::{Bid, KINDS, in_words};
use super::rules::{self, Desk, Permit, Proposal};
use super::store::{desk, opportunities, proposals};

static VOIDED: NoticeKind = NoticeKind { domain: "pursuits", name: "approval_voided" };
static ASSIGNED: NoticeKind = NoticeKind { domain: "pursuits", name: "permit_assigned" };
static ENDED: NoticeKind = NoticeKind { domain: "pursuits", name: "permit_ended" };

const REMINDERS: [TimeDelta; 2] = [TimeDelta::days(3), TimeDelta::days(1)];

/// After any change, with the workspace's lock held.
pub async fn review(tx: &mut Tx, now: Timestamp) -> Result<()> {
    let desk = desk::load(tx).await?;
    let bids = bids(tx, &desk).await?;
    let standing = rules::notices::notices(&desk, &bids, &tx.zone().await?, now);
    notices::reconcile(tx, &KINDS, standing, now).await
}

pub async fn bids(tx: &mut Tx, desk: &Desk) -> Result<Vec<Bid>> {
    if desk.permits.is_empty() {
        return Ok(Vec::new());
    }
    let today =
        opportunities::some(tx, desk.permits.iter().map(|permit| permit.opportunity_id).collect())
            .await?;
    let approved = proposals::tenders_as_approved(
        tx,
        desk.permits.iter().map(|permit| permit.proposal_id).collect(),
    )
    .await?;
    let bid = |permit: &Permit| {
        let opportunity = today.iter().find(|each| each.id == permit.opportunity_id)?.clone();
        Some(Bid {
            permit: permit.clone(),
            opportunity,
            approved: approved.get(&permit.proposal_id)?.clone(),
        })
    };
    Ok(desk.permits.iter().filter_map(bid).collect())
}

/// For an approval that was given and not used yet. `by` made the change, and with no reason, took it back.
pub fn of_voiding(
    tx: &mut Tx,
    proposal: &Proposal,
    (by, reason): (&str, Option<&str>),
    sample: bool,
    now: Timestamp,
) {
    let (terms, reason) = (&proposal.terms, reason.unwrap_or("The proposal was rejected."));
    let text = format!(
        "Its approval no longer stands, after a change by {by}. {reason} It must be shortlisted and approved again."
    );
    let notice = VOIDED.about(terms.opportunity_id, &terms.tender.title, sample, proposal.path());
    let notice = notice.saying("Approval void", "An approval of a bid no longer stands", text);
    Notice { cause: proposal.id().to_string(), is_deliberate: true, ..notice }.raise(tx, now);
}

pub fn of_approving(tx: &mut Tx, proposal: &Proposal) {
    VOIDED.mend(tx, proposal.terms.opportunity_id);
    // Where earlier releases filed it.
    VOIDED.mend(tx, DESK);
}

/// For whoever else may be writing that bid. `how` is as in "revoked".
pub fn of_ending(call: &mut Call, permit: &Permit, how: &str, sample: bool) {
    let text = format!("{} {how} its permit, so it holds no hours now.", call.caller.name);
    let notice = ENDED.about(permit.id, &permit.title, sample, permit.path());
    let notice = notice.saying("Permit ended", "The permit for a bid has ended", text);
    Notice { is_deliberate: true, ..notice }.raise(&mut call.tx, call.now);
    ASSIGNED.mend(&mut call.tx, permit.id);
}

/// For whoever has the bid now, and whoever had it.
pub fn of_assigning(call: &mut Call, permit: &Permit, sample: bool) {
    let person = permit.person.clone().unwrap_or_default();
    let text = format!("{} gave this bid to {person}.", call.caller.name);
    let notice = ASSIGNED.about(permit.id, &permit.title, sample, permit.path());
    let notice = notice.saying("Handed over", "A bid has gone to another person", text);
    Notice { cause: person, is_deliberate: true, is_mild: true, ..notice }
        .raise(&mut call.tx, call.now);
}

/// Of the bids that have a permit or are proposed.
pub async fn coming_up(tx: &mut Tx, from: Timestamp, to: Timestamp) -> Result<Vec<Upcoming>> {
    let desk = desk::load(tx).await?;
    let proposed = desk.open_proposals(from).map(|it| (it.terms.opportunity_id, it.path()));
    let permitted = desk.permits.iter().map(|permit| (permit.opportunity_id, permit.path()));
    // A tender has both while its permit is being superseded.
    let proposed =
        proposed.filter(|(id, _)| desk.permits.iter().all(|it| it.opportunity_id != *id));
    let mut upcoming = Vec::new();
    for (id, path) in permitted.chain(proposed).collect::<Vec<_>>() {
        let Some(tender) = opportunities::find(tx, id).await?.map(|found| found.tender) else {
            continue;
        };
        let is_open = tender.status != rules::Status::Closed;
        let Some(at) = tender.deadline.filter(|at| is_open && from < *at && *at <= to) else {
            continue;
        };
        let next_step = format!("The bid is due on {}.", in_words(Some(at), &tx.zone().await?));
        upcoming.push(Upcoming {
            key: id.to_string(),
            at,
            reminders: REMINDERS.map(|before| at - before).into(),
            line: "A bid is due",
            item: Item {
                state: "Deadline".into(),
                next_step,
                ..Item::new(tender.title, desk.sample, path, at)
            },
        });
    }
    Ok(upcoming)
}
