//! What a release says that a tender is worth.

use std::collections::HashSet;

use serde::Serialize;

use super::super::clean;
use super::json::{Lot, Tender, Value};
use super::lenient::{Scalar, Several};
use super::release::{Claim, Weight, is_dropped};
use crate::money::{Amount, Currency, Money};
use crate::spelling::{self, Sign};

/// The amount and the currency merge apart, since an amendment may give only a new amount.
#[derive(Debug, Default, Serialize)]
pub(super) struct Valuation {
    pub amount: Option<Claim<Option<Amount>>>,
    pub currency: Option<Claim<Option<Currency>>>,
    #[serde(skip)]
    pub remark: Option<String>,
}

struct Sum {
    amount: Amount,
    currency: Option<Currency>,
    includes_tax: bool,
}

impl Valuation {
    pub fn of(tender: &Tender, is_closed: bool) -> Self {
        let own = tender.value.given().map_or(Ok(None), sum);
        if let Ok(Some(sum)) = own {
            return Self::claiming(Weight::Stated, &sum, None);
        }
        let is_removed = tender.value.removes(|value| &value.amount);
        let weight = match (is_removed, is_closed) {
            (true, _) => Weight::Stated,
            (false, false) => Weight::Lots(tender.lots.iter().count()),
            // An award notice lists only the lots that it awards.
            (false, true) => Weight::Partial,
        };
        let mut valuation = Self::of_lots(&tender.lots, weight, is_closed);
        if is_removed {
            valuation.amount.get_or_insert(Claim(weight, None));
        }
        valuation.remark = valuation.remark.or(own.err());
        valuation
    }

    fn of_lots(lots: &Several<Lot>, weight: Weight, is_closed: bool) -> Self {
        let on_offer = lots.iter().filter(|lot| is_closed || !is_dropped(&lot.status));
        let values: Vec<_> = on_offer.map(|lot| sum(lot.value.given()?).ok()?).collect();
        let sums: Vec<&Sum> = values.iter().flatten().collect();
        let Some(first) = sums.first() else { return Self::default() };
        let not_added = |why: &str| Some(format!("{why}, so they are not added up."));
        let currencies: HashSet<_> = sums.iter().filter_map(|sum| sum.currency).collect();
        if currencies.len() > 1 {
            let count = if currencies.len() == 2 { "two" } else { "several" };
            let remark = not_added(&format!("Its lots are in {count} currencies"));
            return Self { amount: Some(Claim(weight, None)), currency: None, remark };
        }
        if sums.len() < values.len() || sums.iter().any(|sum| sum.currency.is_none()) {
            return Self { remark: not_added("Not all its lots have a value"), ..Self::default() };
        }
        let total =
            sums.iter().try_fold(0_i64, |all, sum| all.checked_add(sum.amount.thousandths()));
        let Some(amount) = total.and_then(Amount::from_thousandths) else {
            return Self { remark: not_added("Its lots are too large"), ..Self::default() };
        };
        let includes_tax = sums.iter().any(|sum| sum.includes_tax);
        let total = Sum { amount, currency: first.currency, includes_tax };
        Self::claiming(weight, &total, Some("is the sum of its lots"))
    }

    fn claiming(weight: Weight, sum: &Sum, origin: Option<&str>) -> Self {
        let caveats = [
            origin,
            sum.includes_tax.then_some("includes tax"),
            sum.currency.is_none().then_some("counts only if another release names its currency"),
        ];
        let caveats: Vec<&str> = caveats.into_iter().flatten().collect();
        Self {
            amount: Some(Claim(weight, Some(sum.amount))),
            currency: sum.currency.map(|currency| Claim(weight, Some(currency))),
            remark: (!caveats.is_empty()).then(|| format!("Its value {}.", caveats.join(" and "))),
        }
    }

    pub fn is_mentioned(&self) -> bool {
        self.amount.is_some() || self.remark.is_some()
    }

    /// How much its remark matters. One on a value that was left out is as good as any.
    pub fn weight(&self) -> Weight {
        self.amount.as_ref().map_or(Weight::Stated, |Claim(weight, _)| *weight)
    }
}

/// The error is a remark.
fn sum(value: &Value) -> Result<Option<Sum>, String> {
    let given = [(value.amount.given(), false), (value.amount_gross.given(), true)];
    let mut placeholder = None;
    for (text, includes_tax) in given {
        let Some(text) = text.filter(|text| !clean::is_unknown(text)) else { continue };
        let (amount, named) = amount(text).ok_or_else(|| unreadable("value", text))?;
        if amount.thousandths() > 0 {
            let currency = currency(value.currency.text())?.or(named);
            return Ok(Some(Sum { amount, currency, includes_tax }));
        }
        placeholder = Some("Its value is published as 0, which counts as not given.".into());
    }
    placeholder.map_or(Ok(None), Err)
}

fn amount(scalar: &Scalar) -> Option<(Amount, Option<Currency>)> {
    match scalar {
        Scalar::Number(digits) => Some((digits.parse::<f64>().ok()?.try_into().ok()?, None)),
        Scalar::Text(text) => {
            let figure = spelling::figure(text).ok().filter(|figure| figure.sign().is_ok())?;
            Some((figure.amount, figure.currency))
        }
    }
}

fn currency(code: Option<&str>) -> Result<Option<Currency>, String> {
    let Some(code) = code.filter(|code| !clean::is_unknown(code)) else { return Ok(None) };
    let currency = Currency::new(code).or_else(|| Sign::read(code)?.currency(None));
    currency.map(Some).ok_or_else(|| unreadable("currency", code))
}

fn unreadable(field: &str, text: &str) -> String {
    format!("Its {field} {} cannot be read, so the value is left out.", clean::cited(text))
}

pub(super) fn money(value: &Value) -> Option<Money> {
    let Sum { amount, currency, .. } = sum(value).ok()??;
    Some(Money { amount, currency: currency? })
}
