//! Asks Claude on Amazon Bedrock to pick one of several numbered options. The caller has a pick of
//! its own to fall back on, so a failure is not tried again.

mod converse;
mod credentials;
mod settings;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use carryover_kernel::outgoing::{Failure, Limits, Outgoing, PrivatePeers};
use credentials::Credentials;
use serde_json::Value;
pub use settings::BedrockSettings;
use url::Url;

const LIMITS: Limits = Limits { patience: Duration::from_secs(4), most_bytes: 64 * 1024 };

pub struct Bedrock {
    outgoing: Outgoing,
    url: Url,
    credentials: Credentials,
    limits: Limits,
    /// Until the model is found to answer only when its call is not forced.
    takes_forcing: AtomicBool,
}

/// Why there is no pick. It holds no text, so the log cannot repeat content or a credential.
#[derive(Debug, PartialEq, Eq)]
pub enum Cause {
    NoOptions,
    Unsigned,
    NoAnswer(Failure),
    Status(u16),
    Malformed,
    NotOnTheList,
}

impl Bedrock {
    pub fn new(settings: &BedrockSettings) -> anyhow::Result<Self> {
        // The endpoint is the operator's choice, and a VPC's is private.
        let outgoing = Outgoing::new(PrivatePeers::Allow)?;
        let credentials = settings.credentials()?;
        let url = converse::url(settings.endpoint(&outgoing)?, settings.model()?);
        Ok(Self { outgoing, url, credentials, limits: LIMITS, takes_forcing: true.into() })
    }

    /// An index below `options`. `question` numbers them from 0, in a field called `option`.
    pub async fn pick(
        &self,
        instructions: &str,
        question: &Value,
        options: usize,
    ) -> Result<usize, Cause> {
        let picked =
            tokio::time::timeout(self.limits.patience, self.ask(instructions, question, options));
        let picked = picked.await.unwrap_or(Err(Cause::NoAnswer(Failure::TooSlow)));
        picked.inspect_err(|cause| tracing::warn!(%cause, "Bedrock gave no pick"))
    }

    async fn ask(
        &self,
        instructions: &str,
        question: &Value,
        options: usize,
    ) -> Result<usize, Cause> {
        let last = options.checked_sub(1).ok_or(Cause::NoOptions)?;
        let request = |is_forced| converse::request(instructions, question, last, is_forced);
        if self.takes_forcing.load(Ordering::Relaxed) {
            match self.send(request(true), last).await {
                Err(Cause::Status(400)) => {}
                outcome => return outcome,
            }
        }
        let outcome = self.send(request(false), last).await;
        if outcome != Err(Cause::Status(400)) {
            self.takes_forcing.store(false, Ordering::Relaxed);
        }
        outcome
    }

    async fn send(&self, body: Vec<u8>, last: usize) -> Result<usize, Cause> {
        // AWS holds a signature against the real time, wherever a demo has put the kernel's clock.
        let headers = self.credentials.headers(&self.url, &body, SystemTime::now());
        let headers = headers.ok_or(Cause::Unsigned)?;
        let headers: Vec<_> = headers.iter().map(|(name, value)| (*name, value.as_str())).collect();

        let answer = self.outgoing.post(&self.url, &headers, body, self.limits).await;
        let answer = answer.map_err(Cause::NoAnswer)?;
        match answer.status {
            200 => converse::pick(&answer.body, last),
            status => Err(Cause::Status(status)),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoOptions => formatter.write_str("there were no options"),
            Self::Unsigned => formatter.write_str("the request could not be signed"),
            Self::NoAnswer(failure) => failure.fmt(formatter),
            Self::Status(status) => write!(formatter, "HTTP {status}: {}", meaning(*status)),
            Self::Malformed => formatter.write_str("the answer held no call of the tool"),
            Self::NotOnTheList => formatter.write_str("the pick was not on the list"),
        }
    }
}

/// Stands in for Bedrock's own message, which can quote the request and its session token.
fn meaning(status: u16) -> &'static str {
    match status {
        400 => "CARRYOVER_CHOOSER_MODEL may be unknown here, or may not take tools",
        401 | 403 => "the credentials are wrong, have expired or may not use this model",
        404 => "the model or the endpoint was not found",
        429 => "throttled",
        _ => "the service failed",
    }
}
