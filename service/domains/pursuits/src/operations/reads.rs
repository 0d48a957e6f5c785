//! Searching, comparing and retesting. None of them moves an hour.

use std::collections::HashSet;

use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Refusal, Reply, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, with};
use crate::finding::{Filter, Ranges, Sort};
use crate::notices;
use crate::results::{Compared, Detailed, PermitView, State};
use crate::rules::{Judge, OpportunityId, Order, ReceiptId, Retested, Tier};
use crate::store::{desk, opportunities, permits, proposals};
use crate::survey::Survey;

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    #[serde(flatten)]
    filter: Filter,
    #[serde(flatten)]
    ranges: Ranges,
    sort: Option<Sort>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    opportunities: Vec<Detailed>,
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

pub async fn search(call: &mut Call, input: Search) -> Result<Reply<With<Found>>> {
    let desk = desk::load(&mut call.tx).await?;
    let judge = Judge::new(&desk, call.zone(), call.now);
    let is_in_range = input.ranges.test(desk.currency, &judge.zone)?;
    let places = input.filter.apply(&mut call.tx, &judge, is_in_range).await?;
    let total = places.len();
    let eligible = places.iter().filter(|place| place.order.tier <= Tier::Apart).count();

    let (state, paging, sort) =
        (State::of(&desk, call), &input.paging, input.sort.unwrap_or_default());
    let places = sort.after(paging.position()?, places);
    let rows =
        opportunities::at(&mut call.tx, places.iter().take(paging.limit() + 1).collect()).await?;
    let rows = rows.iter().map(|(each, place)| (Detailed::of(each, &judge), sort.position(place)));
    let (opportunities, next_cursor) = paging.page_at(&state, rows.collect());

    let sample = if desk.sample { " in the sample" } else { "" };
    let summary = match total {
        0 => "No opportunity matches; only the owner can add or import them".into(),
        _ => format!("Found {}{sample}, with {eligible} eligible", counted(total, "tender")),
    };
    let summary = summarised(summary, next_cursor.as_ref());
    Ok(with(Found { opportunities, total, next_cursor }, Reply::new(summary, state)))
}

#[derive(Deserialize, JsonSchema)]
pub struct Compare {
    /// Leave it out to compare all.
    #[serde(default)]
    opportunity_ids: Vec<OpportunityId>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    #[serde(skip_serializing_if = "Option::is_none")]
    recommended: Option<OpportunityId>,
    /// The recommended one's effort. It is neither proposed nor committed.
    planned_hours: u32,
    /// The ranked first, then those that are ruled out or not assessed.
    ranking: Vec<Compared>,
    /// Outside the profile, or eligible but of unknown value or in another currency.
    listed_apart: Vec<Compared>,
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

pub async fn compare(call: &mut Call, input: Compare) -> Result<Reply<With<Comparison>>> {
    let mut survey = Survey::of(call).await?;
    let only: HashSet<_> = input.opportunity_ids.into_iter().collect();
    if !only.is_empty() {
        survey.ranking = survey.ranking.among(&only);
        if survey.ranking.all().len() < only.len() {
            return Err(Refusal::not_found("opportunity"));
        }
    }
    let (Survey { desk, judge, ranking }, paging) = (&survey, &input.paging);
    let highlights = survey.highlights(&mut call.tx).await?;
    let mut summary = survey.recommendation(&highlights, survey.in_the_way(None));
    if let Some((loser, _)) = &highlights.larger_loser {
        let why = judge.obstacle(loser).unwrap_or("is worth less at its win chance".into());
        summary.push_str(&format!("; the larger {} {why}", desk.named(&loser.tender.title)));
    }

    let state = State::of(desk, call);
    let places = ranking.after(paging.position::<Order>()?).iter().take(paging.limit() + 1);
    let rows = opportunities::at(&mut call.tx, places.collect()).await?;
    let compared = rows.iter().map(|(each, place)| (Compared::of(each, place, judge), place.order));
    let (page, next_cursor) = paging.page_at(&(&state, &summary), compared.collect());
    let mut is_apart =
        rows.iter().map(|(_, place)| matches!(place.order.tier, Tier::Apart | Tier::Outside));
    let (listed_apart, listed) =
        page.into_iter().partition(|_| is_apart.next().unwrap_or_default());

    let reply = Reply::new(summarised(summary, next_cursor.as_ref()), state);
    let comparison = Comparison {
        recommended: survey.recommended().map(|place| place.id),
        planned_hours: survey.recommended().map_or(0, |place| place.effort_hours),
        ranking: listed,
        listed_apart,
        total: ranking.all().len(),
        next_cursor,
    };
    Ok(with(comparison, reply))
}

#[derive(Deserialize, JsonSchema)]
pub struct Retest {
    receipt_id: ReceiptId,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct Findings {
    permit: PermitView,
    /// A rival reopens once all of its own are met.
    conditions: Vec<Retested>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recommended: Option<OpportunityId>,
    /// The active permit in the recommendation's way. Only the owner can end it.
    #[serde(skip_serializing_if = "Option::is_none")]
    would_displace: Option<PermitView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

pub async fn retest(call: &mut Call, input: Retest) -> Result<Reply<With<Findings>>> {
    let permit = permits::with_receipt(&mut call.tx, input.receipt_id).await?;
    let terms = proposals::get(&mut call.tx, permit.proposal_id).await?.terms;
    let survey = Survey::of(call).await?;
    let all = survey.retest(&mut call.tx, &terms).await?;
    let in_the_way = survey.in_the_way(Some(&permit));
    let bids = notices::bids(&mut call.tx, &survey.desk).await?;
    let warning = bids
        .iter()
        .find(|bid| bid.permit.id == permit.id)
        .and_then(|bid| bid.warning(&survey.judge));
    let summary = format!(
        "{}Retested {}, with {} of {} reopening conditions met: {}; no hours moved",
        warning.map(|warning| warning.text + " ").unwrap_or_default(),
        survey.desk.named(&permit.title),
        all.iter().filter(|condition| condition.met).count(),
        all.len(),
        survey.recommendation(&survey.highlights(&mut call.tx).await?, in_the_way),
    );

    let state = State::of(&survey.desk, call);
    let rest = all.into_iter().zip(1_usize..).skip(input.paging.position()?.unwrap_or(0));
    let (conditions, next_cursor) = input.paging.page_at(&(&state, &summary), rest.collect());
    let reply = Reply::new(summarised(summary, next_cursor.as_ref()), state);
    let findings = Findings {
        permit: (&permit).into(),
        conditions,
        recommended: survey.recommended().map(|place| place.id),
        would_displace: in_the_way.map(PermitView::from),
        next_cursor,
    };
    Ok(with(findings, reply))
}
