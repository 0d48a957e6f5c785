//! Finds a sheet's header, or asks which column is which.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use carryover_kernel::Digest;
use carryover_kernel::text::{excerpt, listed, quoted};
use lazy_regex::regex_is_match;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::super::{Choice, Context, Question, Trouble, clean};
use super::field::Field;
use super::header::Header;
use super::records::Record;
use crate::spelling::{self, Figure, Moment};

/// How far into a sheet its header may stand.
pub const HEADER_WITHIN_ROWS: usize = 50;
/// The answer for a field that no column holds.
pub const NO_COLUMN: &str = "-";
const MOST_CHOICES: usize = 200;

/// For each field, the name of its column.
pub type Columns = BTreeMap<Field, String>;

/// How a sheet's columns were read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Layout {
    /// Stands for this header.
    pub header: Digest,
    pub columns: Columns,
    /// Those of them that the owner chose.
    pub chosen: Columns,
    /// Every column, with an example of what it holds.
    pub choices: Vec<Choice>,
}

impl Layout {
    /// Whether it has no titles, though a column that holds no field may be them.
    pub fn may_hide_titles(&self) -> bool {
        let is_settled =
            [&self.columns, &self.chosen].iter().any(|it| it.contains_key(&Field::Title));
        !is_settled && self.choices.len() > self.columns.len()
    }

    pub fn question(&self, why: &str) -> Question {
        Question {
            field: "columns".into(),
            question: format!("{why} Which column is which?"),
            choices: self.choices.clone(),
            suggested: self.columns.clone(),
        }
    }
}

/// The row of a sheet that is most like a header.
pub struct Found {
    pub row: usize,
    pub header: Header,
    below: Vec<Vec<String>>,
}

impl Found {
    /// `records` are the first of the sheet.
    pub fn among(records: &[Record], context: &Context) -> Option<Self> {
        let candidates = records.iter().enumerate().filter_map(|(index, record)| {
            let mut header = Header::read(record);
            let mut chosen = context.remembered.get(&header.digest()).cloned().unwrap_or_default();
            let given = &context.answers.columns;
            chosen.retain(|_, name| name == NO_COLUMN || !given.values().any(|it| it == name));
            chosen.extend(given.clone());
            header.choose(chosen);
            let below = records.get(index + 1..)?;
            (header.is_recognised() || may_be_names(record, below))
                .then_some((record, header, below))
        });
        let (record, header, below) =
            candidates.min_by_key(|(record, header, _)| rank(header, record.number))?;
        let texts = |record: &Record| record.cells.iter().map(|cell| excerpt(cell, 40)).collect();
        Some(Self { row: record.number, header, below: below.iter().map(texts).collect() })
    }

    /// The lowest is the likeliest.
    pub fn rank(&self) -> impl Ord + use<> {
        rank(&self.header, self.row)
    }

    /// Unless the owner must first say which column is which.
    pub fn layout(&self) -> Result<Layout, Trouble> {
        let Self { header, .. } = self;
        let mut layout = Layout {
            header: header.digest(),
            columns: header.fields().map(|(field, _)| (field, header.name(field).into())).collect(),
            chosen: header.chosen.clone(),
            choices: self.choices().take(MOST_CHOICES).collect(),
        };
        if let Some(name) = header.unmatched() {
            let names = listed(layout.choices.iter().map(|choice| quoted(&choice.answer)));
            return Err(Trouble::Misanswered(
                "columns",
                format!("names {}, but the file's columns are {names}", quoted(name)),
            ));
        }
        let why = match header.rivals() {
            _ if !header.is_recognised() => "No column is plainly the tenders' titles.".into(),
            Some((one, other)) => {
                format!("{} and {} could mean the same.", quoted(one), quoted(other))
            }
            None => {
                let Some((field, name, holds)) = self.unclaimed() else { return Ok(layout) };
                layout.columns.insert(field, name.into());
                format!("{} may hold the {holds}.", quoted(name))
            }
        };
        Err(Trouble::Unclear(vec![layout.question(&why)]))
    }

    /// A column of sums or of dates with an unknown name, in a sheet that lacks just that.
    fn unclaimed(&self) -> Option<(Field, &str, &'static str)> {
        let is_open = |name| self.header.chosen.is_empty() && !names_another_date_or_sum(name);
        let mut others = self.header.others().filter(|(_, name)| is_open(name));
        others.find_map(|(position, name)| {
            let cells = self.below.iter().filter_map(|row| row.get(position));
            let cells: Vec<_> = cells.filter(|cell| !clean::is_unknown(cell)).collect();
            let are_most = |test: fn(&str) -> bool| {
                2 * cells.iter().filter(|cell| test(cell)).count() > cells.len()
            };
            let is_sum = |cell: &str| {
                spelling::figure(cell).is_ok_and(|it| it.sign().is_ok_and(|sign| sign.is_some()))
            };
            let is_date = |cell: &str| Moment::spelled(cell).is_ok();
            [
                (Field::Value, are_most(is_sum), "values"),
                (Field::Deadline, are_most(is_date), "deadlines"),
            ]
            .into_iter()
            .find(|(field, fits, _)| *fits && !self.header.has(*field))
            .map(|(field, _, holds)| (field, name, holds))
        })
    }

    fn choices(&self) -> impl Iterator<Item = Choice> {
        let columns = self.header.names.iter().zip(&self.header.cells).enumerate();
        columns.filter_map(|(position, (name, cell))| {
            let example = self.below.iter().find_map(|row| clean::line(row.get(position)?));
            let meaning = match example {
                Some(example) => format!("{name}, such as {}", quoted(&example)),
                None if cell.is_empty() => return None,
                None => name.clone(),
            };
            Some(Choice { answer: name.clone(), meaning })
        })
    }
}

fn names_another_date_or_sum(name: &str) -> bool {
    regex_is_match!(
        r"(?ix) publi | clarif | question | start | award | creat | updat | modif | amend | issue
              | added | found | visit | cost | fee",
        name
    )
}

fn rank(header: &Header, row: usize) -> impl Ord + use<> {
    let filled = header.cells.iter().filter(|cell| !cell.is_empty()).count();
    let is_recognised = header.is_recognised();
    // With no name to go by, a title above the table is told from its header by its width.
    let evidence = (is_recognised, header.fields().len(), if is_recognised { 0 } else { filled });
    (Reverse(evidence), row, Reverse(header.cells.len()))
}

/// Several words, and no number or date, above a row of the same width.
fn may_be_names(record: &Record, below: &[Record]) -> bool {
    let filled = || record.cells.iter().filter(|cell| !cell.trim().is_empty());
    let is_data = |cell: &str| Figure::spelled(cell, 0).is_ok() || Moment::spelled(cell).is_ok();
    filled().count() > 1
        && !filled().any(|cell| is_data(cell))
        && below.first().is_some_and(|next| next.width == record.width)
}
