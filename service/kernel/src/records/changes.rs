//! Hints that a workspace has changed, carried to every replica.
//!
//! `NOTIFY` inside a write would make all commits queue on one lock, so hints go out afterwards
//! and in batches. One can therefore be lost, and a subscriber must also look for itself now and then.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::TimeDelta;
use tokio::sync::{Notify, watch};
use tokio::time::sleep;

use crate::{Database, Refusal, Result, WorkspaceId, unpoisoned};

const CHANNEL: &str = "carryover_changes";
const BETWEEN_BATCHES: Duration = Duration::from_millis(100);
const BETWEEN_CONNECTIONS: Duration = Duration::from_secs(1);
/// A notification holds under 8,000 bytes.
const IDS_PER_NOTIFICATION: usize = 200;
/// For one workspace on one replica.
const MOST_SUBSCRIPTIONS: usize = 32;

#[derive(Clone, Default)]
pub struct Changes(Arc<Shared>);

#[derive(Default)]
struct Shared {
    unsent: Mutex<HashSet<WorkspaceId>>,
    has_unsent: Notify,
    watchers: Mutex<HashMap<WorkspaceId, watch::Sender<()>>>,
}

impl Changes {
    /// Call this after the commit.
    pub fn announce(&self, workspace: WorkspaceId) {
        unpoisoned(&self.0.unsent).insert(workspace);
        self.0.has_unsent.notify_one();
    }

    pub fn subscribe(&self, workspace: WorkspaceId) -> Result<Subscription> {
        let mut watchers = unpoisoned(&self.0.watchers);
        let watcher = watchers.entry(workspace).or_default();
        if watcher.receiver_count() >= MOST_SUBSCRIPTIONS {
            return Err(Refusal::rate_limited(
                "pages of this workspace open",
                TimeDelta::seconds(15),
            ));
        }
        Ok(Subscription { changes: self.clone(), workspace, receiver: watcher.subscribe() })
    }

    pub fn subscriptions(&self) -> usize {
        unpoisoned(&self.0.watchers).values().map(watch::Sender::receiver_count).sum()
    }

    /// Ends every subscription, so that open streams do not hold up a shutdown.
    pub fn close(&self) {
        unpoisoned(&self.0.watchers).clear();
    }

    /// Sends and receives hints until it is dropped.
    pub async fn relay(&self, database: &Database) {
        tokio::join!(self.send(database), self.receive(database));
    }

    async fn send(&self, database: &Database) {
        loop {
            self.0.has_unsent.notified().await;
            let ids: Vec<String> =
                unpoisoned(&self.0.unsent).drain().map(|id| id.to_string()).collect();
            for batch in ids.chunks(IDS_PER_NOTIFICATION) {
                // A failure is already logged, and subscribers' own checks make up for it.
                let _ = database.notify(format!("NOTIFY {CHANNEL}, '{}'", batch.join(" "))).await;
            }
            sleep(BETWEEN_BATCHES).await;
        }
    }

    async fn receive(&self, database: &Database) {
        loop {
            if let Err(error) = self.receive_while_connected(database).await {
                tracing::warn!(%error, "cannot listen for changes");
            }
            sleep(BETWEEN_CONNECTIONS).await;
        }
    }

    async fn receive_while_connected(&self, database: &Database) -> sqlx::Result<()> {
        let mut listener = database.listen(CHANNEL).await?;
        // Anything may have happened while nobody listened.
        unpoisoned(&self.0.watchers).values().for_each(|watcher| watcher.send_replace(()));
        while let Some(notification) = listener.try_recv().await? {
            let watchers = unpoisoned(&self.0.watchers);
            let changed = notification.payload().split(' ').filter_map(|id| id.parse().ok());
            changed.filter_map(|id| watchers.get(&id)).for_each(|watcher| watcher.send_replace(()));
        }
        Ok(())
    }
}

pub struct Subscription {
    changes: Changes,
    workspace: WorkspaceId,
    receiver: watch::Receiver<()>,
}

impl Subscription {
    /// Waits for the next hint. False means that the server is stopping.
    pub async fn hinted(&mut self) -> bool {
        self.receiver.changed().await.is_ok()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut watchers = unpoisoned(&self.changes.0.watchers);
        if watchers.get(&self.workspace).is_some_and(|watcher| watcher.receiver_count() <= 1) {
            watchers.remove(&self.workspace);
        }
    }
}
