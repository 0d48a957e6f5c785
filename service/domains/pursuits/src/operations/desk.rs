//! The bidder's evidence, and the team's slots.

use carryover_kernel::input::Nothing;
use carryover_kernel::receipts::Undo;
use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{Call, Id, Refusal, Reply, Result, Revision, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, currency_in, with};
use crate::change::Change;
use crate::money::Currency;
use crate::results::State;
use crate::rules::{Fact, MOST_HOURS, Profile, Slot, SlotId};
use crate::{spelling, store};

#[derive(Serialize, JsonSchema)]
pub struct Evidence {
    profile: Profile,
    /// The one in which values are ranked.
    #[serde(skip_serializing_if = "Option::is_none")]
    currency: Option<Currency>,
    gate_sets: Vec<SetView>,
}

#[derive(Serialize, JsonSchema)]
struct SetView {
    name: String,
    gates: Vec<String>,
    effort_hours: u32,
}

pub async fn read_evidence(call: &mut Call, _: Nothing) -> Result<Reply<With<Evidence>>> {
    let desk = store::desk::load(&mut call.tx).await?;
    let summary = format!("The evidence holds {}.", counted(desk.profile.facts.len(), "fact"));
    let reply = Reply::new(summary, State::of(&desk, call));
    let gate_sets = desk.gate_sets.into_iter().map(|set| SetView {
        gates: set.gates.iter().map(ToString::to_string).collect(),
        name: set.name,
        effort_hours: set.effort_hours,
    });
    let (profile, currency) = (desk.profile, desk.currency);
    Ok(with(Evidence { profile, currency, gate_sets: gate_sets.collect() }, reply))
}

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
    if let Some(currency) = currency_in(input.currency.as_deref())?
        && desk.currency.replace(currency) != Some(currency)
    {
        done.push(format!("values are ranked in {currency}"));
    }
    if let Some(name) = input.name
        && desk.set_profile(Profile { name: Some(name.to_string()), ..desk.profile.clone() })
    {
        done.push(format!("the bidder is {}", quoted(&name)));
    }
    Ok(change.edited(!done.is_empty(), format!("From now on, {}.", listed(done))))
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
    change.put_facts(vec![fact])
}

pub async fn delete_evidence(call: &mut Call, which: WhichFact) -> Result<Reply<State>> {
    let mut change = Change::at(call, which.expected_revision).await?;
    let mut profile = change.desk.profile.clone();
    let Fact { name, value, source, expires_on } = profile.remove(&which.name)?;
    change.desk.set_profile(profile);
    let summary = format!("Deleted the fact {}, which was {}.", quoted(&name), quoted(&value));
    let undo = Undo::by("save_evidence").with("name", name).with("value", value);
    Ok(change.removed(summary, undo.with("source", source).with_any("expires_on", expires_on)))
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveSlot {
    /// Leave it out to add one.
    slot_id: Option<SlotId>,
    name: Text<60>,
    #[schemars(range(min = 1, max = MOST_HOURS))]
    hours: u32,
    expected_revision: Revision,
}

pub async fn save_slot(call: &mut Call, input: SaveSlot) -> Result<Reply<State>> {
    let mut change = Change::at(call, input.expected_revision).await?;
    let known = input.slot_id.map(|id| change.desk.slot(id)).transpose()?;
    let id = known.map_or_else(Id::generate, |slot| slot.id);
    let summary = format!("The slot {} has {}.", quoted(&input.name), counted(input.hours, "hour"));
    let has_changed =
        change.desk.put_slot(Slot { id, name: input.name.into(), hours: input.hours })?;
    Ok(change.edited(has_changed, summary))
}

#[derive(Deserialize, JsonSchema)]
pub struct WhichSlot {
    slot_id: SlotId,
    expected_revision: Revision,
}

pub async fn delete_slot(call: &mut Call, which: WhichSlot) -> Result<Reply<State>> {
    let mut change = Change::at(call, which.expected_revision).await?;
    let slot = change.desk.remove_slot(which.slot_id)?;
    let undo = Undo::by("save_slot").with("name", &slot.name).with("hours", slot.hours);
    Ok(change.removed(format!("Deleted the slot {}.", quoted(&slot.name)), undo))
}
