//! An opportunity as its columns. Rows are written as JSON, so that one statement takes thousands.

use std::sync::Arc;

use carryover_kernel::text::folded;
use carryover_kernel::{Named, Timestamp};
use serde::Serialize;
use sqlx::types::Json;

use crate::import::{Stamps, key_of};
use crate::money::{Amount, Currency, Money};
use crate::rules::{Details, Gate, Opportunity, OpportunityId, SetAside, Status, Tender};

#[derive(Serialize, sqlx::FromRow)]
pub struct Row {
    id: OpportunityId,
    pub key: String,
    amount: Option<i64>,
    currency: Option<Named<Currency>>,
    deadline: Option<Timestamp>,
    status: Named<Status>,
    effort_hours: Option<i32>,
    win_chance: Option<i16>,
    gates: Option<Json<Arc<[Gate]>>>,
    set_aside: Option<Json<SetAside>>,
    reference: Option<String>,
    title: String,
    buyer: Option<String>,
    description: Option<String>,
    source: Option<String>,
    details: Option<Json<Details>>,
    #[sqlx(skip)]
    words: String,
    pub stamps: Option<Json<Stamps>>,
}

impl Row {
    pub fn new(opportunity: Opportunity, stamps: Option<Stamps>) -> Self {
        let Opportunity { id, tender, gates, set_aside } = opportunity;
        let searched =
            [&tender.reference, &tender.buyer, &tender.description].into_iter().flatten();
        let words: Vec<_> = searched.chain([&tender.title]).map(|text| folded(text)).collect();
        Self {
            id,
            key: key_of(&tender),
            amount: tender.value.map(|value| value.amount.thousandths()),
            currency: tender.value.map(|value| Named(value.currency)),
            deadline: tender.deadline,
            status: Named(tender.status),
            effort_hours: tender.effort_hours.and_then(|hours| hours.try_into().ok()),
            win_chance: tender.win_chance.map(i16::from),
            gates: gates.map(Json),
            set_aside: set_aside.map(Json),
            reference: tender.reference,
            title: tender.title,
            buyer: tender.buyer,
            description: tender.description,
            source: tender.source,
            details: Some(Json(tender.details)).filter(|details| !details.is_empty()),
            words: words.join(" "),
            stamps: stamps.map(Json),
        }
    }
}

impl From<Row> for Opportunity {
    fn from(row: Row) -> Self {
        let tender = Tender {
            reference: row.reference,
            title: row.title,
            buyer: row.buyer,
            description: row.description,
            value: money(row.amount, row.currency.map(|currency| currency.0)),
            deadline: row.deadline,
            status: row.status.0,
            effort_hours: row.effort_hours.map(i32::unsigned_abs),
            win_chance: row.win_chance.and_then(|chance| chance.try_into().ok()),
            source: row.source,
            details: row.details.map(|json| json.0).unwrap_or_default(),
        };
        let (gates, set_aside) = (row.gates.map(|json| json.0), row.set_aside.map(|json| json.0));
        Self { id: row.id, tender, gates, set_aside }
    }
}

pub fn money(thousandths: Option<i64>, currency: Option<Currency>) -> Option<Money> {
    Some(Money { amount: Amount::from_thousandths(thousandths?)?, currency: currency? })
}
