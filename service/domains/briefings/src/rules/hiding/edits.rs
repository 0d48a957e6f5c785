//! Follows a hidden block through an edit. In doubt it stays hidden, where the owner will see it.

use std::collections::{HashMap, HashSet};

use carryover_kernel::document::labelled;
use carryover_kernel::text::{folded, words};

use super::super::Passage;
use super::Hidden;

/// Past this many comparisons, all that is new is taken for what was hidden.
const MOST_PAIRS: usize = 250_000;

/// A block that only one of two versions has.
struct Changed {
    text: String,
    hidden: Option<Hidden>,
    words: HashSet<String>,
    label: Option<String>,
    /// The last block before it that both have.
    after: Option<String>,
}

/// The texts of the blocks in `new` that would go out, though they come from hidden ones in `old`.
pub fn once_hidden(old: &[Passage], new: &[Passage]) -> Vec<String> {
    let went_out: HashSet<_> = old.iter().filter(|it| it.is_shown()).map(Passage::text).collect();
    let known: HashSet<_> = old.iter().map(Passage::text).collect();
    // Such as one whose "Private" heading has been taken away.
    let uncovered = new.iter().filter(|it| it.is_shown()).map(Passage::text);
    let uncovered = uncovered.filter(|text| known.contains(text) && !went_out.contains(text));

    let (gone, fresh) = (only_in(old, new), only_in(new, old));
    let (hidden, open): (Vec<_>, Vec<_>) = gone.iter().partition(|it| it.hidden.is_some());
    let rewritten = match hidden.len() {
        0 => Vec::new(),
        _ if gone.len() * fresh.len() > MOST_PAIRS => fresh.iter().collect(),
        _ => successors(&hidden, &open, &fresh),
    };
    let rewritten =
        rewritten.into_iter().filter(|it| it.hidden.is_none()).map(|it| it.text.clone());
    uncovered.chain(rewritten).collect()
}

fn successors<'a>(
    hidden: &[&Changed],
    open: &[&Changed],
    fresh: &'a [Changed],
) -> Vec<&'a Changed> {
    let best = |among: &[&Changed], new: &Changed| {
        among.iter().map(|old| old.likeness(new)).max().unwrap_or(0)
    };
    let is_replaced = |old: &Changed| fresh.iter().all(|new| old.likeness(new) == 0);
    // One that was reworded beyond recognition is known by its place.
    let mut places: HashMap<_, bool> = HashMap::new();
    for old in hidden.iter().chain(open).filter(|old| is_replaced(old)) {
        let is_wording =
            matches!(old.hidden, Some(Hidden::Private | Hidden::Chosen | Hidden::Edited));
        *places.entry(&old.after).or_default() |= is_wording;
    }
    let descends = |new: &&Changed| match (best(hidden, new), best(open, new)) {
        (0, 0) => places.get(&new.after) == Some(&true),
        (from_hidden, from_open) => from_hidden >= from_open,
    };
    fresh.iter().filter(descends).collect()
}

fn only_in(these: &[Passage], others: &[Passage]) -> Vec<Changed> {
    let others: HashSet<_> = others.iter().map(Passage::text).collect();
    let mut after = None;
    let changed = these.iter().filter_map(|passage| {
        let text = passage.text();
        if others.contains(&text) {
            after = Some(passage.id());
            return None;
        }
        let plain = folded(&passage.block.text());
        let words = words(&plain);
        let (words, label) =
            (words.map(String::from).collect(), labelled(&plain).map(|(label, _)| label.into()));
        Some(Changed { text, hidden: passage.hidden, words, label, after: after.clone() })
    });
    changed.collect()
}

impl Changed {
    /// The percentage of the shorter one's words that the other has, or 0 if that is under half.
    /// So a block that is split, or run into another, is still like itself.
    fn likeness(&self, other: &Self) -> usize {
        let shared = self.words.intersection(&other.words).count();
        let percent = 100 * shared / self.words.len().min(other.words.len()).max(1);
        let has_its_label = self.label.is_some() && self.label == other.label;
        if has_its_label {
            percent.max(50)
        } else if percent >= 50 {
            percent
        } else {
            0
        }
    }
}
