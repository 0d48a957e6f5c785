//! Turns a file, however it was saved, into unfolded lines, and a line into its parts.

use std::borrow::Cow;
use std::iter::from_fn;

use super::values::unescape;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct ContentLine<'a> {
    pub number: usize,
    text: Cow<'a, str>,
}

pub fn lines(file: &str) -> impl Iterator<Item = ContentLine<'_>> {
    let mut rows = (1..)
        .zip(file.split('\n').flat_map(|row| row.trim_end_matches('\r').split('\r')))
        .map(|(number, row)| (number, row.trim_start_matches(BYTE_ORDER_MARK)))
        .filter(|(_, row)| !row.is_empty())
        .skip_while(|(_, row)| row.trim().is_empty())
        .peekable();
    // A space before a fold is part of the text, unless every line was padded as the first is.
    let padding = rows.peek().and_then(|(_, row)| row.get(row.trim_end().len()..)).unwrap_or("");
    let unpad = move |row| str::strip_suffix(row, padding).unwrap_or(row);
    from_fn(move || {
        let (number, row) = rows.next()?;
        let mut text = Cow::Borrowed(unpad(row));
        while let Some((_, more)) = rows.next_if(|(_, row)| row.starts_with([' ', '\t'])) {
            text.to_mut().push_str(unpad(more).get(1..).unwrap_or_default());
        }
        Some(ContentLine { number, text })
    })
}

impl ContentLine<'_> {
    pub fn name(&self) -> &str {
        self.text.split([':', ';']).next().unwrap_or_default().trim()
    }

    pub fn is(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    /// A line with no colon is all value, so that a damaged property fails instead of vanishing.
    pub fn value(&self) -> &str {
        let colon = self.text.find(unquoted(':'));
        colon.and_then(|colon| self.text.get(colon + 1..)).unwrap_or(&self.text).trim()
    }

    pub fn text(&self) -> String {
        unescape(self.value())
    }

    /// A date, rule or keyword, in upper case and without spaces.
    pub fn code(&self) -> String {
        let value = self.text.rsplit(':').next().unwrap_or_default();
        let mut code: String = value.split_whitespace().collect();
        code.make_ascii_uppercase();
        code
    }

    /// Of a line whose value is a code. That holds no colon, whereas Outlook's unquoted zone names
    /// may.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let (head, _) = self.text.rsplit_once(':')?;
        head.split(unquoted(';'))
            .filter_map(|parameter| parameter.split_once('='))
            .find(|(found, _)| found.trim().eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim().trim_matches('"'))
            .filter(|value| !value.is_empty())
    }
}

fn unquoted(wanted: char) -> impl FnMut(char) -> bool {
    let mut is_quoted = false;
    move |found| {
        is_quoted ^= found == '"';
        found == wanted && !is_quoted
    }
}
