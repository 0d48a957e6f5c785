use super::rules::extract;
use crate::kernel::text::lines;

pub fn source(text: &str) {
    let (findings, lines) =
        (extract(text, &["Owner".into(), "Due date".into()]), lines(text).count());
    assert!(findings.facts.iter().all(|fact| (1..=lines).contains(&fact.line)));
    assert!(findings.facts.is_sorted_by_key(|fact| fact.line));
}
