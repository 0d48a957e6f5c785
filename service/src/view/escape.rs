//! Keeps people's text as text in the formats that templates do not escape for us.

use crate::kernel::text::one_line;
use crate::kernel::{Refusal, Result};

/// `text` on one Markdown line, where it can start no block, link, emphasis or HTML.
pub fn markdown(text: &str) -> String {
    let line = one_line(text);
    let after_number = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut escaped = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let starts_list = match character {
            '-' | '+' | '=' => at == 0,
            '.' | ')' => at > 0 && at == after_number,
            _ => false,
        };
        if starts_list || "\\`*_[]<>#|~&$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A sheet in which no cell can act as a formula.
pub fn csv<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> Result<Vec<u8>> {
    // Without a byte-order mark, Excel does not read the file as UTF-8.
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    csv.write_record(header).map_err(Refusal::internal)?;
    for row in rows {
        csv.write_record(row.map(|text| csv_cell(&text))).map_err(Refusal::internal)?;
    }
    csv.into_inner().map_err(Refusal::internal)
}

pub(crate) fn csv_cell(text: &str) -> String {
    format!("{}{text}", if is_formula(text) { "'" } else { "" })
}

/// Whether a spreadsheet would run a cell with this text.
pub fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// The letters and digits of `title`, fit for any file system.
pub fn file_stem(title: &str, sample: bool) -> String {
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String =
        words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(50).collect();
    format!(
        "{}{}",
        if sample { "sample-" } else { "" },
        if stem.is_empty() { "carryover" } else { &stem }
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;
    use crate::testing::seeded;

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
        assert_eq!(csv_cell("\t@SUM(A1)"), "'\t@SUM(A1)");
        assert_eq!(csv_cell("M5 = 8 mm"), "M5 = 8 mm");
    }

    #[test]
    fn a_file_name_holds_no_path_or_quote() {
        assert_eq!(file_stem("../Vélo \"rouge\"\r\n", false), "vélo-rouge");
        assert_eq!(file_stem("🔩", true), "sample-carryover");
    }
}
