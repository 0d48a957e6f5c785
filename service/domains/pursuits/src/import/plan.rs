//! What a file would add and change, worked out before anything is written.

use std::collections::HashMap;

use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Digest, Revision, Timestamp, Zone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::notice::Merged;
use super::{Answers, Difference, Layout, Question, Reading, Skipped, Stamps, changes};
use crate::money::{Currency, Money};
use crate::rules::{Opportunity, OpportunityId, Status};

const MOST_LISTED: usize = 100;

pub struct Kept {
    pub opportunity: Opportunity,
    pub stamps: Stamps,
}

pub struct Plan {
    pub writes: Vec<Kept>,
    pub report: Report,
    pub layout: Option<Layout>,
}

/// A file that waits for the owner's word.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    pub name: String,
    /// Of the file and the answers. Send it back to answer or to confirm.
    pub digest: Digest,
    /// What the report was worked out against.
    pub revision: Revision,
    /// In which its times were read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    pub answers: Answers,
    /// While there are any, there is no report.
    pub questions: Vec<Question>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
    /// Beside a spreadsheet's report: which column was taken for what.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    pub skipped: usize,
    /// Each list names the first 100. Those with remarks come first.
    pub additions: Vec<Listed>,
    pub changes: Vec<Listed>,
    pub skips: Vec<Skipped>,
    pub notes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Listed {
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Money>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Timestamp>,
    pub status: Status,
    /// Those that change.
    pub fields: Vec<String>,
    /// What they were and will be.
    #[serde(default)]
    pub differences: Vec<Difference>,
    pub remarks: Vec<String>,
}

impl Plan {
    pub fn new(
        Reading { notices, mut skipped, mut notes, layout }: Reading,
        mut known: HashMap<String, Kept>,
        zone: &Zone,
        mut new_id: impl FnMut() -> OpportunityId,
    ) -> Self {
        let (mut writes, mut additions, mut altered) = (Vec::new(), Vec::new(), Vec::new());
        let (mut unchanged, mut edits_kept) = (0, 0);
        for notice in notices {
            let old = known.remove(&notice.key);
            let Merged { tender, stamps, caution, keeps_an_edit } =
                notice.merge(old.as_ref().map(|old| (&old.opportunity.tender, &old.stamps)));
            edits_kept += usize::from(keeps_an_edit);
            let before =
                old.as_ref().map(|old| &old.opportunity.tender).filter(|it| **it != tender);
            let fields = before.map(|before| changes(before, &tender));
            let differences = before.map(|before| Difference::between(before, &tender, zone));
            let listed = Listed {
                title: tender.title.clone(),
                value: tender.value,
                deadline: tender.deadline,
                status: tender.status,
                fields: fields.into_iter().flatten().map(str::to_owned).collect(),
                differences: differences.unwrap_or_default(),
                remarks: caution.map(str::to_owned).into_iter().chain(notice.remarks).collect(),
            };
            match (&old, caution) {
                (None, _) => additions.push(listed),
                _ if !listed.fields.is_empty() => altered.push(listed),
                (_, Some(why)) => {
                    skipped.push(Skipped { place: quoted(&tender.title), reason: why.into() })
                }
                (_, None) => unchanged += 1,
            }
            // A newer release that says the same is written too: it must outrank the older ones.
            if old
                .as_ref()
                .is_some_and(|old| (&old.opportunity.tender, &old.stamps) == (&tender, &stamps))
            {
                continue;
            }
            let opportunity = match old {
                Some(old) => Opportunity { tender, ..old.opportunity },
                None => Opportunity::new(new_id(), tender),
            };
            writes.push(Kept { opportunity, stamps });
        }
        if edits_kept > 0 {
            let tenders = counted(edits_kept, "tender");
            notes.push(format!(
                "Later changes to {tenders} stand, since those cells are as they were."
            ));
        }
        let (added, changed, skips) = (additions.len(), altered.len(), skipped.len());
        skipped.truncate(MOST_LISTED);
        let report = Report {
            added,
            changed,
            unchanged,
            skipped: skips,
            additions: first_of(additions),
            changes: first_of(altered),
            skips: skipped,
            notes,
        };
        Self { writes, report, layout }
    }

    /// Of equally common ones, the first in the alphabet.
    pub fn commonest_currency(&self) -> Option<Currency> {
        let mut counts: HashMap<Currency, usize> = HashMap::new();
        for value in self.writes.iter().filter_map(|kept| kept.opportunity.tender.value) {
            *counts.entry(value.currency).or_default() += 1;
        }
        let order =
            |(currency, count): &(Currency, usize)| (usize::MAX - count, currency.to_string());
        counts.into_iter().min_by_key(order).map(|(currency, _)| currency)
    }
}

fn first_of(mut listed: Vec<Listed>) -> Vec<Listed> {
    listed.sort_by_key(|each| each.remarks.is_empty());
    listed.truncate(MOST_LISTED);
    listed
}

/// "3 new, 1 changed, 0 unchanged and 2 skipped".
impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { added, changed, unchanged, skipped, .. } = self;
        write!(f, "{added} new, {changed} changed, {unchanged} unchanged and {skipped} skipped")
    }
}
