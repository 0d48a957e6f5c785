//! One write to the desk. It holds the lock, enters what happens in the ledger and the history, and
//! voids the approvals that it overtakes.

use carryover_kernel::history::Event;
use carryover_kernel::receipts::Undo;
use carryover_kernel::text::{listed, quoted};
use carryover_kernel::{Call, Digest, Id, Reply, Result, Revision};

use super::overtaking::Exposed;
use super::results::State;
use super::rules::{Deed, Desk, EntryBody, Fact, Judge, Link, ProposalId};
use super::store::{custody, desk};

/// What the history and the vault file a workspace's one desk under.
pub const DESK: Id<Desk> = Id::from_uuid(uuid::uuid!("00000000-0000-8000-8000-707572737569"));

pub struct Change<'a> {
    pub call: &'a mut Call,
    pub desk: Desk,
    /// The proposal that the result is about, if not the latest.
    pub subject: Option<ProposalId>,
    exposed: Exposed,
    is_noted: bool,
}

impl<'a> Change<'a> {
    pub async fn begin(call: &'a mut Call) -> Result<Self> {
        call.lock_workspace().await?;
        let desk = desk::load(&mut call.tx).await?;
        Ok(Self {
            exposed: Exposed::of(&desk, call.now),
            call,
            desk,
            subject: None,
            is_noted: false,
        })
    }

    pub async fn at(call: &'a mut Call, expected: Revision) -> Result<Self> {
        let change = Self::begin(call).await?;
        change.desk.expect(expected).map(|()| change)
    }

    pub fn judge(&self) -> Judge {
        Judge::new(&self.desk, self.call.zone(), self.call.now)
    }

    /// Ends an owner's edit. One that changed nothing raises no revision, so it voids nothing.
    pub async fn edited(mut self, has_changed: bool, summary: String) -> Result<Reply<State>> {
        if !has_changed {
            return Ok(Reply::new("It was like that already, so nothing changed.", self.finish()));
        }
        self.desk.revise();
        self.conclude(Deed::Edited, summary, None).await
    }

    /// Ends an edit that removed something. `undo` gets the revision that it must be sent with.
    pub async fn removed(mut self, summary: String, undo: Undo) -> Result<Reply<State>> {
        self.desk.revise();
        self.call.offer_undo(undo.with("expected_revision", self.desk.revision));
        self.conclude(Deed::Edited, summary, None).await
    }

    /// Ends an edit that adds these facts, or replaces those of their names.
    pub async fn put_facts(mut self, facts: Vec<Fact>) -> Result<Reply<State>> {
        let (mut profile, mut clauses) = (self.desk.profile.clone(), Vec::new());
        for fact in facts {
            let old = profile.fact(&fact.name).filter(|old| old.value != fact.value);
            let was = old.map(|old| format!(" (was {})", quoted(&old.value))).unwrap_or_default();
            clauses.push(format!("{} as {}{was}", quoted(&fact.name), quoted(&fact.value)));
            profile.put(fact)?;
        }
        let has_changed = self.desk.set_profile(profile);
        self.edited(has_changed, format!("Recorded {}.", listed(clauses))).await
    }

    pub async fn conclude(
        mut self,
        deed: Deed,
        summary: String,
        digest: Option<Digest>,
    ) -> Result<Reply<State>> {
        let summary = self.note(deed, summary, digest).await?;
        Ok(Reply::new(summary, self.finish()))
    }

    /// Call this once the desk has changed. Returns the description as it was entered.
    pub async fn note(
        &mut self,
        deed: Deed,
        mut description: String,
        digest: Option<Digest>,
    ) -> Result<String> {
        let (exposed, judge, call) =
            (std::mem::take(&mut self.exposed), self.judge(), &mut *self.call);
        description +=
            &exposed.settle(&mut call.tx, &mut self.desk, &judge, &call.caller.name).await?;
        let line = EntryBody { digest, ..self.line(deed, &description) };
        let link = self.desk.custody.append(line);
        self.enter(link);
        Ok(description)
    }

    /// For a retest or a refusal, whose repeats are folded into one entry.
    pub async fn note_attempt(&mut self, deed: Deed, description: &str) -> Result<()> {
        let last = custody::newest(&mut self.call.tx, None, 1).await?.pop();
        let line = self.line(deed, description);
        let link = self.desk.custody.append_or_fold(line, last);
        self.enter(link);
        Ok(())
    }

    pub fn finish(self) -> State {
        if self.is_noted {
            desk::save(&mut self.call.tx, &self.desk);
        }
        State::about(self.subject, &self.desk, self.call)
    }

    fn line(&self, deed: Deed, description: &str) -> EntryBody {
        let role = if self.call.caller.is_owner() { "owner" } else { "assistant" };
        EntryBody::new(deed, description.into(), (role, &self.call.caller.name), self.call.now)
    }

    fn enter(&mut self, link: Link) {
        if link.line.times == 1 {
            let label = if self.desk.sample { "Pursuits sample: " } else { "" };
            self.call.record(Event::new(format!("{label}{}", link.line.description)).about(DESK));
        }
        custody::put(&mut self.call.tx, link);
        self.is_noted = true;
    }
}
