//! `read_workshop`: everything in brief, or one briefing or one source in full.

use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{BYTES_PER_RESULT, Before, Budget, Cursor, Paging, summarised};
use carryover_kernel::text::{counted, listed, named};
use carryover_kernel::{Call, Digest, Refusal, Reply, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::results::{
    BriefingCard, Marked, Progress, SourceCard, StatementView, has_turn, shortened,
};
use crate::rules::{
    BriefingId, Composition, Fact, Findings, Note, Problem, SourceId, Survey, Version,
};
use crate::store::drafts::{self, Stretch};
use crate::store::{briefings, compositions, sources, survey};

#[derive(Deserialize, JsonSchema)]
pub struct Read {
    briefing_id: Option<BriefingId>,
    source_id: Option<SourceId>,
    /// With source_id: an older version, as a citation names it.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    version: Option<Version>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Found {
    #[serde(skip_serializing_if = "Option::is_none")]
    sources: Option<Vec<SourceCard>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    briefings: Option<Vec<BriefingCard>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    briefing: Option<WholeBriefing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<WholeSource>,
    /// Send this with the same id for the rest of the lists and the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct WholeBriefing {
    #[serde(flatten)]
    progress: Progress,
    /// Of a written draft.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    statements: Vec<StatementView>,
    /// The newest few changes.
    history: Vec<Entry>,
}

#[derive(Serialize, JsonSchema)]
struct WholeSource {
    #[serde(flatten)]
    card: SourceCard,
    required_labels: Vec<String>,
    problems: Vec<Problem>,
    /// A very long value is cut short here, and is whole in the text.
    facts: Vec<Fact>,
    /// The other blocks that go out.
    other_lines: Vec<OtherLine>,
    /// The blocks that no draft holds.
    hidden: Vec<Marked>,
    /// Blocks that go out, and that the person should look at first.
    cautions: Vec<Marked>,
    text: String,
}

#[derive(Serialize, JsonSchema)]
struct OtherLine {
    line: usize,
    text: String,
}

pub async fn read_workshop(
    call: &mut Call,
    Read { briefing_id, source_id, version, paging }: Read,
) -> Result<Reply<Found>> {
    let (sentence, found) = match (briefing_id, source_id, version) {
        (Some(_), Some(_), _) => {
            return Err(Refusal::invalid("source_id", "cannot be given with briefing_id"));
        }
        (None, Some(id), _) => one_source(call, &id, version, &paging).await?,
        (_, None, Some(_)) => return Err(Refusal::invalid("version", "needs source_id")),
        (Some(id), None, None) => one_briefing(call, id, &paging).await?,
        (None, None, None) => everything(call, &paging).await?,
    };
    Ok(Reply::new(summarised(sentence, found.next_cursor.as_ref()), found))
}

async fn everything(call: &mut Call, paging: &Paging) -> Result<(String, Found)> {
    let (skipped, before): (usize, Before) = paging.position()?.unwrap_or_default();
    let mut sources: Vec<_> = sources::all(&mut call.tx).await?.into_iter().skip(skipped).collect();
    let rows = briefings::list(&mut call.tx, before, paging.rows()).await?;
    let latest = rows
        .first()
        .map(|latest| format!("; {} {}", latest.named(), latest.standing()))
        .unwrap_or_default();
    let mut cards: Vec<_> =
        rows.iter().map(|briefing| BriefingCard::of(briefing, has_turn(briefing, call))).collect();

    let mut budget = Budget::beside(&());
    let more = budget.fit(&mut sources, paging.limit()) | budget.fit(&mut cards, paging.limit());
    let last = cards.last().map_or(before, |last| Before(last.touched_at, last.id.uuid()));
    let next_cursor = more.then(|| Cursor::at(&(skipped.saturating_add(sources.len()), last)));
    let sentence = format!(
        "Listed {} and {}{latest}",
        counted(sources.len(), "source"),
        counted(cards.len(), "briefing")
    );
    Ok((
        sentence,
        Found { sources: Some(sources), briefings: Some(cards), next_cursor, ..Found::default() },
    ))
}

/// In place of an offset, while only statements are left.
const TEXT_IS_READ: usize = usize::MAX;

/// How far a briefing has been read: its draft, the bytes of that, and its statements.
#[derive(Serialize, Deserialize)]
struct Place(Option<Digest>, usize, #[serde(default)] usize);

async fn one_briefing(call: &mut Call, id: BriefingId, paging: &Paging) -> Result<(String, Found)> {
    const ENTRIES: u8 = 10;
    let briefing = briefings::get(&mut call.tx, id).await?;
    let (has_turn, tx, draft) = (has_turn(&briefing, call), &mut call.tx, &briefing.work.draft);
    let place = paging.position::<Place>()?;
    // Surveying reads every source, so the later pages of whole notes do without.
    let survey = match place {
        Some(_) if !briefing.work.is_written => Survey::default(),
        _ => survey::if_telling(tx, &briefing).await?,
    };
    let Place(digest, start, skipped) = place.unwrap_or(Place(draft.clone(), 0, 0));
    // More than any result can hold, so it is cut short only where the draft ends.
    let unread = match start {
        TEXT_IS_READ => Some(Stretch::default()),
        _ => drafts::text(tx, &briefing, start, BYTES_PER_RESULT).await?,
    };
    // Pages of two different drafts must never be read as one.
    let Stretch { text, .. } = unread.filter(|_| digest == *draft).ok_or_else(|| {
        Refusal::conflict("draft_changed", "The draft has changed since the first page.")
            .advising("Read it again without a cursor.")
    })?;
    let mut history = history::latest(tx, id, ENTRIES.into()).await?;
    // These two are held to half the room, so that the text always moves on.
    let mut half = Budget::of_a_write();
    let composition = match &survey.composition {
        None => compositions::of(tx, &briefing).await?,
        followed => followed.clone(),
    };
    let statements = composition.iter().flat_map(Composition::statements).skip(skipped);
    let mut statements: Vec<_> = statements.map(StatementView::of).collect();
    let has_more = half.fit(&mut statements, usize::MAX);
    half.fit(&mut history, ENTRIES.into());

    let mut budget = Budget::beside(&(&history, &statements));
    let (progress, rest) = Progress::of(&briefing, has_turn, &survey, &text, &mut budget);
    let next_cursor = (has_more || !rest.is_empty()).then(|| {
        let start = if rest.is_empty() { TEXT_IS_READ } else { start + text.len() - rest.len() };
        Cursor::at(&Place(digest, start, skipped.saturating_add(statements.len())))
    });
    let sentence =
        format!("{} {}{}", briefing.named(), briefing.standing(), progress.attention.in_words());
    let briefing = Some(WholeBriefing { progress, statements, history });
    Ok((sentence, Found { briefing, next_cursor, ..Found::default() }))
}

/// How far a source has been read. It names the version, so that all pages are of the same one.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Bookmark {
    version: Option<Version>,
    problems: usize,
    hidden: usize,
    cautions: usize,
    other_lines: usize,
    facts: usize,
    bytes: usize,
}

async fn one_source(
    call: &mut Call,
    id: &SourceId,
    version: Option<Version>,
    paging: &Paging,
) -> Result<(String, Found)> {
    let read: Bookmark = paging.position()?.unwrap_or_default();
    let source = sources::get(&mut call.tx, id, read.version.or(version)).await?;
    let (card, content) = (SourceCard::of(&source), source.content);
    let Note { passages, findings: Findings { facts, problems, other_lines } } =
        Note::read(&content);
    let (hidden, cautions) = Marked::among(&passages);
    let counts = [
        (facts.len(), "fact"),
        (other_lines.len(), "other block"),
        (hidden.len(), "hidden block"),
        (problems.len(), "problem"),
    ];
    let counts = listed(counts.map(|(count, noun)| counted(count, noun)));
    let sentence =
        format!("Version {} of {} has {counts}", card.version, named(&card.title, card.sample));

    let mut problems: Vec<_> = problems.into_iter().skip(read.problems).collect();
    let mut hidden: Vec<_> = hidden.into_iter().skip(read.hidden).collect();
    let mut cautions: Vec<_> = cautions.into_iter().skip(read.cautions).collect();
    let other_lines =
        other_lines.into_iter().map(|(line, text)| OtherLine { line, text: shortened(text) });
    let mut other_lines: Vec<_> = other_lines.skip(read.other_lines).collect();
    let facts = facts.into_iter().map(|fact| Fact { value: shortened(fact.value), ..fact });
    let mut facts: Vec<_> = facts.skip(read.facts).collect();
    let (mut budget, limit) = (Budget::beside(&(&card, &content.required_labels)), paging.limit());
    let more = budget.fit(&mut problems, limit)
        | budget.fit(&mut cautions, limit)
        | budget.fit(&mut hidden, limit)
        | budget.fit(&mut other_lines, limit)
        | budget.fit(&mut facts, limit);
    let (page, rest) = budget.fit_text(content.text.get(read.bytes..).unwrap_or_default());

    let next_cursor = (more || !rest.is_empty()).then(|| {
        Cursor::at(&Bookmark {
            version: Some(card.version),
            problems: read.problems.saturating_add(problems.len()),
            hidden: read.hidden.saturating_add(hidden.len()),
            cautions: read.cautions.saturating_add(cautions.len()),
            other_lines: read.other_lines.saturating_add(other_lines.len()),
            facts: read.facts.saturating_add(facts.len()),
            bytes: content.text.len() - rest.len(),
        })
    });
    let (text, required_labels) = (page.to_owned(), content.required_labels);
    let whole =
        WholeSource { card, required_labels, problems, facts, other_lines, hidden, cautions, text };
    Ok((sentence, Found { source: Some(whole), next_cursor, ..Found::default() }))
}
