//! The first few items in a stretch of the calendar. However many events there are, and however
//! often they repeat, no more than those few are worked out or held.

use std::collections::{BTreeMap, HashSet};

use carryover_kernel::{Result, Timestamp, Tx};

use super::{Item, Position};
use crate::rules::{Booking, Diary, Entry, Window};
use crate::store::events::{self, Event};
use crate::store::negotiations;

pub struct Listing {
    window: Window,
    most: usize,
    after: Option<Position>,
    is_wanted: fn(&Item) -> bool,
    shows_skipped: bool,
    items: BTreeMap<Position, Item>,
}

impl Listing {
    pub fn new(from: Timestamp, to: Timestamp, most: usize) -> Self {
        let window = Window::new(from, to);
        Self {
            window,
            most,
            after: None,
            is_wanted: |_| true,
            shows_skipped: false,
            items: BTreeMap::new(),
        }
    }

    pub fn after(self, after: Option<Position>) -> Self {
        Self { after, ..self }
    }

    pub fn only(self, is_wanted: fn(&Item) -> bool) -> Self {
        Self { is_wanted, ..self }
    }

    pub fn showing_skipped(self, shows_skipped: bool) -> Self {
        Self { shows_skipped, ..self }
    }

    /// In order.
    pub fn into_items(self) -> Vec<Item> {
        self.items.into_values().collect()
    }

    fn take_event(&mut self, event: &Event, diary: &Diary) {
        let Window { from, to, .. } = self.window;
        for occurrence in event.series.occurrences_since(&diary.zone, self.since(), from, to) {
            if self.is_full_before(occurrence.start, event.id.uuid()) {
                break;
            }
            if !event.skips(&occurrence, &diary.zone) {
                self.take(Item::of(&event.entry(occurrence), diary));
            } else if self.shows_skipped {
                // Any cover that it had is listed by itself, as adrift.
                let item = Item::of(&event.entry(occurrence), diary);
                self.take(Item {
                    skipped: true,
                    covered_by: None,
                    negotiation_id: None,
                    is_held: false,
                    ..item
                });
            }
        }
    }

    fn take(&mut self, item: Item) {
        let position = item.position();
        if self.after.as_ref().is_none_or(|after| position > *after) && (self.is_wanted)(&item) {
            self.items.insert(position, item);
            if self.items.len() > self.most {
                self.items.pop_last();
            }
        }
    }

    fn may_list(&self, Booking { slot, negotiation_id, .. }: &Booking) -> bool {
        slot.overlaps(self.window.from, self.window.to)
            && slot.when >= self.since()
            && !self.is_full_before(slot.when, negotiation_id.uuid())
    }

    fn since(&self) -> Timestamp {
        self.after.as_ref().map_or(Timestamp::MIN_UTC, |after| after.0)
    }

    fn is_full_before(&self, start: Timestamp, id: uuid::Uuid) -> bool {
        let last = self.items.last_key_value().filter(|_| self.items.len() >= self.most);
        last.is_some_and(|(last, _)| (last.0, last.1) < (start, id))
    }
}

/// Fills them all in one pass over the events, with the cover that `is_shown` lets through.
/// `diary` is one for no window.
pub async fn fill(
    tx: &mut Tx,
    mut diary: Diary,
    listings: &mut [Listing],
    is_shown: fn(&Booking) -> bool,
) -> Result<()> {
    let windows: Vec<_> = listings.iter().map(|listing| listing.window).collect();
    let Some((from, to)) = Window::around(&windows) else { return Ok(()) };
    diary.bookings = negotiations::bookings(tx, from, to).await?;
    diary.bookings.retain(is_shown);
    let take = |event| listings.iter_mut().for_each(|listing| listing.take_event(&event, &diary));
    events::for_each_around(tx, (from, to), take).await?;

    diary.bookings.retain(|booking| listings.iter().any(|listing| listing.may_list(booking)));
    read_beside_cover(tx, &mut diary).await?;
    for booking in &diary.bookings {
        let Some(item) = cover(booking, &diary) else { continue };
        let wanting = listings.iter_mut().filter(|listing| listing.may_list(booking));
        wanting.for_each(|listing| listing.take(item.clone()));
    }
    Ok(())
}

/// Enough entries to tell whether each run still has its event, or someone free to take it.
async fn read_beside_cover(tx: &mut Tx, diary: &mut Diary) -> Result<()> {
    let windows: Vec<_> = diary.bookings.iter().map(|booking| Window::of(&booking.slot)).collect();
    let Some(around) = Window::around(&windows) else { return Ok(()) };
    diary.adults.extend(events::adults(tx).await?);
    let (Diary { entries, bookings, zone, activities, .. }, mut busy) = (diary, HashSet::new());
    let take = |event: Event| {
        for window in &windows {
            let matters = |entry: &Entry| {
                let keeps_busy = entry.occurrence.is_busy && entry.occurrence.end > window.from;
                entry.can_take_extra
                    || keeps_busy
                        && busy.insert((
                            *window,
                            entry.adult.clone(),
                            activities
                                .label(entry.task_label.as_deref(), &entry.occurrence.title)
                                .to_string(),
                        ))
                    || bookings.iter().any(|booking| booking.covers(entry))
            };
            entries.extend(event.entries_for(zone, window).into_iter().filter(matters));
        }
    };
    events::for_each_around(tx, around, take).await
}

/// `None` if it is shown on an event of ours.
fn cover(booking: &Booking, diary: &Diary) -> Option<Item> {
    let (family, item) = (Some(booking.family.clone()), Item::of_cover(booking, diary));
    if booking.is_ours_to_take() {
        let has_filled_up = !diary.adults_for(&booking.slot).suits(booking);
        let warning = has_filled_up.then_some("Your calendar has since filled up at this time.");
        return Some(Item { covering_for: family, warning, ..item });
    }
    // The other family still expects to go, whatever has become of our event.
    let is_adrift = !diary.entries.iter().any(|entry| booking.covers(entry));
    is_adrift.then(|| Item {
        covered_by: family,
        warning: Some("Your event has moved or gone, but this cover still stands."),
        // Both runs of a swap may start together.
        occurrence: "theirs".into(),
        ..item
    })
}
