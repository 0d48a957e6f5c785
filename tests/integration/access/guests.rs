//! Callers with no credential, who show a link, a code or a signature instead.

use between_protocol::{KEY_ID_HEADER, SIGNATURE_HEADER};
use carryover_kernel::Key;
use reqwest::Method;
use serde_json::json;

use crate::household::Family;
use crate::support::App;

/// Were one of them to lock first, it would wait for five seconds and then get 503.
#[tokio::test]
async fn a_made_up_proof_is_refused_without_waiting_for_the_workspaces_lock() {
    let app = App::start().await;
    let (host, stranger) = (Family::named(app.owner().await, "Us").await.0, app.stranger());
    let neighbour = Family::named(app.owner().await, "Them").await.0;
    let made_up = Key::generate(host.key().workspace()).unwrap().reveal();
    let card = host.ok("get_peer_card", json!({})).await;
    let _blocker = app.database.locking("workspaces", "true").await;

    let form = async |path: &str, fields: &[(&str, &str)]| {
        stranger.send(stranger.request(Method::POST, path).form(fields)).await.status
    };
    let (client, token) =
        (("client_id", "https://a.example/client"), format!("{made_up}.{}", "0".repeat(64)));
    let refresh = [client, ("grant_type", "refresh_token"), ("refresh_token", &token)];
    assert_eq!(form("/oauth/token", &refresh).await, 400);
    assert_eq!(form("/oauth/revoke", &[client, ("token", &token)]).await, 200);
    assert_eq!(form(&format!("/claim/{made_up}"), &[("_key", &made_up)]).await, 404);
    assert_eq!(stranger.get(&format!("/household/feed/{made_up}.ics")).await.status, 404);
    assert_eq!(neighbour.refused("accept_invite", json!({ "invite": made_up })).await, "not_found");

    let offer = stranger.request(Method::POST, "/peer/offers").json(&json!({ "to": card["id"] }));
    let offer = offer.header(KEY_ID_HEADER, "nobody").header(SIGNATURE_HEADER, "none");
    assert_eq!(stranger.send(offer).await.json()["error"], "unknown_sender");
}
