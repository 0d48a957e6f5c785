//! What a guide's headings say of the part beneath them.

use carryover_kernel::document::{Block, Kind};
use lazy_regex::regex_is_match;

/// Deeper than any that Markdown has, for a line that only acts as a heading.
pub const INFORMAL: u8 = 7;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Work,
    /// Tools, parts, or the table of contents.
    Supplies,
    /// An introduction, warnings, or credits.
    Aside,
}

/// The level of a heading, or of a short line that introduces what follows, such as "Tools:".
pub fn level(block: &Block, next: Option<&Block>) -> Option<u8> {
    if let Kind::Heading(level) = block.kind {
        return Some(level);
    }
    let (text, next) = (block.text(), next?);
    let numbered = format!("{} {text}", block.number().unwrap_or_default());
    let is_a_manuals = regex_is_match!(r"^ ?\d+(\.\d+)+\.? \p{Lu}", &numbered);
    let is_short = (block.kind == Kind::Paragraph && block.depth == 0 || is_a_manuals)
        && text.split_whitespace().count() <= 8
        && !regex_is_match!(r"[.!?]$|:.", &text);
    let is_bold = block.is_bold();
    let begins_a_list = next.number().is_some_and(|number| value_of(number) == Some(1));
    let is_set_off = text.ends_with(':') || is_bold || is_a_manuals || !block.is_tight;
    let is_one = match topic(&text) {
        Topic::Work => {
            begins_a_list && is_set_off
                || is_bold && next.number().is_some()
                || names_the_steps(&text)
        }
        _ => is_set_off || next.is_item(),
    };
    (is_short && is_one).then_some(INFORMAL)
}

/// "Print the parts" is work, so a heading must say nothing else to be about parts.
pub fn topic(heading: &str) -> Topic {
    let heading = heading.split('(').next().unwrap_or_default().to_lowercase();
    let words = || heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_filler = |word| {
        regex_is_match!(
            r"(?x)^( a | and | of | the | to | for | this | in | what | things? | you | ll | will | s | list
                   | lists | table | bill | job | see | further | important | general | optional | other
                   | additional | recommended | necessary | used | spare | replacement | printed | special
                   | following | first | start | begin | information )$",
            word
        )
    };
    let is_supply = |word| {
        regex_is_match!(
            r"(?x)^( tools? | parts? | materials? | supplies | equipment | need | needed | required | bom
                   | requirements? | prerequisites? | hardware | components | consumables | ingredients
                   | contents | box | werkzeuge? | outils | herramientas )$",
            word
        )
    };
    let is_aside = |word| {
        regex_is_match!(
            r"(?x)^( intro | introduction | overview | about | background | safety | warnings? | cautions?
                   | precautions | before | disclaimer | notes? | tips? | troubleshooting | faq | also
                   | references | sources | links | resources | reading | credits | licen[cs]e | symptoms )$",
            word
        )
    };
    match (words().any(is_supply), words().any(is_aside)) {
        _ if !words().all(|word| is_filler(word) || is_supply(word) || is_aside(word)) => {
            Topic::Work
        }
        (true, _) => Topic::Supplies,
        (_, true) => Topic::Aside,
        _ => Topic::Work,
    }
}

pub fn names_the_steps(heading: &str) -> bool {
    regex_is_match!(r"(?i)^(the )?(steps|instructions|procedure|method|directions):?$", heading)
}

/// 12 for "12." or "(12)", and nothing for "b)" or "2.1".
pub fn value_of(number: &str) -> Option<u16> {
    number.trim_matches(|c: char| !c.is_alphanumeric()).parse().ok()
}
