//! The one error type: why a request was not carried out, and what to do about it.

use chrono::TimeDelta;
use serde::Serialize;
use serde_json::Value;

use crate::Fields;
use crate::history::Event;
use crate::text::counted;

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// The broad reason, which each interface turns into its own kind of status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Invalid,
    Unauthenticated,
    Forbidden,
    NotFound,
    WrongMethod,
    Conflict,
    TooLarge,
    RateLimited,
    Unavailable,
    Internal,
}

/// What is wrong with one field. `problem` completes a sentence that begins with its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub field: String,
    pub problem: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub kind: Kind,
    pub code: &'static str,
    /// Words for anyone: no tool names, ids or revisions.
    pub message: String,
    /// What a program or a model should do next. Pages leave it out.
    advice: Option<&'static str>,
    pub problems: Vec<Problem>,
    details: Vec<(&'static str, Value)>,
    pub(crate) note: Option<Box<Event>>,
}

impl Refusal {
    pub fn new(kind: Kind, code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            kind,
            code,
            message,
            advice: None,
            problems: Vec::new(),
            details: Vec::new(),
            note: None,
        }
    }

    /// A rule said no, given the state that the record is in.
    pub fn conflict(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Kind::Conflict, code, message)
    }

    pub fn limit_reached(limit: usize, message: impl Into<String>) -> Self {
        Self::conflict("limit_reached", message).with("limit", limit)
    }

    pub fn too_large(noun: &str, limit: usize) -> Self {
        let size = match limit / 1024 {
            kilobytes if kilobytes.is_multiple_of(1024) => format!("{} MB", kilobytes / 1024),
            kilobytes => format!("{kilobytes} KB"),
        };
        let message =
            format!("The {noun} is over {size}, so nothing was saved. Send it in smaller pieces.");
        Self::new(Kind::TooLarge, "too_large", message).with("limit", limit)
    }

    pub fn rate_limited(tries: &str, wait: TimeDelta) -> Self {
        let seconds = usize::try_from(wait.num_milliseconds()).unwrap_or_default().div_ceil(1000);
        let wait = match seconds {
            ..=90 => counted(seconds, "second"),
            _ => counted(seconds.div_ceil(60), "minute"),
        };
        let message = format!("There have been too many {tries}. Try again in {wait}.");
        Self::new(Kind::RateLimited, "rate_limited", message).with("retry_after", seconds)
    }

    /// Input that is wrong as a whole.
    pub fn unreadable(message: impl Into<String>) -> Self {
        Self::new(Kind::Invalid, "invalid_input", message)
    }

    pub fn invalid(field: &str, problem: impl Into<String>) -> Self {
        Self::invalid_fields(vec![Problem { field: field.into(), problem: problem.into() }])
    }

    pub fn invalid_fields(problems: Vec<Problem>) -> Self {
        let sentences: Vec<_> =
            problems.iter().map(|each| format!("`{}` {}.", each.field, each.problem)).collect();
        Self { problems, ..Self::unreadable(sentences.join(" ")) }
    }

    /// Says the same of another workspace's id as of one that never existed.
    pub fn not_found(noun: &str) -> Self {
        Self::missing(format!("There is no such {noun} in this workspace."))
    }

    /// The same refusal, in its own words.
    pub fn missing(message: impl Into<String>) -> Self {
        Self::new(Kind::NotFound, "not_found", message)
    }

    pub fn unauthenticated(message: impl Into<String>) -> Self {
        Self::new(Kind::Unauthenticated, "unauthenticated", message)
    }

    pub fn unknown_credential() -> Self {
        Self::unauthenticated(
            "That token or cookie is not known here; it may have expired or been revoked.",
        )
        .advising(
            "Ask the workspace's owner for a new token from the Connect page, or \
                 send no credential to start an empty workspace.",
        )
    }

    pub fn owner_only() -> Self {
        let message = "Only the workspace's owner can do this, from their own browser.";
        Self::new(Kind::Forbidden, "owner_only", message)
    }

    pub fn unavailable() -> Self {
        let message = "The database is not answering just now. It is safe to try again.";
        Self::new(Kind::Unavailable, "unavailable", message).advising("Use the same request_id.")
    }

    /// A fault of ours. The cause goes to the log, never to the caller.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(Kind::Internal, "internal", "Something went wrong on our side. Please try again.")
    }

    #[must_use]
    pub fn advising(mut self, advice: &'static str) -> Self {
        self.advice = Some(advice);
        self
    }

    #[must_use]
    pub fn with(mut self, name: &'static str, detail: impl Serialize) -> Self {
        self.details.push((name, serde_json::json!(detail)));
        self
    }

    /// Names the field to put right, for a refusal that has a code of its own.
    #[must_use]
    pub fn at(mut self, field: &str, problem: impl Into<String>) -> Self {
        self.problems.push(Problem { field: field.into(), problem: problem.into() });
        self
    }

    /// Has the history note the refusal, though nothing else is stored.
    #[must_use]
    pub fn noting(self, event: Event) -> Self {
        Self { note: Some(Box::new(event)), ..self }
    }

    /// The seconds to wait, if waiting will help.
    pub fn retry_after(&self) -> Option<u64> {
        let stated = self.details.iter().find(|(name, _)| *name == "retry_after");
        stated
            .and_then(|(_, seconds)| seconds.as_u64())
            .or((self.kind == Kind::Unavailable).then_some(1))
    }

    /// The refusal as programs see it, over HTTP and MCP alike.
    pub fn to_json(&self) -> Fields {
        let message = match self.advice {
            Some(advice) => format!("{} {advice}", self.message),
            None => self.message.clone(),
        };
        let mut json = Fields::new();
        json.insert("code".into(), self.code.into());
        json.insert("message".into(), message.into());
        if let Some(first) = self.problems.first() {
            json.insert("field".into(), first.field.as_str().into());
            json.insert("problems".into(), serde_json::json!(self.problems));
        }
        json.extend(self.details.iter().map(|(name, value)| ((*name).into(), value.clone())));
        json
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Refusal {}
