//! A goal, and how it starts and ends.

use carryover_kernel::text::{counted, excerpt, listed, named};
use carryover_kernel::{Digest, Id, Refusal, Result, Timestamp};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Brief, Change, Check, Controller, Label, MOST_GOALS, OpenPhase, Terminals, Turn, Wake, Words,
};

pub type GoalId = Id<Goal>;

#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub id: GoalId,
    pub invocation_key: String,
    pub text: String,
    pub label: Option<Label>,
    pub recovery_seconds: i32,
    pub sample: bool,
    pub turn: Turn,
    pub work: Work,
    pub brief: Brief,
    pub controller: Option<Controller>,
    pub terminals: Terminals,
    pub touched_at: Timestamp,
}

/// Stored as JSON, so its names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub standing: Standing,
    pub open_phase: Option<OpenPhase>,
    pub phases_begun: i32,
    pub phases_completed: i32,
    /// The one active wake. A cancelled one is forgotten, and a consumed one has begun a turn.
    pub wake: Option<Wake>,
    /// How often it has been told to carry on since the last progress, by the watchdog, a hook or a runner.
    pub idle_recoveries: u8,
    /// The latest. Once answered it stays, in case the turn that is woken for it vanishes.
    pub question: Option<Question>,
    /// Set while a yield is the model's last word, so that a repeat of it can be told.
    pub last_yield: Option<Digest>,
    /// The latest question that a model went on from without an answer here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unanswered: Option<String>,
    /// The latest turn that took the goal over, and was not woken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resumed: Option<Turn>,
    /// Evidence that waits for a runner's check: for the open phase, or with none, for the goal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<String>,
    /// The one that sent the work back, or the one that the finished goal passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Active { deadline: Timestamp },
    NeedsAttention(Attention),
    Finished { evidence: String },
    Stopped { reason: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    NeedsAttention,
    Finished,
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Attention {
    Question,
    WakeUnconsumed,
    NoProgress,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub turn: Turn,
    pub text: String,
    pub answer: Option<String>,
    /// Answered, and no result has carried that to a model yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unread: bool,
}

impl Question {
    pub fn digest(&self) -> Digest {
        Digest::of(format!("{}\n{}", self.turn.0, self.text))
    }
}

impl Goal {
    pub fn start(
        id: GoalId,
        invocation_key: String,
        text: Words,
        recovery_seconds: i32,
        goals_so_far: usize,
        now: Timestamp,
    ) -> Result<(Self, Change)> {
        if goals_so_far >= MOST_GOALS {
            let message = "A workspace holds at most 1,000 goals. Its owner can delete old ones.";
            return Err(Refusal::limit_reached(MOST_GOALS, message));
        }
        let work = Work {
            standing: Standing::Active {
                deadline: now + TimeDelta::seconds(recovery_seconds.into()),
            },
            open_phase: None,
            phases_begun: 0,
            phases_completed: 0,
            wake: None,
            idle_recoveries: 0,
            question: None,
            last_yield: None,
            unanswered: None,
            resumed: None,
            claim: None,
            check: None,
        };
        let goal = Self {
            id,
            invocation_key,
            text: text.into(),
            label: None,
            recovery_seconds,
            sample: false,
            turn: Turn(1),
            work,
            brief: Brief::default(),
            controller: None,
            terminals: Terminals::default(),
            touched_at: now,
        };
        Ok((goal, Change::recorded("Started the goal")))
    }

    /// A second start under this goal's key.
    pub fn start_again(&self, text: &str) -> Result<Change> {
        if text == self.text || self.brief.started_as == Some(Digest::of(text)) {
            return Ok(Change::unrecorded("That key had already started this goal"));
        }
        let message =
            "That invocation key belongs to a goal with other text, so nothing was started.";
        Err(Refusal::conflict("invocation_key_reused", message).advising(
            "For a new goal, use a new key. To reopen the old one, send its text exactly as \
             ui_goal_phase_state_v055 gives it.",
        ))
    }

    pub fn status(&self) -> Status {
        match self.work.standing {
            Standing::Active { .. } => Status::Active,
            Standing::NeedsAttention(_) => Status::NeedsAttention,
            Standing::Finished { .. } => Status::Finished,
            Standing::Stopped { .. } => Status::Stopped,
        }
    }

    /// Whether any assistant has had a turn.
    pub fn has_begun(&self) -> bool {
        self.turn > Turn(0)
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.status(), Status::Finished | Status::Stopped)
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        match self.work.standing {
            Standing::Active { deadline } => Some(deadline),
            _ => None,
        }
    }

    pub fn attention(&self) -> Option<Attention> {
        match self.work.standing {
            Standing::NeedsAttention(attention) => Some(attention),
            _ => None,
        }
    }

    pub fn waits_for_owner(&self) -> bool {
        matches!(self.attention(), Some(Attention::Question | Attention::NoProgress))
    }

    pub fn open_question(&self) -> Option<&Question> {
        self.work.question.as_ref().filter(|_| self.attention() == Some(Attention::Question))
    }

    pub fn title(&self) -> String {
        excerpt(&self.text, 80)
    }

    /// A clause that says how things stand.
    pub fn spoken(&self) -> String {
        let done = counted(self.work.phases_completed, "phase");
        let standing = match self.work.standing {
            Standing::Active { .. } if !self.has_begun() => "waits for an assistant".into(),
            Standing::Active { .. } => format!("is under way, with {done} completed"),
            Standing::NeedsAttention(Attention::Question) => "waits for an answer".into(),
            Standing::NeedsAttention(_) => "has stalled and needs attention".into(),
            Standing::Finished { .. } => match self.left_open() {
                Some(open) => format!("is finished, with {done} completed and {open} left open"),
                None => format!("is finished, with {done} completed"),
            },
            Standing::Stopped { .. } => "was stopped unfinished".into(),
        };
        format!("{} {standing}", named(&self.text, self.sample))
    }

    /// In words, what a finish would leave open, or did.
    pub fn left_open(&self) -> Option<String> {
        let items = self.brief.plan.remaining().count();
        let items = (items > 0).then(|| counted(items, "planned item"));
        let question = self.work.unanswered.as_ref().map(|_| "a question".into());
        Some(listed(items.into_iter().chain(question))).filter(|words| !words.is_empty())
    }

    pub(super) fn check_open(&self) -> Result<()> {
        let how = match self.status() {
            Status::Finished => "is finished",
            Status::Stopped => "was stopped",
            Status::Active | Status::NeedsAttention => return Ok(()),
        };
        Err(Refusal::conflict("goal_closed", format!("This goal {how}, so nothing was saved."))
            .advising("Do no more work on it, and tell the person.")
            .with("goal_status", self.status()))
    }

    /// Makes it active, with a whole new wait before the watchdog looks.
    pub(super) fn move_deadline(&mut self, now: Timestamp) {
        let deadline = now + TimeDelta::seconds(self.recovery_seconds.into());
        self.work.standing = Standing::Active { deadline };
    }

    /// Revives it. A question that is still open has been overtaken.
    pub(super) fn carry_on(&mut self, now: Timestamp) {
        self.pass_over_question();
        self.move_deadline(now);
    }

    pub(super) fn close(&mut self, standing: Standing) {
        self.pass_over_question();
        (self.work.wake, self.work.claim) = (None, None);
        self.work.standing = standing;
    }

    fn pass_over_question(&mut self) {
        if let Some(question) = self.work.question.take_if(|question| question.answer.is_none()) {
            self.work.unanswered = Some(question.text);
        }
    }

    /// Whoever stops it, no success is claimed: an open phase is abandoned.
    pub(super) fn halt(&mut self, reason: &str) -> Change {
        self.close(Standing::Stopped { reason: reason.into() });
        let ended_phase =
            self.work.open_phase.take().map(|phase| phase.abandoned("The goal was stopped."));
        Change { ended_phase, ..Change::recorded("Stopped the goal").quoting(reason) }
    }
}
