//! What spans the domains.

mod console;
mod inbox;
mod search;
mod webhook;
mod where_was_i;

use serde_json::{Value, json};

use crate::briefings::Job;
use crate::goals::Model;
use crate::household::Family;
use crate::pursuits::{Team, WINNER};
use crate::support::{App, Client};

/// A workspace in which something waits in each of the four domains that can ask.
struct Asked {
    owner: Client,
    parks: Family,
    job: Job,
    model: Model,
    proposal: Value,
}

impl Asked {
    async fn new(app: &App) -> Self {
        let (ahmads, parks) = Family::pair(app).await;
        Self::at(app, ahmads, parks).await
    }

    async fn at(app: &App, ahmads: Family, parks: Family) -> Self {
        let owner = ahmads.0.clone();
        let job = Job::with_two_sources(&owner).await;
        job.draft().await;
        let mut model = Model::start(&owner).await;
        model.write("commit", json!({ "title": "Shelves" })).await;
        model.write("yield", json!({ "summary": "Stuck", "question": "Oak or pine?" })).await;
        owner.ok("load_sample", json!({ "domain": "pursuits" })).await;
        let proposal = Team::of(&owner).shortlist(WINNER, json!({})).await.unwrap();
        ahmads.ask().await;
        app.catch_up().await;
        Self { owner, parks, job, model, proposal }
    }
}
