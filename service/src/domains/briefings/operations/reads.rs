//! `read_workshop`: everything in brief, or one briefing or one source in full.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domains::briefings::rules::{
    BriefingId, Fact, Findings, Problem, SourceId, Version, extract,
};
use crate::domains::briefings::store::{briefings, sources};
use crate::domains::briefings::views::{BriefingCard, Progress, SourceCard};
use crate::kernel::history::{self, Entry};
use crate::kernel::paging::{Before, Budget, Cursor, Paging, summarised};
use crate::kernel::text::{counted, excerpt, named};
use crate::kernel::{Call, Digest, Refusal, Reply, Result};

const LONGEST_VALUE_SHOWN: usize = 1000;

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
        rows.iter().map(|briefing| BriefingCard::of(briefing, call.now)).collect();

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

async fn one_briefing(call: &mut Call, id: BriefingId, paging: &Paging) -> Result<(String, Found)> {
    const ENTRIES: u8 = 10;
    let briefing = briefings::get(&mut call.tx, id).await?;
    let text = briefings::draft_text(&mut call.tx, &briefing).await?;
    let unread = match paging.position::<(Digest, usize)>()? {
        None => Some(text.as_str()),
        // Pages of two different drafts must never be read as one.
        Some((digest, offset)) => {
            text.get(offset..).filter(|_| briefing.work.draft == Some(digest))
        }
    };
    let unread = unread.ok_or_else(|| {
        Refusal::conflict("draft_changed", "The draft has changed since the first page.")
            .advising("Read it again without a cursor.")
    })?;
    let mut history = history::of(&mut call.tx, id, Before::default(), ENTRIES.into()).await?;
    // Held to half the room, so that the text always moves on.
    Budget::of_a_write().fit(&mut history, ENTRIES.into());

    let (progress, rest) = Progress::of(&briefing, unread, &mut Budget::beside(&history), call.now);
    let next_cursor =
        (!rest.is_empty()).then(|| Cursor::at(&(&briefing.work.draft, text.len() - rest.len())));
    let found = Found {
        briefing: Some(WholeBriefing { progress, history }),
        next_cursor,
        ..Found::default()
    };
    Ok((format!("{} {}", briefing.named(), briefing.standing()), found))
}

/// How far a source has been read. It names the version, so that all pages are of the same one.
#[derive(Serialize, Deserialize)]
struct Bookmark(Option<Version>, usize, usize, usize);

async fn one_source(
    call: &mut Call,
    id: &SourceId,
    version: Option<Version>,
    paging: &Paging,
) -> Result<(String, Found)> {
    let Bookmark(version, problem, fact, offset) =
        paging.position()?.unwrap_or(Bookmark(version, 0, 0, 0));
    let source = sources::get(&mut call.tx, id, version).await?;
    let (card, content) = (SourceCard::of(&source), source.content);
    let Findings { facts, problems, .. } = extract(&content.text, &content.required_labels);
    let (title, counts) = (
        named(&card.title, card.sample),
        [counted(facts.len(), "fact"), counted(problems.len(), "problem")],
    );
    let sentence = format!("Version {} of {title} has {}", card.version, counts.join(" and "));

    let shortened = |fact: Fact| match fact.value.chars().nth(LONGEST_VALUE_SHOWN) {
        Some(_) => Fact { value: excerpt(&fact.value, LONGEST_VALUE_SHOWN), ..fact },
        None => fact,
    };
    let mut problems: Vec<_> = problems.into_iter().skip(problem).collect();
    let mut facts: Vec<_> = facts.into_iter().skip(fact).map(shortened).collect();
    let unread = content.text.get(offset..).unwrap_or_default();
    let mut budget = Budget::beside(&(&card, &content.required_labels));
    let more = budget.fit(&mut problems, paging.limit()) | budget.fit(&mut facts, paging.limit());
    let (page, rest) = budget.fit_text(unread);

    let next_cursor = (more || !rest.is_empty()).then(|| {
        let (problem, fact) =
            (problem.saturating_add(problems.len()), fact.saturating_add(facts.len()));
        Cursor::at(&Bookmark(Some(card.version), problem, fact, content.text.len() - rest.len()))
    });
    let whole = WholeSource {
        card,
        problems,
        facts,
        text: page.to_owned(),
        required_labels: content.required_labels,
    };
    Ok((sentence, Found { source: Some(whole), next_cursor, ..Found::default() }))
}
