//! The pieces that each finite grammar is made of. They forgive case, spacing and final punctuation.

use carryover_kernel::text::one_line;

/// In lower case, with plain spaces and apostrophes, for matching whole phrases.
pub fn plain(line: &str) -> String {
    one_line(without_final_punctuation(line)).to_lowercase().replace('’', "'")
}

pub fn without_final_punctuation(line: &str) -> &str {
    line.trim_end_matches(|c: char| c.is_whitespace() || ".!?…,;。".contains(c))
}

pub fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.trim_start().split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    after_prefix(text, word).filter(|rest| rest.starts_with(char::is_whitespace))
}

/// What follows the first of the openings that the text is, or begins with as whole words.
pub fn after_any<'a>(text: &'a str, openings: &[&str]) -> Option<&'a str> {
    let ends_a_word = |rest: &&str| rest.is_empty() || rest.starts_with(char::is_whitespace);
    openings
        .iter()
        .find_map(|opening| after_prefix(text, opening).filter(ends_a_word))
        .map(str::trim)
}
