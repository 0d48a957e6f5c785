//! The links in a mail. Whoever has one can confirm that address or remove it, and nothing else.

use std::sync::Arc;

use carryover_kernel::guest::{self, Proof};
use carryover_kernel::history::Event;
use carryover_kernel::{Author, Kernel, Key, Refusal, Result, Timestamp, Tx, WorkspaceId};
use serde::Deserialize;

use crate::notify::channel::ChannelId;
use crate::notify::store;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Confirm,
    Stop,
}

impl Action {
    pub fn path(self, key: &str) -> String {
        format!("/email/{key}/{}", if self == Self::Confirm { "confirm" } else { "stop" })
    }
}

pub struct Link(pub Key);

impl Proof for Link {
    type Verified = ChannelId;

    fn workspace(&self) -> WorkspaceId {
        self.0.workspace()
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<ChannelId> {
        store::linked_by(tx, &self.0).await?.ok_or_else(Self::spent)
    }
}

impl Link {
    pub fn spent() -> Refusal {
        Refusal::missing("This address has been removed or replaced, so no email goes to it.")
    }

    /// Changes nothing: mail scanners open links too.
    pub async fn check(&self, kernel: &Kernel) -> Result<()> {
        guest::read(kernel, self).await.map(drop)
    }

    pub async fn follow(&self, kernel: &Arc<Kernel>, action: Action) -> Result<()> {
        let (mut work, id) =
            guest::write(kernel, self, "email_link", Author::timer("A link in an email")).await?;
        let channel = store::lock_one(&mut work.tx, id).await?.ok_or_else(Self::spent)?;
        match action {
            Action::Confirm if channel.is_confirmed => {}
            Action::Confirm => {
                store::confirm(&mut work.tx, id);
                work.record([Event::new(format!("{} is confirmed.", channel.name()))]);
            }
            Action::Stop => {
                store::delete(&mut work.tx, id);
                work.record([Event::new(format!("{} was turned off.", channel.name()))]);
            }
        }
        work.commit().await
    }
}
