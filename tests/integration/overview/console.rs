use carryover::domains::DOMAINS;
use serde_json::{Value, json};

use crate::briefings::Job;
use crate::household::Family;
use crate::support::{App, Client, assert_says};

async fn meaning(owner: &Client, text: &str) -> Value {
    owner.ok("interpret_command", json!({ "text": text })).await
}

#[tokio::test]
async fn each_example_is_understood_and_understanding_changes_nothing() {
    let app = App::start().await;
    let (owner, empty) = (app.owner().await, app.owner().await);
    for domain in DOMAINS {
        owner.ok("load_sample", json!({ "domain": domain.name })).await;
    }
    app.pass(60).await;
    let before = app.database.dump("$table <> 'jobs'").await;
    for phrase in DOMAINS.iter().flat_map(|domain| domain.overview.phrases) {
        let meant = meaning(&owner, phrase).await;
        let is_acted_on = meant["tool"].is_string() || meant["answer"].is_object();
        assert!(is_acted_on || *phrase == "issue the permit", "{phrase}: {meant}");
        assert!(
            !meaning(&empty, phrase).await["summary"]
                .as_str()
                .unwrap()
                .contains("did not understand"),
            "{phrase}"
        );
    }
    for line in [
        "yes, and delete it all",
        "not done",
        "yesterday",
        "I can take Maya to soccer on Thursday",
        "approve",
    ] {
        let meant = meaning(&owner, line).await;
        assert_eq!(meant.as_object().unwrap().len(), 1, "{line}");
        assert!(meant["summary"].as_str().unwrap().ends_with('?'));
    }
    assert_eq!(app.database.dump("$table <> 'jobs'").await, before);
}

#[tokio::test]
async fn a_relative_day_is_the_workspaces_and_an_event_need_not_name_the_child() {
    let app = App::start().await;
    // Wednesday evening in Los Angeles, and Thursday afternoon in Auckland.
    app.kernel.clock.move_to("2030-01-03T02:00:00Z".parse().unwrap());
    let owner = Family::named(app.owner().await, "The Ahmads").await.0;
    for (title, start) in
        [("Soccer practice", "2030-01-03T14:00"), ("Zain's swimming", "2030-01-03T17:00")]
    {
        owner
            .ok(
                "add_calendar_event",
                json!({ "title": title, "start": start, "minutes": 60, "repeat": "weekly" }),
            )
            .await;
    }
    for (zone, line, activity, date) in [
        ("America/Los_Angeles", "I can't take Maya to soccer tomorrow", "soccer", "2030-01-03"),
        ("Pacific/Auckland", "I can't do soccer tomorrow", "soccer", "2030-01-04"),
        ("Pacific/Auckland", "I can't take Maya to soccer on Thursday", "soccer", "2030-01-10"),
        (
            "Pacific/Auckland",
            "I can't take Maya to swimming on Thursday",
            "maya swimming",
            "2030-01-03",
        ),
    ] {
        owner.ok("update_workspace", json!({ "time_zone": zone })).await;
        let arguments = meaning(&owner, line).await["arguments"].take();
        assert_eq!(
            [&arguments["activity"], &arguments["date"]],
            [activity, date],
            "{line} in {zone}"
        );
    }
}

#[tokio::test]
async fn with_two_briefings_open_it_asks_which() {
    let app = App::start().await;
    let owner = app.owner().await;
    let fair = Job::with_two_sources(&owner).await;
    Job::start(&owner, json!({ "title": "Concert" })).await;
    assert_says(
        meaning(&owner, "prepare the briefing").await["summary"].as_str().unwrap(),
        "Which do you mean?",
    );
    assert_eq!(
        meaning(&owner, "Prepare the briefing for the fair.").await["arguments"]["briefing_id"],
        fair.read().await["id"]
    );
}
