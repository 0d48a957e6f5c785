//! What time alone brings up.

use serde_json::{Value, json};

use super::{HOUR, list, morning, notices, text};
use crate::household::{Family, agree, day};
use crate::pursuits::Team;
use crate::support::{App, Fate, Hook, Relay, assert_says, each, new_id};

/// What is sent at that time, and not a minute sooner.
async fn sent_at(app: &App, hook: &Hook, days: u64, time: &str) -> Vec<String> {
    let at: carryover_kernel::Timestamp = format!("{}T{time}:00Z", day(days)).parse().unwrap();
    app.pass((at - app.kernel.clock.now()).num_seconds() - 60).await;
    assert_eq!(hook.sentences(), [""; 0], "before {at}");
    app.pass(62).await;
    hook.sentences()
}

#[tokio::test]
async fn both_families_are_reminded_the_evening_before_and_an_hour_before_a_run() {
    let app = morning().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let (asker, helper) =
        (Hook::on(&ahmads.0, "reminders").await, Hook::on(&parks.0, "reminders").await);
    agree(&app, &ahmads, &parks).await;
    for (family, words) in
        [(&ahmads, "The Parks will take the soccer run"), (&parks, "You take the soccer run")]
    {
        let [run] = list(&family.0, "coming_up").await.try_into().unwrap();
        assert_eq!(run["at"], format!("{}T16:00:00Z", day(3)));
        assert_says(&text(&run["next_step"]), words);
        assert_says(&family.0.get("/").await.text_of("#coming-up"), words);
    }
    let feed = text(&parks.0.ok("create_cover_feed", json!({})).await["url"]);
    let feed = app.stranger().get(feed.trim_start_matches(&app.url)).await.text;
    assert_eq!(feed.matches("BEGIN:VALARM").count(), 2);

    for (days, time) in [(2, "19:00"), (3, "15:00")] {
        assert_eq!(
            sent_at(&app, &helper, days, time).await,
            ["Reminder: You take a run for another family"]
        );
        assert_eq!(asker.sentences(), ["Reminder: Another family takes a run for you"]);
    }
    app.pass(2 * HOUR).await;
    assert_eq!((helper.heard().len(), list(&parks.0, "coming_up").await.len()), (0, 0));
}

#[tokio::test]
async fn nobody_is_reminded_of_a_run_that_is_off() {
    let app = morning().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let hook = Hook::on(&parks.0, "reminders").await;
    agree(&app, &ahmads, &parks).await;
    hook.answer(503);
    sent_at(&app, &hook, 2, "19:00").await;
    ahmads.cancel().await;
    app.catch_up().await;
    hook.mend().await;
    assert_eq!(sent_at(&app, &hook, 3, "15:00").await, [""; 0]);
}

#[tokio::test]
async fn a_bids_reminders_follow_its_deadline() {
    let app = morning().await;
    let team = Team::new(&app).await;
    team.edit("save_slot", json!({ "name": "Spring", "hours": 50 })).await;
    let due = |days| format!("{} 12:00", day(days));
    let id = team.add(json!({ "title": "Wall", "value": "£1", "deadline": due(6), "gates": [], "effort_hours": 5 })).await["id"].take();
    team.pursue("Wall").await;
    let hook = Hook::on(&team.owner, "reminders").await;
    assert_eq!(list(&team.assistant, "coming_up").await[0]["title"], "Wall");
    assert_eq!(sent_at(&app, &hook, 3, "12:00").await, ["Reminder: A bid is due"]);

    team.edit(
        "edit_opportunity",
        json!({ "opportunity_id": id, "title": "Wall", "deadline": due(20) }),
    )
    .await;
    assert_eq!(list(&team.assistant, "coming_up").await, [""; 0]);
    for days in [17, 19] {
        assert_eq!(sent_at(&app, &hook, days, "12:00").await, ["Reminder: A bid is due"]);
    }
}

#[tokio::test]
async fn evidence_is_news_thirty_days_before_it_expires_and_until_it_is_renewed() {
    let app = morning().await;
    let team = Team::new(&app).await;
    let hook = Hook::on(&team.owner, "changes").await;
    let until = |days| json!({ "name": "ISO 27001", "value": "Held", "source": "BSI", "expires_on": day(days) });
    team.edit("save_evidence", until(40)).await;
    assert_eq!(
        sent_at(&app, &hook, 10, "09:00").await,
        ["A piece of your evidence is about to expire"]
    );
    assert_eq!(notices(&team.owner).await[0]["title"], "ISO 27001");
    team.edit("save_evidence", until(400)).await;
    assert_eq!(notices(&team.owner).await, [""; 0]);
}

#[tokio::test]
async fn a_subscription_is_news_once_it_has_failed_for_a_day_and_until_it_is_read() {
    let app = App::start().await;
    let (owner, source) = (app.owner().await, Relay::before(""));
    let good = Fate::Answer(200, "BEGIN:VCALENDAR\r\nEND:VCALENDAR\r\n".into());
    source.always(good.clone());
    owner
        .ok(
            "subscribe_calendar",
            json!({ "name": "Work", "url": source.url, "request_id": new_id() }),
        )
        .await;
    app.catch_up().await;

    source.always(Fate::Answer(404, String::new()));
    for (hours, count) in [(1, 0), (23, 0), (2, 1)] {
        app.pass(hours * HOUR).await;
        assert_eq!(notices(&owner).await.len(), count);
    }
    source.always(good);
    app.pass(2 * HOUR).await;
    assert_eq!(notices(&owner).await, [""; 0]);
}

#[tokio::test]
async fn where_was_i_says_what_has_changed_since_it_was_last_asked() {
    let app = App::start().await;
    let owner = app.owner().await;
    let (assistant, mut project) = (owner.assistant().await, owner.project(&["Strip it"]).await);
    let first = assistant.ok("where_was_i", json!({})).await;
    assert_eq!(first.get("changed"), None);

    project.client = owner.joined_by("Priya").await;
    project.stash("Bolts", "Tray").await;
    let second =
        assistant.ok("where_was_i", json!({ "since": first["as_of"], "domain": "workshop" })).await;
    assert_eq!(each(&second["changed"], "title"), ["Bike"]);
    assert_says(&text(&second["changed"][0]["by"]), "Priya");
    let third = assistant.ok("where_was_i", json!({ "since": second["as_of"] })).await;
    assert_eq!(third["changed"], json!([]));
}

/// A permit for a tender that rests on evidence which lasts that many days.
async fn permitted(team: &Team, days: u64, deadline: Option<String>) -> Value {
    team.edit("save_slot", json!({ "name": "Spring", "hours": 50 })).await;
    team.edit("save_evidence", turnover(days)).await;
    let gates = ["Turnover at least £500k"];
    team.add(json!({ "title": "Wall", "value": "£1", "deadline": deadline, "gates": gates, "effort_hours": 5 })).await;
    team.pursue("Wall").await
}

fn turnover(days: u64) -> Value {
    json!({ "name": "Turnover", "value": "£900k", "source": "Accounts", "expires_on": day(days) })
}

#[tokio::test]
async fn a_gate_that_time_alone_will_fail_is_news_on_the_day_that_its_evidence_really_ends() {
    let app = morning().await;
    let team = Team::new(&app).await;
    permitted(&team, 3, None).await;
    team.edit("save_evidence", turnover(6)).await;
    let hook = Hook::on(&team.owner, "changes").await;
    assert_eq!(
        sent_at(&app, &hook, 7, "00:00").await,
        ["A tender that you are bidding for no longer passes its gates"]
    );
}

#[tokio::test]
async fn a_bid_whose_permit_is_being_superseded_is_coming_up_once() {
    let app = morning().await;
    let team = Team::new(&app).await;
    let permit = permitted(&team, 90, Some(format!("{} 12:00", day(6)))).await;
    let more = json!({ "permit_id": permit["id"], "opportunity_id": permit["opportunity_id"], "hours": 9 });
    team.edit("supersede_permit", more).await;
    let hook = Hook::on(&team.owner, "reminders").await;
    assert_eq!(list(&team.owner, "coming_up").await.len(), 1);
    assert_eq!(sent_at(&app, &hook, 3, "12:00").await, ["Reminder: A bid is due"]);
}
