use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use crate::briefings::{Job, edit_source};
use crate::notices::rule::{Belief, Move, World, holds_in};
use crate::notices::text;
use crate::support::{App, Client};

#[tokio::test]
async fn no_briefing_is_outdated_or_withdrawn_without_a_notice() {
    holds_in::<Fair>().await;
}

struct Fair {
    priya: Client,
    assistant: Client,
    jobs: [Job; 2],
}

impl World for Fair {
    const MOVES: usize = 40;
    const NEWS: &[&str] = &[
        "A confirmed briefing is out of date",
        "A briefing was withdrawn",
        "The link to a briefing was ended",
    ];

    async fn around(person: &Client, _: &App) -> Self {
        let priya = person.joined_by("Priya").await;
        let jobs = [Job::with_two_sources(&priya).await, Job::start(&priya, json!({})).await];
        Self { priya, assistant: person.assistant().await, jobs }
    }

    async fn beliefs(&self, _: &App) -> BTreeSet<Belief> {
        let mut beliefs = BTreeSet::new();
        for job in &self.jobs {
            let briefing = job.read().await;
            let held = match briefing["status"].as_str() {
                Some("completed") => ["confirmed", "allowed"].as_slice(),
                Some("active") => &["allowed"],
                _ => &[],
            };
            beliefs.extend(held.iter().map(|belief| ((*belief).into(), text(&briefing["id"]))));
        }
        beliefs
    }

    async fn stir(&mut self, rng: &mut Rng, _: &App) -> Move {
        let job = &mut self.jobs[rng.usize(..2)];
        let (anyone, word) = (if rng.bool() { &self.priya } else { &self.assistant }, rng.u32(..));
        let deed = match (text(&job.read().await["status"]).as_str(), rng.u8(..6)) {
            ("revoked", _) => {
                *job = Job::start(&self.priya, json!({})).await;
                "start"
            }
            (_, 0) => {
                job.write("withdraw_permission", json!({})).await;
                "withdraw"
            }
            ("active", 2..) => {
                job.write("confirm_briefing", job.draft().await).await;
                "confirm"
            }
            (_, 1) if rng.bool() => {
                job.share().await;
                job.unshare().await;
                "end its link"
            }
            (_, 2 | 3) => {
                job.write("edit_briefing", json!({ "title": word.to_string() })).await;
                "rename"
            }
            _ => {
                edit_source(anyone, "venue", &format!("Entrance: Door {word}")).await;
                "edit a source"
            }
        };
        Move::Made(deed)
    }
}
