//! One message, and its exact form on the wire.

use chrono::TimeDelta;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::values::{instant, whole};
use crate::{Name, Refusal, Task, Timestamp};

const MOST_SKEW: TimeDelta = TimeDelta::minutes(5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Wire", into = "Wire")]
pub struct Offer {
    pub id: Name,
    pub thread: Name,
    pub from: Name,
    pub to: Name,
    pub sent_at: Timestamp,
    pub expires: Timestamp,
    pub message: Message,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Request(Terms),
    Counter(Terms),
    /// Of the standing offer with this id.
    Accept(Name),
    Decline,
    /// Of the agreement on the offer with this id. The one message of version 2.
    Cancel(Name),
}

/// From the asker's side, whoever writes them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// What the helper would take.
    pub ask: Slot,
    /// What the asker would take in return.
    pub give: Option<Slot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slot {
    pub task: Task,
    #[serde(deserialize_with = "instant")]
    pub when: Timestamp,
    #[serde(deserialize_with = "whole::<_, { Slot::LEAST_MINS }, { Slot::MOST_MINS }>")]
    pub mins: u16,
}

impl Slot {
    pub const LEAST_MINS: u16 = 5;
    pub const MOST_MINS: u16 = 1_440;

    pub fn end(&self) -> Timestamp {
        self.when + TimeDelta::minutes(self.mins.into())
    }

    pub fn overlaps(&self, start: Timestamp, end: Timestamp) -> bool {
        self.when < end && start < self.end()
    }
}

impl Offer {
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        // serde would take a list for a struct, and a `Value` would hide a repeated key.
        let value: Value = serde_json::from_slice(body).map_err(|_| Refusal::BadOffer)?;
        let has_no_list =
            value.as_object().is_some_and(|fields| !fields.values().any(Value::is_array));
        serde_json::from_slice(body).ok().filter(|_| has_no_list).ok_or(Refusal::BadOffer)
    }

    pub fn to_body(&self) -> Vec<u8> {
        serde_json::json!(self).to_string().into_bytes()
    }

    pub fn check_time(&self, now: Timestamp) -> Result<(), Refusal> {
        match () {
            () if self.expires <= now => Err(Refusal::Expired),
            () if (self.sent_at - now).abs() > MOST_SKEW => Err(Refusal::ClockSkew),
            () => Ok(()),
        }
    }
}

/// Here `None` is a key that is absent, which is not the same as `null`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Wire {
    #[serde(deserialize_with = "whole::<_, 1, 2>")]
    v: u16,
    id: Name,
    thread: Name,
    from: Name,
    to: Name,
    #[serde(deserialize_with = "instant")]
    sent_at: Timestamp,
    #[serde(deserialize_with = "instant")]
    expires: Timestamp,
    r#type: String,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    ask: Option<Slot>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    give: Option<Option<Slot>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    r#ref: Option<Name>,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl TryFrom<Wire> for Offer {
    type Error = &'static str;

    fn try_from(wire: Wire) -> Result<Self, Self::Error> {
        let Wire { v, id, thread, from, to, sent_at, expires, r#type, ask, give, r#ref } = wire;
        let message = match (v, &*r#type, ask, give, r#ref) {
            (1, "request", Some(ask), Some(give), None) => Message::Request(Terms { ask, give }),
            (1, "counter", Some(ask), Some(give), None) => Message::Counter(Terms { ask, give }),
            (1, "accept", None, None, Some(offer)) => Message::Accept(offer),
            (1, "decline", None, None, None) => Message::Decline,
            (2, "cancel", None, None, Some(offer)) => Message::Cancel(offer),
            _ => return Err("the fields do not fit the type"),
        };
        Ok(Self { id, thread, from, to, sent_at, expires, message })
    }
}

impl From<Offer> for Wire {
    fn from(Offer { id, thread, from, to, sent_at, expires, message }: Offer) -> Self {
        let r#type = message.type_name().into();
        let (v, terms, r#ref) = match message {
            Message::Request(terms) | Message::Counter(terms) => (1, Some(terms), None),
            Message::Accept(offer) => (1, None, Some(offer)),
            Message::Decline => (1, None, None),
            Message::Cancel(offer) => (2, None, Some(offer)),
        };
        let (ask, give) = terms.map(|Terms { ask, give }| (ask, give)).unzip();
        Self { v, id, thread, from, to, sent_at, expires, r#type, ask, give, r#ref }
    }
}

impl Message {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Request(_) => "request",
            Self::Counter(_) => "counter",
            Self::Accept(_) => "accept",
            Self::Decline => "decline",
            Self::Cancel(_) => "cancel",
        }
    }
}
