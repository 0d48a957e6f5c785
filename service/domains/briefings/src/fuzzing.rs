use carryover_kernel::text::lines;

use super::rules::{Content, Note, Section, Source, SourceId};
use super::word;

pub fn source(text: &str) {
    let required_labels = vec!["Owner".into(), "Due date".into()];
    let content = Content { text: text.into(), required_labels, ..Content::default() };
    let (Note { passages, findings }, lines) = (Note::read(&content), lines(text).count());
    assert!(findings.facts.iter().all(|fact| (1..=lines).contains(&fact.line)));
    assert!(findings.facts.is_sorted_by_key(|fact| fact.line));
    if let Ok(source) = Source::first(SourceId("note".into()), content, false) {
        super::rules::markdown::nodes(&Section::of(&source, passages).nodes(), "note v1");
    }
}

pub fn word_file(bytes: &[u8]) {
    let _ = word::read(bytes);
}
