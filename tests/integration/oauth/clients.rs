use carryover::workspace::Options;
use carryover::workspace::oauth::Client as Listed;
use reqwest::Method;
use serde_json::json;

use super::{Assistant, REDIRECT, assert_error, registration};
use crate::support::{App, Fate, Process, Relay, assert_says, merged};

#[tokio::test]
async fn each_mcp_address_leads_to_metadata_that_names_it_as_it_was_reached() {
    let app = App::start().await;
    for url in [app.url.clone(), app.url.replace("127.0.0.1", "localhost")] {
        let stranger = app.stranger().at(&url);
        for path in [
            "/mcp",
            "/api/mcp",
            "/mcp/goals",
            "/connect/mcp",
            "/connect/mcp/workshop",
            "/api/v1/ledger",
        ] {
            let challenged = app
                .stranger()
                .at(&url)
                .rpc(path, "tools/call", json!({ "name": "open_workbench" }))
                .await;
            let metadata =
                challenged.header("www-authenticate").split("resource_metadata=\"").nth(1).unwrap();
            let metadata = stranger
                .get(metadata.trim_end_matches('"').strip_prefix(&url).unwrap())
                .await
                .json();
            let resource = format!("{url}{}", if path.contains("mcp") { path } else { "" });
            assert_eq!(
                (&metadata["resource"], &metadata["authorization_servers"]),
                (&json!(resource), &json!([url]))
            );
        }
        let from_a_page = stranger.request(Method::GET, "/.well-known/oauth-authorization-server");
        let server = stranger.send(from_a_page.header("origin", "https://inspector.example")).await;
        assert_eq!(
            (&server.json()["issuer"], server.header("access-control-allow-origin")),
            (&json!(url), "*")
        );
    }
    assert_eq!(
        app.stranger().get("/.well-known/oauth-protected-resource/mcp/{domain}").await.status,
        404
    );
}

#[tokio::test]
async fn registration_is_checked_rate_limited_and_bounded() {
    let app = App::start().await;
    for (metadata, status, error) in [
        (json!({ "redirect_uris": ["http://assistant.example/cb"] }), 400, "invalid_redirect_uri"),
        (json!({ "redirect_uris": vec![REDIRECT; 11] }), 400, "invalid_redirect_uri"),
        (json!({ "redirect_uris": null }), 400, "invalid_redirect_uri"),
        (json!({ "redirect_uris": REDIRECT }), 400, "invalid_client_metadata"),
        (json!({ "grant_types": ["implicit"] }), 400, "invalid_client_metadata"),
        (
            json!({ "token_endpoint_auth_method": "private_key_jwt" }),
            400,
            "invalid_client_metadata",
        ),
        (json!({ "logo_uri": "x".repeat(17_000) }), 413, "invalid_request"),
    ] {
        assert_error(&registration(&app.url, metadata).await, status, error);
    }

    let (owner, in_use) = (app.owner().await, Assistant::register(&app.url, json!({})).await);
    let tokens = in_use.tokens(&owner, &[]).await;
    let crowd = "INSERT INTO directory.oauth_clients (id, name, redirect_uris, expires_at)
                 SELECT n, '', '{}', now() + interval '1 day' FROM generate_series(1, 10000) n RETURNING id";
    app.database.texts(crowd).await;
    let mut registered = 1;
    let refused = loop {
        match registration(&app.url, json!({})).await {
            answer if answer.status == 201 => registered += 1,
            answer => break answer,
        }
    };
    assert!(registered >= 60 && refused.status == 429 && !refused.header("retry-after").is_empty());
    assert_eq!(
        app.database.texts("SELECT count(*)::text FROM directory.oauth_clients").await,
        ["10001"]
    );
    assert_eq!(in_use.refresh(&tokens).await.status, 200);
}

#[tokio::test]
async fn a_client_that_the_operator_listed_needs_its_secret_and_the_challenge_can_be_dropped() {
    let listed = json!([{ "client_id": "alexa", "client_name": "Alexa+", "redirect_uris": [REDIRECT], "client_secret": "s3+cret/=" }]);
    let clients = Listed::listed_in(&listed.to_string()).unwrap();
    let app = App::with(Options { clients, challenges: false, ..Options::default() }).await;
    let challenged = app.stranger().rpc("/connect/mcp", "tools/list", json!({})).await;
    assert_eq!((challenged.status, challenged.header("www-authenticate")), (401, ""));

    let (owner, alexa) = (app.owner().await, Assistant::known_as(&app.url, "alexa"));
    assert_says(
        &owner.get(&alexa.consent_path(&[])).await.text_of("#provenance"),
        "operator registered it",
    );
    let code = alexa.code(&owner, &[]).await;
    for secret in ["", "wrong"] {
        assert_error(
            &alexa.redeem(&code, &[("client_secret", secret)]).await,
            401,
            "invalid_client",
        );
    }
    let tokens = alexa.redeem(&code, &[("client_secret", "s3+cret/=")]).await.json();
    for (secret, status) in [("s3+cret/=", 200), ("s3%2Bcret%2F%3D", 200), ("wrong", 401)] {
        let form = [
            ("grant_type", "refresh_token"),
            ("refresh_token", tokens["refresh_token"].as_str().unwrap()),
        ];
        let request =
            alexa.http.request(Method::POST, "/oauth/token").basic_auth("alexa", Some(secret));
        assert_eq!(alexa.http.send(request.form(&form)).await.status, status, "{secret}");
    }

    let broken =
        r#"[{"client_id": "a", "client_secret": "hush", "redirect_uris": ["http://a.example"]}]"#;
    let complaint = Process::complaint(
        Process::command("/nonexistent".as_ref()).env("CARRYOVER_OAUTH_CLIENTS", broken),
    );
    assert!(
        complaint.contains("in client 1, redirect_uris must be HTTPS")
            && !complaint.contains("hush"),
        "{complaint}"
    );
}

#[tokio::test]
async fn a_metadata_document_is_fetched_and_must_speak_for_its_own_address() {
    let app = App::start().await;
    let (owner, host) = (app.owner().await, Relay::before(&app.url));
    let id = format!("{}/client.json", host.url);
    let assistant = Assistant::known_as(&app.url, &id);
    let publish = |status, changes| {
        let document =
            json!({ "client_id": id, "client_name": "Published", "redirect_uris": [REDIRECT] });
        host.always(Fate::Answer(status, merged(document, changes).to_string()));
    };
    for (status, changes, cause) in [
        (200, json!({ "client_id": format!("{id}x") }), "is not its own address"),
        (
            200,
            json!({ "redirect_uris": ["https://other.example/"] }),
            "not one that this client registered",
        ),
        (200, json!({ "redirect_uris": 7 }), "not client metadata"),
        (200, json!({ "client_name": null }), "no client_name"),
        (200, json!({ "client_secret": "x" }), "holds a secret"),
        (200, json!({ "token_endpoint_auth_method": "client_secret_basic" }), "is not none"),
        (200, json!({ "padding": "x".repeat(17_000) }), "too large"),
        (302, json!({}), "status 302"),
    ] {
        publish(status, changes);
        let page = owner.get(&assistant.consent_path(&[])).await;
        assert_eq!(page.status, 400);
        assert_says(&page.text_of("main"), cause);
    }
    for id in
        [format!("{}/", host.url), format!("{id}#part"), format!("{}/a/../client.json", host.url)]
    {
        assert_says(
            &owner.get(&assistant.consent_path(&[("client_id", &id)])).await.text,
            "must have a path",
        );
    }

    publish(
        200,
        json!({ "token_endpoint_auth_method": "private_key_jwt", "token_endpoint_auth_methods_supported": ["none"] }),
    );
    assert_says(
        &owner.get(&assistant.consent_path(&[])).await.text_of("#provenance"),
        "published by 127.0.0.1",
    );
    let tokens = assistant.tokens(&owner, &[]).await;
    publish(500, json!({}));
    assert_eq!(
        assistant.status_at("/connect/mcp", &assistant.refresh(&tokens).await.json()).await,
        200
    );
}

#[tokio::test]
async fn a_document_is_cached_as_its_headers_say_and_the_last_good_one_outlasts_a_failure() {
    let app = App::start().await;
    let (owner, host) = (app.owner().await, Relay::before(&app.url));
    let id = format!("{}/client.json", host.url);
    let consent = Assistant::known_as(&app.url, &id).consent_path(&[]);
    let named = |name| {
        json!({ "client_id": id, "client_name": name, "redirect_uris": [REDIRECT] }).to_string()
    };
    let failing = |status| Fate::Answer(status, "<html>".into());
    for (minutes_later, fate, is_fetched, shown) in [
        (0, Fate::Cacheable("max-age=600", named("First")), true, "First"),
        (9, Fate::Cacheable("max-age=600", named("Second")), false, "First"),
        (2, failing(403), true, "First"),
        (0, failing(200), true, "First"),
        (0, Fate::Cacheable("max-age=31536000", named("Second")), true, "Second"),
        (25 * 60, failing(404), true, "status 404"),
        (0, failing(503), true, "status 503"),
        (0, Fate::Cacheable("no-store", named("Third")), true, "Third"),
        (0, failing(503), true, "status 503"),
    ] {
        app.kernel.clock.advance(chrono::TimeDelta::minutes(minutes_later));
        host.always(fate);
        assert_says(&owner.get(&consent).await.text_of("main"), shown);
        assert_eq!(
            host.overheard.lock().unwrap().drain(..).count(),
            usize::from(is_fetched),
            "{shown}"
        );
    }
}

#[tokio::test]
async fn by_default_no_metadata_is_fetched_from_a_private_address() {
    let (database, folder) =
        (crate::support::TestDatabase::create().await, tempfile::tempdir().unwrap());
    let server =
        Process::start(Process::command(folder.path()).env("DATABASE_URL", database.url.as_str()));
    let host = Relay::before(&server.url);
    for origin in [host.url.clone(), host.url.replace("http:", "https:")] {
        let assistant = Assistant::known_as(&server.url, &format!("{origin}/client.json"));
        assert_says(
            &assistant.http.get(&assistant.consent_path(&[])).await.text,
            "cannot be used: its address",
        );
    }
    assert_eq!(*host.overheard.lock().unwrap(), [""; 0]);
}
