//! The first few items in a stretch of the calendar. However many events there are, and however
//! often they repeat, no more than those few are worked out or held.

use std::collections::{BTreeMap, HashSet};

use between_protocol::Slot;
use carryover_kernel::{Result, Timestamp, Tx};

use super::{Item, Position};
use crate::rules::{Binding, Diary, Entry, Window};
use crate::store::events::{self, Event};
use crate::store::negotiations;

pub struct Listing {
    window: Window,
    most: usize,
    after: Option<Position>,
    is_wanted: fn(&Item) -> bool,
    items: BTreeMap<Position, Item>,
}

impl Listing {
    pub fn new(from: Timestamp, to: Timestamp, most: usize) -> Self {
        let window = Window::new(from, to);
        Self { window, most, after: None, is_wanted: |_| true, items: BTreeMap::new() }
    }

    pub fn after(self, after: Option<Position>) -> Self {
        Self { after, ..self }
    }

    pub fn only(self, is_wanted: fn(&Item) -> bool) -> Self {
        Self { is_wanted, ..self }
    }

    /// In order.
    pub fn into_items(self) -> Vec<Item> {
        self.items.into_values().collect()
    }

    fn take_event(&mut self, event: &Event, diary: &Diary) {
        let Window { from, to, .. } = self.window;
        for entry in event.entries_since(&diary.zone, self.since(), from, to) {
            if self.is_full_before(entry.occurrence.start, event.id.uuid()) {
                break;
            }
            self.take(Item::of(&entry, diary));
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

    fn may_list(&self, slot: &Slot, binding: &Binding) -> bool {
        slot.overlaps(self.window.from, self.window.to)
            && slot.when >= self.since()
            && !self.is_full_before(slot.when, binding.negotiation_id.uuid())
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
    is_shown: fn(&Binding) -> bool,
) -> Result<()> {
    let windows: Vec<_> = listings.iter().map(|listing| listing.window).collect();
    let Some((from, to)) = Window::around(&windows) else { return Ok(()) };
    diary.bindings = negotiations::bindings(tx, from, to).await?;
    diary.bindings.retain(is_shown);
    let take = |event| listings.iter_mut().for_each(|listing| listing.take_event(&event, &diary));
    events::for_each_around(tx, (from, to), take).await?;

    let may_be_listed = |binding: &Binding| {
        binding.slots().any(|slot| listings.iter().any(|it| it.may_list(slot, binding)))
    };
    diary.bindings.retain(may_be_listed);
    read_beside_cover(tx, &mut diary).await?;
    for binding in &diary.bindings {
        for (slot, item) in cover(binding, &diary) {
            let wanting = listings.iter_mut().filter(|listing| listing.may_list(slot, binding));
            wanting.for_each(|listing| listing.take(item.clone()));
        }
    }
    Ok(())
}

/// Enough entries to tell whether each run still has its event, or someone free to take it.
async fn read_beside_cover(tx: &mut Tx, diary: &mut Diary) -> Result<()> {
    let windows: Vec<_> = diary.bindings.iter().flat_map(Binding::slots).map(Window::of).collect();
    let Some(around) = Window::around(&windows) else { return Ok(()) };
    diary.adults.extend(events::adults(tx).await?);
    let (Diary { entries, bindings, zone, .. }, mut busy) = (diary, HashSet::new());
    let take = |event: Event| {
        for window in &windows {
            let matters = |entry: &Entry| {
                let keeps_busy = entry.occurrence.is_busy && entry.occurrence.end > window.from;
                entry.can_take_extra
                    || keeps_busy && busy.insert((*window, entry.adult.clone()))
                    || bindings.iter().any(|binding| binding.covers(entry))
            };
            entries.extend(event.entries_for(zone, window).into_iter().filter(matters));
        }
    };
    events::for_each_around(tx, around, take).await
}

/// What of it is not shown on an event of ours.
fn cover<'a>(binding: &'a Binding, diary: &Diary) -> impl Iterator<Item = (&'a Slot, Item)> {
    let ours = binding.we_take.as_ref().map(|slot| {
        let item = Item {
            covering_for: Some(binding.family.clone()),
            warning: (!diary.has_an_adult_for(slot))
                .then_some("Your calendar has since filled up at this time."),
            ..Item::of_cover(slot, binding.title_of_our_run(slot), binding, diary)
        };
        (slot, item)
    });
    // The other family still expects to go, whatever has become of our event.
    let is_adrift = !diary.entries.iter().any(|entry| binding.covers(entry));
    let theirs = binding.they_take.as_ref().filter(|_| is_adrift).map(|(slot, event)| {
        let item = Item {
            covered_by: Some(binding.family.clone()),
            warning: Some("Your event has moved or gone, but this cover still stands."),
            // Both runs of a swap may start together.
            occurrence: "theirs".into(),
            ..Item::of_cover(slot, event.title.clone(), binding, diary)
        };
        (slot, item)
    });
    ours.into_iter().chain(theirs)
}
