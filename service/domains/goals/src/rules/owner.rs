//! What the person does on the page. They may replace a wake that is past the fence.

use carryover_kernel::{Digest, Refusal, Result, Timestamp};

use super::{ANSWERED, Change, Goal, Reason, Terminals, Turn, WakeId, Words};

impl Goal {
    /// For a goal that the owner has just started: no turn has begun, and a wake waits for the first.
    pub fn await_first_turn(&mut self, wake_id: WakeId, now: Timestamp) {
        self.turn = Turn(0);
        self.raise_wake(wake_id, Reason::Requested, now);
    }

    /// `seen` is the turn on their page. A later one has just arrived, and is not to be cut short.
    pub fn wake_again(&mut self, seen: Turn, wake_id: WakeId, now: Timestamp) -> Result<Change> {
        self.check_open()?;
        if seen != self.turn {
            let message =
                "The assistant has picked the goal up in the meantime, so it was not nudged.";
            return Err(Refusal::conflict("stale_turn", message));
        }
        if self.open_question().is_some() {
            let message = "The assistant has asked a question, so it was not nudged. Your answer will do that.";
            return Err(Refusal::conflict("question_open", message));
        }
        let said = match self.work.wake {
            Some(_) => "Replaced the nudge with a new one",
            None => "Asked for the next turn",
        };
        // The terminal that had it may be closed for good.
        self.terminals = Terminals::default();
        self.revive(wake_id, Reason::Requested, now);
        Ok(Change::recorded(said))
    }

    /// An answer is to exactly the question that was shown.
    pub fn answer(
        &mut self,
        shown: &Digest,
        answer: &Words,
        wake_id: WakeId,
        now: Timestamp,
    ) -> Result<Change> {
        self.check_open()?;
        let is_awaited = self.open_question().is_some_and(|question| question.digest() == *shown);
        let Some(question) = self.work.question.as_mut().filter(|_| is_awaited) else {
            let message =
                "That question is no longer waiting for an answer, so yours was not sent.";
            return Err(Refusal::conflict("question_changed", message));
        };
        (question.answer, question.is_unread) = (Some(answer.to_string()), true);
        self.revive(wake_id, Reason::Answered, now);
        Ok(Change::recorded(format!("{ANSWERED}, and asked for the next turn")).quoting(answer))
    }

    /// It names no turn, since a stop must work however busy the model is.
    pub fn stop_as_owner(&mut self, reason: Option<&Words>) -> Result<Change> {
        self.check_open()?;
        Ok(self.halt(reason.map_or("The owner stopped it.", |reason| reason)))
    }

    pub(super) fn revive(&mut self, wake_id: WakeId, reason: Reason, now: Timestamp) {
        self.work.idle_recoveries = 0;
        self.carry_on(now);
        self.raise_wake(wake_id, reason, now);
    }
}
