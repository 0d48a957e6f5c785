//! Briefings' open work: drafts that wait for a yes, and briefings that have none yet.

use carryover_kernel::text::counted;
use carryover_kernel::{Call, Result, Tx, schema};
use carryover_view::{Count, FollowUps, Holding, Item, Listing, Overview, Pitch, Waiting};

use super::rules::Briefing;
use super::store::briefings::{self, Drafted};
use super::voice::{self, reading};

pub const OVERVIEW: Overview = Overview {
    pitch: Pitch {
        heading: "When the notes keep changing",
        text: "Turn them into one document that cites each fact. Any assistant can finish it; you confirm it.",
        sample: "Try a fictional briefing",
        waits: Some("a draft to review"),
        first_steps: None,
    },
    holdings: &[
        Holding {
            noun: "briefing",
            count: "SELECT count(*) FROM briefings WHERE workspace_id = $1",
        },
        Holding {
            noun: "source",
            count: "SELECT count(*) FROM briefing_sources WHERE workspace_id = $1",
        },
    ],
    inbox: Some(Listing {
        count: Count::Exact(briefings::COUNT_DRAFTED),
        read: |tx, _, rows| Box::pin(waiting(tx, rows)),
    }),
    under_way: Listing {
        count: Count::Exact(briefings::COUNT_UNDRAFTED),
        read: |call, rows| Box::pin(under_way(call, rows)),
    },
    coming_up: None,
    review_notices: None,
    subjects: "SELECT id, title, '/briefings/' || id AS path, sample FROM briefings
               WHERE workspace_id = $1 AND id = ANY ($2)",
    searched: crate::store::SEARCHED,
    phrases: voice::PHRASES,
    understand: |call, said| Box::pin(voice::understand(call, said.line)),
    follow_ups: Some(FollowUps {
        script: "console.js",
        fields: schema::of_output::<voice::FollowUp>,
    }),
};

async fn waiting(tx: &mut Tx, rows: i64) -> Result<Vec<Waiting>> {
    let waiting = |Drafted { id, title, sample, digest, touched_at }| Waiting {
        key: format!("{id} {digest}"),
        line: "A briefing's draft is ready for you to review",
        caused_at: Some(touched_at),
        item: Item {
            state: "Needs review".into(),
            next_step: "Review the draft, and confirm it.".into(),
            call: Some(reading(id)),
            ..Item::new(title, sample, format!("/briefings/{id}/review"), touched_at)
        },
    };
    Ok(briefings::drafted(tx, rows).await?.into_iter().map(waiting).collect())
}

async fn under_way(call: &mut Call, rows: i64) -> Result<Vec<Item>> {
    Ok(briefings::undrafted(&mut call.tx, rows).await?.iter().map(item).collect())
}

fn item(briefing: &Briefing) -> Item {
    let (sources, unchecked) = (briefing.work.items.len(), briefing.unchecked().count());
    Item {
        state: "Under way".into(),
        next_step: match (unchecked, briefing.problems().count()) {
            (_, 0) if briefing.work.is_written => "Bring its statements up to date.".into(),
            (0, 0) => "Write the draft.".into(),
            (0, problems) => format!("Put {} right in its sources.", counted(problems, "problem")),
            _ => format!("Check {}, then write the draft.", counted(unchecked, "source")),
        },
        call: Some(reading(briefing.id)),
        progress: Some((sources - unchecked, sources)),
        ..Item::new(&briefing.title, briefing.sample, briefing.path(), briefing.touched_at)
    }
}
