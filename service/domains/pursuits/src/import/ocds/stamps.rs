//! Merges releases field by field, so that the order in which they arrive does not matter.

use std::collections::BTreeMap;

use carryover_kernel::Timestamp;
use serde::{Deserialize, Serialize};

use super::super::sheet::Said;
use super::release::{Claim, Release, Weight};
use crate::money::{Amount, Currency, Money};
use crate::rules::{Status, Tender};

/// The detail that keeps a later deadline in view.
const LAST_DEADLINE: &str = "Last deadline";

/// For each field, the release that last spoke of it.
///
/// An owner's edit leaves these alone, and so stands until a newer release speaks of its field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamps {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<Stamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    buyer: Option<Stamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<Stamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    amount: Option<Stamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    currency: Option<Stamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deadline: Option<Stamp>,
    /// Each kind of deadline apart, with its time. They take the place of `deadline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    deadlines: Option<[(Option<Stamp>, Option<Timestamp>); 2]>,
    /// Likewise for each lot, by its id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    lots: BTreeMap<String, (Option<Stamp>, Option<[Timestamp; 2]>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Stamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Stamp>,
    /// Half of a value, which waits here until a release gives the other half.
    #[serde(skip_serializing_if = "Option::is_none")]
    half_value: Option<(Option<Amount>, Option<Currency>)>,
    /// Of the scope's parts and the details, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    particulars: BTreeMap<String, Stamp>,
    #[serde(default, skip_serializing_if = "Said::is_empty")]
    pub(in super::super) sheet: Said,
}

/// The claim's weight, the release's date in milliseconds, and its tie-break. The greater wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Stamp(Weight, i64, u64);

impl Stamps {
    pub(in super::super) fn has_closed(&self, tender: &Tender) -> bool {
        self.status.is_some() && tender.status == Status::Closed
    }

    /// What a release that has been applied says in vain.
    pub(in super::super) fn passed_over(&self, release: &Release) -> Option<&'static str> {
        let has_fewer_lots = matches!(
            (&release.claims.value.amount, self.amount),
            (Some(Claim(Weight::Lots(listed), _)), Some(Stamp(Weight::Lots(known), since, _)))
                if *listed < known && release.date.timestamp_millis() > since
        );
        let lots =
            "A release revalues only some of its lots, which is not applied. Check its value.";
        let words = "A release corrects it in words, which are not applied. Read the notice.";
        has_fewer_lots.then_some(lots).or(release.is_corrected_in_words.then_some(words))
    }

    pub(in super::super) fn apply(&mut self, releases: &[Release], tender: &mut Tender) {
        for release in releases {
            self.apply_fields(release, tender);
            self.apply_particulars(release, tender);
        }
        self.apply_deadlines(releases, tender);
    }

    /// The date of the latest release that has had its way, in milliseconds.
    pub(in super::super) fn latest(&self) -> Option<i64> {
        let deadlines = self.deadlines.iter().flatten().map(|(stamp, _)| *stamp);
        let fields = [self.title, self.description, self.amount, self.deadline, self.status];
        let all =
            fields.into_iter().chain(deadlines).flatten().chain(self.particulars.values().copied());
        all.map(|Stamp(_, date, _)| date).max()
    }

    fn apply_particulars(&mut self, release: &Release, tender: &mut Tender) {
        let (claims, tie_break) = &*release.particulars;
        release.write(&claims.page, &mut self.source, &mut tender.source);
        let mut wins = |name: &str, weight| {
            let stamp = Stamp(weight, release.date.timestamp_millis(), *tie_break);
            let wins = self.particulars.get(name).is_none_or(|last| stamp > *last);
            wins.then(|| self.particulars.insert(name.into(), stamp)).is_some()
        };
        let scope = &mut tender.scope;
        if let Some(Claim(_, cpv)) = claims.cpv.as_ref().filter(|claim| wins("cpv", claim.0)) {
            scope.cpv.clone_from(cpv);
        }
        if let Some(Claim(_, regions)) =
            claims.regions.as_ref().filter(|claim| wins("regions", claim.0))
        {
            scope.regions.clone_from(regions);
        }
        if let Some(Claim(_, lots)) = claims.lots.as_ref().filter(|claim| wins("lots", claim.0)) {
            scope.lots.clone_from(lots);
        }
        let (said, dates) = (&claims.dates, &mut scope.dates);
        for (name, said, date) in [
            ("published", said.published, &mut dates.published),
            ("questions_close", said.questions_close, &mut dates.questions_close),
            ("award", said.award, &mut dates.award),
            ("contract_starts", said.contract_starts, &mut dates.contract_starts),
            ("contract_ends", said.contract_ends, &mut dates.contract_ends),
        ] {
            *date = said.filter(|_| wins(name, Weight::Stated)).or(*date);
        }
        for (name, text) in claims.details.iter().filter(|(name, _)| wins(name, Weight::Stated)) {
            tender.set_detail(name, Some(text.clone()));
        }
    }

    fn apply_fields(&mut self, release: &Release, tender: &mut Tender) {
        let claims = &release.claims;
        release.write(&claims.title, &mut self.title, &mut tender.title);
        release.write(&claims.buyer, &mut self.buyer, &mut tender.buyer);
        release.write(&claims.description, &mut self.description, &mut tender.description);
        release.write(&claims.status, &mut self.status, &mut tender.status);
        release.write(&claims.source, &mut self.source, &mut tender.source);

        let whole = tender.value.map(|value| (Some(value.amount), Some(value.currency)));
        let (mut amount, mut currency) = whole.or(self.half_value).unwrap_or_default();
        let is_new_amount = release.write(&claims.value.amount, &mut self.amount, &mut amount);
        let is_new_currency =
            release.write(&claims.value.currency, &mut self.currency, &mut currency);
        if is_new_amount || is_new_currency {
            tender.value =
                amount.zip(currency).map(|(amount, currency)| Money { amount, currency });
            self.half_value =
                (amount.is_some() != currency.is_some()).then_some((amount, currency));
        }
    }

    /// Of all the releases at once, since finding the first deadline reads every lot.
    fn apply_deadlines(&mut self, releases: &[Release], tender: &mut Tender) {
        let mut deadlines = self.deadlines.unwrap_or_default();
        // An earlier version knew one kind only, and left its time in the tender.
        if let (Some(stamp), [tenders, ..]) = (self.deadline, &mut deadlines) {
            *tenders = (Some(stamp), tender.deadline);
        }
        let mut is_news = false;
        for release in releases {
            for (claim, (stamp, deadline)) in
                release.claims.deadlines.claims().iter().zip(&mut deadlines)
            {
                is_news |= release.write(claim, stamp, deadline);
            }
            for (id, claim) in release.claims.deadlines.claims_on_lots() {
                let (stamp, times) = self.lots.entry(id.clone()).or_default();
                let had_times = times.is_some();
                is_news |=
                    release.write(&Some(claim), stamp, times) && (had_times || times.is_some());
            }
        }
        if is_news {
            let of_lots = || self.lots.values().filter_map(|(_, times)| *times).flatten();
            let all = || deadlines.iter().filter_map(|(_, deadline)| *deadline).chain(of_lots());
            tender.deadline = all().min();
            let last = all().max().filter(|last| Some(*last) != tender.deadline);
            tender.set_detail(LAST_DEADLINE, last.map(|last| format!("{last:?}")));
            (self.deadline, self.deadlines) =
                (None, Some(deadlines).filter(|it| it.iter().any(|(stamp, _)| stamp.is_some())));
        }
    }
}

impl Release {
    /// Puts the claim in `field` if it beats the `last` one, and says whether it did.
    fn write<T: Clone>(
        &self,
        claim: &Option<Claim<T>>,
        last: &mut Option<Stamp>,
        field: &mut T,
    ) -> bool {
        let Some(Claim(weight, value)) = claim else { return false };
        let stamp = Some(Stamp(*weight, self.date.timestamp_millis(), self.tie_break));
        let wins = stamp > *last;
        if wins {
            *last = stamp;
            field.clone_from(value);
        }
        wins
    }
}
