//! What changed between two drafts, source by source.

use std::time::{Duration, Instant};

use carryover_kernel::text::lines;
use similar::{Algorithm, ChangeTag, capture_diff_slices_deadline};

use crate::rules::{Passage, Section, SourceId};

/// After this the comparison stays right, but may show more lines as changed than it needs to.
const TIME_TO_COMPARE: Duration = Duration::from_millis(200);

pub struct Difference {
    pub source_id: SourceId,
    pub title: String,
    /// The citation then and now. `None` where the source was not used.
    pub was: Option<String>,
    pub is: Option<String>,
    /// Those that are shown, in order, each with whether it is new.
    pub lines: Vec<(bool, String)>,
    /// Where the rest begin, and how many they are.
    pub rest: Option<(usize, usize)>,
}

impl Difference {
    /// With up to `most` of its lines, from the one at `first`. `None` if the two are the same.
    pub fn between(
        was: Option<&Section>,
        is: Option<&Section>,
        first: usize,
        most: usize,
    ) -> Option<Self> {
        let Section { source_id, title, .. } = is.or(was).filter(|_| was != is)?;
        let [before, after] = [was, is].map(|section| section.map(said).unwrap_or_default());
        let all = of_lines(&before, &after);
        let end = first.saturating_add(most);
        Some(Self {
            source_id: source_id.clone(),
            title: title.clone(),
            was: was.map(Section::citation),
            is: is.map(Section::citation),
            rest: (all.len() > end).then(|| (end, all.len() - end)),
            lines: all.into_iter().skip(first).take(most).collect(),
        })
    }
}

/// In order, each with whether it is new.
pub fn of_lines(before: &[String], after: &[String]) -> Vec<(bool, String)> {
    let deadline = Instant::now() + TIME_TO_COMPARE;
    let edits = capture_diff_slices_deadline(Algorithm::Myers, before, after, Some(deadline));
    let changes = edits.iter().flat_map(|edit| edit.iter_changes(before, after));
    let changes = changes.filter(|change| change.tag() != ChangeTag::Equal);
    let fewest: Vec<_> =
        changes.map(|change| (change.tag() == ChangeTag::Insert, change.value())).collect();
    // Two names that swap shifts read best line for line, not as a heading that moved.
    let replaced = before.iter().zip(after).filter(|(was, is)| was != is);
    let in_place: Vec<_> =
        replaced.flat_map(|(was, is)| [(false, was.clone()), (true, is.clone())]).collect();
    if before.len() == after.len() && in_place.len() <= fewest.len() { in_place } else { fewest }
}

/// What a reader takes from a section, without the citations.
fn said(section: &Section) -> Vec<String> {
    match &section.verbatim {
        Some(text) => {
            lines(text).filter(|line| !line.trim().is_empty()).map(str::to_owned).collect()
        }
        None => {
            section.passages.iter().filter(|it| it.is_shown()).map(Passage::with_tick).collect()
        }
    }
}
