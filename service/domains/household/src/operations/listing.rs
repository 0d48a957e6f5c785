//! `list_calendar`.

use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::text::{counted, sample_label};
use carryover_kernel::{Call, Refusal, Reply, Result};
use chrono::{Days, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::typed::{self, Typed};
use crate::agenda::{self, Item, Position};
use crate::store::{events, home, negotiations};

const LONGEST_RANGE: Days = Days::new(732);
/// Series are expanded this much at a time, and only until the page is full.
const STRIDE: TimeDelta = TimeDelta::days(7);

#[derive(Deserialize, JsonSchema)]
pub struct Range {
    /// YYYY-MM-DD, in the household's time zone.
    from: Typed,
    /// The day after the last.
    to: Typed,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    events: Vec<Item>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

pub async fn list_calendar(
    call: &mut Call,
    Range { from, to, paging }: Range,
) -> Result<Reply<Listing>> {
    let (first, last) = (typed::date("from", &from)?, typed::date("to", &to)?);
    if last <= first || last > first + LONGEST_RANGE {
        return Err(Refusal::invalid(
            "to",
            "must be after from, since it is excluded, and within two years of it",
        ));
    }
    let (household, after) = (home::find(&mut call.tx).await?, paging.position::<Position>()?);
    let mut diary = events::diary(&mut call.tx, household.as_ref(), &[]).await?;
    let (from, to) = (diary.zone.midnight(first), diary.zone.midnight(last));
    let series = events::around(&mut call.tx, from, to).await?;
    diary.adults.extend(events::adults(&mut call.tx).await?);
    diary.bindings = negotiations::bindings(&mut call.tx, from, to).await?;
    diary.bindings.retain(|binding| binding.is_agreed);

    let (mut items, mut start) =
        (Vec::<Item>::new(), after.as_ref().map_or(from, |after| after.0.clamp(from, to)));
    while start < to && items.len() <= paging.limit() {
        let end = to.min(start + STRIDE);
        diary.entries =
            series.iter().flat_map(|event| event.entries(&diary.zone, start, end)).collect();
        let latest = items.last().map(Item::position).or(after.clone());
        let found = agenda::between(&diary, start, end).into_iter();
        items.extend(
            found.filter(|item| latest.as_ref().is_none_or(|latest| item.position() > *latest)),
        );
        start = end;
    }
    let (events, next_cursor) = paging.page(&(), items, Item::position);
    let label = sample_label(household.is_some_and(|household| household.sample));
    let summary = summarised(
        format!("Found {}{label}", counted(events.len(), "event")),
        next_cursor.as_ref(),
    );
    Ok(Reply::new(summary, Listing { events, next_cursor }))
}
