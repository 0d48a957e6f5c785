//! How two states of a tender differ, in words.

use carryover_kernel::Zone;
use carryover_kernel::text::{counted, excerpt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::Tender;
use crate::spelling;

const LONGEST_SHOWN: usize = 160;
const MOST_SHOWN: usize = 15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// A field, or the name of a detail.
    pub field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
}

impl Difference {
    pub fn between(before: &Tender, after: &Tender, zone: &Zone) -> Vec<Self> {
        let fields = in_words(before, zone).into_iter().zip(in_words(after, zone));
        let fields = fields.map(|((name, was), (_, now))| (name, was, now));
        let dropped = before.details.keys().filter(|name| !after.details.contains_key(*name));
        let details = after.details.keys().chain(dropped).map(|name| {
            (name.as_str(), before.details.get(name).cloned(), after.details.get(name).cloned())
        });
        let shown = |text: Option<String>| text.map(|text| excerpt(&text, LONGEST_SHOWN));
        (fields.chain(details).filter(|(_, was, now)| was != now).take(MOST_SHOWN))
            .map(|(field, was, now)| Self { field: field.into(), was: shown(was), now: shown(now) })
            .collect()
    }
}

/// The fields that differ.
pub fn changes(before: &Tender, after: &Tender) -> Vec<&'static str> {
    // In UTC no two instants are written alike.
    let [was, now] = [before, after].map(|tender| in_words(tender, &Zone::named(None)));
    let fields =
        was.into_iter().zip(now).filter(|(was, now)| was != now).map(|((name, _), _)| name);
    fields.chain((before.details != after.details).then_some("details")).collect()
}

fn in_words(tender: &Tender, zone: &Zone) -> [(&'static str, Option<String>); 10] {
    [
        ("reference", tender.reference.clone()),
        ("title", Some(tender.title.clone())),
        ("buyer", tender.buyer.clone()),
        ("description", tender.description.clone()),
        ("value", tender.value.map(|value| value.to_string())),
        ("deadline", tender.deadline.map(|deadline| spelling::written(deadline, zone))),
        ("status", Some(format!("{:?}", tender.status))),
        ("effort", tender.effort_hours.map(|hours| counted(hours, "hour"))),
        ("win chance", tender.win_chance.map(|chance| format!("{chance}%"))),
        ("source", tender.source.clone()),
    ]
}
