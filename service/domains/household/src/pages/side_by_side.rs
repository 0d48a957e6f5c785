//! The sample's four households at once, each as its own workspace has it.

use askama::Template;
use carryover_kernel::{Call, Refusal, Result, Timestamp, Tx};
use carryover_view::{Screen, Visit, parts};
use chrono::Days;

use super::Frame;
use crate::agenda::{self, Item, Listing};
use crate::results::NegotiationView;
use crate::rules::Peer;
use crate::sample;
use crate::store::{events, home, negotiations, peers};

struct Column {
    name: String,
    is_ours: bool,
    latest: Option<NegotiationView>,
    peers: Vec<Peer>,
    coming: Vec<Item>,
}

const MOST_COMING: usize = 50;

#[derive(Template)]
#[template(path = "side_by_side.html")]
struct SideBySide<'a> {
    frame: Frame<'a>,
    columns: Vec<Column>,
}

pub async fn show(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let frame = Frame::of(call, visit).await?;
    if !frame.is_sample() {
        return Err(Refusal::not_found("Household sample"));
    }
    let mut columns = vec![column(&mut call.tx, call.now).await?];
    for peer in peers::all(&mut call.tx).await? {
        if let Some(mut theirs) = sample::look_in(call, &peer).await? {
            columns.push(column(&mut theirs, call.now).await?);
        }
    }
    Screen::new("Side by side", &SideBySide { frame, columns })
}

async fn column(tx: &mut Tx, now: Timestamp) -> Result<Column> {
    let (household, zone) = (home::get(tx).await?, tx.zone().await?);
    let latest = match negotiations::most_pressing(tx, 1).await?.pop() {
        Some(latest) => Some(
            NegotiationView::of(&latest, &zone, false, String::new())
                .with_feed(tx, Vec::new())
                .await?,
        ),
        None => None,
    };
    let thursday = sample::next_thursday(zone.wall(now).date());
    let (from, to) = (zone.midnight(thursday), zone.midnight(thursday + Days::new(7)));
    let (diary, mut listings) =
        (events::diary(tx, Some(&household), &[]).await?, [Listing::new(from, to, MOST_COMING)]);
    agenda::fill(tx, diary, &mut listings, |_| true).await?;
    let [coming] = listings.map(Listing::into_items);
    Ok(Column {
        name: household.name,
        is_ours: household.sample_home.is_none(),
        latest,
        peers: peers::all(tx).await?,
        coming,
    })
}
