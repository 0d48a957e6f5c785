//! What one file says of one opportunity, and how that opportunity is recognised.

use carryover_kernel::text::match_key;
use carryover_kernel::{Digest, Timestamp, Zone};

use super::clean;
use super::ocds::{Release, Stamps};
use super::sheet::Entry;
use crate::rules::{AMENDMENTS_KEPT, Amendment, Difference, Status, Tender};

pub const UNTITLED: &str = "Untitled notice";

const LONGEST_KEY: usize = 200;

#[derive(Debug)]
pub struct Notice {
    pub key: String,
    /// Sentences on how it was read.
    pub remarks: Vec<String>,
    pub(super) content: Content,
}

#[derive(Debug)]
pub(super) enum Content {
    /// Oldest first.
    Releases {
        ocid: String,
        releases: Vec<Release>,
    },
    Row {
        entry: Box<Entry>,
        file_name: Option<String>,
    },
}

#[derive(Debug, PartialEq)]
pub struct Merged {
    pub tender: Tender,
    pub stamps: Stamps,
    /// What the file says that was not applied.
    pub caution: Option<&'static str>,
    /// Whether the owner's edit stands against a cell that has not changed.
    pub keeps_an_edit: bool,
}

impl Notice {
    /// The opportunity as it stands once this notice is taken into account.
    pub fn merge(&self, known: Option<(&Tender, &Stamps)>) -> Merged {
        let (mut tender, mut stamps) =
            known.map(|(tender, stamps)| (tender.clone(), stamps.clone())).unwrap_or_default();
        let mut keeps_an_edit = false;
        let caution = match &self.content {
            Content::Releases { ocid, releases } => {
                tender.reference.get_or_insert_with(|| ocid.clone());
                stamps.apply(releases, &mut tender);
                releases.iter().find_map(|release| stamps.passed_over(release))
            }
            Content::Row { entry, .. } if entry.is_of_another_than(&tender) => Some(
                "A row has this tender's reference, but another title and buyer. Give that row a \
                 reference of its own.",
            ),
            Content::Row { entry, file_name } => {
                if known.is_none() {
                    tender.source.clone_from(file_name);
                }
                // A sheet has no date, and may have been exported before the award.
                let was_closed = stamps.has_closed(&tender);
                keeps_an_edit = entry.apply(&mut tender, &mut stamps.sheet);
                (was_closed && tender.status != Status::Closed).then(|| {
                    tender.status = Status::Closed;
                    "Its notices closed it, so a row does not open it again."
                })
            }
        };
        // It has no stamp, so any real title replaces it.
        if tender.title.is_empty() {
            let reference = tender.reference.as_deref().unwrap_or_default();
            tender.title = clean::line(&format!("{UNTITLED} {reference}")).unwrap_or_default();
        }
        Merged { tender, stamps, caution, keeps_an_edit }
    }

    /// What it changes on the way from `known` to `merged`, oldest first.
    pub(super) fn amendments(
        &self,
        known: Option<(&Tender, &Stamps)>,
        merged: &Tender,
        zone: &Zone,
        now: Timestamp,
    ) -> Vec<Amendment> {
        match (&self.content, known) {
            (Content::Releases { releases, .. }, _) if known.is_some() || releases.len() > 1 => {
                replay(releases, known, zone)
            }
            (Content::Row { .. }, Some((before, _))) => {
                // Effort, chance and the other columns are most likely the team's own.
                let Tender { effort_hours, win_chance, .. } = *before;
                let after = Tender {
                    effort_hours,
                    win_chance,
                    details: before.details.clone(),
                    ..merged.clone()
                };
                let changes = Difference::between(before, &after, zone);
                Vec::from_iter((!changes.is_empty()).then_some(Amendment {
                    at: now,
                    changes,
                    note: None,
                }))
            }
            _ => Vec::new(),
        }
    }
}

/// A release that only fills in what was missing, and is no newer than the others, amends nothing.
fn replay(releases: &[Release], known: Option<(&Tender, &Stamps)>, zone: &Zone) -> Vec<Amendment> {
    let (mut tender, mut stamps) =
        known.map(|(tender, stamps)| (tender.clone(), stamps.clone())).unwrap_or_default();
    let (earlier, latest) = releases.split_at(releases.len().saturating_sub(AMENDMENTS_KEPT));
    stamps.apply(earlier, &mut tender);
    let amendment = |release: &Release| {
        let (before, last_date) = (tender.clone(), stamps.latest());
        stamps.apply(std::slice::from_ref(release), &mut tender);
        let age = release.date.timestamp_millis().cmp(&last_date?);
        let mut changes = Difference::between(&before, &tender, zone);
        changes.retain(|change| age.is_gt() || (age.is_eq() && change.was.is_some()));
        let note = release.note().filter(|_| age.is_gt()).cloned();
        (!changes.is_empty() || note.is_some()).then_some(Amendment {
            at: release.date,
            changes,
            note,
        })
    };
    latest.iter().filter_map(amendment).collect()
}

/// By its reference if it has one, else by title and buyer. Keys are stored, so changing this
/// function takes a migration.
pub fn key_of(tender: &Tender) -> String {
    key(tender.reference.as_deref(), &tender.title, tender.buyer.as_deref())
}

pub(super) fn key(reference: Option<&str>, title: &str, buyer: Option<&str>) -> String {
    let is_known = |text: &&str| !clean::is_unknown(text);
    let key = match reference.filter(is_known) {
        Some(reference) => format!("ref:{}", match_key(reference)),
        None => {
            let buyer = buyer.filter(is_known).unwrap_or_default();
            format!("title:{} | {}", match_key(title), match_key(buyer))
        }
    };
    if key.len() <= LONGEST_KEY { key } else { format!("hash:{}", Digest::of(key)) }
}
