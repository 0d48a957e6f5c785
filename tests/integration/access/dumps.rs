//! What the database and the log give away.

use std::fs;
use std::net::TcpListener;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{PASSPHRASE, recovery};
use crate::household::Family;
use crate::oauth::Assistant;
use crate::pursuits::{Team, WINNER};
use crate::support::{App, Client, Process, TestDatabase, merged, new_id};

const SERVER_SECRET: &str = "a secret that the operator chose";

#[tokio::test]
async fn neither_a_dump_nor_the_log_holds_a_credential_a_passphrase_or_a_private_key() {
    let (database, folder) = (Arc::new(TestDatabase::create().await), tempfile::tempdir().unwrap());
    let log = folder.path().join("log");
    let mut command = Process::command(folder.path());
    command.env("CARRYOVER_PRIVATE_PEERS", "allow");
    command.env("DATABASE_URL", database.url.as_str()).env("CARRYOVER_SECRET", SERVER_SECRET);
    let mail_server = TcpListener::bind("127.0.0.1:0").unwrap();
    command.env("CARRYOVER_SMTP_URL", format!("smtp://{}", mail_server.local_addr().unwrap()));
    command.env("CARRYOVER_MAIL_FROM", "carryover@example.com");
    let server =
        Process::start(command.env("RUST_LOG", "trace").stderr(fs::File::create(&log).unwrap()));

    let owner = Client::new(&server.url).arrived().await;
    let write = async |operation, input: Value| {
        owner.ok(operation, merged(input, json!({ "request_id": new_id() }))).await
    };
    write("set_recovery", recovery()).await;
    write("set_approval_policy", json!({ "relay": false, "passphrase": PASSPHRASE })).await;
    owner.refusal("recover", json!({ "name": "Ada", "passphrase": "a near miss at it" })).await;
    Family::named(owner.clone(), "The Ahmads").await;
    write("load_sample", json!({ "domain": "pursuits" })).await;
    Team::of(&owner).pursue(WINNER).await;
    let assistant = Assistant::register(
        &server.url,
        json!({ "token_endpoint_auth_method": "client_secret_post" }),
    )
    .await;
    let code = assistant.code(&owner, &[]).await;
    let first = assistant.redeem(&code, &[]).await.json();
    let second = assistant.refresh(&first).await.json();
    assistant.bearing(&second).titles().await;
    write("set_webhook", json!({ "url": format!("{}/webhook-topic-5e1f", server.url) })).await;
    let (endpoint, auth) = (format!("{}/push-path-7c2a", server.url), "c2l4dGVlbiBieXRlcyE9PQ");
    let browser_key = write("get_push_key", json!({})).await["public_key"].take();
    write("subscribe_push", json!({ "endpoint": endpoint, "p256dh": browser_key, "auth": auth }))
        .await;
    write("set_email", json!({ "address": "priya-9d3b@example.com" })).await;
    let starter = Client::new(&server.url);
    starter.rpc("/mcp", "ping", json!({})).await;

    let mut secrets = vec![
        write("create_token", json!({ "name": "Helper" })).await["token"].take(),
        write("invite_device", json!({})).await["code"].take(),
        write("invite_household", json!({})).await["invite"].take(),
        write("create_cover_feed", json!({})).await["url"].take(),
        json!("webhook-topic-5e1f"),
        json!("push-path-7c2a"),
        json!(auth),
        json!("priya-9d3b"),
        starter.ok("open_workbench", json!({ "request_id": new_id() })).await["url"].take(),
    ];
    secrets.extend(
        [first, second]
            .iter()
            .flat_map(|tokens| ["access_token", "refresh_token"].map(|kind| tokens[kind].clone())),
    );
    let texts = [
        &owner.key().reveal(),
        &code,
        &assistant.secret.unwrap(),
        PASSPHRASE,
        "a near miss at it",
        SERVER_SECRET,
    ];
    let mut parts: Vec<String> = (secrets
        .iter()
        .map(|secret| secret.as_str().unwrap())
        .chain(texts))
    .flat_map(|secret| secret.rsplit('_').next().unwrap().split('.').filter(|part| part.len() > 8))
    .flat_map(|part| [part.to_owned(), part.replace('-', "")])
    .collect();
    let vault = carryover_kernel::Vault::new(SERVER_SECRET).unwrap();
    let mut tx = App::on(&database, &database.url, None).await.call_by(&owner).await.tx;
    for subject in database.texts("SELECT subject_id::text FROM sealed").await {
        let seed = vault.get::<()>(&mut tx, subject.parse().unwrap()).await.unwrap().unwrap();
        parts.push(seed.iter().map(|byte| format!("{byte:02x}")).collect());
    }
    assert_eq!(parts.len(), 2 * 21 + 6);

    let dump = database.dump("true").await + &database.directory().await;
    let (export, log) = (owner.get("/export").await.text, fs::read_to_string(log).unwrap());
    assert!(dump.contains("$argon2id$") && log.contains("TRACE") && !export.contains("argon2"));
    for part in parts {
        let as_bytes: String = part.bytes().map(|byte| format!("{byte:02x}")).collect();
        for (place, text) in [("dump", &dump), ("log", &log), ("export", &export)] {
            assert!(!text.contains(&part) && !text.contains(&as_bytes), "the {place} holds {part}");
        }
    }
}
