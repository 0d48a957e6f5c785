//! An assistant in a terminal, whose hook asks at each stop whether to carry on. Its tool calls do
//! not say which terminal made them, so the hook gives it an id to arrive with.

use carryover_kernel::{Digest, Refusal, Result, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attention, Change, Driver, Goal, Reason, WakeId, WakeState};

const DIGITS_IN_AN_ID: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Client {
    ClaudeCode,
    Codex,
    Gemini,
}

/// Names a group of goals, such as one project's. It is safe in an address, a shell and a prompt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(description = "")]
pub struct Label(String);

/// One conversation of one client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TerminalId(String);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Terminals {
    pub holder: Option<TerminalId>,
    /// The one that it was last taken from, which must not take it back in mid-turn.
    pub former: Option<TerminalId>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum AtStop {
    CarryOn(WakeId, Reason),
    AwaitsAnswer,
    Stalled,
    /// It was told to carry on, and nothing has come of that yet.
    AlreadyTold,
}

impl Client {
    pub const ALL: [Self; 3] = [Self::ClaudeCode, Self::Codex, Self::Gemini];

    pub fn slug(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
        }
    }

    pub fn with_slug(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|client| client.slug() == slug)
    }
}

impl Label {
    pub fn new(text: &str) -> Result<Self> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
        if (1..=60).contains(&text.len()) && text.chars().all(is_plain) {
            return Ok(Self(text.to_ascii_lowercase()));
        }
        Err(Refusal::invalid(
            "label",
            "must be one word of up to 60 letters (a to z), digits, hyphens, underscores and dots",
        ))
    }
}

impl TryFrom<String> for Label {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::new(&text).map_err(|refusal| refusal.message)
    }
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl TerminalId {
    /// `session` is whatever the client sent, so only its digest goes into a prompt.
    pub fn of(client: Client, session: &str) -> Self {
        Self(format!("{}-{:.DIGITS_IN_AN_ID$}", client.slug(), Digest::of(session).to_string()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let id = Self(text.into());
        if id.client().is_some() {
            return Ok(id);
        }
        Err(Refusal::invalid(
            "terminal",
            "must be exactly as a Carryover hook gave it; if none did, leave it out",
        ))
    }

    pub fn client_name(&self) -> &'static str {
        self.client().map_or("a terminal", Client::name)
    }

    fn client(&self) -> Option<Client> {
        let (slug, digits) = self.0.rsplit_once('-')?;
        let is_digest =
            digits.len() == DIGITS_IN_AN_ID && digits.chars().all(|c| c.is_ascii_hexdigit());
        Client::with_slug(slug).filter(|_| is_digest)
    }
}

impl std::fmt::Display for TerminalId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Terminals {
    pub fn hand_to(&mut self, terminal: Option<TerminalId>) {
        if let Some(old) = std::mem::replace(&mut self.holder, terminal) {
            self.former = Some(old);
        }
    }
}

impl Goal {
    pub fn is_held_by(&self, terminal: &TerminalId) -> bool {
        self.terminals.holder.as_ref() == Some(terminal)
    }

    /// `None` if the goal is not this terminal's to carry on. With `is_named`, the hook was set up
    /// for this very goal, and not for a label.
    pub fn at_stop(
        &mut self,
        terminal: &TerminalId,
        is_named: bool,
        wake_id: WakeId,
        now: Timestamp,
    ) -> Option<(AtStop, Change)> {
        if self.is_closed()
            || !(self.is_held_by(terminal) || self.is_free_for(terminal, is_named, now))
        {
            return None;
        }
        let is_unheeded = self.work.idle_recoveries > 0
            && self.work.wake.as_ref().is_some_and(|wake| wake.is_past_fence());
        let reason_to_rest = match self.attention() {
            Some(Attention::Question) => Some(AtStop::AwaitsAnswer),
            Some(Attention::NoProgress) => Some(AtStop::Stalled),
            _ => (is_unheeded && self.is_held_by(terminal)).then_some(AtStop::AlreadyTold),
        };
        if let Some(reason) = reason_to_rest {
            return Some((reason, Change::unrecorded("The terminal may rest")));
        }
        if let Some(stalled) = self.wake_after_turn(wake_id, now) {
            return Some((AtStop::Stalled, stalled));
        }
        if !self.is_held_by(terminal) {
            self.terminals.hand_to(Some(terminal.clone()));
        }
        // Until there is progress, this marks the message as unheeded.
        self.work.idle_recoveries = self.work.idle_recoveries.max(1);
        // The answer to the hook is the message, so this is the fence and the delivery in one.
        let wake = self.work.wake.as_mut()?;
        (wake.state, wake.held_by) = (WakeState::Delivered, None);
        let said =
            format!("{} came to a stop, and its hook told it to carry on", terminal.client_name());
        Some((AtStop::CarryOn(wake.id, wake.reason), Change::recorded(said)))
    }

    fn is_free_for(&self, terminal: &TerminalId, is_named: bool, now: Timestamp) -> bool {
        let wake = self.work.wake.as_ref();
        let is_abandoned = self.attention() == Some(Attention::WakeUnconsumed)
            || wake.is_some_and(|wake| wake.reason == Reason::Recovery && !wake.is_past_fence());
        match self.driver(now) {
            Some(Driver::View | Driver::Runner) => false,
            _ if is_named && is_abandoned => true,
            Some(Driver::Terminal) => false,
            None if let Some(wake) = wake => !wake.is_past_fence(),
            None if self.terminals.former.as_ref() == Some(terminal) => false,
            // Whoever took it over named no terminal, and may well be a chat.
            None => is_named || self.work.resumed.is_none(),
        }
    }
}
