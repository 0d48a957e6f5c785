//! An Excel or OpenDocument workbook's sheets, as the rows that CSV would have.

mod extent;
mod sheets;
mod survey;

use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Ods, Reader, SheetType, SheetVisible, Xlsx};
use carryover_view::upload::Package;
use lazy_regex::regex_captures;

pub use self::sheets::Sheet;
use self::sheets::Sheets;
use self::survey::Survey;
use super::super::Trouble;

const MOST_UNPACKED_BYTES: u64 = 200 * 1024 * 1024;
/// The empty ones to the left of a filled one count too.
const MOST_CELLS: u64 = 3_000_000;
/// calamine holds all the cells of an OpenDocument workbook at once, at over 100 bytes each.
const MOST_OPEN_DOCUMENT_CELLS: u64 = 600_000;
const MOST_TEXT_BYTES: u64 = 20 * 1024 * 1024;

/// Those that a person who opens it sees.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, Trouble> {
    let mut package = Package::open(bytes).ok_or_else(not_a_workbook)?;
    if !package.fits_in(MOST_UNPACKED_BYTES).map_err(|_| not_a_workbook())? {
        return Err(too_large());
    }
    if !extent::fits(&mut package) {
        return Err(too_elaborate());
    }
    let mut sheets = Sheets::default();
    match package.part("content.xml").map(survey::of) {
        None => read_excel(bytes, &mut sheets)?,
        Some(None) => return Err(not_a_workbook()),
        Some(Some(it)) if it.cells > MOST_OPEN_DOCUMENT_CELLS || it.bytes > MOST_TEXT_BYTES => {
            return Err(too_large());
        }
        Some(Some(survey)) => read_open_document(bytes, &survey, &mut sheets)?,
    }
    Ok(sheets.finish())
}

/// Cell by cell, since one stray cell in a far corner makes the whole range huge.
fn read_excel(bytes: &[u8], sheets: &mut Sheets) -> Result<(), Trouble> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|_| not_a_workbook())?;
    for (_, name) in visible(workbook.sheets_metadata()) {
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(|_| not_a_workbook())?;
        sheets.begin(name);
        while let Some((cell, style)) =
            cells.next_cell_with_style_id().map_err(|_| not_a_workbook())?
        {
            let (row, column) = cell.get_position();
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let unit = format.and_then(|format| unit_of(&format.format_code));
            sheets.put(
                row as usize,
                column as usize,
                written(cell.get_value().clone().into(), unit),
            )?;
        }
    }
    Ok(())
}

/// The currency or the percent sign in a number format. A bare "$" stands for the reader's own.
fn unit_of(format: &str) -> Option<&str> {
    const LONGEST: usize = 255;
    let (_, named, quoted, sign) = regex_captures!(
        r#"\[\$([^\]-]+)|"(\$)"|([£€¥₹]|%$)"#,
        format.get(..LONGEST).unwrap_or(format)
    )?;
    [named, quoted, sign].into_iter().find(|unit| !unit.is_empty())
}

fn read_open_document(bytes: &[u8], survey: &Survey, sheets: &mut Sheets) -> Result<(), Trouble> {
    let mut workbook = Ods::new(Cursor::new(bytes)).map_err(|_| not_a_workbook())?;
    for (sheet, name) in visible(workbook.sheets_metadata()) {
        let range = workbook.worksheet_range(&name).map_err(|_| not_a_workbook())?;
        sheets.begin(name);
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            let (row, column) = (top as usize + row, left as usize + column);
            let unit = survey.unit_at(sheet, row as u64, column as u64);
            sheets.put(row, column, written(data.clone(), unit))?;
        }
    }
    Ok(())
}

/// The index and name of each.
fn visible(all: &[calamine::Sheet]) -> Vec<(usize, String)> {
    let shown = |(_, it): &(usize, &calamine::Sheet)| {
        (it.typ, it.visible) == (SheetType::WorkSheet, SheetVisible::Visible)
    };
    all.iter().enumerate().filter(shown).map(|(index, sheet)| (index, sheet.name.clone())).collect()
}

/// In a spelling that can mean only one thing.
fn written(data: Data, unit: Option<&str>) -> String {
    match data {
        Data::String(text) => text,
        Data::Float(number) => match unit {
            Some("%") => format!("{}%", written_number((number * 1e8).round() / 1e6)),
            Some(code) if code.ends_with(char::is_alphabetic) => {
                format!("{code} {}", written_number(number))
            }
            sign => format!("{}{}", sign.unwrap_or_default(), written_number(number)),
        },
        Data::DateTime(moment) => written_moment(moment),
        Data::DateTimeIso(text) => text.trim_end_matches("T00:00:00").replace('T', " "),
        Data::DurationIso(text) => regex_captures!(r"^PT(\d+)H(\d+)M", &text)
            .map_or(text.clone(), |(_, hours, minutes)| format!("{hours}:{minutes:0>2}")),
        other => other.to_string(),
    }
}

fn written_number(number: f64) -> String {
    let digits = number.to_string();
    let could_be_thousands = digits.split_once('.').is_some_and(|(_, it)| it.len() == 3);
    if could_be_thousands { digits + "0" } else { digits }
}

/// calamine knows whether the workbook counts its days from 1900 or from 1904.
fn written_moment(moment: ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let day = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second) {
        _ if moment.as_f64() < 1.0 => format!("{hour:02}:{minute:02}"),
        (0, 0, 0) => day,
        _ => format!("{day} {hour:02}:{minute:02}:{second:02}"),
    }
}

fn not_a_workbook() -> Trouble {
    Trouble::Unreadable(
        "The file is not a workbook that can be read: it may be of another kind, locked with a \
         password, or cut off. Save it as .xlsx, .ods or .csv."
            .into(),
    )
}

fn too_large() -> Trouble {
    Trouble::Unreadable(
        "The workbook holds more than 3 million cells (600,000 as .ods) or 20 MB of text, or unpacks \
         to over 200 MB. Save the sheet of tenders by itself, as CSV, or in parts."
            .into(),
    )
}

fn too_elaborate() -> Trouble {
    let message = "The workbook has too many styles, pictures or different texts, or a cell of over 1 MB. Save the sheet of tenders as CSV.";
    Trouble::Unreadable(message.into())
}
