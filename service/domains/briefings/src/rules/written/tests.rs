//! Whatever the assistant and the owner do, the statements stay whole and the owner's stay theirs.

use carryover_kernel::testing::seeded;
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::rules::{Content, Item, Reading, Source, SourceId};

const LINES: usize = 5;
const HEADINGS: [&str; 3] = ["Morning", "Noon time", "Night"];

#[derive(Clone, Debug)]
enum Action {
    Compose { heading: usize, line: usize, replaces: Option<StatementId>, keeps_others: bool },
    EditNote(usize),
    Reword(StatementId),
    Remove(StatementId),
    Move(StatementId, bool),
    Rename(usize, usize),
}

fn action() -> impl Strategy<Value = Action> {
    let (id, heading) = (|| 1..8_u32, || 0..HEADINGS.len());
    let composing =
        (heading(), 0..LINES, prop::option::weighted(0.3, id()), prop::bool::weighted(0.8));
    prop_oneof![
        4 => composing.prop_map(|(heading, line, replaces, keeps_others)| Action::Compose { heading, line, replaces, keeps_others }),
        2 => (0..LINES).prop_map(Action::EditNote),
        2 => id().prop_map(Action::Reword),
        1 => id().prop_map(Action::Remove),
        2 => (id(), any::<bool>()).prop_map(|(id, is_up)| Action::Move(id, is_up)),
        1 => (heading(), heading()).prop_map(|(from, to)| Action::Rename(from, to)),
    ]
}

fn read(lines: &[String]) -> (Reading, String) {
    let text = lines.iter().map(|line| format!("{line}.\n\n")).join("");
    let content = Content { title: "Note".into(), text: text.clone(), ..Content::default() };
    let source = Source::first(SourceId("note".into()), content, false).unwrap();
    (Item::new(source.id.clone()).reading(&source), text)
}

fn statements(composition: &Composition) -> Vec<&Statement> {
    composition.statements().map(|(_, it)| it).sorted_by_key(|it| it.id).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_statement_is_lost_or_doubled_and_exactly_those_on_changed_lines_are_stale(
        actions in prop::collection::vec(action(), 1..30),
    ) {
        let mut lines = (0..LINES).map(|line| format!("L{line}x")).collect_vec();
        let mut composition = Composition::default();
        for (step, action) in actions.into_iter().enumerate() {
            let (before, mut next) = (composition.clone(), composition.clone());
            let outcome = match action {
                Action::Compose { heading, line, replaces, keeps_others } => {
                    let quotes = [json!({ "source_id": "note", "quote": lines[line] })];
                    let statements = [json!({ "text": lines[line], "quotes": quotes, "replaces": replaces })];
                    let sections = [json!({ "heading": HEADINGS[heading], "statements": statements })];
                    let proposal = json!({ "sections": sections, "keep_others": keeps_others });
                    let proposal = serde_json::from_value(proposal).unwrap();
                    let ((reading, text), mut found) = (read(&lines), Quotations::default());
                    found.look_in(&reading, &text, &proposal).unwrap();
                    before.clone().composed(&proposal, &found, false).map(|composed| next = composed)
                }
                Action::EditNote(line) => {
                    lines[line] = format!("L{line}v{step}x");
                    Ok(())
                }
                Action::Reword(id) => next.save(id, None, Some(&format!("Mine {step}"))),
                Action::Remove(id) => next.remove(id).map(drop),
                Action::Move(id, is_up) => next.move_statement(id, if is_up { Direction::Up } else { Direction::Down }),
                Action::Rename(from, to) => next.rename_section(HEADINGS[from], HEADINGS[to]),
            };
            if outcome.is_ok() {
                composition = next;
            }
            composition.doubt();
            composition.follow(&read(&lines).0, &[]);

            let (was, is) = (statements(&before), statements(&composition));
            prop_assert!(is.iter().map(|it| it.id).all_unique());
            prop_assert!(composition.topics.iter().map(|it| &it.heading).all_unique());
            prop_assert!(composition.topics.iter().all(|it| !it.statements.is_empty()));
            for statement in &is {
                prop_assert_eq!(statement.is_stale(), statement.quotations.iter().any(|it| !lines.contains(&it.text)));
            }
            match action {
                Action::Move(..) | Action::Rename(..) => prop_assert_eq!(was, is),
                Action::Compose { replaces, keeps_others, .. } => {
                    let may_go = |it: &Statement| Some(it.id) == replaces && it.is_stale();
                    prop_assert!(was.iter().all(|it| !it.is_owners() || may_go(it) || is.contains(it)));
                    prop_assert!(!keeps_others || was.iter().all(|old| is.iter().any(|it| it.id == old.id)));
                }
                _ => {}
            }
        }
    }
}
