//! What remains to be done, and in which order. An item is known by its title, so a phase takes
//! one up by having that title, and completing the phase ticks it off.

use std::collections::{HashMap, HashSet};

use carryover_kernel::input::{Pasted, pasted_list};
use carryover_kernel::paging::Budget;
use carryover_kernel::text::{lines, listed, match_key, one_line, quoted};
use carryover_kernel::{Refusal, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::brief::ROOM_FOR_THE_PLAN;

const MOST_REMAINING: usize = 100;
/// Begins a line of a plan's text that names what the item above waits for.
const AFTER: &str = "after:";

type Title = Text<200>;

/// Those that are done, in the order in which they were, and the rest in the order that was given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan(Vec<Item>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub title: String,
    /// The titles of items that are not done yet.
    pub after: Vec<String>,
    pub is_done: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemStatus {
    Done,
    UnderWay,
    Ready,
    Waiting,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Wanted {
    pub title: Title,
    /// Titles of the items that it waits for.
    pub after: Option<Vec<Title>>,
}

impl Wanted {
    /// A text has an item on each line. Its headings and ticked boxes are not things that remain.
    pub fn all(items: Pasted<Self>) -> Result<Vec<Self>> {
        let text = match items {
            Pasted::List(items) => return Ok(items),
            Pasted::Text(text) => text,
        };
        let (mut items, mut is_skipping) = (Vec::<Self>::new(), false);
        for (line, number) in lines(&text).zip(1..) {
            let Some(words) = pasted_list(line).pop() else { continue };
            let wrong =
                |problem| Refusal::invalid("items", format!("has a line {number} that {problem}"));
            let marks = line.split_once(words).map_or("", |(marks, _)| marks);
            let awaited = words
                .split_at_checked(AFTER.len())
                .filter(|(start, _)| start.eq_ignore_ascii_case(AFTER));
            match (awaited, items.last_mut()) {
                (Some(_), _) if is_skipping => {}
                (Some((_, title)), Some(item)) => {
                    item.after.get_or_insert_default().push(Title::new(title).map_err(wrong)?)
                }
                (Some(_), None) => return Err(wrong("says “after:” with no item above it".into())),
                (None, _) => {
                    let is_heading =
                        words.starts_with('#') && words.trim_start_matches('#').starts_with(' ');
                    is_skipping = is_heading || marks.contains(['x', 'X', '☑', '☒', '✓']);
                    if !is_skipping {
                        items.push(Self { title: Title::new(words).map_err(wrong)?, after: None });
                    }
                }
            }
        }
        Ok(items)
    }
}

impl Item {
    pub fn status(&self, open_phase: Option<&str>) -> ItemStatus {
        match open_phase {
            _ if self.is_done => ItemStatus::Done,
            Some(title) if key(title) == key(&self.title) => ItemStatus::UnderWay,
            _ if self.after.is_empty() => ItemStatus::Ready,
            _ => ItemStatus::Waiting,
        }
    }
}

impl Plan {
    pub fn items(&self) -> &[Item] {
        &self.0
    }

    pub fn remaining(&self) -> impl Iterator<Item = &Item> {
        self.0.iter().filter(|item| !item.is_done)
    }

    /// So many done, of so many. `None` if there is no plan.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let total = self.0.len();
        (total > 0).then(|| (total - self.remaining().count(), total))
    }

    pub fn is_done(&self) -> bool {
        self.progress().is_some_and(|(done, total)| done == total)
    }

    pub fn next_ready(&self) -> Option<&Item> {
        self.remaining().find(|item| item.after.is_empty())
    }

    /// What remains, as [`Wanted::all`] reads it.
    pub fn as_text(&self) -> String {
        let lines = self.remaining().flat_map(|Item { title, after, .. }| {
            [title.clone()]
                .into_iter()
                .chain(after.iter().map(|title| format!("  {AFTER} {title}")))
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    pub(super) fn lists(&self, title: &str) -> bool {
        self.find(title).is_some()
    }

    pub(super) fn check_ready(&self, title: &str) -> Result<()> {
        let Some(Item { after, .. }) = self.find(title).filter(|item| !item.after.is_empty())
        else {
            return Ok(());
        };
        let awaited = listed(after.iter().map(|title| quoted(title)));
        Err(Refusal::conflict("item_waiting", format!("In the plan, that waits for {awaited}."))
            .advising("Commit to an item that is ready, or change the order with plan_goal."))
    }

    /// Says whether that was an item.
    pub(super) fn tick(&mut self, title: &str) -> bool {
        let Some(title) = self.find(title).map(|item| item.title.clone()) else { return false };
        self.0.retain(|item| item.is_done || item.title != title);
        self.0.iter_mut().for_each(|item| item.after.retain(|awaited| *awaited != title));
        let done = self.0.iter().take_while(|item| item.is_done).count();
        self.0.insert(done, Item { title, after: Vec::new(), is_done: true });
        true
    }

    /// The item that is under way stays, since "what remains" is often meant as "after this".
    pub(super) fn with_remaining(
        &self,
        wanted: &[Wanted],
        under_way: Option<&str>,
    ) -> Result<Self> {
        if wanted.len() > MOST_REMAINING {
            return Err(too_long());
        }
        let mut titles = HashMap::new();
        for Wanted { title, .. } in wanted {
            if titles.insert(key(title), tidied(title)).is_some() {
                return Err(Refusal::invalid("items", format!("has {} twice", quoted(title))));
            }
        }
        let kept = under_way
            .and_then(|title| self.find(title))
            .filter(|item| !titles.contains_key(&key(&item.title)));
        let mut remaining =
            Vec::from_iter(kept.map(|item| Item { after: Vec::new(), ..item.clone() }));
        titles.extend(remaining.iter().map(|item| (key(&item.title), item.title.clone())));

        let done = self.0.iter().filter(|item| item.is_done);
        let done_keys: HashSet<_> = done.clone().map(|item| key(&item.title)).collect();
        for Wanted { title, after: awaited } in wanted {
            let mut after = Vec::new();
            for awaited in awaited.iter().flatten() {
                match titles.get(&key(awaited)) {
                    Some(title) if !after.contains(title) => after.push(title.clone()),
                    None if !done_keys.contains(&key(awaited)) => {
                        let problem = format!(
                            "has {} wait for {}, which is not the title of an item",
                            quoted(title),
                            quoted(awaited)
                        );
                        return Err(Refusal::invalid("items", problem));
                    }
                    _ => {}
                }
            }
            remaining.push(Item { title: tidied(title), after, is_done: false });
        }
        check_no_circle(&remaining)?;
        if !Budget::of(ROOM_FOR_THE_PLAN).affords(&remaining) {
            return Err(too_long());
        }
        Ok(Self(done.cloned().chain(remaining).collect()))
    }

    fn find(&self, title: &str) -> Option<&Item> {
        let wanted = key(title);
        self.remaining().find(|item| key(&item.title) == wanted)
    }
}

fn check_no_circle(items: &[Item]) -> Result<()> {
    let mut stuck: Vec<&Item> = items.iter().collect();
    loop {
        let titles: HashSet<&String> = stuck.iter().map(|item| &item.title).collect();
        stuck.retain(|item| item.after.iter().any(|awaited| titles.contains(awaited)));
        match stuck.len() {
            0 => return Ok(()),
            left if left < titles.len() => {}
            _ => {
                let circle = listed(stuck.iter().map(|item| quoted(&item.title)));
                return Err(Refusal::invalid(
                    "items",
                    format!("waits in a circle, so {circle} could never begin"),
                ));
            }
        }
    }
}

/// On one line, and without a list's number or bullet.
fn tidied(title: &str) -> String {
    let line = one_line(title);
    pasted_list(&line).first().map_or(line.as_str(), |words| words).into()
}

fn key(title: &str) -> String {
    match_key(tidied(title).trim_end_matches('.'))
}

fn too_long() -> Refusal {
    let message = "A plan holds at most 100 items that remain, of about 6,000 characters in all. Plan \
                   the far end in larger pieces.";
    Refusal::limit_reached(MOST_REMAINING, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Plan> {
        Plan::default().with_remaining(&Wanted::all(Pasted::Text(text.into()))?, None)
    }

    #[test]
    fn a_to_do_list_as_people_keep_it_gives_the_plan_that_remains() {
        let pasted = "\u{feff}## Week 1\r\n- [x] Read the code\r\n  after: nothing\r\n- [ ] Add  the index\r\n\r\n\
                      2) Backfill\r\n    - After: add the INDEX.\r\n* #12 fix xterm\r\n";
        let plan = read(pasted).unwrap();
        assert_eq!(
            plan.as_text(),
            "Add the index\nBackfill\n  after: Add the index\n#12 fix xterm"
        );
        assert_eq!(read(&plan.as_text()).unwrap(), plan);
    }

    #[test]
    fn a_plan_that_could_not_be_followed_is_refused_with_its_cause() {
        let many = (0..=MOST_REMAINING).map(|n| format!("Item {n}\n")).collect::<String>();
        for (text, words) in [
            ("A\na.", "has “a.” twice"),
            ("A\nafter: B", "wait for “B”, which is not"),
            ("A\nafter: B\nB\nafter: A\nC", "“A” and “B” could never begin"),
            ("A\nafter: A", "“A” could never begin"),
            ("after: A", "line 1 that says “after:”"),
            (&format!("A\n{}", "x".repeat(201)), "line 2 that must have at most 200"),
            (&many, "at most 100 items"),
        ] {
            let message = read(text).unwrap_err().message;
            assert!(message.contains(words), "{message}");
        }
    }

    #[test]
    fn replanning_keeps_what_is_done_and_what_is_under_way() {
        let mut plan = read("A\nB\nafter: A\nC").unwrap();
        assert!(plan.tick("1. a") && !plan.tick("A"));
        let wanted = Wanted::all(Pasted::Text("D\nafter: A\nafter: B".into())).unwrap();
        let plan = plan.with_remaining(&wanted, Some("B")).unwrap();
        assert_eq!((plan.as_text(), plan.progress()), ("B\nD\n  after: B".into(), Some((1, 3))));
    }
}
