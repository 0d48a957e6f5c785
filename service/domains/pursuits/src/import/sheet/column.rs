//! Settles from a whole column what one cell leaves open, as in 01/02/2027 or 1.234.

use super::super::{Choice, Question, clean};
use super::field::Field;
use super::findings::Findings;
use super::row::Row;
use super::table::Table;
use crate::spelling::{DateOrder, DecimalMark, Figure, Moment, Spelled};

/// One of two ways to write something, which the owner can be asked about.
pub trait Convention: Copy + PartialEq {
    type Meaning: PartialEq;
    const FIELD: &'static str;
    /// Whether a column may show both, so long as none of its cells is in doubt.
    const MAY_MIX: bool;

    fn answer(self) -> &'static str;
    /// Completes "It is written…".
    fn manner(self) -> &'static str;
    fn show(meaning: &Self::Meaning) -> String;
}

pub struct Column<'t, C: Convention> {
    field: Field,
    name: &'t str,
    cells: Vec<(&'t Row, Spelled<C, C::Meaning>)>,
}

impl<'t, C: Convention> Column<'t, C> {
    pub fn read(
        table: &'t Table,
        field: Field,
        findings: &mut Findings,
        spelled: impl Fn(&str) -> Result<Spelled<C, C::Meaning>, String>,
    ) -> Self {
        let mut cells = Vec::new();
        for row in &table.rows {
            match row.get(field).map(&spelled) {
                Some(Ok(cell)) => cells.push((row, cell)),
                Some(Err(problem)) => findings.leave_out(row, field, &problem),
                None => {}
            }
        }
        Self { field, name: table.header.name(field), cells }
    }

    pub fn conventions_shown(&self) -> impl Iterator<Item = C> {
        self.witnesses().map(|(_, convention)| convention)
    }

    /// The texts that have two meanings.
    pub fn doubts(&self) -> impl Iterator<Item = &str> {
        let doubtful = self.cells.iter().filter(|(_, cell)| matches!(cell, Spelled::Either(_)));
        doubtful.filter_map(|(row, _)| row.get(self.field))
    }

    /// Each cell's meaning, by the column's own evidence if that agrees, or else by the `fallback`.
    pub fn settle(
        self,
        fallback: Option<C>,
        findings: &mut Findings,
    ) -> Vec<(&'t Row, C::Meaning)> {
        let doubt = self.cells.iter().find_map(|(row, cell)| match cell {
            Spelled::Either(meanings) => Some((*row, meanings)),
            _ => None,
        });
        let mut shown = self.conventions_shown();
        let first = shown.next();
        let is_mixed = shown.any(|other| Some(other) != first);
        drop(shown);
        if is_mixed && (doubt.is_some() || !C::MAY_MIX) {
            self.point_out_exceptions(findings);
        }
        let settled = first.filter(|_| !is_mixed).or(fallback);
        match (doubt, settled) {
            (Some((row, meanings)), None) => findings.ask(self.question(row, meanings, findings)),
            (Some((row, meanings)), Some(settled)) => {
                findings.note(self.note(row, meanings, settled))
            }
            (None, _) => {}
        }
        // While a question is open, either meaning serves to find what else is wrong.
        self.cells.into_iter().map(|(row, cell)| (row, cell.meaning(settled))).collect()
    }

    /// The cells that make sense under one convention only.
    fn witnesses(&self) -> impl Iterator<Item = (&Row, C)> {
        self.cells.iter().filter_map(|(row, cell)| match cell {
            Spelled::Only(convention, _) => Some((*row, *convention)),
            _ => None,
        })
    }

    /// The cells that are written the less usual way. Each can mean only one thing, but may be a slip.
    fn point_out_exceptions(&self, findings: &mut Findings) {
        let Some((_, first)) = self.witnesses().next() else { return };
        let (like, unlike): (Vec<_>, Vec<_>) = self.witnesses().partition(|(_, it)| *it == first);
        for (row, convention) in if unlike.len() <= like.len() { unlike } else { like } {
            let (cell, manner) = (findings.cell(row, self.field), convention.manner());
            findings.remark(row.number, format!("{cell} is written {manner}, unlike others."));
        }
    }

    fn question(
        &self,
        row: &Row,
        meanings: &[(C, C::Meaning); 2],
        findings: &Findings,
    ) -> Question {
        let [one, other] = meanings.each_ref().map(|(convention, meaning)| Choice {
            answer: convention.answer().into(),
            meaning: C::show(meaning),
        });
        let cell = findings.cell(row, self.field);
        let question =
            format!("{cell} could be {} or {}. Which is it?", one.meaning, other.meaning);
        Question::new(C::FIELD, question, vec![one, other])
    }

    fn note(&self, row: &Row, meanings: &[(C, C::Meaning); 2], settled: C) -> String {
        let [(first, one), (_, other)] = meanings;
        let meaning = C::show(if *first == settled { one } else { other });
        format!("{} is read {}, so {} is {meaning}.", self.name, settled.manner(), self.cited(row))
    }

    fn cited(&self, row: &Row) -> String {
        clean::cited(row.get(self.field).unwrap_or_default())
    }
}

impl Convention for DateOrder {
    type Meaning = Moment;
    const FIELD: &'static str = "date_order";
    const MAY_MIX: bool = false;

    fn answer(self) -> &'static str {
        match self {
            Self::DayFirst => "day_first",
            Self::MonthFirst => "month_first",
        }
    }

    fn manner(self) -> &'static str {
        match self {
            Self::DayFirst => "day first",
            Self::MonthFirst => "month first",
        }
    }

    fn show(moment: &Moment) -> String {
        moment.to_string()
    }
}

impl Convention for DecimalMark {
    type Meaning = Figure;
    const FIELD: &'static str = "decimal_mark";
    /// Sums are pasted from notices of many countries, each in its own spelling.
    const MAY_MIX: bool = true;

    fn answer(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }

    fn manner(self) -> &'static str {
        match self {
            Self::Point => "with a decimal point",
            Self::Comma => "with a decimal comma",
        }
    }

    fn show(figure: &Figure) -> String {
        figure.exact()
    }
}
