//! The parts tray: what was taken off, and where it lies.

use carryover_kernel::text::{excerpt, listed, match_key, quoted};
use carryover_kernel::{Id, Refusal, Result, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Label, MAX_PARTS, Project, Touched};

pub type PartId = Id<Part>;

/// Some number of one part, in one place.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Part {
    pub id: PartId,
    pub name: String,
    pub location: String,
    pub quantity: u32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Stash {
    pub name: Label,
    pub location: Label,
    /// Default 1. 0 takes the part off the tray.
    #[schemars(range(max = 1_000_000))]
    pub quantity: Option<u32>,
    /// True if some of this part also stay where they were.
    pub keep_other_places: Option<bool>,
}

impl Project {
    /// `places` are the entries that the tray already has under this part's name.
    pub fn stash(
        &mut self,
        stash: Stash,
        places: Vec<Part>,
        new_id: PartId,
        now: Timestamp,
    ) -> Result<Change> {
        self.refuse_if_archived()?;
        let location = match_key(&stash.location);
        let (here, elsewhere): (Vec<Part>, Vec<Part>) =
            places.into_iter().partition(|place| match_key(&place.location) == location);
        let (kept, replaced) = if stash.keep_other_places == Some(true) {
            (elsewhere, Vec::new())
        } else {
            (Vec::new(), elsewhere)
        };

        let (description, put, removed) = match stash.quantity.unwrap_or(1) {
            0 => {
                let removed = [here, replaced].concat();
                (taken_off(&stash, &removed)?, None, removed)
            }
            quantity => {
                let mut spent = here.iter().chain(&replaced).cloned();
                let id = match spent.next() {
                    Some(reused) => reused.id,
                    None => self.take_a_place().map(|()| new_id)?,
                };
                let part =
                    Part { id, name: stash.name.into(), location: stash.location.into(), quantity };
                (stashed(&part, here.first(), &replaced, &kept), Some(part), spent.collect())
            }
        };
        self.parts_total = self.parts_total.saturating_sub(removed.len());
        self.advance(now);
        let removed = removed.iter().map(|part| part.id).collect();
        Ok(Change {
            summary: description.clone(),
            description,
            touched: Touched::Tray { put, removed },
        })
    }

    fn take_a_place(&mut self) -> Result<()> {
        if self.parts_total >= MAX_PARTS {
            let message =
                format!("A project's tray holds {MAX_PARTS} parts. Take one off to make room.");
            return Err(
                Refusal::limit_reached(MAX_PARTS, message).advising("Stash it with quantity 0.")
            );
        }
        self.parts_total += 1;
        Ok(())
    }
}

impl Part {
    /// "6 brass screws", or just "stem cap".
    pub fn counted(&self) -> String {
        let name = excerpt(&self.name, 80);
        if self.quantity == 1 { name } else { format!("{} {name}", self.quantity) }
    }

    pub fn place(&self) -> String {
        format!("“{}”", excerpt(&self.location, 80))
    }
}

fn stashed(part: &Part, before: Option<&Part>, replaced: &[Part], kept: &[Part]) -> String {
    let recounted = before.filter(|before| before.quantity != part.quantity);
    let recounted = recounted
        .map(|before| format!(" (the count there was {})", before.quantity))
        .unwrap_or_default();
    let others = match (replaced, kept) {
        ([], []) => String::new(),
        ([], kept) => format!(", as well as {}", places(kept)),
        (replaced, _) => format!(", instead of {}", places(replaced)),
    };
    format!("Stashed {} in {}{recounted}{others}.", part.counted(), part.place())
}

fn taken_off(stash: &Stash, removed: &[Part]) -> Result<String> {
    if removed.is_empty() {
        let there = if stash.keep_other_places == Some(true) { " in that place" } else { "" };
        let message = format!("The tray has no {}{there} to take off.", quoted(&stash.name));
        return Err(Refusal::missing(message).advising("find_parts searches by name."));
    }
    Ok(format!("Took {} out of {}.", excerpt(&stash.name, 80), places(removed)))
}

fn places(parts: &[Part]) -> String {
    listed(parts.iter().map(Part::place))
}
