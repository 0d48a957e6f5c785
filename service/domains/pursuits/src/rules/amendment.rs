//! How two states of a tender differ, in words, and the record of what has changed it.

use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Digest, Timestamp, Zone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Lot, Opportunity, Tender, canonical};
use crate::spelling;

const LONGEST_SHOWN: usize = 160;
const MOST_SHOWN: usize = 15;
/// Of one tender.
pub const AMENDMENTS_KEPT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Amendment {
    /// When it was published, or for a spreadsheet, imported.
    pub at: Timestamp,
    pub changes: Vec<Difference>,
    /// The publisher's own account of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// A field, or the name of a detail.
    pub field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
}

impl Amendment {
    /// Digests are stored, so this must give the same answer in every later release.
    pub fn digest(&self) -> Digest {
        Digest::of(canonical(self))
    }
}

impl Opportunity {
    /// By their order, since one may arrive well after it was published.
    pub fn amendments_after(&self, known: Option<&Digest>) -> &[Amendment] {
        let mut runs = self.amendments.rsplit(|each| Some(&each.digest()) == known);
        runs.next().unwrap_or_default()
    }

    /// Says whether any was new. Later releases repeat the account of an earlier amendment.
    pub fn note_amendments(&mut self, amendments: Vec<Amendment>) -> bool {
        let mut has_new = false;
        for mut amendment in amendments {
            amendment
                .note
                .take_if(|note| self.amendments.iter().any(|old| old.note.as_ref() == Some(note)));
            if amendment.note.is_some() || !amendment.changes.is_empty() {
                self.amendments.push(amendment);
                has_new = true;
            }
        }
        self.amendments.drain(..self.amendments.len().saturating_sub(AMENDMENTS_KEPT));
        has_new
    }
}

impl Difference {
    pub fn between(before: &Tender, after: &Tender, zone: &Zone) -> Vec<Self> {
        let fields = in_words(before, zone).into_iter().zip(in_words(after, zone));
        let fields = fields.map(|((name, was), (_, now))| (name, was, now));
        let dropped = before.details.keys().filter(|name| !after.details.contains_key(*name));
        let details = after.details.keys().chain(dropped).map(|name| {
            (name.as_str(), before.details.get(name).cloned(), after.details.get(name).cloned())
        });
        (fields.chain(details).filter(|(_, was, now)| was != now).take(MOST_SHOWN))
            .map(|(field, was, now)| Self::of(field, was, now))
            .collect()
    }

    /// A long text is shown from a few words before the first that differs.
    fn of(field: &str, was: Option<String>, now: Option<String>) -> Self {
        let [old, new] = [&was, &now].map(|text| text.as_deref().unwrap_or_default().split(' '));
        let alike = old.zip(new).take_while(|(old, new)| old == new).count();
        let shown = |text: String| match alike.saturating_sub(5) {
            skipped if skipped > 0 && text.chars().count() > LONGEST_SHOWN => {
                let rest = text.splitn(skipped + 1, ' ').last().unwrap_or_default();
                format!("…{}", excerpt(rest, LONGEST_SHOWN))
            }
            _ => excerpt(&text, LONGEST_SHOWN),
        };
        Self { field: field.into(), was: was.map(shown), now: now.map(shown) }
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

fn in_words(tender: &Tender, zone: &Zone) -> Vec<(&'static str, Option<String>)> {
    let scope = &tender.scope;
    let lot = |lot: &Lot| {
        let value = lot.value.map(|value| value.to_string());
        let parts =
            [Some(format!("Lot {}", lot.id)), lot.title.clone(), value, lot.description.clone()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    };
    let dates =
        scope.dates.named().map(|(name, at)| (name, at.map(|at| spelling::written(at, zone))));
    let fields = [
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
        (
            "CPV codes",
            scope.cpv.iter().map(ToString::to_string).reduce(|all, one| all + ", " + &one),
        ),
        ("regions", scope.regions_in_words()),
        ("lots", scope.lots.iter().map(lot).reduce(|all, one| all + "; " + &one)),
    ];
    fields.into_iter().chain(dates).collect()
}
