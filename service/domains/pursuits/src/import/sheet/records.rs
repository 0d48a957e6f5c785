//! Splits CSV into rows and cells.
//!
//! The `csv` crate drops blank lines, which a spreadsheet numbers, and lets an unclosed quote
//! swallow the rows below it without a word.

use std::borrow::Cow;

/// The most columns that a spreadsheet has.
const WIDEST: usize = 16_384;
const LINE_ENDS: [char; 2] = ['\r', '\n'];

#[derive(Clone)]
pub struct Record<'a> {
    /// As a spreadsheet numbers it, so a quoted line break does not count.
    pub number: usize,
    pub cells: Vec<Cow<'a, str>>,
    /// How many cells it has. A workbook's rows do not list the empty ones at their end.
    pub width: usize,
    /// Whether the file ends in it, with no line end.
    pub is_unfinished: bool,
}

impl Record<'_> {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }
}

pub struct Records<'a> {
    rest: &'a str,
    separator: char,
    rows_read: usize,
}

impl<'a> Records<'a> {
    pub fn new(content: &'a str, separator: char) -> Self {
        Self { rest: content, separator, rows_read: 0 }
    }

    fn record(&mut self) -> Result<Record<'a>, &'static str> {
        let mut cells = vec![self.cell()?];
        while let Some(rest) = self.rest.strip_prefix(self.separator) {
            if cells.len() == WIDEST {
                return Err("has more cells than a spreadsheet has columns. Check its separators");
            }
            self.rest = rest;
            cells.push(self.cell()?);
        }
        let is_unfinished = self.rest.is_empty();
        self.end_line();
        Ok(Record { number: self.rows_read, width: cells.len(), cells, is_unfinished })
    }

    fn cell(&mut self) -> Result<Cow<'a, str>, &'static str> {
        let ends = [self.separator, '\r', '\n'];
        let Some(quoted) = self.rest.trim_start_matches(' ').strip_prefix('"') else {
            let (cell, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
            self.rest = rest;
            return Ok(cell.into());
        };
        let (cell, rest) = split_at_closing_quote(quoted).ok_or(
            "opens a quotation mark that is never closed. Close it, or save the file again if it \
             was cut off",
        )?;
        self.rest = rest.trim_start_matches(' ');
        if !self.rest.is_empty() && !self.rest.starts_with(ends) {
            return Err("has a stray quotation mark. Remove it, or double it within a quoted cell");
        }
        Ok(if cell.contains('"') { cell.replace("\"\"", "\"").into() } else { cell.into() })
    }

    /// A file written twice over in text mode ends its lines with CR CR LF.
    fn end_line(&mut self) {
        let after = ["\r\r\n", "\r\n", "\r", "\n"].iter().find_map(|it| self.rest.strip_prefix(it));
        self.rest = after.unwrap_or(self.rest);
    }
}

/// An error is a sentence that names the row. Reading goes on at the next line.
impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.rest.starts_with(LINE_ENDS) {
            self.rows_read += 1;
            self.end_line();
        }
        if self.rest.is_empty() {
            return None;
        }
        self.rows_read += 1;
        let start = self.rest;
        Some(self.record().map_err(|fault| {
            self.rest = start.trim_start_matches(|c| !LINE_ENDS.contains(&c));
            self.end_line();
            format!("Row {} {fault}.", self.rows_read)
        }))
    }
}

fn split_at_closing_quote(text: &str) -> Option<(&str, &str)> {
    let mut rest = text;
    loop {
        (_, rest) = rest.split_once('"')?;
        match rest.strip_prefix('"') {
            Some(after_doubled) => rest = after_doubled,
            // By length: `strip_suffix` would compare all the rest of the file, for each cell.
            None => return Some((text.get(..text.len() - rest.len() - 1)?, rest)),
        }
    }
}
