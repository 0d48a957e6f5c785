use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};

use carryover_kernel::{Mode, Sql, Timestamp, Tx};
use rustix::process::Signal;
use serde_json::{Value, json};
use sqlx::Executor;

use crate::support::{App, Client, Process, TestDatabase, Via, assert_says, wait_until};

#[tokio::test]
async fn logs_and_metrics_say_what_happened_and_nothing_that_anyone_wrote() {
    let (database, folder) = (TestDatabase::create().await, tempfile::tempdir().unwrap());
    let metrics = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let log = folder.path().join("log");
    let server = Process::start(
        Process::command(folder.path())
            .env("DATABASE_URL", database.url.as_str())
            .env("CARRYOVER_LOG_FORMAT", "json")
            .env("CARRYOVER_METRICS_LISTEN", metrics.to_string())
            .stderr(File::create(&log).unwrap()),
    );
    let owner = Client::new(&server.url).arrived().await;
    let project = owner.via(Via::Mcp).project(&["hushed step"]).await;
    project.refused("pause_project", json!({ "hushed": "field" })).await;
    owner.get("/claim/hushed-link").await;
    let page = owner.get(&format!("{}?query=hushed", project.path())).await;

    let log = fs::read_to_string(log).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let line =
        |field: &str, value: &str| lines.iter().find(|line| line["span"][field] == value).unwrap();
    let (visit, call) =
        (line("id", page.header("x-request-id")), line("operation", "pause_project"));
    assert_eq!([&visit["route"], &visit["status"]], [&json!("/workshop/{id}"), &json!(200)]);
    assert_eq!([&call["route"], &call["span"]["outcome"]], ["/mcp", "invalid_input"]);

    let report = Client::new(&format!("http://{metrics}")).get("/metrics").await.text;
    assert_says(&report, "carryover_calls_total{operation=\"create_project\",outcome=\"ok\"} 1\n");
    assert_says(&report, "carryover_http_requests_total{interface=\"mcp\",status=\"200\"} 2\n");
    assert_says(&report, "carryover_http_request_duration_seconds_count{interface=\"mcp\"} 2\n");
    assert_says(&report, "carryover_live_streams 0\n");
    assert_eq!(owner.get("/metrics").await.status, 404);
    assert!(!log.contains("hushed") && !report.contains("hushed"), "{log}");
}

#[tokio::test]
async fn a_server_that_is_told_to_stop_takes_no_new_caller_and_finishes_what_it_began() {
    let (database, folder) = (TestDatabase::create().await, tempfile::tempdir().unwrap());
    let mut server =
        Process::start(Process::command(folder.path()).env("DATABASE_URL", database.url.as_str()));
    let mut project = Client::new(&server.url).arrived().await.project(&["a"]).await;
    let address = server.url.replace("http://", "");
    let mut blocker = database.locking("workshop_projects", "true").await;

    let stopping = async {
        database.until_waiting(1).await;
        let stopped = tokio::task::spawn_blocking(move || server.end_with(Signal::TERM));
        wait_until!(TcpStream::connect(&address).is_err());
        blocker.execute("COMMIT").await.unwrap();
        stopped.await.unwrap()
    };
    let (saved, was_clean) = tokio::join!(project.stash("nut", "tin"), stopping);
    assert_eq!((&saved["project"]["revision"], was_clean), (&json!(2), true));
}

#[tokio::test]
async fn a_lock_that_is_never_given_up_costs_a_retry_and_every_transaction_has_time_limits() {
    let app = App::start().await;
    let owner = app.owner().await;
    let input = owner.project(&["a"]).await.input(json!({ "text": "5 Nm" }));
    let blocker = app.database.locking("workshop_projects", "true").await;
    assert_eq!(owner.refused("add_note", input.clone()).await, "unavailable");
    drop(blocker);
    assert_eq!(owner.ok("add_note", input).await["replayed"], false);

    let limits = "SELECT current_setting('statement_timeout') || ' ' || current_setting('idle_in_transaction_session_timeout')";
    let mut tx = Tx::outside(&app.kernel.database, Mode::Read).await.unwrap();
    assert_eq!(tx.value::<String>(Sql::new(limits)).await.unwrap().unwrap(), "30s 30s");
}

#[tokio::test]
async fn a_transaction_in_which_a_statement_failed_never_reports_a_commit() {
    let app = App::start().await;
    let mut tx = Tx::outside(&app.kernel.database, Mode::Write).await.unwrap();
    assert!(tx.execute(Sql::new("SELECT 1 / 0")).await.is_err());
    assert_eq!(tx.commit().await.unwrap_err().code, "internal");
}

#[tokio::test]
async fn a_fault_in_our_own_sql_is_ours_and_not_the_callers() {
    let app = App::start().await;
    let owner = app.owner().await;
    let twice = "INSERT INTO claim_links (workspace_id, key_hash) VALUES ($1, 'a'), ($1, 'a')";
    let orphan = "INSERT INTO access_tokens (workspace_id, key_hash, credential_id, expires_at)
                  VALUES ($1, 'a', $1, now())";
    let receipts =
        "INSERT INTO receipts (workspace_id, request_id, fingerprint, result, created_at)
                    VALUES ($1, 'the same id', 'a', '{}', now()), ($1, 'the same id', 'a', '{}', now())";
    for (statement, expected) in [
        (Sql::new("SELECT 1 / 0"), "internal"),
        (Sql::new("SELECT 2147483647 + $2").bind(1), "internal"),
        (Sql::new("SELECT now() - interval '10000 years'"), "internal"),
        (Sql::new(twice), "internal"),
        (Sql::new(orphan), "internal"),
        (Sql::new(receipts), "conflict"),
        (Sql::new("SELECT $2").bind("a\0"), "invalid_input"),
        (Sql::new("SELECT $2").bind(Timestamp::MIN_UTC), "invalid_input"),
    ] {
        let refusal = app.call_by(&owner).await.tx.execute(statement).await.unwrap_err();
        assert_eq!(refusal.code, expected);
    }
}

#[tokio::test]
async fn one_connection_is_enough_for_the_calls_that_enter_two_workspaces() {
    let (database, folder) = (TestDatabase::create().await, tempfile::tempdir().unwrap());
    let mut command = Process::command(folder.path());
    command.env("DATABASE_URL", database.url.as_str()).env("CARRYOVER_DATABASE_CONNECTIONS", "1");
    let server = Process::start(&mut command);
    let owner = Client::new(&server.url).arrived().await;
    owner.ok("load_sample", json!({ "domain": "household" })).await;
    owner.ok("delete_workspace", json!({ "confirm": "My workspace" })).await;
    assert_eq!(database.texts("SELECT name FROM workspaces").await, [""; 0]);
}

#[tokio::test]
async fn several_copies_can_migrate_one_empty_database_at_once() {
    let (database, folder) = (TestDatabase::unmigrated().await, tempfile::tempdir().unwrap());
    let migrate = |()| {
        Process::command(folder.path())
            .arg("migrate")
            .env("DATABASE_URL", database.url.as_str())
            .spawn()
            .unwrap()
    };
    assert_eq!([(); 4].map(migrate).map(|mut copy| copy.wait().unwrap().success()), [true; 4]);
    let applied = database.texts("SELECT description FROM _sqlx_migrations WHERE success").await;
    assert_eq!(
        applied.len(),
        fs::read_dir(crate::support::repository().join("migrations")).unwrap().count()
    );
}
