//! One message, and its exact form on the wire.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::values::{Instant, present, whole};
use crate::{
    FollowUp, Handover, Name, Note, Refusal, Report, Runs, Stage, Terms, Timestamp, Version,
};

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
    /// Of the agreement on the offer with this id.
    Cancel(Name),
    /// To the agreement on the offer with this id.
    FollowUp(Name, FollowUp),
}

impl Offer {
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        // serde would take a list for a struct and an object for a word, and a `Value` would hide a repeated key.
        let is_in_shape = |(key, value): (&String, &Value)| match key.as_str() {
            "runs" => true,
            "stage" => value.is_string(),
            _ => !value.is_array(),
        };
        let value: Value = serde_json::from_slice(body).map_err(|_| Refusal::BadOffer)?;
        let is_sound = value.as_object().is_some_and(|fields| fields.iter().all(is_in_shape));
        serde_json::from_slice(body).ok().filter(|_| is_sound).ok_or(Refusal::BadOffer)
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

impl Message {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Request(_) => "request",
            Self::Counter(_) => "counter",
            Self::Accept(_) => "accept",
            Self::Decline => "decline",
            Self::Cancel(_) => "cancel",
            Self::FollowUp(_, FollowUp::Handover { .. }) => "handover",
            Self::FollowUp(_, FollowUp::Drop(_)) => "drop",
            Self::FollowUp(_, FollowUp::Report { report: Report::Progress(_), .. }) => "progress",
            Self::FollowUp(_, FollowUp::Report { report: Report::Note(_), .. }) => "note",
        }
    }

    /// The first that can say it, which is the one that it is sent as.
    pub fn version(&self) -> Version {
        match self {
            Self::Request(terms) | Self::Counter(terms) if terms.is_standing() => Version::Cover,
            Self::FollowUp(..) => Version::Cover,
            Self::Cancel(_) => Version::Cancelling,
            _ => Version::First,
        }
    }
}

/// Here `None` is a key that is absent, which is not the same as `null`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Wire {
    #[serde(deserialize_with = "whole::<_, 1, 3>")]
    v: u16,
    id: Name,
    thread: Name,
    from: Name,
    to: Name,
    sent_at: Instant,
    expires: Instant,
    r#type: String,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    ask: Option<Runs>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    give: Option<Option<Runs>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    r#ref: Option<Name>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    card: Option<Option<Handover>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    changed: Option<bool>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    runs: Option<Vec<Instant>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    run: Option<Instant>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    at: Option<Instant>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    stage: Option<Stage>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    text: Option<Note>,
}

impl Wire {
    /// Takes the keys that its type has, and leaves any others.
    fn take_message(&mut self) -> Option<Message> {
        let follow_up = match self.r#type.as_str() {
            "request" => return self.take_terms().map(Message::Request),
            "counter" => return self.take_terms().map(Message::Counter),
            "accept" => return self.r#ref.take().map(Message::Accept),
            "decline" => return Some(Message::Decline),
            "cancel" => return self.r#ref.take().map(Message::Cancel),
            "handover" => {
                FollowUp::Handover { card: self.card.take()?, changed: self.changed.take()? }
            }
            "drop" => {
                let runs = self.runs.take().filter(|runs| !runs.is_empty())?;
                FollowUp::Drop(runs.iter().map(|start| start.0).collect())
            }
            "progress" => {
                self.stage.take().and_then(|it| self.take_report(Report::Progress(it)))?
            }
            "note" => self.text.take().and_then(|it| self.take_report(Report::Note(it)))?,
            _ => return None,
        };
        Some(Message::FollowUp(self.r#ref.take()?, follow_up))
    }

    fn take_terms(&mut self) -> Option<Terms> {
        Some(Terms { ask: self.ask.take()?, give: self.give.take()? })
    }

    fn take_report(&mut self, report: Report) -> Option<FollowUp> {
        Some(FollowUp::Report { run: self.run.take()?.0, at: self.at.take()?.0, report })
    }

    fn put_follow_up(&mut self, follow_up: FollowUp) {
        match follow_up {
            FollowUp::Handover { card, changed } => {
                (self.card, self.changed) = (Some(card), Some(changed));
            }
            FollowUp::Drop(runs) => self.runs = Some(runs.into_iter().map(Instant).collect()),
            FollowUp::Report { run, at, report } => {
                (self.run, self.at) = (Some(Instant(run)), Some(Instant(at)));
                match report {
                    Report::Progress(stage) => self.stage = Some(stage),
                    Report::Note(text) => self.text = Some(text),
                }
            }
        }
    }
}

impl TryFrom<Wire> for Offer {
    type Error = &'static str;

    fn try_from(mut wire: Wire) -> Result<Self, Self::Error> {
        match (wire.take_message(), wire) {
            (
                Some(message),
                Wire {
                    v,
                    id,
                    thread,
                    from,
                    to,
                    sent_at: Instant(sent_at),
                    expires: Instant(expires),
                    r#type: _,
                    ask: None,
                    give: None,
                    r#ref: None,
                    card: None,
                    changed: None,
                    runs: None,
                    run: None,
                    at: None,
                    stage: None,
                    text: None,
                },
            ) if v == message.version() as u16 => {
                Ok(Self { id, thread, from, to, sent_at, expires, message })
            }
            _ => Err("the fields do not fit the type"),
        }
    }
}

impl From<Offer> for Wire {
    fn from(Offer { id, thread, from, to, sent_at, expires, message }: Offer) -> Self {
        let mut wire = Self {
            v: message.version() as u16,
            id,
            thread,
            from,
            to,
            sent_at: Instant(sent_at),
            expires: Instant(expires),
            r#type: message.type_name().into(),
            ask: None,
            give: None,
            r#ref: None,
            card: None,
            changed: None,
            runs: None,
            run: None,
            at: None,
            stage: None,
            text: None,
        };
        match message {
            Message::Request(Terms { ask, give }) | Message::Counter(Terms { ask, give }) => {
                (wire.ask, wire.give) = (Some(ask), Some(give));
            }
            Message::Accept(offer) | Message::Cancel(offer) => wire.r#ref = Some(offer),
            Message::Decline => {}
            Message::FollowUp(offer, follow_up) => {
                wire.r#ref = Some(offer);
                wire.put_follow_up(follow_up);
            }
        }
        wire
    }
}
