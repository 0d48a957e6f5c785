//! The rows below a header that are opportunities.

use std::sync::Arc;

use carryover_kernel::text::{counted, listed, quoted};

use super::super::Trouble;
use super::field::Field;
use super::findings::Findings;
use super::header::Header;
use super::layout::Found;
use super::records::Record;
use super::row::Row;
use super::totals;
use crate::rules::{MOST_DETAILS, MOST_OPPORTUNITIES};

/// Leaves room for repeated rows, and stops a huge file long before its end.
const MOST_ROWS: usize = MOST_OPPORTUNITIES + MOST_OPPORTUNITIES / 5;
/// Each detail is stored with its column's name, so a small file can hold a great many bytes of them.
const MOST_DETAIL_BYTES: usize = 40 * 1024 * 1024;

pub struct Table {
    pub separator: char,
    pub header: Header,
    pub rows: Vec<Row>,
    /// The positions and names of the columns that are kept as details.
    others: (Vec<usize>, Arc<[String]>),
    detail_bytes: usize,
}

impl Table {
    /// `records` are all of the sheet's, from its first.
    pub fn read<'a>(
        Found { row: header_row, header, .. }: Found,
        separator: char,
        mut records: impl Iterator<Item = Result<Record<'a>, String>>,
        findings: &mut Findings,
    ) -> Result<Self, Trouble> {
        findings.name_columns(&header);
        if header_row > 1 {
            findings.note(format!("Row {header_row} is the header; what is above it is ignored."));
        }
        let (positions, names): (_, Vec<_>) = other_columns(&header, findings).into_iter().unzip();
        let others = (positions, names.into());
        let mut table = Self { separator, header, rows: Vec::new(), others, detail_bytes: 0 };
        records.find(|record| record.as_ref().is_ok_and(|record| record.number == header_row));
        let filled = records.filter(|record| !record.as_ref().is_ok_and(Record::is_blank));
        for (count, record) in filled.enumerate() {
            if count == MOST_ROWS {
                return Err(Trouble::TooMany);
            }
            table.add(&record.map_err(Trouble::Unreadable)?, findings);
        }
        table.check_widths(findings);
        totals::skip_sums(&mut table.rows, findings);
        Ok(table)
    }

    fn add(&mut self, record: &Record, findings: &mut Findings) {
        let (number, names) = (record.number, &self.header.cells);
        let mut row = Row::of(record, &self.header, findings);
        let is_nameless = row.get(Field::Title).or(row.get(Field::Reference)).is_none();
        let is_sum = |field| matches!(field, Field::Value | Field::Effort | Field::Currency);
        let filled = |cell: &&str| !cell.is_empty();
        let cells = || record.cells.iter().map(|cell| cell.trim());
        if cells().skip(names.len()).any(|cell| filled(&cell)) {
            findings.refuse(number, self.too_wide(&row));
        } else if cells().filter(filled).eq(names.iter().map(String::as_str).filter(filled)) {
            findings.skip(number, "It repeats the header.");
        } else if totals::is_labelled_as_one(record, &row) {
            findings.skip(number, totals::REASON);
        } else if row.width == 1 && names.len() > 1 && !record.is_unfinished {
            findings.skip(number, "It is a line of text, not a row of the table.");
        } else if is_nameless && row.fields().all(is_sum) {
            findings.skip(number, "It names no opportunity.");
        } else if is_nameless {
            findings.refuse(number, format!("Row {number} has no title. Give it one."));
        } else {
            if row.get(Field::Title).is_none() {
                findings.remark(number, "Its row has no title.");
            } else if row.fields().count() == 1 && self.header.fields().len() > 1 {
                findings.remark(number, "Its row has only a title, so it may be a heading.");
            }
            self.add_details(record, &mut row, findings);
            self.rows.push(row);
        }
    }

    fn add_details(&mut self, record: &Record, row: &mut Row, findings: &mut Findings) {
        if self.detail_bytes > MOST_DETAIL_BYTES {
            return;
        }
        row.read_details(record, &self.others.0, &self.others.1);
        self.detail_bytes +=
            row.details.iter().map(|(name, it)| name.len() + it.len()).sum::<usize>();
        if self.detail_bytes > MOST_DETAIL_BYTES {
            findings.note(format!(
                "The other columns hold too much, so after row {} they are left out. To keep them, \
                 import the file in parts.",
                row.number
            ));
        }
    }

    /// A row of another width than its neighbours may have its cells under the wrong names.
    fn check_widths(&self, findings: &mut Findings) {
        let named = self.header.least_width();
        let narrowest = self.rows.iter().map(|row| row.width).min().unwrap_or(0);
        let short_rows = self.rows.iter().filter(|row| row.width < named).count();
        for row in &self.rows {
            let (number, cells) = (row.number, counted(row.width, "cell"));
            if row.width > self.header.names.len().max(narrowest) {
                findings.refuse(number, self.too_wide(row));
            } else if row.width < named && row.is_unfinished && short_rows == 1 {
                let fix = "Complete the row, or save the file again if it was cut off";
                findings
                    .refuse(number, format!("Row {number} ends after {cells} of {named}. {fix}."));
            } else if row.width < named {
                findings.remark(number, format!("Its row has only {cells} of {named}."));
            }
        }
    }

    fn too_wide(&self, row: &Row) -> String {
        format!(
            "Row {} has {} cells, but the header has {}. Put quotation marks around any cell that \
             holds {:?}.",
            row.number,
            row.width,
            self.header.names.len(),
            self.separator,
        )
    }
}

fn other_columns(header: &Header, findings: &mut Findings) -> Vec<(usize, String)> {
    let mut others: Vec<_> = header.others().map(|(at, name)| (at, name.to_owned())).collect();
    let is_named = |(at, _): &&(usize, _)| header.cells.get(*at).is_some_and(|it| !it.is_empty());
    let names = |columns: &[(usize, String)]| {
        listed(columns.iter().filter(is_named).map(|(_, name)| quoted(name)))
    };
    let beyond = others.split_off(others.len().min(MOST_DETAILS));
    for (names, fate) in [(names(&others), "Kept as details"), (names(&beyond), "Too many to keep")]
    {
        if !names.is_empty() {
            findings.note(format!("{fate}: {names}."));
        }
    }
    others
}
