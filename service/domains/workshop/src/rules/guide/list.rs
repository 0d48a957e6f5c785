//! A plain list: a step for each line, in exactly its words.

use carryover_kernel::document::{Margin, Marker, labelled};
use carryover_kernel::text::lines;
use lazy_regex::regex_captures;

use super::headings::{Topic, topic};
use super::{Guide, Role};

/// A shorter line was ended by its writer, and not by the edge of a page.
const NARROWEST_WRAP: usize = 55;

pub fn read(text: &str, guide: &mut Guide) {
    // The indent of the last step, if it had a bullet or a number for others to stand under.
    let mut item: Option<usize> = None;
    let (mut is_a_sentence, mut is_wrapped) = (false, false);
    let mut has_steps = false;
    for margin in Margin::of_all(lines(text)) {
        let words = match margin.marker {
            _ if margin.is_decoration() => "",
            Some(Marker::Minor(_)) => margin.whole,
            _ => margin.rest,
        };
        let words = without_step_number(words).unwrap_or(words).trim_end();
        let is_under = item.is_some_and(|indent| margin.indent > indent + 1);
        let runs_on = is_wrapped && words.starts_with(char::is_lowercase);
        match margin.marker {
            _ if words.is_empty() => {}
            Some(_) if is_under => guide.add(Role::Detail, "- ", words, None),
            None if is_under || runs_on => guide.add(Role::Rest, "", words, None),
            None if !has_steps && lists_supplies(words) => {
                guide.add(Role::About, "", words, None);
            }
            marker => {
                has_steps = true;
                item = marker.map(|_| margin.indent);
                is_a_sentence = words.starts_with(char::is_uppercase);
                guide.add(Role::Step, "", words, None);
            }
        }
        is_wrapped = is_a_sentence
            && words.chars().count() >= NARROWEST_WRAP
            && !words.ends_with(['.', '!', '?']);
    }
}

/// "Tools: spanner, rag".
fn lists_supplies(line: &str) -> bool {
    labelled(line).is_some_and(|(label, list)| !list.is_empty() && topic(label) == Topic::Supplies)
}

/// What follows "Step 3:", if the text begins with that.
pub fn without_step_number(text: &str) -> Option<&str> {
    let parts = regex_captures!(
        r"(?s)^(?i:step|schritt|étape|paso)\s*#?\d{1,3}(?:\.\d\d?)?(?:\s*[-–—:.)]+\s*(.*)|\s+(\p{Lu}.*)|\s*)$",
        text
    );
    parts.map(
        |(_, after_a_mark, after_a_space)| {
            if after_a_mark.is_empty() { after_a_space } else { after_a_mark }
        },
    )
}
