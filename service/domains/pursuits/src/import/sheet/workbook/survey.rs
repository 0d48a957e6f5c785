//! What calamine does not tell of an OpenDocument workbook: its numbers' units, and how large it
//! becomes once its repeats are written out.
//!
//! calamine writes them all out as it opens the file, and a few bytes can ask for a billion cells.

use std::io::{BufReader, Read};
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

#[derive(Default)]
pub struct Survey {
    pub cells: u64,
    pub bytes: u64,
    units: Vec<Stretch>,
}

/// Cells that hold one currency, or percentages.
struct Stretch {
    sheet: usize,
    rows: Range<u64>,
    columns: Range<u64>,
    unit: String,
}

impl Survey {
    /// They were noted in the order in which cells are read, so they can be searched.
    pub fn unit_at(&self, sheet: usize, row: u64, column: u64) -> Option<&str> {
        let is_before = |it: &Stretch| {
            let ends_before =
                it.rows.end <= row || it.rows.start <= row && it.columns.end <= column;
            it.sheet < sheet || it.sheet == sheet && ends_before
        };
        let found = self.units.get(self.units.partition_point(is_before))?;
        (found.sheet == sheet && found.rows.contains(&row) && found.columns.contains(&column))
            .then_some(&found.unit)
    }
}

/// `None` if it is not XML.
pub fn of(content: impl Read) -> Option<Survey> {
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(content)), Vec::new());
    let mut count = Count::default();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(element) | Event::Empty(element) => count.open(&element),
            Event::Text(text) if !text.trim().is_empty() => count.fill(text.len() as u64),
            Event::Eof => {
                count.finish_sheet();
                return Some(count.survey);
            }
            _ => {}
        }
        buffer.clear();
    }
}

#[derive(Default)]
struct Count {
    survey: Survey,
    sheets: usize,
    /// Up to the end of the present cell, in rows and columns.
    reached: (u64, u64),
    /// Likewise for the last row and column with something in them.
    filled: (u64, u64),
    repeats: (u64, u64),
}

impl Count {
    fn open(&mut self, element: &BytesStart) {
        let number = |name| {
            let value = element.try_get_attribute(name).ok().flatten();
            value.and_then(|it| it.value.parse().ok()).unwrap_or(1_u64)
        };
        match element.name().as_ref() {
            "table:table" => {
                self.finish_sheet();
                self.sheets += 1;
            }
            "table:table-row" => {
                self.repeats = (number("table:number-rows-repeated"), 0);
                self.reached = (self.reached.0.saturating_add(self.repeats.0), 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.repeats.1 = number("table:number-columns-repeated");
                self.reached.1 = self.reached.1.saturating_add(self.repeats.1);
                for attribute in element.attributes().flatten() {
                    let name = attribute.key.as_ref();
                    if name.starts_with("office:") || name == "table:formula" {
                        self.fill(attribute.value.len() as u64);
                    }
                    match (name, &*attribute.value) {
                        ("office:currency", code) => self.note_unit(code),
                        ("office:value-type", "percentage") => self.note_unit("%"),
                        _ => {}
                    }
                }
            }
            "text:s" => self.fill(number("text:c")),
            _ => {}
        }
    }

    fn fill(&mut self, bytes: u64) {
        let copies = self.repeats.0.saturating_mul(self.repeats.1);
        self.survey.bytes = self.survey.bytes.saturating_add(bytes.saturating_mul(copies));
        self.filled = (self.reached.0, self.filled.1.max(self.reached.1));
    }

    fn note_unit(&mut self, unit: &str) {
        // The workbook will be refused, so there is no need to go on.
        if self.survey.units.len() as u64 > super::MOST_OPEN_DOCUMENT_CELLS {
            self.survey.cells = u64::MAX;
            return;
        }
        let span = |reached: u64, repeats| reached.saturating_sub(repeats)..reached;
        self.survey.units.push(Stretch {
            sheet: self.sheets.saturating_sub(1),
            rows: span(self.reached.0, self.repeats.0),
            columns: span(self.reached.1, self.repeats.1),
            unit: unit.into(),
        });
    }

    fn finish_sheet(&mut self) {
        let (rows, columns) = std::mem::take(&mut self.filled);
        self.survey.cells = self.survey.cells.saturating_add(rows.saturating_mul(columns));
        self.reached = (0, 0);
    }
}
