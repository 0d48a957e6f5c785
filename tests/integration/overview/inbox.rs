use chrono::TimeDelta;
use serde_json::json;

use super::Asked;
use crate::briefings::edit_source;
use crate::pursuits::Team;
use crate::support::{App, Client, assert_says};

/// The domains of what waits. The navigation and the title must agree.
async fn inbox(owner: &Client) -> String {
    let (page, elsewhere) = (owner.get("/inbox").await, owner.get("/workshop").await);
    let count = page.attributes("#needs-you li", "data-section").len();
    let (badge, title) =
        if count == 0 { Default::default() } else { (count.to_string(), format!("({count}) ")) };
    assert_eq!(
        (elsewhere.text_of("#inbox-count"), elsewhere.text_of("title")),
        (badge, format!("{title}Workshop · Carryover"))
    );
    page.text_of("#needs-you .domain")
}

#[tokio::test]
async fn an_item_leaves_when_it_is_answered_outdated_or_expired() {
    let app = App::start().await;
    let Asked { owner, job, model, proposal, .. } = Asked::new(&app).await;
    assert_eq!(inbox(&owner).await, "Household Pursuits Goals Briefings");

    edit_source(&owner, "venue", "Entrance: East door").await;
    assert_eq!(inbox(&owner).await, "Household Pursuits Goals");
    owner
        .fill(
            &format!("/goals/{}", model.goal["id"].as_str().unwrap()),
            "[id^=answer-]",
            &[("answer", "Oak")],
        )
        .await;
    Team::of(&owner).approve(&proposal).await.unwrap();
    assert_eq!(inbox(&owner).await, "Household");
    job.write("withdraw_permission", json!({})).await;
    owner.ok("stop_goal", json!({ "goal_id": model.goal["id"] })).await;

    let waits: i64 =
        owner.get("/").await.attributes("#page", "data-changes-in")[0].parse().unwrap();
    let states = async || owner.get("/inbox").await.text_of("#needs-you .tag");
    let asking = states().await;
    app.kernel.clock.advance(TimeDelta::milliseconds(waits + 1));
    assert_ne!(states().await, asking, "it leaves whether or not a job has run");
    app.catch_up().await;
    assert_eq!(inbox(&owner).await, "Household");
    assert_eq!(states().await, "Not covered");
    app.pass(TimeDelta::days(7).num_seconds()).await;
    assert_eq!(inbox(&owner).await, "Pursuits", "an approval that lapsed is asked for again");
}

#[tokio::test]
async fn the_feed_names_each_changes_domain_and_record_and_says_which_are_samples() {
    let app = App::start().await;
    let owner = Asked::new(&app).await.owner;
    owner.ok("load_sample", json!({ "domain": "workshop" })).await;
    let feed = owner.get("/activity").await;
    for (domain, record) in [
        ("workshop", "Service the town bike's headset Fictional sample"),
        ("briefings", "Fair"),
        ("goals", "Sort the shed"),
        ("household", "Cover: soccer run"),
        ("pursuits", "Bid decisions Fictional sample"),
    ] {
        assert_says(&feed.text_of(&format!("#feed [data-section={domain}] p:first-child")), record);
        assert_eq!(
            owner
                .get(&feed.attributes(&format!("#feed [data-section={domain}] a"), "href")[0])
                .await
                .status,
            200
        );
    }
}

#[tokio::test]
async fn a_first_visit_offers_each_sample_and_says_how_to_keep_access() {
    let app = App::start().await;
    let owner = app.owner().await;
    assert_says(
        &owner.get("/").await.text_of("#keeping"),
        &format!("on this server, {}", app.url.trim_start_matches("http://")),
    );
    let welcome = owner.get("/").await;
    for domain in carryover::domains::DOMAINS {
        let sample = owner.submit("/", &welcome, &format!("#{}-sample", domain.name), &[]).await;
        assert_says(&sample.text_of("main"), "Fictional sample");
    }
    assert_eq!(owner.get("/").await.text_of("#untried, #keeping"), "");
}
