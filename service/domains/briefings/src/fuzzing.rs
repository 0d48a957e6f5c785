use carryover_kernel::text::lines;

use super::rules::{
    Content, Finder, Note, Piece, Reading, Section, Source, SourceId, handout, markdown, plain,
    tree,
};
use super::word;

pub fn source(text: &str) {
    let required_labels = vec!["Owner".into(), "Due date".into()];
    let content = Content { text: text.into(), required_labels, ..Content::default() };
    let (Note { passages, findings }, lines) = (Note::read(&content), lines(text).count());
    assert!(findings.facts.iter().all(|fact| (1..=lines).contains(&fact.line)));
    assert!(findings.facts.is_sorted_by_key(|fact| fact.line));
    if let Ok(source) = Source::first(SourceId("note".into()), content, false) {
        let reading = Reading::of(Section::of(&source, passages));
        markdown::nodes(&reading.section.nodes(), "note v1");
        plain::nodes(&tree::of(&handout::passages(Piece::all_of(&reading))));
        let finder = Finder::new(&reading, text);
        for quote in text.lines().take(5) {
            let _ = (finder.quotation(quote), finder.whole(quote));
        }
    }
}

pub fn word_file(bytes: &[u8]) {
    let _ = word::read(bytes);
}
