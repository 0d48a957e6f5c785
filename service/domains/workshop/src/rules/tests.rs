use std::collections::{HashMap, HashSet};

use carryover_kernel::input::Pasted;
use carryover_kernel::testing::seeded;
use carryover_kernel::text::match_key;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn text<const MAX: usize>(words: &str) -> Text<MAX> {
    Text::new(words).unwrap()
}

fn steps(count: usize) -> Vec<Step> {
    (1..=count).map(|number| Step::new(Id::generate(), text(&format!("s{number}")))).collect()
}

/// A project with its tray, kept as the store would keep it.
#[derive(Clone, Debug, PartialEq)]
struct Bench {
    project: Project,
    tray: Vec<Part>,
    fitted: HashMap<StepId, Vec<Part>>,
}

impl Bench {
    fn with_steps(count: usize) -> Self {
        let (project, _) =
            Project::start(Id::generate(), text("Bike"), steps(count), 0, NOW).unwrap();
        Self { project, tray: Vec::new(), fitted: HashMap::new() }
    }

    fn stash(&mut self, quantity: u32, name: &str, location: &str, keep: bool) -> Result<Change> {
        let places = self
            .tray
            .iter()
            .filter(|part| match_key(&part.name) == match_key(name))
            .cloned()
            .collect();
        let stash = Stash {
            name: text(name),
            location: text(location),
            quantity: Some(quantity),
            keep_other_places: Some(keep),
            keep_quantity: None,
            step_id: None,
        };
        self.project.stash(stash, places, Id::generate(), NOW).map(|change| self.store(change))
    }

    fn complete(&mut self, named: Option<StepId>) -> Result<Change> {
        self.project.complete_step(named, &self.tray, NOW).map(|change| self.store(change))
    }

    fn undo(&mut self) -> Result<Change> {
        let fitted = self.project.last_done().and_then(|step| self.fitted.get(&step.id));
        let undone =
            self.project.undo_completion(fitted.cloned().unwrap_or_default(), &self.tray, NOW);
        undone.map(|change| self.store(change))
    }

    fn reassemble(&mut self) -> Result<Change> {
        self.project
            .start_reassembly(&self.tray, Id::generate, NOW)
            .map(|change| self.store(change))
    }

    fn store(&mut self, change: Change) -> Change {
        match &change.touched {
            Touched::Tray { put, removed } => {
                self.tray.retain(|part| {
                    !removed.contains(&part.id) && put.as_ref().is_none_or(|put| put.id != part.id)
                });
                self.tray.extend(put.clone());
            }
            Touched::Reversed { step, strays } => {
                let strays = self.tray.iter_mut().filter(|part| strays.contains(&part.id));
                strays.for_each(|part| part.step_id = Some(*step));
            }
            Touched::Fitted { step, parts } => {
                self.tray.retain(|part| !parts.contains(part));
                self.fitted.insert(*step, parts.clone());
            }
            Touched::Unfitted { step, parts, reverses, strays } => {
                let strays = self.tray.iter_mut().filter(|part| strays.contains(&part.id));
                strays.for_each(|part| part.step_id = Some(*reverses));
                self.tray.extend(parts.clone());
                self.fitted.remove(step);
            }
            _ => {}
        }
        self.tray.sort_by_key(|part| part.id.uuid());
        change
    }

    fn edit(&mut self, edit: Edit) -> Result<Change> {
        self.project.edit(edit, Id::generate, NOW)
    }

    fn id(&self, number: usize) -> StepId {
        self.project.steps[number - 1].id
    }

    fn plan(&self) -> String {
        self.project.steps.iter().map(|step| step.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn stashing_again_moves_the_part_and_names_the_old_place() {
    let mut bench = Bench::with_steps(1);
    let mut said = |quantity, name, location, keep| {
        bench.stash(quantity, name, location, keep).unwrap().description
    };
    assert_eq!(said(6, "brass screws", "tray", false), "Stashed 6 brass screws in “tray”.");
    assert_eq!(
        said(4, "Brass  Screws", "jar", false),
        "Stashed 4 Brass Screws in “jar”, instead of “tray”."
    );
    assert_eq!(
        said(2, "brass screws", "tin", true),
        "Stashed 2 brass screws in “tin”, as well as “jar”."
    );
    assert_eq!(
        said(3, "brass screws", "tin", true),
        "Stashed 3 brass screws in “tin” (the count there was 2), as well as “jar”."
    );
    assert_eq!(said(0, "brass screws", "TIN", true), "Took brass screws out of “tin”.");
    assert_eq!(said(0, "brass screws", "anywhere", false), "Took brass screws out of “jar”.");
    assert_eq!(bench.stash(0, "brass screws", "jar", false).unwrap_err().code, "not_found");
}

#[test]
fn a_full_tray_still_lets_parts_move() {
    let mut bench = Bench::with_steps(1);
    drop(bench.stash(1, "nut", "tin", false).unwrap());
    bench.project.parts_total = MAX_PARTS;
    assert_eq!(bench.stash(1, "bolt", "tin", false).unwrap_err().code, "limit_reached");
    assert_eq!(bench.stash(1, "nut", "jar", true).unwrap_err().code, "limit_reached");
    assert!(bench.stash(1, "nut", "jar", false).is_ok());
}

#[test]
fn projects_and_steps_stop_at_their_limits() {
    let start = |count, others| {
        Project::start(Id::generate(), text("Bike"), steps(count), others, NOW).err()
    };
    assert_eq!(start(MAX_STEPS, MAX_PROJECTS - 1), None);
    assert_eq!(start(MAX_STEPS + 1, 0).unwrap().code, "limit_reached");
    assert_eq!(start(1, MAX_PROJECTS).unwrap().code, "limit_reached");
    let one_more = Edit { add_steps: Some(Pasted::List(vec![text("x")])), ..Edit::default() };
    assert_eq!(Bench::with_steps(MAX_STEPS).edit(one_more).unwrap_err().code, "limit_reached");
}

#[test]
fn edits_sent_together_apply_in_order() {
    let mut bench = Bench::with_steps(5);
    drop(bench.project.complete_step(None, &[], NOW).unwrap());
    let edit = Edit {
        step_id: Some(bench.id(5)),
        step_text: Some(text("last")),
        move_to: Some(2),
        remove_steps: Some(vec![bench.id(3)]),
        add_steps: Some(Pasted::List(vec![text("a"), text("b")])),
        add_at: Some(3),
        ..Edit::default()
    };
    drop(bench.edit(edit).unwrap());
    assert_eq!(bench.plan(), "s1 last a b s2 s4");

    let step_order = Some([6, 5, 4, 3, 2].map(|number| bench.id(number)).into());
    drop(bench.edit(Edit { step_order, ..Edit::default() }).unwrap());
    assert_eq!(bench.plan(), "s1 s4 s2 b a last");
}

#[test]
fn a_note_knows_when_later_steps_have_overtaken_it() {
    let Bench { mut project, .. } = Bench::with_steps(3);
    drop(project.complete_step(None, &[], NOW).unwrap());
    drop(project.pause(None, Some(text("sand it")), NOW).unwrap());
    drop(project.resume(NOW).unwrap());
    assert_eq!(project.steps_done_since_checkpoint(), 0);
    drop(project.complete_step(None, &[], NOW).unwrap());
    assert_eq!(project.steps_done_since_checkpoint(), 1);
    drop(project.undo_completion(Vec::new(), &[], NOW).unwrap());
    assert_eq!(project.steps_done_since_checkpoint(), 0);
}

#[test]
fn a_reassembly_comes_next_and_takes_what_came_off_at_an_unfinished_step_first() {
    let mut bench = Bench::with_steps(3);
    assert_eq!(bench.reassemble().unwrap_err().code, "nothing_to_reverse");
    for name in ["nut", "cone"] {
        drop(bench.stash(1, name, "tin", false).unwrap());
        drop(bench.complete(None).unwrap());
    }
    drop(bench.stash(9, "balls", "jar", false).unwrap());
    drop(bench.reassemble().unwrap());
    assert_eq!(bench.plan(), "s1 s2 In reverse: s2 In reverse: s1 s3");
    assert_eq!(bench.reassemble().unwrap_err().code, "reassembly_started");
    assert_eq!(
        bench.complete(None).unwrap().description,
        "Completed step 3, “In reverse: s2”, and put back 9 balls and cone."
    );
}

#[test]
fn a_second_reassembly_reverses_only_what_was_done_since_the_first() {
    let mut bench = Bench::with_steps(2);
    for _ in 0..2 {
        drop([bench.complete(None), bench.reassemble(), bench.complete(None)].map(Result::unwrap));
    }
    assert_eq!(bench.plan(), "s1 In reverse: s1 s2 In reverse: s2");
    assert_eq!(bench.reassemble().unwrap_err().code, "nothing_to_reverse");
}

#[test]
fn a_part_that_came_off_again_is_not_doubled_by_undo() {
    let mut bench = Bench::with_steps(1);
    drop(bench.stash(1, "cone", "tub", false).unwrap());
    drop([bench.complete(None), bench.reassemble(), bench.complete(None)].map(Result::unwrap));
    drop(bench.stash(1, "Cone", "rag", false).unwrap());
    drop(bench.undo().unwrap());
    let listed = bench.project.parts_to_put_back(&bench.tray);
    assert_eq!((listed.len(), &*listed[0].location, &listed), (1, "rag", &bench.tray));
}

#[test]
fn photos_stop_at_their_limit() {
    let Bench { mut project, .. } = Bench::with_steps(1);
    project.photos_total = MAX_PHOTOS - 1;
    let mut add = || project.add_photo(Id::generate(), Subject::default(), &[], NOW).err();
    assert_eq!(
        [add(), add()].map(|refusal| refusal.map(|it| it.code)),
        [None, Some("limit_reached")]
    );
}

#[derive(Clone, Debug)]
enum Action {
    Complete(Option<Index>),
    Undo,
    Reassemble,
    Pause,
    Resume,
    Note,
    Stash(u32, String, String, bool),
    Archive(bool),
    Rework {
        moved: Option<(Index, usize)>,
        removed: Vec<Index>,
        added: usize,
        add_at: Option<usize>,
    },
}

fn action() -> impl Strategy<Value = Action> {
    let rework = (
        any::<Option<Index>>(),
        1..7_usize,
        prop::collection::vec(any::<Index>(), 0..3),
        0..3_usize,
        any::<bool>(),
    );
    prop_oneof![
        5 => any::<Option<Index>>().prop_map(Action::Complete),
        2 => Just(Action::Undo),
        2 => Just(Action::Reassemble),
        1 => Just(Action::Pause),
        3 => Just(Action::Resume),
        1 => Just(Action::Note),
        5 => (0..3_u32, "[aAb] ?x", "[pPqr]", any::<bool>()).prop_map(|(n, name, at, keep)| Action::Stash(n, name, at, keep)),
        1 => prop::bool::weighted(0.2).prop_map(Action::Archive),
        4 => rework.prop_map(|(moved, number, removed, added, placed)| Action::Rework {
            moved: moved.map(|step| (step, number)),
            removed,
            added,
            add_at: placed.then_some(number),
        }),
    ]
}

fn act(bench: &mut Bench, action: &Action) -> Result<Change> {
    let ids: Vec<StepId> = bench.project.steps.iter().map(|step| step.id).collect();
    let id = |index: &Index| *index.get(&ids);
    match action {
        Action::Complete(step) => bench.complete(step.as_ref().map(id)),
        Action::Undo => bench.undo(),
        Action::Reassemble => bench.reassemble(),
        Action::Pause => bench.project.pause(Some(text("tea")), None, NOW),
        Action::Resume => bench.project.resume(NOW),
        Action::Note => bench.project.add_note(Id::generate(), text("5 Nm"), None, NOW),
        Action::Stash(quantity, name, location, keep) => {
            bench.stash(*quantity, name, location, *keep)
        }
        Action::Archive(archived) => {
            bench.edit(Edit { archived: Some(*archived), ..Edit::default() })
        }
        Action::Rework { moved, removed, added, add_at } => bench.edit(Edit {
            step_id: moved.map(|(step, _)| id(&step)),
            move_to: moved.map(|(_, number)| number),
            remove_steps: Some(removed.iter().map(id).collect()),
            add_steps: Some(Pasted::List(vec![text("new"); *added])),
            add_at: *add_at,
            ..Edit::default()
        }),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn whatever_came_off_goes_back(stashes in prop::collection::vec(prop::option::of(("[a-d]", "[pq]", any::<bool>())), 0..30)) {
        let mut bench = Bench::with_steps(6);
        drop(bench.complete(None));
        for stash in stashes {
            drop(match stash {
                Some((name, location, keep)) => bench.stash(1, &name, &location, keep),
                None => bench.complete(None),
            });
        }
        drop(bench.reassemble().unwrap());
        while bench.project.is_reassembling() {
            drop(bench.complete(None).unwrap());
        }
        prop_assert_eq!((bench.tray, bench.project.parts_total), (Vec::new(), 0));
    }

    #[test]
    fn any_sequence_of_actions_keeps_a_project_sound(actions in prop::collection::vec(action(), 1..50)) {
        let mut bench = Bench::with_steps(3);
        for action in actions {
            let before = bench.clone();
            let touched = act(&mut bench, &action).map_or(Touched::Nothing, |change| change.touched);
            if matches!(touched, Touched::Nothing) {
                prop_assert_eq!(&bench, &before, "a refusal changes nothing");
                continue;
            }
            let (project, was) = (&bench.project, &before.project);
            let done = project.steps_done();
            prop_assert_eq!(project.revision, was.revision.next());
            prop_assert!(!project.steps.is_empty());
            prop_assert!(project.steps[done..].iter().all(|step| step.done.is_none()), "done steps come first");
            prop_assert_eq!(project.status == Status::Done, done == project.steps.len());
            prop_assert!(project.status != Status::Paused || project.checkpoint.is_some());
            prop_assert!(project.steps == was.steps || touched.includes_steps(), "changed steps are stored");

            match action {
                Action::Complete(_) => prop_assert_eq!((was.status, done), (Status::Active, was.steps_done() + 1)),
                Action::Undo => prop_assert_eq!(done + 1, was.steps_done()),
                _ => prop_assert_eq!(&project.steps[..done], &was.steps[..was.steps_done()], "done work stays as it was"),
            }

            let places: HashSet<_> =
                bench.tray.iter().map(|part| (match_key(&part.name), match_key(&part.location))).collect();
            prop_assert_eq!((places.len(), bench.tray.len()), (project.parts_total, project.parts_total));
            let names: HashSet<_> = before.tray.iter().map(|part| match_key(&part.name)).collect();
            if let Action::Complete(_) = action && names.len() == before.tray.len() {
                let mut undone = bench.clone();
                drop(undone.undo().unwrap());
                prop_assert_eq!((&undone.tray, &undone.project.steps), (&before.tray, &was.steps), "undo puts all back");
            }
            if let Action::Stash(quantity, name, _, false) = action {
                let lying = bench.tray.iter().filter(|part| match_key(&part.name) == match_key(&name));
                prop_assert_eq!(lying.map(|part| part.quantity).sum::<u32>(), quantity);
            }
        }
    }
}
