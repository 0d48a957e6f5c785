//! The bidder's evidence, and the team's slots.

use carryover_kernel::receipts::Undo;
use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{Call, Id, Refusal, Reply, Result, Revision, Text};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::change::Change;
use crate::money::Currency;
use crate::results::State;
use crate::rules::{Fact, MOST_HOURS, Profile, Slot, SlotId};
use crate::spelling;

#[derive(Deserialize, JsonSchema)]
pub struct Bidder {
    name: Option<Text<200>>,
    /// A code such as GBP.
    currency: Option<Text<60>>,
    expected_revision: Revision,
}

pub async fn set_bidder(call: &mut Call, input: Bidder) -> Result<Reply<State>> {
    let mut change = Change::at(call, input.expected_revision).await?;
    let (desk, mut done) = (&mut change.desk, Vec::new());
    if let Some(currency) = Currency::from_input(input.currency.as_deref())?
        && desk.currency.replace(currency) != Some(currency)
    {
        done.push(format!("values are ranked in {currency}"));
    }
    if let Some(name) = input.name
        && desk.set_profile(Profile { name: Some(name.to_string()), ..desk.profile.clone() })
    {
        done.push(format!("the bidder is {}", quoted(&name)));
    }
    change.edited(!done.is_empty(), format!("From now on, {}.", listed(done))).await
}

#[derive(Deserialize, JsonSchema)]
pub struct WhichFact {
    /// Gates find the fact by it, whatever its case and spacing.
    name: Text<60>,
    expected_revision: Revision,
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveEvidence {
    #[serde(flatten)]
    which: WhichFact,
    /// A number, a sum, a word, or a list with commas between its items.
    value: Text<500>,
    /// The last day on which it holds.
    expires_on: Option<Text<60>>,
    /// Where it came from.
    source: Text<200>,
}

pub async fn save_evidence(call: &mut Call, input: SaveEvidence) -> Result<Reply<State>> {
    let change = Change::at(call, input.which.expected_revision).await?;
    let expiry = input.expires_on.map(|text| spelling::day(&text)).transpose();
    let fact = Fact {
        name: input.which.name.into(),
        value: input.value.into(),
        expires_on: expiry.map_err(|why| Refusal::invalid("expires_on", why))?,
        source: input.source.into(),
    };
    change.put_facts(vec![fact]).await
}

pub async fn delete_evidence(call: &mut Call, which: WhichFact) -> Result<Reply<State>> {
    let mut change = Change::at(call, which.expected_revision).await?;
    let mut profile = change.desk.profile.clone();
    let Fact { name, value, source, expires_on } = profile.remove(&which.name)?;
    change.desk.set_profile(profile);
    let summary = format!("Deleted the fact {}, which was {}.", quoted(&name), quoted(&value));
    let undo = Undo::by("save_evidence").with("name", name).with("value", value);
    change.removed(summary, undo.with("source", source).with_any("expires_on", expires_on)).await
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveSlot {
    /// Leave it out to add one.
    slot_id: Option<SlotId>,
    name: Text<60>,
    #[schemars(range(min = 1, max = MOST_HOURS))]
    hours: u32,
    /// A shared slot holds permits until its hours are used. Left out, it stays as it is, or is not.
    shared: Option<bool>,
    expected_revision: Revision,
}

pub async fn save_slot(call: &mut Call, input: SaveSlot) -> Result<Reply<State>> {
    let mut change = Change::at(call, input.expected_revision).await?;
    let known = input.slot_id.map(|id| change.desk.slot(id)).transpose()?;
    let id = known.map_or_else(Id::generate, |slot| slot.id);
    let shared = input.shared.or(known.map(|slot| slot.shared)).unwrap_or_default();
    let sharing = if shared { ", which bids share" } else { "" };
    let summary =
        format!("The slot {} has {}{sharing}.", quoted(&input.name), counted(input.hours, "hour"));
    let has_changed =
        change.desk.put_slot(Slot { id, name: input.name.into(), hours: input.hours, shared })?;
    change.edited(has_changed, summary).await
}

#[derive(Deserialize, JsonSchema)]
pub struct WhichSlot {
    slot_id: SlotId,
    expected_revision: Revision,
}

pub async fn delete_slot(call: &mut Call, which: WhichSlot) -> Result<Reply<State>> {
    let mut change = Change::at(call, which.expected_revision).await?;
    let slot = change.desk.remove_slot(which.slot_id)?;
    let undo = Undo::by("save_slot")
        .with("name", &slot.name)
        .with("hours", slot.hours)
        .with("shared", slot.shared);
    change.removed(format!("Deleted the slot {}.", quoted(&slot.name)), undo).await
}
