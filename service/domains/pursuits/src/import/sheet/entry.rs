//! What one row says of an opportunity.

use std::collections::{BTreeMap, HashMap, HashSet};

use carryover_kernel::Timestamp;
use carryover_kernel::text::{match_key, one_line, quoted};
use lazy_regex::regex_is_match;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::super::{clean, notice};
use super::field::Field;
use super::findings::Findings;
use super::money::Value;
use super::packed::OtherCells;
use super::row::Row;
use crate::money::Money;
use crate::rules::{Cpv, Region, Status, Tender};

/// The columns in which an export gives what a notice said.
pub const CODES: &str = "CPV codes";
pub const REGIONS: &str = "Regions";

/// `None` where the cell is blank, which leaves a known value as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    reference: Option<String>,
    title: Option<String>,
    buyer: Option<String>,
    description: Option<String>,
    source: Option<String>,
    status: Option<Status>,
    pub(super) value: Option<Value>,
    pub(super) deadline: Option<Timestamp>,
    pub(super) effort_hours: Option<u32>,
    pub(super) win_chance: Option<u8>,
    details: OtherCells,
    /// A reference that is kept only as a detail, with its name.
    demoted: Option<Box<(String, String)>>,
}

/// A short hash of what a sheet last said of each field. A cell that has not changed since then
/// is not applied again, so an edit that the owner has made meanwhile stands. It is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Said(BTreeMap<Field, u32>);

impl Said {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The cell, if it says something new.
    fn news<'a, T: Serialize>(&mut self, field: Field, cell: &'a Option<T>) -> Option<&'a T> {
        cell.as_ref().filter(|cell| {
            let digest = Sha256::digest(serde_json::json!(cell).to_string());
            let hash = digest.iter().take(4).fold(0, |sum, byte| sum << 8 | u32::from(*byte));
            self.0.insert(field, hash) != Some(hash)
        })
    }
}

impl Entry {
    /// The cells that can be read without looking at other rows.
    pub(super) fn of(row: &mut Row, findings: &mut Findings) -> Self {
        let details = std::mem::take(&mut row.details);
        let line = |field| row.get(field).and_then(clean::line);
        let status = line(Field::Status).map(|text| status(&text));
        if status == Some(None) {
            findings.leave_out(row, Field::Status, "must be planned, open or closed");
        }
        // Contracts Finder calls a notice open for as long as it is on show, whatever its kind.
        let implied = line(Field::NoticeType).and_then(|kind| status_implied_by(&kind));
        let status = status.flatten();
        let status = implied.filter(|_| status.is_none_or(|it| it == Status::Open)).or(status);
        let entry = Self {
            reference: line(Field::Reference),
            title: line(Field::Title),
            buyer: line(Field::Buyer),
            description: row.get(Field::Description).and_then(clean::paragraphs),
            source: line(Field::Source),
            status,
            details,
            ..Self::default()
        };
        row.forget(&[
            Field::Reference,
            Field::Title,
            Field::Buyer,
            Field::Description,
            Field::Source,
        ]);
        entry
    }

    pub(super) fn key(&self) -> String {
        let title = self.title.as_deref().unwrap_or_default();
        notice::key(self.reference.as_deref(), title, self.buyer.as_deref())
    }

    /// Keeps a reference that several tenders share as the detail `name`, so that each is known by
    /// its title and buyer.
    pub(super) fn demote_shared_references(entries: &mut [Self], name: &str) {
        let mut tenders: HashMap<String, HashSet<String>> = HashMap::new();
        for entry in &*entries {
            let title = entry.title.as_deref().unwrap_or_default();
            let own_key = notice::key(None, title, entry.buyer.as_deref());
            tenders.entry(entry.key()).or_default().insert(own_key);
        }
        for entry in entries.iter_mut().filter(|entry| entry.title.is_some()) {
            if tenders.get(&entry.key()).is_some_and(|sharing| sharing.len() > 1) {
                entry.demoted = entry.reference.take().map(|it| (name.to_owned(), it).into());
            }
        }
    }

    /// Says that two rows with this entry's key disagree.
    pub(super) fn clash(&self, first: usize, second: usize) -> String {
        let shared = match &self.reference {
            Some(reference) => format!("the reference {}", quoted(reference)),
            None => "their title and buyer".into(),
        };
        format!(
            "Rows {first} and {second} share {shared}, but differ. Remove one, or give each a \
             reference of its own."
        )
    }

    /// Buyers number their own tenders, so two may well use the same reference.
    pub(in super::super) fn is_of_another_than(&self, known: &Tender) -> bool {
        let is_other = |new: &Option<String>, old: Option<&String>| {
            new.as_ref().zip(old).is_some_and(|(new, old)| match_key(new) != match_key(old))
        };
        is_other(&self.title, Some(&known.title)) && is_other(&self.buyer, known.buyer.as_ref())
    }

    /// Says whether the tender still differs from the row, because of an edit that stands.
    pub(in super::super) fn apply(&self, tender: &mut Tender, said: &mut Said) -> bool {
        self.apply_news(tender, said);
        let mut as_written = tender.clone();
        self.apply_news(&mut as_written, &mut Said::default());
        as_written != *tender
    }

    fn apply_news(&self, tender: &mut Tender, said: &mut Said) {
        let title = said.news(Field::Title, &self.title);
        if let Some(title) = title.filter(|new| differs(&tender.title, new)) {
            tender.title.clone_from(title);
        }
        for (known, new) in [
            (&mut tender.reference, said.news(Field::Reference, &self.reference)),
            (&mut tender.buyer, said.news(Field::Buyer, &self.buyer)),
            (&mut tender.description, said.news(Field::Description, &self.description)),
            (&mut tender.source, said.news(Field::Source, &self.source)),
        ] {
            if new.is_some_and(|new| known.as_ref().is_none_or(|it| differs(it, new))) {
                *known = new.cloned();
            }
        }
        if let Some(&Value { money, is_assumed }) = said.news(Field::Value, &self.value) {
            let currency = tender.value.filter(|_| is_assumed).unwrap_or(money).currency;
            tender.value = Some(Money { currency, ..money });
        }
        tender.deadline = said.news(Field::Deadline, &self.deadline).copied().or(tender.deadline);
        tender.status = *said.news(Field::Status, &self.status).unwrap_or(&tender.status);
        tender.effort_hours =
            said.news(Field::Effort, &self.effort_hours).copied().or(tender.effort_hours);
        tender.win_chance =
            said.news(Field::Chance, &self.win_chance).copied().or(tender.win_chance);
        let demoted = self.demoted.as_deref().map(|(name, text)| (name, text.as_str()));
        let exported =
            [(CODES, tender.scope.codes_in_words()), (REGIONS, tender.scope.regions_listed())];
        let mut has_new_scope = tender.scope.is_empty();
        for (name, text) in self.details.iter().chain(demoted) {
            let is_known = tender.details.get(name).is_some_and(|known| known == text)
                || exported
                    .iter()
                    .any(|(column, words)| column == name && words.as_deref() == Some(text));
            if !is_known {
                has_new_scope |= holds_codes(name) || holds_regions(name);
                tender.set_detail(name, Some(text.to_owned()));
            }
        }
        if has_new_scope {
            self.apply_scope(tender);
        }
    }

    /// Those columns are details too, which is how programs first got them.
    fn apply_scope(&self, tender: &mut Tender) {
        let cells = |holds: fn(&str) -> bool| {
            let texts =
                self.details.iter().filter(|(name, text)| holds(name) && !clean::is_unknown(text));
            texts.map(|(_, text)| text).collect::<Vec<_>>().join(",")
        };
        let (codes, regions) =
            (Cpv::codes_in(&cells(holds_codes)), Region::all_in(&cells(holds_regions)));
        if !codes.is_empty() {
            tender.scope.set_codes(codes);
        }
        if !regions.is_empty() {
            tender.scope.regions =
                regions.iter().filter_map(|region| clean::line(region)).collect();
        }
    }

    /// Whether two rows say the same of every field. Their other columns may differ.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        let bare =
            |entry: &Self| Self { details: OtherCells::default(), demoted: None, ..entry.clone() };
        bare(self) == bare(other)
    }
}

fn holds_codes(column: &str) -> bool {
    regex_is_match!(r"(?i)cpv", column)
}

fn holds_regions(column: &str) -> bool {
    regex_is_match!(r"(?i)^(delivery |nuts |itl )?(regions?|location)( codes?)?$", column)
}

fn status_implied_by(notice_type: &str) -> Option<Status> {
    let kind = match_key(notice_type).replace('-', "");
    let is_early = regex_is_match!(
        r"pipeline|preprocurement|engagement|futureopportunity|plann(ing|ed)|priorinformation",
        &kind
    );
    let is_late = regex_is_match!(r"award|termination|contractdetails", &kind);
    is_early.then_some(Status::Planned).or(is_late.then_some(Status::Closed))
}

fn status(text: &str) -> Option<Status> {
    Some(match text.to_lowercase().replace(['-', '_'], " ").as_str() {
        "planned" | "planning" | "pipeline" | "upcoming" | "future" | "early engagement" => {
            Status::Planned
        }
        "open" | "active" | "live" | "published" | "new" | "bidding" | "in progress" => {
            Status::Open
        }
        "closed" | "complete" | "completed" | "awarded" | "cancelled" | "canceled"
        | "withdrawn" | "unsuccessful" | "expired" | "submitted" | "won" | "lost" | "no bid" => {
            Status::Closed
        }
        _ => return None,
    })
}

/// Cleaning respaces a text, which must not make an exported one come back as a change.
fn differs(known: &str, new: &str) -> bool {
    known != new && clean::paragraphs(known).map(|known| one_line(&known)) != Some(one_line(new))
}
