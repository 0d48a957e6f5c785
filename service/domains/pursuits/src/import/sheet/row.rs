//! One row's cells, by what they hold.

use std::sync::Arc;

use carryover_view::escape;
use lazy_regex::{regex_captures, regex_is_match};

use super::super::clean;
use super::field::Field;
use super::findings::Findings;
use super::header::Header;
use super::packed::OtherCells;
use super::records::Record;
use crate::spelling::{Moment, Sign};

pub struct Row {
    pub number: usize,
    /// Only those that say something.
    cells: Vec<(Field, String)>,
    pub details: OtherCells,
    pub width: usize,
    pub is_unfinished: bool,
}

impl Row {
    pub fn of(record: &Record, header: &Header, findings: &mut Findings) -> Self {
        let cells = header.fields().filter_map(|(field, position)| {
            let text = unguarded(record.cells.get(position)?);
            let says_something = match field {
                Field::Title => clean::line(&text).is_some(),
                Field::Currency if Sign::read(&text).is_some() => true,
                Field::Deadline if stands_for_no_date(&text) => false,
                _ => !clean::is_unknown(&text),
            };
            says_something.then_some((field, text))
        });
        let Record { number, width, is_unfinished, .. } = *record;
        let mut row = Self {
            number,
            cells: cells.collect(),
            details: OtherCells::default(),
            width,
            is_unfinished,
        };
        row.fall_back_on_least_value();
        row.join_day_and_time(findings);
        row.cells.shrink_to_fit();
        row
    }

    pub fn read_details(&mut self, record: &Record, positions: &[usize], names: &Arc<[String]>) {
        let text = |position: &usize| {
            let cell = record.cells.get(*position).filter(|it| !clean::is_unknown(it))?;
            clean::detail(&unguarded(cell))
        };
        let texts = positions.iter().map(|position| text(position).unwrap_or_default()).collect();
        self.details = OtherCells { names: Arc::clone(names), texts };
    }

    pub fn get(&self, field: Field) -> Option<&str> {
        self.cells.iter().find(|(its, _)| *its == field).map(|(_, text)| text.as_str())
    }

    /// For cells that have been read, since a whole file's rows are held at once.
    pub fn forget(&mut self, fields: &[Field]) {
        self.cells.retain(|(its, _)| !fields.contains(its));
        self.cells.shrink_to_fit();
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.cells.iter().map(|(field, _)| *field)
    }

    fn set(&mut self, field: Field, text: String) {
        self.cells.retain(|(its, _)| *its != field);
        self.cells.push((field, text));
    }

    fn fall_back_on_least_value(&mut self) {
        let is_given = |text: &&str| text.contains(|c: char| c.is_alphanumeric() && c != '0');
        if self.get(Field::Value).filter(is_given).is_none()
            && let Some(least) = self.get(Field::LeastValue)
        {
            self.set(Field::Value, least.to_owned());
        }
    }

    fn join_day_and_time(&mut self, findings: &mut Findings) {
        let Some((day, time)) = self.get(Field::Deadline).zip(self.get(Field::Time)) else {
            return;
        };
        // A spreadsheet may write a day alone as its midnight.
        let day = regex_captures!(r"^(.*?)[ T]0?0:00(?::00(?:\.0+)?)?Z?$", day)
            .map_or(day, |(_, day)| day);
        if day.contains(':') {
            return;
        }
        let day = Moment::from_serial(day).map_or(day.to_owned(), |moment| moment.day.to_string());
        match time_of_day(time) {
            Some(time) => self.set(Field::Deadline, format!("{day} at {time}")),
            None => findings.leave_out(self, Field::Time, "must be a time, such as 12:00 or 5pm"),
        }
    }
}

/// In a column of their own, "1200", "12.00" and a spreadsheet's 0.5 are all noon.
fn time_of_day(text: &str) -> Option<String> {
    let time =
        match (text.parse::<f64>(), regex_captures!(r"^(\d\d?)\.?(\d\d)(?: ?h(?:rs)?)?$", text)) {
            (Ok(part), _) if 0.0 < part && part < 1.0 => {
                let minutes = (part * 1440.0).round() as u32;
                format!("{}:{:02}", minutes / 60, minutes % 60)
            }
            (_, Some((_, hours, minutes))) => format!("{hours}:{minutes}"),
            _ => text.to_owned(),
        };
    Moment::spelled(&format!("2000-01-01 at {time}")).is_ok().then_some(time)
}

/// The first or last day that a database or a spreadsheet can count.
fn stands_for_no_date(text: &str) -> bool {
    regex_is_match!(
        r"(?x)^( 0?[01][/.-]0?1[/.-](1|0001|1753|1900|1970) | (0001|1753|1900|1970)-01-0[01]
               | 30[/.-]12[/.-]1899 | 1899-12-3[01] | 31[/.-]12[/.-]9999 | 9999-12-31 | 0+([/.-]0+)* )
          ($|[\sT]0?[01]:00|[\sT]23:59)",
        text
    )
}

/// Undoes the two ways in which exports keep a spreadsheet from evaluating a cell.
fn unguarded(cell: &str) -> String {
    let literal = cell.trim().strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    literal.map_or_else(|| escape::unguarded(cell.trim()), str::to_owned)
}
