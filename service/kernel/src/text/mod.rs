//! What people type: bounded on the way in, and quoted with care on the way out.

pub mod document;

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Deref;

use caseless::Caseless;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

const LINE_ENDS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
pub(crate) const HAS_NUL: &str = "must not contain a NUL character";

/// Trimmed text of 1 to `MAX` characters, with no control character but tabs and line ends.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Text<const MAX: usize>(String);

impl<const MAX: usize> Text<MAX> {
    /// The error completes a sentence that begins with the field's name.
    pub fn new(text: &str) -> Result<Self, String> {
        let text = text.trim();
        check(text, 1, MAX).map(|()| Self(text.to_owned()))
    }
}

impl<const MAX: usize> TryFrom<String> for Text<MAX> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::new(&text)
    }
}

impl<const MAX: usize> From<Text<MAX>> for String {
    fn from(text: Text<MAX>) -> Self {
        text.0
    }
}

impl<const MAX: usize> Deref for Text<MAX> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const MAX: usize> JsonSchema for Text<MAX> {
    fn schema_name() -> Cow<'static, str> {
        format!("Text{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "minLength": 1, "maxLength": MAX })
    }
}

pub(crate) fn check(text: &str, min: usize, max: usize) -> Result<(), String> {
    match text.chars().find(|c| c.is_control() && *c != '\t' && !LINE_ENDS.contains(c)) {
        Some('\0') => return Err(HAS_NUL.into()),
        Some(control) => {
            let code = u32::from(control);
            return Err(format!("must not contain the control character U+{code:04X}"));
        }
        None => {}
    }
    match text.chars().count() {
        0 if min > 0 => Err("must not be empty".into()),
        length if length < min => Err(format!("must have at least {min} characters")),
        length if length > max => Err(format!("must have at most {max} characters, not {length}")),
        _ => Ok(()),
    }
}

/// The lines of a text with any line ending, and without its byte-order mark.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim_start_matches('\u{feff}');
    let text = text.strip_suffix("\r\n").or(text.strip_suffix(LINE_ENDS)).unwrap_or(text);
    text.split("\r\n").flat_map(|piece| piece.split(LINE_ENDS))
}

/// The same for two spellings that differ only in case, spacing or Unicode composition.
///
/// A space between two digits stays, since "1 1/2 inch" is not "11/2 inch". These keys are
/// stored, so changing this function takes a migration.
pub fn match_key(text: &str) -> String {
    let folded = folded(text);
    let mut key = String::with_capacity(folded.len());
    for word in folded.split_whitespace() {
        if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            key.push(' ');
        }
        key.push_str(word);
    }
    key
}

/// The same for two spellings that differ only in case or Unicode composition. It is stored too.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfd().default_case_fold().nfc().collect()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Its runs of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// `text` with each run of spaces and line ends as one plain space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` on one line and no longer than about `max` characters, to stand inside a sentence.
pub fn excerpt(text: &str, max: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= max {
        return contained(&line).into_owned();
    }
    let start: String = line.chars().take(max).collect();
    let words = start.rsplit_once(' ').map_or(start.as_str(), |(whole_words, _)| whole_words);
    format!("{}…", contained(words))
}

/// `text`, such that no change of writing direction in it runs on into what follows it, and
/// nothing in it ends one that was begun before it. See Unicode's UAX #9, rules X2 to X7.
pub fn contained(text: &str) -> Cow<'_, str> {
    const POP_EMBEDDING: char = '\u{202c}';
    const POP_ISOLATE: char = '\u{2069}';
    if !text.contains(|c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')) {
        return text.into();
    }
    let (mut owed, mut isolates) = (Vec::new(), 0_usize);
    let is_kept = |c: &char| {
        match *c {
            POP_EMBEDDING => return owed.pop_if(|last| *last == POP_EMBEDDING).is_some(),
            POP_ISOLATE if isolates == 0 => return false,
            POP_ISOLATE => {
                isolates -= 1;
                while owed.pop() == Some(POP_EMBEDDING) {}
            }
            '\u{202a}'..='\u{202e}' => owed.push(POP_EMBEDDING),
            '\u{2066}'..='\u{2068}' => {
                isolates += 1;
                owed.push(POP_ISOLATE);
            }
            _ => {}
        }
        true
    };
    let mut contained: String = text.chars().filter(is_kept).collect();
    contained.extend(owed.into_iter().rev());
    contained.into()
}

/// An excerpt of at most about `max` bytes as JSON writes it, for a result with a tight budget.
pub fn clipped(text: &str, max: usize) -> String {
    let mut bytes = 0;
    let fits = |c: &char| {
        bytes += if matches!(c, '"' | '\\') { 4 } else { c.len_utf8() };
        bytes <= max
    };
    excerpt(text, one_line(text).chars().take_while(fits).count())
}

/// An excerpt in quotation marks.
pub fn quoted(text: &str) -> String {
    format!("“{}”", excerpt(text, 120))
}

/// A title as it is spoken: a sample always says that it is one.
pub fn named(title: &str, sample: bool) -> String {
    format!("{}{}", quoted(title), sample_label(sample))
}

pub fn sample_label(sample: bool) -> &'static str {
    if sample { " (sample)" } else { "" }
}

/// "1 step", "2 steps".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// "a", "a and b", "a, b and c", "a, b, c and 4 more".
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    const NAMED: usize = 3;
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > NAMED + 1 {
        let more = items.split_off(NAMED).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_counts_characters_not_bytes() {
        assert_eq!(&*Text::<3>::new(" 🔩🔩🔩 ").unwrap(), "🔩🔩🔩");
        assert_eq!(Text::<3>::new("abcd").unwrap_err(), "must have at most 3 characters, not 4");
    }

    #[test]
    fn control_characters_are_named() {
        assert_eq!(Text::<9>::new("a\0").unwrap_err(), "must not contain a NUL character");
        assert!(Text::<9>::new("a\u{1b}b").unwrap_err().ends_with("U+001B"));
        assert_eq!(&*Text::<9>::new("a\tb\r\nc").unwrap(), "a\tb\r\nc");
    }

    #[test]
    fn keys_ignore_case_spacing_and_composition() {
        assert_eq!(match_key(" Brass\u{a0} SCREWS"), match_key("brassscrews"));
        assert_eq!(match_key("Fußschraube"), match_key("FUSSSCHRAUBE"));
        assert_eq!(match_key("e\u{301}crou"), match_key("Écrou"));
        assert_ne!(match_key("1 1/2 inch"), match_key("11/2 inch"));
    }

    #[test]
    fn an_excerpt_ends_on_a_whole_word() {
        assert_eq!(excerpt("one\ntwo three", 9), "one two…");
        assert_eq!(excerpt("一二三四五", 3), "一二三…");
    }

    #[test]
    fn a_change_of_direction_ends_with_its_text() {
        assert_eq!(quoted("a\u{202e}b"), "“a\u{202e}b\u{202c}”");
        assert_eq!(excerpt("\u{2067}a b\u{2069}", 3), "\u{2067}a\u{2069}…");
        assert_eq!(
            contained("\u{2069}\u{202c}\u{202b}\u{2066}a"),
            "\u{202b}\u{2066}a\u{2069}\u{202c}"
        );
        for closed in ["\u{202e}a\u{202c}b", "\u{2067}\u{202e}a\u{2069}b"] {
            assert_eq!(contained(closed), closed);
        }
    }

    #[test]
    fn a_long_list_is_summed_up() {
        let of = |count: u8| listed((1..=count).map(|n| n.to_string()));
        assert_eq!(
            [of(1), of(2), of(4), of(6)],
            ["1", "1 and 2", "1, 2, 3 and 4", "1, 2, 3 and 3 more"]
        );
    }
}
