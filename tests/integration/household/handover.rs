//! The card, and word on the day, between two households of one host.

use serde_json::{Value, json};

use super::{Family, agree, day, move_to};
use crate::furnished::rows_of;
use crate::support::{App, Hook, assert_says, each, new_id};

/// No key or signature can hold its marker by chance.
fn card() -> Value {
    json!({ "children": "zq~Maya", "place": "zq~Elm Primary", "phone": "zq~ 07700 900123", "notes": "zq~Nuts\r\n\tEpiPen" })
}

async fn holds_details(app: &App, family: &Family) -> bool {
    app.database.dump(&rows_of(&family.0)).await.contains("zq~")
}

#[tokio::test]
async fn each_half_of_a_swap_gets_its_card_once_agreed_and_a_cancel_wipes_it_from_every_table() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let chens = ahmads.befriend(&app, "The Chens").await;
    chens.add("Ballet", 6, "09:00", json!({ "tradeable": true, "minutes": 120 })).await;
    parks
        .add("Piano", 5, "17:00", json!({ "tradeable": true, "handover": { "children": "Jun" } }))
        .await;
    ahmads.set_card(card()).await;
    ahmads.ask().await;
    app.catch_up().await;
    let shown = ahmads.status().await["proposal"]["they_take"]["handover"].take();
    assert_eq!(shown["notes"], "zq~Nuts\nEpiPen");

    ahmads.approve().await;
    app.catch_up().await;
    assert!(!holds_details(&app, &parks).await);
    parks.approve().await;
    app.catch_up().await;
    assert_eq!(parks.status().await["handover"], shown);
    assert_eq!(ahmads.status().await["handover"], json!({ "children": "Jun" }));
    let page = parks.0.get(&parks.page().await).await;
    assert_eq!(page.attributes("a[href^='tel:']", "href"), ["tel:07700900123"]);

    // A write's result is kept in its receipt.
    let asked_again = json!({ "activity": "piano", "date": day(5), "request_id": new_id() });
    parks.0.ok("find_help", asked_again).await;
    ahmads.cancel().await;
    app.catch_up().await;
    assert_eq!([holds_details(&app, &parks).await, holds_details(&app, &chens).await], [false; 2]);
}

#[tokio::test]
async fn an_edit_is_sent_with_a_notice_and_all_details_go_a_week_after_the_run() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    agree(&app, &ahmads, &parks).await;
    let hook = Hook::on(&parks.0, "changes").await;
    app.catch_up().await;
    hook.heard();

    assert_eq!(ahmads.set_card(card()).await["sent_to"], json!(["The Parks"]));
    app.pass(2).await;
    assert_eq!(hook.sentences(), ["The details of a run that you take have changed"]);
    assert_eq!(ahmads.set_card(card()).await["sent_to"], json!([]));

    let id = ahmads.status().await["negotiation_id"].take();
    ahmads
        .0
        .ok("report_run", json!({ "negotiation_id": id, "message": "zq~Gate code 4711" }))
        .await;
    app.catch_up().await;
    assert_says(&parks.news().await, "The Ahmads: “zq~Gate code 4711”");
    for notice in parks.0.ok("where_was_i", json!({})).await["needs_you"].as_array().unwrap() {
        parks.0.ok("dismiss_notice", json!({ "notice_id": notice["notice_id"] })).await;
    }
    for (time, is_held) in [("16:59", true), ("17:00", false)] {
        move_to(&app, 10, time).await;
        assert_eq!(holds_details(&app, &parks).await, is_held);
    }
}

#[tokio::test]
async fn on_the_day_the_parent_hears_of_each_tap_once_and_may_answer() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    agree(&app, &ahmads, &parks).await;
    let (helper, id) = (parks.0.assistant().await, parks.status().await["negotiation_id"].take());
    let progress = |stage| json!({ "negotiation_id": id, "progress": stage });
    assert_eq!(helper.refused("report_run", progress("collected")).await, "too_early");

    move_to(&app, 3, "16:05").await;
    let hook = Hook::on(&ahmads.0, "changes").await;
    for stage in ["collected", "collected", "dropped_off"] {
        helper.ok("report_run", progress(stage)).await;
        app.pass(40 * 60).await;
    }
    assert_eq!(
        hook.sentences(),
        [
            "Your helper has marked a run as collected",
            "Your helper has marked a run as dropped off"
        ]
    );
    assert_says(&ahmads.0.get("/household").await.text_of(".stages"), "Dropped off at");

    let form = "#messages form";
    ahmads.0.fill(&ahmads.page().await, form, &[("message", "Thank you <b>so</b> much")]).await;
    app.catch_up().await;
    assert_eq!(each(&parks.status().await["messages"], "text"), ["Thank you <b>so</b> much"]);
    assert_eq!(ahmads.news().await, "", "what has been answered is no longer news");
}

#[tokio::test]
async fn an_assistant_that_may_not_relay_a_yes_may_not_change_a_card_that_has_had_one() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let assistant = Family(ahmads.0.assistant().await);
    ahmads.0.ok("set_approval_policy", json!({ "relay": false })).await;
    assistant.set_card(card()).await;
    agree(&app, &ahmads, &parks).await;

    let elsewhere =
        json!({ "event_id": ahmads.soccer().await, "handover": { "bring_to": "Elsewhere" } });
    assert_eq!(assistant.0.refused("set_handover", elsewhere).await, "approval_required");
    app.catch_up().await;
    assert_eq!(parks.status().await["handover"]["children"], "zq~Maya");
}

#[tokio::test]
async fn the_usual_details_are_offered_for_an_event_that_has_no_card_and_not_put_on_it() {
    let app = App::start().await;
    let (ahmads, _) = Family::pair(&app).await;
    ahmads.set_card(card()).await;
    let piano = json!({ "title": "Piano", "start": format!("{}T09:00", day(3)), "minutes": 30 });
    let added = ahmads.0.ok("add_calendar_event", piano).await;
    assert_eq!(
        added["usual_handover"],
        json!({ "children": "zq~Maya", "phone": "zq~ 07700 900123" })
    );

    let path = format!("/household/events/{}", added["event_id"].as_str().unwrap());
    let listed =
        async || ahmads.0.ok("list_calendar", json!({ "from": day(3), "to": day(4) })).await;
    assert_eq!(listed().await["events"][0].get("handover"), None);
    ahmads.0.fill(&path, "#set_handover", &[("handover.place", "Room 4")]).await;
    assert_eq!(
        listed().await["events"][0]["handover"],
        json!({ "children": "zq~Maya", "place": "Room 4", "phone": "zq~ 07700 900123" })
    );
}

#[tokio::test]
async fn an_export_keeps_our_card_and_neither_theirs_nor_their_messages() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    ahmads.set_card(card()).await;
    agree(&app, &ahmads, &parks).await;
    let message =
        json!({ "negotiation_id": ahmads.status().await["negotiation_id"], "message": "zq~4711" });
    ahmads.0.ok("report_run", message).await;
    app.catch_up().await;
    assert_says(&ahmads.0.get("/export").await.text, "zq~Elm Primary");
    let theirs = parks.0.get("/export").await.text;
    assert!(theirs.contains("soccer run") && !theirs.contains("zq~"));
}
