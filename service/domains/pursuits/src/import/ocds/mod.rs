//! The Open Contracting Data Standard, version 1.1: finds the releases in a file, however they
//! are packaged, and gathers them by `ocid`.

mod deadline;
mod json;
mod lenient;
mod page;
mod particulars;
mod release;
mod stamps;
mod value;

use std::collections::HashMap;

use carryover_kernel::Zone;
use serde_json::value::RawValue;

use self::json::{Envelope, Link, Published};
use self::lenient::{Field, List};
pub use self::page::Page;
pub use self::release::Release;
pub use self::stamps::Stamps;
use super::notice::{self, Content, Notice};
use super::{Reading, Skipped, Trouble};
use crate::rules::MOST_OPPORTUNITIES;

/// A list of search results, each a record package, is the deepest that publishers nest.
const DEEPEST: usize = 3;
/// More than fit in the largest file, unless they say next to nothing.
const MOST_RELEASES: usize = 3 * MOST_OPPORTUNITIES;

pub fn read(content: &str, zone: &Zone) -> Result<Reading, Trouble> {
    let mut gathered = Gathered::new(zone);
    let content = &lenient::without_leading_zeros(content);
    // Each release stays unparsed text until its turn, so a large file is never held as a tree.
    for document in serde_json::Deserializer::from_str(content).into_iter() {
        gathered.unpack(document.map_err(|error| broken(&error))?, 0)?;
    }
    gathered.finish()
}

fn broken(error: &serde_json::Error) -> Trouble {
    let fault = if error.is_eof() { "is cut off" } else { "is broken" };
    Trouble::Unreadable(format!(
        "The JSON {fault} at line {}, column {}. Download the file again, or correct it there.",
        error.line(),
        error.column(),
    ))
}

/// Releases, by the tender that they are about.
pub struct Gathered<'a> {
    zone: &'a Zone,
    releases_seen: usize,
    processes: Vec<Process>,
    /// Where each key stands in `processes`.
    positions: HashMap<String, usize>,
    skipped: Vec<Skipped>,
}

struct Process {
    key: String,
    ocid: String,
    releases: Vec<Release>,
}

impl<'a> Gathered<'a> {
    pub fn new(zone: &'a Zone) -> Self {
        Self {
            zone,
            releases_seen: 0,
            processes: Vec::new(),
            positions: HashMap::new(),
            skipped: Vec::new(),
        }
    }

    /// One release of a feed. If it cannot be read it is passed over, as in a file.
    pub fn add(&mut self, release: &str) {
        if let Ok(json) = serde_json::from_str(release) {
            let _ = self.add_release(json, None, None);
        }
    }

    pub fn into_notices(self) -> Vec<Notice> {
        self.finish().map(|reading| reading.notices).unwrap_or_default()
    }

    /// A package, a record, a release, or a list of any of them.
    fn unpack(&mut self, json: &RawValue, depth: usize) -> Result<(), Trouble> {
        if depth > DEEPEST {
            return Err(not_ocds());
        }
        if json.get().starts_with('[') {
            let List(items) = parse(json)?;
            return items.into_iter().try_for_each(|item| self.unpack(item, depth + 1));
        }
        let Envelope { ocid, releases, compiled_release, records, results } = parse(json)?;
        match (records.or(results), releases, compiled_release) {
            (Some(List(items)), ..) => {
                items.into_iter().try_for_each(|item| self.unpack(item, depth + 1))
            }
            (None, None, None) => self.add_release(json, None, None),
            (None, releases, compiled) => {
                self.add_record(ocid.text(), &releases.unwrap_or_default(), compiled)
            }
        }
    }

    /// A release package reads as a record with no `ocid` of its own.
    fn add_record(
        &mut self,
        ocid: Option<&str>,
        releases: &[&RawValue],
        compiled: Option<&RawValue>,
    ) -> Result<(), Trouble> {
        let mut last_link = None;
        for json in releases {
            match compiled.and_then(|_| Link::read(json)) {
                Some(link) => last_link = Some(link),
                None => self.add_release(json, ocid, None)?,
            }
        }
        // The releases themselves say when each field changed, which their summary does not.
        match compiled.filter(|_| last_link.is_some() || releases.is_empty()) {
            Some(json) => self.add_release(json, ocid, last_link),
            None => Ok(()),
        }
    }

    fn add_release(
        &mut self,
        json: &RawValue,
        record_ocid: Option<&str>,
        last_link: Option<Link>,
    ) -> Result<(), Trouble> {
        self.releases_seen += 1;
        if self.releases_seen > MOST_RELEASES {
            return Err(Trouble::Unreadable(
                "The file holds over 150,000 releases. Import it in parts.".into(),
            ));
        }
        let read = Published::read(json).and_then(|mut published| {
            if let (Field::Absent | Field::Null, Some(link)) = (&published.date, last_link) {
                published.date = link.date;
            }
            Ok((published.ocid(record_ocid)?, Release::read(&published, self.zone)?))
        });
        match read {
            Ok((ocid, release)) => self.file_under(ocid, release),
            Err(reason) => {
                let place = format!("Release {}", self.releases_seen);
                self.skipped.push(Skipped { place, reason });
            }
        }
        let most = self.processes.len().max(self.skipped.len());
        if most > MOST_OPPORTUNITIES { Err(Trouble::TooMany) } else { Ok(()) }
    }

    fn file_under(&mut self, ocid: String, release: Release) {
        let key = notice::key(Some(&ocid), "", None);
        let position = *self.positions.entry(key.clone()).or_insert(self.processes.len());
        match self.processes.get_mut(position) {
            Some(process) => process.releases.push(release),
            None => self.processes.push(Process { key, ocid, releases: vec![release] }),
        }
    }

    fn finish(self) -> Result<Reading, Trouble> {
        if self.processes.is_empty() {
            return Err(match self.skipped.first() {
                None => Trouble::Unreadable("The file holds no releases.".into()),
                Some(Skipped { place, reason }) => Trouble::Unreadable(format!(
                    "The file holds no OCDS release that can be read. {place}: {reason}"
                )),
            });
        }
        let notices = self.processes.into_iter().map(|Process { key, ocid, mut releases }| {
            releases.sort_by_key(|release| (release.date, release.tie_break));
            let remarks = release::remarks(&releases, self.zone);
            Notice { key, remarks, content: Content::Releases { ocid, releases } }
        });
        Ok(Reading {
            notices: notices.collect(),
            skipped: self.skipped,
            notes: Vec::new(),
            layout: None,
        })
    }
}

fn parse<'a, T: serde::Deserialize<'a>>(json: &'a RawValue) -> Result<T, Trouble> {
    serde_json::from_str(json.get())
        .map_err(|error| if lenient::is_too_long(&error) { Trouble::TooMany } else { not_ocds() })
}

fn not_ocds() -> Trouble {
    Trouble::Unreadable(
        "The file is JSON, but not OCDS. Use a release package or a record package.".into(),
    )
}

#[cfg(test)]
mod tests;
