//! Starting, changing, confirming and ending a briefing.

use carryover_kernel::history::Event;
use carryover_kernel::input::Nothing;
use carryover_kernel::paging::{BYTES_PER_RESULT, Budget};
use carryover_kernel::text::{counted, listed};
use carryover_kernel::{
    Call, Digest, Id, Identified, Refusal, Reply, Result, Revision, Sql, approvals,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::drafting::take_back_confirmation;
use crate::results::{Progress, SourceCard, has_turn};
use crate::rules::{Briefing, BriefingId, SourceId, Status, Title};
use crate::store::{briefings as store, compositions, drafts, links, sources, survey};
use crate::{link, notices};

/// A change to a briefing that exists.
#[derive(Deserialize, JsonSchema)]
pub struct Revising<C> {
    briefing_id: BriefingId,
    /// As you last saw it.
    expected_revision: Revision,
    #[serde(flatten)]
    pub change: C,
}

/// The input, and the briefing that its opening query locked.
pub type Locked<C> = (Revising<C>, Option<Briefing>);

pub fn lock<C>(input: &Revising<C>) -> Sql {
    store::lock(input.briefing_id)
}

impl<C> Revising<C> {
    pub fn admitted(
        &self,
        found: Option<Briefing>,
        token: Option<&str>,
        call: &Call,
    ) -> Result<Briefing> {
        let briefing = store::found(found)?;
        briefing.admit(self.expected_revision, token, call.now).map(|()| briefing)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Saved<More = ()> {
    briefing: Progress,
    /// Where the person reviews the draft and settles conflicts, once every source is checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    review_url: Option<String>,
    #[serde(flatten)]
    more: More,
}

/// Stores the briefing, and answers with what happened and where that leaves it.
pub async fn save<More>(
    call: &mut Call,
    briefing: &Briefing,
    happened: &str,
    more: More,
) -> Result<Reply<Saved<More>>> {
    record(call, briefing, happened);
    reply(call, briefing, happened, more).await
}

pub fn record(call: &mut Call, briefing: &Briefing, happened: &str) {
    store::save(&mut call.tx, briefing);
    call.record(Event::new(format!("{happened}.")).about(briefing.id));
}

pub async fn reply<More>(
    call: &mut Call,
    briefing: &Briefing,
    lead: &str,
    more: More,
) -> Result<Reply<Saved<More>>> {
    let has_turn = has_turn(briefing, call);
    reply_to(call, briefing, has_turn, lead, more).await
}

/// To a caller who has the turn, or has not.
pub async fn reply_to<More>(
    call: &mut Call,
    briefing: &Briefing,
    has_turn: bool,
    lead: &str,
    more: More,
) -> Result<Reply<Saved<More>>> {
    let is_reviewable = briefing.is_open() && briefing.unchecked().next().is_none();
    let review_url = is_reviewable.then(|| call.link(&format!("{}/review", briefing.path())));
    let tx = &mut call.tx;
    let text = drafts::text(tx, briefing, 0, BYTES_PER_RESULT).await?.unwrap_or_default().text;
    let survey = survey::if_telling(tx, briefing).await?;
    let (progress, _) = Progress::of(briefing, has_turn, &survey, &text, &mut Budget::of_a_write());
    let (name, standing) = (briefing.named(), briefing.standing());
    let summary = format!("{lead}; {name} {standing}{}.", progress.attention.in_words());
    Ok(Reply::new(summary, Saved { briefing: progress, review_url, more }))
}

/// All that a replay needs of a stored result.
#[derive(Deserialize)]
pub struct FirstOutcome {
    briefing: Identified<BriefingId>,
}

pub async fn as_it_is_now(call: &mut Call, first: FirstOutcome) -> Result<Reply<Saved>> {
    let briefing = store::get_locked(&mut call.tx, first.briefing.id).await?;
    reply(call, &briefing, "That had already been done", ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Start {
    title: Option<Title>,
    /// In the order of the draft, at most 50. Default: every source (the sample's only if there are no others).
    source_ids: Option<Vec<SourceId>>,
}

pub async fn start_briefing(
    call: &mut Call,
    Start { title, source_ids }: Start,
) -> Result<Reply<Saved>> {
    call.lock_workspace().await?;
    let all = sources::all(&mut call.tx).await?;
    let ids = source_ids.filter(|ids| !ids.is_empty()).unwrap_or_else(|| {
        let has_real = all.iter().any(|source| !source.sample);
        all.iter()
            .filter(|source| source.sample != has_real)
            .map(|source| source.id.clone())
            .collect()
    });
    let Some(first) = ids.first() else {
        return Err(Refusal::conflict(
            "no_sources",
            "There is no source to brief from yet. Add one first.",
        )
        .advising("Call save_source with the person's notes."));
    };
    let sample = all.iter().any(|source| source.id == *first && source.sample);
    check_sources(&all, &ids, sample, "source_ids")?;
    let briefing = begin(call, title.map_or("Briefing".into(), String::from), &ids, sample).await?;
    reply(call, &briefing, "Started the briefing", ()).await
}

/// The caller holds the workspace's lock.
pub async fn begin(
    call: &mut Call,
    title: String,
    ids: &[SourceId],
    sample: bool,
) -> Result<Briefing> {
    let others = store::count(&mut call.tx).await?;
    let briefing = Briefing::start(Id::generate(), title, ids, sample, others, call.now)?;
    store::save(&mut call.tx, &briefing);
    store::save_uses(&mut call.tx, &briefing);
    let description = format!(
        "Started {} from {}.",
        briefing.named(),
        counted(briefing.work.items.len(), "source")
    );
    call.record(Event::new(description).about(briefing.id));
    Ok(briefing)
}

fn check_sources(all: &[SourceCard], ids: &[SourceId], sample: bool, field: &str) -> Result<()> {
    for id in ids {
        let source = all.iter().find(|source| source.id == *id);
        if source.ok_or_else(|| sources::no_such_source().with("source_id", id))?.sample != sample {
            return Err(Refusal::invalid(
                field,
                "must not mix the fictional sample with real sources",
            ));
        }
    }
    Ok(())
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Edit {
    pub title: Option<Title>,
    pub add_sources: Option<Vec<SourceId>>,
    pub remove_sources: Option<Vec<SourceId>>,
    /// Those to put first.
    pub source_order: Option<Vec<SourceId>>,
}

pub async fn edit_briefing(call: &mut Call, input: Revising<Edit>) -> Result<Reply<Saved>> {
    call.lock_workspace().await?;
    let found = call.tx.optional(lock(&input)).await?;
    call.look_at_clock();
    let mut briefing = input.admitted(found, None, call)?;
    match apply(call, &mut briefing, input.change).await? {
        Some(happened) => reply(call, &briefing, &happened, ()).await,
        None => reply(call, &briefing, "Nothing needed changing", ()).await,
    }
}

/// Says what changed, if anything did. The caller holds the workspace's lock and the briefing's.
pub async fn apply(call: &mut Call, briefing: &mut Briefing, edit: Edit) -> Result<Option<String>> {
    let Edit { title, add_sources, remove_sources, source_order } = edit;
    let [add, remove, order] =
        [add_sources, remove_sources, source_order].map(Option::unwrap_or_default);
    check_sources(&sources::all(&mut call.tx).await?, &add, briefing.sample, "add_sources")?;

    let before = briefing.clone();
    if !briefing.edit(title, &add, &remove, &order, call.now)? {
        return Ok(None);
    }
    take_back_confirmation(call, &before, "its title or its sources");
    store::save_uses(&mut call.tx, briefing);
    link::follow(&mut call.tx, briefing, &remove).await?;

    let sources =
        [("adding", add), ("removing", remove)].into_iter().filter(|(_, ids)| !ids.is_empty());
    let sources = sources.map(|(verb, ids)| {
        format!("the sources, {verb} {}", listed(ids.into_iter().map(|id| id.0)))
    });
    let renamed = (briefing.title != before.title).then(|| "the title".to_owned());
    let reordered = (!order.is_empty()).then(|| "the order of the sources".to_owned());
    let happened =
        format!("Changed {}", listed(renamed.into_iter().chain(sources).chain(reordered)));
    record(call, briefing, &happened);
    Ok(Some(happened))
}

#[derive(Deserialize, JsonSchema)]
pub struct Confirm {
    /// The digest of the draft that the person saw.
    digest: Digest,
}

pub async fn confirm_briefing(
    call: &mut Call,
    (input, found): Locked<Confirm>,
) -> Result<Reply<Saved>> {
    let mut briefing = input.admitted(found, None, call)?;
    let digest = input.change.digest;
    briefing.confirm(&digest, call.now)?;

    let review_path = format!("/briefings/{}/review", briefing.id);
    let approval = approvals::give_and_spend(call, briefing.id, digest, &review_path)?;
    notices::of_confirmation(call, &briefing);
    if let Some(mut composition) = compositions::of(&mut call.tx, &briefing).await? {
        composition.confirmed = composition.lines();
        compositions::save(&mut call.tx, briefing.id, composition);
    }
    let on_link = match link::publish(call, &briefing, call.now).await? {
        Some(issue) if issue.is_too_long => ", which is too long for its link to show",
        Some(_) => ", which its link now shows",
        None => "",
    };
    let how = if approval.was_relayed() { "Relayed the person's yes to" } else { "Confirmed" };
    save(call, &briefing, &format!("{how} the draft of {}{on_link}", briefing.citations()), ())
        .await
}

pub async fn withdraw_permission(
    call: &mut Call,
    (input, found): Locked<Nothing>,
) -> Result<Reply<Saved>> {
    let mut briefing = input.admitted(found, None, call)?;
    briefing.withdraw(call.now);
    notices::of_withdrawal(call, &briefing);
    links::save_issue(&mut call.tx, briefing.id, None).await?;
    approvals::void(&mut call.tx, briefing.id, call.now);
    save(call, &briefing, "Withdrew permission", ()).await
}

#[derive(Serialize, JsonSchema)]
pub struct Deleted {
    briefing_id: BriefingId,
}

pub async fn delete_briefing(
    call: &mut Call,
    (input, found): Locked<Nothing>,
) -> Result<Reply<Deleted>> {
    let briefing = store::found(found)?;
    // One that was withdrawn takes no other write, but can still be cleared away.
    if briefing.status != Status::Revoked {
        briefing.admit(input.expected_revision, None, call.now)?;
    }
    store::delete(&mut call.tx, briefing.id).await?;
    notices::of_deletion(call, &briefing);
    let summary = format!("Deleted {}.", briefing.named());
    call.done(summary, Deleted { briefing_id: briefing.id })
}
