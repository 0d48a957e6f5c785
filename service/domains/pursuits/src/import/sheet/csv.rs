//! Finds the table in a text file: its separator and its header.

use super::super::{Context, Trouble};
use super::layout::{Found, HEADER_WITHIN_ROWS};
use super::records::Records;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const HEADER_WITHIN_BYTES: usize = 256 * 1024;

/// The separator and the row that together name the most fields, and the text that they are in.
pub fn find<'a>(content: &'a str, context: &Context) -> Result<(char, Found, &'a str), Trouble> {
    let (declared, content) = declared_separator(content);
    let separators = declared.as_ref().map_or(SEPARATORS.as_slice(), std::slice::from_ref);
    let (start, _) = content.split_at(content.floor_char_boundary(HEADER_WITHIN_BYTES));
    let candidates = separators.iter().filter_map(|&separator| {
        let records = Records::new(start, separator).take(HEADER_WITHIN_ROWS).flatten();
        Some((separator, Found::among(&records.collect::<Vec<_>>(), context)?, content))
    });
    candidates.min_by_key(|(_, found, _)| found.rank()).ok_or_else(|| {
        super::no_header("The file does not start as OCDS JSON does, and has no row")
    })
}

/// Excel's "sep=;" line, which it does not show as a row.
fn declared_separator(content: &str) -> (Option<char>, &str) {
    let (line, rest) = content.split_once(['\r', '\n']).unwrap_or((content, ""));
    let declaration = line.trim_matches('"').split_once('=');
    match declaration.filter(|(word, _)| word.eq_ignore_ascii_case("sep")) {
        Some((_, separator)) => {
            let has_crlf = content.strip_prefix(line).is_some_and(|end| end.starts_with("\r\n"));
            (separator.chars().next(), rest.split_at(usize::from(has_crlf)).1)
        }
        None => (None, content),
    }
}
