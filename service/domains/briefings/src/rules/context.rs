//! What each block stands under. "Gate: Hugo" says one thing under "Saturday" and another under
//! "Sunday", and people seldom mark such a line as a heading.

use carryover_kernel::document::{Block, Kind, Row, labelled};
use lazy_regex::regex_is_match;

use super::Passage;

/// A line that works as a heading. Each kind can have the later ones under it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    /// In bold, or a day with a blank line after it. Only these reach past a blank line.
    Title,
    /// A word or two, such as "Kitchen" or "Sat 4 May".
    Bare,
    /// Such as "Allergies:".
    Introduction,
}

#[derive(Clone, Copy)]
struct Placed<'a> {
    index: usize,
    block: &'a Block,
    lead: Option<Lead>,
}

/// For each passage, the index of the heading, item or table header that it stands directly under.
pub fn parents(passages: &[Passage]) -> Vec<Option<usize>> {
    let is_read = |(_, block): &(_, &Block)| {
        !matches!(block.kind, Kind::Comment | Kind::Markup | Kind::FrontMatter)
    };
    let mut blocks = passages.iter().map(|it| &it.block).enumerate().filter(is_read).peekable();
    let mut parents = vec![None; passages.len()];
    let (mut open, mut previous): (Vec<Placed>, Option<Placed>) = Default::default();
    while let Some((index, block)) = blocks.next() {
        let lead = blocks.peek().and_then(|(_, next)| lead(block, next));
        let this = Placed { index, block, lead };
        while open.pop_if(|above| !previous.is_some_and(|it| above.covers(this, it))).is_some() {}
        if let Some(parent) = parents.get_mut(index) {
            *parent = open.last().map(|above| above.index);
        }
        let follows_a_row = block.is_tight && previous.is_some_and(|it| it.block.is_row());
        let opens = match block.kind {
            Kind::Heading(_) | Kind::Item { .. } | Kind::Row(Row::Header) => true,
            // Cells pasted from a spreadsheet have a header that nothing marks.
            Kind::Row(Row::Tabbed) => !follows_a_row && block.cells.len() > 2,
            _ => lead.is_some(),
        };
        open.extend(opens.then_some(this));
        previous = Some(this);
    }
    parents
}

/// Nearest first.
pub fn ancestors(parents: &[Option<usize>], index: usize) -> impl Iterator<Item = usize> {
    let parent = |index: &usize| *parents.get(*index)?;
    std::iter::successors(parent(&index), parent)
}

pub fn are_of_one_list(one: &Block, other: &Block) -> bool {
    one.is_item() && other.is_item() && one.number().is_some() == other.number().is_some()
}

fn lead(block: &Block, next: &Block) -> Option<Lead> {
    if block.kind != Kind::Paragraph || block.depth > 0 {
        return None;
    }
    let text = block.text();
    let words = text.split_whitespace().filter(|word| !word.starts_with(char::is_numeric));
    let is_bare = words.count() <= 2 && !text.contains([':', '：', '.', '!', '?', '。']);
    let is_a_day =
        is_bare && regex_is_match!(r"(?i)\b(mon|tues|wednes|thurs|fri|satur|sun)day\b", &text);
    let is_a_title = block.is_bold()
        && !text.ends_with(['.', '!', '?', '。'])
        && labelled(&text).is_none_or(|(_, value)| value.is_empty());
    if is_a_title || is_a_day && !next.is_tight {
        Some(Lead::Title)
    } else if text.ends_with([':', '：']) {
        Some(Lead::Introduction)
    } else {
        let leads = || next.is_item() || next.is_row() || labelled(&next.text()).is_some();
        (is_a_day || is_bare && leads()).then_some(Lead::Bare)
    }
}

impl Placed<'_> {
    /// Whether `next`, which follows `previous`, still stands under it.
    fn covers(self, next: Self, previous: Self) -> bool {
        let Some(lead) = self.lead else {
            let is_its_row = self.block.is_row() && next.block.is_row() && next.block.is_tight;
            return is_its_row || next.block.stands_under(self.block);
        };
        let runs_on = lead == Lead::Title
            || previous.index == self.index
            || next.block.is_tight
            || next.block.depth > 0
            || are_of_one_list(previous.block, next.block);
        runs_on
            && !matches!(next.block.kind, Kind::Heading(_))
            && next.lead.is_none_or(|other| lead < other)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Content, Note};
    use super::*;

    fn paths(text: &str) -> Vec<String> {
        let passages = Note::read(&Content { text: text.into(), ..Content::default() }).passages;
        let parents = parents(&passages);
        let path = |index| {
            let path: Vec<_> = ancestors(&parents, index).map(|it| passages[it].text()).collect();
            [vec![passages[index].text()], path].concat().join(" < ")
        };
        (0..passages.len()).map(path).filter(|path| path.contains('<')).collect()
    }

    #[test]
    fn a_line_that_works_as_a_heading_is_taken_for_one() {
        assert_eq!(
            paths(
                "Saturday\nGate: Hugo\nSun 5 May\nGate: Wren\n\nNote:\n- Nuts\n\nCost: £2\nBring a coat\nTea: 3"
            ),
            ["Gate: Hugo < Saturday", "Gate: Wren < Sun 5 May", "Nuts < Note:"]
        );
        assert_eq!(
            paths("**Sat**\n\nMorning:\n- Al\n\n- Bo\n\nEvening:\n- Cy\n\nThanks, all of you."),
            [
                "Morning: < Sat",
                "Al < Morning: < Sat",
                "Bo < Morning: < Sat",
                "Evening: < Sat",
                "Cy < Evening: < Sat",
                "Thanks, all of you. < Sat"
            ]
        );
        assert_eq!(
            paths(
                "**Do not park.**\n\nSaturday\n\nTea: Al\n\nHugo opens up.\n\nSunday\n\nWe rest."
            ),
            ["Tea: Al < Saturday", "Hugo opens up. < Saturday", "We rest. < Sunday"]
        );
    }

    #[test]
    fn a_row_stands_under_its_header_and_an_item_under_its_item() {
        assert_eq!(
            paths("# A\n| x | y |\n|-|-|\n| 1 | 2 |\n\n- b\n  - c\n# D\nx\ty\tz\n1\t2\t3"),
            [
                "x | y < A",
                "1 | 2 < x | y < A",
                "b < A",
                "c < b < A",
                "x | y | z < D",
                "1 | 2 | 3 < x | y | z < D"
            ]
        );
    }
}
