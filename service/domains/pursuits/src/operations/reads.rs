//! Searching, comparing and retesting. None of them moves an hour.

use std::collections::HashSet;

use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Refusal, Reply, Result, Text, Timestamp, Zone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, currency_in, with};
use crate::money::{Amount, Currency};
use crate::results::{Compared, Detailed, PermitView, State};
use crate::rules::{Candidate, Judge, OpportunityId, Order, ReceiptId, Retested, Tier};
use crate::spelling;
use crate::store::{desk, opportunities, permits, proposals};
use crate::survey::Survey;

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// Words that must all appear in the title, buyer, reference or description.
    query: Option<Text<200>>,
    #[schemars(range(min = 0, max = 999_999_999_999_999_i64))]
    min_value: Option<i64>,
    #[schemars(range(min = 0, max = 999_999_999_999_999_i64))]
    max_value: Option<i64>,
    /// Of the value range; by default the workspace's. Nothing is converted.
    currency: Option<Text<60>>,
    /// A date or an instant, included.
    deadline_after: Option<Text<60>>,
    /// Likewise.
    deadline_before: Option<Text<60>>,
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

impl Search {
    /// A range leaves out whatever cannot be compared with it.
    fn ranges(
        &self,
        usual: Option<Currency>,
        zone: &Zone,
    ) -> Result<impl Fn(&Candidate) -> bool + use<>> {
        let read =
            |field, text: Option<&str>, reader: fn(&str, &Zone) -> Result<Timestamp, String>| {
                text.map(|text| reader(text, zone))
                    .transpose()
                    .map_err(|why| Refusal::invalid(field, why))
            };
        let after = read("deadline_after", self.deadline_after.as_deref(), spelling::start)?;
        let before = read("deadline_before", self.deadline_before.as_deref(), spelling::deadline)?;
        let [least, most] =
            [self.min_value, self.max_value].map(|bound| bound.and_then(Amount::whole));
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            return Err(Refusal::invalid("max_value", "must not be less than min_value"));
        }
        if after.zip(before).is_some_and(|(after, before)| after > before) {
            return Err(Refusal::invalid("deadline_before", "must not come before deadline_after"));
        }
        let currency =
            currency_in(self.currency.as_deref())?.or(usual.filter(|_| least.or(most).is_some()));
        Ok(move |candidate: &Candidate| {
            let value = candidate.value.filter(|value| Some(value.currency) == currency);
            (currency.is_none() || value.is_some())
                && is_within(value.map(|value| value.amount), least, most)
                && is_within(candidate.deadline, after, before)
        })
    }
}

fn is_within<T: Ord + Copy>(value: Option<T>, least: Option<T>, most: Option<T>) -> bool {
    least.is_none_or(|least| value.is_some_and(|value| value >= least))
        && most.is_none_or(|most| value.is_some_and(|value| value <= most))
}

pub async fn search(call: &mut Call, input: Search) -> Result<Reply<With<Found>>> {
    let desk = desk::load(&mut call.tx).await?;
    let is_in_range = input.ranges(desk.currency, &call.zone())?;
    let query = input.query.as_deref().unwrap_or_default();
    let mut candidates = opportunities::candidates(&mut call.tx, query).await?;
    candidates.retain(is_in_range);
    let ranking = Judge::new(&desk, call.zone(), call.now).rank(&candidates);

    let (state, paging) = (State::of(&desk, call), &input.paging);
    let places = ranking.after(paging.position()?).iter().take(paging.limit() + 1);
    let rows = opportunities::at(&mut call.tx, places.collect()).await?;
    let rows =
        rows.iter().map(|(each, place)| (Detailed::of(each, place.eligibility), place.order));
    let (opportunities, next_cursor) = paging.page_at(&state, rows.collect());

    let (total, eligible) = (candidates.len(), ranking.eligible().count());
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
    /// Eligible, but of unknown value or in another currency.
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
    let verdict = survey.verdict(&mut call.tx).await?;
    let mut summary = survey.recommendation(&verdict, survey.in_the_way(None));
    if let Some((loser, _)) = &verdict.larger_loser {
        let why = judge.obstacle(loser).unwrap_or("is worth less at its win chance".into());
        summary.push_str(&format!("; the larger {} {why}", desk.named(&loser.tender.title)));
    }

    let state = State::of(desk, call);
    let places = ranking.after(paging.position::<Order>()?).iter().take(paging.limit() + 1);
    let rows = opportunities::at(&mut call.tx, places.collect()).await?;
    let compared = rows.iter().map(|(each, place)| (Compared::of(each, place, judge), place.order));
    let (page, next_cursor) = paging.page_at(&(&state, &summary), compared.collect());
    let mut is_apart = rows.iter().map(|(_, place)| place.order.tier == Tier::Apart);
    let (listed_apart, listed) =
        page.into_iter().partition(|_| is_apart.next().unwrap_or_default());

    let reply = Reply::new(summarised(summary, next_cursor.as_ref()), state);
    let comparison = Comparison {
        recommended: ranking.recommended().map(|place| place.id),
        planned_hours: ranking.recommended().map_or(0, |place| place.effort_hours),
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
    let summary = format!(
        "Retested {}, with {} of {} reopening conditions met: {}; no hours moved",
        survey.desk.named(&permit.title),
        all.iter().filter(|condition| condition.met).count(),
        all.len(),
        survey.recommendation(&survey.verdict(&mut call.tx).await?, in_the_way),
    );

    let state = State::of(&survey.desk, call);
    let rest = all.into_iter().zip(1_usize..).skip(input.paging.position()?.unwrap_or(0));
    let (conditions, next_cursor) = input.paging.page_at(&(&state, &summary), rest.collect());
    let reply = Reply::new(summarised(summary, next_cursor.as_ref()), state);
    let findings = Findings {
        permit: (&permit).into(),
        conditions,
        recommended: survey.ranking.recommended().map(|place| place.id),
        would_displace: in_the_way.map(PermitView::from),
        next_cursor,
    };
    Ok(with(findings, reply))
}
