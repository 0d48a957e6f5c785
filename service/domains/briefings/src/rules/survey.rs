//! What a briefing's sources, as they are now, mean for it: what conflicts, what is stale, and what
//! is new or unused. It is shown one source at a time, and keeps little of each.

use std::collections::{HashMap, HashSet};

use carryover_kernel::text::excerpt;

use super::conflicts::Facts;
use super::written::Finder;
use super::{
    Briefing, Composition, Conflict, Flag, Hidden, Item, Mark, Note, Quotation, Quote, Reading,
    Section, Shown, Source, SourceId, Version,
};

/// In each of its lists.
const MOST_LISTED: usize = 300;
const LONGEST_LISTED: usize = 1000;

#[derive(Default)]
pub struct Survey {
    /// Of a written draft, with the standing of each quotation.
    pub composition: Option<Composition>,
    /// The blocks that no statement uses, and that have come since it was written or confirmed.
    pub new: Listing,
    /// The other blocks that no statement uses.
    pub unused: Listing,
    pub hidden: Listing,
    /// The draft's list of sources.
    pub sources: String,
    facts: Facts,
    flags: Vec<Flag>,
    flagged: HashMap<Quote, Quotation>,
    kept: Vec<Mark>,
}

#[derive(Default)]
pub struct Listing {
    pub blocks: Vec<Listed>,
    pub left_off: usize,
}

pub struct Listed {
    pub source_id: SourceId,
    pub version: Version,
    pub line: usize,
    pub heading: String,
    pub text: String,
    pub hidden: Option<Hidden>,
    /// It is what a stale statement's block seems to have become.
    pub is_successor: bool,
}

impl Survey {
    pub fn new(briefing: &Briefing, mut composition: Option<Composition>) -> Self {
        composition.iter_mut().for_each(Composition::doubt);
        let (flags, kept) = (briefing.work.flags.clone(), briefing.work.kept_both.clone());
        Self { composition, flags, kept, ..Self::default() }
    }

    /// Of whole notes it tells only conflicts, which a source with no fact or flag cannot have.
    pub fn needs(&self, item: &Item) -> bool {
        let mut flagged = self.flags.iter().flat_map(|flag| &flag.quotes);
        self.composition.is_some()
            || item.check.as_ref().is_none_or(|check| check.fact_count > 0)
            || flagged.any(|quote| quote.source_id == item.source_id)
    }

    /// `earlier` is the version that the item has [changed from](Item::changed_from).
    pub fn add(&mut self, item: &Item, source: &Source, earlier: Option<&Source>) {
        let Note { passages, findings } = item.note(source);
        let reading = &Reading::of(Section::of(source, passages));
        self.sources.push_str(&reading.section.listing());
        self.facts.add(reading, &findings.facts);
        self.follow_flags(reading, &source.content.text);
        let Some(composition) = &mut self.composition else { return };

        let earlier = earlier.map(|earlier| item.reading(earlier));
        let is_new =
            |it: &Shown| item.is_added || earlier.as_ref().is_some_and(|old| !old.has(it.mark));
        composition.follow(reading, &reading.shown().filter(is_new).collect::<Vec<_>>());

        let used = used_in(reading, composition);
        let successors = composition.quotations().filter_map(Quotation::successor);
        let successors = successors.filter(|it| it.source_id == source.id).flat_map(|it| &it.marks);
        let successors: HashSet<_> = successors.collect();
        for block in reading.shown().filter(|it| !used.contains(&it.index)) {
            let listing = if is_new(&block) { &mut self.new } else { &mut self.unused };
            listing.add(reading, block.index, successors.contains(block.mark));
        }
        let all = reading.section.passages.iter().enumerate();
        all.filter(|(_, it)| !it.is_shown())
            .for_each(|(index, _)| self.hidden.add(reading, index, false));
    }

    fn follow_flags(&mut self, reading: &Reading, text: &str) {
        let quotes = self.flags.iter().flat_map(|flag| &flag.quotes);
        let mut quotes = quotes.filter(|it| it.source_id == reading.section.source_id).peekable();
        if quotes.peek().is_some() {
            let finder = Finder::new(reading, text);
            let found =
                quotes.filter_map(|it| Some((it.clone(), finder.in_one_place(&it.quote).ok()?)));
            self.flagged.extend(found);
        }
    }

    pub fn conflicts(&self) -> Vec<Conflict> {
        Conflict::open(&self.facts, &self.flags, |quote| self.flagged.get(quote), &self.kept)
    }
}

/// The blocks that current quotations are in, and the headings over them.
fn used_in(reading: &Reading, composition: &Composition) -> HashSet<usize> {
    let section = &reading.section;
    let own = composition.quotations().filter(|it| it.source_id == section.source_id);
    let mut used = HashSet::new();
    for quotation in own {
        // A changed table still stands for the rows that it had.
        let blocks = quotation.marks.iter().filter_map(|mark| reading.find(mark));
        used.extend(blocks.map(|it| it.index));
        if section.verbatim.is_some() && !quotation.blocks.is_empty() && !quotation.is_stale() {
            used.extend(0..section.passages.len());
        }
    }
    let above: Vec<_> = used.iter().flat_map(|index| reading.ancestors(*index)).collect();
    let is_heading = |index: &usize| {
        let block = section.passages.get(*index).map(|it| &it.block);
        block.is_some_and(|it| !it.is_item())
    };
    used.extend(above.into_iter().filter(is_heading));
    used
}

impl Listing {
    fn add(&mut self, reading: &Reading, index: usize, is_successor: bool) {
        let Section { source_id, version, passages, .. } = &reading.section;
        match passages.get(index) {
            Some(passage) if self.blocks.len() < MOST_LISTED => self.blocks.push(Listed {
                source_id: source_id.clone(),
                version: *version,
                line: passage.block.line,
                heading: reading.heading_of(index),
                text: excerpt(&passage.with_tick(), LONGEST_LISTED),
                hidden: passage.hidden,
                is_successor,
            }),
            _ => self.left_off += 1,
        }
    }

    pub fn total(&self) -> usize {
        self.blocks.len() + self.left_off
    }
}
