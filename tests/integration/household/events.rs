//! Changing events, and finding them again.

use serde_json::json;

use super::{Family, agree, day};
use crate::support::{App, assert_says, each};

#[tokio::test]
async fn an_assistant_edits_one_thing_and_skips_a_day_and_the_rest_stays() {
    let app = App::start().await;
    let family = Family::named(app.owner().await, "Us").await;
    let more = json!({ "repeat": "weekly", "tradeable": true, "adult": "Ana", "handover": { "children": "Maya" } });
    let (id, assistant) =
        (family.add("Soccer", 3, "16:00", more).await, family.0.assistant().await);
    assistant.ok("edit_calendar_event", json!({ "event_id": id, "minutes": 45 })).await;
    assistant.ok("skip_occurrence", json!({ "event_id": id, "date": day(3) })).await;

    let range = |include_skipped| json!({ "from": day(0), "to": day(11), "include_skipped": include_skipped });
    let events = assistant.ok("list_calendar", range(false)).await["events"].take();
    let kept =
        ["start", "minutes", "tradeable", "adult", "handover"].map(|field| &events[0][field]);
    assert_eq!(
        json!(kept),
        json!([format!("{}T16:00:00Z", day(10)), 45, true, "Ana", { "children": "Maya" }])
    );
    assert_eq!(assistant.ok("list_calendar", range(true)).await["events"][0]["skipped"], true);
}

#[tokio::test]
async fn a_one_off_event_can_be_opened_from_the_week_when_it_is_covered_or_skipped() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let (id, week) = (ahmads.soccer().await, format!("/household/calendar/{}", day(3)));
    let opened = async |kind| {
        let link = ahmads
            .0
            .get(&week)
            .await
            .attributes(&format!(".week [data-kind={kind}]"), "href")
            .remove(0);
        ahmads.0.get(&link).await.text_of("#occurrence")
    };
    agree(&app, &ahmads, &parks).await;
    assert_says(&opened("covered").await, "Covered by the Parks");
    ahmads.0.ok("skip_occurrence", json!({ "event_id": id, "date": day(3) })).await;
    assert_says(&opened("skipped").await, "Put back");
}

#[tokio::test]
async fn two_names_are_no_third_driver_and_the_page_offers_each() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    parks.add("Gym", 1, "09:00", json!({ "adult": "Priya and Raj" })).await;
    for adult in ["Priya", "raj"] {
        parks.add("Work", 3, "16:00", json!({ "adult": adult })).await;
    }
    ahmads.ask().await;
    app.catch_up().await;
    assert_says(ahmads.status().await["summary"].as_str().unwrap(), "the Parks cannot take it");
    let page = parks.0.get("/household/calendar").await;
    assert_eq!(page.attributes("[name=adult] option", "value"), ["", "Priya", "Raj"]);
    assert_eq!(each(&ahmads.status().await["feed"], "text").last(), Some(&"Nobody can help."));
}
