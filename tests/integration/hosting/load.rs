//! Small versions of the cases in `tests/heavy`. They check the design, and time nothing.

use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};

use carryover_kernel::archive::table;
use carryover_kernel::jobs::{Job, Lane, Worker};
use carryover_kernel::{Call, Carrier, Id, Interface, Key, Place, Presented, Sql, Weight};
use chrono::TimeDelta;
use futures_util::StreamExt;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::goals::Model;
use crate::household::day;
use crate::support::{App, Client, Via, assert_says, cookie_of, new_id, wait_until};

fn presented(key: Key) -> Presented {
    Presented::new(key, Carrier::Cookie, Interface::Api)
}

#[tokio::test]
async fn a_stranger_is_refused_before_any_of_a_large_body_has_come() {
    let app = App::start().await;
    let forged = Key::generate(app.owner().await.key().workspace()).unwrap();
    let cookie = cookie_of(&forged);
    let host = app.url.trim_start_matches("http://");
    for path in ["/api/v1/preview_import", "/mcp", "/pursuits/import", "/import"] {
        for credential in [String::new(), format!("cookie: {cookie}\r\n")] {
            let mut socket = TcpStream::connect(host).await.unwrap();
            let head = format!(
                "POST {path} HTTP/1.1\r\nhost: {host}\r\n{credential}content-length: 1900000\r\n\r\n"
            );
            socket.write_all(head.as_bytes()).await.unwrap();
            let mut status = [0; 12];
            socket.read_exact(&mut status).await.unwrap();
            assert_eq!(String::from_utf8_lossy(&status), "HTTP/1.1 401", "{path} {credential}");
        }
    }
}

#[tokio::test]
async fn too_many_values_are_refused_on_every_interface_and_fewer_from_a_stranger() {
    let app = App::start().await;
    let (owner, zeros) = (app.owner().await, json!({ "text": vec![0; 20_001] }));
    let call = json!({ "name": "save_source", "arguments": zeros });
    let answers = [
        owner.post("/api/v1/save_source", zeros.to_string()).await,
        owner.rpc("/mcp", "tools/call", call).await,
        app.stranger().rpc("/mcp", "ping", json!({ "_meta": { "a": vec![0; 2_001] } })).await,
        app.stranger().post("/api/v1/recover", json!([0; 1].repeat(2_001)).to_string()).await,
    ];
    for answer in answers {
        assert_eq!(answer.problem(), (413, "too_large".into()));
        assert_says(&answer.text, "values");
    }
    assert_eq!(owner.post("/workshop", "a=b&".repeat(2_001)).await.status, 413);
    assert_says(&owner.post("/api/v1/save_source", "[".repeat(129)).await.text, "recursion limit");

    let as_text = json!({ "opportunity_ids": "a ".repeat(20_001) });
    let refusal = owner.refusal("compare_opportunities", as_text).await;
    assert_says(refusal["message"].as_str().unwrap(), "at most 20000 items");
}

#[tokio::test]
async fn a_refused_form_comes_back_with_no_more_than_a_person_could_type() {
    let app = App::start().await;
    let (owner, mut form) = (app.owner().await, reqwest::multipart::Form::new());
    for letter in ["a", "b", "c", "d"] {
        form = form.text(letter, letter.repeat(1_000_000));
    }
    let request = owner.request(reqwest::Method::POST, "/workshop").header("accept", "text/html");
    let answer = owner.send(request.multipart(form)).await;
    assert_eq!(answer.status, 413);
    assert_eq!(
        ["a", "b", "c", "d"].map(|it| answer.text.contains(&it.repeat(1000))),
        [true, true, false, false]
    );
}

#[tokio::test]
async fn a_large_tool_call_arrives_whole_and_is_safe_to_repeat() {
    let app = App::start().await;
    let (assistant, text) = (app.owner().await.via(Via::Mcp), "漢".repeat(100_000));
    let input = json!({ "title": "Long", "text": text, "request_id": new_id() });
    for replayed in [false, true] {
        let saved = assistant.ok("save_source", input.clone()).await;
        assert_eq!(saved["replayed"], replayed);
        assert_eq!(saved["source"]["hash"], json!(carryover_kernel::Digest::of(&text)));
    }
}

#[tokio::test]
async fn heavy_work_waits_for_its_own_workspace_and_nothing_else_does() {
    let app = App::start().await;
    let (busy, other) = (app.owner().await, app.owner().await);
    let forged = presented(Key::generate(busy.key().workspace()).unwrap());
    assert!(Place::take(&app.kernel, &forged, Weight::Heavy).await.is_err());
    let place = Place::take(&app.kernel, &presented(busy.key()), Weight::Heavy).await.unwrap();

    let mut waiting = pin!(busy.ok("search_opportunities", json!({})));
    let meanwhile = async {
        other.ok("search_opportunities", json!({})).await;
        busy.project(&["a"]).await;
        assert_eq!(busy.get("/export").await.status, 200);
    };
    tokio::select! {
        biased;
        _ = &mut waiting => panic!("it ran without a place"),
        () = meanwhile => drop(place),
    }
    assert_eq!(waiting.await["total"], 0);
}

#[tokio::test]
async fn rows_that_nobody_reads_are_not_left_for_the_next_borrower() {
    let app = App::start().await;
    let Call { mut tx, .. } = app.call_by(&app.owner().await).await;
    let process: i32 = tx.value(Sql::new("SELECT pg_backend_pid()")).await.unwrap().unwrap();
    let table = table!(credentials by name { name: String });
    pin!(table.export(&mut tx).unwrap()).next().await.unwrap().unwrap();
    drop(tx);
    let alive = format!("SELECT state FROM pg_stat_activity WHERE pid = {process}");
    wait_until!(app.database.texts(&alive).await.is_empty());
}

#[tokio::test]
async fn jobs_that_hang_take_only_their_share_and_hold_up_no_timer() {
    const PATIENCE: TimeDelta = TimeDelta::hours(1);
    static HANGS: Job =
        Job { kind: "hangs", actor: "", patience: PATIENCE, lane: Lane::Background, at_once: 3 };
    static RINGS: Job =
        Job { kind: "rings", actor: "", patience: PATIENCE, lane: Lane::Timer, at_once: 3 };
    static BEGUN: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];
    let handlers = vec![
        HANGS.run_by(async |context| {
            BEGUN[0].fetch_add(1, Ordering::SeqCst);
            context.in_turn(std::future::pending()).await
        }),
        RINGS.run_by(async |context| {
            let mut work = context.open().await?;
            RINGS.end(&mut work.tx, context.subject::<()>());
            work.commit().await.map(|()| _ = BEGUN[1].fetch_add(1, Ordering::SeqCst))
        }),
    ];
    let app = App::start().await;
    // More than one look can list, and all older than the timers.
    let (backlog, owners) = (6_000, [app.owner().await, app.owner().await]);
    let hang = |owner: &Client, count| {
        format!(
            "INSERT INTO jobs SELECT '{}', 'hangs', gen_random_uuid(), now() - interval '1 day', 0
             FROM generate_series(1, {count})",
            owner.key().workspace()
        )
    };
    app.database.texts(hang(&owners[0], backlog)).await;
    app.database.texts(hang(&owners[1], 1)).await;
    let Call { mut tx, now, .. } = app.call_by(&owners[0]).await;
    (0..10).for_each(|_| RINGS.schedule(&mut tx, Id::<()>::generate(), Some(now), now));
    tx.commit().await.unwrap();

    let _worker = tokio::spawn(Worker::new(&app.kernel, handlers).keep_running());
    wait_until!({
        tokio::task::yield_now().await;
        BEGUN.each_ref().map(|count| count.load(Ordering::SeqCst)) == [3 + 1, 10]
    });
}

const MEASURE_NOW: &str = "INSERT INTO jobs SELECT workspace_id, 'measure_storage', workspace_id, '2000-01-01', 0 FROM workspaces";

#[tokio::test]
async fn a_slow_measurement_that_another_replica_overtook_is_made_again() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut delay = app.database.connect().await;
    sqlx::raw_sql("BEGIN; LOCK TABLE goals").execute(&mut delay).await.unwrap();
    app.database.texts(MEASURE_NOW).await;
    app.database.until_waiting(1).await;

    let mut random = fastrand::Rng::with_seed(1);
    let text: String = (0..90_000).map(|_| random.alphanumeric()).collect();
    owner
        .ok("save_source", json!({ "title": "Notes", "text": text, "request_id": new_id() }))
        .await;
    // As the other replica's run ends it.
    app.database.alter("DELETE FROM jobs WHERE kind = 'measure_storage'").await;
    drop(delay);
    let measured = "SELECT (stored_bytes > 90000)::text FROM workspaces";
    wait_until!(app.database.texts(measured).await == ["true"]);
}

#[tokio::test]
async fn measuring_a_workspace_that_an_import_holds_is_put_off_and_does_not_fail() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut importing = app.call_by(&owner).await;
    importing.lock_workspace().await.unwrap();
    app.database.texts(MEASURE_NOW).await;
    app.catch_up().await;
    let measured = "SELECT (stored_bytes > 0)::text FROM workspaces";
    assert_eq!(app.database.texts(measured).await, ["false"]);

    drop(importing);
    wait_until!({
        app.pass(5).await;
        app.database.texts(measured).await == ["true"]
    });
}

#[tokio::test]
async fn the_inbox_counts_more_than_it_reads() {
    let app = App::start().await;
    let owner = app.owner().await;
    for _ in 0..20 {
        let mut model = Model::start(&owner).await;
        model.write("commit", json!({ "title": "Shelves" })).await;
        model.write("yield", json!({ "summary": "Stuck", "question": "Oak?" })).await;
    }
    let answer = owner.ok("where_was_i", json!({})).await;
    assert_says(answer["summary"].as_str().unwrap(), "20 things need you");
    let shown = answer["needs_you"].as_array().unwrap().len();
    assert_eq!(answer["more"]["goals"], 20 - shown);
    assert_says(&owner.get("/").await.text_of("#needs-you"), "All 20 in the inbox");
    assert_says(&owner.get("/workshop").await.text_of("#inbox-count"), "20");
}

#[tokio::test]
async fn long_events_that_repeat_are_each_listed_once_and_in_order() {
    let app = App::start().await;
    let (owner, start) = (app.owner().await, day(0).replace('-', ""));
    let event = |n| {
        format!(
            "BEGIN:VEVENT\nUID:{n}\nSUMMARY:{n}\nDTSTART:{start}T1{n}0000Z\nDURATION:P30D\nRRULE:FREQ=DAILY\nEND:VEVENT\n"
        )
    };
    let ics = format!("BEGIN:VCALENDAR\n{}END:VCALENDAR\n", (0..5).map(event).collect::<String>());
    owner.ok("import_calendar", json!({ "name": "Long", "ics": ics })).await;

    let pages =
        owner.pages("list_calendar", json!({ "from": day(40), "to": day(43), "limit": 7 })).await;
    let events = pages.iter().flat_map(|page| page["events"].as_array().unwrap());
    let starts: Vec<_> = events.map(|event| event["start"].as_str().unwrap()).collect();
    assert!(starts.is_sorted());
    // Thirty of each are under way, and three more begin.
    assert_eq!([starts.len(), BTreeSet::from_iter(&starts).len()], [5 * 33; 2]);
    let week = owner.get(&format!("/household/calendar/{}", day(40))).await;
    assert_says(&week.text_of(&format!("#day-{}", day(40))), "And over 100 more");
}
