//! Gathers a workbook's cells into rows.

use super::super::packed::Packed;
use super::super::records::Record;
use super::{MOST_CELLS, MOST_TEXT_BYTES, Trouble, too_large};

/// Excel's own limit.
const MOST_COLUMNS: usize = 16_384;
/// Of all the sheets. One sheet is refused long before, as more than a workspace holds.
const MOST_ROWS: usize = 500_000;

pub struct Sheet {
    pub name: String,
    /// Those with something in them, each with its number.
    rows: Vec<(usize, Packed)>,
    width: usize,
}

#[derive(Default)]
pub struct Sheets {
    all: Vec<Sheet>,
    /// The row that is being read, and its number.
    open: (usize, Vec<String>),
    rows: usize,
    cells: u64,
    bytes: u64,
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'static>> {
        self.rows.iter().map(|row| record(row, self.width))
    }

    /// Lets go of each row as it is read.
    pub fn into_records(self) -> impl Iterator<Item = Record<'static>> {
        self.rows.into_iter().map(move |row| record(&row, self.width))
    }
}

fn record((number, cells): &(usize, Packed), width: usize) -> Record<'static> {
    let cells = cells.iter().map(|cell| cell.to_owned().into()).collect();
    Record { number: *number, cells, width, is_unfinished: false }
}

impl Sheets {
    pub fn begin(&mut self, name: String) {
        self.close_row();
        self.all.push(Sheet { name, rows: Vec::new(), width: 0 });
    }

    /// Into the last sheet. Cells come row by row.
    pub fn put(&mut self, row: usize, column: usize, text: String) -> Result<(), Trouble> {
        if text.is_empty() {
            return Ok(());
        }
        if self.open.0 != row + 1 {
            self.close_row();
            self.open.0 = row + 1;
        }
        let cells = &mut self.open.1;
        let width = cells.len().max(column + 1);
        self.cells += (width - cells.len()) as u64;
        self.bytes += text.len() as u64;
        if self.cells > MOST_CELLS
            || self.bytes > MOST_TEXT_BYTES
            || self.rows > MOST_ROWS
            || width > MOST_COLUMNS
        {
            return Err(too_large());
        }
        cells.resize(width, String::new());
        if let Some(cell) = cells.get_mut(column) {
            *cell = text;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Sheet> {
        self.close_row();
        self.all
    }

    fn close_row(&mut self) {
        let cells: Packed = self.open.1.drain(..).collect();
        if let Some(sheet) = self.all.last_mut().filter(|_| cells.count() > 0) {
            self.rows += 1;
            sheet.width = sheet.width.max(cells.count());
            sheet.rows.push((self.open.0, cells));
        }
    }
}
