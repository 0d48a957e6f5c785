//! Exporting, importing and deleting a workspace.

mod deleting;
mod files;
mod whole;

use serde_json::{Value, json};

use crate::briefings::Job;
use crate::goals::{Model, Runner};
use crate::household::{Family, agree, day};
use crate::pursuits::{SMALL, Team, WINNER, fresh};
use crate::support::{App, Client, new_id};

/// Work in all five domains: some of it settled, and some under way.
struct Busy {
    owner: Client,
    parks: Family,
    confirmed: Job,
    leased: (Job, Value),
    model: Model,
    permit: Value,
    approved: Value,
}

impl Busy {
    async fn new(app: &App) -> Self {
        let (ahmads, parks) = Family::pair(app).await;
        let owner = ahmads.0.clone();
        owner.ok("update_workspace", json!({ "name": "Büro 🔩", "time_zone": "Etc/GMT" })).await;
        agree(app, &ahmads, &parks).await;
        ahmads.add("Zain's swimming", 5, "10:00", json!({ "repeat": "weekly" })).await;
        owner.ok("find_help", json!({ "activity": "swimming", "date": day(5) })).await;
        let subscription = json!({ "name": "Work", "url": format!("{}/private-9f8e.ics", app.url), "request_id": new_id() });
        owner.ok("subscribe_calendar", subscription).await;

        owner.ok("load_sample", json!({ "domain": "workshop" })).await;
        owner.project(&["\"quoted\" \\ שלום"]).await.stash("nut", "tin").await;
        let guide = include_str!("../../fuzz/seeds/guide/guide.md");
        owner.ok("create_project", fresh(json!({ "title": "Gate", "steps": guide }))).await;
        let note = json!({ "title": "Shed", "text": "Oil it\n\nPay Jo", "hide": ["Pay Jo"] });
        owner.ok("save_source", fresh(note)).await;
        let confirmed = Job::with_two_sources(&owner).await;
        confirmed.write("confirm_briefing", confirmed.draft().await).await;
        let leased = Job::with_two_sources(&owner).await;
        let lease = leased.take_over("Ada").await;
        let mut model = Model::start(&owner).await;
        model.write("commit", json!({ "title": "Shelves" })).await;
        model.hand_over().await;
        model = model.successor().await;
        model
            .write(
                "plan",
                json!({ "items": ["Shelves", { "title": "Jars", "after": ["Shelves"] }] }),
            )
            .await;
        model.write("note", json!({ "text": "Mind the wasps" })).await;
        owner.ok("steer_goal", model.about(json!({ "text": "No nails" }))).await;
        owner
            .ok("edit_goal", model.about(json!({ "goal": "Sort the shed", "label": "shed" })))
            .await;
        let runner = Runner::checking(&model).await;
        model.write("complete", json!({ "evidence": "All up" })).await;
        runner.check(true).await;
        app.pass(30).await;
        model.view().await.acquire().await;

        owner.ok("load_sample", json!({ "domain": "pursuits" })).await;
        let team = Team::of(&owner);
        let permit = team.pursue(WINNER).await;
        team.edit("complete_permit", json!({ "permit_id": permit["id"] })).await;
        let approved = team.approved(SMALL).await;
        app.catch_up().await;
        Self { owner, parks, confirmed, leased: (leased, lease), model, permit, approved }
    }
}

pub async fn export(owner: &Client) -> String {
    let answer = owner.get("/export").await;
    assert_eq!((answer.status, answer.header("content-type")), (200, "application/json"));
    answer.text
}

pub async fn import(owner: &Client, file: impl Into<reqwest::Body>) -> Value {
    let answer = owner.post("/import", file).await;
    assert_eq!(answer.status, 200, "{}", answer.text);
    answer.json()
}

/// Without when it was made, and without the history's entries about imports.
fn content(file: &str) -> Value {
    let mut file: Value = serde_json::from_str(file).unwrap();
    file["exported_at"].take();
    file["tables"]["history"].as_array_mut().unwrap().retain(|entry| entry["action"] != "import");
    file
}
