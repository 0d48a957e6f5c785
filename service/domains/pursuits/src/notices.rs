//! Keeping the team's notices true, and the deadlines that it has coming up.

use carryover_kernel::notices::{self, Notice, NoticeKind};
use carryover_kernel::{Call, Result, Timestamp, Tx};
use carryover_view::{Item, Upcoming};
use chrono::TimeDelta;

use super::change::DESK;
use super::results::path_of;
use super::rules::notices::{Bid, KINDS, in_words};
use super::rules::{self, Desk, Permit, ProposalId};
use super::store::{desk, opportunities, proposals};

pub static VOIDED: NoticeKind = NoticeKind { domain: "pursuits", name: "approval_voided" };
static ENDED: NoticeKind = NoticeKind { domain: "pursuits", name: "permit_ended" };

const REMINDERS: [TimeDelta; 2] = [TimeDelta::days(3), TimeDelta::days(1)];

/// After any change, with the workspace's lock held.
pub async fn review(tx: &mut Tx, now: Timestamp) -> Result<()> {
    let desk = desk::load(tx).await?;
    let bids = bids(tx, &desk).await?;
    let standing = rules::notices::notices(&desk, &bids, &tx.zone().await?, now);
    notices::reconcile(tx, &KINDS, standing, now).await
}

async fn bids(tx: &mut Tx, desk: &Desk) -> Result<Vec<Bid>> {
    let mut bids = Vec::new();
    for permit in desk.permits.iter().cloned() {
        if let Some(opportunity) = opportunities::find(tx, permit.opportunity_id).await? {
            let approved_deadline =
                proposals::get(tx, permit.proposal_id).await?.terms.tender.deadline;
            bids.push(Bid { permit, opportunity, approved_deadline });
        }
    }
    Ok(bids)
}

/// For an approval that was given and not used yet.
pub fn of_voiding(call: &mut Call, (id, title): (ProposalId, &str), sample: bool) {
    let text = format!(
        "Its approval no longer stands, after a change by {}. It must be shortlisted and approved again.",
        call.caller.name
    );
    let notice = VOIDED.about(DESK, title, sample, path_of(id));
    let notice = notice.saying("Approval void", "An approval of a bid no longer stands", text);
    Notice { cause: id.to_string(), is_deliberate: true, ..notice }.raise(&mut call.tx, call.now);
}

/// For whoever else may be writing that bid. `how` is as in "revoked".
pub fn of_ending(call: &mut Call, permit: &Permit, how: &str, sample: bool) {
    let text = format!("{} {how} its permit, so it holds no hours now.", call.caller.name);
    let notice = ENDED.about(permit.id, &permit.title, sample, permit.path());
    let notice = notice.saying("Permit ended", "The permit for a bid has ended", text);
    Notice { is_deliberate: true, ..notice }.raise(&mut call.tx, call.now);
}

/// Of the bids that have a permit or are proposed.
pub async fn coming_up(tx: &mut Tx, from: Timestamp, to: Timestamp) -> Result<Vec<Upcoming>> {
    let desk = desk::load(tx).await?;
    let proposed =
        desk.open_proposal(from).map(|it| (it.terms.opportunity_id, path_of(it.terms.proposal_id)));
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
