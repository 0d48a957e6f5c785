use carryover_kernel::{Id, Result, Timestamp};
use chrono::TimeDelta;

use super::*;

pub const START: Timestamp = Timestamp::UNIX_EPOCH;

pub fn words<const MAX: usize>(text: &str) -> Text<MAX> {
    Text::new(text).unwrap()
}

pub fn new_goal() -> Goal {
    Goal::start(Id::generate(), "key".into(), words("Sort the shed"), 60, 0, START).unwrap().0
}

fn at(seconds: i64) -> Timestamp {
    START + TimeDelta::seconds(seconds)
}

fn code<T: std::fmt::Debug>(outcome: Result<T>) -> &'static str {
    outcome.unwrap_err().code
}

/// A goal with one phase open, and shorthands for what the current turn does to it.
struct Scenario {
    goal: Goal,
    phase: Phase,
}

impl Scenario {
    fn new() -> Self {
        let mut goal = new_goal();
        let _ = goal.commit(Turn(1), Id::generate(), &words("Shelves"), None, START).unwrap();
        Self { phase: goal.work.open_phase.clone().unwrap().into(), goal }
    }

    fn wake(&self) -> Option<(Reason, WakeState)> {
        self.goal.work.wake.as_ref().map(|wake| (wake.reason, wake.state))
    }

    fn wake_id(&self) -> WakeId {
        self.goal.work.wake.as_ref().unwrap().id
    }

    fn checkpoint(&mut self, summary: &str, now: Timestamp) {
        let _ = self.goal.checkpoint(self.goal.turn, &self.phase, &words(summary), now).unwrap();
    }

    fn hand_over(&mut self, summary: &str, question: Option<&str>) {
        let (turn, question) = (self.goal.turn, question.map(words));
        let _ = self
            .goal
            .yield_phase(
                turn,
                &self.phase,
                &words(summary),
                question.as_ref(),
                Id::generate(),
                START,
            )
            .unwrap();
    }

    fn consume(&mut self, now: Timestamp) {
        let _ = self.goal.consume(self.wake_id(), None, now).unwrap();
    }

    fn watch(&mut self, now: Timestamp) -> bool {
        self.goal.look_for_silence(Id::generate(), now).is_some()
    }

    fn attach(&mut self, view: &str, now: Timestamp) -> Result<Holder> {
        let (generation, _) = self.goal.attach(&words(view), now)?;
        Ok(Holder { controller_id: words(view), generation })
    }

    fn may_send(&mut self, holder: &Holder) -> bool {
        let _ = self.goal.acquire(holder, START).unwrap();
        self.goal.prepare(holder, self.wake_id(), None).unwrap().0.is_some()
    }

    fn past_the_fence() -> Self {
        let mut run = Self::new();
        run.hand_over("half", None);
        let view = run.attach("view", START).unwrap();
        assert!(run.may_send(&view));
        run
    }
}

#[test]
fn one_phase_is_open_at_a_time_unless_a_reason_gives_it_up() {
    let Scenario { mut goal, phase } = Scenario::new();
    let mut commit = |title, reason: Option<&str>| {
        goal.commit(Turn(1), Id::generate(), &words(title), reason.map(words).as_ref(), START)
    };
    assert_eq!(commit("Shelves", None).unwrap().0, phase.id);
    assert_eq!(code(commit("Floor", None)), "phase_open");

    let (second, change) = commit("Shelves", Some("Wrong wall")).unwrap();
    assert_eq!(change.ended_phase.unwrap().abandon_reason(), Some("Wrong wall"));
    assert_ne!(second, phase.id);
    assert_eq!(commit("Shelves", Some("Wrong wall")).unwrap().0, second);
    assert_eq!((goal.work.phases_begun, goal.work.phases_completed), (2, 0));
}

#[test]
fn the_limits_on_goals_and_phases_are_exact() {
    let start = |so_far| Goal::start(Id::generate(), "k".into(), words("g"), 60, so_far, START);
    assert!(start(999).is_ok());
    assert_eq!(code(start(1_000)), "limit_reached");

    let mut goal = new_goal();
    let mut commit = |n: i32| {
        goal.commit(Turn(1), Id::generate(), &words(&n.to_string()), Some(&words("no")), START)
    };
    assert!((1..=500).all(|n| commit(n).is_ok()));
    assert_eq!(code(commit(501)), "limit_reached");
    assert_eq!(goal.work.open_phase.unwrap().number, 500);
}

#[test]
fn a_write_cancels_a_wake_before_the_fence_and_reuses_it_after() {
    let mut run = Scenario::new();
    run.hand_over("half", None);
    let cancelled = run.wake_id();
    run.checkpoint("more", START);
    assert_eq!(run.wake(), None);
    assert_eq!(code(run.goal.consume(cancelled, None, START)), "stale_wake");

    let mut run = Scenario::past_the_fence();
    let sent = run.wake_id();
    run.checkpoint("more", START);
    run.hand_over("nearly", None);
    let _ = run.goal.complete(Turn(1), &run.phase, &words("Photo"), Id::generate(), START).unwrap();
    assert_eq!(
        (run.wake_id(), run.wake()),
        (sent, Some((Reason::Yielded, WakeState::Dispatching)))
    );
}

#[test]
fn the_watchdog_acts_at_the_deadline_and_not_before() {
    let mut run = Scenario::new();
    run.checkpoint("some", at(30));
    assert!(!run.watch(at(89)));
    assert!(run.watch(at(90)));
    assert_eq!(
        (run.wake(), run.goal.deadline()),
        (Some((Reason::Recovery, WakeState::Pending)), Some(at(150)))
    );

    let waiting = run.wake_id();
    assert!(run.watch(at(150)));
    assert_eq!((run.goal.attention(), run.wake_id()), (Some(Attention::WakeUnconsumed), waiting));
    assert!(!run.watch(at(1_000_000)));
    run.consume(at(1_000_000));
    assert_eq!((run.goal.turn, run.goal.deadline()), (Turn(2), Some(at(1_000_060))));
}

#[test]
fn a_third_recovery_without_progress_calls_for_the_person() {
    let mut run = Scenario::new();
    let mut recoveries = 0;
    for minute in 1.. {
        assert!(run.watch(at(60 * minute)));
        if run.goal.attention().is_some() {
            break;
        }
        recoveries += 1;
        run.consume(at(60 * minute));
        // New the first two times, and then only the same words again.
        run.checkpoint(&minute.min(2).to_string(), at(60 * minute));
    }
    assert_eq!(
        (recoveries, run.goal.attention(), run.wake()),
        (4, Some(Attention::NoProgress), None)
    );
    run.checkpoint("real progress", at(1_000));
    assert_eq!((run.goal.status(), run.goal.work.idle_recoveries), (Status::Active, 0));
}

#[test]
fn a_question_waits_for_an_answer_to_those_very_words() {
    let mut run = Scenario::new();
    run.hand_over("half", Some("Oak?"));
    let shown = run.goal.open_question().unwrap().digest();
    assert_eq!((run.wake(), run.goal.deadline()), (None, None));
    assert_eq!(code(run.goal.wake_again(Turn(1), Id::generate(), START)), "question_open");

    run.hand_over("half", Some("Pine?"));
    assert_eq!(
        code(run.goal.answer(&shown, &words("Yes"), Id::generate(), START)),
        "question_changed"
    );
    let shown = run.goal.open_question().unwrap().digest();
    let _ = run.goal.answer(&shown, &words("Yes"), Id::generate(), START).unwrap();
    assert_eq!(
        code(run.goal.answer(&shown, &words("No"), Id::generate(), START)),
        "question_changed"
    );

    let another = run.goal.yield_phase(
        Turn(1),
        &run.phase,
        &words("half"),
        Some(&words("Ash?")),
        Id::generate(),
        START,
    );
    assert_eq!(code(another), "answer_waiting");

    // A late retry of the yield asks nothing again, and the answer outlives the turn that it wakes.
    run.hand_over("half", Some("Pine?"));
    assert_eq!(run.wake(), Some((Reason::Answered, WakeState::Pending)));
    run.consume(START);
    run.checkpoint("pine bought", START);
    assert_eq!(run.goal.work.question.unwrap().answer.unwrap(), "Yes");
}

#[test]
fn a_message_already_sent_does_not_answer_a_later_question() {
    let mut run = Scenario::past_the_fence();
    run.hand_over("stuck", Some("Oak?"));
    run.consume(START);
    assert_eq!((run.goal.turn, run.goal.attention()), (Turn(2), Some(Attention::Question)));
}

#[test]
fn an_old_view_returns_only_once_the_holder_has_been_silent_for_30_seconds() {
    let mut run = Scenario::new();
    let old = run.attach("old", START).unwrap();
    let new = run.attach("new", START).unwrap();
    assert_eq!(run.attach("new", START).unwrap().generation, Generation(2));
    assert_eq!(code(run.goal.acquire(&old, START)), "stale_controller");

    let _ = run.goal.acquire(&new, at(10)).unwrap();
    assert_eq!(code(run.attach("old", at(39))), "stale_controller");
    assert_eq!(run.attach("old", at(40)).unwrap().generation, Generation(3));
    assert_eq!(code(run.goal.acquire(&old, at(40))), "stale_controller");
    assert_eq!(code(run.attach("new", at(41))), "stale_controller");
}

#[test]
fn a_successor_takes_a_wake_only_before_the_fence() {
    let mut run = Scenario::new();
    run.hand_over("half", None);
    let first = run.attach("first", START).unwrap();
    let _ = run.goal.acquire(&first, START).unwrap();
    assert_eq!(code(run.goal.acknowledge(&first, run.wake_id(), None)), "wake_not_held");

    let second = run.attach("second", START).unwrap();
    assert_eq!(code(run.goal.prepare(&second, run.wake_id(), None)), "wake_not_held");
    assert!(run.may_send(&second));
    let third = run.attach("third", START).unwrap();
    assert!(!run.may_send(&third));
    assert_eq!(code(run.goal.acknowledge(&third, run.wake_id(), None)), "wake_not_held");
}

#[test]
fn the_owner_replaces_a_sent_wake_but_not_a_turn_that_they_have_not_seen() {
    let mut run = Scenario::past_the_fence();
    let lost = run.wake_id();
    let _ = run.goal.wake_again(Turn(1), Id::generate(), START).unwrap();
    assert_eq!(code(run.goal.consume(lost, None, START)), "stale_wake");
    run.consume(START);
    assert_eq!(code(run.goal.wake_again(Turn(1), Id::generate(), START)), "stale_turn");
}

#[test]
fn finishing_needs_every_phase_ended_and_stopping_claims_nothing() {
    let Scenario { mut goal, phase } = Scenario::past_the_fence();
    assert_eq!(code(goal.finish(Turn(1), &words("All done"), START)), "phase_open");
    let stopped = goal.stop(Turn(1), &words("No wood")).unwrap();
    assert_eq!(
        (stopped.ended_phase.unwrap().status, &goal.work.wake),
        (PhaseStatus::Abandoned, &None)
    );

    assert_eq!(goal.stop(Turn(1), &words("No wood")).unwrap().events, []);
    assert_eq!(code(goal.stop(Turn(1), &words("No nails"))), "goal_closed");
    assert_eq!(code(goal.finish(Turn(1), &words("No wood"), START)), "goal_closed");
    assert_eq!(code(goal.checkpoint(Turn(1), &phase, &words("more"), START)), "goal_closed");
}

#[test]
fn the_stored_form_of_a_goal_keeps_opening() {
    let id = "019b5500-0000-7000-8000-000000000000";
    let stored = serde_json::json!({
        "standing": { "needs_attention": "wake_unconsumed" },
        "open_phase": { "id": id, "number": 2, "title": "Floor", "last_checkpoint": "half", "opened_by": "ab" },
        "phases_begun": 2, "phases_completed": 1, "idle_recoveries": 1, "last_yield": "cd",
        "wake": { "id": id, "reason": "phase_completed", "state": "dispatching", "held_by": 3 },
        "question": { "turn": 1, "text": "Oak?", "answer": "Yes" },
    });
    let work: goal::Work = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(serde_json::json!(work), stored);
}
