//! Pursuits' open work: the one open proposal, and the active permits.

use carryover_kernel::text::counted;
use carryover_kernel::{Call, Fields, Result, Timestamp, Tx, history};
use carryover_view::{
    FollowUps, Holding, Inbox, Item, Overview, Pitch, ToolCall, UnderWay, Waiting,
};
use serde_json::json;

use super::change::DESK;
use super::notices;
use super::results::path_of;
use super::rules::{Desk, Permit, Proposal};
use super::store::desk;
use super::voice::{self, is_approved, issuing};

pub const OVERVIEW: Overview = Overview {
    pitch: Pitch {
        heading: "When there are more tenders than hours",
        text: "See which one to bid for. Hours move only when you approve one exact decision.",
        sample: "Try a fictional bid decision",
        waits: Some("a bid to approve"),
        first_steps: None,
    },
    holdings: &[
        Holding {
            noun: "tender",
            count: "SELECT count(*) FROM pursuit_opportunities WHERE workspace_id = $1",
        },
        Holding {
            noun: "permit",
            count: "SELECT count(*) FROM pursuit_permits WHERE workspace_id = $1",
        },
    ],
    inbox: Some(Inbox {
        count: desk::COUNT_PROPOSED,
        lapses: true,
        read: |tx, now, _| Box::pin(waiting(tx, now)),
    }),
    under_way: |call, rows| Box::pin(under_way(call, rows)),
    coming_up: Some(|tx, from, to| Box::pin(notices::coming_up(tx, from, to))),
    review_notices: Some(|tx, now| Box::pin(notices::review(tx, now))),
    subjects: "SELECT id, 'Bid decisions' AS title, '/pursuits/ledger' AS path, sample
               FROM pursuit_desks, unnest($2::uuid[]) AS id
               WHERE workspace_id = $1 AND id = '00000000-0000-8000-8000-707572737569'",
    phrases: voice::PHRASES,
    understand: |call, line| Box::pin(voice::understand(call, line)),
    follow_ups: Some(FollowUps { script: "console.js", fields: Fields::new }),
};

pub async fn waiting(tx: &mut Tx, now: Timestamp) -> Result<Vec<Waiting>> {
    let desk = desk::load(tx).await?;
    let Some(proposal) = desk.open_proposal(now).filter(|each| !is_approved(&desk, each, now))
    else {
        return Ok(Vec::new());
    };
    let (terms, lapsed) = (&proposal.terms, proposal.approval.as_ref().map(|old| old.lapses_at()));
    let latest = history::latest(tx, DESK, 1).await?.pop();
    let item = Item {
        state: "Needs approval".into(),
        next_step: format!(
            "Approve or reject {} for this bid, on its page.",
            counted(terms.hours, "hour")
        ),
        expires_at: terms.eligible_until,
        ..Item::new(
            &terms.tender.title,
            desk.sample,
            path_of(terms.proposal_id),
            latest.map_or(now, |entry| entry.at),
        )
    };
    let key = format!("{} {lapsed:?}", terms.proposal_id);
    let caused_at = lapsed.is_none().then_some(item.touched_at);
    Ok(vec![Waiting { key, line: "A bid waits for your approval", caused_at, item }])
}

async fn under_way(call: &mut Call, rows: i64) -> Result<UnderWay> {
    let (desk, now) = (desk::load(&mut call.tx).await?, call.now);
    let approved = desk.open_proposal(now).filter(|each| is_approved(&desk, each, now));
    let permits = desk.permits.iter().rev().map(|permit| permitted(&desk, permit));
    let mut items: Vec<_> =
        approved.and_then(|each| unissued(&desk, each)).into_iter().chain(permits).collect();
    let total = items.len();
    items.truncate(rows.try_into().unwrap_or_default());
    Ok(UnderWay { items, total })
}

fn unissued(desk: &Desk, proposal: &Proposal) -> Option<Item> {
    let (terms, approval) = (&proposal.terms, proposal.approval.as_ref()?);
    Some(Item {
        state: "Approved".into(),
        next_step: format!("Issue the permit, which commits {}.", counted(terms.hours, "hour")),
        call: Some(issuing(proposal)),
        expires_at: terms.eligible_until.into_iter().chain([approval.lapses_at()]).min(),
        ..Item::new(&terms.tender.title, desk.sample, path_of(terms.proposal_id), approval.given_at)
    })
}

fn permitted(desk: &Desk, permit: &Permit) -> Item {
    Item {
        state: "Active permit".into(),
        next_step: format!(
            "Write the bid in its {}, then complete the permit.",
            counted(permit.hours, "hour")
        ),
        call: Some(ToolCall::read(
            "retest_pursuit_permit",
            json!({ "receipt_id": permit.receipt_id }),
        )),
        ..Item::new(&permit.title, desk.sample, permit.path(), permit.issued_at)
    }
}
