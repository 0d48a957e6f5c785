//! `list_calendar`.

use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::text::{counted, sample_label};
use carryover_kernel::{Call, Refusal, Reply, Result};
use chrono::Days;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::typed::{self, Typed};
use crate::agenda::{self, Item, Listing, Position};
use crate::store::{events, home};

const LONGEST_RANGE: Days = Days::new(732);

#[derive(Deserialize, JsonSchema)]
pub struct Range {
    /// YYYY-MM-DD, in the household's time zone.
    from: Typed,
    /// The day after the last.
    to: Typed,
    /// Also lists the occurrences that have been skipped.
    include_skipped: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct Listed {
    events: Vec<Item>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

pub async fn list_calendar(
    call: &mut Call,
    Range { from, to, include_skipped, paging }: Range,
) -> Result<Reply<Listed>> {
    let (first, last) = (typed::date("from", &from)?, typed::date("to", &to)?);
    if last <= first || last > first + LONGEST_RANGE {
        return Err(Refusal::invalid(
            "to",
            "must be after from, since it is excluded, and within two years of it",
        ));
    }
    let (household, after) = (home::find(&mut call.tx).await?, paging.position::<Position>()?);
    let diary = events::diary(&mut call.tx, household.as_ref(), &[]).await?;
    let (from, to) = (diary.zone.midnight(first), diary.zone.midnight(last));
    let listing = Listing::new(from, to, paging.limit() + 1).after(after);
    let mut listings = [listing.showing_skipped(include_skipped.unwrap_or_default())];
    agenda::fill(&mut call.tx, diary, &mut listings, |booking| booking.is_agreed).await?;
    let [items] = listings.map(Listing::into_items);
    let (events, next_cursor) = paging.page(&(), items, Item::position);
    let label = sample_label(household.is_some_and(|household| household.sample));
    let summary = summarised(
        format!("Found {}{label}", counted(events.len(), "event")),
        next_cursor.as_ref(),
    );
    Ok(Reply::new(summary, Listed { events, next_cursor }))
}
