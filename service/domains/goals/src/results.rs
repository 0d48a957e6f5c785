//! A goal as programs see it. Its texts together can outgrow any result, so they are dealt out in
//! a fixed order, each whole, and a cursor names the first that did not fit.

use std::cmp::Reverse;

use carryover_kernel::paging::Budget;
use carryover_kernel::text::excerpt;
use carryover_kernel::{Call, Revision, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rules::{
    Attention, Check, Driver, Goal, GoalId, Label, Phase, PhaseId, PhaseStatus, Reason, Standing,
    Status, Turn, WakeId, WakeState,
};

/// What is always there, however long the texts are.
#[derive(Serialize, JsonSchema)]
pub struct GoalCard {
    pub id: GoalId,
    /// The start of its text.
    title: String,
    invocation_key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<Label>,
    status: Status,
    /// Why it needs attention.
    #[serde(skip_serializing_if = "Option::is_none")]
    attention: Option<Attention>,
    turn: Turn,
    recovery_seconds: i32,
    /// Only while it is active.
    #[serde(skip_serializing_if = "Option::is_none")]
    recovery_deadline: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wake: Option<WakeView>,
    /// What will deliver its next wake.
    #[serde(skip_serializing_if = "Option::is_none")]
    driver: Option<Driver>,
    /// Against its plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<Progress>,
    /// What it was finished without.
    #[serde(skip_serializing_if = "Option::is_none")]
    left_open: Option<String>,
    /// Of its text, settings and plan.
    revision: Revision,
    phases_total: i32,
    phases_completed: i32,
    sample: bool,
    pub touched_at: Timestamp,
    /// Its page, for the person.
    url: String,
}

#[derive(Serialize, JsonSchema)]
struct Progress {
    done: usize,
    total: usize,
}

#[derive(Serialize, JsonSchema)]
struct WakeView {
    id: WakeId,
    reason: Reason,
    state: WakeState,
}

#[derive(Serialize, JsonSchema)]
pub struct GoalView {
    #[serde(flatten)]
    card: GoalCard,
    /// What is to be achieved. Given to a turn that arrives, and after an edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<String>,
    /// The owner's answer to that question.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_reason: Option<String>,
    /// Evidence that waits for a runner's check.
    #[serde(skip_serializing_if = "Option::is_none")]
    claim: Option<String>,
    /// The check that sent the work back, or that the finished goal passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<Check>,
    /// The latest, oldest first.
    phases: Vec<PhaseView>,
}

#[derive(Serialize, JsonSchema)]
struct PhaseView {
    id: PhaseId,
    number: i32,
    title: String,
    status: PhaseStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_checkpoint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    abandon_reason: Option<String>,
    /// Without one that passed, the evidence is only claimed.
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<Check>,
}

/// One text's place in the order: the goal's own, then each phase's from the newest back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place(Reverse<i32>, u8);

impl Place {
    const OF_THE_GOAL: i32 = i32::MAX;
    pub const FIRST: Self = Self(Reverse(Self::OF_THE_GOAL), 0);
    /// For a caller who knows what the goal is.
    pub const AFTER_THE_TEXT: Self = Self(Reverse(Self::OF_THE_GOAL), 1);
    pub const PAST_ALL: Self = Self(Reverse(0), 0);

    pub fn newest_phase(self) -> i32 {
        self.0.0
    }
}

pub struct Dealer {
    budget: Budget,
    from: Place,
    /// A later page of a read takes its first text whatever that costs, so that paging always moves on.
    owes_a_text: bool,
    stopped_at: Option<Place>,
}

impl Dealer {
    /// `from` is `None` for the first page.
    pub fn for_a_read(from: Option<Place>, beside: &impl Serialize) -> Self {
        let (owes_a_text, from) = (from.is_some(), from.unwrap_or(Place::FIRST));
        Self { budget: Budget::beside(beside), from, owes_a_text, stopped_at: None }
    }

    /// A replay holds a write's result twice, all but what is kept out of its receipt.
    pub fn for_a_write(from: Place, beside: &impl Serialize, unrecorded: &impl Serialize) -> Self {
        let mut budget = Budget::beside(unrecorded).halved();
        budget.spend(beside);
        Self { budget, from, owes_a_text: false, stopped_at: None }
    }

    /// `phases` run from the newest back. Also returns where the next page begins, if there is one.
    pub fn deal(
        mut self,
        goal: &Goal,
        card: GoalCard,
        phases: &[Phase],
    ) -> (GoalView, Option<Place>) {
        self.budget.spend(&card);
        let (evidence, stop_reason) = match &goal.work.standing {
            Standing::Finished { evidence } => (Some(evidence.as_str()), None),
            Standing::Stopped { reason } => (None, Some(reason.as_str())),
            _ => (None, None),
        };
        let asked = goal.work.question.as_ref();
        let (question, answer) =
            (asked.map(|asked| &*asked.text), asked.and_then(|asked| asked.answer.as_deref()));
        let (claim, check) = (goal.work.claim.as_deref(), goal.work.check.as_ref());
        let texts =
            [Some(&*goal.text), question, answer, evidence, stop_reason, claim, output_of(check)];
        let [text, question, answer, evidence, stop_reason, claim, output] =
            self.texts(Place::OF_THE_GOAL, texts);
        let check = self.check(check, output);

        let mut shown: Vec<PhaseView> = Vec::new();
        for phase in phases {
            let view = self.phase(phase);
            // The newest is always listed, since its id and status are what a caller acts on.
            if !shown.is_empty()
                && self.stopped_at.is_some_and(|place| place <= Place(Reverse(phase.number), 0))
            {
                break;
            }
            shown.push(view);
        }
        let older = shown.last().map(|last| last.number - 1).filter(|number| *number > 0);
        shown.reverse();
        let view = GoalView {
            card,
            text,
            question,
            answer,
            evidence,
            stop_reason,
            claim,
            check,
            phases: shown,
        };
        (view, self.stopped_at.or(older.map(|number| Place(Reverse(number), 0))))
    }

    fn phase(&mut self, phase: &Phase) -> PhaseView {
        let Phase { id, number, status, .. } = *phase;
        let texts = [
            Some(&*phase.title),
            phase.last_checkpoint.as_deref(),
            phase.evidence(),
            phase.abandon_reason(),
            output_of(phase.check.as_ref()),
        ];
        let [title, last_checkpoint, evidence, abandon_reason, output] = self.texts(number, texts);
        let check = self.check(phase.check.as_ref(), output);
        // The rest of it takes room too.
        self.budget.spend(&(
            id,
            number,
            status,
            ["id", "number", "title", "status", "last_checkpoint", "abandon_reason"],
        ));
        let title = title.unwrap_or_else(|| excerpt(&phase.title, 120));
        PhaseView { id, number, title, status, last_checkpoint, evidence, abandon_reason, check }
    }

    /// `output` is as much of its own as was dealt.
    fn check(&mut self, check: Option<&Check>, output: Option<String>) -> Option<Check> {
        let bare = Check { output: None, ..check?.clone() };
        self.budget.spend(&bare);
        Some(Check { output, ..bare })
    }

    fn texts<const N: usize>(
        &mut self,
        phase: i32,
        texts: [Option<&str>; N],
    ) -> [Option<String>; N] {
        let mut slots = 0..;
        texts.map(|text| {
            let place = Place(Reverse(phase), slots.next()?);
            let text = text.filter(|_| place >= self.from && self.stopped_at.is_none())?;
            if std::mem::take(&mut self.owes_a_text) {
                self.budget.spend(&text);
            } else if !self.budget.affords(&text) {
                self.stopped_at = Some(place);
                return None;
            }
            Some(text.to_owned())
        })
    }
}

fn output_of(check: Option<&Check>) -> Option<&str> {
    check?.output.as_deref()
}

impl GoalCard {
    pub fn of(goal: &Goal, call: &Call) -> Self {
        let wake = goal.work.wake.as_ref();
        Self {
            id: goal.id,
            title: goal.title(),
            invocation_key: goal.invocation_key.clone(),
            label: goal.label.clone(),
            driver: goal.driver(call.now).filter(|_| !goal.is_closed()),
            progress: goal.brief.plan.progress().map(|(done, total)| Progress { done, total }),
            left_open: goal.left_open().filter(|_| goal.status() == Status::Finished),
            revision: goal.brief.revision,
            status: goal.status(),
            attention: goal.attention(),
            turn: goal.turn,
            recovery_seconds: goal.recovery_seconds,
            recovery_deadline: goal.deadline(),
            wake: wake.map(|wake| WakeView { id: wake.id, reason: wake.reason, state: wake.state }),
            phases_total: goal.work.phases_begun,
            phases_completed: goal.work.phases_completed,
            sample: goal.sample,
            touched_at: goal.touched_at,
            url: call.link(&goal.path()),
        }
    }
}
