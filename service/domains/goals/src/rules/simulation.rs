//! Models, views, the owner and the clock act on one goal in any order, each from what it last
//! heard, and any request may arrive again much later.

use std::collections::{HashMap, HashSet};

use carryover_kernel::testing::seeded;
use carryover_kernel::{Id, Result, Timestamp};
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
    let step = (0..28_u8, proptest::option::weighted(0.15, any::<Index>()), 0..8_u8, seconds);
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
                Request::Finish(turn, text) => goal.finish(*turn, text)?,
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

        if let (Request::Prepare(_, wake), "may send: true") = (request, &*change.said) {
            assert!(self.sent.insert(*wake), "a second may_send for one wake");
        }
        let completed = self.goal.work.phases_completed - before.work.phases_completed;
        let evidence = change.ended_phase.as_ref().and_then(Phase::evidence);
        match request {
            Request::Complete(turn, _, given) if completed == 1 => {
                assert_eq!((*turn, evidence), (before.turn, Some(&**given)));
            }
            _ => assert_eq!((completed, evidence), (0, None), "{request:?} completed a phase"),
        }
        if self.goal.status() == Status::Finished && !before.is_closed() {
            assert!(matches!(request, Request::Finish(turn, _) if *turn == before.turn));
            assert_eq!(before.work.open_phase, None);
        }
        if matches!(request, Request::Watch) {
            assert!(before.deadline().unwrap() <= self.now);
            assert_eq!(self.goal.work.open_phase, before.work.open_phase);
        }
        assert!(self.goal.turn == before.turn || matches!(request, Request::Consume(_)));

        // Only the owner, a consume or the goal's end may take a wake away once its message may be out.
        let sent = before.work.wake.as_ref().filter(|wake| self.sent.contains(&wake.id));
        if sent
            .is_some_and(|sent| self.goal.work.wake.as_ref().is_none_or(|wake| wake.id != sent.id))
        {
            let may = matches!(
                request,
                Request::Consume(_) | Request::WakeAgain(_) | Request::Answer | Request::Finish(..)
            );
            assert!(may, "{request:?} dropped a wake that was past the fence");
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
        match (request, &self.goal.controller) {
            (Request::Consume(wake), _) if self.goal.turn != before.turn => {
                assert_eq!(
                    self.consumed.insert(*wake, self.goal.turn),
                    None,
                    "one wake began two turns"
                );
            }
            (Request::Attach(view), Some(Controller { generation, .. })) => {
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

            // Whatever a model or a view sends, sending it again at once changes nothing more.
            if !matches!(request, Request::WakeAgain(_)) {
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
                format!("{:?}", wake.map(|wake| wake.state)),
                format!("{:?}", wake.map(|wake| wake.reason)),
            ]);
        }
        Ok(())
    };
    TestRunner::new(seeded(600)).run(&steps(), run).unwrap();

    let wanted = "stale_turn stale_wake stale_controller phase_open phase_closed goal_closed wake_not_held Finished \
        Some(Question) Some(WakeUnconsumed) Some(NoProgress) Some(Delivered) Some(Recovery) Some(Answered) Some(Requested)";
    let missed: Vec<_> =
        wanted.split(' ').filter(|each| !reached.borrow().contains(*each)).collect();
    assert_eq!(missed, [""; 0], "the simulation never got there");
}
