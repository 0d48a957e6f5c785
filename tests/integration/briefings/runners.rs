use chrono::TimeDelta;
use serde_json::json;

use super::{Job, add_source, edit_source};
use crate::support::{App, Via, assert_says, each, merged, new_id};

#[tokio::test]
async fn a_new_runner_keeps_every_check_and_the_old_one_is_refused_even_at_the_newest_revision() {
    let app = App::start().await;
    let owner = app.owner().await;
    let first = Job::with_two_sources(&owner.assistant().await).await;
    let old = first.take_over("Ada").await;
    assert_eq!(first.write("check_next_source", old.clone()).await["checked"], "venue");
    assert_eq!(first.refused("prepare_briefing", old.clone()).await["code"], "incomplete");

    let second = first.by(&owner.assistant().await);
    let new = second.take_over("Bo").await;
    let before = second.read().await;
    for _ in 0..8 {
        assert_eq!(first.refused("check_next_source", old.clone()).await["code"], "old_runner");
    }
    let after = second.read().await;
    assert_eq!((&after["revision"], &after["runner"]), (&before["revision"], &json!("Bo")));
    assert_eq!(
        each(&after["history"], "action")[..6],
        ["refused", "refused", "refused", "refused", "refused", "take_over"]
    );
    assert_says(after["history"][0]["description"].as_str().unwrap(), "“Ada”");

    assert_eq!(second.write("check_next_source", new.clone()).await["checked"], "people");
    assert_eq!(second.refused("check_next_source", new).await["code"], "sources_done");
}

#[tokio::test]
async fn a_lease_lasts_90_seconds_and_work_renews_it() {
    let app = App::start().await;
    let job = Job::with_two_sources(&app.owner().await).await;
    let lease = job.take_over("Ada").await;
    for _ in 0..2 {
        app.kernel.clock.advance(TimeDelta::seconds(80));
        job.write("check_next_source", lease.clone()).await;
    }
    app.kernel.clock.advance(TimeDelta::seconds(90));
    assert_eq!(job.refused("prepare_briefing", lease).await["code"], "lease_expired");
    assert_eq!(job.read().await["next_tool"], "take_over");
    job.write("prepare_briefing", job.take_over("Ada").await).await;
}

#[tokio::test]
async fn a_token_is_given_again_only_while_its_lease_is_current_and_is_never_stored_or_read() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner.via(Via::Mcp)).await;
    let input = job.input(json!({ "runner": "Ada" })).await;
    let again = async || job.client.ok("take_over", input.clone()).await;
    let token = again().await["lease_token"].take();
    job.write("check_next_source", json!({ "lease_token": token })).await;

    let replay = again().await;
    assert_eq!(
        (&replay["lease_token"], replay["original_result"].get("lease_token")),
        (&token, None)
    );
    assert_eq!(
        owner.assistant().await.ok("take_over", input.clone()).await.get("lease_token"),
        None
    );
    for text in [
        app.database.dump("true").await,
        job.read().await.to_string(),
        owner.get(&job.path("")).await.text,
    ] {
        assert!(!text.contains(token.as_str().unwrap()));
    }

    app.kernel.clock.advance(TimeDelta::seconds(90));
    assert_eq!(again().await.get("lease_token"), None);
    job.take_over("Bo").await;
    let late = again().await;
    assert_eq!((late.get("lease_token"), &late["briefing"]["runner"]), (None, &json!("Bo")));
}

#[tokio::test]
async fn a_problem_is_named_with_its_source_and_lines_and_blocks_only_the_draft() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(
        &owner,
        "Venue",
        "\r\n\r\nEntrance: West\r\nentrance: East",
        &["Entrance", "Capacity"],
    )
    .await;
    let job = Job::start(&owner, json!({})).await;
    let lease = job.check_all().await;
    assert_eq!(
        job.read().await["checks"][0]["problems"],
        json!([
            { "label": "Entrance", "problem": "repeated", "lines": [3, 4] },
            { "label": "Capacity", "problem": "missing", "lines": [] },
        ])
    );
    let refusal = job.refused("prepare_briefing", lease).await;
    assert_eq!(
        (&refusal["code"], &refusal["problems"][0]["source_id"]),
        (&json!("missing_info"), &json!("venue"))
    );
    assert_says(
        refusal["message"].as_str().unwrap(),
        "in venue, “Entrance” is given more than once, on lines 3 and 4",
    );

    edit_source(&owner, "venue", "Entrance: East\nCapacity: 60").await;
    job.draft().await;
}

#[tokio::test]
async fn a_withdrawn_briefing_takes_no_write_and_no_edit_reopens_it() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    let confirm = job.draft().await;
    job.write("confirm_briefing", confirm.clone()).await;
    let by_alias = json!({ "taskId": job.id, "revision": job.read().await["revision"], "requestId": new_id() });
    assert_eq!(owner.ok("withdraw_permission", by_alias).await["briefing"]["status"], "revoked");
    let before = job.read().await;

    edit_source(&owner, "venue", "Entrance: East door").await;
    let lease = json!({ "lease_token": "any" });
    for (operation, change) in [
        ("take_over", json!({ "runner": "Bo" })),
        ("check_next_source", lease.clone()),
        ("prepare_briefing", lease),
        ("confirm_briefing", confirm),
        ("edit_briefing", json!({ "title": "New" })),
        ("withdraw_permission", json!({})),
    ] {
        assert_eq!(
            job.refused(operation, merged(change, json!({ "expected_revision": 1 }))).await["code"],
            "task_closed"
        );
    }
    assert_eq!(job.read().await, before);
    assert_eq!(job.download().await.problem(), (409, "not_confirmed".into()));
}

#[tokio::test]
async fn the_pages_own_runner_goes_on_after_any_pause_unless_someone_has_taken_over() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    let path = job.path("");
    let paused = owner.fill(&path, "#step", &[]).await;
    app.kernel.clock.advance(TimeDelta::hours(3));
    assert_says(
        &owner.submit(&path, &paused, "#step", &[]).await.text_of("#notice"),
        "Checked venue",
    );

    let paused = owner.get(&path).await;
    job.take_over("Bo").await;
    assert_says(
        &owner.submit(&path, &paused, "#step", &[]).await.text_of("#troubles"),
        "has taken over",
    );
}

#[tokio::test]
async fn only_the_runner_who_has_the_turn_is_told_to_go_on() {
    let app = App::start().await;
    let owner = app.owner().await;
    let first = Job::with_two_sources(&owner.assistant().await).await;
    let (lease, fresh) = (first.take_over("Ada").await, first.by(&owner.assistant().await));
    assert_eq!(first.read().await["next_tool"], "check_next_source");
    assert_eq!(fresh.read().await["next_tool"], "take_over");
    assert_eq!(
        fresh.client.ok("read_workshop", json!({})).await["briefings"][0]["next_tool"],
        "take_over"
    );
    let handed_on = fresh.write("check_next_source", lease).await;
    assert_eq!(handed_on["briefing"]["next_tool"], "check_next_source");
}
