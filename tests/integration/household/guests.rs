//! Cover by someone who has only a link.

use reqwest::Method;
use serde_json::{Value, json};

use super::standing::with_a_term;
use super::{Family, agree, day, move_to};
use crate::support::{Answer, App, Client, assert_says, merged, new_id};

const YES: &str = "form[id^=yes]";
const NO: &str = "form[id^=no]";

struct Guest {
    browser: Client,
    path: String,
    request: Value,
}

impl Guest {
    async fn of(app: &App, family: &Family, more: Value) -> Self {
        let input = json!({ "event_id": family.soccer().await, "date": day(3), "name": "Gran", "request_id": new_id() });
        let made = family.0.ok("create_cover_link", merged(input, more)).await;
        let path = made["url"].as_str().unwrap().strip_prefix(&app.url).unwrap().into();
        Self {
            browser: app.stranger(),
            path,
            request: json!({ "negotiation_id": made["negotiation_id"] }),
        }
    }

    async fn confirmed(app: &App, family: &Family, more: Value) -> Self {
        let guest = Self::of(app, family, more).await;
        guest.press(YES).await;
        family.approve().await;
        guest
    }

    async fn look(&self) -> Answer {
        self.browser.get(&self.path).await
    }

    async fn press(&self, form: &str) -> Answer {
        self.browser.fill(&self.path, form, &[]).await
    }
}

#[tokio::test]
async fn a_link_shows_what_a_peer_would_see_until_its_yes_is_confirmed_and_looking_changes_nothing()
{
    let app = App::start().await;
    let (ahmads, _) = Family::pair(&app).await;
    ahmads.set_card(json!({ "children": "zqMaya", "phone": "07700 900123" })).await;
    let guest = Guest::of(&app, &ahmads, json!({})).await;
    let calendar = async || guest.browser.get(&format!("{}/cover.ics", guest.path)).await.text;
    app.catch_up().await;

    let before = app.database.dump("true").await;
    guest.browser.send(guest.browser.request(Method::HEAD, &guest.path)).await;
    let preview = guest
        .browser
        .get(&format!("{}?_operation=respond_to_proposal&approve=true", guest.path))
        .await;
    assert_eq!(
        (preview.header("set-cookie"), app.database.dump("true").await),
        ("", before.clone())
    );
    assert!(
        !before.contains(guest.path.rsplit('_').next().unwrap()),
        "only the key's hash is kept"
    );
    assert_says(&preview.text_of("#asked"), "Soccer run");

    for page in [preview.text, guest.press(YES).await.text, calendar().await] {
        assert!(!page.contains("Maya") && !page.contains("VEVENT"), "{page}");
    }
    assert_says(&ahmads.news().await, "Gran would take the soccer run");
    assert_eq!(ahmads.approve().await["status"], "agreed");
    assert_says(&guest.look().await.text_of(".handover"), "zqMaya");
    assert_says(&calendar().await, "SUMMARY:Soccer run for the Ahmads");
    assert!(!calendar().await.contains("Maya"));
    assert_eq!(
        (ahmads.calendar().await, ahmads.ledger().await.1),
        (vec!["Maya's soccer < Gran".into()], vec![])
    );

    let after = guest.press(NO).await;
    assert_eq!((after.text_of("h1").as_str(), after.text.contains("Maya")), ("This is off", false));
    assert_says(&ahmads.news().await, "Gran backed out, so nobody is taking");
}

#[tokio::test]
async fn a_guest_and_a_family_approved_at_once_are_never_both_booked() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let asked = json!({ "negotiation_id": ahmads.ask().await["negotiation_id"] });
    let guest = Guest::of(&app, &ahmads, json!({})).await;
    guest.press(YES).await;
    app.catch_up().await;
    let approve = async |request: &Value| {
        let status = ahmads.0.ok("negotiation_status", request.clone()).await;
        json!({ "proposal_id": status["proposal"]["proposal_id"], "approve": true })
    };
    let (one, other) = (approve(&asked).await, approve(&guest.request).await);
    let (one, other) = tokio::join!(
        ahmads.0.call("respond_to_proposal", one),
        ahmads.0.call("respond_to_proposal", other)
    );
    assert_ne!(one.is_ok(), other.is_ok());

    app.catch_up().await;
    _ = parks.0.call("respond_to_proposal", parks.approval().await).await;
    app.catch_up().await;
    let booked = "SELECT id::text FROM household_negotiations WHERE asked_for IS NOT NULL AND binding IS NOT NULL";
    assert_eq!(app.database.texts(booked).await.len(), 1);
    let again = json!({ "event_id": ahmads.soccer().await, "date": day(3), "name": "Uncle" });
    assert_eq!(ahmads.0.refused("create_cover_link", again).await, "already_covered");
}

#[tokio::test]
async fn a_yes_that_comes_after_a_family_has_agreed_is_told_that_it_is_off() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let guest = Guest::of(&app, &ahmads, json!({})).await;
    let asking = guest.look().await;
    agree(&app, &ahmads, &parks).await;
    let answer = guest.browser.submit(&guest.path, &asking, YES, &[]).await;
    assert_eq!((answer.status, answer.text_of("h1").as_str()), (409, "This is off"));
}

#[tokio::test]
async fn a_link_stops_when_it_is_unanswered_replaced_revoked_or_a_week_past_its_run() {
    let app = App::start().await;
    let (ahmads, _) = with_a_term(&app).await;
    let unanswered = Guest::of(&app, &ahmads, json!({ "date": day(24) })).await;
    let replaced = Guest::of(&app, &ahmads, json!({})).await;
    let done = Guest::confirmed(&app, &ahmads, json!({})).await;
    assert_eq!(replaced.request, done.request);
    let revoked = Guest::confirmed(&app, &ahmads, json!({ "date": day(17) })).await;
    let revoking = ahmads.0.ok("revoke_cover_link", revoked.request.clone()).await;
    assert_says(revoking["summary"].as_str().unwrap(), "Please contact Gran yourself");

    for (days, time, expected) in [
        (3, "09:00", [200, 404, 404, 200]),
        (10, "16:59", [404, 404, 404, 200]),
        (10, "17:00", [404; 4]),
    ] {
        move_to(&app, days, time).await;
        let mut statuses = Vec::new();
        for guest in [&unanswered, &replaced, &revoked, &done] {
            statuses.push(guest.look().await.status);
        }
        assert_eq!(statuses, expected);
    }
}

#[tokio::test]
async fn a_guest_takes_every_week_drops_one_and_a_message_sent_twice_arrives_once() {
    let app = App::start().await;
    let (ahmads, _) = with_a_term(&app).await;
    let guest = Guest::confirmed(&app, &ahmads, json!({ "repeat_until": day(17) })).await;
    let page = guest.press("#all-runs li:nth-child(2) form").await;
    assert_eq!(ahmads.calendar().await, ["Maya's soccer < Gran"]);
    assert_says(&ahmads.news().await, "Gran dropped part of your agreement");

    let write = async |text| {
        guest.browser.submit(&guest.path, &page, "#messages form", &[("message", text)]).await
    };
    let too_long = "x".repeat(281);
    assert_says(&write(&too_long).await.text_of("#troubles"), "at most 280 characters");
    tokio::join!(write("Which gate?"), write("Which gate?"));
    assert_eq!(ahmads.status().await["messages"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_link_opens_nothing_else_and_deleting_the_workspace_names_its_guest() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let guest = Guest::confirmed(&app, &ahmads, json!({})).await;
    let key = guest.path.rsplit('/').next().unwrap();
    assert_eq!(app.stranger().bearing(key).refused("ledger", json!({})).await, "unauthenticated");
    assert_eq!(parks.0.refused("renew_cover_link", guest.request.clone()).await, "not_found");

    let deleted =
        ahmads.0.fill("/settings/data", "#delete-workspace", &[("confirm", "My workspace")]).await;
    assert_says(&deleted.text_of("#deleted"), "please tell Gran yourself");
    assert_eq!(guest.look().await.status, 404);
}

#[tokio::test]
async fn saying_twice_that_the_guest_knows_of_a_dropped_week_leaves_the_other_weeks() {
    let app = App::start().await;
    let (ahmads, _) = with_a_term(&app).await;
    let guest = Guest::confirmed(&app, &ahmads, json!({ "repeat_until": day(24) })).await;
    let cancel =
        async |more| ahmads.0.call("cancel_cover", merged(guest.request.clone(), more)).await;
    cancel(json!({ "date": day(10) })).await.unwrap();
    cancel(json!({ "family_told": true })).await.unwrap();
    cancel(json!({ "family_told": true })).await.unwrap_err();
    cancel(json!({ "date": day(17) })).await.unwrap();
    let told = cancel(json!({ "date": day(17), "family_told": true })).await.unwrap();
    assert_eq!(
        told["terms"]["they_take"]["dates"],
        json!([3, 24].map(|it| format!("{}T16:00:00", day(it))))
    );
    assert!(!ahmads.news().await.contains("Please contact"));

    move_to(&app, 4, "09:00").await;
    for _ in 0..2 {
        cancel(json!({})).await.unwrap();
    }
    assert_says(&guest.look().await.text_of("#ended"), "are off");
    let told = cancel(json!({ "family_told": true })).await.unwrap();
    assert_eq!(told["summary"], "The rest of the agreement with Gran is cancelled, after 1 run.");
}

#[tokio::test]
async fn a_new_link_drops_a_yes_that_is_not_confirmed_and_a_confirmed_one_ends_a_failed_search() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    parks.add("Work", 3, "16:00", json!({})).await;
    ahmads.ask().await;
    app.catch_up().await;
    let stranger = Guest::of(&app, &ahmads, json!({})).await;
    stranger.press(YES).await;
    ahmads.0.ok("renew_cover_link", stranger.request).await;
    assert_eq!(ahmads.status().await["status"], "negotiating");

    Guest::confirmed(&app, &ahmads, json!({})).await;
    app.catch_up().await;
    let pages = ahmads.0.get("/").await.text + &ahmads.0.get("/household").await.text;
    assert!(!pages.contains("Nobody is taking") && !pages.contains("not covered"));
}
