use reqwest::Method;
use serde_json::json;

use super::{Assistant, answer, callback};
use crate::access::{PASSPHRASE, credentials, recovery};
use crate::support::{App, assert_says, each};

#[tokio::test]
async fn consent_names_all_that_is_granted_and_cannot_be_framed() {
    let app = App::start().await;
    let owner = app.owner().await;
    let assistant =
        Assistant::register(&app.url, json!({ "client_name": "<b>Hosted\u{202e}\u{0}helper" }))
            .await;
    let path = assistant.consent_path(&[("scope", "read goals workshop offline_access")]);
    let page = owner.get(&path).await;
    assert_eq!(page.text_of("h1"), "Let <b>Hosted helper in?");
    assert_eq!(page.text_of("#destination strong"), "assistant.example");
    assert_eq!(page.text_of("label:has([checked])"), "My workspace Empty Workshop Goals Only read");
    assert_eq!(page.header("x-frame-options"), "DENY");
    assert_says(page.header("content-security-policy"), "frame-ancestors 'none'");

    let denied = callback(&answer(&owner, &path, &[("decision", "deny")]).await);
    assert_eq!(
        (&*denied["error"], &denied["iss"], denied.get("code")),
        ("access_denied", &app.url, None)
    );
    assert_says(
        &answer(&owner, &path, &[("domains", "")]).await.text_of("#troubles"),
        "Tick at least one",
    );
    assert_eq!(each(&credentials(&owner).await, "kind"), ["cookie"]);

    let allowed = callback(&answer(&owner, &path, &[]).await);
    assert_eq!([&allowed["from"], &allowed["state"], &allowed["iss"]], ["here", "a b&c", &app.url]);
    let tokens = assistant.redeem(&allowed["code"], &[]).await.json();
    assert_eq!(tokens["scope"], "read workshop goals");
    assert_eq!(
        assistant.bearing(&tokens).refused("load_sample", json!({ "domain": "goals" })).await,
        "forbidden"
    );
    assert!(
        !callback(&answer(&owner, &assistant.consent_path(&[("state", "")]), &[]).await)
            .contains_key("state")
    );
}

#[tokio::test]
async fn consent_from_another_site_or_an_assistant_grants_nothing() {
    let app = App::start().await;
    let (owner, assistant) = (app.owner().await, Assistant::register(&app.url, json!({})).await);
    let form = format!(
        "decision=allow&access=write&domains=workshop&workspace={}",
        owner.key().workspace()
    );
    let with_token = owner.assistant().await;
    let as_cookie = app.stranger();
    as_cookie
        .cookies
        .lock()
        .unwrap()
        .push((owner.cookies.lock().unwrap()[0].0.clone(), with_token.token.clone().unwrap()));
    for (caller, header, value, status) in [
        (&owner, "origin", "https://assistant.example", 403),
        (&owner, "origin", "null", 403),
        (&owner, "sec-fetch-site", "cross-site", 403),
        (&with_token, "sec-fetch-site", "same-origin", 401),
        (&as_cookie, "sec-fetch-site", "same-origin", 403),
        (&owner, "sec-fetch-site", "same-origin", 303),
    ] {
        let request =
            caller.request(Method::POST, &assistant.consent_path(&[])).header(header, value);
        assert_eq!(
            caller.send(request.body(form.clone())).await.status,
            status,
            "{header}: {value}"
        );
    }
    assert_eq!(each(&credentials(&owner).await, "kind"), ["cookie", "token", "grant"]);
}

#[tokio::test]
async fn a_bad_request_leads_back_only_where_that_is_harmless() {
    let app = App::start().await;
    let uris =
        json!({ "redirect_uris": [super::REDIRECT, "http://127.0.0.1/cb", "cursor://mcp/cb"] });
    let (owner, assistant) = (app.owner().await, Assistant::register(&app.url, uris).await);
    for change in [
        ("redirect_uri", "https://assistant.example/other"),
        ("redirect_uri", ""),
        ("client_id", "nobody"),
        ("client_id", "\0"),
    ] {
        let page = owner.get(&assistant.consent_path(&[change])).await;
        assert_eq!(
            (page.status, page.header("location"), page.text.contains("assistant.example")),
            (400, "", false)
        );
    }
    let (foreign, unknown) =
        ("https://elsewhere.example/connect/mcp", format!("{}/connect/mcp/cooking", app.url));
    for (change, error) in [
        (("code_challenge", ""), "invalid_request"),
        (("code_challenge_method", "plain"), "invalid_request"),
        (("code_challenge_method", ""), "invalid_request"),
        (("response_type", "token"), "unsupported_response_type"),
        (("resource", foreign), "invalid_target"),
        (("resource", &unknown), "invalid_target"),
    ] {
        let local = owner
            .get(&assistant.consent_path(&[change, ("redirect_uri", "http://127.0.0.1:49152/cb")]))
            .await;
        assert_eq!([&callback(&local)["error"], &callback(&local)["iss"]], [error, &app.url]);
        let page = owner.get(&assistant.consent_path(&[change])).await;
        assert_eq!(page.status, 400);
        assert_says(&page.attributes("main .button", "href")[0], error);
    }
    let by_scheme =
        answer(&owner, &assistant.consent_path(&[("redirect_uri", "cursor://mcp/cb")]), &[]).await;
    assert!(by_scheme.header("location").starts_with("cursor://mcp/cb?state="));
}

#[tokio::test]
async fn a_browser_with_no_workspace_starts_or_recovers_one_there() {
    let app = App::start().await;
    let assistant = Assistant::register(&app.url, json!({})).await;
    let (newcomer, path) = (app.stranger(), assistant.consent_path(&[]));
    assert_eq!(newcomer.get(&path).await.header("set-cookie"), "");
    assistant.bearing(&assistant.tokens(&newcomer, &[]).await).project(&["a"]).await;
    assert_eq!(newcomer.titles().await, ["Bike"]);

    newcomer.ok("set_recovery", recovery()).await;
    let returning = app.stranger();
    let link = returning.get(&path).await.attributes("a[href^='/recover']", "href").remove(0);
    let back = returning
        .fill(&link, "#recover", &[("name", "Ada's bench"), ("passphrase", PASSPHRASE)])
        .await;
    assert_eq!(back.text_of("h1"), "Let Hosted helper in?");
    assert_eq!(
        assistant.bearing(&assistant.tokens(&returning, &[]).await).titles().await,
        ["Bike"]
    );
}
