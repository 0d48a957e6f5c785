//! Who is told, and whose name things bear.

use serde_json::json;

use super::{morning, notices, text};
use crate::briefings::{Job, edit_source};
use crate::goals::Model;
use crate::household::{Family, agree, day};
use crate::support::{App, Hook, assert_says};

#[tokio::test]
async fn whoever_backs_out_is_not_told_of_it_and_everyone_else_is() {
    let app = morning().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let (second_parent, priya) =
        (parks.0.joined_by("Joon").await, ahmads.0.joined_by("Priya").await);
    agree(&app, &ahmads, &parks).await;
    let (theirs, own) =
        (Hook::on(&priya, "changes").await, Hook::on(&second_parent, "changes").await);

    Family(second_parent.clone()).cancel().await;
    app.catch_up().await;
    for parent in [&ahmads.0, &priya] {
        let [notice] = notices(parent).await.try_into().unwrap();
        assert_says(
            &text(&notice["next_step"]),
            "The Parks backed out, so nobody is taking the soccer run",
        );
        assert_says(&parent.get("/").await.text_of("#needs-you"), "Cancelled Maya's soccer");
    }
    let [message] = theirs.heard().try_into().unwrap();
    assert!(
        ["Maya", "soccer", "Parks"].iter().all(|private| !message.contains(private)),
        "{message}"
    );
    assert_eq!((notices(&parks.0).await.len(), notices(&second_parent).await.len()), (1, 0));
    assert_eq!(own.heard(), [""; 0]);

    let history = parks.0.ok("list_history", json!({})).await["history"].take();
    let cancelling =
        history.as_array().unwrap().iter().find(|entry| entry["action"] == "cancel_cover");
    assert_says(&text(&cancelling.unwrap()["actor"]["name"]), "Joon");

    ahmads.ask().await;
    assert_eq!(notices(&priya).await, [""; 0], "asking again mends it");
}

#[tokio::test]
async fn an_assistants_dismissal_is_recorded_as_its_own_and_only_within_its_reach() {
    let app = App::start().await;
    let owner = app.owner().await;
    let (job, assistant) = (Job::with_two_sources(&owner).await, owner.assistant().await);
    job.write("confirm_briefing", job.draft().await).await;
    edit_source(&assistant, "venue", "Entrance: East door").await;
    let which = json!({ "notice_id": notices(&assistant).await[0]["notice_id"] });

    let elsewhere = owner.limited(json!({ "domains": ["goals"] })).await;
    assert_eq!(elsewhere.refused("dismiss_notice", which.clone()).await, "not_found");
    assert_eq!(notices(&owner).await.len(), 1);
    for _ in 0..2 {
        assistant.ok("dismiss_notice", which.clone()).await;
    }
    assert_eq!(notices(&owner).await, [""; 0]);
    let history = owner.ok("list_history", json!({})).await["history"].take();
    assert_eq!(
        [&history[0]["actor"]["role"], &history[1]["action"]],
        ["assistant", "create_token"]
    );
    assert_says(&text(&history[0]["description"]), "the person may not have seen it");
}

#[tokio::test]
async fn a_goals_second_question_is_announced_too() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    let hook = Hook::on(&owner, "questions").await;
    for question in ["Oak or pine?", "Oiled or painted?"] {
        model.write("yield", json!({ "summary": "Stuck", "question": question })).await;
        app.catch_up().await;
        assert_eq!(hook.heard().len(), 1, "{question}");
    }
}

#[tokio::test]
async fn a_persons_channels_and_name_are_their_own() {
    let app = App::start().await;
    let owner = app.owner().await;
    let priya = owner.joined_by("Priya").await;
    let _hook = Hook::of(&priya, "text").await;
    let channel = priya.ok("list_channels", json!({})).await["channels"][0]["channel_id"].take();

    assert_eq!(owner.ok("list_channels", json!({})).await["channels"], json!([]));
    assert_eq!(
        owner.refused("remove_channel", json!({ "channel_id": channel })).await,
        "not_found"
    );
    assert_eq!(owner.refusal("set_person", json!({ "name": " PRIYA" })).await["field"], "name");
    assert_says(&owner.get("/notifications").await.text_of("#unreachable"), "Nothing reaches you");

    priya.ok("set_person", json!({ "name": "Priya A" })).await;
    let laptop = owner.joined_by("priya a").await;
    assert_eq!(laptop.ok("list_channels", json!({})).await["channels"][0]["channel_id"], channel);
    assert_eq!(
        laptop.get("/notifications").await.text_of("h1, #unreachable"),
        "How should we reach you, Priya A?"
    );
}

#[tokio::test]
async fn backing_out_is_news_even_once_the_event_has_moved_and_its_page_offers_other_cover() {
    let app = morning().await;
    let ahmads = Family::named(app.owner().await, "The Ahmads").await;
    let parks = ahmads.befriend(&app, "The Parks").await;
    let id = ahmads.add("Maya's soccer", 3, "16:00", json!({})).await;
    agree(&app, &ahmads, &parks).await;
    let page = format!("/household/requests/{}", text(&ahmads.status().await["negotiation_id"]));

    let later = json!({ "event_id": id, "title": "Maya's soccer", "start": format!("{}T16:15", day(3)), "minutes": 60 });
    ahmads.0.ok("replace_calendar_event", later).await;
    assert_says(&ahmads.0.get(&page).await.text_of(".bad-news"), "This event has moved or gone");
    assert_eq!(ahmads.0.fill(&page, ".bad-news form", &[]).await.text_of(".bad-news"), "");

    parks.cancel().await;
    app.catch_up().await;
    assert_says(&ahmads.0.get(&page).await.text_of(".bad-news"), "The Parks backed out, so nobody");
    assert_says(&ahmads.0.fill(&page, "#request-face form", &[]).await.text_of("#ticket"), "16:15");
}

#[tokio::test]
async fn a_change_of_time_zone_that_moves_a_covered_event_is_news() {
    let app = morning().await;
    let ahmads = Family::named(app.owner().await, "The Ahmads").await;
    let parks = ahmads.befriend(&app, "The Parks").await;
    let event =
        format!("UID:a\nSUMMARY:Soccer\nDTSTART:{}T160000\nDURATION:PT1H", day(3).replace('-', ""));
    let ics = format!("BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n");
    ahmads.0.ok("import_calendar", json!({ "name": "Family", "ics": ics })).await;
    agree(&app, &ahmads, &parks).await;
    ahmads.0.ok("update_workspace", json!({ "time_zone": "Asia/Tokyo" })).await;
    assert_says(&text(&notices(&ahmads.0).await[0]["next_step"]), "has moved or gone");
}

#[tokio::test]
async fn a_deletion_is_news_to_the_others_but_not_to_one_who_joins_later() {
    let app = App::start().await;
    let owner = app.owner().await;
    let delete_one = async || {
        let project = owner.project(&["Strip it"]).await;
        owner.ok("delete_project", project.input(json!({}))).await;
    };
    delete_one().await;
    let priya = owner.joined_by("Priya").await;
    assert_eq!(notices(&priya).await, [""; 0]);
    delete_one().await;
    assert_eq!((notices(&owner).await.len(), notices(&priya).await.len()), (0, 1));
}

#[tokio::test]
async fn two_people_who_paired_as_one_can_be_told_apart() {
    let app = App::start().await;
    let (first, second) = (app.owner().await, app.stranger());
    second
        .ok("join_device", json!({ "code": first.ok("invite_device", json!({})).await["code"] }))
        .await;
    second.ok("set_person", json!({ "name": "Priya", "only_this_browser": true })).await;
    first.project(&["Strip it"]).await.write("edit_project", json!({ "archived": true })).await;
    assert_eq!((notices(&first).await.len(), notices(&second).await.len()), (0, 1));
}
