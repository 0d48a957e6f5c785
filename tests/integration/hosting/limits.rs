use carryover::server::Limits;
use chrono::TimeDelta;
use futures_util::future::select_all;
use reqwest::Method;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::goals::Model;
use crate::pursuits::{Team, WINNER, fresh};
use crate::support::{
    App, CATALOGUE, Client, UNLIMITED, Via, assert_says, cookie_of, each, new_id, wait_until,
};

async fn paced(proxies: &str) -> App {
    App::limited(Limits { rate_limits: true, trusted_proxies: proxies.parse().ok(), ..UNLIMITED })
        .await
}

/// As after a flood. The clock goes back, so that nothing is earned again while the test runs.
fn use_up(app: &App, caller: Option<&Client>) {
    app.kernel.clock.advance(TimeDelta::minutes(1));
    let (key, now) = (caller.map(Client::key), app.kernel.clock.now());
    wait_until!(app.kernel.rate_limiter.charge(key.as_ref(), [127, 0, 0, 1].into(), now).is_err());
    app.kernel.clock.advance(TimeDelta::minutes(-1));
}

#[tokio::test]
async fn a_flood_stops_its_own_credential_and_no_other_at_that_address() {
    let app = paced("").await;
    let (owner, neighbour) = (app.owner().await, app.owner().await);
    let (project, untried) = (owner.project(&["a"]).await, neighbour.assistant().await);
    let page = owner.get(&project.path()).await;
    use_up(&app, Some(&owner));
    use_up(&app, None);

    let refused = owner.rpc("/mcp", "ping", json!({})).await;
    assert_eq!(refused.problem(), (429, "rate_limited".into()));
    assert_eq!(refused.header("retry-after"), refused.json()["retry_after"].to_string());
    let sorry = owner.submit(&project.path(), &page, "#note", &[("text", "5 Nm")]).await;
    assert_eq!((sorry.status, sorry.text_of("#stranded pre")), (429, "5 Nm".into()));
    assert_eq!(app.stranger().get("/").await.status, 429);
    assert_eq!(app.stranger().get("/readyz").await.status, 200);
    assert_eq!(untried.titles().await, neighbour.titles().await);

    app.pass(180).await;
    assert_eq!(owner.submit(&project.path(), &sorry, "form", &[]).await.status, 200);
    assert_eq!(each(&project.read().await["notes"], "text"), ["5 Nm"]);
}

#[tokio::test]
async fn new_workspaces_are_counted_by_the_address_that_a_trusted_proxy_gives() {
    for (proxies, from_elsewhere) in [("127.0.0.1", 200), ("10.0.0.0/8", 429)] {
        let app = paced(proxies).await;
        let visit = async |address: &str| {
            let visitor = app.stranger();
            visitor.send(visitor.request(Method::GET, "/").header("x-forwarded-for", address)).await
        };
        for _ in 0..60 {
            assert_eq!(visit("192.0.2.1").await.status, 200);
        }
        app.kernel.clock.advance(TimeDelta::seconds(-5));
        assert_says(&visit("192.0.2.1").await.text, "too many new workspaces");
        assert_eq!(visit("192.0.2.2").await.status, from_elsewhere);

        let assistant = app.stranger();
        assert_eq!(assistant.rpc("/mcp", "tools/list", json!({})).await.status, 200);
        assert_eq!(assistant.cookies.lock().unwrap().is_empty(), from_elsewhere == 429);
    }
}

#[tokio::test]
async fn a_full_workspace_takes_nothing_more_until_something_is_deleted() {
    let app = App::limited(Limits { storage_limit_mb: 1, ..UNLIMITED }).await;
    let (owner, neighbour) = (app.owner().await, app.owner().await);
    let (assistant, mut random) = (owner.assistant().await, fastrand::Rng::with_seed(1));
    let mut source = || {
        let text: String = (0..90_000).map(|_| random.alphanumeric()).collect();
        json!({ "title": "Notes", "text": text, "verbatim": false, "request_id": new_id() })
    };
    let mut saved = Vec::new();
    let refusal = loop {
        let input = source();
        match assistant.via(Via::Api).call("save_source", input.clone()).await {
            Ok(result) => saved.push((input, result)),
            Err(refusal) => break refusal,
        }
        app.catch_up().await;
    };
    assert_eq!(
        (saved.len(), &refusal["code"], &refusal["limit"]),
        (12, &json!("limit_reached"), &json!(1 << 20))
    );
    assert_eq!(assistant.ok("save_source", saved[0].0.clone()).await["replayed"], true);
    assert_eq!(owner.get("/export").await.status, 200);
    neighbour.ok("save_source", source()).await;

    let doomed = json!({ "source_id": saved[0].1["source"]["id"], "expected_version": 1, "request_id": new_id() });
    owner.ok("delete_source", doomed).await;
    app.catch_up().await;
    assistant.ok("save_source", source()).await;
}

#[tokio::test]
async fn whatever_ends_or_secures_something_works_in_a_full_workspace() {
    let app = App::limited(Limits { storage_limit_mb: 1, ..UNLIMITED }).await;
    let team = Team::with_sample(&app).await;
    let (owner, model) = (&team.owner, Model::start(&team.owner).await);
    let proposal = team.shortlist(WINNER, json!({})).await.unwrap();
    let fill = async || {
        app.catch_up().await;
        app.database.texts("UPDATE workspaces SET stored_bytes = 2000000 RETURNING name").await;
        assert_eq!(
            owner.refused("create_token", json!({ "name": "One more" })).await,
            "limit_reached"
        );
    };
    let stop =
        json!({ "goal_id": model.goal["id"], "turn": model.goal["turn"], "reason": "Enough" });
    for (operation, input) in [
        ("reject_pursuit", fresh(json!({ "proposal_id": proposal["id"], "reason": "No room" }))),
        ("clear_past_opportunities", json!({})),
        ("ui_goal_phase_stop_v055", stop),
        ("set_approval_policy", json!({ "relay": false })),
    ] {
        fill().await;
        let revises = CATALOGUE.operation(operation).unwrap().takes("expected_revision");
        owner.ok(operation, if revises { team.revising(input).await } else { input }).await;
    }
}

#[tokio::test]
async fn a_workspace_has_32_live_streams_and_a_closed_one_makes_room() {
    let app = App::start().await;
    let (owner, neighbour) = (app.owner().await, app.owner().await);
    let listen =
        async |browser: &Client| browser.request(Method::GET, "/live").send().await.unwrap();
    let mut streams = Vec::new();
    for _ in 0..32 {
        streams.push(listen(&owner).await.error_for_status().unwrap());
    }
    assert_eq!(listen(&owner).await.status(), 429);
    streams.pop();
    wait_until!({
        tokio::task::yield_now().await;
        app.kernel.changes.subscriptions() < 32
    });
    assert_eq!([listen(&owner).await.status(), listen(&neighbour).await.status()], [200, 200]);
}

#[tokio::test]
async fn a_workspaces_unfinished_uploads_take_only_its_share_of_the_disk() {
    let app = App::start().await;
    let cookie = cookie_of(&app.owner().await.key());
    let address = app.url.trim_start_matches("http://");
    let unfinished_upload = async || {
        let mut stream = TcpStream::connect(address).await.unwrap();
        let head = format!(
            "POST /api/v1/import_opportunities HTTP/1.1\r\nhost: {address}\r\ncookie: {cookie}\r\ncontent-length: 40000001\r\n\r\n"
        );
        let ((mut answers, mut requests), mut status) = (stream.split(), [0; 12]);
        let request = [head.into_bytes(), vec![b' '; 40_000_000]].concat();
        tokio::select! {
            _ = async { (requests.write_all(&request).await, std::future::pending::<()>().await) } => {}
            read = answers.read_exact(&mut status) => drop(read.unwrap()),
        }
        status
    };
    let (first_answer, _, _others) =
        select_all([(); 5].map(|()| Box::pin(unfinished_upload()))).await;
    assert_eq!(&first_answer, b"HTTP/1.1 429");
    let sheet = format!("Title,Description\nRoof,{}", "x".repeat(300_000));
    app.owner().await.ok("preview_import", json!({ "name": "a.csv", "content": sheet })).await;
}
