//! Standing cover, and whom to ask.

use serde_json::{Value, json};

use super::{Family, day, move_to};
use crate::support::{App, assert_says, each, merged};

/// The Ahmads have soccer every week, from three days on.
pub async fn with_a_term(app: &App) -> (Family, Family) {
    let ahmads = Family::named(app.owner().await, "The Ahmads").await;
    ahmads.add("Maya's soccer", 3, "16:00", json!({ "repeat": "weekly" })).await;
    let parks = ahmads.befriend(app, "The Parks").await;
    (ahmads, parks)
}

pub fn four_weeks() -> Value {
    json!({ "activity": "soccer", "date": day(3), "repeat_until": day(24) })
}

async fn both_approve(app: &App, families: [&Family; 2]) {
    for family in families {
        app.catch_up().await;
        family.approve().await;
    }
    app.catch_up().await;
}

async fn cover_by_week(family: &Family) -> Vec<Value> {
    let listed = family.0.ok("list_calendar", json!({ "from": day(0), "to": day(25) })).await;
    let soccer =
        listed["events"].as_array().unwrap().iter().filter(|it| it["title"] == "Maya's soccer");
    soccer.map(|event| event["covered_by"].clone()).collect()
}

#[tokio::test]
async fn one_yes_each_covers_a_term_and_a_clashing_or_dropped_week_goes_to_someone_else() {
    let app = App::start().await;
    let (ahmads, parks) = with_a_term(&app).await;
    let chens = ahmads.befriend(&app, "The Chens").await;
    parks.add("Away", 10, "16:00", json!({})).await;
    let only = |family| json!({ "families": [family] });
    let asked = ahmads.0.ok("find_help", merged(four_weeks(), only("parks"))).await;
    assert_eq!(ahmads.0.ok("find_help", four_weeks()).await["families"], json!(["The Parks"]));
    for (family, half) in [(&ahmads, "they_take"), (&parks, "you_take")] {
        app.catch_up().await;
        let left_out = family.status().await["proposal"][half]["left_out"].take();
        assert_eq!(left_out, json!([format!("{}T16:00:00", day(10))]));
        family.approve().await;
    }
    app.catch_up().await;
    assert_eq!((parks.ledger().await, chens.status().await.get("status")), ((3, vec![1; 3]), None));

    let id = parks.status().await["negotiation_id"].take();
    for _ in 0..2 {
        parks.0.ok("cancel_cover", json!({ "negotiation_id": id, "date": day(17) })).await;
    }
    app.catch_up().await;
    assert_says(
        &ahmads.news().await,
        "The Parks dropped part of your agreement, so nobody is taking",
    );
    let page = format!("/household/requests/{}", asked["negotiation_id"].as_str().unwrap());
    assert_eq!(ahmads.0.get(&page).await.attributes("#uncovered li", "id").len(), 2);

    let the_gaps = merged(merged(four_weeks(), only("The Chens")), json!({ "date": day(10) }));
    ahmads.0.ok("find_help", the_gaps).await;
    both_approve(&app, [&ahmads, &chens]).await;
    assert_eq!(cover_by_week(&ahmads).await, ["The Parks", "The Chens", "The Chens", "The Parks"]);
    assert!(!ahmads.news().await.contains("nobody is taking"));
    assert_eq!([parks.ledger().await.0, chens.ledger().await.0], [2, 2]);
}

#[tokio::test]
async fn a_standing_swap_ended_midway_keeps_the_runs_that_were_done() {
    let app = App::start().await;
    let (ahmads, parks) = with_a_term(&app).await;
    parks.add("Jun's piano", 5, "17:00", json!({ "repeat": "weekly", "tradeable": true })).await;
    ahmads.0.ok("find_help", four_weeks()).await;
    both_approve(&app, [&ahmads, &parks]).await;
    assert_eq!(ahmads.status().await["runs"].as_array().unwrap().len(), 8);

    move_to(&app, 11, "09:00").await;
    parks.cancel().await;
    app.catch_up().await;
    assert_eq!([ahmads.ledger().await.0, parks.ledger().await.0], [-1, 1]);
    assert_eq!(
        cover_by_week(&ahmads).await,
        [json!("The Parks"), json!("The Parks"), json!(null), json!(null)]
    );
    let news = ahmads.news().await;
    assert!(
        news.find("nobody is taking the soccer").unwrap()
            < news.find("no longer taking the music").unwrap()
    );
}

#[tokio::test]
async fn a_request_that_cannot_be_made_says_why() {
    let app = App::start().await;
    let (ahmads, _) = with_a_term(&app).await;
    ahmads.add("Dentist", 3, "09:00", json!({})).await;
    for (change, words) in [
        (json!({ "repeat_until": day(2) }), "before the first day"),
        (json!({ "repeat_until": day(400) }), "over a year"),
        (json!({ "repeat_until": day(4_000) }), "at most 60 runs"),
        (json!({ "activity": "dentist" }), "this one does not"),
        (json!({ "families": ["The Pikes"] }), "those are “The Parks”"),
    ] {
        let refusal = ahmads.0.refusal("find_help", merged(four_weeks(), change)).await;
        assert_says(refusal["message"].as_str().unwrap(), words);
    }
}

#[tokio::test]
async fn a_silent_family_is_passed_over_and_the_last_one_has_no_next() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let priya = ahmads.befriend(&app, "Priya").await;
    priya.add("Work", 9, "09:00", json!({ "tradeable": true })).await;
    ahmads.ask().await;
    app.catch_up().await;
    let status = ahmads.status().await;
    assert!(!status.to_string().contains("offered"), "{status}");
    assert_eq!(ahmads.0.get(&ahmads.page().await).await.attributes("#try-next", "id").len(), 1);

    ahmads.approve().await;
    app.pass(2 * 3_600).await;
    let status = ahmads.status().await;
    assert_says(status["summary"].as_str().unwrap(), "Priya would take the soccer run");
    assert_says(status["proposal"]["why"].as_str().unwrap(), "No other family is left");
    assert_eq!(ahmads.0.get(&ahmads.page().await).await.attributes("#try-next", "id").len(), 0);
    assert_says(&parks.news().await, "was withdrawn");
}

#[tokio::test]
async fn a_family_on_the_same_school_run_is_asked_for_room_and_then_not_warned_of_a_clash() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    for family in [&ahmads, &parks] {
        family.add("School pickup", 4, "15:15", json!({})).await;
    }
    ahmads.0.ok("find_help", json!({ "activity": "school", "date": day(4) })).await;
    app.catch_up().await;
    ahmads.approve().await;
    app.catch_up().await;
    assert_says(parks.status().await["proposal"]["why"].as_str().unwrap(), "Do you have room");
    parks.approve().await;
    app.catch_up().await;

    let listed = parks.0.ok("list_calendar", json!({ "from": day(4), "to": day(5) })).await;
    assert!(each(&listed["events"], "title").contains(&"School run for the Ahmads"));
    assert!(
        !listed.to_string().contains("warning") && !parks.news().await.contains("no longer free")
    );
}

#[tokio::test]
async fn a_request_that_was_kept_to_a_silent_family_can_be_widened() {
    let app = App::start().await;
    let (ahmads, _parks) = Family::pair(&app).await;
    let _chens = ahmads.befriend(&app, "The Chens").await;
    let ask = async |family| {
        ahmads
            .0
            .ok("find_help", json!({ "activity": "soccer", "date": day(3), "families": family }))
            .await;
        app.catch_up().await;
    };
    ask("Parks").await;
    ahmads.approve().await;
    app.pass(3 * 3_600).await;
    ask("Chens").await;
    assert_eq!(ahmads.status().await["proposal"]["family"], "The Chens");
}
