//! What a runner is handed beside the draft: conflicts, stale statements and new blocks.

use carryover_kernel::paging::Budget;
use carryover_kernel::text::{clipped, counted, listed};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use crate::rules::{Conflict, Listed, Quotation, SourceId, Statement, StatementId, Survey, Topic};

/// In bytes, so that any one statement fits in a result.
const LONGEST_QUOTE: usize = 300;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Attention {
    /// Statements whose quoted blocks have changed. There is no draft until each is replaced or removed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stale: Vec<StatementView>,
    /// Blocks that have come since it was written or confirmed, and that no statement uses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    new_blocks: Vec<BlockView>,
    /// Blocks that disagree. The owner settles them on the review page; confirming keeps every side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    conflicts: Vec<ConflictView>,
    /// True if one of those lists is cut short. The rest comes as these are dealt with.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lists_truncated: bool,
    #[serde(skip)]
    counts: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct StatementView {
    id: StatementId,
    heading: String,
    /// Absent if it takes its blocks whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// True for the owner's own words.
    by_owner: bool,
    quotes: Vec<QuoteView>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct QuoteView {
    source_id: SourceId,
    /// A long one is cut short.
    quote: String,
    /// True if a block that it is in has changed, or no longer goes out. If the statement is still true, send it again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    changed: bool,
    /// What that block seems to have become.
    #[serde(skip_serializing_if = "Option::is_none")]
    now: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct BlockView {
    source_id: SourceId,
    line: usize,
    /// The headings over it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    under: String,
    text: String,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ConflictView {
    id: String,
    about: String,
    sides: Vec<BlockView>,
}

impl Attention {
    /// Takes up to half of the room, so that the draft's text always moves on.
    pub fn of(survey: &Survey, budget: &mut Budget) -> Self {
        let stale = survey.composition.iter().flat_map(|it| it.stale());
        let mut stale = stale.map(StatementView::of).collect_vec();
        let mut new_blocks = survey.new.blocks.iter().map(BlockView::of).collect_vec();
        let mut conflicts = survey.conflicts().iter().map(ConflictView::of).collect_vec();
        let counts = [
            (stale.len(), "stale statement"),
            (survey.new.total(), "new block"),
            (conflicts.len(), "conflict"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts = counts.map(|(count, noun)| counted(count, noun)).collect();

        let mut half = budget.clone().halved();
        let lists_truncated = half.fit(&mut stale, usize::MAX)
            | half.fit(&mut conflicts, usize::MAX)
            | half.fit(&mut new_blocks, usize::MAX)
            | (survey.new.left_off > 0);
        let attention = Self { stale, new_blocks, conflicts, lists_truncated, counts };
        budget.spend(&attention);
        attention
    }

    /// To follow the briefing's standing: ", with 1 conflict".
    pub fn in_words(&self) -> String {
        match listed(self.counts.iter().cloned()) {
            all if all.is_empty() => all,
            all => format!(", with {all}"),
        }
    }
}

impl StatementView {
    pub fn of((topic, statement): (&Topic, &Statement)) -> Self {
        let longest = LONGEST_QUOTE / statement.quotations.len().div_ceil(3).max(1);
        let quote = |it: &Quotation| QuoteView {
            source_id: it.source_id.clone(),
            quote: clipped(&it.text, longest),
            changed: it.is_stale(),
            now: it.successor().map(|now| clipped(&now.text, longest)),
        };
        Self {
            id: statement.id,
            heading: topic.heading.clone(),
            text: statement.text.as_deref().map(|text| clipped(text, 2_000)),
            by_owner: statement.is_owners(),
            quotes: statement.quotations.iter().map(quote).collect(),
        }
    }
}

impl BlockView {
    fn of(Listed { source_id, line, heading, text, .. }: &Listed) -> Self {
        Self {
            source_id: source_id.clone(),
            line: *line,
            under: heading.clone(),
            text: text.clone(),
        }
    }
}

impl ConflictView {
    fn of(Conflict { id, about, sides, .. }: &Conflict) -> Self {
        let sides = sides.iter().filter_map(|side| {
            let place = side.places.first()?;
            let (source_id, under) = (place.source_id.clone(), place.heading.clone());
            Some(BlockView { source_id, line: place.line, under, text: side.text.clone() })
        });
        Self { id: id.as_str().into(), about: about.clone(), sides: sides.collect() }
    }
}
