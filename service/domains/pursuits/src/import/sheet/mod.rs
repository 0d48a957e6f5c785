//! Spreadsheets, as CSV or as workbooks, with one opportunity to a row.

mod column;
mod csv;
mod entry;
mod field;
mod findings;
mod header;
mod layout;
mod measures;
mod money;
mod packed;
mod records;
mod row;
mod table;
mod totals;
mod workbook;

use std::collections::HashMap;

use carryover_kernel::Timestamp;
use carryover_kernel::text::{counted, listed, match_key, quoted};

use self::column::Column;
pub use self::entry::{CODES, REGIONS};
pub use self::entry::{Entry, Said};
pub use self::field::Field;
use self::findings::Findings;
pub use self::header::VERDICTS;
pub use self::layout::{Columns, Layout, NO_COLUMN};
use self::layout::{Found, HEADER_WITHIN_ROWS};
use self::records::{Record, Records};
use self::row::Row;
use self::table::Table;
use self::workbook::Sheet;
use super::notice::{Content, Notice};
use super::{Choice, Context, Question, Reading, Trouble, clean};
use crate::rules::MOST_OPPORTUNITIES;
use crate::spelling::{DecimalMark, Figure, Moment, Spelled};

pub fn read_csv(content: &str, context: &Context) -> Result<Reading, Trouble> {
    let (separator, found, content) = csv::find(content, context)?;
    read(found, separator, Records::new(content, separator), context, Findings::default())
}

pub fn read_workbook(bytes: &[u8], context: &Context) -> Result<Reading, Trouble> {
    let sheets = workbook::sheets(bytes)?;
    let mut findings = Findings::default();
    let has_others = sheets.iter().filter(|sheet| !sheet.is_empty()).count() > 1;
    let (sheet, found) = chosen_sheet(sheets, context)?;
    if has_others {
        findings.note(format!("Only the sheet {} is read.", quoted(&sheet.name)));
    }
    read(found, ',', sheet.into_records().map(Ok), context, findings)
}

/// The one that the owner named, or else the only one that looks like tenders.
fn chosen_sheet(sheets: Vec<Sheet>, context: &Context) -> Result<(Sheet, Found), Trouble> {
    let with_header = |sheet: Sheet| {
        let first: Vec<_> = sheet.records().take(HEADER_WITHIN_ROWS).collect();
        Found::among(&first, context).map(|found| (sheet, found))
    };
    let mut tables: Vec<_> = sheets.into_iter().filter_map(with_header).collect();
    if let Some(name) = &context.answers.sheet {
        let names = listed(tables.iter().map(|(sheet, _)| quoted(&sheet.name)));
        let chosen =
            tables.into_iter().find(|(sheet, _)| match_key(&sheet.name) == match_key(name));
        return chosen
            .ok_or_else(|| Trouble::Misanswered("sheet", format!("must be one of {names}")));
    }
    if tables.iter().any(|(_, found)| found.header.is_surely_of_tenders()) {
        tables.retain(|(_, found)| found.header.is_recognised());
    }
    if tables.len() <= 1 {
        return tables.pop().ok_or_else(|| no_header("No sheet of the workbook has a row"));
    }
    let choices = tables.iter().map(|(sheet @ Sheet { name, .. }, found)| {
        let rows = sheet.records().filter(|record| record.number > found.row).count();
        Choice { answer: name.clone(), meaning: format!("{name}, with {}", counted(rows, "row")) }
    });
    let question = "Several sheets may hold tenders, and one is read at a time. Which?";
    Err(Trouble::Unclear(vec![Question::new("sheet", question.into(), choices.collect())]))
}

fn no_header(lead: &str) -> Trouble {
    Trouble::Unreadable(format!(
        "{lead} that names its columns. Put one above the opportunities, with Title and any of \
         Buyer, Value, Currency, Deadline, Status, Effort hours, Win chance, Reference, Source and \
         Description."
    ))
}

fn read<'a>(
    found: Found,
    separator: char,
    records: impl Iterator<Item = Result<Record<'a>, String>>,
    context: &Context,
    mut findings: Findings,
) -> Result<Reading, Trouble> {
    let layout = found.layout()?;
    if layout.chosen != context.answers.columns {
        findings.note("The columns are read as you chose for this header before.".into());
    }
    let mut table = Table::read(found, separator, records, &mut findings)?;
    let entries = entries(&mut table, context, &mut findings);
    let notices = notices(table, entries, context, &mut findings);
    if notices.len() > MOST_OPPORTUNITIES {
        return Err(Trouble::TooMany);
    }
    findings.conclude(notices, layout)
}

/// One for each row. It goes by columns, since a cell may make sense only beside its neighbours.
fn entries(table: &mut Table, context: &Context, findings: &mut Findings) -> Vec<Entry> {
    let mut entries: Vec<_> = table.rows.iter_mut().map(|row| Entry::of(row, findings)).collect();
    let table = &*table;
    let [values, efforts, chances] = figures(table, context, findings);
    let values = money::values(table, values, context, findings);
    let efforts = measures::hours(efforts, findings);
    let chances = measures::percentages(table, chances, findings);
    let deadlines = deadlines(table, context, findings);
    for (entry, row) in entries.iter_mut().zip(&table.rows) {
        entry.value = values.get(&row.number).copied();
        entry.effort_hours = efforts.get(&row.number).copied();
        entry.win_chance = chances.get(&row.number).copied();
        entry.deadline = deadlines.get(&row.number).copied();
    }
    // Its identifiers are the buyers' own, and many a buyer has a "001".
    if table.header.is_contracts_finders() {
        Entry::demote_shared_references(&mut entries, table.header.name(Field::Reference));
    }
    entries
}

/// What one column's cells came to, by row number.
type ByRow<T> = HashMap<usize, T>;

/// The columns of values, efforts and win chances. One may show the decimal mark of another.
fn figures<'t>(
    table: &'t Table,
    context: &Context,
    findings: &mut Findings,
) -> [Vec<(&'t Row, Figure)>; 3] {
    let columns = [Field::Value, Field::Effort, Field::Chance].map(|field| {
        Column::read(table, field, findings, |text| match field {
            Field::Value => money::Sum::of(text, table.header.value_power()).spelled(),
            _ => Figure::spelled(text, 0),
        })
    });
    let shown: Vec<DecimalMark> = columns.iter().flat_map(Column::conventions_shown).collect();
    let agreed = shown.first().copied().filter(|first| shown.iter().all(|mark| mark == first));
    columns.map(|column| {
        // Where commas are decimal marks, spreadsheets put semicolons between the cells.
        let has_thousands = table.separator == ',' && column.doubts().all(|it| it.contains(','));
        let likely = agreed.or(has_thousands.then_some(DecimalMark::Point));
        column.settle(context.answers.decimal_mark.or(likely), findings)
    })
}

fn deadlines(table: &Table, context: &Context, findings: &mut Findings) -> ByRow<Timestamp> {
    let column = Column::read(table, Field::Deadline, findings, |text| {
        Moment::from_serial(text).map_or_else(|| Moment::spelled(text), |it| Ok(Spelled::Plain(it)))
    });
    let moments = column.settle(context.answers.date_order.or(table.header.date_order()), findings);
    let offset = table.header.offset();
    if let Some(name) = table.header.zone_column() {
        let fix = "Write a zone after its time, as in 12:00 CET";
        findings.note(format!("The column {} is not applied to deadlines. {fix}.", quoted(name)));
    }
    let instant = |moment: Moment| moment.or_at(offset).instant(&context.zone);
    moments.into_iter().map(|(row, moment)| (row.number, instant(moment))).collect()
}

fn notices(
    Table { header, rows, .. }: Table,
    entries: Vec<Entry>,
    context: &Context,
    findings: &mut Findings,
) -> Vec<Notice> {
    // Their cells are no longer needed, and are as large as the file.
    let rows: Vec<_> = rows.into_iter().map(|row| row.number).collect();
    let keys: Vec<String> = entries.iter().map(Entry::key).collect();
    let mut firsts = HashMap::new();
    let mut is_first = Vec::with_capacity(entries.len());
    for ((&row, entry), key) in rows.iter().zip(&entries).zip(&keys) {
        let (first, earlier) = *firsts.entry(key).or_insert((row, entry));
        is_first.push(first == row);
        if first != row && entry.repeats(earlier) {
            findings.skip(row, format!("It repeats row {first}."));
        } else if first != row && header.is_contracts_finders() {
            findings.skip(row, format!("It is another notice of the tender in row {first}."));
        } else if first != row {
            findings.refuse(row, entry.clash(first, row));
        }
    }
    let file_name = clean::line(&context.file_name);
    let rows = rows.into_iter().zip(entries).zip(keys).zip(is_first);
    rows.filter(|(_, is_first)| *is_first)
        .map(|(((row, entry), key), _)| Notice {
            key,
            remarks: findings.take_remarks(row),
            content: Content::Row { entry: Box::new(entry), file_name: file_name.clone() },
        })
        .collect()
}

#[cfg(test)]
mod tests;
