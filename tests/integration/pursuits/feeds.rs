use std::sync::Arc;

use carryover::workspace::Options;
use carryover_kernel::{Clock, Timestamp};
use chrono::TimeDelta;
use serde_json::{Value, json};

use super::publisher::{Fate, Publisher};
use super::{Team, code, release};
use crate::moving::{export, import};
use crate::support::{App, TestDatabase, assert_says};

/// In summer, when British time is not UTC.
const START: &str = "2027-07-05T09:00:00Z";
const EARLIER: &str = "2027-07-05T08:59:00Z";
const BETWEEN_REQUESTS: i64 = 11;
const BETWEEN_LOOKS: i64 = 15 * 60;
const CLAIM_LASTS: i64 = 2 * 60;

async fn start(publisher: &Publisher) -> App {
    start_on(&Arc::new(TestDatabase::create().await), publisher, START).await
}

async fn start_on(database: &Arc<TestDatabase>, publisher: &Publisher, instant: &str) -> App {
    let clock = Clock::default();
    clock.move_to(instant.parse().unwrap());
    App::with_feeds(database, &publisher.url, Options::default(), clock).await
}

async fn following(app: &App, feed: &str) -> Team {
    let team = Team::new(app).await;
    team.edit("set_profile", json!({ "cpv_prefixes": ["72"] })).await;
    team.owner.ok("follow_feed", json!({ "feed": feed })).await;
    app.catch_up().await;
    team
}

async fn fetch_all(app: &App) {
    let behind = "SELECT feed FROM feeds.sources WHERE json_array_length(harvest -> 'windows') > 0";
    while !app.database.texts(behind).await.is_empty() {
        app.pass(BETWEEN_REQUESTS).await;
    }
}

fn just_now(app: &App) -> String {
    (app.kernel.clock.now() - TimeDelta::seconds(1)).to_rfc3339()
}

fn care(name: &str) -> Value {
    release(name, EARLIER, json!({ "classification": { "scheme": "CPV", "id": "85000000" } }))
}

#[tokio::test]
async fn followers_share_one_fetch_and_each_gets_what_fits_with_one_notice_a_day() {
    let mut award = release("Awarded", EARLIER, json!({}));
    award["tag"] = json!(["award"]);
    // The amendment is fetched first, and names no code.
    let mut moved = release(
        "Intranet",
        EARLIER,
        json!({ "tenderPeriod": { "endDate": "2099-04-01T12:00:00Z" } }),
    );
    moved["tender"].as_object_mut().unwrap().remove("classification");
    let old = ["Intranet", "Awarded"].map(|name| release(name, "2027-06-30T10:00:00Z", json!({})));
    let publisher = Publisher::of([&old[..], &[moved, award, care("Home care")]].concat());
    let app = start(&publisher).await;
    let bystander = Team::new(&app).await;
    app.pass(0).await;
    assert_eq!(publisher.state().requests.len(), 0);

    let (web, carers) =
        (following(&app, "find_a_tender").await, following(&app, "find_a_tender").await);
    fetch_all(&app).await;
    assert_eq!(publisher.state().requests.len(), 7 * 6);
    app.pass(BETWEEN_LOOKS).await;
    assert_eq!(
        [web.titles(json!({})).await, bystander.titles(json!({})).await].concat(),
        ["Intranet"]
    );
    let intranet = web
        .assistant
        .ok("get_opportunity", json!({ "opportunity_id": web.id("Intranet").await }))
        .await;
    assert_eq!(intranet["opportunity"]["deadline"], "2099-04-01T12:00:00Z");
    assert_says(intranet["licence"].as_str().unwrap(), "Open Government Licence");
    assert_says(&web.inbox().await, "1 new tender arrived");

    carers.edit("set_profile", json!({ "cpv_prefixes": ["85"] })).await;
    app.catch_up().await;
    assert_eq!(carers.titles(json!({ "state": "unassessed" })).await, ["Home care"]);

    let news = "SELECT id::text FROM notices WHERE kind = 'feed_news' ORDER BY 1";
    let told = app.database.texts(news).await;
    let later = [("Portal", json!({})), ("Intranet", json!({ "description": "Now with search" }))];
    publisher
        .state()
        .releases
        .extend(later.map(|(name, tender)| release(name, &just_now(&app), tender)));
    app.pass(BETWEEN_LOOKS).await;
    // One that found the other fetching looks again once that claim has run out.
    app.pass(CLAIM_LASTS).await;
    assert_eq!((web.titles(json!({})).await.len(), app.database.texts(news).await), (2, told));
    app.pass(23 * 60 * 60).await;
    assert_says(&web.inbox().await, "1 new tender arrived. Amended: “Intranet”.");
    assert_eq!(web.ledger().await["intact"], true);

    for team in [web, carers] {
        team.owner.ok("unfollow_feed", json!({ "feed": "find_a_tender" })).await;
    }
    publisher.state().requests.clear();
    app.pass(BETWEEN_LOOKS).await;
    assert_eq!(publisher.state().requests.len(), 0);
}

#[tokio::test]
async fn nothing_is_missed_through_paging_throttling_bad_bodies_and_a_restart() {
    let name = |n: i64| format!("Café {n}");
    let at =
        |n: i64| (EARLIER.parse::<Timestamp>().unwrap() - TimeDelta::seconds(30 * n)).to_rfc3339();
    let publisher =
        Publisher::of((0..250).rev().map(|n| release(&name(n), &at(n), json!({}))).collect());
    let bodies =
        ["<html>Sorry</html>", r#"{"error":"later"}"#, r#"{"releases":[{"ocid":"#].map(Fate::Body);
    let fates = [
        Fate::Sloppy,
        Fate::Refuse(429, Some(600)),
        Fate::Refuse(403, None),
        Fate::DropNext,
        Fate::Refuse(500, None),
    ];
    publisher.state().fates.extend(fates.into_iter().chain(bodies));
    let app = start(&publisher).await;
    let mut team = following(&app, "contracts_finder").await;
    assert_eq!(team.state().await["total"], 100);
    for (seconds, requests) in [(5, 1), (6, 2), (590, 2), (10, 3), (290, 3), (10, 4)] {
        app.pass(seconds).await;
        assert_eq!(publisher.state().requests.len(), requests);
    }

    let (database, now) = (Arc::clone(&app.database), just_now(&app));
    drop(app);
    let app = start_on(&database, &publisher, &now).await;
    team = Team { owner: team.owner.at(&app.url), assistant: team.assistant.at(&app.url) };
    fetch_all(&app).await;
    assert_eq!(
        (team.state().await["total"].take(), publisher.state().fates.len()),
        (json!(250), 0)
    );
    assert_eq!(team.read("Café 249").await["amendments"], json!([]));
    assert_eq!(
        team.assistant.ok("search_opportunities", json!({ "query": "café" })).await["total"],
        250
    );
}

#[tokio::test]
async fn a_feed_voids_only_the_approval_that_it_touches_and_says_when_it_is_down() {
    let publisher =
        Publisher::of(["Intranet", "Portal"].map(|name| release(name, EARLIER, json!({}))).into());
    let app = start(&publisher).await;
    let team = following(&app, "find_a_tender").await;
    team.edit("save_slot", json!({ "name": "July", "hours": 40 })).await;
    let assessment =
        json!({ "opportunity_id": team.id("Intranet").await, "gates": [], "effort_hours": 8 });
    team.edit("assess_opportunity", assessment).await;
    team.approved("Intranet").await;

    let dearer = json!({ "value": { "amount": 900_000, "currency": "GBP" } });
    for (name, approval) in [("Portal", "approved"), ("Intranet", "void")] {
        publisher.state().releases.push(release(name, &just_now(&app), dearer.clone()));
        app.pass(BETWEEN_LOOKS).await;
        assert_eq!(team.find(name).await["value"]["amount"], 900_000);
        assert_eq!(team.state().await["proposal"]["approval"], approval);
    }
    assert_says(&team.inbox().await, "a change by the tender feeds. Its tender's value changed.");

    publisher.state().fates.extend([Fate::Refuse(502, None); 2]);
    for (seconds, is_told) in [(BETWEEN_LOOKS, false), (24 * 60 * 60, true), (BETWEEN_LOOKS, false)]
    {
        app.pass(seconds).await;
        assert_eq!(team.inbox().await.contains("Find a Tender answers with status 502"), is_told);
    }
}

#[tokio::test]
async fn what_was_deleted_or_cleared_stays_away_and_so_does_an_update_with_no_title() {
    let mut releases =
        ["Deleted", "Bid for", "Kept", "Update"].map(|name| release(name, EARLIER, json!({})));
    releases[3]["tender"].as_object_mut().unwrap().remove("title");
    let publisher = Publisher::of(releases.into());
    let app = start(&publisher).await;
    let team = following(&app, "find_a_tender").await;
    team.edit("save_slot", json!({ "name": "July", "hours": 8 })).await;
    let assessed =
        json!({ "opportunity_id": team.id("Bid for").await, "gates": [], "effort_hours": 8 });
    team.edit("assess_opportunity", assessed).await;
    team.edit("complete_permit", json!({ "permit_id": team.pursue("Bid for").await["id"] })).await;
    team.edit("clear_past_opportunities", json!({})).await;
    team.edit("delete_opportunity", json!({ "opportunity_id": team.id("Deleted").await })).await;

    team.edit("set_profile", json!({ "cpv_prefixes": ["72", "48"] })).await;
    app.catch_up().await;
    assert_eq!(team.titles(json!({})).await, ["Kept"]);
    let overview = team.assistant.ok("where_was_i", json!({})).await;
    assert_eq!(overview["in_progress"][0]["title"], "1 tender to triage");
}

#[tokio::test]
async fn a_workspace_that_moves_keeps_its_profile_and_follows_on_from_the_new_servers_releases() {
    let first = ["Intranet", "Portal"].map(|name| release(name, EARLIER, json!({})));
    let publisher = Publisher::of(first.into());
    let old = start(&publisher).await;
    let file = export(&following(&old, "find_a_tender").await.owner).await;

    // It numbers its releases from 1 again.
    let publisher = Publisher::of(vec![release("Kiosk", EARLIER, json!({})), care("Home care")]);
    let new = start(&publisher).await;
    let team = Team::new(&new).await;
    let trial = team.add(json!({ "title": "Tried, and then deleted" })).await;
    team.edit("delete_opportunity", json!({ "opportunity_id": trial["id"] })).await;
    import(&team.owner, file).await;
    new.catch_up().await;
    let mut titles = team.titles(json!({})).await;
    titles.sort();
    assert_eq!(titles, ["Intranet", "Kiosk", "Portal"]);
}

#[tokio::test]
async fn no_feed_is_followed_beside_the_sample_or_where_feeds_are_off() {
    let (app, feed) = (App::start().await, json!({ "feed": "find_a_tender" }));
    let team = Team::new(&app).await;
    assert_eq!(code(team.owner.call("follow_feed", feed.clone()).await), "feeds_off");
    assert_says(
        &team.owner.get("/pursuits/profile").await.text_of("#feeds"),
        "turned the feeds off",
    );
    assert_eq!(
        code(Team::with_sample(&app).await.owner.call("follow_feed", feed).await),
        "sample_loaded"
    );
}
