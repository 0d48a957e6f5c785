//! What a release says of a tender's scope and conditions.

use std::collections::HashSet;

use carryover_kernel::{Timestamp, Zone};
use lazy_regex::regex_is_match;
use serde::Serialize;

use super::super::clean;
use super::json::{self, Period, Published, Suitability, Tender};
use super::lenient::{Field, Scalar};
use super::release::{Claim, Weight, is_dropped};
use super::value;
use crate::rules::{CONDITIONS, Cpv, Dates, Lot, MOST_CODES, MOST_LOTS, MOST_REGIONS, distinct};
use crate::spelling;

const LONGEST_CONDITIONS: usize = 4000;

/// Each is empty where the release is silent.
#[derive(Debug, Serialize)]
pub(super) struct Particulars {
    pub cpv: Option<Claim<Vec<Cpv>>>,
    pub regions: Option<Claim<Vec<String>>>,
    pub lots: Option<Claim<Vec<Lot>>>,
    pub dates: Dates,
    pub details: Vec<(&'static str, String)>,
    /// For a release that names no notice of its own.
    pub page: Option<Claim<Option<String>>>,
    /// The publisher's account of its latest amendment.
    pub note: Option<String>,
}

impl Particulars {
    pub fn of(published: &Published, tender: &Tender, is_closed: bool, zone: &Zone) -> Self {
        // An award notice lists only what it awards, and an amendment may list only the lots that it changes.
        let unless_closed = |weight| if is_closed { Weight::Partial } else { weight };
        let lots = lots(tender);
        Self {
            cpv: claim(unless_closed(Weight::Stated), codes(tender)),
            regions: claim(unless_closed(Weight::Stated), regions(tender)),
            lots: claim(unless_closed(Weight::Lots(tender.lots.iter().count())), lots),
            dates: dates(tender, zone),
            details: details(tender),
            page: page(published).map(|address| Claim(Weight::Derived, Some(address))),
            note: note(tender),
        }
    }
}

fn claim<T>(weight: Weight, items: Vec<T>) -> Option<Claim<Vec<T>>> {
    (!items.is_empty()).then_some(Claim(weight, items))
}

fn codes(tender: &Tender) -> Vec<Cpv> {
    let of_items = tender.items.iter().flat_map(|item| {
        item.classification.given().into_iter().chain(item.additional_classifications.iter())
    });
    let own =
        tender.classification.given().into_iter().chain(tender.additional_classifications.iter());
    let read = |entry: &json::Classification| {
        entry.scheme.text().is_none_or(|scheme| scheme.eq_ignore_ascii_case("cpv")).then_some(())?;
        let code = Cpv::codes_in(entry.id.text()?).pop()?;
        Some(Cpv { code, label: entry.description.text().and_then(clean::line) })
    };
    let mut seen = HashSet::new();
    own.chain(of_items)
        .filter_map(read)
        .filter(|cpv| seen.insert(cpv.code.clone()))
        .take(MOST_CODES)
        .collect()
}

fn regions(tender: &Tender) -> Vec<String> {
    let of_items = tender.items.iter().flat_map(|item| {
        item.delivery_address.given().into_iter().chain(item.delivery_addresses.iter())
    });
    let addresses = tender.delivery_addresses.iter().chain(of_items);
    distinct(addresses.filter_map(|address| clean::line(address.region.text()?)), MOST_REGIONS)
}

/// A notice without lots often gives itself as one, with nothing but its value.
fn lots(tender: &Tender) -> Vec<Lot> {
    let numbered = tender.lots.iter().zip(1_usize..).filter(|(lot, _)| !is_dropped(&lot.status));
    let lots = numbered.take(MOST_LOTS).map(|(lot, number)| Lot {
        id: lot.id.text().and_then(clean::line).unwrap_or_else(|| number.to_string()),
        title: lot.title.text().and_then(clean::line),
        description: lot.description.text().and_then(clean::detail),
        value: lot.value.given().and_then(value::money),
    });
    let lots: Vec<_> = lots.collect();
    let says_something = |lot: &Lot| {
        lot.title.is_some() || lot.description.is_some() || (lot.value.is_some() && lots.len() > 1)
    };
    if lots.iter().any(says_something) { lots } else { Vec::new() }
}

fn dates(tender: &Tender, zone: &Zone) -> Dates {
    let read = |text: &Field<Scalar>| spelling::deadline(text.text()?, zone).ok();
    let end = |period: &Field<Period>| read(&period.given()?.end_date);
    let start =
        |period: &Field<Period>| spelling::start(period.given()?.start_date.text()?, zone).ok();
    let contracts =
        || tender.lots.iter().map(|lot| &lot.contract_period).chain([&tender.contract_period]);
    Dates {
        published: tender.date_published.text().and_then(|text| text.parse::<Timestamp>().ok()),
        questions_close: end(&tender.enquiry_period),
        award: end(&tender.award_period).or(start(&tender.award_period)),
        contract_starts: contracts().filter_map(start).min(),
        contract_ends: contracts().filter_map(end).max(),
    }
}

fn details(tender: &Tender) -> Vec<(&'static str, String)> {
    let selections = tender.lots.iter().map(|lot| &lot.selection_criteria);
    let criteria =
        [&tender.selection_criteria].into_iter().chain(selections).filter_map(Field::given);
    let conditions = criteria.flat_map(|all| {
        [&all.description]
            .into_iter()
            .chain(all.criteria.iter().flat_map(|one| [&one.description, &one.minimum]))
    });
    let conditions =
        [&tender.eligibility_criteria].into_iter().chain(conditions).filter_map(Field::text);
    let conditions = distinct(conditions.map(String::from), MOST_LOTS).join("\n");

    let suits = |who: fn(&Suitability) -> &Field<bool>| {
        let all = tender.lots.iter().map(|lot| &lot.suitability).chain([&tender.suitability]);
        all.filter_map(Field::given).any(|suitability| who(suitability).given() == Some(&true))
    };
    let suited = [
        (suits(|it| &it.sme), "Small and medium firms"),
        (suits(|it| &it.vcse), "Charities and social enterprises"),
    ];
    let suited: Vec<_> =
        suited.into_iter().filter_map(|(is_suited, who)| is_suited.then_some(who)).collect();

    let all = [
        (CONDITIONS, clean::paragraphs_up_to(&conditions, LONGEST_CONDITIONS)),
        ("Procedure", tender.procurement_method_details.text().and_then(clean::line)),
        ("How to submit", tender.submission_method_details.text().and_then(clean::detail)),
        ("Suitable for", clean::line(&suited.join("; "))),
    ];
    all.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
}

/// Find a Tender's releases are known by their notice's number.
fn page(published: &Published) -> Option<String> {
    let number = published.id.text().filter(|id| regex_is_match!(r"^[0-9]{6}-[0-9]{4}$", id))?;
    let is_theirs = published.ocid.text()?.starts_with("ocds-h6vhtk-");
    is_theirs.then(|| format!("https://www.find-tender.service.gov.uk/Notice/{number}"))
}

fn note(tender: &Tender) -> Option<String> {
    let latest = tender.amendments.iter().next_back()?;
    let corrections =
        latest.unstructured_changes.iter().filter_map(|change| change.new_value.as_ref());
    let texts = [&latest.description, &latest.rationale]
        .into_iter()
        .chain(corrections.map(|new| &new.text));
    clean::detail(&texts.filter_map(Field::text).collect::<Vec<_>>().join("\n"))
}
