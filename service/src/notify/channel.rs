//! One way to reach someone, and what can come of using it.

use std::time::Duration;

use carryover_kernel::{CredentialId, Id, Named, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::announcements::{Announcement, Topic};
use super::webhook::Format;

pub type ChannelId = Id<Channel>;

/// For one message, whoever carries it.
pub const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    Push,
    Email,
    Webhook,
}

#[derive(Clone, sqlx::FromRow)]
pub struct Channel {
    pub id: ChannelId,
    pub kind: Named<Medium>,
    pub person: String,
    pub topics: Vec<String>,
    /// False for an email address whose owner has not said yes. Nothing else goes to it until then.
    pub is_confirmed: bool,
    pub credential_id: Option<CredentialId>,
    /// The name of that browser.
    pub device: Option<String>,
    /// The rest of a webhook's address is a secret.
    pub host: Option<String>,
    pub format: Option<Named<Format>>,
    pub delivered_at: Option<Timestamp>,
    /// Why the last try failed, if it did.
    pub failure: Option<String>,
    /// Its browser has been revoked, or its person has no way in any more.
    pub is_orphaned: bool,
}

impl Channel {
    pub fn new(id: ChannelId, medium: Medium, person: &str) -> Self {
        Self {
            id,
            kind: Named(medium),
            person: person.into(),
            topics: Topic::ALL.map(|topic| topic.name().into()).into(),
            is_confirmed: medium != Medium::Email,
            credential_id: None,
            device: None,
            host: None,
            format: None,
            delivered_at: None,
            failure: None,
            is_orphaned: false,
        }
    }

    pub fn medium(&self) -> Medium {
        self.kind.0
    }

    pub fn takes(&self, topic: Topic) -> bool {
        self.topics.iter().any(|name| name == topic.name())
    }

    /// Nobody is told of their own doing. The webhook has always had every question, though: it may
    /// lead to a whole team.
    pub fn wants(&self, announcement: &Announcement) -> bool {
        let is_own = announcement.by.as_ref() == Some(&self.person)
            && (self.medium(), announcement.topic) != (Medium::Webhook, Topic::Questions);
        self.is_confirmed && self.takes(announcement.topic) && !is_own
    }

    /// For the history, which assistants can read, so without its address.
    pub fn name(&self) -> String {
        match self.medium() {
            Medium::Push => format!("Push to {}", self.device.as_deref().unwrap_or("a browser")),
            Medium::Email if self.person.is_empty() => "Email".into(),
            Medium::Email => format!("Email to {}", self.person),
            Medium::Webhook => "The webhook".into(),
        }
    }
}

/// Why a message did not go. Each holds words that complete "It failed: ".
#[derive(Debug, PartialEq, Eq)]
pub enum Undelivered {
    ForNow(String),
    /// Trying this message again would not help.
    ForGood(String),
    /// The channel itself is no more.
    Gone,
}

impl Undelivered {
    pub fn for_now(cause: impl ToString) -> Self {
        Self::ForNow(cause.to_string())
    }
}
