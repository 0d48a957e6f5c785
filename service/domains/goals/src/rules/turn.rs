//! One turn at a time may write. A later one fences it, and so does the owner's asking for one.

use carryover_kernel::{Refusal, Result, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Goal, Reason, TerminalId, WakeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Serialize, Deserialize, JsonSchema)]
pub struct Turn(#[schemars(range(min = 0))] pub i64);

impl Goal {
    /// Takes the turn, whoever has it. Also gives the wake that this consumed, if one was waiting.
    pub fn resume(
        &mut self,
        terminal: Option<TerminalId>,
        now: Timestamp,
    ) -> Result<(Option<WakeId>, Change)> {
        self.check_open()?;
        let wake = self.work.wake.take();
        self.forget_vanished_runner(now);
        // A runner's own assistant may have hooks too, and must not slip its checks through them.
        let terminal = terminal.filter(|_| !self.has_runner());
        self.begin_turn(now);
        self.work.resumed = Some(self.turn);
        let place = terminal.as_ref().map(|terminal| format!(" in {}", terminal.client_name()));
        self.terminals.hand_to(terminal);
        let said = format!(
            "Took the goal up{}, and began turn {}",
            place.unwrap_or_default(),
            self.turn.0
        );
        Ok((wake.map(|wake| wake.id), Change::recorded(said)))
    }

    pub(super) fn begin_turn(&mut self, now: Timestamp) {
        self.turn = Turn(self.turn.0.saturating_add(1));
        self.work.last_yield = None;
        self.mark_read();
        // A message that was already out when the question was asked does not answer it.
        if self.open_question().is_none() {
            self.move_deadline(now);
        }
    }

    /// Whether the owner has asked for a new turn, which ends this one at once.
    pub fn is_turn_ended(&self) -> bool {
        self.work.wake.as_ref().is_some_and(|wake| wake.reason == Reason::Requested)
    }

    /// The refusal does not name the current turn, which would only tempt a dead one to claim it.
    pub(super) fn admit(&self, turn: Turn) -> Result<()> {
        const STAND_DOWN: &str =
            "Stand down: do no more work on it, and do not retry with another turn.";
        self.check_open()?;
        let (message, advice) = match turn {
            _ if turn == self.turn && !self.is_turn_ended() => return Ok(()),
            _ if turn == self.turn => {
                ("The owner has asked for a new turn, so nothing was saved.", STAND_DOWN)
            }
            _ if (Turn(1)..self.turn).contains(&turn) => {
                ("A later turn has taken this goal over, so nothing was saved.", STAND_DOWN)
            }
            _ => (
                "That turn has not begun, so nothing was saved.",
                "Send the turn that your last result gave. Only resume_goal and consuming a wake raise it.",
            ),
        };
        Err(Refusal::conflict("stale_turn", message).advising(advice))
    }

    /// The result of this call carries all that the owner has said.
    pub(super) fn mark_read(&mut self) {
        self.brief.is_unread = false;
        if let Some(question) = &mut self.work.question {
            question.is_unread = false;
        }
    }
}
