//! The model's writes. Each names its turn, so a turn that was given up for dead can change nothing.

use carryover_kernel::{Digest, Refusal, Result, Timestamp};

use super::{
    ASKED, Attention, CHECKPOINTED, Change, Goal, MOST_PHASES, OpenPhase, Phase, PhaseId, Question,
    Reason, Standing, Turn, WakeId, Words, YIELDED,
};

impl Goal {
    /// Opens a phase with this `id`, unless it repeats the commit that opened the open one.
    pub fn commit(
        &mut self,
        turn: Turn,
        id: PhaseId,
        title: &Words,
        abandon_reason: Option<&Words>,
        now: Timestamp,
    ) -> Result<(PhaseId, Change)> {
        self.admit(turn)?;
        let opened_by = fingerprint(turn, title, abandon_reason);
        match &self.work.open_phase {
            Some(open) if open.opened_by == opened_by => {
                return Ok((
                    open.id,
                    Change::unrecorded(format!("You had already committed to {}", open.named())),
                ));
            }
            Some(open) if abandon_reason.is_none() => {
                return Err(phase_open(open).advising(
                    "Carry on with it and complete it, or commit again with abandon_reason to give it up.",
                ));
            }
            _ if self.work.phases_begun >= MOST_PHASES => {
                let message =
                    "A goal has at most 500 phases. Finish or stop this one, and start another.";
                return Err(Refusal::limit_reached(MOST_PHASES.unsigned_abs() as usize, message));
            }
            _ => self.brief.plan.check_ready(title)?,
        }

        let given_up = self.work.open_phase.take().zip(abandon_reason).map(|(old, reason)| {
            let change = Change::recorded(format!("Gave up {}", old.named())).quoting(reason);
            Change { ended_phase: Some(old.abandoned(reason)), ..change }
        });
        self.work.phases_begun += 1;
        self.work.idle_recoveries = 0;
        let number = self.work.phases_begun;
        let phase =
            OpenPhase { id, number, title: title.to_string(), last_checkpoint: None, opened_by };
        let plan = &self.brief.plan;
        let is_aside = plan.remaining().next().is_some() && !plan.lists(title);
        let aside = if is_aside { ", which is not an item of the plan" } else { "" };
        let change = Change::recorded(format!("Committed to {}{aside}", phase.named()));
        self.work.open_phase = Some(phase);
        Ok((id, change.after(given_up).after(self.heard_from(now))))
    }

    /// The same summary again is a sign of life, but no progress.
    pub fn checkpoint(
        &mut self,
        turn: Turn,
        phase: &Phase,
        summary: &Words,
        now: Timestamp,
    ) -> Result<Change> {
        self.admit(turn)?;
        let name = self.open(phase)?.named();
        let change = if self.note_progress(summary) {
            Change::recorded(format!("{CHECKPOINTED} {name}")).quoting(summary)
        } else {
            Change::unrecorded("That checkpoint was already recorded")
        };
        Ok(change.after(self.heard_from(now)))
    }

    pub fn yield_phase(
        &mut self,
        turn: Turn,
        phase: &Phase,
        summary: &Words,
        question: Option<&Words>,
        wake_id: WakeId,
        now: Timestamp,
    ) -> Result<Change> {
        let this_yield = Some(fingerprint(turn, summary, question));
        let is_repeat = self.work.last_yield == this_yield;
        if question.is_some() && !is_repeat && turn == self.turn {
            self.check_open()?;
            self.check_answer_read()?;
        }
        self.admit(turn)?;
        let name = self.open(phase)?.named();
        if is_repeat {
            return Ok(Change::unrecorded(format!("You had already yielded {name}")));
        }

        self.note_progress(summary);
        let cancelled = self.heard_from(now);
        self.work.last_yield = this_yield;
        let change = match question {
            None => {
                let wake = self.hand_over(wake_id, Reason::Yielded, now);
                Change::recorded(format!("{YIELDED} {name}, and {wake}")).quoting(summary)
            }
            Some(question) => {
                self.work.question = Some(Question {
                    turn,
                    text: question.to_string(),
                    answer: None,
                    is_unread: false,
                });
                self.work.unanswered.take_if(|earlier| *earlier == **question);
                self.work.standing = Standing::NeedsAttention(Attention::Question);
                let yielded = Change::recorded(format!("{YIELDED} {name}")).quoting(summary);
                Change::recorded(ASKED).quoting(question).after(Some(yielded))
            }
        };
        Ok(change.after(cancelled))
    }

    /// The only way to a completed phase. Where a runner checks, it is a claim until that passes.
    pub fn complete(
        &mut self,
        turn: Turn,
        phase: &Phase,
        evidence: &Words,
        wake_id: WakeId,
        now: Timestamp,
    ) -> Result<Change> {
        self.admit(turn)?;
        if phase.evidence() == Some(evidence) {
            return Ok(Change::unrecorded(format!("Phase {} was already completed", phase.number)));
        }
        let open = self.open(phase)?.clone();
        if self.is_checked() {
            return Ok(self.claim(&open.named(), evidence, now));
        }
        let cancelled = self.heard_from(now);
        Ok(self.end_phase(open, evidence, wake_id, now).after(cancelled))
    }

    pub fn finish(&mut self, turn: Turn, evidence: &Words, now: Timestamp) -> Result<Change> {
        if turn == self.turn
            && self.work.standing == (Standing::Finished { evidence: evidence.to_string() })
        {
            return Ok(Change::unrecorded("That had already been done"));
        }
        self.admit(turn)?;
        if let Some(open) = &self.work.open_phase {
            return Err(phase_open(open)
                .advising("Complete it with evidence first, or else stop the goal."));
        }
        if self.brief.is_unread {
            return Err(self.changed_unseen());
        }
        Ok(if self.is_checked() {
            self.claim("the goal", evidence, now)
        } else {
            self.end_goal(evidence)
        })
    }

    pub(super) fn end_phase(
        &mut self,
        open: OpenPhase,
        evidence: &str,
        wake_id: WakeId,
        now: Timestamp,
    ) -> Change {
        self.work.open_phase = None;
        self.work.phases_completed += 1;
        self.work.idle_recoveries = 0;
        if self.brief.plan.tick(&open.title) {
            self.brief.revise();
        }
        let wake = self.hand_over(wake_id, Reason::PhaseCompleted, now);
        let change = Change::recorded(format!("Completed {}, and {wake}", open.named()));
        let ended = Phase { check: self.work.check.take(), ..open.completed(evidence) };
        Change { ended_phase: Some(ended), ..change.quoting(evidence) }
    }

    pub(super) fn end_goal(&mut self, evidence: &str) -> Change {
        self.close(Standing::Finished { evidence: evidence.into() });
        let open = self.left_open().map(|open| format!(", with {open} left open"));
        Change::recorded(format!("Finished the goal{}", open.unwrap_or_default())).quoting(evidence)
    }

    pub fn stop(&mut self, turn: Turn, reason: &Words) -> Result<Change> {
        if turn == self.turn
            && self.work.standing == (Standing::Stopped { reason: reason.to_string() })
        {
            return Ok(Change::unrecorded("That had already been done"));
        }
        self.admit(turn).map(|()| self.halt(reason))
    }

    /// A second question would take the first one's answer away with it.
    fn check_answer_read(&self) -> Result<()> {
        let is_woken_for_it =
            self.work.wake.as_ref().is_some_and(|wake| wake.reason == Reason::Answered);
        let unread = self.work.question.as_ref().filter(|asked| asked.is_unread || is_woken_for_it);
        let Some(Question { answer, .. }) = unread else { return Ok(()) };
        let message = "The owner has answered your last question, and no turn has read that yet.";
        Err(Refusal::conflict("answer_waiting", message)
            .advising("Consume the goal's wake before you ask another.")
            .with("answer", answer))
    }

    fn open(&self, phase: &Phase) -> Result<&OpenPhase> {
        self.work.open_phase.as_ref().filter(|open| open.id == phase.id).ok_or_else(|| {
            let how = if phase.evidence().is_some() { "completed" } else { "abandoned" };
            let message =
                format!("Phase {} was already {how}, so nothing was saved.", phase.number);
            Refusal::conflict("phase_closed", message)
                .advising("ui_goal_phase_state_v055 names the open phase, if there is one.")
        })
    }

    /// Says whether the summary was new.
    fn note_progress(&mut self, summary: &str) -> bool {
        let Some(open) = &mut self.work.open_phase else { return false };
        let is_new = open.last_checkpoint.replace(summary.into()).as_deref() != Some(summary);
        if is_new {
            self.work.idle_recoveries = 0;
        }
        is_new
    }

    /// The model is alive, so it needs no waking and no attention.
    pub(super) fn heard_from(&mut self, now: Timestamp) -> Option<Change> {
        let was_stalled = self.attention().is_some();
        self.carry_on(now);
        self.mark_read();
        (self.work.last_yield, self.work.claim) = (None, None);
        match self.work.wake.take_if(|wake| !wake.is_past_fence()) {
            Some(_) => Some(Change::recorded("Carried on, which cancelled the waiting nudge")),
            None => was_stalled.then(|| Change::recorded("Carried on")),
        }
    }

    /// One message is enough: a wake that is already on its way serves for this too.
    fn hand_over(&mut self, wake_id: WakeId, reason: Reason, now: Timestamp) -> &'static str {
        if self.work.wake.is_some() {
            return "left it to the nudge that is already on its way";
        }
        self.raise_wake(wake_id, reason, now);
        "asked for the next turn"
    }
}

/// No text holds a NUL, so two different requests cannot run together into the same bytes.
fn fingerprint(turn: Turn, text: &str, more: Option<&Words>) -> Digest {
    Digest::of(format!("{}\0{text}\0{}", turn.0, more.map_or("", |more| more)))
}

fn phase_open(open: &OpenPhase) -> Refusal {
    Refusal::conflict("phase_open", format!("The goal is still in {}.", open.named()))
        .with("phase_id", open.id)
}
