//! Saving and deleting sources.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domains::briefings::rules::{
    Content, Problem, Source, SourceId, Status, Title, Version, extract,
};
use crate::domains::briefings::store::{briefings, sources as store};
use crate::domains::briefings::views::SourceCard;
use crate::kernel::history::Event;
use crate::kernel::paging::Budget;
use crate::kernel::text::{counted, named};
use crate::kernel::{Call, Identified, Refusal, Reply, Result, Text, approvals};

#[derive(Deserialize, JsonSchema)]
pub struct SaveSource {
    /// Required for a new source. An edit keeps whatever it leaves out.
    title: Option<Title>,
    /// The whole note, exactly as the person wrote it.
    #[schemars(length(min = 1, max = 100_000), extend("contentMediaType" = "text/plain"))]
    text: String,
    /// Labels that must each appear once, with a value.
    required_labels: Option<Vec<Text<60>>>,
    /// True puts the text into drafts whole, as for a rota or a timetable.
    verbatim: Option<bool>,
    source_id: Option<SourceId>,
    #[schemars(range(min = 0, max = 1_000_000_000))]
    expected_version: Option<Version>,
}

impl SaveSource {
    fn content(self, old: Option<&Content>) -> Result<Content> {
        let title = self.title.map(String::from).or_else(|| Some(old?.title.clone()));
        let labels =
            self.required_labels.map(|labels| labels.into_iter().map(String::from).collect());
        Ok(Content {
            title: title.ok_or_else(|| Refusal::invalid("title", "is required"))?,
            text: self.text,
            required_labels: labels
                .or_else(|| Some(old?.required_labels.clone()))
                .unwrap_or_default(),
            verbatim: self.verbatim.unwrap_or(old.is_some_and(|old| old.verbatim)),
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    source: ShortSource,
}

#[derive(Serialize, JsonSchema)]
struct ShortSource {
    #[serde(flatten)]
    card: SourceCard,
    required_labels: Vec<String>,
    /// What a check would report, as far as there is room. read_workshop lists all.
    problems: Vec<Problem>,
}

pub async fn save_source(call: &mut Call, input: SaveSource) -> Result<Reply<Saved>> {
    call.lock_workspace().await?;
    match input.source_id.clone() {
        Some(id) => edit(call, &id, input).await,
        None if input.expected_version.is_some_and(|version| version > 0) => {
            Err(Refusal::invalid("source_id", "is required to edit a source"))
        }
        None => add(call, input.content(None)?).await,
    }
}

async fn add(call: &mut Call, content: Content) -> Result<Reply<Saved>> {
    let taken: Vec<_> =
        store::all(&mut call.tx).await?.into_iter().map(|source| source.id).collect();
    let source = Source::first(SourceId::new(&content.title, &taken)?, content, false)?;
    store::save(&mut call.tx, &source, call.now);
    call.record(Event::new(format!("Added the source {}.", spoken(&source))));
    Ok(reply(&format!("Added the source {}", spoken(&source)), source))
}

async fn edit(call: &mut Call, id: &SourceId, input: SaveSource) -> Result<Reply<Saved>> {
    let old = store::get(&mut call.tx, id, None).await?;
    let expected = input
        .expected_version
        .ok_or_else(|| Refusal::invalid("expected_version", "is required to edit a source"))?;
    let Some(source) = old.edited(expected, input.content(Some(&old.content))?)? else {
        return Ok(reply(&format!("{} is unchanged", spoken(&old)), old));
    };
    let users = briefings::lock_users_of(&mut call.tx, id).await?;
    call.look_at_clock();

    let mut happened = format!("Saved {} as version {}", spoken(&source), source.version);
    store::save(&mut call.tx, &source, call.now);
    call.record(Event::new(format!("{happened}.")));
    if !users.is_empty() {
        happened.push_str(&format!(", which {} must now check", counted(users.len(), "briefing")));
    }
    for mut briefing in users {
        let lost = match briefing.status {
            Status::Completed => "; the confirmation no longer stands",
            _ if briefing.work.draft.is_some() => "; the draft no longer stands",
            _ => "",
        };
        if briefing.status == Status::Completed {
            approvals::void(&mut call.tx, briefing.id, call.now);
        }
        if briefing.outdate(id, call.now) {
            briefings::save(&mut call.tx, &briefing);
            call.record(
                Event::new(format!("Changed {id} to v{}{lost}.", source.version))
                    .about(briefing.id),
            );
        }
    }
    Ok(reply(&happened, source))
}

#[derive(Deserialize)]
pub struct FirstOutcome {
    source: Identified<SourceId>,
}

pub async fn as_it_is_now(call: &mut Call, first: FirstOutcome) -> Result<Reply<Saved>> {
    let source = store::get(&mut call.tx, &first.source.id, None).await?;
    Ok(reply(
        &format!(
            "That had already been saved; {} is at version {}",
            spoken(&source),
            source.version
        ),
        source,
    ))
}

fn reply(lead: &str, source: Source) -> Reply<Saved> {
    let (card, Content { text, required_labels, .. }) = (SourceCard::of(&source), source.content);
    let mut problems = extract(&text, &required_labels).problems;
    let summary =
        problems.first().map_or(format!("{lead}."), |first| format!("{lead}, but {first}."));
    let mut budget = Budget::of_a_write();
    budget.spend(&(&card, &required_labels));
    budget.fit(&mut problems, usize::MAX);
    Reply::new(summary, Saved { source: ShortSource { card, required_labels, problems } })
}

fn spoken(source: &Source) -> String {
    named(&source.content.title, source.sample)
}

#[derive(Deserialize, JsonSchema)]
pub struct DeleteSource {
    source_id: SourceId,
    #[schemars(range(min = 0, max = 1_000_000_000))]
    expected_version: Version,
}

#[derive(Serialize, JsonSchema)]
pub struct Deleted {
    source_id: SourceId,
}

pub async fn delete_source(call: &mut Call, input: DeleteSource) -> Result<Reply<Deleted>> {
    call.lock_workspace().await?;
    let source = store::get(&mut call.tx, &input.source_id, None).await?;
    source.check_deletable(
        input.expected_version,
        briefings::count_users_of(&mut call.tx, &source.id).await?,
    )?;
    store::delete(&mut call.tx, &source.id);
    let summary = format!("Deleted the source {}.", spoken(&source));
    call.done(summary, Deleted { source_id: source.id })
}
