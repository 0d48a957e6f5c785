//! The parts tray: what was taken off, and where it lies.

use std::collections::HashSet;

use carryover_kernel::text::{excerpt, listed, match_key, quoted};
use carryover_kernel::{Id, Refusal, Result, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Label, MAX_PARTS, Project, StepId, Touched};

pub type PartId = Id<Part>;

/// Some number of one part, in one place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Part {
    pub id: PartId,
    pub name: String,
    pub location: String,
    pub quantity: u32,
    /// The step at which it came off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_id: Option<StepId>,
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
    /// True to move it without counting it again.
    pub keep_quantity: Option<bool>,
    /// The step at which it came off, if not the current one.
    pub step_id: Option<StepId>,
}

impl Stash {
    /// For a part that is not the one of that name on the tray: the second "washer" is "washer (2)".
    pub fn of_another(self, tray: &[Part]) -> Result<Self> {
        let taken: HashSet<_> = tray.iter().map(|part| match_key(&part.name)).collect();
        let numbered = (2..=MAX_PARTS + 1).map(|number| format!("{} ({number})", &*self.name));
        let free = [self.name.to_string()]
            .into_iter()
            .chain(numbered)
            .find(|it| !taken.contains(&match_key(it)));
        let name =
            Label::new(&free.unwrap_or_default()).map_err(|why| Refusal::invalid("name", why))?;
        Ok(Self { name, ..self })
    }

    /// For putting `count` of a part back, or all. `places` are where it lies, and the first gives them up.
    pub fn of_fewer(name: Label, count: Option<u32>, places: &[Part]) -> Result<Self> {
        let total = places.iter().map(|part| part.quantity).fold(0, u32::saturating_add);
        let some = count.filter(|count| *count < total).zip(places.first());
        let location = Label::new(places.first().map_or("the tray", |it| &it.location));
        Ok(Self {
            name,
            location: location.map_err(Refusal::internal)?,
            quantity: Some(some.map_or(0, |(count, first)| first.quantity.saturating_sub(count))),
            keep_other_places: Some(some.is_some()),
            keep_quantity: None,
            step_id: None,
        })
    }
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
        let (_, at_hand) = self.step_at_hand(stash.step_id)?;
        self.refuse_if_archived()?;
        let location = match_key(&stash.location);
        let (here, elsewhere): (Vec<Part>, Vec<Part>) =
            places.into_iter().partition(|place| match_key(&place.location) == location);
        let (kept, replaced) = if stash.keep_other_places == Some(true) {
            (elsewhere, Vec::new())
        } else {
            (Vec::new(), elsewhere)
        };

        let counted =
            here.iter().chain(&replaced).map(|part| part.quantity).reduce(u32::saturating_add);
        let quantity = stash.quantity.or(counted.filter(|_| stash.keep_quantity == Some(true)));
        let (description, put, removed) = match quantity.unwrap_or(1) {
            0 => {
                let removed = [here, replaced].concat();
                (self.taken_off(&stash, &removed)?, None, removed)
            }
            quantity => {
                let mut spent = here.iter().chain(&replaced).cloned();
                let (id, step_id) = match spent.next() {
                    Some(moved) => (moved.id, stash.step_id.or(moved.step_id)),
                    None => self.take_places(1).map(|()| (new_id, Some(at_hand)))?,
                };
                let (name, location) = (stash.name.into(), stash.location.into());
                let part = Part { id, name, location, quantity, step_id };
                (stashed(&part, here.first(), &replaced, &kept), Some(part), spent.collect())
            }
        };
        self.parts_total = self.parts_total.saturating_sub(removed.len());
        self.advance(now);
        let removed = removed.iter().map(|part| part.id).collect();
        Ok(Change {
            summary: format!("{description}, for {}.", self.named()),
            description: format!("{description}."),
            touched: Touched::Tray { put, removed },
        })
    }

    fn taken_off(&self, stash: &Stash, removed: &[Part]) -> Result<String> {
        if removed.is_empty() {
            let there = if stash.keep_other_places == Some(true) { " in that place" } else { "" };
            return Err(self.no_such_part(&stash.name, there));
        }
        Ok(format!("Took {} out of {}", excerpt(&stash.name, 80), places(removed)))
    }

    pub(super) fn no_such_part(&self, name: &str, there: &str) -> Refusal {
        let message = format!("The tray of {} has no {}{there}.", self.named(), quoted(name));
        Refusal::missing(message).advising("find_parts searches by name.")
    }

    pub(super) fn take_places(&mut self, count: usize) -> Result<()> {
        if self.parts_total + count > MAX_PARTS {
            let message =
                format!("A project's tray holds {MAX_PARTS} parts. Take one off to make room.");
            return Err(
                Refusal::limit_reached(MAX_PARTS, message).advising("Stash it with quantity 0.")
            );
        }
        self.parts_total += count;
        Ok(())
    }
}

impl Part {
    /// "6 brass screws", or just "stem cap".
    pub fn counted(&self) -> String {
        let name = excerpt(&self.name, 80);
        if self.quantity == 1 { name } else { format!("{} {name}", self.quantity) }
    }

    /// No two on a tray have the same.
    pub(super) fn key(&self) -> (String, String) {
        (match_key(&self.name), match_key(&self.location))
    }

    pub fn is_named(&self, name: &str) -> bool {
        match_key(&self.name) == match_key(name)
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
    format!("Stashed {} in {}{recounted}{others}", part.counted(), part.place())
}

fn places(parts: &[Part]) -> String {
    listed(parts.iter().map(Part::place))
}
