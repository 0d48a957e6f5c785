//! Keeps people's text as text in the formats that templates do not escape for us.

use carryover_kernel::text::{contained, one_line, words};
use carryover_kernel::{Refusal, Result};
use lazy_regex::regex_is_match;

const CELL_ENDS: [char; 4] = [';', '\t', '\r', '\n'];

/// `text` on one Markdown line, where it can start no block, link, emphasis or HTML.
pub fn markdown(text: &str) -> String {
    within_markdown(&one_line(text), true)
}

/// Likewise for a part of a line, whose spaces stay as they are.
pub fn within_markdown(line: &str, begins_it: bool) -> String {
    let line = &*contained(line);
    let after_number = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let (before, after) = line.split_at(at);
        let is_in_a_word = before.ends_with(char::is_alphanumeric)
            && after.chars().nth(1).is_some_and(char::is_alphanumeric);
        // What can do nothing where it stands is left alone, so that an address can be copied.
        let is_markup = match character {
            '-' | '+' | '=' => begins_it && at == 0,
            '.' | ')' => begins_it && at > 0 && at == after_number,
            '_' | '#' => !is_in_a_word,
            '&' => regex_is_match!(r"^&#?\w+;", after),
            _ => "\\`*[]<>|~$".contains(character),
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A sheet in which no cell can act as a formula.
pub fn csv<R: IntoIterator<Item = String>>(
    header: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> Result<Vec<u8>> {
    // Without a byte-order mark, Excel does not read the file as UTF-8.
    let start = csv_rows([header.iter().map(|name| (*name).to_owned())])?;
    Ok(["\u{feff}".into(), start, csv_rows(rows)?].concat())
}

/// More rows for such a file.
pub fn csv_rows<R: IntoIterator<Item = String>>(
    rows: impl IntoIterator<Item = R>,
) -> Result<Vec<u8>> {
    let mut csv =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for row in rows {
        csv.write_record(row.into_iter().map(|text| csv_cell(&text))).map_err(Refusal::internal)?;
    }
    csv.into_inner().map_err(Refusal::internal)
}

/// Where a semicolon or a tab separates, a spreadsheet starts a new cell after it, and after a
/// line break, whatever quotation marks stand around the text. So each such piece is guarded.
pub fn csv_cell(text: &str) -> String {
    let guarded = |piece| format!("{}{piece}", if is_formula(piece) { "'" } else { "" });
    text.split_inclusive(CELL_ENDS).map(guarded).collect()
}

/// Undoes [`csv_cell`].
pub fn unguarded(cell: &str) -> String {
    let pieces = cell.split_inclusive(CELL_ENDS);
    pieces
        .map(|piece| piece.strip_prefix('\'').filter(|it| is_formula(it)).unwrap_or(piece))
        .collect()
}

/// Whether a spreadsheet would run a cell with this text.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == '"')
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// The letters and digits of `title`, fit for any file system.
pub fn file_stem(title: &str, sample: bool) -> String {
    let stem: String =
        words(title).collect::<Vec<_>>().join("-").to_lowercase().chars().take(50).collect();
    format!(
        "{}{}",
        if sample { "sample-" } else { "" },
        if stem.is_empty() { "carryover" } else { &stem }
    )
}

#[cfg(test)]
mod tests {
    use carryover_kernel::testing::seeded;
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn markdown_renders_as_exactly_the_text(text in r"[-+=.)(!:1a \n\\`*_\[\]<>#|~&$;]{1,12}") {
            let source = markdown(&text);
            let mut rendered = String::new();
            let github = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
            for event in Parser::new_ext(&source, github) {
                match event {
                    Event::Text(text) => rendered.push_str(&text),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    markup => prop_assert!(false, "{source:?} holds {markup:?}"),
                }
            }
            prop_assert_eq!(rendered, text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }

    #[test]
    fn a_cell_cannot_start_a_formula() {
        assert_eq!(csv_cell("=1+1"), "'=1+1");
        assert_eq!(csv_cell(" @SUM(A1)"), "' @SUM(A1)");
        assert_eq!(csv_cell("M5 = 8 mm; it's new"), "M5 = 8 mm; it's new");
        let (text, cell) = ("a;=1+1\t@b\n-c", "a;'=1+1\t'@b\n'-c");
        assert_eq!((&*csv_cell(text), &*unguarded(cell)), (cell, text));
    }

    #[test]
    fn a_file_name_holds_no_path_or_quote() {
        assert_eq!(file_stem("../Vélo \"rouge\"\r\n", false), "vélo-rouge");
        assert_eq!(file_stem("🔩", true), "sample-carryover");
    }
}
