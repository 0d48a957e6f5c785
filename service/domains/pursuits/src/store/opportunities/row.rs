//! An opportunity as its columns. Rows are written as JSON, so that one statement takes thousands.

use std::sync::Arc;

use carryover_kernel::text::folded;
use carryover_kernel::{Named, Timestamp};
use serde::Serialize;
use sqlx::types::Json;

use crate::import::{Stamps, key_of};
use crate::money::{Amount, Currency, Money};
use crate::rules::{
    Amendment, Details, Feed, Fit, Gate, Opportunity, OpportunityId, Rationale, Scope, SetAside,
    Status, Tender,
};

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
    scope: Option<Json<Scope>>,
    rationale: Option<Json<Rationale>>,
    amendments: Option<Json<Vec<Amendment>>>,
    added_at: Option<Timestamp>,
    feed: Option<Named<Feed>>,
    #[sqlx(skip)]
    is_outside: Option<bool>,
    #[sqlx(skip)]
    words: String,
    pub stamps: Option<Json<Stamps>>,
}

impl Row {
    pub fn new(opportunity: Opportunity, stamps: Option<Stamps>, fit: &Fit) -> Self {
        let Opportunity { id, tender, gates, set_aside, rationale, amendments, added_at, feed } =
            opportunity;
        let searched =
            [&tender.reference, &tender.buyer, &tender.description].into_iter().flatten();
        let lots = tender.scope.lots.iter().filter_map(|lot| lot.title.as_ref());
        let words: Vec<_> =
            searched.chain([&tender.title]).chain(lots).map(|text| folded(text)).collect();
        Self {
            id,
            key: key_of(&tender),
            is_outside: fit.misfit(&tender).map(|_| true),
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
            scope: Some(Json(tender.scope)).filter(|scope| !scope.is_empty()),
            rationale: rationale.map(Json),
            amendments: Some(Json(amendments)).filter(|amendments| !amendments.is_empty()),
            added_at,
            feed: feed.map(Named),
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
            scope: row.scope.unwrap_or_default().0,
            details: row.details.map(|json| json.0).unwrap_or_default(),
        };
        Self {
            id: row.id,
            tender,
            gates: row.gates.map(|json| json.0),
            set_aside: row.set_aside.map(|json| json.0),
            rationale: row.rationale.map(|json| json.0),
            amendments: row.amendments.unwrap_or_default().0,
            added_at: row.added_at,
            feed: row.feed.map(|feed| feed.0),
        }
    }
}

pub fn money(thousandths: Option<i64>, currency: Option<Currency>) -> Option<Money> {
    Some(Money { amount: Amount::from_thousandths(thousandths?)?, currency: currency? })
}
