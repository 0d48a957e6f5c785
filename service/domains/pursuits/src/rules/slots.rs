//! Blocks of hours, and which of them has room for a bid.

use carryover_kernel::text::{counted, match_key, quoted};
use carryover_kernel::{Id, Refusal, Result};
use serde::{Deserialize, Serialize};

use super::desk::put;
use super::{Desk, Permit, PermitId, Terms};

const MOST_SLOTS: usize = 12;

pub type SlotId = Id<Slot>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub id: SlotId,
    pub name: String,
    pub hours: u32,
    /// It holds permits until its hours are used. Any other holds one, however small.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
}

impl Slot {
    /// What bids of these sizes leave for another.
    fn left_by(&self, bids: impl Iterator<Item = u32>) -> u32 {
        match bids.sum() {
            used if self.shared || used == 0 => self.hours.saturating_sub(used),
            _ => 0,
        }
    }
}

impl Desk {
    pub fn slot(&self, id: SlotId) -> Result<&Slot> {
        self.slots.iter().find(|slot| slot.id == id).ok_or_else(|| Refusal::not_found("slot"))
    }

    /// Whether any is large enough, free or not.
    pub fn has_slot_of(&self, hours: u32) -> bool {
        self.slots.iter().any(|slot| slot.hours >= hours)
    }

    pub fn put_slot(&mut self, slot: Slot) -> Result<bool> {
        let key = match_key(&slot.name);
        if self.slots.iter().any(|other| other.id != slot.id && match_key(&other.name) == key) {
            return Err(Refusal::invalid("name", "is already another slot's"));
        }
        // Its permits must fit, as if they came one after another.
        let mut held = Vec::new();
        for permit in self.holders(slot.id) {
            if permit.hours > slot.left_by(held.iter().copied()) {
                return Err(self.conflict_with(permit));
            }
            held.push(permit.hours);
        }
        let id = slot.id;
        put(&mut self.slots, slot, |other| other.id == id, (MOST_SLOTS, "slot"))
    }

    pub fn remove_slot(&mut self, id: SlotId) -> Result<Slot> {
        let slot = self.slot(id)?.clone();
        self.holders(id).next().map_or(Ok(()), |permit| Err(self.conflict_with(permit)))?;
        self.slots.retain(|other| other.id != id);
        Ok(slot)
    }

    pub fn holders(&self, slot: SlotId) -> impl Iterator<Item = &Permit> {
        self.permits.iter().filter(move |permit| permit.slot_id == slot)
    }

    pub fn free_hours(&self, slot: &Slot) -> u32 {
        slot.left_by(self.held_in(slot, None))
    }

    /// The largest bid that could be permitted now.
    pub fn most_room(&self) -> u32 {
        self.slots.iter().map(|slot| self.free_hours(slot)).max().unwrap_or_default()
    }

    /// The slot with the least room that is enough, so that larger ones stay free for larger bids.
    /// If it can, it keeps clear of the proposals `beside` it, so that all can be issued.
    pub fn room_for<'a>(
        &'a self,
        hours: u32,
        wanted: Option<&'a Slot>,
        leaving: Option<PermitId>,
        beside: &[&Terms],
    ) -> Result<&'a Slot> {
        let slots = wanted.map_or(self.slots.as_slice(), std::slice::from_ref);
        let free = |slot: &Slot| slot.left_by(self.held_in(slot, leaving));
        let is_contested = |slot: &Slot| {
            let proposed = beside.iter().filter(|terms| terms.slot.id == slot.id);
            slot.left_by(self.held_in(slot, leaving).chain(proposed.map(|terms| terms.hours)))
                < hours
        };
        // A successor stays where its predecessor was.
        let is_elsewhere =
            |slot: &Slot| self.holders(slot.id).all(|permit| Some(permit.id) != leaving);
        let roomy = slots.iter().filter(|slot| free(slot) >= hours);
        if let Some(slot) =
            roomy.min_by_key(|slot| (is_contested(slot), is_elsewhere(slot), free(slot)))
        {
            return Ok(slot);
        }

        let taken = slots.iter().filter(|slot| !slot.shared && slot.hours >= hours);
        if let Some(permit) =
            taken.min_by_key(|slot| slot.hours).and_then(|slot| self.holders(slot.id).next())
        {
            return Err(self.conflict_with(permit));
        }
        let available = |slot: &Slot| if slot.shared { free(slot) } else { slot.hours };
        let largest = slots.iter().max_by_key(|slot| available(slot));
        let room = largest.map_or("there is no slot yet".into(), |slot| {
            let left = if available(slot) < slot.hours { " left" } else { "" };
            format!("{} has only {}{left}", quoted(&slot.name), available(slot))
        });
        let message = format!("It needs {}, but {room}.", counted(hours, "hour"));
        Err(Refusal::conflict("over_capacity", message)
            .advising("Only the owner can add hours, and force changes nothing.")
            .with("hours", hours)
            .with("available", largest.map_or(0, available)))
    }

    /// Whether its permit could be issued now, as far as hours go.
    pub fn check_room(&self, terms: &Terms) -> Result<()> {
        let leaving = terms.supersedes.as_ref().map(|old| old.permit_id);
        self.room_for(terms.hours, Some(self.slot(terms.slot.id)?), leaving, &[]).map(drop)
    }

    fn held_in(&self, slot: &Slot, leaving: Option<PermitId>) -> impl Iterator<Item = u32> {
        self.holders(slot.id)
            .filter(move |permit| Some(permit.id) != leaving)
            .map(|permit| permit.hours)
    }
}
