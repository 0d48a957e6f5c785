//! A file's text, made fit to store.

use carryover_kernel::text::{lines, one_line, quoted};

use crate::rules::{LONGEST_DESCRIPTION, LONGEST_DETAIL, LONGEST_TITLE};

/// A title, a name or an address, on one line. `None` if nothing is left.
pub fn line(text: &str) -> Option<String> {
    cut(&one_line(&printable(text, LONGEST_TITLE)), LONGEST_TITLE)
}

/// A description, which keeps its line breaks. `None` if nothing is left.
pub fn paragraphs(text: &str) -> Option<String> {
    paragraphs_up_to(text, LONGEST_DESCRIPTION)
}

/// Likewise, and shorter.
pub fn detail(text: &str) -> Option<String> {
    paragraphs_up_to(text, LONGEST_DETAIL)
}

pub fn paragraphs_up_to(text: &str, longest: usize) -> Option<String> {
    let text = printable(text, longest);
    cut(lines(&text).collect::<Vec<_>>().join("\n").trim(), longest)
}

/// Stops well after `longest` visible characters, so a huge text costs no more than a long one.
fn printable(text: &str, longest: usize) -> String {
    let mut visible = 0;
    text.chars()
        .filter(|c| c.is_whitespace() || !is_invisible(*c))
        .take_while(|c| {
            visible += usize::from(!c.is_whitespace());
            visible <= 2 * longest
        })
        .collect()
}

fn is_invisible(c: char) -> bool {
    c.is_control() || ['\u{200b}', '\u{feff}'].contains(&c)
}

fn cut(text: &str, longest: usize) -> Option<String> {
    if text.chars().nth(longest).is_none() {
        return (!text.is_empty()).then(|| text.into());
    }
    let start: String = text.chars().take(longest - 1).collect();
    Some(format!("{}…", start.trim_end()))
}

/// The start of a text, in quotation marks, to stand in a message.
pub fn cited(text: &str) -> String {
    quoted(&printable(text, LONGEST_TITLE))
}

/// What people put in a cell when they do not know.
pub fn is_unknown(text: &str) -> bool {
    const WORDS: [&str; 15] = [
        "tbc",
        "tbd",
        "tba",
        "t.b.c",
        "n/a",
        "#n/a",
        "n.a",
        "na",
        "nan",
        "null",
        "none",
        "unknown",
        "not known",
        "not specified",
        "to be confirmed",
    ];
    // An accounting format shows an empty sum as "£ -".
    let word =
        text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c) || "-–—?.£€$".contains(c));
    word.is_empty() || WORDS.iter().any(|unknown| word.eq_ignore_ascii_case(unknown))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_never_come_out() {
        assert_eq!(line(" Roof\0 \r\n re\u{1b}pairs\u{feff} ").unwrap(), "Roof repairs");
        assert_eq!(paragraphs("\0 One\r\n\r\nTwo\rThree\n").unwrap(), "One\n\nTwo\nThree");
        assert_eq!(line("\0\u{200b} "), None);
    }

    #[test]
    fn the_ellipsis_counts_towards_the_limit() {
        let longest = "é".repeat(LONGEST_TITLE);
        assert_eq!(line(&longest).unwrap(), longest);
        let cut = line(&longest.repeat(9)).unwrap();
        assert_eq!(cut, format!("{}…", "é".repeat(LONGEST_TITLE - 1)));
    }
}
