//! Blocks that go out, though they look as if they should not.

use carryover_kernel::document::{Block, Kind, Row};
use lazy_regex::{regex_is_match, regex_replace_all};

use super::Caution;

/// In bytes. It is read again with every block under it.
const LONGEST_LABEL: usize = 300;

/// For each block. A bare number is read with the label above it, or with its column's name.
pub fn of(blocks: &[Block], texts: &[String]) -> Vec<Option<Caution>> {
    let mut cautions = Vec::with_capacity(blocks.len());
    let mut label: Option<&Block> = None;
    for (block, text) in blocks.iter().zip(texts) {
        label = label.filter(|label| label.is_row() == block.is_row());
        cautions.push(caution(block, text, label));
        if block.kind == Kind::Row(Row::Header) || !block.is_row() && text.ends_with(':') {
            label = Some(block).filter(|_| text.len() <= LONGEST_LABEL && !is_secret(text));
        } else if !block.is_row() && !block.is_item() {
            label = None;
        }
    }
    cautions
}

fn caution(block: &Block, text: &str, label: Option<&Block>) -> Option<Caution> {
    let mut labelled = label.iter().flat_map(|label| label.cells.iter().zip(&block.cells));
    if is_secret(text) || labelled.any(|(label, cell)| is_secret(&format!("{label} {cell}"))) {
        Some(Caution::Secret)
    } else {
        may_be_private(text).then_some(Caution::MayBePrivate)
    }
}

fn is_secret(text: &str) -> bool {
    regex_is_match!(
        r"(?ix)
          \b(pass\s?(word|code|phrase)s?|passwort|pwd?|pins?|wi-?fi\s+key|api\s+key|token) \b\s*(\bis\b|[:=|–-])\s*\S
        | \b(pass\s?(word|code|phrase)|pin|codes?|combination|combo|key\s?(safe|pad|box)|lock\s?box|padlock|alarm)
          \b [^.\n]{0,40}? \b([a-z]*\d{3,} | \d(-\d){2,})
        | \b(door|gate|entry|access|alarm|safe|lock|wi-?fi)\s+code\b\s*(\bis\b|[:=|–-])\s*\S
        | \b(door|gate|safe|lock) \s*[:=|]\s* [a-z]\d{4,}
        | \bwi-?fi \s*[:=|]\s* \S+ \s*/\s* \S
        | \bpassword\s+\S*\d",
        &regex_replace_all!(
            r"(?i)\b(post|postal|zip|dress|qr|area)\s+code|code\s+of\s+conduct",
            text,
            ""
        )
    )
}

fn may_be_private(text: &str) -> bool {
    regex_is_match!(
        r"(?ix)\b( private | confidential | (do\s?n['’]?t|do\snot) \s (share|forward) | between \s (us|ourselves)
                 | not\sfor\svolunteers | (organi[sz]ers?|committee) \s only )\b",
        text
    )
}
