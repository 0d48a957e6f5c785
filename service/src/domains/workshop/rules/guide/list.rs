//! A plain list: a step for each line, in exactly its words.

use lazy_regex::regex_captures;

use super::{Guide, Role};
use crate::kernel::document::{Margin, Marker};
use crate::kernel::text::lines;

pub fn read(text: &str, guide: &mut Guide) {
    // The indent of the last step, if it had a bullet or a number for others to stand under.
    let mut item: Option<usize> = None;
    for margin in Margin::of_all(lines(text)).iter().filter(|margin| !margin.is_decoration()) {
        let words = match margin.marker {
            Some(Marker::Minor(_)) => margin.whole,
            _ => margin.rest,
        };
        let words = without_step_number(words).unwrap_or(words).trim_end();
        let is_under = item.is_some_and(|indent| margin.indent > indent + 1);
        match margin.marker {
            _ if words.is_empty() => {}
            Some(_) if is_under => guide.add(Role::Detail, "- ", words, None),
            None if is_under => guide.add(Role::Rest, "", words, None),
            marker => {
                item = marker.map(|_| margin.indent);
                guide.add(Role::Step, "", words, None);
            }
        }
    }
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
