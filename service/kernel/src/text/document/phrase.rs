//! A run of text with its styles.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase(pub Vec<Span>);

/// A link is written out as its words and its address, so that a reader sees all that it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    #[serde(skip_serializing_if = "is_default")]
    pub strong: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub emphasis: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub struck: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub code: bool,
    /// It stands for a picture.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: bool,
}

impl Phrase {
    pub fn plain(text: &str) -> Self {
        let mut phrase = Self::default();
        phrase.push(text, Style::default());
        phrase
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, text: &str, style: Style) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == style => last.text.push_str(text),
            _ => self.0.push(Span { text: text.into(), style }),
        }
    }

    /// The space between two lines of one bold sentence is bold too.
    pub fn append(&mut self, joint: &str, next: Self) {
        let styles = self.0.last().zip(next.0.first()).map(|(one, other)| (one.style, other.style));
        self.push(joint, styles.filter(|(one, other)| one == other).unwrap_or_default().0);
        next.0.iter().for_each(|span| self.push(&span.text, span.style));
    }

    pub fn trimmed(mut self) -> Self {
        let is_blank = |span: &Span| span.text.trim().is_empty();
        self.0.truncate(self.0.iter().rposition(|span| !is_blank(span)).map_or(0, |last| last + 1));
        self.0.drain(..self.0.iter().take_while(|span| is_blank(span)).count());
        if let Some(first) = self.0.first_mut() {
            first.text = first.text.trim_start().into();
        }
        if let Some(last) = self.0.last_mut() {
            last.text.truncate(last.text.trim_end().len());
        }
        self
    }

    pub fn split(&self, separator: char) -> Vec<Self> {
        let (mut all, mut last) = (Vec::new(), Self::default());
        for Span { text, style } in &self.0 {
            for (index, piece) in text.split(separator).enumerate() {
                if index > 0 {
                    all.push(std::mem::take(&mut last).trimmed());
                }
                last.push(piece, *style);
            }
        }
        all.push(last.trimmed());
        all
    }

    /// With this in bold in place of all up to its first colon.
    pub fn with_label(&self, label: &str) -> Self {
        let mut relabelled = Self::default();
        relabelled.push(&format!("{label}:"), Style { strong: true, ..Style::default() });
        let mut spans = self.0.iter();
        let mut value = Self::default();
        if let Some(((_, rest), style)) =
            spans.find_map(|it| Some((it.text.split_once([':', '：'])?, it.style)))
        {
            value.push(rest, style);
        }
        spans.for_each(|span| value.push(&span.text, span.style));
        relabelled.append(" ", value.trimmed());
        relabelled
    }

    /// Its pictures, and all else.
    pub fn partition_pictures(&self) -> (Vec<&str>, Self) {
        let (pictures, words): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|span| span.style.picture);
        let words = Self(words.into_iter().cloned().collect()).trimmed();
        (pictures.into_iter().map(|span| span.text.as_str()).collect(), words)
    }
}

/// Only striking out changes what words mean, so only it is kept.
impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|Span { text, style }| {
            let mark = if style.struck { "~~" } else { "" };
            write!(f, "{mark}{text}{mark}")
        })
    }
}
