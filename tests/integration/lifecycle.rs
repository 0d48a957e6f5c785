//! What happens over time, across replicas, and when the database goes away.

use std::sync::Arc;

use carryover_kernel::input::Nothing;
use carryover_kernel::sweep::sweep;
use carryover_kernel::{
    self as kernel, Call, Carrier, Database, Effect, Interface, Operation, Presented, Reply, Sql,
};
use chrono::TimeDelta;
use reqwest::Method;
use serde_json::json;

use crate::support::{App, Proxy, TestDatabase, assert_says, each};

#[tokio::test]
async fn only_a_workspace_that_was_never_written_and_lay_idle_for_30_days_is_swept() {
    let app = App::start().await;
    let (idle, visited, written) = (app.owner().await, app.owner().await, app.owner().await);
    written.project(&["a"]).await;
    let after = async |days| {
        app.kernel.clock.advance(TimeDelta::days(days));
        sweep(&app.kernel, None).await.unwrap();
    };

    after(29).await;
    assert_eq!(app.database.texts("SELECT name FROM workspaces").await.len(), 3);
    visited.get("/").await;
    after(2).await;
    assert_eq!([idle.get("/").await.status, visited.get("/").await.status], [401, 200]);
    after(3000).await;
    assert_eq!([visited.get("/").await.status, written.get("/").await.status], [401, 200]);
}

#[tokio::test]
async fn a_receipt_lasts_30_days() {
    let app = App::start().await;
    let owner = app.owner().await;
    let input = owner.project(&["a", "b"]).await.input(json!({}));
    owner.ok("complete_step", input.clone()).await;

    app.kernel.clock.advance(TimeDelta::days(30) - TimeDelta::hours(1));
    sweep(&app.kernel, None).await.unwrap();
    assert_eq!(owner.ok("complete_step", input.clone()).await["replayed"], true);
    app.kernel.clock.advance(TimeDelta::hours(2));
    sweep(&app.kernel, None).await.unwrap();
    assert_eq!(owner.refusal("complete_step", input).await["code"], "stale_revision");
}

#[tokio::test]
async fn a_live_stream_hears_of_another_replicas_write_and_ends_when_its_credential_does() {
    let app = App::start().await;
    let (owner, replica) = (app.owner().await, app.replica().await);
    let created = owner.ok("create_token", json!({ "name": "Watcher" })).await;
    let cookie =
        format!("carryover-{}={}", owner.key().workspace(), created["token"].as_str().unwrap());
    let request =
        app.stranger().at(&replica.url).request(Method::GET, "/live").header("cookie", cookie);
    let mut stream = request.send().await.unwrap();
    let mut next = async || {
        stream.chunk().await.unwrap().map(|event| String::from_utf8_lossy(&event).into_owned())
    };
    assert_says(&next().await.unwrap(), "event: version");

    owner.project(&["a"]).await;
    let version = owner.get("/").await.attributes("#page", "data-version").remove(0);
    let event = loop {
        let event = next().await.unwrap();
        if event.contains(&version) {
            break event;
        }
    };
    assert_says(&event, "event: changed");

    owner.ok("revoke_credential", json!({ "credential_id": created["credential"]["id"] })).await;
    while let Some(event) = next().await {
        assert_says(&event, &version);
    }
}

#[tokio::test]
async fn the_service_runs_as_an_ordinary_database_owner() {
    let first = App::start().await;
    let database = Arc::new(TestDatabase::unmigrated().await);
    let app = App::on(&database, &database.ordinary_owner().await, None).await;
    drop(first);
    let (owner, other) = (app.owner().await, app.owner().await);
    owner.project(&["a"]).await.stash("nut", "tin").await;
    assert_eq!(other.ok("list_projects", json!({})).await["projects"], json!([]));
    app.kernel.clock.advance(TimeDelta::days(31));
    sweep(&app.kernel, None).await.unwrap();
    assert_eq!([owner.get("/").await.status, other.get("/").await.status], [200, 401]);
}

async fn behind_a_proxy() -> (App, Proxy) {
    let database = Arc::new(TestDatabase::create().await);
    let proxy = Proxy::before(&database.url).await;
    (App::on(&database, &proxy.url, None).await, proxy)
}

#[tokio::test]
async fn a_write_is_four_statements() {
    let (app, proxy) = behind_a_proxy().await;
    let mut project = app.owner().await.assistant().await.project(&["a", "b"]).await;
    for (operation, change) in [
        ("stash_part", json!({ "name": "nut", "location": "tin" })),
        ("stash_part", json!({ "name": "nut", "location": "jar" })),
        ("add_note", json!({ "text": "5 Nm" })),
        ("complete_step", json!({})),
    ] {
        proxy.take_statements();
        project.write(operation, change).await;
        let mut statements = proxy.take_statements();
        // A new connection sets its timeouts and looks up type names, once.
        statements.retain(|statement| !["LISTEN", "SET", "SELECT"].contains(&statement.as_str()));
        assert_eq!(statements, ["BEGIN", "prepared", "prepared", "COMMIT"], "{operation}");
    }
}

#[tokio::test]
async fn while_the_database_is_away_callers_may_retry_and_nothing_typed_is_lost() {
    let (app, proxy) = behind_a_proxy().await;
    let owner = app.owner().await;
    let project = owner.project(&["a"]).await;
    let page = owner.get(&project.path()).await;

    proxy.cut(true);
    assert_eq!(owner.get("/healthz").await.status, 200);
    assert_eq!(owner.get("/readyz").await.status, 503);
    assert_eq!(owner.get("/api/v1/list_projects").await.problem(), (503, "unavailable".into()));
    let sorry = owner.submit(&project.path(), &page, "#note", &[("text", "5 Nm")]).await;
    assert_eq!((sorry.status, sorry.text_of("#stranded pre")), (503, "5 Nm".into()));
    assert_eq!(sorry.field("form", "request_id"), page.field("#note", "request_id"));

    proxy.cut(false);
    assert_eq!(owner.submit(&project.path(), &sorry, "form", &[]).await.status, 200);
    assert_eq!(each(&project.read().await["notes"], "text"), ["5 Nm"]);
}

#[tokio::test]
async fn a_handler_that_panics_is_refused_and_rolled_back() {
    async fn faulty(call: &mut Call, _: Nothing) -> kernel::Result<Reply<()>> {
        call.tx
            .execute(Sql::new("UPDATE workspaces SET name = 'half done' WHERE workspace_id = $1"))
            .await?;
        panic!("a planted fault");
    }
    let app = App::start().await;
    let presented = Presented::new(app.owner().await.key(), Carrier::Cookie, Interface::Mcp);
    let operation = Operation::declare("faulty", Effect::Adds, "").run(faulty);

    let refusal = kernel::invoke(&app.kernel, &presented, &operation.into(), json!({}), None)
        .await
        .unwrap_err();

    assert_eq!(refusal.code, "internal");
    assert_eq!(app.database.texts("SELECT name FROM workspaces").await, ["My workspace"]);
}

#[tokio::test]
async fn a_failed_tls_handshake_is_fatal_only_where_tls_is_required() {
    let database = TestDatabase::create().await;
    let proxy = Proxy::before(&database.url).await;
    let mut url = proxy.url.clone();
    for (mode, opens) in [("prefer", true), ("require", false)] {
        url.set_query(Some(&format!("sslmode={mode}")));
        let opened = Database::open(url.as_str().parse().unwrap(), None, 1).await;
        assert_eq!(opened.is_ok(), opens, "{mode}");
    }
}
