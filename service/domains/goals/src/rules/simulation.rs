//! Models, views, terminals, runners, the owner and the clock act on one goal in any order, each from
//! what it last heard, and any request may arrive again much later.

use std::collections::{HashMap, HashSet};

use carryover_kernel::testing::seeded;
use carryover_kernel::{Digest, Id, Result, Timestamp};
use chrono::TimeDelta;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::tests::{START, new_goal, words};
use super::*;

/// A request, complete, so that it can be sent again.
#[derive(Clone, Debug)]
enum Request {
    Commit(Turn, Words, Option<Words>),
    Checkpoint(Turn, PhaseId, Words),
    Yield(Turn, PhaseId, Words, Option<Words>),
    Complete(Turn, PhaseId, Words),
    Finish(Turn, Words),
    Consume(WakeId),
    Attach(ViewId),
    Acquire(Holder),
    Prepare(Holder, WakeId),
    Acknowledge(Holder, WakeId),
    WakeAgain(Turn),
    Answer,
    Watch,
    Resume(Option<TerminalId>),
    Note(Turn, NoteChange),
    Plan(Turn, Vec<Wanted>),
    Steer(u8),
    Withdraw(u32),
    Replan(Vec<Wanted>),
    /// With whether the hook names the goal.
    HookStop(TerminalId, bool),
    AttachRunner(ViewId, bool),
    Report(Holder, Activity, bool),
    RecordCheck(Holder, Digest, bool),
}

impl Request {
    fn turn(&self) -> Option<Turn> {
        use Request::*;
        match self {
            Commit(turn, ..)
            | Checkpoint(turn, ..)
            | Yield(turn, ..)
            | Complete(turn, ..)
            | Finish(turn, _)
            | Note(turn, _)
            | Plan(turn, _) => Some(*turn),
            _ => None,
        }
    }
}

/// What happens next, with choices that are resolved against the world as it then is.
#[derive(Clone, Debug)]
struct Step {
    kind: u8,
    /// Acts on what was true some time ago, and not on the latest.
    behind: Option<Index>,
    text: u8,
    seconds: i64,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let seconds = prop_oneof![6 => Just(0), 3 => 1..90_i64, 1 => 90..10_000_000_i64];
    let step = (0..48_u8, proptest::option::weighted(0.15, any::<Index>()), 0..8_u8, seconds);
    let step = step.prop_map(|(kind, behind, text, seconds)| Step { kind, behind, text, seconds });
    proptest::collection::vec(step, 1..120)
}

struct World {
    goal: Goal,
    now: Timestamp,
    ended: Vec<Phase>,
    consumed: HashMap<WakeId, Turn>,
    turns: Vec<Turn>,
    phases: Vec<PhaseId>,
    wakes: Vec<WakeId>,
    holders: Vec<Holder>,
    claims: Vec<Digest>,
    requests: Vec<Request>,
    sent: HashSet<WakeId>,
}

impl World {
    fn new() -> Self {
        Self {
            goal: new_goal(),
            now: START,
            ended: Vec::new(),
            consumed: HashMap::new(),
            turns: vec![Turn(1)],
            phases: Vec::new(),
            wakes: Vec::new(),
            holders: Vec::new(),
            claims: Vec::new(),
            requests: Vec::new(),
            sent: HashSet::new(),
        }
    }

    fn request(&self, step: &Step) -> Option<Request> {
        fn recall<T: Clone>(known: &[T], step: &Step) -> Option<T> {
            let last = known.last()?;
            Some(step.behind.map_or(last, |index| index.get(known)).clone())
        }
        let (turn, phase) = (recall(&self.turns, step)?, recall(&self.phases, step));
        let (wake, holder) = (recall(&self.wakes, step), recall(&self.holders, step));
        let (text, rarely) =
            (words(&step.text.to_string()), (step.text == 0).then(|| words("why")));
        let terminal = TerminalId::of(Client::Codex, &(step.text % 2).to_string());
        let (number, checks) = (u32::from(step.text), !step.text.is_multiple_of(4));
        // A chain of items, whose titles are among those that commits have.
        let item = |n: u8| Wanted {
            title: words(&n.to_string()),
            after: (n > step.text).then(|| vec![words(&(n - 1).to_string())]),
        };
        let plan = (step.text..8).take(3).map(item).collect();
        Some(match step.kind {
            0..3 => Request::Commit(turn, text, rarely),
            3 => Request::Checkpoint(turn, phase?, text),
            4..6 => Request::Yield(turn, phase?, text, rarely),
            6 => Request::Complete(turn, phase?, text),
            7 => Request::Finish(turn, rarely?),
            8..10 => Request::Consume(wake?),
            10 => Request::Attach(words(&format!("view {}", step.text % 3))),
            11..15 => Request::Acquire(holder?),
            15..19 => Request::Prepare(holder?, wake?),
            19 => Request::Acknowledge(holder?, wake?),
            20 => rarely.map_or(Request::Answer, |_| Request::WakeAgain(turn)),
            21..24 => Request::Watch,
            24 => Request::Resume((step.text < 3).then_some(terminal)),
            25 => Request::Note(turn, NoteChange::Pin(words(&text))),
            26 if step.text < 4 => Request::Note(turn, NoteChange::Retire(number)),
            26 => Request::Note(turn, NoteChange::Replace(number - 3, words(&text))),
            27 => Request::Plan(turn, plan),
            28 if step.text < 3 => Request::Steer(step.text),
            28 if step.text < 6 => Request::Withdraw(number - 2),
            28 => Request::Replan(plan),
            29 | 30 => Request::HookStop(terminal, step.text < 4),
            31 if step.text < 4 => {
                Request::AttachRunner(words(&format!("runner {}", step.text)), checks)
            }
            31..36 => Request::Report(
                holder?,
                if step.text < 6 { Activity::Idle } else { Activity::Busy },
                checks,
            ),
            36..39 => Request::RecordCheck(holder?, recall(&self.claims, step)?, step.text < 3),
            39 | 40 => Request::Complete(turn, phase?, text),
            41 if step.text < 2 => Request::Finish(turn, text),
            42 if step.text < 5 => Request::Yield(turn, phase?, text.clone(), Some(text)),
            43 => Request::Answer,
            _ => recall(&self.requests, step)?,
        })
    }

    fn phase(&self, id: PhaseId) -> Phase {
        let open = self.goal.work.open_phase.clone().map(Phase::from);
        open.into_iter().chain(self.ended.clone()).find(|phase| phase.id == id).unwrap()
    }

    /// Does what the operations and the store would.
    fn send(&mut self, request: &Request) -> Result<Option<Change>> {
        let (now, mut goal) = (self.now, self.goal.clone());
        let consumed = |wake| self.consumed.get(wake).copied();
        let outcome = (|| {
            Ok(Some(match request {
                Request::Commit(turn, title, reason) => {
                    goal.commit(*turn, Id::generate(), title, reason.as_ref(), now)?.1
                }
                Request::Checkpoint(turn, phase, text) => {
                    goal.checkpoint(*turn, &self.phase(*phase), text, now)?
                }
                Request::Yield(turn, phase, text, question) => goal.yield_phase(
                    *turn,
                    &self.phase(*phase),
                    text,
                    question.as_ref(),
                    Id::generate(),
                    now,
                )?,
                Request::Complete(turn, phase, text) => {
                    goal.complete(*turn, &self.phase(*phase), text, Id::generate(), now)?
                }
                Request::Finish(turn, text) => goal.finish(*turn, text, now)?,
                Request::Consume(wake) => goal.consume(*wake, consumed(wake), now)?,
                Request::Attach(view) => goal.attach(view, now)?.1,
                Request::Acquire(holder) => goal.acquire(holder, now)?,
                Request::Prepare(holder, wake) => {
                    let (leave, change) = goal.prepare(holder, *wake, consumed(wake))?;
                    return Ok(Some(Change {
                        said: format!("may send: {}", leave.is_some()),
                        ..change
                    }));
                }
                Request::Acknowledge(holder, wake) => {
                    goal.acknowledge(holder, *wake, consumed(wake))?
                }
                Request::WakeAgain(turn) => goal.wake_again(*turn, Id::generate(), now)?,
                Request::Answer => match goal.open_question().map(Question::digest) {
                    Some(shown) => goal.answer(&shown, &words("yes"), Id::generate(), now)?,
                    None => return Ok(None),
                },
                Request::Watch => return Ok(goal.look_for_silence(Id::generate(), now)),
                Request::Resume(terminal) => goal.resume(terminal.clone(), now)?.1,
                Request::Note(turn, change) => goal.pin(*turn, change, now)?,
                Request::Plan(turn, items) => goal.plan(*turn, items, now)?,
                Request::Steer(text) => {
                    goal.steer(&words(&text.to_string()), Id::generate(), now)?
                }
                Request::Withdraw(number) => goal.withdraw(*number)?.1,
                Request::Replan(items) => goal.plan_as_owner(None, items)?,
                Request::HookStop(terminal, is_named) => {
                    return Ok(goal.at_stop(terminal, *is_named, Id::generate(), now).map(
                        |(at_stop, change)| Change {
                            said: format!("may send: {}", matches!(at_stop, AtStop::CarryOn(..))),
                            ..change
                        },
                    ));
                }
                Request::AttachRunner(id, checks) => goal.attach_runner(id, *checks, now)?.1,
                Request::Report(holder, activity, checks) => {
                    goal.hear_from_runner(holder, (*activity, *checks), Id::generate(), now)?.1
                }
                Request::RecordCheck(holder, claim, passed) => {
                    let check = Check {
                        command: "true".into(),
                        passed: *passed,
                        output: None,
                        by: "CI".into(),
                        at: now,
                    };
                    goal.record_check(holder, claim, check, Id::generate(), now)?
                }
            }))
        })();
        let before = std::mem::replace(&mut self.goal, goal);
        self.check(request, &before, &outcome);
        self.remember(request, &before, &outcome);
        outcome
    }

    fn check(&mut self, request: &Request, before: &Goal, outcome: &Result<Option<Change>>) {
        let Ok(Some(change)) = outcome else {
            return assert_eq!(&self.goal, before, "{request:?}");
        };

        self.check_delivery(request, before, change);
        self.check_completion(request, before, change);
        self.check_brief(request, before);

        let after = &self.goal;
        if let Some(turn) = request.turn().filter(|_| after != before) {
            assert!(
                turn == before.turn && !before.is_turn_ended(),
                "a fenced turn wrote {request:?}"
            );
        }
        if matches!(request, Request::Watch) {
            assert!(before.deadline().unwrap() <= self.now);
            assert_eq!(after.work.open_phase, before.work.open_phase);
        }
        assert!(
            after.turn == before.turn
                || matches!(request, Request::Consume(_) | Request::Resume(_))
        );
    }

    fn check_delivery(&mut self, request: &Request, before: &Goal, change: &Change) {
        let wake = self.goal.work.wake.as_ref().map(|wake| wake.id);
        if change.said == "may send: true" {
            assert!(self.sent.insert(wake.unwrap()), "a second message for one wake");
        }
        if let (Request::HookStop(terminal, is_named), "may send: true") = (request, &*change.said)
        {
            assert!(!before.waits_for_owner() && !before.is_closed());
            let driver = before.driver(self.now);
            let is_anothers = driver.is_some() && !before.is_held_by(terminal);
            let was_silent = before.work.wake.is_some() && driver == Some(Driver::Terminal);
            assert!(!is_anothers || (*is_named && was_silent), "a hook seized {before:?}");
        }
        // Once its message may be out, a wake goes only with a new turn, with the goal's end, or by
        // the act of someone who knows that its reader is gone.
        let sent = before.work.wake.as_ref().filter(|wake| self.sent.contains(&wake.id));
        if sent.is_some_and(|sent| wake != Some(sent.id)) {
            use Request::*;
            let may = matches!(
                request,
                Consume(_)
                    | Resume(_)
                    | Finish(..)
                    | WakeAgain(_)
                    | Answer
                    | Steer(_)
                    | HookStop(..)
                    | RecordCheck(..)
                    | Report(_, Activity::Idle, _)
            );
            assert!(may, "{request:?} dropped a wake that was past the fence");
        }
    }

    fn check_completion(&self, request: &Request, before: &Goal, change: &Change) {
        let after = &self.goal;
        let evidence = match &after.work.standing {
            Standing::Finished { evidence } if !before.is_closed() => {
                assert!(before.work.open_phase.is_none() && !before.brief.is_unread);
                Some(&**evidence)
            }
            _ => change.ended_phase.as_ref().and_then(Phase::evidence),
        };
        let allowed = match request {
            Request::Complete(_, _, given) | Request::Finish(_, given) if !before.is_checked() => {
                Some(&**given)
            }
            Request::RecordCheck(_, claim, true)
                if before.claim_digest().as_ref() == Some(claim) =>
            {
                before.work.claim.as_deref()
            }
            _ => None,
        };
        assert!(evidence.is_none() || evidence == allowed, "{request:?} completed something");
        let completed = change.ended_phase.as_ref().filter(|phase| phase.evidence().is_some());
        assert_eq!(
            after.work.phases_completed - before.work.phases_completed,
            i32::from(completed.is_some())
        );
        let done = |goal: &Goal| goal.brief.plan.progress().unwrap_or_default().0;
        let was_planned = completed.is_some_and(|phase| before.brief.plan.lists(&phase.title));
        assert_eq!(done(after), done(before) + usize::from(was_planned));
    }

    fn check_brief(&self, request: &Request, before: &Goal) {
        let (was, brief) = (&before.brief, &self.goal.brief);
        for lost in was.notes.iter().filter(|note| !brief.notes.contains(note)) {
            use NoteChange::{Replace, Retire};
            assert!(
                matches!(request, Request::Note(_, Replace(number, _) | Retire(number)) if *number == lost.number)
            );
        }
        for lost in was.instructions.iter().filter(|each| !brief.instructions.contains(each)) {
            assert!(matches!(request, Request::Withdraw(number) if *number == lost.number));
        }
        assert_eq!(brief.plan.next_ready().is_some(), brief.plan.remaining().next().is_some());
        if let (Request::Commit(_, title, _), true) =
            (request, self.goal.work.phases_begun > before.work.phases_begun)
        {
            assert!(
                was.plan.remaining().all(|item| item.title != **title || item.after.is_empty())
            );
        }
        let unread = |goal: &Goal| goal.work.question.clone().filter(|asked| asked.is_unread);
        if unread(before).is_some() && self.goal.open_question().is_some() {
            panic!("{request:?} lost an answer unread");
        }
    }

    fn remember(&mut self, request: &Request, before: &Goal, outcome: &Result<Option<Change>>) {
        fn learn<T: PartialEq>(known: &mut Vec<T>, latest: Option<T>) {
            known.extend(latest.filter(|latest| !known.contains(latest)));
        }
        let Ok(Some(change)) = outcome else { return };
        self.ended.extend(change.ended_phase.clone());
        learn(&mut self.turns, Some(self.goal.turn));
        learn(&mut self.phases, self.goal.work.open_phase.as_ref().map(|open| open.id));
        learn(&mut self.wakes, self.goal.work.wake.as_ref().map(|wake| wake.id));
        learn(&mut self.claims, self.goal.claim_digest());
        match (request, &self.goal.controller) {
            (Request::Resume(_), _) => {
                self.consumed.extend(before.work.wake.iter().map(|wake| (wake.id, self.goal.turn)))
            }
            (Request::Consume(wake), _) if self.goal.turn != before.turn => {
                assert_eq!(
                    self.consumed.insert(*wake, self.goal.turn),
                    None,
                    "one wake began two turns"
                );
            }
            (
                Request::Attach(view) | Request::AttachRunner(view, _),
                Some(Controller { generation, .. }),
            ) => {
                self.holders.push(Holder { controller_id: view.clone(), generation: *generation });
            }
            _ => {}
        }
    }

    /// Counted from outside: of all the wakes ever raised, those that could begin a turn now.
    fn active_wakes(&self) -> usize {
        let begins_a_turn = |wake: &&WakeId| {
            let mut goal = self.goal.clone();
            goal.consume(**wake, self.consumed.get(wake).copied(), self.now).is_ok()
                && goal.turn != self.goal.turn
        };
        self.wakes.iter().filter(begins_a_turn).count()
    }
}

#[test]
fn wakes_are_single_and_only_evidence_completes() {
    let reached = std::cell::RefCell::new(HashSet::new());
    let run = |steps: Vec<Step>| {
        let mut world = World::new();
        for step in steps {
            world.now += TimeDelta::seconds(step.seconds);
            let Some(request) = world.request(&step) else { continue };
            let outcome = world.send(&request);
            assert!(world.active_wakes() <= 1);

            // Unless it asks for a new turn, sending it again at once changes nothing more.
            if !matches!(request, Request::WakeAgain(_) | Request::Resume(_)) {
                let once = world.goal.clone();
                let again = world.send(&request).ok().flatten().map(|change| change.events);
                assert_eq!(
                    (&world.goal, again.unwrap_or_default()),
                    (&once, vec![]),
                    "{request:?}"
                );
            }
            world.requests.push(request);
            let wake = world.goal.work.wake.as_ref();
            reached.borrow_mut().extend([
                outcome.err().map_or(String::new(), |refusal| refusal.code.into()),
                format!("{:?}", world.goal.attention()),
                format!("{:?}", world.goal.status()),
                format!("{:?}", world.goal.driver(world.now)),
                format!(
                    "checked:{:?}",
                    world
                        .ended
                        .last()
                        .and_then(|phase| phase.check.as_ref())
                        .map(|check| check.passed)
                ),
                format!("{:?}", wake.map(|wake| wake.state)),
                format!("{:?}", wake.map(|wake| wake.reason)),
            ]);
        }
        Ok(())
    };
    TestRunner::new(seeded(900)).run(&steps(), run).unwrap();

    let wanted = "stale_turn stale_wake stale_controller phase_open phase_closed goal_closed wake_not_held Finished \
        Some(Question) Some(WakeUnconsumed) Some(NoProgress) Some(Delivered) Some(Recovery) Some(Answered) Some(Requested) \
        Some(CheckFailed) Some(Terminal) Some(Runner) checked:Some(true) answer_waiting claim_changed goal_changed item_waiting note_gone";
    let missed: Vec<_> =
        wanted.split(' ').filter(|each| !reached.borrow().contains(*each)).collect();
    assert_eq!(missed, [""; 0], "the simulation never got there");
}
