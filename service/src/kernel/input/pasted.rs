//! A list as people paste it from notes, manuals and word processors.

use crate::kernel::text::lines;

/// Never part of an item, so they need no space after them. U+F0B7 is Word's bullet.
const SYMBOLS: [char; 15] =
    ['•', '◦', '▪', '▫', '‣', '⁃', '●', '○', '■', '□', '☐', '☑', '☒', '✓', '\u{f0b7}'];
/// These mark an item only before a space: "-5 degrees" keeps its sign.
const DASHES: [char; 6] = ['-', '*', '+', '–', '—', '·'];

/// One item for each line that has words on it, without its number, bullet or checkbox.
pub fn pasted_list(text: &str) -> Vec<&str> {
    let items = lines(text).map(|line| without(&[bullet, number, checkbox], line));
    items.filter(|item| !item.chars().all(|c| matches!(c, '-' | '=' | '_' | '*'))).collect()
}

/// The line without its bullet and checkbox. A number stays, since it may mean something.
pub fn without_bullet(line: &str) -> &str {
    without(&[bullet, checkbox], line)
}

type Marker = fn(&str) -> Option<&str>;

fn without<'a>(markers: &[Marker], line: &'a str) -> &'a str {
    let line =
        line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    markers.iter().fold(line, |rest, marker| marker(rest).unwrap_or(rest).trim_start())
}

fn bullet(line: &str) -> Option<&str> {
    // Word's inner bullets paste as these.
    let inner = || line.strip_prefix("o\t").or(line.strip_prefix("§\t"));
    line.strip_prefix(SYMBOLS)
        .or_else(inner)
        .or_else(|| line.strip_prefix(DASHES).filter(|rest| ends_marker(rest)))
}

/// "1.", "2)", "(3)", "4 -", "Step 5:", or a number and a tab, as a spreadsheet's rows paste.
/// A measure such as "1.5 mm" or "10 - 12 Nm" is left alone.
fn number(line: &str) -> Option<&str> {
    let named = line.split_at_checked(5).filter(|(word, _)| word.eq_ignore_ascii_case("step "));
    let numbered = named.map_or(line.strip_prefix('(').unwrap_or(line), |(_, rest)| rest);
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    if !(1..=3).contains(&(numbered.len() - rest.len())) {
        return None;
    }
    let is_measure = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let stopped = rest.strip_prefix(['.', ')', ':', '、', '．']).filter(|rest| !is_measure(rest));
    let dashed =
        || rest.strip_prefix(" - ").or(rest.strip_prefix(" – ")).filter(|rest| !is_measure(rest));
    stopped
        .map(|rest| rest.strip_prefix(')').unwrap_or(rest))
        .or_else(dashed)
        .or(rest.strip_prefix('\t'))
}

fn checkbox(line: &str) -> Option<&str> {
    let boxed =
        ["[ ]", "[x]", "[X]", "[]"].into_iter().find_map(|marker| line.strip_prefix(marker));
    boxed.or_else(|| line.strip_prefix(SYMBOLS))
}

fn ends_marker(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(char::is_whitespace)
}
