//! Saving and deleting sources.

use carryover_kernel::history::Event;
use carryover_kernel::input::Attachment;
use carryover_kernel::paging::Budget;
use carryover_kernel::text::{counted, listed, named, quoted};
use carryover_kernel::{self as kernel, Call, Identified, Refusal, Reply, Result, Text};
use carryover_view::upload;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::briefings::{Edit, apply};
use super::drafting::take_back_confirmation;
use crate::results::{Marked, SourceCard};
use crate::rules::{
    Briefing, BriefingId, Content, LONGEST_TEXT, Note, Problem, Source, SourceId, Status, Title,
    Version,
};
use crate::store::{briefings, links, sources as store};
use crate::{link, word};

#[derive(Deserialize, JsonSchema)]
pub struct SaveSource {
    /// Required for a new source. An edit keeps whatever it leaves out.
    title: Option<Title>,
    /// The whole note, exactly as the person wrote it.
    #[schemars(length(min = 1, max = LONGEST_TEXT), extend("contentMediaType" = "text/plain"))]
    text: Option<String>,
    /// In place of text: a Word file (.docx).
    file: Option<Attachment>,
    /// Labels that must each appear once, with a value.
    required_labels: Option<Vec<Text<60>>>,
    /// True keeps the text's exact layout in drafts.
    verbatim: Option<bool>,
    /// Passages whose blocks must not go out. Earlier choices stay.
    hide: Option<Vec<Text<LONGEST_TEXT>>>,
    /// Passages of hidden blocks that the person has seen and wants to go out.
    show: Option<Vec<Text<LONGEST_TEXT>>>,
    source_id: Option<SourceId>,
    #[schemars(range(min = 0, max = 1_000_000_000))]
    expected_version: Option<Version>,
    /// A briefing to add a new source to.
    briefing_id: Option<BriefingId>,
}

impl SaveSource {
    fn content(self, old: Option<&Source>, call: &Call) -> Result<Content> {
        let (id, old) = old.map(|source| (&source.id, &source.content)).unzip();
        let title = self.title.map(String::from).or_else(|| Some(old?.title.clone()));
        let text = self.text.or_else(|| Some(old?.text.clone()));
        let lacking =
            [("title", &title), ("text", &text)].into_iter().filter(|(_, it)| it.is_none());
        let lacking = lacking.map(|(field, _)| kernel::Problem {
            field: field.into(),
            problem: "is required".into(),
        });
        let lacking = lacking.collect();
        let (title, text) = title.zip(text).ok_or_else(|| Refusal::invalid_fields(lacking))?;

        let mut choices = old.map(|old| old.choices.carried(&old.text, &text)).unwrap_or_default();
        let [hide, show] = [&self.hide, &self.show]
            .map(|all| all.iter().flatten().map(|it| &**it).collect::<Vec<_>>());
        let has_looked = call.caller.is_owner() || call.workspace.relay_approvals;
        choices.choose(&text, &hide, &show, has_looked).map_err(|refusal| match id {
            Some(id) if refusal.code == "approval_required" => {
                refusal.with("approval_url", call.link(&format!("/briefings/sources/{id}")))
            }
            _ => refusal,
        })?;
        let labels =
            self.required_labels.map(|labels| labels.into_iter().map(String::from).collect());
        Ok(Content {
            title,
            text,
            required_labels: labels
                .or_else(|| Some(old?.required_labels.clone()))
                .unwrap_or_default(),
            verbatim: self.verbatim.unwrap_or(old.is_some_and(|old| old.verbatim)),
            choices,
        })
    }
}

fn text_of(file: Attachment) -> Result<String> {
    let bytes = file.into_bytes(Attachment::FIELD)?;
    let text =
        if upload::is_document(&bytes) { word::read(&bytes) } else { upload::decode(&bytes) };
    let text = text.map_err(String::from).and_then(|text| Text::<LONGEST_TEXT>::new(&text));
    text.map(String::from).map_err(|problem| Refusal::invalid(Attachment::FIELD, problem))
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
    /// Likewise: the blocks that no draft will hold.
    hidden: Vec<Marked>,
    /// Likewise: blocks that will go out, and that the person should look at first.
    cautions: Vec<Marked>,
}

pub async fn save_source(call: &mut Call, mut input: SaveSource) -> Result<Reply<Saved>> {
    if let Some(file) = input.file.take() {
        input.text = Some(text_of(file)?);
    }
    call.lock_workspace().await?;
    let briefing = match input.briefing_id {
        Some(id) => Some(briefings::get_locked(&mut call.tx, id).await?),
        None => None,
    };
    match input.source_id.clone() {
        Some(_) if briefing.is_some() => Err(Refusal::invalid(
            "briefing_id",
            "is only for a new source; edit_briefing adds others",
        )),
        Some(id) => edit(call, &id, input).await,
        None if input.expected_version.is_some_and(|version| version > 0) => {
            Err(Refusal::invalid("source_id", "is required to edit a source"))
        }
        None => add(call, input.content(None, call)?, briefing).await,
    }
}

async fn add(
    call: &mut Call,
    content: Content,
    briefing: Option<Briefing>,
) -> Result<Reply<Saved>> {
    let taken: Vec<_> =
        store::all(&mut call.tx).await?.into_iter().map(|source| source.id).collect();
    let source = Source::first(SourceId::new(&content.title, &taken)?, content, false)?;
    store::save(&mut call.tx, &source, call.now);
    let mut happened = format!("Added the source {}", spoken(&source));
    call.record(Event::new(format!("{happened}.")));
    if let Some(mut briefing) = briefing {
        briefing.admit(briefing.revision, None, call.now)?;
        let edit = Edit { add_sources: Some(vec![source.id.clone()]), ..Edit::default() };
        apply(call, &mut briefing, edit).await?;
        happened.push_str(&format!(" to {}", briefing.named()));
    }
    Ok(reply(&happened, source))
}

async fn edit(call: &mut Call, id: &SourceId, input: SaveSource) -> Result<Reply<Saved>> {
    let old = store::get(&mut call.tx, id, None).await?;
    let expected = input
        .expected_version
        .ok_or_else(|| Refusal::invalid("expected_version", "is required to edit a source"))?;
    old.check_version(expected)?;
    let Some(source) = old.edited(expected, input.content(Some(&old), call)?)? else {
        return Ok(reply(&format!("{} is unchanged", spoken(&old)), old));
    };
    let users = briefings::lock_users_of(&mut call.tx, id).await?;
    let shared = links::using(&mut call.tx, id).await?;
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
        take_back_confirmation(call, &briefing, &quoted(&source.content.title));
        if shared.contains(&briefing.id) {
            link::follow(&mut call.tx, &briefing, std::slice::from_ref(id)).await?;
        }
        if briefing.outdate(id, old.version, call.now) {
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
    let (card, Note { passages, findings }) =
        (SourceCard::of(&source), Note::read(&source.content));
    let (mut problems, required_labels) = (findings.problems, source.content.required_labels);
    let (mut hidden, mut cautions) = Marked::among(&passages);
    let marked = [(hidden.len(), "hidden"), (cautions.len(), "to look at before it goes out")];
    let marked = marked.into_iter().filter(|(count, _)| *count > 0);
    let marked =
        listed(marked.map(|(count, state)| format!("{} {state}", counted(count, "block"))));
    let summary = match problems.first() {
        Some(first) => format!("{lead}, but {first}."),
        None if marked.is_empty() => format!("{lead}."),
        None => format!("{lead}; it has {marked}."),
    };
    let mut budget = Budget::of_a_write();
    budget.spend(&(&card, &required_labels));
    budget.fit(&mut problems, usize::MAX);
    budget.fit(&mut cautions, usize::MAX);
    budget.fit(&mut hidden, usize::MAX);
    let source = ShortSource { card, required_labels, problems, hidden, cautions };
    Reply::new(summary, Saved { source })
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
