use serde_json::{Value, json};

use crate::support::{App, Client, assert_says, each};

/// What the console would say.
async fn say(owner: &Client, text: &str, paths: &[&str]) -> String {
    let meant = owner.ok("interpret_command", json!({ "text": text, "paths": paths })).await;
    let outcome = match meant["tool"].as_str() {
        Some(tool) => owner.call(tool, meant["arguments"].clone()).await.unwrap_or_else(|it| it),
        None => meant,
    };
    outcome.get("summary").or(outcome.get("message")).and_then(Value::as_str).unwrap().into()
}

#[tokio::test]
async fn a_line_goes_to_the_project_in_view_and_each_reply_names_it() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut boiler = owner.project(&["Drain it", "Open it"]).await;
    boiler.write("edit_project", json!({ "title": "Boiler" })).await;
    let mut bike = owner.project(&["Wheel off"]).await;
    let in_view = owner.within(&format!("{}/bench", boiler.path()));
    for line in [
        "undo",
        "next",
        "stash twenty washers in the tin",
        "move the washers to my pocket",
        "put back cone",
        "note 3 threads showing",
        "pause",
        "done",
        "where did I leave off",
    ] {
        bike.write("add_note", json!({ "text": "touched last" })).await;
        assert_says(&say(&owner, line, &["/inbox", &in_view]).await, "“Boiler”");
    }
    let parts = boiler.read().await["parts"].take();
    assert_eq!((each(&parts, "location"), &parts[0]["quantity"]), (vec!["my pocket"], &json!(20)));
    assert_says(&say(&owner, "stash 608 bearing in the tin", &[]).await, "Do you mean");

    let stranger = app.owner().await.project(&["a"]).await.path();
    assert_says(&say(&owner, "done", &[&stranger]).await, "“Bike” is done");
}

#[tokio::test]
async fn another_washer_is_a_part_of_its_own_and_only_so_many_balls_go_back() {
    let app = App::start().await;
    let owner = app.owner().await;
    let project = owner.project(&["a"]).await;
    for line in [
        "put a washer in the tub",
        "put another washer in the tub",
        "stash 18 balls in the jar",
        "put back nine balls",
        "put back the washer",
    ] {
        say(&owner, line, &[]).await;
    }
    let parts = project.read().await["parts"].take();
    assert_eq!(
        (each(&parts, "name"), &parts[1]["quantity"]),
        (vec!["washer (2)", "balls"], &json!(9))
    );
}

#[tokio::test]
async fn every_match_is_named() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut project = owner.project(&["a"]).await;
    for place in ["tin", "jar", "tub"] {
        project.stash(&format!("{place} screws"), place).await;
    }
    let said = say(&owner, "Where are the screws?", &[]).await;
    ["“tin”", "“jar”", "“tub”"].iter().for_each(|place| assert_says(&said, place));
}

#[tokio::test]
async fn a_pause_note_opens_filled_in_and_shows_whole_in_activity() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut project = owner.project(&["a"]).await;
    project
        .write("pause_project", json!({ "reason": "Tea", "next_action": "Sand it\n\nthen oil it" }))
        .await;
    owner.fill(&project.path(), "#pause", &[("reason", "Out of oil")]).await;
    assert_eq!(project.read().await["checkpoint"]["next_action"], "Sand it\n\nthen oil it");
    let shown = owner.get("/activity").await.text_of("#feed p.words");
    assert_says(&shown, "“Out of oil”. Next: “Sand it then oil it”.");
}
