//! The words that tell a model what to do next. No advice quotes what anyone wrote: it is read as
//! an instruction, and a wake's message even arrives as if from the person.

use carryover_kernel::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::rules::{Driver, Goal, GoalId, PhaseId, Reason, Turn, Wake, WakeId};

pub const START: &str = "ui_goal_phase_start_v055";
pub const STATE: &str = "ui_goal_phase_state_v055";
pub const COMMIT: &str = "ui_goal_phase_commit_v055";
pub const CHECKPOINT: &str = "ui_goal_phase_checkpoint_v055";
pub const YIELD: &str = "ui_goal_phase_yield_v055";
pub const COMPLETE: &str = "ui_goal_phase_complete_v055";
pub const CONSUME: &str = "ui_goal_phase_consume_v055";
pub const FINISH: &str = "ui_goal_phase_finish_v055";
pub const STOP: &str = "ui_goal_phase_stop_v055";
pub const RESUME: &str = "resume_goal";
pub const NOTE: &str = "note_goal";
pub const PLAN: &str = "plan_goal";

/// Where the caller stands, which the goal alone does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// Has only looked, and may be anyone.
    Looking,
    /// Reads a later page, most likely because its own turn's result had no room for it.
    ReadingOn,
    /// Has just been given the turn.
    Arriving,
    /// Has the turn, and is using it.
    Working,
    /// Has the turn, and has just changed the notes or the plan.
    Revising,
    /// Has the turn, and has just yielded or completed.
    HandingOver,
    /// Consumed the current turn's wake, and was not the first to.
    Second,
    /// Speaks for a turn that has been overtaken.
    Overtaken,
    /// Is a view or a runner, and takes no turn.
    Controller,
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
    /// Of the plan's next item that is ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
}

impl Arguments {
    fn of(goal: &Goal) -> Self {
        Self { goal_id: goal.id, turn: None, phase_id: None, wake_id: None, title: None }
    }
}

impl Next {
    pub fn of(goal: &Goal, caller: Caller, now: Timestamp) -> Self {
        if goal.is_closed() {
            return Self::only("The goal is over. Tell the person how it ended.");
        }
        if caller == Caller::Overtaken {
            return Self::only("Stand down: do no work on this goal, and end your turn.");
        }
        let next = match (&goal.work.wake, caller) {
            _ if goal.open_question().is_some() => Self::only(format!(
                "Give the person the question and the goal's url, and end your turn: their answer \
                 there wakes you. If they answer you directly, pin question and answer with {NOTE}, and go on."
            )),
            (_, Caller::Second) => {
                return Self::only(format!(
                    "Unless you made the first call with this wake_id, stand down: do no work on this \
                     goal, and end your turn. If you did, carry on; {STATE} gives all that you need."
                ));
            }
            (Some(_), Caller::ReadingOn) | (_, Caller::Looking | Caller::Controller) => {
                return Self::arrive(goal, now);
            }
            _ if goal.awaited_check().is_some() && goal.driver(now).is_none() => {
                Self::only(format!(
                    "End your turn now. Your claim waits for a runner that has gone quiet, so tell the person: \
                 they can start it again, or have you go on unchecked with {RESUME}."
                ))
            }
            _ if goal.awaited_check().is_some() => Self::only(
                "End your turn now, and change no more files. A check will be run on your claim, and \
                 a new turn begins after it.",
            ),
            (Some(wake), Caller::HandingOver) => Self::hand_over(goal, wake, now),
            (Some(wake), Caller::Revising)
                if matches!(wake.reason, Reason::Yielded | Reason::PhaseCompleted) =>
            {
                Self::hand_over(goal, wake, now)
            }
            _ => Self::work(goal),
        };
        news(goal, caller).into_iter().rev().fold(next, Self::led_by)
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

    fn call(tool: &'static str, arguments: Arguments, advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), tool: Some(tool), arguments: Some(arguments) }
    }

    fn consume(goal: &Goal, wake: &Wake, advice: &str) -> Self {
        Self::call(CONSUME, Arguments { wake_id: Some(wake.id), ..Arguments::of(goal) }, advice)
    }

    /// For someone who may or may not have the turn.
    fn arrive(goal: &Goal, now: Timestamp) -> Self {
        let is_elsewhere = matches!(goal.driver(now), Some(Driver::Terminal | Driver::Runner));
        match &goal.work.wake {
            Some(wake) if !is_elsewhere => {
                Self::consume(goal, wake, "A wake is waiting. Consume it to begin your turn.")
            }
            None if goal.turn == Turn(1) && goal.work.phases_begun == 0 => Self::work(goal),
            _ => Self::call(
                RESUME,
                Arguments {
                    turn: Some(goal.turn),
                    phase_id: goal.work.open_phase.as_ref().map(|open| open.id),
                    ..Arguments::of(goal)
                },
                format!(
                    "If you are taking over, or have lost track, call {RESUME}, adding any terminal that a \
                     hook gave you: after it no other chat can write. If this turn is yours already, simply \
                     go on with it."
                ),
            ),
        }
    }

    /// After a yield or a completion.
    fn hand_over(goal: &Goal, wake: &Wake, now: Timestamp) -> Self {
        let is_between_phases = goal.work.open_phase.is_none();
        // Programs that know only the tools with a version in their names expect a consume here.
        let goes_straight_on = goal.work.resumed.is_some() || goal.brief.plan.progress().is_some();
        let or_finish = if is_between_phases {
            format!(" If the whole goal is achieved, call {FINISH} instead.")
        } else {
            String::new()
        };
        match goal.driver(now) {
            _ if is_between_phases && goal.brief.plan.is_done() => Self::work(goal),
            Some(Driver::Runner) => {
                Self::only(format!("End your turn now, and a new one will be started.{or_finish}"))
            }
            Some(Driver::Terminal) if is_between_phases => Self::work(goal),
            Some(Driver::Terminal) => {
                Self::only("End your turn now, and this terminal's hook will begin the next.")
            }
            _ if wake.is_past_fence() => Self::consume(
                goal,
                wake,
                &format!(
                    "This wake's message went out earlier and may be lost, and no other will come. Consume \
                 the wake yourself to go on.{or_finish}"
                ),
            ),
            Some(Driver::View) => Self::only(format!(
                "End your turn now, and the goal's view will send the message that begins the next. \
                 If this chat does not show that view, call {CONSUME} yourself.{or_finish}"
            )),
            None if is_between_phases && goes_straight_on => Self::work(goal),
            None => Self::consume(
                goal,
                wake,
                &format!(
                    "No view is attached, so no message will come. Consume the wake yourself to go on.{or_finish} \
                 If you cannot go on now, tell the person that the goal's url has a prompt that resumes it."
                ),
            ),
        }
    }

    /// For the turn's own holder.
    fn work(goal: &Goal) -> Self {
        let arguments = Arguments { turn: Some(goal.turn), ..Arguments::of(goal) };
        let plan = &goal.brief.plan;
        match (&goal.work.open_phase, plan.next_ready()) {
            (Some(open), _) => Self::call(
                CHECKPOINT,
                Arguments { phase_id: Some(open.id), ..arguments },
                format!(
                    "Do the open phase's work, going on from any last_checkpoint, and checkpoint real \
                 progress before recovery_deadline. With the same arguments, call {COMPLETE} once you \
                 have evidence that it is done, or {YIELD} if it needs another turn. Pin what every \
                 later turn must know with {NOTE}."
                ),
            ),
            (None, Some(item)) => Self::call(
                COMMIT,
                Arguments { title: Some(item.title.clone()), ..arguments },
                format!(
                    "Commit to the plan's next item, with its title exactly as given, then do it. If the \
                 plan is wrong, change it with {PLAN}."
                ),
            ),
            (None, None) if plan.is_done() && goal.failed_check().is_none() => Self::call(
                FINISH,
                arguments,
                format!(
                    "Finish the goal with the evidence: all of its plan is done. If more is needed after \
                 all, add that with {PLAN}."
                ),
            ),
            (None, None) => Self::call(
                COMMIT,
                arguments,
                format!(
                    "Commit to the next piece of work, then do it; if you can see several, list them first \
                 with {PLAN}. If the whole goal is achieved, call {FINISH} with the evidence instead; if \
                 it cannot be, {STOP}."
                ),
            ),
        }
    }
}

/// What the turn's holder must not overlook in its result.
fn news(goal: &Goal, caller: Caller) -> Vec<&'static str> {
    let is_arriving = caller == Caller::Arriving;
    let answered = goal.work.question.as_ref().filter(|asked| asked.answer.is_some());
    let is_sent_back = goal.failed_check().is_some()
        && goal.work.claim.is_none()
        && goal.open_question().is_none();
    let is_steered = !goal.brief.instructions.is_empty();
    let all = [
        (
            !is_arriving && goal.is_edited_in_this_turn(),
            "The owner has edited the goal during this turn: go by the text, notes, plan and instructions in this result.",
        ),
        (is_steered, "Follow the owner's instructions in this result."),
        (
            is_steered && goal.brief.plan.remaining().next().is_some(),
            "They outrank the plan, so where they differ, change the plan first.",
        ),
        (is_arriving && !goal.brief.notes.is_empty(), "Keep to the pinned notes."),
        (
            answered.is_some_and(|asked| is_arriving || asked.turn == goal.turn),
            "The owner's answer to the goal's question is in goal.answer.",
        ),
        (is_sent_back, "The last claim failed its check: put right what goal.check shows."),
    ];
    all.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect()
}

/// What a view, a hook or a runner says to begin a turn.
pub fn wake_message(goal_id: GoalId, wake_id: WakeId, reason: Reason) -> String {
    let why = match reason {
        Reason::Yielded => "you yielded with a phase still open",
        Reason::PhaseCompleted => "you completed a phase",
        Reason::Recovery => {
            "nothing was heard of how the last turn ended, and silence completes nothing"
        }
        Reason::Answered => "your question has been answered",
        Reason::Requested => "its owner asked for another turn",
        Reason::CheckFailed => "the work failed its check",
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
        "Carry on with my Carryover goal. Call {RESUME} with goal_id {goal_id}, and follow the next \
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
