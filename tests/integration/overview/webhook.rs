use serde_json::{Value, json};

use super::Asked;
use crate::briefings::{Job, edit_source};
use crate::household::Family;
use crate::support::{App, Client, Hook, Process, Relay, TestDatabase, assert_says};

#[tokio::test]
async fn each_new_item_is_announced_once_with_a_link_and_no_private_detail() {
    let app = App::start().await;
    // At the same address, since a link names that of the replica which happens to send it.
    let _replica = App::on(&app.database, &app.database.url, Some(&app.url)).await;
    let (ahmads, parks) = Family::pair(&app).await;
    let (ntfy, slack) = (Hook::of(&ahmads.0, "text").await, Hook::of(&parks.0, "json").await);
    let Asked { owner, parks, job, .. } = Asked::at(&app, ahmads.clone(), parks).await;

    let lines = ntfy.heard();
    assert_eq!(lines.len(), 4, "{lines:#?}");
    for url in owner.ok("where_was_i", json!({})).await["needs_you"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| &item["url"])
    {
        assert_eq!(
            lines
                .iter()
                .filter(|line| line.contains("text/plain") && line.contains(url.as_str().unwrap()))
                .count(),
            1,
            "{url} in {lines:#?}"
        );
    }
    for private in ["Maya", "soccer", "Parks", "Ahmads", "Fair", "shed", "Oak", "Library"] {
        assert!(!lines.concat().contains(private), "{private}");
    }
    assert_says(&lines.concat(), "Carryover: A bid waits for your approval (sample). http://");

    ahmads.approve().await;
    app.pass(2).await;
    let [line] = slack.heard().try_into().unwrap();
    let body: Value = serde_json::from_str(&line[line.rfind('{').unwrap()..]).unwrap();
    let link = parks.status().await["url"].take();
    assert_eq!(
        body,
        json!({ "text": format!("Carryover: A family has asked for your help. {}", link.as_str().unwrap()) })
    );

    app.pass(2 * 3600).await;
    assert_eq!(ntfy.sentences(), ["A family has not answered your request"]);
    assert_eq!(slack.heard(), [""; 0]);
    edit_source(&owner, "venue", "Entrance: East door").await;
    job.draft().await;
    app.catch_up().await;
    assert_eq!(ntfy.heard().len(), 1, "a new draft is a new item");
}

#[tokio::test]
async fn a_message_is_tried_again_until_it_arrives_or_its_item_is_answered() {
    let app = App::start().await;
    let owner = app.owner().await;
    Job::with_two_sources(&owner).await.draft().await;
    let hook = Hook::of(&owner, "text").await;
    app.catch_up().await;
    assert_eq!(hook.heard(), [""; 0], "what waited already is no news");

    hook.answer(503);
    let (kept, answered) =
        (Job::start(&owner, json!({})).await, Job::start(&owner, json!({})).await);
    let (_, yes) = (kept.draft().await, answered.draft().await);
    app.catch_up().await;
    assert_says(&owner.get("/inbox").await.text_of("#webhook-state"), "status 503");
    answered.write("confirm_briefing", yes).await;
    app.catch_up().await;

    hook.answer(200);
    for _ in 0..2 {
        app.pass(60).await;
    }
    let [line] = hook.heard().try_into().unwrap();
    assert_says(&line, &kept.path("/review"));

    owner.fill("/inbox", "#test-webhook", &[]).await;
    app.catch_up().await;
    assert_says(&hook.heard()[0], "This is a test.");
    owner.fill("/inbox", "#remove-webhook", &[]).await;
    Job::start(&owner, json!({})).await.draft().await;
    app.catch_up().await;
    assert_eq!(hook.heard(), [""; 0]);
    assert_eq!(
        app.database.texts("SELECT kind FROM jobs UNION SELECT 'sealed' FROM sealed").await,
        [""; 0]
    );
}

#[tokio::test]
async fn by_default_a_webhook_cannot_be_a_private_address() {
    let (database, folder) = (TestDatabase::create().await, tempfile::tempdir().unwrap());
    let server =
        Process::start(Process::command(folder.path()).env("DATABASE_URL", database.url.as_str()));
    let (owner, mock) = (Client::new(&server.url).arrived().await, Relay::before(&server.url));
    for url in [mock.url.clone(), mock.url.replace("http:", "https:")] {
        assert_eq!(owner.refusal("set_webhook", json!({ "url": url })).await["field"], "url");
    }
}
