//! Everything worth telling about a sheet, gathered so that the owner hears it all at once.

use std::collections::{BTreeSet, HashMap};

use carryover_kernel::text::{counted, listed};

use super::super::{Notice, Question, Reading, Skipped, Trouble, clean};
use super::field::Field;
use super::header::Header;
use super::layout::Layout;
use super::row::Row;

const PROBLEMS_SHOWN: usize = 5;

#[derive(Default)]
pub struct Findings {
    column_names: Vec<(Field, String)>,
    problems: Vec<(usize, String)>,
    questions: Vec<Question>,
    skipped: Vec<(usize, String)>,
    remarks: HashMap<usize, Vec<String>>,
    rows_with_gaps: BTreeSet<usize>,
    notes: Vec<String>,
}

impl Findings {
    pub fn name_columns(&mut self, header: &Header) {
        self.column_names = header.fields().map(|(it, _)| (it, header.name(it).into())).collect();
    }

    /// `Row 7: Value “lots”`, to begin a sentence.
    pub fn cell(&self, row: &Row, field: Field) -> String {
        let name = self.column_names.iter().find(|(its, _)| *its == field);
        let (name, text) = (name.map_or("", |(_, name)| name), row.get(field).unwrap_or_default());
        format!("Row {}: {name} {}", row.number, clean::cited(text))
    }

    /// The cell counts as unknown. `problem` completes a sentence that begins with it.
    pub fn leave_out(&mut self, row: &Row, field: Field, problem: &str) {
        self.remark(row.number, format!("{} is left out. It {problem}.", self.cell(row, field)));
        self.rows_with_gaps.insert(row.number);
    }

    pub fn refuse(&mut self, row: usize, sentences: String) {
        self.problems.push((row, sentences));
    }

    /// One answer serves the whole file, so each question is asked once.
    pub fn ask(&mut self, question: Question) {
        if self.questions.iter().all(|asked| asked.field != question.field) {
            self.questions.push(question);
        }
    }

    pub fn skip(&mut self, row: usize, reason: impl Into<String>) {
        self.skipped.push((row, reason.into()));
    }

    pub fn remark(&mut self, row: usize, remark: impl Into<String>) {
        self.remarks.entry(row).or_default().push(remark.into());
    }

    pub fn take_remarks(&mut self, row: usize) -> Vec<String> {
        self.remarks.remove(&row).unwrap_or_default()
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Problems come before questions, since no answer would mend them.
    pub fn conclude(mut self, notices: Vec<Notice>, layout: Layout) -> Result<Reading, Trouble> {
        if !self.problems.is_empty() {
            return Err(Trouble::Unreadable(first_few(self.problems)));
        }
        if !self.questions.is_empty() {
            return Err(Trouble::Unclear(self.questions));
        }
        if notices.is_empty() && self.skipped.is_empty() {
            return Err(Trouble::Unreadable("The file has no rows below its header.".into()));
        }
        self.skipped.sort();
        // A row that changes nothing is not listed, and its remarks would go unseen.
        let gaps = self.rows_with_gaps.iter();
        let gaps = gaps.filter(|row| self.skipped.binary_search_by_key(*row, |it| it.0).is_err());
        let gaps = listed(gaps.map(|row| format!("row {row}")));
        if !gaps.is_empty() {
            self.note(format!("Cells that cannot be read count as unknown, in {gaps}."));
        }
        let skipped = self.skipped.into_iter();
        let skipped = skipped.map(|(row, reason)| Skipped { place: format!("Row {row}"), reason });
        Ok(Reading { notices, skipped: skipped.collect(), notes: self.notes, layout: Some(layout) })
    }
}

/// A row's first problem tends to cause its others, so it stands for them.
fn first_few(mut problems: Vec<(usize, String)>) -> String {
    problems.sort_by_key(|(row, _)| *row);
    problems.dedup_by_key(|(row, _)| *row);
    let others = problems.len().saturating_sub(PROBLEMS_SHOWN);
    let shown = problems.into_iter().take(PROBLEMS_SHOWN).map(|(_, sentences)| sentences);
    let rest =
        (others > 0).then(|| format!("{} cannot be read either.", counted(others, "more row")));
    shown.chain(rest).collect::<Vec<_>>().join(" ")
}
