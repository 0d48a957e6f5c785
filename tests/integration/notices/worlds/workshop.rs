use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use crate::notices::rule::{Belief, Move, World, holds_in};
use crate::notices::text;
use crate::support::{App, Client, Project};

#[tokio::test]
async fn no_project_leaves_the_bench_without_a_notice() {
    holds_in::<Bench>().await;
}

struct Bench(Vec<Project>);

impl World for Bench {
    const MOVES: usize = 25;
    const NEWS: &[&str] = &["A project was archived"];

    async fn around(person: &Client, _: &App) -> Self {
        let (priya, assistant) = (person.joined_by("Priya").await, person.assistant().await);
        Self(vec![priya.project(&["Strip it"]).await, assistant.project(&["Paint it"]).await])
    }

    async fn beliefs(&self, _: &App) -> BTreeSet<Belief> {
        let listed = self.0[0].client.ok("list_projects", json!({})).await;
        let projects = listed["projects"].as_array().unwrap().iter();
        projects.map(|project| ("on the bench".into(), text(&project["id"]))).collect()
    }

    async fn stir(&mut self, rng: &mut Rng, _: &App) -> Move {
        let project = &mut self.0[rng.usize(..2)];
        let (deed, change) = match rng.u8(..5) {
            0 | 1 => ("archive", json!({ "archived": true })),
            2 | 3 => ("restore", json!({ "archived": false })),
            _ => ("rename", json!({ "title": rng.u8(..).to_string() })),
        };
        if let Ok(mut edited) = project.client.call("edit_project", project.input(change)).await {
            project.short = edited["project"].take();
        }
        Move::Made(deed)
    }
}
