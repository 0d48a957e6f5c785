//! What a file would add and change, worked out before anything is written.

use std::cmp::Reverse;
use std::collections::HashMap;

use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Digest, Revision, Timestamp, Zone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::notice::Merged;
use super::{Answers, Layout, Notice, Question, Skipped, Stamps};
use crate::money::{Currency, Money};
use crate::rules::{Difference, Opportunity, OpportunityId, Status, changes};

const MOST_LISTED: usize = 100;

pub struct Kept {
    pub opportunity: Opportunity,
    pub stamps: Stamps,
}

/// Takes a file's notices a few at a time, and keeps only its report.
pub struct Plan {
    report: Report,
    edits_kept: usize,
    currencies: HashMap<Currency, usize>,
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

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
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
    /// With what the file's reader has skipped and noted.
    pub fn new(mut skips: Vec<Skipped>, notes: Vec<String>) -> Self {
        let skipped = skips.len();
        skips.truncate(MOST_LISTED);
        let report = Report { skipped, skips, notes, ..Report::default() };
        Self { report, edits_kept: 0, currencies: HashMap::new() }
    }

    /// Returns what must be written, if anything. `old` is the one that has the notice's key.
    pub fn take(
        &mut self,
        notice: Notice,
        old: Option<Kept>,
        (zone, now): (&Zone, Timestamp),
        new_id: impl FnOnce() -> OpportunityId,
    ) -> Option<Kept> {
        let known = old.as_ref().map(|old| (&old.opportunity.tender, &old.stamps));
        let Merged { tender, stamps, caution, keeps_an_edit } = notice.merge(known);
        let amendments = notice.amendments(known, &tender, zone, now);
        self.edits_kept += usize::from(keeps_an_edit);
        let before = old.as_ref().map(|old| &old.opportunity.tender).filter(|it| **it != tender);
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
        self.report.note(listed, old.is_none(), caution);
        // A newer release that says the same is written too: it must outrank the older ones.
        let is_news = old
            .as_ref()
            .is_none_or(|old| (&old.opportunity.tender, &old.stamps) != (&tender, &stamps));
        let mut opportunity = match old {
            Some(old) => Opportunity { tender, ..old.opportunity },
            None => Opportunity::new(new_id(), tender, now),
        };
        if !opportunity.note_amendments(amendments) && !is_news {
            return None;
        }
        if let Some(value) = opportunity.tender.value {
            *self.currencies.entry(value.currency).or_default() += 1;
        }
        Some(Kept { opportunity, stamps })
    }

    /// Of equally common ones, the first in the alphabet.
    pub fn commonest_currency(&self) -> Option<Currency> {
        let order =
            |(currency, count): &(&Currency, &usize)| (Reverse(**count), currency.to_string());
        self.currencies.iter().min_by_key(order).map(|(currency, _)| *currency)
    }

    pub fn into_report(mut self) -> Report {
        if self.edits_kept > 0 {
            let tenders = counted(self.edits_kept, "tender");
            let note =
                format!("Later changes to {tenders} stand, since those cells are as they were.");
            self.report.notes.push(note);
        }
        self.report
    }
}

impl Report {
    fn note(&mut self, listed: Listed, is_new: bool, caution: Option<&str>) {
        if is_new {
            self.added += 1;
            list(&mut self.additions, listed);
        } else if !listed.fields.is_empty() {
            self.changed += 1;
            list(&mut self.changes, listed);
        } else if let Some(why) = caution {
            self.skipped += 1;
            self.skips.push(Skipped { place: quoted(&listed.title), reason: why.into() });
            self.skips.truncate(MOST_LISTED);
        } else {
            self.unchanged += 1;
        }
    }
}

/// Behind the others of its sort, with those that have remarks first.
fn list(all: &mut Vec<Listed>, new: Listed) {
    all.insert(all.partition_point(|each| new.remarks.is_empty() || !each.remarks.is_empty()), new);
    all.truncate(MOST_LISTED);
}

/// "3 new, 1 changed, 0 unchanged and 2 skipped".
impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { added, changed, unchanged, skipped, .. } = self;
        write!(f, "{added} new, {changed} changed, {unchanged} unchanged and {skipped} skipped")
    }
}
