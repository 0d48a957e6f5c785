//! Whatever is done, the link has exactly the words that were confirmed and still hold.
//!
//! Every line of a note and every statement has a word that stands nowhere else. The model knows
//! only which words each rests on, and nothing of blocks or marks.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Job, add_source, edit_source, says, takes, under};
use crate::support::{App, Client, each, merged, new_id};

const SOURCES: [&str; 2] = ["a", "b"];
const MOVES: usize = 45;

type Words = BTreeSet<String>;

/// Each is "zq", a few letters and "¤", which nothing else on a page is.
fn words_in(text: &str) -> Words {
    let pieces = text.split("zq").skip(1).filter_map(|rest| rest.split_once('¤'));
    pieces.filter(|(word, _)| word.len() < 4).map(|(word, _)| format!("zq{word}¤")).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Sentence,
    Item,
    Row,
    /// All have one label, so they conflict.
    Fact,
}

struct World {
    rng: Rng,
    owner: Client,
    job: Job,
    last_word: u32,
    notes: [Vec<(Shape, String)>; 2],
    is_used: [bool; 2],
    overruled: Words,
    /// For each statement's word, the words of the lines that it rests on.
    rests_on: BTreeMap<String, Words>,
    on_link: Words,
}

impl World {
    fn word(&mut self) -> String {
        self.last_word += 1;
        let letters = self
            .last_word
            .to_string()
            .into_bytes()
            .into_iter()
            .map(|it| char::from(it + b'a' - b'0'));
        format!("zq{}¤", letters.collect::<String>())
    }

    fn line(&mut self) -> (Shape, String) {
        (
            self.rng.choice([Shape::Sentence, Shape::Item, Shape::Row, Shape::Fact]).unwrap(),
            self.word(),
        )
    }

    fn text(&self, source: usize) -> String {
        let all = |wanted, write: fn(&str) -> String| -> String {
            let lines = self.notes[source].iter().filter(|(shape, _)| *shape == wanted);
            lines.map(|(_, word)| write(word)).collect()
        };
        format!(
            "Hello there, all.\n\n{}{}\nThe list.\n\n{}\n| x | y | z |\n|-|-|-|\n{}",
            all(Shape::Sentence, |word| format!("Mind {word}.\n\n")),
            all(Shape::Fact, |word| format!("Gate: {word}\n")),
            all(Shape::Item, |word| format!("- {word}\n")),
            all(Shape::Row, |word| format!("| {word} | | |\n")),
        )
    }

    /// The words that go out of each source that is used, with that source.
    async fn current(&self) -> BTreeMap<String, &'static str> {
        let mut current = BTreeMap::new();
        for source in (0..2).filter(|source| self.is_used[*source]) {
            let read =
                self.owner.ok("read_workshop", json!({ "source_id": SOURCES[source] })).await;
            let shown =
                &words_in(&self.text(source)) - &words_in(&read["source"]["hidden"].to_string());
            current
                .extend((&shown - &self.overruled).into_iter().map(|word| (word, SOURCES[source])));
        }
        current
    }

    async fn stir(&mut self) -> &'static str {
        let (briefing, source) = (self.job.read().await, self.rng.usize(..2));
        let at = self.rng.usize(..self.notes[source].len());
        let is_open = briefing["status"] == "active";
        let statement = briefing["statements"].as_array().and_then(|all| self.rng.choice(all));
        match self.rng.u8(..12) {
            0..6 if is_open && briefing["draft"].is_object() => {
                if let Some(conflict) = briefing["conflicts"].get(0).filter(|_| self.rng.bool()) {
                    let losers = each(&conflict["sides"], "text").split_off(1);
                    self.overruled.extend(words_in(&losers.concat()));
                    self.job
                        .write("settle_conflict", json!({ "conflict": conflict["id"], "keep": 1 }))
                        .await;
                    return "pick";
                }
                self.job.confirm().await;
                self.on_link = words_in(&self.job.download().await.text);
                return "confirm";
            }
            0..2 if is_open => {
                self.job.draft().await;
                return "prepare";
            }
            0..8 if is_open => return self.compose(&briefing).await,
            0 | 1 | 8 if let Some(statement) = statement.filter(|it| it["text"].is_string()) => {
                let new = self.word();
                // The owner's rewording of a stale statement rests on whatever they were shown.
                let quotes = statement["quotes"].as_array().unwrap().iter();
                let shown =
                    quotes.map(|it| if it["changed"] == true { &it["now"] } else { &it["quote"] });
                let shown = words_in(&shown.map(Value::to_string).collect::<String>());
                self.rests_on.insert(new.clone(), shown);
                self.job
                    .write("save_statement", json!({ "statement": statement["id"], "text": new }))
                    .await;
                return "reword";
            }
            2 | 9 => {
                let (id, word) = (SOURCES[source], &self.notes[source][at].1);
                let version = self.owner.ok("read_workshop", json!({ "source_id": id })).await["source"]["version"].take();
                let choice = if self.rng.u8(..3) > 0 { "hide" } else { "show" };
                let input = json!({ "source_id": id, "expected_version": version, choice: [word], "request_id": new_id() });
                self.owner.ok("save_source", input).await;
                return "hide or show";
            }
            3 if self.is_used[1 - source] => {
                self.is_used[source] ^= true;
                self.overruled = &self.overruled - &words_in(&self.text(source));
                let change = if self.is_used[source] { "add_sources" } else { "remove_sources" };
                self.job.write("edit_briefing", json!({ change: [SOURCES[source]] })).await;
                return "add or remove a source";
            }
            4 | 10 => {
                let line = self.line();
                self.notes[source].insert(at, line);
            }
            _ => self.notes[source][at].1 = self.word(),
        }
        edit_source(&self.owner, SOURCES[source], &self.text(source)).await;
        "edit a note"
    }

    /// Drops what is stale, and adds a few statements.
    async fn compose(&mut self, briefing: &Value) -> &'static str {
        let current = self.current().await;
        let mut statements = vec![takes(SOURCES[usize::from(!self.is_used[0])], "Hello there")];
        for (quote, source) in self.rng.choose_multiple(current, 3) {
            let word = self.word();
            statements.push(if self.rng.bool() {
                takes(source, &quote)
            } else {
                says(&word, source, &quote)
            });
            self.rests_on.insert(word, [quote].into());
        }
        let stale: Vec<_> =
            briefing["stale"].as_array().into_iter().flatten().map(|it| &it["id"]).collect();
        let rest = json!({ "remove": stale, "keep_others": self.rng.bool() });
        self.job.compose(merged(under("Plan", statements), rest)).await;
        "compose"
    }
}

#[tokio::test]
async fn the_link_never_has_a_word_that_is_hidden_unconfirmed_or_outdated_and_keeps_the_rest() {
    let app = App::start().await;
    let (mut withholdings, mut deeds) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..4 {
        let owner = app.owner().await;
        for title in SOURCES {
            add_source(&owner, title, "Hello there, all.", &[]).await;
        }
        let job = Job::start(&owner, json!({})).await;
        let link = job.share().await;
        let (notes, overruled, rests_on, on_link) = Default::default();
        let (rng, is_used) = (Rng::with_seed(seed), [true; 2]);
        let mut world =
            World { rng, owner, job, last_word: 0, notes, is_used, overruled, rests_on, on_link };
        for (source, id) in SOURCES.into_iter().enumerate() {
            world.notes[source] = (0..5).map(|_| world.line()).collect();
            edit_source(&world.owner, id, &world.text(source)).await;
        }
        for step in 0..MOVES {
            let (deed, current) = (world.stir().await, world.current().await);
            let holds = |word: &String| match world.rests_on.get(word) {
                Some(lines) => lines.iter().all(|line| current.contains_key(line)),
                None => current.contains_key(word),
            };
            let held: Words = world.on_link.iter().filter(|word| holds(word)).cloned().collect();
            if held != world.on_link {
                assert_ne!(
                    deed, "confirm",
                    "seed {seed}, step {step}: an outdated word was confirmed"
                );
                withholdings.insert(deed);
            }
            let shown = words_in(&app.stranger().get(&link).await.text);
            assert_eq!(shown, held, "seed {seed}, step {step}, after {deed}");
            world.on_link = held;
            deeds.insert(deed);
        }
    }
    assert_eq!((deeds.len(), withholdings.len()), (8, 4), "{deeds:?} {withholdings:?}");
}
