//! A write that no credential of the workspace asked for: a job's, or a guest's.

use std::sync::Arc;

use crate::history::{self, Event};
use crate::records::author::Author;
use crate::{Kernel, Result, Timestamp, Tx, WorkspaceId, jobs};

/// A transaction with its history entries. Dropping it rolls it back.
pub struct UnitOfWork {
    pub tx: Tx,
    /// Whom the history names for what is recorded from now on.
    pub author: Author,
    kernel: Arc<Kernel>,
    action: &'static str,
    events: Vec<(Event, Author)>,
    watchers: Vec<WorkspaceId>,
    shows_anyway: bool,
}

impl UnitOfWork {
    pub(crate) fn new(kernel: &Arc<Kernel>, tx: Tx, action: &'static str, author: Author) -> Self {
        let (kernel, watchers) = (Arc::clone(kernel), vec![tx.workspace()]);
        Self { tx, author, kernel, action, events: Vec::new(), watchers, shows_anyway: false }
    }

    /// Ask once the record is locked, so that its changes are stamped in order.
    pub fn now(&self) -> Timestamp {
        self.kernel.clock.now()
    }

    pub fn record(&mut self, events: impl IntoIterator<Item = Event>) {
        self.events.extend(events.into_iter().map(|event| (event, self.author.clone())));
    }

    /// For a workspace whose pages show this one.
    pub fn also_update(&mut self, workspace: Option<WorkspaceId>) {
        self.watchers.extend(workspace);
    }

    /// Has open pages draw themselves again, though the history notes nothing.
    pub fn show_anyway(&mut self) {
        self.shows_anyway = true;
    }

    pub async fn commit(mut self) -> Result<()> {
        let (changed, now) = (!self.events.is_empty(), self.now());
        for (event, author) in self.events {
            self.tx.stage(history::insert(self.action, event, author, now));
        }
        if changed {
            self.tx.stage(jobs::wake_watcher(now));
        }
        self.tx.commit().await?;
        if changed || self.shows_anyway {
            self.watchers.into_iter().for_each(|workspace| self.kernel.changes.announce(workspace));
        }
        Ok(())
    }
}
