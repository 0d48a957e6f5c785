//! One admitted request: who is asking, when, and their workspace's transaction.

use std::ops::Deref;
use std::sync::Arc;

use chrono::TimeDelta;
use sqlx::Row;
use uuid::Uuid;

use crate::access::admission::admit;
use crate::history::{self, Event};
use crate::receipts::{RequestId, Undo};
use crate::records::removal;
use crate::{
    Author, Caller, Id, Interface, Kernel, Key, Mode, PassphraseHash, Presented, Refusal, Reply,
    Result, Spool, Sql, Timestamp, Tx, Workspace, Zone, address, jobs,
};

/// "Last used" is kept to this precision, so that most calls need not write it.
const USE_NOTED_EVERY: TimeDelta = TimeDelta::minutes(10);

/// Authority as a value: a `Call` exists only once its credential has been checked.
pub struct Call {
    pub tx: Tx,
    pub caller: Checked<Caller>,
    pub workspace: Checked<Workspace>,
    /// Read once the opening query holds its locks, so a record's changes are stamped in order.
    pub now: Timestamp,
    pub kernel: Arc<Kernel>,
    /// The domain whose own MCP address was called.
    pub addressed: Option<&'static str>,
    gave_passphrase: bool,
    key: Key,
    pub(crate) request_id: Option<RequestId>,
    pub(crate) undo: Option<Undo>,
    mode: Mode,
    last_used: Option<Timestamp>,
    events: Vec<Event>,
    is_last: bool,
}

/// What the kernel has found out. A handler can read it, and can neither change nor make one.
pub struct Checked<T>(T);

impl<T> Deref for Checked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl Call {
    /// Admits a caller to read.
    pub async fn reading(kernel: &Arc<Kernel>, presented: &Presented) -> Result<Self> {
        Ok(admit(kernel, presented, Mode::Read, None, None).await?.call)
    }

    /// Also gives the version of the workspace that the call sees, which differs after each change.
    pub async fn looking(kernel: &Arc<Kernel>, presented: &Presented) -> Result<(Self, Uuid)> {
        let admitted = admit(kernel, presented, Mode::Read, None, Some(history::version())).await?;
        let version = admitted.opened.map(|row| row.try_get("id")).transpose()?;
        Ok((admitted.call, version.unwrap_or_default()))
    }

    /// Admits the owner to one of the two writes that no operation could carry: a consent, which
    /// ends in a redirect, and an import, which does not fit in memory.
    pub async fn by_owner(
        kernel: &Arc<Kernel>,
        presented: &Presented,
        request_id: Option<RequestId>,
    ) -> Result<Self> {
        let call = admit(kernel, presented, Mode::Write, request_id.as_ref(), None).await?.call;
        call.require_owner().map(|()| call)
    }

    pub(crate) fn new(
        kernel: &Arc<Kernel>,
        presented: &Presented,
        tx: Tx,
        mode: Mode,
        caller: Caller,
        workspace: Workspace,
        last_used: Option<Timestamp>,
    ) -> Self {
        let (kernel, now) = (Arc::clone(kernel), kernel.clock.now());
        Self {
            tx,
            caller: Checked(caller),
            workspace: Checked(workspace),
            now,
            kernel,
            key: presented.key.clone(),
            request_id: None,
            undo: None,
            mode,
            last_used,
            gave_passphrase: false,
            addressed: presented.addressed,
            events: Vec::new(),
            is_last: false,
        }
    }

    pub fn require_owner(&self) -> Result<()> {
        self.caller.is_owner().then_some(()).ok_or_else(Refusal::owner_only)
    }

    /// Whether the owner sent the workspace's passphrase along, and it was right.
    pub fn gave_passphrase(&self) -> bool {
        self.gave_passphrase
    }

    /// `proven` is the hash that the caller's passphrase fitted, a moment ago.
    pub(crate) fn note_passphrase(&mut self, proven: Option<PassphraseHash>) {
        self.gave_passphrase = proven.is_some() && proven == self.workspace.passphrase;
    }

    pub fn author(&self) -> Author {
        Author::from(&*self.caller)
    }

    /// The full address of one of this workspace's pages.
    pub fn link(&self, path: &str) -> String {
        self.public_link(&address::within(self.workspace.id, path))
    }

    /// A full address that names no workspace, for someone who is not in this one.
    pub fn public_link(&self, path: &str) -> String {
        self.kernel.public_url.join(path)
    }

    /// For an answer that may be large.
    pub fn spool(&self) -> Spool {
        self.kernel.scratch.spool(self.workspace.id)
    }

    pub fn zone(&self) -> Zone {
        Zone::named(self.workspace.time_zone.as_deref())
    }

    pub fn rename_workspace(&mut self, name: String) {
        let update = Sql::new("UPDATE workspaces SET name = $2 WHERE workspace_id = $1");
        self.tx.stage(update.bind(name.clone()));
        self.workspace.0.name = name;
    }

    pub async fn show_domains(&mut self, domains: Vec<String>) -> Result<()> {
        let update = Sql::new("UPDATE workspaces SET domains = $2 WHERE workspace_id = $1");
        self.workspace.0.domains = Some(domains.clone());
        self.tx.execute(update.bind(domains)).await
    }

    /// Sets the zone of the workspace's pages and calendar, and says whether that changed it.
    pub async fn set_time_zone(&mut self, name: &str) -> Result<bool> {
        let zone = Zone::find(name);
        let name = zone.as_ref().map(Zone::name).ok_or_else(|| {
            Refusal::invalid("time_zone", "must be a time zone's name, such as Europe/London")
        })?;
        if self.workspace.0.time_zone.replace(name.into()).as_deref() == Some(name) {
            return Ok(false);
        }
        let update = Sql::new("UPDATE workspaces SET time_zone = $2 WHERE workspace_id = $1");
        self.tx.execute(update.bind(name.to_owned())).await.map(|()| true)
    }

    /// A secret that belongs to this caller and that record, and is the same each time. So it can
    /// be handed out again on a retry without being stored. Pages get other secrets than programs
    /// do, so a page never shows one that a program was given.
    pub fn secret_for<T>(&self, record: Id<T>) -> String {
        let on_page = u8::from(self.caller.interface == Interface::Web);
        self.key.derive(&[record.uuid().as_bytes().as_slice(), &[on_page]].concat())
    }

    /// A key to hand out and not to store.
    pub fn new_key(&self) -> Result<Key> {
        self.key_of_form().map_or_else(|| Key::generate(self.workspace.id), Ok)
    }

    /// What [`new_key`](Self::new_key) gives this form each time that this browser sends it. So the
    /// second of two taps can show the secret that the first made. `None` for a program.
    pub fn key_of_form(&self) -> Option<Key> {
        let id = self.request_id.as_ref().filter(|_| self.caller.interface == Interface::Web)?;
        Some(self.key.derive_key(format!("form {id}").as_bytes()))
    }

    /// Has the page that follows offer this operation, which takes the change back.
    pub fn offer_undo(&mut self, undo: Undo) {
        self.undo = Some(undo).filter(|_| self.caller.interface == Interface::Web);
    }

    /// Reads the time again, after waiting for a lock that the opening query did not take.
    pub fn look_at_clock(&mut self) {
        self.now = self.kernel.clock.now();
    }

    /// Takes [the workspace's lock](Tx::lock_workspace), and then the time.
    pub async fn lock_workspace(&mut self) -> Result<()> {
        self.tx.lock_workspace().await.map(|()| self.look_at_clock())
    }

    /// Puts a change in the history. Open pages hear of it once it is committed.
    pub fn record(&mut self, event: Event) {
        self.events.push(event);
    }

    pub(crate) fn has_changed(&self) -> bool {
        !self.events.is_empty()
    }

    /// Replies with the summary, and puts it in the history as what happened.
    pub fn done<T>(&mut self, summary: impl Into<String>, body: T) -> Result<Reply<T>> {
        let reply = Reply::new(summary, body);
        self.record(Event::new(&reply.summary));
        Ok(reply)
    }

    /// Takes effect last, so that it also takes this call's own receipt.
    pub fn delete_workspace(&mut self) {
        self.is_last = true;
    }

    /// Ends a call made with [`Call::reading`].
    pub async fn close(self) -> Result<()> {
        self.finish("").await
    }

    /// Ends the call, filing its events under `action`. A write is durable once this returns.
    pub async fn finish(mut self, action: &'static str) -> Result<()> {
        if self.is_last {
            return removal::remove(&self.kernel, self.tx).await;
        }
        let changed = self.has_changed();
        for event in self.events {
            self.tx.stage(history::insert(action, event, (&*self.caller).into(), self.now));
        }
        if changed && !self.workspace.written {
            // Sent apart from the handler's writes, which may also change this row.
            let mark = Sql::new("UPDATE workspaces SET written = true WHERE workspace_id = $1");
            self.tx.execute(mark).await?;
        }
        if changed && self.workspace.watched {
            self.tx.has_work_for_now = true;
            self.tx.execute(jobs::wake_watcher(self.now)).await?;
        }
        match self.mode {
            Mode::Write => {
                self.tx.flush().await?;
                self.kernel.storage.note_write(&mut self.tx, &self.workspace, self.now);
                self.tx.commit().await?;
            }
            Mode::Read => drop(self.tx),
        }
        if changed {
            self.kernel.changes.announce(self.workspace.id);
        }
        if self.last_used.is_none_or(|then| self.now - then >= USE_NOTED_EVERY) {
            // The call has succeeded whatever becomes of this, and the next one tries again.
            let _ = note_use(&self.kernel, &self.workspace, &self.caller, self.now).await;
            // The Connect page waits for this.
            if self.last_used.is_none() && !self.caller.is_browser {
                self.kernel.changes.announce(self.workspace.id);
            }
        }
        Ok(())
    }
}

async fn note_use(
    kernel: &Kernel,
    workspace: &Workspace,
    caller: &Caller,
    now: Timestamp,
) -> Result<()> {
    let mut tx = Tx::open(&kernel.database, workspace.id, Mode::Write).await?;
    // Workspace first, as everywhere, so that this cannot deadlock with a revocation.
    tx.execute(
        Sql::new("UPDATE workspaces SET last_seen_at = $2 WHERE workspace_id = $1").bind(now),
    )
    .await?;
    tx.stage(
        Sql::new("UPDATE credentials SET last_used_at = $3 WHERE workspace_id = $1 AND id = $2")
            .bind(caller.credential)
            .bind(now),
    );
    tx.commit().await
}
