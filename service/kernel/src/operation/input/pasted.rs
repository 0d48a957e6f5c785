//! A list as people paste it from notes, manuals and word processors.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::text::lines;

/// A list, or a text that the operation reads for itself.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Pasted<T> {
    List(Vec<T>),
    Text(String),
}

impl<T> Pasted<T> {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::List(items) if items.is_empty())
    }
}

impl<T: JsonSchema> JsonSchema for Pasted<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Pasted{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let items = generator.subschema_for::<T>();
        json_schema!({ "type": "array", "items": items, "contentMediaType": "text/markdown" })
    }
}

/// Never part of an item, so they need no space after them. U+F0B7 is Word's bullet.
const SYMBOLS: [char; 15] =
    ['•', '◦', '▪', '▫', '‣', '⁃', '●', '○', '■', '□', '☐', '☑', '☒', '✓', '\u{f0b7}'];
/// These mark an item only before a space: "-5 degrees" keeps its sign.
const DASHES: [char; 6] = ['-', '*', '+', '–', '—', '·'];

/// One item for each line that has words on it, without its number, bullet or checkbox.
/// Receipts are fingerprinted by it, so it must give the same answer in every later release.
pub fn pasted_list(text: &str) -> Vec<&str> {
    let items = lines(text).map(without_markers);
    items.filter(|item| !item.chars().all(|c| matches!(c, '-' | '=' | '_' | '*'))).collect()
}

fn without_markers(line: &str) -> &str {
    let line =
        line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    [bullet, number, checkbox]
        .iter()
        .fold(line, |rest, marker| marker(rest).unwrap_or(rest).trim_start())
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
