//! Household's open work: proposals that wait for this family, and requests that wait for others.

use carryover_kernel::{Call, Result, Timestamp, Tx, Zone, schema};
use carryover_view::{
    Count, FollowUps, Holding, Item, Listing, Overview, Pitch, ToolCall, Waiting,
};
use serde_json::json;

use super::results::{NegotiationView, deal_in_words, path_of};
use super::rules::{Negotiation, Side};
use super::store::{home, negotiations};
use super::{notices, voice};

pub const OVERVIEW: Overview = Overview {
    pitch: Pitch {
        heading: "When you can't do the school run",
        text: "Ask the families you trust, and get one proposal. Nobody sees your calendar.",
        sample: "Try four fictional families",
        waits: Some("a family's proposal"),
        first_steps: None,
    },
    holdings: &[
        Holding {
            noun: "event",
            count: "SELECT count(*) FROM household_events WHERE workspace_id = $1",
        },
        Holding {
            noun: "trusted household",
            count: "SELECT count(*) FROM household_peers WHERE workspace_id = $1",
        },
        Holding {
            noun: "cover request",
            count: "SELECT count(*) FROM household_negotiations WHERE workspace_id = $1",
        },
    ],
    inbox: Some(Listing {
        count: Count::Rough(negotiations::COUNT_NEEDING_US),
        read: |tx, now, _| Box::pin(waiting(tx, now)),
    }),
    under_way: Listing {
        count: Count::Exact(negotiations::COUNT_LIVE),
        read: |call, rows| Box::pin(under_way(call, rows)),
    },
    coming_up: Some(Listing {
        count: Count::Rough(negotiations::COUNT_BOOKED),
        read: |tx, from, to| Box::pin(notices::coming_up(tx, from, to)),
    }),
    review_notices: Some(|tx, now| Box::pin(notices::review(tx, now))),
    subjects: "SELECT n.id, 'Cover: ' || (n.state #>> '{ask,task}') AS title, '/household/requests/' || n.id AS path, h.sample
               FROM household_negotiations n JOIN households h ON h.workspace_id = n.workspace_id
               WHERE n.workspace_id = $1 AND n.id = ANY ($2)",
    searched: crate::store::SEARCHED,
    phrases: voice::PHRASES,
    understand: |call, said| Box::pin(voice::understand(call, said.line)),
    follow_ups: Some(FollowUps { script: "console.js", fields: schema::of_output::<voice::FollowUp> }),
};

async fn waiting(tx: &mut Tx, now: Timestamp) -> Result<Vec<Waiting>> {
    let found = negotiations::needing_us(tx, now).await?;
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let (zone, sample) = (tx.zone().await?, home::get(tx).await?.sample);
    let waiting = |(touched_at, negotiation): &(Timestamp, sqlx::types::Json<Negotiation>)| {
        if negotiation.must_contact_family {
            return Some(Waiting {
                key: format!("{} untold", negotiation.id),
                line: "A family has not been told of a cancellation",
                caused_at: None,
                item: item(negotiation, &zone, sample, *touched_at),
            });
        }
        let expires_at = Some(negotiation.lapses_at()?).filter(|at| *at > now)?;
        Some(Waiting {
            key: negotiation.proposal.as_ref()?.id.to_string(),
            line: match negotiation.side {
                Side::Asking if negotiation.guest.is_some() => {
                    "A guest has said yes, and waits for you to confirm"
                }
                Side::Asking => "A family's calendar is free, and a proposal waits for your answer",
                Side::Helping => "A family has asked for your help",
            },
            caused_at: Some(*touched_at),
            item: Item {
                state: "Proposal".into(),
                next_step: format!("Say yes or no: {}.", deal_in_words(negotiation, &zone)),
                expires_at: Some(expires_at),
                ..item(negotiation, &zone, sample, *touched_at)
            },
        })
    };
    Ok(found.iter().filter_map(waiting).collect())
}

async fn under_way(call: &mut Call, rows: i64) -> Result<Vec<Item>> {
    let live = negotiations::live(&mut call.tx, call.now, rows).await?;
    let (zone, sample) = (call.zone(), home::get(&mut call.tx).await?.sample);
    Ok(live.iter().map(|(at, each)| item(each, &zone, sample, *at)).collect())
}

fn item(negotiation: &Negotiation, zone: &Zone, sample: bool, touched_at: Timestamp) -> Item {
    let view = NegotiationView::of(negotiation, zone, false, path_of(negotiation.id));
    Item {
        state: view.state().into(),
        next_step: view.sentence.clone(),
        call: Some(ToolCall::read(
            "negotiation_status",
            json!({ "negotiation_id": negotiation.id }),
        )),
        ..Item::new(view.heading(), sample, view.url, touched_at)
    }
}
