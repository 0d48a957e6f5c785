use carryover_kernel::Digest;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Job, add_source, edit_input, edit_source};
use crate::support::{App, Via, assert_says, each, merged, new_id};

#[tokio::test]
async fn a_source_keeps_its_exact_text_and_its_old_versions() {
    let app = App::start().await;
    let client = app.owner().await.via(Via::Mcp);
    let text = "\u{feff}\r\n  Entrance: West door \r\n";
    let first = add_source(&client, "The venue", text, &["Entrance"]).await;
    assert_eq!((&first["id"], &first["hash"]), (&json!("the-venue"), &json!(Digest::of(text))));
    assert_eq!(edit_source(&client, "the-venue", text).await["source"], first);

    let stale = edit_input(&client, "the-venue", "Entrance: North door").await;
    let second = edit_source(&client, "the-venue", "Exit: East door").await;
    assert_eq!(second["summary"], "Saved “The venue” as version 2, but “Entrance” is missing.");
    let refusal = client.refusal("save_source", stale).await;
    assert_eq!(
        (&refusal["code"], &refusal["current_version"]),
        (&json!("stale_source"), &json!(2))
    );

    let old = client.ok("read_workshop", json!({ "source_id": "the-venue", "version": 1 })).await["source"].take();
    assert_eq!(
        (&old["text"], &old["facts"]),
        (&json!(text), &json!([{ "label": "Entrance", "value": "West door", "line": 2 }]))
    );
}

#[tokio::test]
async fn a_check_reads_only_its_own_source_and_an_edit_touches_only_the_briefings_that_use_it() {
    let app = App::start().await;
    let owner = app.owner().await;
    let both = Job::with_two_sources(&owner).await;
    let other = Job::start(&owner, json!({ "source_ids": ["people"] })).await;
    other.write("confirm_briefing", other.draft().await).await;
    let lease = both.take_over("Ada").await;

    // Reading the text of any source but the venue now fails.
    let trap = "ALTER TABLE briefing_source_versions RENAME TO hidden;
                CREATE VIEW briefing_source_versions AS
                SELECT workspace_id, source_id, version, title, hash, required_labels, verbatim, choices,
                       CASE source_id WHEN 'venue' THEN text ELSE text::date::text END AS text
                FROM hidden;
                GRANT SELECT ON briefing_source_versions TO carryover_app";
    app.database.alter(trap).await;
    assert_eq!(both.write("check_next_source", lease.clone()).await["checked"], "venue");
    let trapped =
        owner.request(Method::POST, "/api/v1/check_next_source").json(&both.input(lease).await);
    assert_eq!(trapped.send().await.unwrap().status(), 500, "the trap works");
    let release =
        "DROP VIEW briefing_source_versions; ALTER TABLE hidden RENAME TO briefing_source_versions";
    app.database.alter(release).await;

    // An edit that so much as locked the other briefing would wait here for ever.
    let before = other.read().await;
    let _holder = app.database.locking("briefings", &format!("id = '{}'", other.id)).await;
    let edited = edit_source(&owner, "venue", "Entrance: East door").await;
    assert_says(edited["summary"].as_str().unwrap(), "1 briefing must now check");
    assert_eq!((other.read().await, other.download().await.status), (before, 200));
}

#[tokio::test]
async fn an_edit_reaches_every_one_of_many_briefings() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "Venue", "Entrance: West door", &[]).await;
    for _ in 0..60 {
        Job::start(&owner, json!({})).await;
    }
    edit_source(&owner, "venue", "Entrance: East door").await;
    let first = owner.ok("read_workshop", json!({})).await;
    let second = owner.ok("read_workshop", json!({ "cursor": first["next_cursor"] })).await;
    let all = [first, second].map(|page| page["briefings"].as_array().unwrap().clone()).concat();
    assert_eq!(
        all.iter().map(|briefing| briefing["revision"].as_u64().unwrap()).collect::<Vec<_>>(),
        [2; 60]
    );
}

#[tokio::test]
async fn the_sample_has_its_three_sources_and_never_mixes_with_real_ones() {
    let app = App::start().await;
    let owner = app.owner().await;
    assert_eq!(
        owner.refusal("start_briefing", json!({ "request_id": new_id() })).await["code"],
        "no_sources"
    );
    let domain = json!({ "domain": "briefings" });
    assert_eq!(
        owner.ok("load_sample", domain.clone()).await,
        owner.ok("load_sample", domain.clone()).await
    );
    let sample = Job::start(&owner, json!({})).await;
    assert_eq!(sample.read().await["unchecked"], json!(["programme", "venue", "people"]));
    sample.write("confirm_briefing", sample.draft().await).await;
    assert_says(&sample.download().await.text, "Fictional sample.");

    assert_eq!(add_source(&owner, "Venue", "Entrance: Mine", &[]).await["id"], "venue-2");
    let real = Job::start(&owner, json!({})).await;
    assert_eq!(real.read().await["unchecked"], json!(["venue-2"]));
    assert_eq!(
        real.refused("edit_briefing", json!({ "add_sources": ["people"] })).await["field"],
        "add_sources"
    );
    let mixed = json!({ "source_ids": ["venue", "venue-2"], "request_id": new_id() });
    assert_eq!(owner.refusal("start_briefing", mixed).await["field"], "source_ids");

    owner.ok("remove_sample", domain).await;
    let left = owner.ok("read_workshop", json!({})).await;
    assert_eq!(
        (each(&left["sources"], "id"), each(&left["briefings"], "id")),
        (vec!["venue-2"], vec![real.id.as_str()])
    );
}

#[tokio::test]
async fn a_source_can_be_deleted_once_no_briefing_cites_it() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    job.write("confirm_briefing", job.draft().await).await;
    let deletion = json!({ "source_id": "venue", "expected_version": 1, "request_id": new_id() });
    assert_eq!(owner.refusal("delete_source", deletion.clone()).await["code"], "source_in_use");

    job.write("delete_briefing", json!({})).await;
    owner.ok("delete_source", deletion).await;
    let rows = app.database.dump("$table <> 'receipts'").await;
    assert!(!rows.contains("West door") && !rows.contains(&job.id));
}

/// A text joined from all its pages.
async fn whole(job: &Job, id: Value, text: &str) -> String {
    let pages = job.client.pages("read_workshop", merged(id, json!({ "limit": 200 }))).await;
    pages.iter().map(|page| page.pointer(text).unwrap().as_str().unwrap()).collect()
}

#[tokio::test]
async fn the_longest_source_is_taken_and_comes_back_whole_in_small_results() {
    let app = App::start().await;
    let client = app.owner().await.via(Via::Mcp);
    let text: String =
        format!("Sign: {}\n", "🔩\"".repeat(2000)).chars().cycle().take(100_000).collect();
    let too_long = json!({ "title": "Signs", "text": format!("{text}x"), "request_id": new_id() });
    assert_eq!(client.refusal("save_source", too_long).await["field"], "text");
    add_source(&client, "Signs", &text, &[]).await;
    let job = Job::start(&client, json!({})).await;
    let confirm = job.input(job.draft().await).await;
    client.ok("confirm_briefing", confirm.clone()).await;
    assert_eq!(
        client.ok("confirm_briefing", confirm).await["original_result"]["briefing"]["draft"]["truncated"],
        true
    );

    assert_eq!(whole(&job, json!({ "source_id": "signs" }), "/source/text").await, text);
    assert_eq!(
        whole(&job, json!({ "briefing_id": job.id }), "/briefing/draft/text").await,
        job.download().await.text
    );

    let cursor =
        client.ok("read_workshop", json!({ "briefing_id": job.id })).await["next_cursor"].take();
    edit_source(&client, "signs", "Sign: none").await;
    assert_eq!(
        client.refusal("read_workshop", json!({ "briefing_id": job.id, "cursor": cursor })).await["code"],
        "draft_changed"
    );
    assert_eq!(
        client.post("/api/v1/save_source", " ".repeat(2 * 1024 * 1024 + 1)).await.status,
        413
    );
}

#[tokio::test]
async fn fifty_sources_full_of_problems_still_fit_one_result_and_one_more_is_refused() {
    let app = App::start().await;
    let client = app.owner().await.via(Via::Mcp);
    let labels: Vec<String> =
        (10..50).map(|number| format!("{number}{}", "𠀀".repeat(58))).collect();
    for _ in 0..51 {
        let input = json!({ "title": "w".repeat(200), "text": "x", "required_labels": labels, "request_id": new_id() });
        client.ok("save_source", input.clone()).await;
        client.ok("save_source", input).await;
    }
    let refusal = client.refusal("start_briefing", json!({ "request_id": new_id() })).await;
    assert_eq!(refusal["code"], "limit_reached");
    assert_says(refusal["message"].as_str().unwrap(), "source_ids");

    let listed = client.ok("read_workshop", json!({ "limit": 50 })).await;
    let job = Job::start(
        &client,
        json!({ "title": "🔩".repeat(200), "source_ids": each(&listed["sources"], "id") }),
    )
    .await;
    assert_eq!(
        job.refused("prepare_briefing", job.check_all().await).await["code"],
        "missing_info"
    );
    let input = job.input(json!({ "runner": "🔩".repeat(60) })).await;
    client.ok("take_over", input.clone()).await;
    assert_eq!(client.ok("take_over", input).await["briefing"]["checks"][49]["more_problems"], 40);
}
