//! Importing, subscribing, listing and the feed. The reader's own tests cover what a file can say.

use serde_json::{Value, json};

use super::{Family, agree, day};
use crate::support::{App, Fate, Relay, assert_says, each, merged, new_id};

/// Each event is its uid, its title, its day and any further lines.
fn ics(events: &[(&str, &str, u64, &str)]) -> String {
    let event = |(uid, title, days, more): &(&str, &str, u64, &str)| {
        let date = day(*days).replace('-', "");
        format!(
            "BEGIN:VEVENT\r\nUID:{uid}\r\nSUMMARY:{title}\r\nDTSTART:{date}T160000\r\nDURATION:PT1H\r\n{more}END:VEVENT\r\n"
        )
    };
    format!(
        "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{}END:VCALENDAR\r\n",
        events.iter().map(event).collect::<String>()
    )
}

fn many(count: usize, more: &str) -> String {
    let uids: Vec<_> = (0..count).map(|n| n.to_string()).collect();
    ics(&uids.iter().map(|uid| (&**uid, "Busy", 2, more)).collect::<Vec<_>>())
}

#[tokio::test]
async fn importing_again_updates_and_keeps_cover_marks_and_what_it_can_no_longer_read() {
    let app = App::start().await;
    let ahmads = Family::named(app.owner().await, "The Ahmads").await;
    let parks = ahmads.befriend(&app, "The Parks").await;
    let first = ics(&[
        ("a", "Soccer", 3, ""),
        ("b", "Piano", 4, ""),
        ("c", "Gone", 5, ""),
        ("d", "Odd", 6, ""),
    ]);
    ahmads.0.ok("import_calendar", json!({ "name": "Family", "ics": first })).await;
    let listed = async || {
        ahmads.0.ok("list_calendar", json!({ "from": day(0), "to": day(10) })).await["events"]
            .take()
    };
    let piano = json!({ "event_id": listed().await[1]["event_id"] });
    assert_eq!(
        ahmads.0.refusal("remove_calendar_event", piano.clone()).await["code"],
        "imported_event"
    );
    ahmads
        .0
        .ok("mark_calendar_event", json!({ "event_id": piano["event_id"], "tradeable": true }))
        .await;
    agree(&app, &ahmads, &parks).await;

    let second = ics(&[
        ("a", "Soccer final", 3, ""),
        ("b", "Piano", 5, ""),
        ("d", "Odd", 7, "RRULE:FREQ=HOURLY\r\n"),
        ("e", "New", 8, ""),
    ]);
    let result = ahmads.0.ok("import_calendar", json!({ "name": "family", "ics": second })).await;
    assert_eq!(
        result["summary"],
        "Read 3 events from “Family”: 3 new or changed, 1 removed; 1 could not be read."
    );
    assert_eq!(each(&result["unread"], "title"), ["Odd"]);
    assert_eq!(ahmads.calendar().await, ["Soccer final < The Parks", "Piano", "Odd", "New"]);
    assert_eq!(listed().await[1]["tradeable"], true);
    assert_says(&ahmads.0.get("/household/calendars").await.text_of("#calendars"), "Odd, line 15");
}

#[tokio::test]
async fn an_event_that_comes_back_under_a_new_uid_keeps_its_cover_and_its_mark() {
    let app = App::start().await;
    let ahmads = Family::named(app.owner().await, "The Ahmads").await;
    let parks = ahmads.befriend(&app, "The Parks").await;
    let fetched = async |soccer, piano| {
        let weekly = "RRULE:FREQ=WEEKLY;COUNT=2\r\n";
        let file = ics(&[(soccer, "Soccer", 3, weekly), (piano, "Piano", 4, "")]);
        ahmads.0.ok("import_calendar", json!({ "name": "Club", "ics": file })).await;
    };
    let listed = async || {
        ahmads.0.ok("list_calendar", json!({ "from": day(0), "to": day(12) })).await["events"]
            .take()
    };
    fetched("a", "b").await;
    let mark = json!({ "event_id": listed().await[1]["event_id"], "tradeable": true });
    ahmads.0.ok("mark_calendar_event", mark).await;
    agree(&app, &ahmads, &parks).await;
    let before = listed().await;
    assert_eq!(
        (&before[0]["covered_by"], &before[1]["tradeable"]),
        (&json!("The Parks"), &json!(true))
    );

    fetched("c", "d").await;

    assert_eq!(listed().await, before);
}

#[tokio::test]
async fn a_bad_file_gets_a_clear_answer_and_leaves_the_calendar_as_it_was() {
    let app = App::start().await;
    let owner = app.owner().await;
    let good = ics(&[("a", "Soccer", 3, "")]);
    for name in ["Family", "Other"] {
        owner.ok("import_calendar", json!({ "name": name, "ics": good })).await;
    }
    let before = app.database.dump("$table LIKE 'household%'").await;
    for (file, code, words) in [
        (
            ics(&[("b", "Fine", 3, ""), ("c", "Tick", 3, "RRULE:FREQ=SECONDLY\r\n")]),
            "invalid_input",
            "Tick",
        ),
        (good[..good.len() - 20].to_owned(), "invalid_input", "cut off"),
        ("<html>Sign in</html>".into(), "invalid_input", "`ics`"),
        (many(20_001, ""), "limit_reached", "over 20,000 events"),
        (many(20_000, ""), "limit_reached", "20,000 events in all"),
        (format!("{good}{}", "é".repeat(5 * 1024 * 1024)), "limit_reached", "over 10 MB"),
    ] {
        let refusal =
            owner.refusal("import_calendar", json!({ "name": "Family", "ics": file })).await;
        assert_eq!(refusal["code"], code, "{refusal}");
        assert_says(refusal["message"].as_str().unwrap(), words);
    }
    assert_eq!(app.database.dump("$table LIKE 'household%'").await, before);
    assert_eq!(
        owner.ok("import_calendar", json!({ "name": "Family", "ics": many(19_999, "") })).await["events"],
        19_999
    );
}

#[tokio::test]
async fn a_subscription_refreshes_hourly_and_a_failure_keeps_the_last_good_copy() {
    let app = App::start().await;
    let (family, source) = (Family(app.owner().await), Relay::before(""));
    source.always(Fate::Answer(200, ics(&[("a", "First", 3, "")])));
    let url = format!("{}/private-9f8e/basic.ics", source.url);
    family
        .0
        .ok("subscribe_calendar", json!({ "name": "Work", "url": url, "request_id": new_id() }))
        .await;
    app.catch_up().await;
    assert!(!app.database.dump("true").await.contains("private-9f8e"));

    let newer = ics(&[("a", "Second", 3, "")]);
    for (answer, seconds, title, news) in [
        ((200, &*newer), 3_000, "First", "1 event"),
        ((200, &*newer), 600, "Second", "1 event"),
        ((404, ""), 3_600, "Second", "status 404. The last good copy is kept."),
        ((200, "<!DOCTYPE html>"), 3_600, "Second", "may have been revoked"),
        ((200, &newer[..70]), 3_600, "Second", "The file is cut off"),
    ] {
        source.always(Fate::Answer(answer.0, answer.1.into()));
        app.pass(seconds).await;
        assert_eq!(family.calendar().await, [title]);
        assert_says(&family.0.get("/household/calendars").await.text_of("#calendars"), news);
    }
    family.0.ok("remove_calendar", json!({ "name": "work" })).await;
    assert_eq!(app.database.dump("$table IN ('jobs', 'sealed', 'household_events')").await, "");
}

#[tokio::test]
async fn the_listing_pages_through_each_occurrence_once_and_keeps_wall_clock_time() {
    let app = App::start_at("2027-02-01T12:00:00Z").await;
    let owner = app.owner().await;
    owner.ok("set_household", json!({ "name": "Us", "time_zone": "America/New_York" })).await;
    for (title, start, minutes, repeat) in [
        ("Piano", "2027-03-04T16:00", 60, "weekly"),
        ("Twin", "2027-03-04T16:00", 60, "weekly"),
        ("Away", "2027-03-01", 20 * 1_440, "none"),
    ] {
        owner
            .ok(
                "add_calendar_event",
                json!({ "title": title, "start": start, "minutes": minutes, "repeat": repeat }),
            )
            .await;
    }
    for limit in [1, 3, 50] {
        let pages = owner
            .assistant()
            .await
            .pages(
                "list_calendar",
                json!({ "from": "2027-03-05", "to": "2027-03-25", "limit": limit }),
            )
            .await;
        let starts: Vec<_> =
            pages.iter().flat_map(|page: &Value| each(&page["events"], "start")).collect();
        assert_eq!(
            starts,
            [
                "2027-03-01",
                "2027-03-11T21:00:00Z",
                "2027-03-11T21:00:00Z",
                "2027-03-18T20:00:00Z",
                "2027-03-18T20:00:00Z"
            ]
        );
    }
    assert_eq!(
        owner.refusal("list_calendar", json!({ "from": "2027-03-05", "to": "2027-03-05" })).await["field"],
        "to"
    );
}

#[tokio::test]
async fn the_feed_publishes_agreed_cover_until_it_is_revoked_and_opens_nothing_else() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let publish = async || {
        parks.0.ok("create_cover_feed", json!({})).await["url"]
            .as_str()
            .unwrap()
            .replace(&app.url, "")
    };
    let (old, path) = (publish().await, publish().await);
    parks.add("Private", 1, "09:00", json!({})).await;
    agree(&app, &ahmads, &parks).await;

    let feed = app.stranger().get(&path).await;
    assert_eq!(
        (feed.header("content-type"), feed.header("set-cookie")),
        ("text/calendar; charset=utf-8", "")
    );
    let reader = Family(app.owner().await);
    reader.0.ok("import_calendar", json!({ "name": "Feed", "ics": feed.text })).await;
    assert_eq!(reader.calendar().await, ["Soccer run for the Ahmads"]);

    let key = path.trim_start_matches("/household/feed/").trim_end_matches(".ics");
    assert_eq!(
        app.stranger().bearing(key).refusal("ledger", json!({})).await["code"],
        "unauthenticated"
    );
    assert_eq!(app.stranger().get(&old).await.status, 404);
    parks.0.ok("revoke_cover_feed", json!({})).await;
    assert_eq!(app.stranger().get(&path).await.status, 404);
}

#[tokio::test]
async fn a_name_in_use_is_a_question_and_an_adult_left_out_is_cleared() {
    let app = App::start().await;
    let (family, source) = (Family(app.owner().await), Relay::before(""));
    source.always(Fate::Answer(200, ics(&[("b", "Theirs", 3, "")])));
    let file = json!({ "name": "Family", "ics": ics(&[("a", "Ours", 3, "")]) });
    for (adult, expected) in [(json!("Ana"), json!("Ana")), (json!(""), json!(null))] {
        family.0.ok("import_calendar", merged(file.clone(), json!({ "adult": adult }))).await;
        let listed = family.0.ok("list_calendar", json!({ "from": day(3), "to": day(4) })).await;
        assert_eq!(listed["events"][0]["adult"], expected);
    }

    let (path, form) = ("/household/calendars", "#subscribe_calendar");
    let asked = family.0.fill(path, form, &[("name", "family"), ("url", &source.url)]).await;
    app.catch_up().await;
    assert_says(&asked.text_of(form), "Replace its events with these, or choose another name?");
    assert_eq!(family.calendar().await, ["Ours"]);
    family.0.submit(path, &asked, form, &[("replace", "true")]).await;
    app.catch_up().await;
    assert_eq!(family.calendar().await, ["Theirs"]);
    family.0.ok("subscribe_calendar", json!({ "name": "Family", "url": source.url })).await;
}
