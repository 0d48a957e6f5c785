//! Blocks that say of themselves that they are private, and ones that look as if they should be.

use lazy_regex::{regex_is_match, regex_replace_all};

use super::Caution;
use crate::kernel::document::{Block, Kind, Row, labelled};

/// For each block, whether it is marked as private or stands under one that is.
pub fn private(blocks: &[Block], texts: &[String]) -> Vec<bool> {
    let mut private = Vec::with_capacity(blocks.len());
    let mut marked: Option<(&Block, &str)> = None;
    for (block, text) in blocks.iter().zip(texts) {
        let is_first = marked
            .is_some_and(|(it, _)| blocks.get(private.len() - 1).is_some_and(|last| last == it));
        marked = marked.filter(|(it, words)| covers(it, words, block, text, is_first));
        if marked.is_none()
            && block.kind != Kind::FrontMatter
            && block.kind != Kind::Comment
            && says_so(text)
        {
            marked = Some((block, text));
            if let Some(before) = private.last_mut().filter(|_| block.is_tight && points_back(text))
            {
                *before = true;
            }
        }
        private.push(marked.is_some());
    }
    private
}

/// A private road is no secret, nor is "don't share cups", so the words must be about the text.
fn says_so(text: &str) -> bool {
    regex_is_match!(
        r#"(?imx)
          \b(notes?|reminder|memo) \s+ to \s+ (my)?self\b
        | (^ | [(\[|:;,.!–—-]\s* | \b(is|are|stays?|kept|strictly)\s+ | \bkeep\b[^.\n]{0,40}\s)
          (private|confidential|internal(\s+use)?\s+only) (\s+(and|&)\s+confidential)?
          (\s+(notes?|info|information|section|stuff|please))? \s* ($ | [)\]|:;,.!–—] | -\s)
        | (?-i:\b(PRIVATE|CONFIDENTIAL)\b)
        | \b(do\s*n['’]?t|do\s+not|never|not\s+to(\s+be)?) \s+
          (shared?|forward(ed)?|circulated?|publish(ed)?|distributed?)
          (\s*($|[^\w\s]) | \s+(this|these|that|it|them|the|my|our|any|with|outside|beyond|further
                                |publicly|widely|please|yet|until|before)\b)
        | \bnot \s+ for \s+ (sharing|circulation|distribution|publication|the\s+(handout|briefing))\b
        | (^|[(\[])\s* (not\s+for\s+volunteers | (for\s+)?(organi[sz]ers?|committee|my\s+eyes)\s+only) \s*($|[)\]:])
        "#,
        text
    )
}

/// "Don't share this." on a line of its own.
fn points_back(text: &str) -> bool {
    regex_is_match!(
        r"(?i)^(\((private|confidential)\)|\(?(please )?((do ?n['’]?t|do not) share( this| that| it)?|keep (this|that|it) private)( please)?[.!]?\)?)$",
        text
    )
}

/// Whether `block` belongs to the `marked` one before it. `is_first` if it comes straight after.
fn covers(marked: &Block, words: &str, block: &Block, text: &str, is_first: bool) -> bool {
    let introduces =
        words.ends_with(':') || words.split_whitespace().count() <= 3 && is_only_a_mark(words);
    match (&marked.kind, &block.kind) {
        (Kind::Heading(_) | Kind::Item { .. }, _) => block.stands_under(marked),
        (_, Kind::Heading(_)) => false,
        (Kind::Row(Row::Header), _) => block.is_row() && block.is_tight,
        (Kind::Row(_), _) => false,
        _ if introduces => {
            is_first || block.is_tight || block.is_item() || block.depth > marked.depth
        }
        // "Note to self: ask Bo." may go on for some lines.
        _ => {
            let leads = labelled(words).is_some_and(|(label, _)| says_so(label));
            leads && block.is_tight && (block.is_item() || labelled(text).is_none())
        }
    }
}

fn is_only_a_mark(text: &str) -> bool {
    regex_is_match!(
        r"(?i)^\W*(private( notes?)?|confidential|notes? to self|do ?n['’o]*t share)\W*$",
        text
    ) && !points_back(text)
}

pub fn caution(text: &str) -> Option<Caution> {
    let is_secret = regex_is_match!(
        r"(?ix)
          \b(pass\s?(word|code|phrase)s?|passwort|pwd?|pins?|wi-?fi\s+key|api\s+key|token) \b\s*(\bis\b|[:=|–-])\s*\S
        | \b(pass\s?(word|code|phrase)|pin|codes?|combination|combo|key\s?(safe|pad|box)|lock\s?box|padlock|alarm)
          \b [^.\n]{0,40}? \b[a-z]*\d{3,}
        | \b(door|gate|entry|access|alarm|safe|lock|wi-?fi)\s+code\b\s*(\bis\b|[:=|–-])\s*\S
        | \bpassword\s+\S*\d",
        &regex_replace_all!(
            r"(?i)\b(post|postal|zip|dress|qr|area)\s+code|code\s+of\s+conduct",
            text,
            ""
        )
    );
    let may_be_private =
        regex_is_match!(r"(?i)\b(private|confidential|(do ?n['’]?t|do not) share)\b", text);
    is_secret.then_some(Caution::Secret).or(may_be_private.then_some(Caution::MayBePrivate))
}
