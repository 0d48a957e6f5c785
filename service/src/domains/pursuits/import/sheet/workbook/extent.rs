//! How large an OpenDocument workbook becomes once its repeats are written out.
//!
//! calamine writes them all out as it opens the file, and a few bytes can ask for a billion cells.

use std::io::{BufReader, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

#[derive(Default)]
pub struct Extent {
    pub cells: u64,
    pub bytes: u64,
}

/// `None` if it is not XML.
pub fn of(content: impl Read) -> Option<Extent> {
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(content)), Vec::new());
    let mut count = Count::default();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(element) | Event::Empty(element) => count.open(&element),
            Event::Text(text) if !text.trim().is_empty() => count.fill(text.len() as u64),
            Event::Eof => return Some(count.finish_sheet()),
            _ => {}
        }
        buffer.clear();
    }
}

#[derive(Default)]
struct Count {
    before: Extent,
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
            "table:table" => *self = Self { before: self.finish_sheet(), ..Self::default() },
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
                }
            }
            "text:s" => self.fill(number("text:c")),
            _ => {}
        }
    }

    fn fill(&mut self, bytes: u64) {
        let copies = self.repeats.0.saturating_mul(self.repeats.1);
        self.before.bytes = self.before.bytes.saturating_add(bytes.saturating_mul(copies));
        self.filled = (self.reached.0, self.filled.1.max(self.reached.1));
    }

    fn finish_sheet(&self) -> Extent {
        let cells = self.before.cells.saturating_add(self.filled.0.saturating_mul(self.filled.1));
        Extent { cells, ..self.before }
    }
}
