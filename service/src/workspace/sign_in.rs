//! Making one more browser an owner, once a code or a passphrase has shown that it may be.

use std::sync::Arc;

use carryover_kernel::directory::Label;
use carryover_kernel::history::{self, Event};
use carryover_kernel::text::quoted;
use carryover_kernel::{
    Arrival, Author, Carrier, Entered, Key, Mode, Reply, Result, Role, Tx, Welcome, WorkspaceId,
};

use super::credentials::{self, Credential};
use super::store;

/// Holds the workspace's lock.
pub struct SignIn {
    pub tx: Tx,
    arrival: Arrival,
}

impl SignIn {
    pub async fn open(arrival: Arrival, workspace: WorkspaceId) -> Result<Self> {
        let mut tx = Tx::open(&arrival.kernel.database, workspace, Mode::Write).await?;
        tx.lock_workspace().await.map(|()| Self { tx, arrival })
    }

    /// The key with which this browser owns the workspace already.
    pub async fn own_key(&mut self) -> Result<Option<Key>> {
        let workspace = self.tx.workspace();
        match self.arrival.held.iter().find(|key| key.workspace() == workspace) {
            Some(key) if store::is_owners(&mut self.tx, key).await? => Ok(Some(key.clone())),
            _ => Ok(None),
        }
    }

    /// For a retry whose first answer, and so its cookie, was lost: a new key to the same credential.
    pub async fn replacement_key(&mut self, proof: &str) -> Result<Option<Key>> {
        let Some(request) = self.request(proof) else { return Ok(None) };
        let key = Key::generate(self.tx.workspace())?;
        Ok(store::replace_key(&mut self.tx, request, &key).await?.then_some(key))
    }

    /// In a full workspace the credential that has lain unused longest makes way, since an owner
    /// who cannot get in cannot make room.
    pub async fn let_in(
        mut self,
        (action, how): (&'static str, &str),
        name: Option<&str>,
        proof: &str,
    ) -> Result<Entered> {
        let (kernel, request) = (Arc::clone(&self.arrival.kernel), self.request(proof));
        let (now, name) = (kernel.clock.now(), name.unwrap_or(&self.arrival.device));
        let mut description = format!("Let {} in {how}.", quoted(name));
        let all = store::credentials(&mut self.tx, now).await?;
        let stalest = all.iter().min_by_key(|each| each.last_used_at.unwrap_or(each.created_at));
        if let Some(stalest) = stalest.filter(|_| all.len() >= credentials::MOST) {
            store::delete_credential(&mut self.tx, stalest.id);
            description.push_str(&format!(" Revoked {} to make room.", quoted(&stalest.name)));
        }

        let key = Key::generate(self.tx.workspace())?;
        let credential = Credential::new(name, Role::Owner, Carrier::Cookie, now);
        store::insert_credential(&mut self.tx, &key, &credential);
        let author = Author::newcomer(credential.id, name, self.arrival.interface);
        self.tx.stage(history::insert(action, Event::new(description), author, now));
        store::note_request(&mut self.tx, credential.id, request).await?;
        let entered = self.close(key, false).await?;
        kernel.changes.announce(entered.key.workspace());
        Ok(entered)
    }

    pub async fn close(mut self, key: Key, replayed: bool) -> Result<Entered> {
        let name = store::workspace_name(&mut self.tx).await?;
        self.tx.commit().await?;
        let summary = format!("This browser is an owner of {}.", quoted(&name));
        let welcome = Welcome { workspace_id: key.workspace(), replayed };
        Ok(Entered { key, reply: Reply::new(summary, welcome) })
    }

    fn request(&self, proof: &str) -> Option<Label> {
        Some(Label::of("entry", &format!("{proof} {}", self.arrival.request_id.as_ref()?)))
    }
}
