//! What someone has chosen to hide or to show, over what the rules would do.

use std::collections::{BTreeSet, HashMap};

use carryover_kernel::document::{self, Block};
use carryover_kernel::text::{self, folded};
use carryover_kernel::{Refusal, Result};
use serde::{Deserialize, Serialize};

use super::super::Passage;
use super::{Hidden, edits, judge};

const MOST_AT_ONCE: usize = 200;

/// Each holds the [text](Passage::text) of blocks. It is stored with a source's version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    hidden: BTreeSet<String>,
    shown: BTreeSet<String>,
    /// What hidden blocks have become.
    edited: BTreeSet<String>,
}

impl Choices {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Overrules what the rules made of the passages. A heading or an item that is hidden takes
    /// along what stands under it, unless it is the title of the whole note.
    pub(super) fn apply(&self, passages: &mut [Passage]) {
        if self.is_empty() {
            return;
        }
        let title = title_among(passages);
        let mut above: Option<(Block, Hidden)> = None;
        for (index, passage) in passages.iter_mut().enumerate() {
            above = above.filter(|(above, _)| passage.block.stands_under(above));
            let text = passage.text();
            if self.shown.contains(&text) {
                passage.hidden = None;
                continue;
            }
            let chosen = self.hidden.contains(&text).then_some(Hidden::Chosen);
            let edited = self.edited.contains(&text).then_some(Hidden::Edited);
            if above.is_none() && title != Some(index) {
                above = chosen.or(edited).map(|reason| (passage.block.clone(), reason));
            }
            let inherited = above.as_ref().map(|(_, reason)| *reason);
            passage.hidden = chosen.or(passage.hidden).or(edited).or(inherited);
        }
    }

    /// For the text's next version. A choice lasts as long as its block, and what was hidden stays
    /// so, whatever it has become.
    pub fn carried(&self, old_text: &str, new_text: &str) -> Self {
        let (old, new) = (self.applied_to(old_text), self.applied_to(new_text));
        let texts: BTreeSet<_> = new.iter().map(Passage::text).collect();
        let [hidden, shown, mut edited] =
            [&self.hidden, &self.shown, &self.edited].map(|set| set & &texts);
        edited.extend(edits::once_hidden(&old, &new));
        Self { hidden, shown, edited }
    }

    /// Only someone who `has_looked` can settle a block that was edited while it was hidden.
    pub fn choose(
        &mut self,
        text: &str,
        hide: &[&str],
        show: &[&str],
        has_looked: bool,
    ) -> Result<()> {
        if hide.is_empty() && show.is_empty() {
            return Ok(());
        }
        let passages = self.applied_to(text);
        let index = Index::of(&passages);
        let (to_hide, to_show) = (index.find_all("hide", hide)?, index.find_all("show", show)?);
        if to_hide.keys().any(|text| to_show.contains_key(text)) {
            return Err(Refusal::invalid("show", "names a block that hide names too"));
        }
        let is_edited = |passage: &&Passage| passage.hidden == Some(Hidden::Edited);
        if !has_looked && to_show.values().any(is_edited) {
            let message =
                "That block was edited while it was hidden, and only the owner can show it.";
            return Err(Refusal::conflict("approval_required", message)
                .advising("Give the person the approval_url."));
        }
        let would_change = |it: &&Passage| it.is_shown() || has_looked && is_edited(it);
        for (text, _) in to_hide.into_iter().filter(|(_, it)| would_change(it)) {
            self.shown.remove(&text);
            self.hidden.insert(text);
        }
        for (text, _) in to_show.into_iter().filter(|(_, it)| !it.is_shown()) {
            self.hidden.remove(&text);
            self.shown.insert(text);
        }
        self.edited = &(&self.edited - &self.hidden) - &self.shown;
        Ok(())
    }

    fn applied_to(&self, text: &str) -> Vec<Passage> {
        judge(document::blocks(text), self)
    }
}

/// The index of a heading that everything else in the note stands under.
fn title_among(by_rule: &[Passage]) -> Option<usize> {
    let mut shown = by_rule.iter().enumerate().filter(|(_, passage)| passage.is_shown());
    let (index, first) = shown.next().filter(|(_, first)| !first.block.is_item())?;
    shown.all(|(_, passage)| passage.block.stands_under(&first.block)).then_some(index)
}

/// A note's words in a row, in which a passage can be found whatever its spacing, case and markup.
struct Index<'a> {
    passages: &'a [Passage],
    ids: Vec<String>,
    words: String,
    /// Where each block's words end.
    ends: Vec<usize>,
}

impl<'a> Index<'a> {
    fn of(passages: &'a [Passage]) -> Self {
        let (mut all, mut ends) = (String::new(), Vec::new());
        for passage in passages {
            all.push_str(&words(passage));
            ends.push(all.len());
        }
        Self { passages, ids: passages.iter().map(Passage::id).collect(), words: all, ends }
    }

    /// By text. Of blocks that say the same, one that `field` would change.
    fn find_all(&self, field: &str, wanted: &[&str]) -> Result<HashMap<String, &'a Passage>> {
        if wanted.len() > MOST_AT_ONCE {
            return Err(Refusal::invalid(
                field,
                format!("must have at most {MOST_AT_ONCE} passages"),
            ));
        }
        let mut found = BTreeSet::new();
        for (index, passage) in wanted.iter().enumerate() {
            let wrong = |problem| Refusal::invalid(&format!("{field}[{index}]"), problem);
            let places = self.find(passage);
            let texts = |place: &Place| {
                self.at(place)
                    .iter()
                    .filter(|it| !it.is_shown())
                    .map(Passage::text)
                    .collect::<Vec<_>>()
            };
            if places.is_empty() {
                return Err(wrong("is not in this source; quote it as it stands there"));
            }
            // Hiding too much can be seen and mended. Showing too much may not be.
            if field == "show"
                && places
                    .iter()
                    .map(texts)
                    .filter(|it| !it.is_empty())
                    .collect::<BTreeSet<_>>()
                    .len()
                    > 1
            {
                return Err(wrong(
                    "is in several hidden blocks; quote more of the one that is meant",
                ));
            }
            found.extend(places.into_iter().flatten());
        }
        let mut found: Vec<_> = found.into_iter().filter_map(|at| self.passages.get(at)).collect();
        found.sort_by_key(|passage| passage.is_shown() == (field == "hide"));
        Ok(found.into_iter().map(|passage| (passage.text(), passage)).collect())
    }

    /// The blocks that are just that, if there are any, or else those that it is in or runs across.
    fn find(&self, passage: &str) -> Vec<Place> {
        let by_id = self.ids.iter().enumerate().filter(|(_, id)| *id == passage);
        let by_id: Vec<_> = by_id.map(|(at, _)| at..at + 1).collect();
        let blocks = document::blocks(passage).into_iter();
        let sought: String = blocks.map(|block| words(&Passage::new(block, None))).collect();
        if !by_id.is_empty() || sought.is_empty() {
            return by_id;
        }
        let block_at = |offset| self.ends.partition_point(|end| *end <= offset);
        let is_edge = |offset| offset == 0 || self.ends.binary_search(&offset).is_ok();
        let starts = self.words.match_indices(&sought).map(|(start, _)| start);
        let (whole, partial): (Vec<_>, Vec<_>) =
            starts.partition(|at| is_edge(*at) && is_edge(at + sought.len()));
        let starts = if whole.is_empty() { partial } else { whole };
        starts.into_iter().map(|at| block_at(at)..block_at(at + sought.len() - 1) + 1).collect()
    }

    fn at(&self, place: &Place) -> &'a [Passage] {
        self.passages.get(place.clone()).unwrap_or_default()
    }
}

type Place = std::ops::Range<usize>;

/// Each in brackets, so that a part of one word is never found in another.
fn words(passage: &Passage) -> String {
    text::words(&folded(&passage.text())).flat_map(|word| ["[", word, "]"]).collect()
}
