//! A briefing: sources are checked one by one, a draft is written, and a person confirms it.

use carryover_kernel::history::Event;
use carryover_kernel::text::{counted, listed, named, quoted};
use carryover_kernel::{Digest, Id, Refusal, Result, Revision, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Check, Composed, Composition, Draft, Flag, Item, Lease, Mark, Problem, Rendered, Section,
    Source, SourceId, Title, Version,
};

const MAX_BRIEFINGS: usize = 1000;
const MAX_SOURCES: usize = 50;
const FORMER_LEASES_KEPT: usize = 5;

pub type BriefingId = Id<Briefing>;

#[derive(Clone, Debug, PartialEq)]
pub struct Briefing {
    pub id: BriefingId,
    pub title: String,
    pub revision: Revision,
    pub status: Status,
    pub work: Work,
    pub sample: bool,
    pub touched_at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    Completed,
    Revoked,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// In the order of the draft. Never empty.
    pub items: Vec<Item>,
    pub lease: Option<Lease>,
    /// Newest first, so that a refusal can name the runner who was turned away.
    pub former_leases: Vec<Lease>,
    /// Present only while every check under it is current.
    pub draft: Option<Digest>,
    pub last_confirmed: Option<Digest>,
    /// Its drafts are of statements, and not of the notes whole.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_written: bool,
    /// Newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    /// The conflicts of which the owner wants every side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept_both: Vec<Mark>,
}

impl Briefing {
    /// `others` is how many briefings the workspace already has.
    pub fn start(
        id: BriefingId,
        title: String,
        sources: &[SourceId],
        sample: bool,
        others: usize,
        now: Timestamp,
    ) -> Result<Self> {
        if others >= MAX_BRIEFINGS {
            let message =
                format!("A workspace holds {MAX_BRIEFINGS} briefings. Delete one to make room.");
            return Err(Refusal::limit_reached(MAX_BRIEFINGS, message));
        }
        let work =
            Work { items: with_sources(Vec::new(), sources, "source_ids")?, ..Work::default() };
        Ok(Self {
            id,
            title,
            revision: Revision::FIRST,
            status: Status::Active,
            work,
            sample,
            touched_at: now,
        })
    }

    /// Whether a write may go ahead. A runner's write brings its `token`, which is judged before the
    /// revision: a runner who was replaced must hear that, not be invited to try again.
    pub fn admit(&self, expected: Revision, token: Option<&str>, now: Timestamp) -> Result<()> {
        if self.status == Status::Revoked {
            return Err(Refusal::conflict(
                "task_closed",
                "Permission for this briefing was withdrawn, for good.",
            )
            .advising("Stop working on it."));
        }
        token.map_or(Ok(()), |token| self.admit_runner(token, now))?;
        if expected == self.revision { Ok(()) } else { Err(self.revision.stale("briefing")) }
    }

    fn admit_runner(&self, token: &str, now: Timestamp) -> Result<()> {
        let turned_away = |who: String, why| {
            Event::new(format!("Refused a request from {who}, {why}.")).about(self.id)
        };
        match &self.work.lease {
            Some(lease) if lease.is_opened_by(token) && lease.is_live(now) => Ok(()),
            Some(lease) if lease.is_opened_by(token) => {
                let message =
                    "This turn ran out after 90 seconds without work. Its checks are kept.";
                Err(Refusal::conflict("lease_expired", message)
                    .advising("Call take_over to carry on.")
                    .with("current_revision", self.revision)
                    .noting(turned_away(quoted(&lease.runner), "whose turn had run out")))
            }
            current => {
                let former = self.work.former_leases.iter().find(|lease| lease.is_opened_by(token));
                let who = former.map_or("an earlier turn".into(), |lease| quoted(&lease.runner));
                let message = match current {
                    Some(lease) => format!(
                        "{} has taken over, so this turn can no longer write.",
                        quoted(&lease.runner)
                    ),
                    None => {
                        "This turn ended when a source changed or the draft was confirmed.".into()
                    }
                };
                Err(Refusal::conflict("old_runner", message)
                    .advising("Stop, or call take_over if the person wants you to carry on.")
                    .noting(turned_away(who, "who no longer has the turn")))
            }
        }
    }

    /// Renews a turn that has run out, if nobody has taken over since.
    pub fn resume(&mut self, token: &str, now: Timestamp) {
        self.work.lease.iter_mut().filter(|it| it.is_opened_by(token)).for_each(|it| it.renew(now));
    }

    pub fn take_over(&mut self, lease: Lease, now: Timestamp) -> Result<String> {
        self.refuse_if_completed()?;
        let from = self.work.lease.as_ref().filter(|old| old.runner != lease.runner);
        let from = from.map(|old| format!(" from {}", quoted(&old.runner))).unwrap_or_default();
        let description = format!("{} took over{from}", quoted(&lease.runner));
        self.end_lease();
        self.work.lease = Some(lease);
        self.advance(now);
        Ok(description)
    }

    pub fn unchecked(&self) -> impl Iterator<Item = &SourceId> {
        self.work.items.iter().filter(|item| item.check.is_none()).map(|item| &item.source_id)
    }

    pub fn next_unchecked(&self) -> Result<&SourceId> {
        self.unchecked().next().ok_or_else(|| {
            Refusal::conflict("sources_done", "Every source is checked already.")
                .advising("Call prepare_briefing.")
        })
    }

    /// `source` is the current version of [`next_unchecked`](Self::next_unchecked).
    /// A source with problems is checked all the same: they block only the draft.
    pub fn check(&mut self, source: &Source, now: Timestamp) -> Result<(Section, String)> {
        let section = self.note_check(source)?;
        let check = self.checks().find(|(id, _)| **id == source.id);
        let found = check.map(|(_, check)| check.to_string()).unwrap_or_default();
        self.worked(now);
        let description = format!("Checked {} and found {found}", section.citation());
        Ok((section, description))
    }

    /// Whether its check of that source stands, but found only the facts there.
    pub fn must_read_again(&self, section: &Section) -> bool {
        let stands = |(id, check): (&SourceId, &Check)| {
            (id, check.version) == (&section.source_id, section.version)
        };
        section.is_partial && self.checks().any(stands)
    }

    /// Puts a check in place, as a part of some other change.
    pub fn note_check(&mut self, source: &Source) -> Result<Section> {
        let item = self.work.items.iter_mut().find(|item| item.source_id == source.id);
        Ok(item.ok_or_else(no_such_item)?.check(source))
    }

    pub fn item(&self, source: &SourceId) -> Option<&Item> {
        self.work.items.iter().find(|item| item.source_id == *source)
    }

    pub fn require(&self, source: &SourceId) -> Result<&Item> {
        self.item(source).ok_or_else(no_such_item)
    }

    /// Drafts the notes whole. `sections` are what the checks found, in any order.
    pub fn prepare(&mut self, mut sections: Vec<Rendered>) -> Result<Draft> {
        self.refuse_if_not_ready()?;
        let ordered = self.work.items.iter().map(|item| {
            let version = item.check.as_ref()?.version;
            let at = sections
                .iter()
                .position(|each| (&each.source_id, each.version) == (&item.source_id, version))?;
            Some(sections.swap_remove(at))
        });
        let ordered = ordered
            .collect::<Option<_>>()
            .ok_or_else(|| Refusal::internal("a check has no findings"))?;
        let draft = Draft::write(&self.title, self.sample, ordered);
        (self.work.draft, self.work.is_written) = (Some(draft.digest.clone()), false);
        Ok(draft)
    }

    /// Drafts the statements, unless one is stale or a source is not ready. They must have been
    /// followed into the sources as they are, which `sources` lists.
    pub fn compose(&mut self, composition: &Composition, sources: &str) -> Option<Composed> {
        if !self.work.is_written && self.work.last_confirmed.is_none() {
            self.forget_changes();
        }
        let can_be_drafted = composition.can_be_drafted() && self.refuse_if_not_ready().is_ok();
        let draft =
            can_be_drafted.then(|| Composed::write(&self.title, self.sample, composition, sources));
        self.work.draft = draft.as_ref().map(|draft| draft.digest.clone());
        self.work.is_written = true;
        draft
    }

    pub fn checks(&self) -> impl Iterator<Item = (&SourceId, &Check)> {
        self.work.items.iter().filter_map(|item| Some((&item.source_id, item.check.as_ref()?)))
    }

    pub fn problems(&self) -> impl Iterator<Item = (&SourceId, &Problem)> {
        self.checks()
            .flat_map(|(id, check)| check.problems.iter().map(move |problem| (id, problem)))
    }

    pub fn refuse_if_not_ready(&self) -> Result<()> {
        const DETAILED: usize = 20;
        let unchecked: Vec<_> = self.unchecked().collect();
        if !unchecked.is_empty() {
            let message = format!(
                "Still to be checked: {}.",
                listed(unchecked.iter().map(ToString::to_string))
            );
            return Err(Refusal::conflict("incomplete", message)
                .advising("Call check_next_source.")
                .with("unchecked", unchecked));
        }
        if self.problems().next().is_none() {
            return Ok(());
        }
        let words = listed(self.problems().map(|(id, problem)| format!("in {id}, {problem}")));
        let details = self.problems().take(DETAILED).map(|(id, Problem { label, problem, lines })| {
            serde_json::json!({ "source_id": id, "label": label, "problem": problem, "lines": lines })
        });
        Err(Refusal::conflict(
            "missing_info",
            format!("There can be no draft until the sources are put right: {words}."),
        )
        .advising("Ask the person, never invent a value, and correct the source with save_source.")
        .with("problems", details.collect::<Vec<_>>()))
    }

    pub fn confirm(&mut self, digest: &Digest, now: Timestamp) -> Result<()> {
        if self.work.draft.as_ref() != Some(digest) {
            let message = "That is not the current draft, so nothing was confirmed. Review the briefing again.";
            return Err(Refusal::conflict("draft_changed", message)
                .advising("A yes to another draft does not carry over."));
        }
        self.refuse_if_completed()?;
        self.status = Status::Completed;
        self.work.last_confirmed = Some(digest.clone());
        self.forget_changes();
        self.end_lease();
        self.advance(now);
        Ok(())
    }

    pub fn withdraw(&mut self, now: Timestamp) {
        self.reopen(now);
        self.end_lease();
        self.status = Status::Revoked;
    }

    /// A source has a newer version than `old`. Says whether that matters to this briefing.
    pub fn outdate(&mut self, source: &SourceId, old: Version, now: Timestamp) -> bool {
        let item = self.work.items.iter_mut().find(|item| item.source_id == *source);
        let Some(item) = item.filter(|_| self.status != Status::Revoked) else { return false };
        item.outdated |= item.check.take().is_some();
        item.changed_from.get_or_insert(old);
        self.end_lease();
        self.reopen(now);
        true
    }

    /// Says whether anything changed. Checks of the sources that stay are kept.
    pub fn edit(
        &mut self,
        title: Option<Title>,
        add: &[SourceId],
        remove: &[SourceId],
        order: &[SourceId],
        now: Timestamp,
    ) -> Result<bool> {
        let mut named = remove.iter().chain(order.iter().filter(|id| !add.contains(id)));
        named.try_for_each(|id| self.require(id).map(drop))?;
        let mut items = self.work.items.clone();
        items.retain(|item| !remove.contains(&item.source_id) || add.contains(&item.source_id));
        let mut items = with_sources(items, add, "remove_sources")?;
        items.iter_mut().for_each(|item| item.is_added |= self.item(&item.source_id).is_none());
        items.sort_by_key(|it| {
            order.iter().position(|id| *id == it.source_id).unwrap_or(usize::MAX)
        });
        let title = title.map_or_else(|| self.title.clone(), String::from);
        let is_change = (&items, &title) != (&self.work.items, &self.title);
        if is_change {
            (self.work.items, self.title) = (items, title);
            self.reopen(now);
        }
        Ok(is_change)
    }

    pub fn named(&self) -> String {
        named(&self.title, self.sample)
    }

    pub fn path(&self) -> String {
        format!("/briefings/{}", self.id)
    }

    /// "programme v1, venue v2 and people v1": the versions that are checked.
    pub fn citations(&self) -> String {
        listed(self.checks().map(|(id, check)| format!("{id} v{}", check.version)))
    }

    /// Where the work stands, to follow the briefing's name.
    pub fn standing(&self) -> String {
        match (self.status, self.unchecked().count(), self.problems().count()) {
            (Status::Revoked, ..) => "is withdrawn".into(),
            (Status::Completed, ..) => "is confirmed".into(),
            _ if self.work.draft.is_some() && self.work.is_written => {
                "has a written draft that waits for review".into()
            }
            _ if self.work.draft.is_some() => {
                match self.checks().map(|(_, check)| check.left_out).sum() {
                    0 => "has a draft that waits for review".into(),
                    blocks if self.checks().all(|(_, check)| check.is_of_blocks) => format!(
                        "has a draft that waits for review, and leaves out {}",
                        counted(blocks, "hidden block")
                    ),
                    lines => format!(
                        "has a draft that waits for review, and leaves out {} with no label",
                        counted(lines, "line")
                    ),
                }
            }
            (_, _, 0) if self.work.is_written => "needs bringing up to date".into(),
            (_, 0, 0) => "is ready to be drafted".into(),
            (_, 0, problems) => format!("has {} to put right", counted(problems, "problem")),
            (_, unchecked, _) => format!("has {} to check", counted(unchecked, "source")),
        }
    }

    pub fn is_open(&self) -> bool {
        self.status == Status::Active
    }

    pub(super) fn refuse_if_completed(&self) -> Result<()> {
        if self.status != Status::Completed {
            return Ok(());
        }
        Err(Refusal::conflict(
            "task_completed",
            "This briefing is confirmed. It reopens when one of its sources changes.",
        ))
    }

    /// What was drafted or confirmed no longer holds.
    pub fn reopen(&mut self, now: Timestamp) {
        (self.status, self.work.draft) = (Status::Active, None);
        self.advance(now);
    }

    pub fn have_notes_changed(&self) -> bool {
        self.work.items.iter().any(|item| item.changed_from.is_some() || item.is_added)
    }

    /// From here on, changes are told against the sources as they are now.
    fn forget_changes(&mut self) {
        self.work.items.iter_mut().for_each(|it| (it.changed_from, it.is_added) = (None, false));
    }

    fn end_lease(&mut self) {
        self.work.former_leases.splice(..0, self.work.lease.take());
        self.work.former_leases.truncate(FORMER_LEASES_KEPT);
    }

    /// Ends a runner's piece of work.
    pub fn worked(&mut self, now: Timestamp) {
        self.work.lease.iter_mut().for_each(|lease| lease.renew(now));
        self.advance(now);
    }

    pub(super) fn advance(&mut self, now: Timestamp) {
        (self.revision, self.touched_at) = (self.revision.next(), now);
    }
}

fn no_such_item() -> Refusal {
    Refusal::not_found("source of this briefing")
}

fn with_sources(mut items: Vec<Item>, sources: &[SourceId], field: &str) -> Result<Vec<Item>> {
    for id in sources {
        if !items.iter().any(|item| item.source_id == *id) {
            items.push(Item::new(id.clone()));
        }
    }
    match items.len() {
        0 => Err(Refusal::invalid(field, "must leave the briefing at least one source")),
        count if count > MAX_SOURCES => {
            let message = format!(
                "A briefing uses at most {MAX_SOURCES} sources, not {count}. Choose which."
            );
            Err(Refusal::limit_reached(MAX_SOURCES, message).advising(if field == "source_ids" {
                "Name them in source_ids."
            } else {
                "Name some in remove_sources."
            }))
        }
        _ => Ok(items),
    }
}
