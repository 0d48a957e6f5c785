//! What the firm does, what it can show, and the feeds that it follows.

use std::sync::Arc;

use carryover_kernel::paging::{Budget, Cursor, Paging, summarised};
use carryover_kernel::text::{counted, listed, quoted};
use carryover_kernel::{Call, Interface, Refusal, Reply, Result, Revision, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, joined, with};
use crate::change::Change;
use crate::feeds::{self, Publishers};
use crate::money::Currency;
use crate::results::State;
use crate::rules::{Feed, Fit, Judge, Profile, Region, TrackRecord, distinct};
use crate::store::{desk, opportunities, permits};
use crate::{sample, spelling};

#[derive(Deserialize, JsonSchema)]
pub struct Page {
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Evidence {
    /// The bidder's name, and the facts that gates test.
    profile: Profile,
    /// The names of those facts that have expired.
    expired: Vec<String>,
    /// What the firm does.
    #[serde(skip_serializing_if = "Option::is_none")]
    fit: Option<Fit>,
    feeds: Vec<Feed>,
    track_record: TrackRecord,
    /// The one in which values are ranked.
    #[serde(skip_serializing_if = "Option::is_none")]
    currency: Option<Currency>,
    gate_sets: Vec<SetView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct SetView {
    name: String,
    gates: Vec<String>,
    effort_hours: u32,
}

pub async fn read_evidence(
    call: &mut Call,
    Page { cursor }: Page,
) -> Result<Reply<With<Evidence>>> {
    let desk = desk::load(&mut call.tx).await?;
    let (state, judge) = (State::of(&desk, call), Judge::new(&desk, call.zone(), call.now));
    let fit = Some(desk.fit).filter(|fit| cursor.is_none() && !fit.is_empty());
    let given: usize = Paging { limit: None, cursor }.position()?.unwrap_or_default();
    let total = desk.profile.facts.len();

    // Programs have always had it whole. Only a tool's result must fit a model's limit.
    let mut room = match call.caller.interface {
        Interface::Mcp => Budget::beside(&(&state, &fit)),
        _ => Budget::of(usize::MAX),
    };
    let mut facts: Vec<_> = desk.profile.facts.into_iter().skip(given).collect();
    let sets = desk.gate_sets.into_iter().skip(given.saturating_sub(total)).map(|set| SetView {
        gates: set.gates.iter().map(ToString::to_string).collect(),
        name: set.name,
        effort_hours: set.effort_hours,
    });
    let has_more_facts = room.fit(&mut facts, usize::MAX);
    let mut gate_sets: Vec<_> = sets.filter(|_| !has_more_facts).collect();
    let has_more = has_more_facts || room.fit(&mut gate_sets, usize::MAX);
    let next_cursor =
        has_more.then(|| Cursor::at(&given.saturating_add(facts.len() + gate_sets.len())));

    let summary =
        summarised(format!("The evidence holds {}", counted(total, "fact")), next_cursor.as_ref());
    let evidence = Evidence {
        expired: facts
            .iter()
            .filter(|fact| judge.has_expired(fact))
            .map(|fact| fact.name.clone())
            .collect(),
        profile: Profile { name: desk.profile.name, facts },
        fit,
        feeds: desk.following.feeds.iter().map(|(feed, _)| *feed).collect(),
        track_record: permits::track_record(&mut call.tx).await?,
        currency: desk.currency,
        gate_sets,
        next_cursor,
    };
    Ok(with(evidence, Reply::new(summary, state)))
}

#[derive(Deserialize, JsonSchema)]
pub struct SetProfile {
    /// Words or phrases, each matched whole. One that ends in * matches any ending.
    #[serde(default)]
    words: Vec<Text<1000>>,
    #[serde(default)]
    cpv_prefixes: Vec<Text<1000>>,
    #[serde(default)]
    regions: Vec<Text<1000>>,
    /// Such as "£20k".
    min_value: Option<Text<60>>,
    max_value: Option<Text<60>>,
    expected_revision: Revision,
}

pub async fn set_profile(call: &mut Call, input: SetProfile) -> Result<Reply<State>> {
    let mut change = Change::at(call, input.expected_revision).await?;
    let money = |field, text: Option<Text<60>>| {
        let usual = change.desk.currency.or(Some(Currency::GBP));
        text.map(|text| spelling::money(&text, usual))
            .transpose()
            .map_err(|why| Refusal::invalid(field, why))
    };
    let fit = Fit {
        words: items(&input.words),
        cpv_prefixes: items(&input.cpv_prefixes)
            .iter()
            .flat_map(|item| item.split_whitespace())
            .map(Into::into)
            .collect(),
        regions: items(&input.regions),
        min_value: money("min_value", input.min_value)?,
        max_value: money("max_value", input.max_value)?,
    };
    let fit = fit.checked()?;
    if fit == change.desk.fit {
        return change.edited(false, String::new()).await;
    }
    let outside = opportunities::refit(&mut change.call.tx, &fit).await?;
    let mut summary = format!("Saved the profile, with {} outside it.", counted(outside, "tender"));
    let unknown = listed(
        fit.regions.iter().filter(|name| !Region::new(name).is_known()).map(|name| quoted(name)),
    );
    if !unknown.is_empty() {
        summary += &format!(
            " Only a tender that names it so is in {unknown}, since that is no region of the United Kingdom."
        );
    }
    change.desk.fit = fit;
    change.desk.following.rewind();
    feeds::schedule(&mut change.call.tx, &change.desk, change.call.now);
    change.edited(true, summary).await
}

/// People part a list with commas as readily as with lines.
fn items(texts: &[Text<1000>]) -> Vec<String> {
    let text = joined(texts);
    distinct(
        text.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty()).map(Into::into),
        usize::MAX,
    )
}

#[derive(Deserialize, JsonSchema)]
pub struct WhichFeed {
    feed: Feed,
}

pub async fn follow(
    call: &mut Call,
    (input, publishers): (WhichFeed, Arc<Publishers>),
) -> Result<Reply<State>> {
    let change = Change::begin(call).await?;
    sample::check_absent(&change.desk)?;
    if !publishers.are_on {
        return Err(Refusal::conflict(
            "feeds_off",
            "Whoever runs this server has turned the tender feeds off.",
        ));
    }
    let summary = format!(
        "Following {}. Its tenders will arrive over the next quarter of an hour.",
        input.feed.name()
    );
    set_following(change, input.feed, true, summary).await
}

pub async fn unfollow(call: &mut Call, WhichFeed { feed }: WhichFeed) -> Result<Reply<State>> {
    let summary = format!("Stopped following {}. The tenders that it brought stay.", feed.name());
    set_following(Change::begin(call).await?, feed, false, summary).await
}

async fn set_following(
    mut change: Change<'_>,
    feed: Feed,
    is_followed: bool,
    summary: String,
) -> Result<Reply<State>> {
    let has_changed = change.desk.following.set(feed, is_followed);
    feeds::schedule(&mut change.call.tx, &change.desk, change.call.now);
    change.edited(has_changed, summary).await
}
