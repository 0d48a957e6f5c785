//! When a release says that something is due. The first of those times is the tender's deadline.

use std::collections::BTreeMap;

use carryover_kernel::{Timestamp, Zone};
use serde::Serialize;

use super::super::clean;
use super::json::{Correction, Dated, Tender};
use super::lenient::{Field, Scalar};
use super::release::{Claim, Weight, is_dropped};
use crate::spelling;

/// "Time limit for receipt of tenders", in the standard forms that corrigenda refer to.
const DEADLINE_SECTION: &str = "IV.2.2";

type Due = Option<Claim<Option<Timestamp>>>;

/// They merge apart, since an amendment may move one and say nothing of the others.
#[derive(Debug, Default, Serialize)]
pub(super) struct Deadlines {
    /// Under the name that stored stamps were hashed with.
    #[serde(rename = "deadline")]
    pub tenders: Due,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interest: Due,
    /// The first and last time of each lot that has one, by its id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    lots: BTreeMap<String, [Timestamp; 2]>,
    #[serde(skip)]
    dropped_lots: Vec<String>,
    #[serde(skip)]
    unreadable: Option<String>,
}

impl Deadlines {
    pub fn of(tender: &Tender, zone: &Zone) -> Self {
        let mut unreadable = None;
        let mut read = |text: &Scalar| {
            let deadline = spelling::deadline(text, zone).ok();
            if deadline.is_none() && !clean::is_unknown(text) {
                unreadable = Some(clean::cited(text));
            }
            deadline
        };
        let mut stated = |text: Option<&Scalar>, is_removed: bool| match text {
            Some(text) => read(text).map(|deadline| Claim(Weight::Stated, Some(deadline))),
            None => is_removed.then_some(Claim(Weight::Stated, None)),
        };
        let is_removed = tender.tender_period.removes(|period| &period.end_date);
        let tenders = stated(corrected_end(tender, zone), is_removed);
        let interest = &tender.expression_of_interest_deadline;
        let interest = stated(interest.given(), matches!(interest, Field::Null));

        let (mut lots, mut dropped_lots) = (BTreeMap::new(), Vec::new());
        for (lot, number) in tender.lots.iter().zip(1_usize..) {
            let id = lot.id.text().and_then(clean::line).unwrap_or_else(|| number.to_string());
            if is_dropped(&lot.status) {
                dropped_lots.push(id);
                continue;
            }
            let end = lot.tender_period.given().and_then(|period| period.end_date.given());
            let stated = end.into_iter().chain(lot.expression_of_interest_deadline.given());
            let times: Vec<_> = stated.filter_map(&mut read).collect();
            if let Some((first, last)) = times.iter().min().zip(times.iter().max()) {
                lots.insert(id, [*first, *last]);
            }
        }
        Self { tenders, interest, lots, dropped_lots, unreadable }
    }

    /// Those on the tender as a whole.
    pub fn claims(&self) -> [&Due; 2] {
        [&self.tenders, &self.interest]
    }

    /// A lot that has been dropped stays so, whatever is said of it before or after.
    pub fn claims_on_lots(&self) -> impl Iterator<Item = (&String, Claim<Option<[Timestamp; 2]>>)> {
        let timed = self.lots.iter().map(|(id, times)| (id, Claim(Weight::Derived, Some(*times))));
        timed.chain(self.dropped_lots.iter().map(|id| (id, Claim(Weight::Stated, None))))
    }

    pub fn are_mentioned(&self) -> bool {
        self.unreadable.is_some()
            || !self.lots.is_empty()
            || self.claims().iter().any(|claim| claim.is_some())
    }

    pub fn remark(&self, zone: &Zone) -> Option<String> {
        if let Some(text) = &self.unreadable {
            return Some(format!("Its deadline {text} cannot be read, so it is left out."));
        }
        let own = || self.claims().into_iter().flatten().filter_map(|Claim(_, deadline)| *deadline);
        let all = || own().chain(self.lots.values().flatten().copied());
        let last = spelling::written(all().max().filter(|last| Some(*last) != all().min())?, zone);
        Some(format!("It has several deadlines, and the first counts. The last is {last}."))
    }
}

/// Whether it corrects anything else, which only a person can make sense of.
pub fn has_other_corrections(tender: &Tender) -> bool {
    corrections(tender).any(|correction| new_deadline(correction).is_none())
}

/// A release that states the period may still list old corrections, so there each counts only if it
/// starts from the day that stands.
fn corrected_end<'a>(tender: &'a Tender, zone: &Zone) -> Option<&'a Scalar> {
    let stated = tender.tender_period.given().and_then(|period| period.end_date.given());
    let day = |text: Option<&Scalar>| Some(zone.wall(spelling::deadline(text?, zone).ok()?).date());
    corrections(tender).fold(stated, |end, correction| {
        let applies = stated.is_none() || day(date_in(&correction.old_value)) == day(end);
        new_deadline(correction).filter(|_| applies).or(end)
    })
}

fn corrections(tender: &Tender) -> impl Iterator<Item = &Correction> {
    tender.amendments.iter().flat_map(|amendment| amendment.unstructured_changes.iter())
}

fn new_deadline(correction: &Correction) -> Option<&Scalar> {
    let section = correction.r#where.as_ref()?.section.as_deref()?;
    let is_it = section.trim_end_matches([')', '.']).eq_ignore_ascii_case(DEADLINE_SECTION);
    date_in(&correction.new_value).filter(|_| is_it)
}

fn date_in(value: &Option<Dated>) -> Option<&Scalar> {
    value.as_ref()?.date.as_ref()
}
