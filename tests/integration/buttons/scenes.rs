//! Workspaces in the states in which pages show their buttons, each with the page to begin on.

use carryover::domains::DOMAINS;
use serde_json::json;

use crate::briefings::{Job, add_source, says, under};
use crate::furnished::Furnished;
use crate::goals::Model;
use crate::household::{Family, agree, day, sample_soccer};
use crate::pursuits::{SMALL, Team, WINNER};
use crate::support::{App, Client};

pub async fn all(app: &App) -> Vec<(Client, String)> {
    let sampled = app.owner().await;
    for domain in DOMAINS {
        sampled.ok("load_sample", json!({ "domain": domain.name })).await;
    }
    let (host, guest) = (Family::named(app.owner().await, "Us").await, app.owner().await);
    let invite = host.0.ok("invite_household", json!({})).await["invite"].take();
    let invite = invite.as_str().unwrap().trim_start_matches(&app.url).to_owned();

    let owners = [
        app.owner().await,
        sampled,
        Furnished::new(app).await.owner,
        with_things_to_answer(app).await,
        with_real_work(app).await,
        with_a_term_and_a_guest(app).await,
        with_things_to_end(app).await,
        with_a_written_briefing(app).await,
        with_a_clean_file(app).await,
    ];
    let from_home = owners.into_iter().map(|owner| (owner, "/".into()));
    from_home.chain([(Family::named(guest, "Them").await.0, invite)]).collect()
}

async fn with_things_to_answer(app: &App) -> Client {
    let (mut model, owner) = Model::at_work(app).await;
    model.write("yield", json!({ "summary": "Stuck", "question": "Oak?" })).await;
    owner.ok("steer_goal", model.about(json!({ "text": "No nails" }))).await;
    Job::with_two_sources(&owner).await.draft().await;
    add_source(&owner, "Spare", "Not in any briefing", &[]).await;

    for domain in ["household", "pursuits"] {
        owner.ok("load_sample", json!({ "domain": domain })).await;
    }
    Team::of(&owner).shortlist(WINNER, json!({})).await.unwrap();
    owner.ok("find_help", sample_soccer(&owner).await).await;
    app.catch_up().await;
    Family(owner.clone()).approve().await;
    owner
}

async fn with_real_work(app: &App) -> Client {
    let (ahmads, parks) = Family::pair(app).await;
    agree(app, &ahmads, &parks).await;
    let event = format!("UID:a\nSUMMARY:Piano\nDTSTART:{}T090000", day(1).replace('-', ""));
    let ics = format!("BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n");
    let Family(owner) = ahmads;
    owner.ok("import_calendar", json!({ "name": "Family", "ics": ics })).await;

    let team = Team::of(&owner);
    let gates = json!({ "name": "Usual", "gates": "Turnover at least £500k", "effort_hours": 20 });
    team.edit("save_gate_set", gates).await;
    team.add(json!({ "title": "Wall", "value": "£1" })).await;
    let sheet = "Title,Value,Deadline\nRoof,£5,03/04/2099";
    owner.ok("follow_feed", json!({ "feed": "find_a_tender" })).await;
    owner.ok("preview_import", json!({ "name": "tenders.csv", "content": sheet })).await;
    owner
}

async fn with_a_term_and_a_guest(app: &App) -> Client {
    let (ahmads, parks) = Family::pair(app).await;
    let soon = app.kernel.clock.now() + chrono::TimeDelta::hours(2);
    let weekly = json!({ "title": "School", "start": soon, "minutes": 30, "repeat": "weekly" });
    ahmads.0.ok("add_calendar_event", weekly).await;
    ahmads
        .0
        .ok(
            "find_help",
            json!({ "activity": "school", "date": soon.date_naive(), "repeat_until": day(9) }),
        )
        .await;
    for family in [&ahmads, &parks] {
        app.catch_up().await;
        family.approve().await;
    }
    let peer_id = ahmads.0.ok("ledger", json!({})).await["balances"][0]["peer_id"].take();
    ahmads.0.ok("set_opening_balance", json!({ "peer_id": peer_id, "balance": 1 })).await;
    let event_id = parks.add("Piano", 4, "09:00", json!({})).await;
    parks
        .0
        .ok("create_cover_link", json!({ "event_id": event_id, "date": day(4), "name": "Gran" }))
        .await;
    parks.0
}

async fn with_a_written_briefing(app: &App) -> Client {
    let owner = app.owner().await;
    add_source(&owner, "Hall", "Door: West\nDoor: East\nTea: free\nUrn: on\nUrn: off", &[]).await;
    let [written, confirmed] =
        [Job::start(&owner, json!({})).await, Job::start(&owner, json!({})).await];
    written
        .compose(under("Plan", ["West", "free"].map(|quote| says("Fine.", "hall", quote))))
        .await;
    let conflict = written.read().await["conflicts"][1]["id"].take();
    written.write("settle_conflict", json!({ "conflict": conflict })).await;
    confirmed.write("confirm_briefing", confirmed.draft().await).await;
    owner
}

/// By now the milder buttons have been pressed elsewhere, so they leave these alone.
async fn with_things_to_end(app: &App) -> Client {
    let (mut model, owner) = Model::at_work(app).await;
    model.write("stop", json!({ "reason": "Not needed" })).await;
    owner.ok("load_sample", json!({ "domain": "pursuits" })).await;
    let team = Team::of(&owner);
    team.shortlist(WINNER, json!({})).await.unwrap();
    let verdict =
        json!({ "opportunity_id": team.id(SMALL).await, "verdict": "no_bid", "reason": "Small" });
    owner.ok("propose_triage", json!({ "verdicts": [verdict] })).await;
    owner
}

async fn with_a_clean_file(app: &App) -> Client {
    let (owner, sheet) = (app.owner().await, "Title,Value\nRoof,£5");
    owner.ok("preview_import", json!({ "name": "tenders.csv", "content": sheet })).await;
    owner
}
