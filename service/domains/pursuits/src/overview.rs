//! Pursuits' open work: proposals, triages and the active permits.

use carryover_kernel::text::counted;
use carryover_kernel::{Call, Fields, Result, Timestamp, Tx, history};
use carryover_view::{
    Count, FollowUps, Holding, Item, Listing, Overview, Pitch, ToolCall, Waiting,
};
use serde_json::json;

use super::change::DESK;
use super::notices;
use super::rules::notices::{Bid, in_words};
use super::rules::{Desk, Judge, Proposal, Triage};
use super::store::triages::{self, Awaiting};
use super::store::{desk, opportunities};
use super::voice::{self, issuing};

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
    inbox: Some(Listing {
        count: Count::Rough(desk::COUNT_PROPOSED),
        read: |tx, now, _| Box::pin(waiting(tx, now)),
    }),
    under_way: Listing {
        count: Count::Rough(desk::COUNT_IN_USE),
        read: |call, _| Box::pin(under_way(call)),
    },
    coming_up: Some(Listing {
        count: Count::Rough(desk::COUNT_IN_USE),
        read: |tx, from, to| Box::pin(notices::coming_up(tx, from, to)),
    }),
    review_notices: Some(|tx, now| Box::pin(notices::review(tx, now))),
    subjects: "SELECT id, 'Bid decisions' AS title, '/pursuits/ledger' AS path, sample
               FROM pursuit_desks, unnest($2::uuid[]) AS id
               WHERE workspace_id = $1 AND id = '00000000-0000-8000-8000-707572737569'",
    searched: crate::store::SEARCHED,
    phrases: voice::PHRASES,
    understand: |call, said| Box::pin(voice::understand(call, said.line)),
    follow_ups: Some(FollowUps { script: "console.js", fields: Fields::new }),
};

async fn waiting(tx: &mut Tx, now: Timestamp) -> Result<Vec<Waiting>> {
    let desk = desk::load(tx).await?;
    let triage = |Awaiting { id, proposed_by, proposed_at, count }| {
        let title = format!("Triage of {}", counted(count, "tender"));
        let item = Item {
            state: "Needs approval".into(),
            next_step: format!("Approve or correct the verdicts of {proposed_by}, on its page."),
            ..Item::new(title, desk.sample, Triage::path_of(id), proposed_at)
        };
        Waiting {
            key: id.to_string(),
            line: "A triage of tenders waits for your approval",
            caused_at: Some(proposed_at),
            item,
        }
    };
    let mut waiting = proposals_waiting(tx, &desk, now).await?;
    waiting.extend(triages::awaiting(tx).await?.into_iter().map(triage));
    Ok(waiting)
}

pub async fn proposals_waiting(tx: &mut Tx, desk: &Desk, now: Timestamp) -> Result<Vec<Waiting>> {
    let unapproved: Vec<_> =
        desk.open_proposals(now).filter(|each| !desk.is_approved(each, now)).collect();
    if unapproved.is_empty() {
        return Ok(Vec::new());
    }
    let touched_at = last_touched(tx, now).await?;
    let waiting = |proposal: &Proposal| {
        let (terms, lapsed) =
            (&proposal.terms, proposal.approval.as_ref().map(|old| old.lapses_at()));
        // Other changes may have come since, and must not pass for its cause.
        let made_at = proposal.footing.as_ref().map_or(touched_at, |footing| footing.made_at);
        let item = Item {
            state: "Needs approval".into(),
            next_step: format!(
                "Approve or reject {} for this bid, on its page.",
                counted(terms.hours, "hour")
            ),
            expires_at: terms.eligible_until,
            ..Item::new(&terms.tender.title, desk.sample, proposal.path(), made_at)
        };
        let key = format!("{} {lapsed:?}", terms.proposal_id);
        Waiting {
            key,
            line: "A bid waits for your approval",
            caused_at: lapsed.is_none().then_some(made_at),
            item,
        }
    };
    Ok(unapproved.into_iter().map(waiting).collect())
}

async fn under_way(call: &mut Call) -> Result<Vec<Item>> {
    let (desk, now) = (desk::load(&mut call.tx).await?, call.now);
    let judge = Judge::new(&desk, call.zone(), now);
    let approved = desk.open_proposals(now).filter(|each| desk.is_approved(each, now));
    let bids = notices::bids(&mut call.tx, &desk).await?;
    let permits = bids.iter().rev().map(|bid| permitted(&desk, bid, &judge));
    let mut items: Vec<_> =
        approved.filter_map(|each| unissued(&desk, each)).chain(permits).collect();
    items.extend(untriaged(call, &desk).await?);
    items.sort_by_key(|item| !item.is_bad_news);
    Ok(items)
}

/// What a feed has brought is work that nobody has seen arrive.
async fn untriaged(call: &mut Call, desk: &Desk) -> Result<Option<Item>> {
    if desk.following.feeds.is_empty() {
        return Ok(None);
    }
    let count = opportunities::count_unassessed(&mut call.tx, call.now).await?;
    if count == 0 {
        return Ok(None);
    }
    let touched_at = last_touched(&mut call.tx, call.now).await?;
    let title = format!("{} to triage", counted(count, "tender"));
    Ok(Some(Item {
        state: "Unassessed".into(),
        next_step: "Read them, and decide which are worth assessing.".into(),
        call: Some(ToolCall::read("search_opportunities", json!({ "state": "unassessed" }))),
        ..Item::new(title, desk.sample, "/pursuits/triage".into(), touched_at)
    }))
}

async fn last_touched(tx: &mut Tx, now: Timestamp) -> Result<Timestamp> {
    Ok(history::latest(tx, DESK, 1).await?.pop().map_or(now, |entry| entry.at))
}

fn unissued(desk: &Desk, proposal: &Proposal) -> Option<Item> {
    let (terms, approval) = (&proposal.terms, proposal.approval.as_ref()?);
    let next_step = match desk.check_room(terms) {
        Ok(()) => format!(
            "The owner has approved it. Issue the permit, which commits {}.",
            counted(terms.hours, "hour")
        ),
        Err(_) => {
            "The owner has approved it, but its slot has no room until another permit ends.".into()
        }
    };
    Some(Item {
        state: "Approved".into(),
        next_step,
        call: Some(issuing(proposal)),
        expires_at: terms.eligible_until.into_iter().chain([approval.lapses_at()]).min(),
        ..Item::new(&terms.tender.title, desk.sample, proposal.path(), approval.given_at)
    })
}

fn permitted(desk: &Desk, bid: &Bid, judge: &Judge) -> Item {
    let (permit, warning) = (&bid.permit, bid.warning(judge));
    let who =
        permit.person.as_ref().map_or("Write".into(), |person| format!("{person} is to write"));
    let due = permit.deadline.map(|_| format!(", by {}", in_words(permit.deadline, &judge.zone)));
    let writing = format!(
        "{who} the bid in {}{}. Once it is sent, an owner completes the permit on its page.",
        counted(permit.hours, "hour"),
        due.unwrap_or_default()
    );
    Item {
        is_bad_news: warning.is_some(),
        state: warning.as_ref().map_or("Active permit", |warning| warning.state).into(),
        next_step: warning.map_or(writing, |warning| warning.text),
        call: Some(ToolCall::read(
            "retest_pursuit_permit",
            json!({ "receipt_id": permit.receipt_id }),
        )),
        ..Item::new(&permit.title, desk.sample, permit.path(), permit.issued_at)
    }
}
