use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use crate::goals::Model;
use crate::notices::rule::{Belief, Move, World, holds_in};
use crate::notices::text;
use crate::support::{App, Client};

#[tokio::test]
async fn no_goal_ceases_to_be_under_way_without_a_word() {
    holds_in::<Shed>().await;
}

struct Shed {
    priya: Client,
    model: Model,
}

async fn begun(assistant: &Client) -> Model {
    let mut model = Model::start(assistant).await;
    model.write("commit", json!({ "title": "Shelves" })).await;
    model
}

impl World for Shed {
    const MOVES: usize = 50;
    const NEWS: &[&str] = &["A goal is finished", "A goal was stopped unfinished"];

    async fn around(person: &Client, _: &App) -> Self {
        Self {
            priya: person.joined_by("Priya").await,
            model: begun(&person.assistant().await).await,
        }
    }

    async fn beliefs(&self, _: &App) -> BTreeSet<Belief> {
        let goal = self.model.state().await;
        let beliefs = match goal["status"].as_str() {
            Some("active") => ["under way", "open"].as_slice(),
            Some("needs_attention") => &["open"],
            _ => &[],
        };
        beliefs.iter().map(|belief| ((*belief).into(), text(&goal["id"]))).collect()
    }

    async fn stir(&mut self, rng: &mut Rng, _: &App) -> Move {
        let goal = self.model.state().await;
        let which = json!({ "goal_id": goal["id"] });
        if matches!(goal["status"].as_str(), Some("finished" | "stopped")) {
            self.model = begun(&self.model.client).await;
            return Move::Made("start");
        }
        let (verb, words) = match rng.u8(..12) {
            0 | 1 => return Move::Hours(1),
            2 => {
                self.priya.ok("stop_goal", which).await;
                return Move::Made("Priya stops it");
            }
            3 => ("stop", json!({ "reason": "No wood" })),
            _ if goal["wake"].is_object() => ("consume", json!({})),
            4 | 5 => ("yield", json!({ "summary": "Stuck", "question": rng.u32(..).to_string() })),
            6 => ("commit", json!({ "title": "Hooks" })),
            _ if goal["phases_completed"] == goal["phases_total"] => {
                ("finish", json!({ "evidence": "A photo" }))
            }
            _ => ("complete", json!({ "evidence": "A photo" })),
        };
        self.model.attempt(verb, words).await;
        Move::Made(verb)
    }
}
