use chrono::TimeDelta;
use futures_util::future::join_all;
use serde_json::json;

use super::{Assistant, CHALLENGE, assert_error};
use crate::access::credentials;
use crate::support::{App, Client, Via, assert_says, each};

async fn set_up() -> (App, Client, Assistant) {
    let app = App::start().await;
    let (owner, assistant) = (app.owner().await, Assistant::register(&app.url, json!({})).await);
    (app, owner, assistant)
}

#[tokio::test]
async fn a_code_works_once_for_its_client_verifier_redirect_and_resource() {
    let (app, owner, assistant) = set_up().await;
    let (code, other) =
        (assistant.code(&owner, &[]).await, Assistant::register(&app.url, json!({})).await);
    let workshop = format!("{}/mcp/workshop", app.url);
    for (change, error) in [
        (("code_verifier", CHALLENGE), "invalid_grant"),
        (("code_verifier", ""), "invalid_request"),
        (("redirect_uri", "https://assistant.example/back"), "invalid_grant"),
        (("client_id", &other.id), "invalid_grant"),
        (("resource", "https://elsewhere.example/connect/mcp"), "invalid_target"),
        (("resource", &workshop), "invalid_target"),
        (("grant_type", "client_credentials"), "unsupported_grant_type"),
        (("code", &owner.key().reveal()), "invalid_grant"),
    ] {
        assert_error(&assistant.redeem(&code, &[change]).await, 400, error);
    }
    assert_eq!(
        app.stranger().bearing(&code).refused("list_projects", json!({})).await,
        "unauthenticated"
    );

    let issued = assistant.redeem(&code, &[]).await;
    assert_eq!(
        (issued.header("cache-control"), &issued.json()["token_type"]),
        ("no-store", &json!("Bearer"))
    );
    let tokens = issued.json();
    assistant.bearing(&tokens).project(&["a"]).await;
    assert_eq!(assistant.bearing(&tokens).via(Via::Api).titles().await, ["Bike"]);
    assert_eq!(
        assistant.bearing(&tokens).via(Via::Api).refused("invite_device", json!({})).await,
        "owner_only"
    );

    assert_error(&assistant.redeem(&code, &[]).await, 400, "invalid_grant");
    assert_eq!(assistant.status_at("/connect/mcp", &tokens).await, 401);
    assert_error(&assistant.refresh(&tokens).await, 400, "invalid_grant");
    let history = owner.ok("list_history", json!({})).await;
    assert_says(history["history"][0]["description"].as_str().unwrap(), "its code was used twice");
}

#[tokio::test]
async fn a_code_an_access_token_and_an_unused_grant_each_run_out() {
    let (app, owner, assistant) = set_up().await;
    let (late, tokens) = (assistant.code(&owner, &[]).await, assistant.tokens(&owner, &[]).await);
    app.kernel.clock.advance(TimeDelta::minutes(5));
    assert_error(&assistant.redeem(&late, &[]).await, 400, "invalid_grant");
    assert_eq!(each(&credentials(&owner).await, "kind"), ["cookie", "grant"]);
    assert_eq!(assistant.status_at("/connect/mcp", &tokens).await, 200);

    app.kernel.clock.advance(TimeDelta::minutes(55));
    let expired = assistant
        .bearing(&tokens)
        .rpc("/connect/mcp", "tools/call", json!({ "name": "list_projects" }))
        .await;
    assert_says(expired.header("www-authenticate"), "error=\"invalid_token\"");
    app.kernel.clock.advance(TimeDelta::days(179));
    carryover_kernel::sweep::sweep(&app.kernel, None).await.unwrap();
    let renewed = assistant.refresh(&tokens).await.json();
    assert_eq!(assistant.status_at("/connect/mcp", &renewed).await, 200);
    app.kernel.clock.advance(TimeDelta::days(180));
    assert_error(&assistant.refresh(&renewed).await, 400, "invalid_grant");
}

#[tokio::test]
async fn a_refresh_token_that_was_cut_short_does_not_end_its_grant() {
    let (_app, owner, assistant) = set_up().await;
    let tokens = assistant.tokens(&owner, &[]).await;
    let whole = tokens["refresh_token"].as_str().unwrap();
    let cut = json!({ "refresh_token": whole[..whole.len() - 1] });
    assert_error(&assistant.refresh(&cut).await, 400, "invalid_grant");
    assert_eq!(assistant.refresh(&tokens).await.status, 200);
    assert_eq!(assistant.status_at("/connect/mcp/", &tokens).await, 200);
}

#[tokio::test]
async fn ten_refreshes_at_once_all_work_and_an_idle_terminals_old_token_signs_out_nobody_else() {
    let (app, owner, assistant) = set_up().await;
    let (first, replica) = (assistant.tokens(&owner, &[]).await, app.replica().await);
    let twin = Assistant::known_as(&replica.url, &assistant.id);
    let answers =
        join_all([&assistant, &twin].repeat(5).into_iter().map(|each| each.refresh(&first))).await;
    for answer in &answers {
        assert_ne!(answer.json()["refresh_token"], first["refresh_token"]);
        assert_eq!(assistant.status_at("/connect/mcp", &answer.json()).await, 200);
    }

    app.kernel.clock.advance(TimeDelta::hours(2));
    let kept = assistant.refresh(&answers[3].json()).await.json();
    assert_eq!(assistant.status_at("/connect/mcp", &kept).await, 200);
    app.kernel.clock.advance(TimeDelta::seconds(110));
    assert_eq!(assistant.refresh(&answers[3].json()).await.status, 200);
    app.kernel.clock.advance(TimeDelta::seconds(11));
    for old in [answers[3].json(), first] {
        assert_error(&assistant.refresh(&old).await, 400, "invalid_grant");
    }
    assert_eq!(
        assistant.status_at("/connect/mcp", &assistant.refresh(&kept).await.json()).await,
        200
    );
    assert_eq!(owner.get("/activity").await.text.matches("presented an old sign-in").count(), 1);
    assert!(
        owner.get("/connect").await.text_of("#who").contains("An old sign-in of its was refused")
    );
}

#[tokio::test]
async fn a_token_opens_only_the_resource_that_it_is_for() {
    let (app, owner, assistant) = set_up().await;
    let resource = format!("{}/connect/mcp/workshop", app.url.to_uppercase());
    let tokens = assistant.tokens(&owner, &[("resource", &resource)]).await;
    assert_eq!(tokens["scope"], "read write workshop");
    let tokens = assistant.refresh(&tokens).await.json();
    for (path, status) in [
        ("/connect/mcp/workshop", 200),
        ("/connect/mcp/goals", 401),
        ("/connect/mcp", 401),
        ("/mcp", 401),
    ] {
        assert_eq!(assistant.status_at(path, &tokens).await, status, "{path}");
    }
    assert_eq!(
        assistant.bearing(&tokens).via(Via::Api).refused("ledger", json!({})).await,
        "forbidden"
    );

    let (whole, elsewhere) =
        (assistant.tokens(&owner, &[("resource", "")]).await, App::start().await);
    assert_eq!(assistant.status_at("/connect/mcp/goals", &whole).await, 200);
    assert_eq!(
        Assistant::known_as(&elsewhere.url, "").status_at("/connect/mcp", &whole).await,
        401
    );
    let refresh = whole["refresh_token"].as_str().unwrap();
    for misused in
        [refresh, refresh.split('.').next().unwrap(), &format!("oauth_{}", owner.key().reveal())]
    {
        assert_eq!(
            assistant.status_at("/connect/mcp", &json!({ "access_token": misused })).await,
            401
        );
    }
}

#[tokio::test]
async fn the_owner_or_the_client_revokes_a_grant_and_no_other_client_can() {
    let (app, owner, assistant) = set_up().await;
    let other = Assistant::register(&app.url, json!({})).await;
    for by in ["owner", "access_token", "refresh_token"] {
        let tokens = assistant.tokens(&owner, &[]).await;
        if let Some(token) = tokens[by].as_str() {
            assert_error(
                &other.send("/oauth/revoke", &[("token", token)], &[]).await,
                400,
                "invalid_grant",
            );
            assert_eq!(assistant.status_at("/mcp", &tokens).await, 200);
            for _ in 0..2 {
                assert_eq!(
                    assistant.send("/oauth/revoke", &[("token", token)], &[]).await.status,
                    200
                );
            }
        } else {
            owner
                .ok(
                    "revoke_credential",
                    json!({ "credential_id": credentials(&owner).await[1]["id"] }),
                )
                .await;
        }
        assert_eq!(assistant.status_at("/mcp", &tokens).await, 401, "{by}");
        assert_error(&assistant.refresh(&tokens).await, 400, "invalid_grant");
    }
    assert_eq!(
        assistant.send("/oauth/revoke", &[("token", &owner.key().reveal())], &[]).await.status,
        200
    );
    assert_eq!(owner.get("/").await.status, 200);
}
