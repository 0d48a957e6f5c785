//! Making one more browser an owner, once a code or a passphrase has shown that it may be.

use carryover_kernel::directory::Label;
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::history::Event;
use carryover_kernel::notices;
use carryover_kernel::text::quoted;
use carryover_kernel::{
    Arrival, Author, Caller, Carrier, Entered, Key, Reply, Result, Role, UnitOfWork, Welcome,
};

use super::credentials::{self, Credential};
use super::{store, told_apart};

/// Holds the workspace's lock.
pub struct SignIn {
    pub work: UnitOfWork,
    arrival: Arrival,
    /// The one that the browser gets, if it needs a new one.
    credential: Credential,
}

impl SignIn {
    /// `name` is what the history will call the browser.
    pub async fn open<P: Proof>(
        arrival: Arrival,
        proof: &P,
        action: &'static str,
        name: Option<&str>,
    ) -> Result<(Self, P::Verified)> {
        let (name, now) = (name.unwrap_or(&arrival.device), arrival.kernel.clock.now());
        let credential = Credential::new(name, Role::Owner, Carrier::Cookie, now);
        let author = Author::newcomer(credential.id, name, arrival.interface);
        let (work, verified) = guest::write(&arrival.kernel, proof, action, author).await?;
        Ok((Self { work, arrival, credential }, verified))
    }

    /// The key with which this browser owns the workspace already.
    pub async fn own_key(&mut self) -> Result<Option<Key>> {
        let workspace = self.work.tx.workspace();
        match self.arrival.held.iter().find(|key| key.workspace() == workspace) {
            Some(key) if store::is_owners(&mut self.work.tx, key).await? => Ok(Some(key.clone())),
            _ => Ok(None),
        }
    }

    /// For a retry whose first answer, and so its cookie, was lost: a new key to the same credential.
    pub async fn replacement_key(&mut self, proof: &str) -> Result<Option<Key>> {
        let Some(request) = self.request(proof) else { return Ok(None) };
        let key = Key::generate(self.work.tx.workspace())?;
        Ok(store::replace_key(&mut self.work.tx, request, &key).await?.then_some(key))
    }

    /// In a full workspace the credential that has lain unused longest makes way, since an owner
    /// who cannot get in cannot make room.
    pub async fn let_in(mut self, person: String, how: &str, proof: &str) -> Result<Entered> {
        let (now, request) = (self.work.now(), self.request(proof));
        let all = store::credentials(&mut self.work.tx, now).await?;
        let taken: Vec<_> =
            all.iter().filter(|each| each.person == person).map(|each| each.name.clone()).collect();
        self.credential.name = told_apart(&self.credential.name, &taken);
        self.work.author.actor.name = Caller::name_for(&person, &self.credential.name);
        self.credential.person = person;
        let mut description = format!("Let {} in {how}.", quoted(&self.work.author.actor.name));
        let stalest = all.iter().min_by_key(|each| each.last_used_at.unwrap_or(each.created_at));
        if let Some(stalest) = stalest.filter(|_| all.len() >= credentials::MOST) {
            store::delete_credential(&mut self.work.tx, stalest.id);
            description.push_str(&format!(" Revoked {} to make room.", quoted(&stalest.name)));
        }

        let key = Key::generate(self.work.tx.workspace())?;
        notices::dismiss_what_was_done_alone(&mut self.work.tx, now);
        store::insert_credential(&mut self.work.tx, &key, &self.credential);
        store::note_request(&mut self.work.tx, self.credential.id, request).await?;
        self.work.record([Event::new(description)]);
        self.close(key, false).await
    }

    pub async fn close(mut self, key: Key, replayed: bool) -> Result<Entered> {
        let name = store::workspace_name(&mut self.work.tx).await?;
        self.work.commit().await?;
        let summary = format!("This browser is an owner of {}.", quoted(&name));
        let welcome = Welcome { workspace_id: key.workspace(), replayed };
        Ok(Entered { key, reply: Reply::new(summary, welcome) })
    }

    fn request(&self, proof: &str) -> Option<Label> {
        Some(Label::of("entry", &format!("{proof} {}", self.arrival.request_id.as_ref()?)))
    }
}
