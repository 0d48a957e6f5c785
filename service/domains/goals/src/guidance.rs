//! The words that tell a model what to do next. None of them quotes what anyone wrote: they are
//! read as instructions, and a wake's message even arrives as if from the person.

use carryover_kernel::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::rules::{Goal, GoalId, PhaseId, Reason, Turn, WakeId};

pub const START: &str = "ui_goal_phase_start_v055";
pub const STATE: &str = "ui_goal_phase_state_v055";
pub const COMMIT: &str = "ui_goal_phase_commit_v055";
pub const CHECKPOINT: &str = "ui_goal_phase_checkpoint_v055";
pub const YIELD: &str = "ui_goal_phase_yield_v055";
pub const COMPLETE: &str = "ui_goal_phase_complete_v055";
pub const CONSUME: &str = "ui_goal_phase_consume_v055";
pub const FINISH: &str = "ui_goal_phase_finish_v055";
pub const STOP: &str = "ui_goal_phase_stop_v055";

/// Where the caller stands, which the goal alone does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// Has only looked, and may be anyone.
    Looking,
    /// Has just been given the turn.
    Arriving,
    /// Has the turn, and is using it.
    Working,
    /// Has the turn, and has just yielded or completed.
    HandingOver,
    /// Consumed the current turn's wake, and was not the first to.
    Second,
    /// Speaks for a turn that has been overtaken.
    Overtaken,
    /// Is no model, and takes no turn.
    View,
}

impl Caller {
    /// Whether it may not know yet what the goal is.
    pub fn may_be_new(self) -> bool {
        matches!(self, Self::Looking | Self::Arriving | Self::Second)
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Next {
    advice: String,
    /// Left out when there is nothing to call.
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<&'static str>,
    /// The ids for that call. Add your own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Arguments>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Arguments {
    goal_id: GoalId,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<Turn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    phase_id: Option<PhaseId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wake_id: Option<WakeId>,
}

impl Next {
    pub fn of(goal: &Goal, caller: Caller, now: Timestamp) -> Self {
        if goal.is_closed() {
            return Self::only("The goal is over. Tell the person how it ended.");
        }
        if caller == Caller::Overtaken {
            return Self::only("Stand down: do no work on this goal, and end your turn.");
        }
        if goal.open_question().is_some() {
            return Self::only(format!(
                "Give the person the question and the goal's url, and end your turn: their answer \
                 there wakes you. If they answer you directly, record that with {CHECKPOINT} and go on."
            ));
        }
        let has_view = goal.controller.as_ref().is_some_and(|controller| controller.is_live(now));
        match (&goal.work.wake, caller) {
            (Some(wake), Caller::HandingOver) if wake.is_past_fence() => Self::consume(
                goal,
                wake.id,
                "This wake's message went out earlier and may be lost, and no other will come. Consume \
                 the wake yourself to go on.",
            ),
            (Some(_), Caller::HandingOver) if has_view => Self::only(format!(
                "End your turn now, and the goal's view will send the message that begins the next. \
                 If this chat does not show that view, call {CONSUME} yourself. If the whole goal is \
                 achieved, you may call {FINISH} instead."
            )),
            (Some(wake), Caller::HandingOver) => Self::consume(
                goal,
                wake.id,
                "No view is attached, so no message will come. Consume the wake yourself to go on. If \
                 you cannot go on now, tell the person that the goal's url has a prompt that resumes it.",
            ),
            (Some(wake), Caller::Looking | Caller::View) => {
                Self::consume(goal, wake.id, "A wake is waiting. Consume it to begin your turn.")
            }
            (_, Caller::Second) => Self::only(format!(
                "Unless you made the first call with this wake_id, stand down: do no work on this goal, \
                 and end your turn. If you did, carry on; {STATE} names the next call."
            )),
            (None, Caller::Looking) if goal.work.open_phase.is_some() => Self::work(goal).led_by(&format!(
                "If you are taking over from another chat, first call {YIELD} and consume its wake, so \
                 that the other can no longer write."
            )),
            (_, Caller::Arriving) if goal.work.question.is_some() => {
                Self::work(goal).led_by("The owner's answer to the goal's question is in goal.answer.")
            }
            _ => Self::work(goal),
        }
    }

    /// For a result that had no room for all that the turn needs.
    pub fn after_reading_on(self) -> Self {
        self.led_by(&format!(
            "Some texts did not fit here, so first read them with {STATE} and next_cursor."
        ))
    }

    fn led_by(self, first: &str) -> Self {
        Self { advice: format!("{first} {}", self.advice), ..self }
    }

    fn only(advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), tool: None, arguments: None }
    }

    fn consume(goal: &Goal, wake_id: WakeId, advice: &str) -> Self {
        let arguments =
            Arguments { goal_id: goal.id, turn: None, phase_id: None, wake_id: Some(wake_id) };
        Self { advice: advice.into(), tool: Some(CONSUME), arguments: Some(arguments) }
    }

    fn work(goal: &Goal) -> Self {
        let phase_id = goal.work.open_phase.as_ref().map(|open| open.id);
        let (tool, advice) = match phase_id {
            Some(_) => (
                CHECKPOINT,
                format!(
                    "Do the open phase's work, going on from its last_checkpoint, and checkpoint real \
                     progress before recovery_deadline. With the same arguments, call {COMPLETE} once you \
                     have evidence that it is done, or {YIELD} if it needs another turn."
                ),
            ),
            None => (
                COMMIT,
                format!(
                    "Commit to the next piece of work, then do it. If the whole goal is achieved, call \
                     {FINISH} with the evidence instead; if it cannot be, {STOP}."
                ),
            ),
        };
        let arguments =
            Arguments { goal_id: goal.id, turn: Some(goal.turn), phase_id, wake_id: None };
        Self { advice, tool: Some(tool), arguments: Some(arguments) }
    }
}

/// What the view posts in the chat.
pub fn wake_message(goal_id: GoalId, wake_id: WakeId, reason: Reason) -> String {
    let why = match reason {
        Reason::Yielded => "you yielded with a phase still open",
        Reason::PhaseCompleted => "you completed a phase",
        Reason::Recovery => "nothing was heard from you by the deadline, which completes nothing",
        Reason::Answered => "your question has been answered",
        Reason::Requested => "its owner asked for another turn",
    };
    format!(
        "Carry on with the Carryover goal: {why}. First call {CONSUME} with goal_id {goal_id} and \
         wake_id {wake_id}, then follow the next field of its result. This is an automatic message, \
         and it approves nothing."
    )
}

/// What the person pastes into any assistant.
pub fn resuming_prompt(goal_id: GoalId) -> String {
    format!(
        "Carry on with my Carryover goal. Call {STATE} with goal_id {goal_id}, and follow the next \
         field of each result. If this chat can show MCP Apps, also call {START} once with that \
         goal's invocation_key and its exact text, which brings its view here."
    )
}

pub fn opening_prompt() -> String {
    format!(
        "Work on this as a Carryover goal, a phase at a time, beginning with {START}. The goal: \
         [what you want done, and how you will know that it is]"
    )
}
