//! The files that leave Pursuits: a receipt, and the opportunities as a sheet that imports again.

use carryover_kernel::{Call, Result};
use carryover_view::{Download, Visit, escape};
use indexmap::IndexSet;

use super::import::{CODES, REGIONS, VERDICTS};
use super::rules::{Judge, MOST_DETAILS, Opportunity, Place};
use super::store::{desk, opportunities, permits};
use super::survey::Survey;

const COLUMNS: [&str; 11] = [
    "Reference",
    "Title",
    "Buyer",
    "Value",
    "Currency",
    "Deadline",
    "Status",
    "Effort hours",
    "Win chance",
    "Source",
    "Description",
];
/// Each name is a column in every row, so files of many layouts must not add up without end.
const MOST_DETAIL_COLUMNS: usize = 2 * MOST_DETAILS;
const ROWS_AT_ONCE: usize = 500;

pub async fn receipt(call: &mut Call, visit: &Visit) -> Result<Download> {
    let permit = permits::get(&mut call.tx, visit.id("permit")?).await?;
    let stem = escape::file_stem(&permit.title, desk::load(&mut call.tx).await?.sample);
    let contents = permits::receipt(&mut call.tx, permit.id).await?;
    Download::new(call, format!("{stem}-receipt.json"), "application/json").holding(contents).await
}

pub async fn sheet(call: &mut Call, _: &Visit) -> Result<Download> {
    let Survey { desk, judge, ranking } = Survey::of(call).await?;
    let batches = || ranking.all().chunks(ROWS_AT_ONCE);
    let mut details = IndexSet::new();
    for places in batches() {
        details.extend(opportunities::detail_names(&mut call.tx, places).await?);
        details.truncate(MOST_DETAIL_COLUMNS);
    }
    if !opportunities::whose_scope(&mut call.tx, |scope| scope.cpv.len() + scope.regions.len() > 0)
        .await?
        .is_empty()
    {
        details.extend([CODES, REGIONS].map(String::from));
    }
    let header: Vec<_> =
        COLUMNS.into_iter().chain(VERDICTS).chain(details.iter().map(String::as_str)).collect();
    let name = format!("{}.csv", escape::file_stem("opportunities", desk.sample));
    let mut file = Download::new(call, name, "text/csv; charset=utf-8");
    file.contents.put(escape::csv(&header, None::<Vec<_>>)?).await?;
    for places in batches() {
        let placed = opportunities::at(&mut call.tx, places.iter().collect()).await?;
        let rows = placed.into_iter().map(|placed| row(placed, &details, &judge));
        file.contents.put(escape::csv_rows(rows)?).await?;
    }
    Ok(file)
}

fn row(
    (opportunity, place): (Opportunity, Place),
    details: &IndexSet<String>,
    judge: &Judge,
) -> Vec<String> {
    let why = judge.why(&opportunity, &place);
    let tender = opportunity.tender;
    let details = details.iter().map(|name| match (tender.details.get(name), name.as_str()) {
        (None, CODES) => tender.scope.codes_in_words(),
        (None, REGIONS) => tender.scope.regions_listed(),
        (text, _) => text.cloned(),
    });
    let fields = [
        tender.reference,
        Some(tender.title),
        tender.buyer,
        tender.value.map(|value| value.amount.plain()),
        tender.value.map(|value| value.currency.into()),
        tender.deadline.map(|deadline| deadline.to_rfc3339()),
        Some(format!("{:?}", tender.status)),
        tender.effort_hours.map(|hours| hours.to_string()),
        tender.win_chance.map(|chance| format!("{chance}%")),
        tender.source,
        tender.description,
        place.rank.map(|rank| rank.to_string()),
        Some(place.eligibility.label().into()),
        Some(why),
    ];
    fields.into_iter().chain(details).map(Option::unwrap_or_default).collect()
}
