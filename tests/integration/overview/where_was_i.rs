use serde_json::{Value, json};

use super::Asked;
use crate::briefings::Job;
use crate::goals::Model;
use crate::pursuits::Team;
use crate::support::{App, Client, Via, each, new_id};

async fn ask(client: &Client) -> Value {
    client.via(Via::Mcp).ok("where_was_i", json!({})).await
}

#[tokio::test]
async fn it_gives_what_waits_with_links_and_expiries_and_then_what_is_unfinished() {
    let app = App::start().await;
    assert_eq!(
        ask(&app.owner().await).await["summary"],
        "Nothing needs you, and nothing is in progress."
    );
    let Asked { owner, proposal, .. } = Asked::new(&app).await;
    owner
        .project(&["Unplug it"])
        .await
        .write("pause_project", json!({ "next_action": "Find the fuse" }))
        .await;
    owner.project(&["a"]).await.write("complete_step", json!({})).await;

    let answer = ask(&owner).await;
    let needs_you = answer["needs_you"].as_array().unwrap();
    assert_eq!(
        each(&answer["needs_you"], "domain"),
        ["household", "pursuits", "goals", "briefings"]
    );
    assert_eq!(
        needs_you.iter().map(|item| item["expires_at"].is_string()).collect::<Vec<_>>(),
        [true, true, false, false]
    );
    assert_eq!((&needs_you[1]["sample"], needs_you[1].get("tool")), (&json!(true), None));
    assert_eq!(each(&answer["in_progress"], "next_step"), ["Find the fuse"]);
    assert!(
        answer["summary"]
            .as_str()
            .unwrap()
            .starts_with("4 things need you, and one thing is in progress; first, ")
    );
    for item in needs_you.iter().chain(answer["in_progress"].as_array().unwrap()) {
        if let Some(url) = item["url"].as_str() {
            assert_eq!(owner.get(url.strip_prefix(&app.url).unwrap()).await.status, 200);
        }
        if let Some(tool) = item["tool"].as_str() {
            owner.via(Via::Mcp).ok(tool, item["arguments"].clone()).await;
        }
    }

    Team::of(&owner).approve(&proposal).await.unwrap();
    assert_eq!(ask(&owner).await["in_progress"][0]["tool"], "issue_pursuit_permit");
    assert_eq!(
        ask(&owner.limited(json!({ "read_only": true })).await).await["in_progress"][0].get("tool"),
        None
    );
    Team::of(&owner).issue(&proposal).await.unwrap();
    assert_eq!(ask(&owner).await["in_progress"][0]["tool"], "retest_pursuit_permit");

    let at_goals =
        owner.rpc("/mcp/goals", "tools/call", json!({ "name": "where_was_i" })).await.json();
    assert_eq!(each(&at_goals["result"]["structuredContent"]["needs_you"], "domain"), ["goals"]);
}

#[tokio::test]
async fn it_stays_under_8_kb_and_no_domain_crowds_another_out() {
    let app = App::start().await;
    let owner = Asked::new(&app).await.owner;
    for awkward in ["🔩", "\"", "word "] {
        let (title, long) = (awkward.repeat(200 / awkward.chars().count()), awkward.repeat(190));
        for _ in 0..10 {
            owner
                .ok(
                    "create_project",
                    json!({ "title": title, "steps": [long], "request_id": new_id() }),
                )
                .await;
            Job::start(&owner, json!({ "title": title })).await;
            for asks in [false, true] {
                let goal = owner
                    .ok(
                        "ui_goal_phase_start_v055",
                        json!({ "invocation_key": new_id(), "goal": long }),
                    )
                    .await["goal"]
                    .take();
                let mut model = Model { client: owner.clone(), goal };
                model.write("commit", json!({ "title": title })).await;
                if asks {
                    model.write("yield", json!({ "summary": "Stuck", "question": long })).await;
                }
            }
        }
        let sent = owner.rpc("/mcp", "tools/call", json!({ "name": "where_was_i" })).await;
        assert!(sent.text.len() < 8_000, "{} bytes", sent.text.len());
        let answer = sent.json()["result"]["structuredContent"].take();
        let mut shown =
            [each(&answer["needs_you"], "domain"), each(&answer["in_progress"], "domain")].concat();
        let projects = shown.iter().filter(|domain| **domain == "workshop").count() as u64;
        assert_eq!((projects + answer["more"]["workshop"].as_u64().unwrap()) % 10, 0);
        shown.sort();
        shown.dedup();
        assert_eq!(shown, ["briefings", "goals", "household", "pursuits", "workshop"]);
    }
    let workshop = owner.ok("where_was_i", json!({ "domain": "workshop" })).await;
    assert!(each(&workshop["in_progress"], "domain").len() >= 7);
    assert_eq!(
        owner.get("/").await.text_of("#in-progress .links a:first-child"),
        "27 more in Workshop"
    );
}
