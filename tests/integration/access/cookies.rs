//! Cookies, tokens, claiming, and what other sites can and cannot make a browser do.

use std::sync::Arc;

use carryover_kernel::Audience;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{
    App, CATALOGUE, Client, TestDatabase, Via, assert_says, cookie_of, each, new_id,
};

#[tokio::test]
async fn a_first_visit_gets_a_private_cookie_that_use_renews() {
    let app = App::start().await;
    let browser = app.stranger();
    let cookie = browser.get("/").await.header("set-cookie").to_owned();
    assert!(cookie.ends_with("; HttpOnly; SameSite=Lax; Path=/; Max-Age=34560000"), "{cookie}");
    assert_eq!(browser.get("/workshop").await.header("set-cookie"), cookie);
    assert_eq!(browser.get("/api/v1/list_projects").await.header("set-cookie"), cookie);
    assert_eq!(browser.titles().await, [""; 0]);
}

#[tokio::test]
async fn on_https_the_cookie_is_locked_to_the_host() {
    let database = Arc::new(TestDatabase::create().await);
    let app = App::on(&database, &database.url, Some("https://carryover.example")).await;
    let browser = app.stranger();
    let home =
        browser.send(browser.request(Method::GET, "/").header("host", "carryover.example")).await;
    assert!(home.header("set-cookie").starts_with("__Host-carryover-"));
    assert_says(home.header("set-cookie"), "; Secure");
    assert_eq!(browser.get("/").await.problem(), (403, "unknown_host".into()));
    assert_eq!(browser.get("/readyz").await.status, 200);
}

#[tokio::test]
async fn an_unknown_cookie_is_never_replaced_silently() {
    let (elsewhere, app) = (App::start().await, App::start().await);
    let browser = elsewhere.owner().await.at(&app.url);
    // As it was named before names had ports.
    let cookie = cookie_of(&browser.key());
    browser.cookies.lock().unwrap()[0].0 = cookie.split_once('=').unwrap().0.into();
    let page = browser.get("/").await;
    assert_eq!((page.status, page.header("set-cookie")), (401, ""));
    assert_eq!(
        browser.get("/api/v1/list_projects").await.problem(),
        (401, "unauthenticated".into())
    );

    let home = browser.submit("/workspaces", &page, "form", &[("start", "new")]).await;
    assert_eq!(home.status, 200);
    assert_eq!(
        browser.at(&elsewhere.url).get("/workspaces").await.text_of(".rows strong"),
        "My workspace"
    );
}

#[tokio::test]
async fn servers_on_one_host_keep_to_their_own_cookies_and_one_that_moves_port_loses_none() {
    let (first, second) = (App::start().await, App::start().await);
    let browser = first.owner().await;
    browser.project(&["a"]).await;
    let id = browser.key().workspace().to_string();

    // As it was left from before names had ports.
    browser.cookies.lock().unwrap().push(("carryover-current".into(), id.clone()));
    let there = browser.at(&second.url).arrived().await.arrived().await;
    assert_eq!(there.get("/workspaces").await.attributes("[name=forget]", "value"), [""; 0]);
    there.fill("/workspaces", "form", &[("forget", &id)]).await;
    assert_eq!((there.titles().await.len(), browser.titles().await.len()), (0, 1));

    let moved = first.replica().await;
    assert_says(&browser.at(&moved.url).get("/").await.text_of("main"), "Bike");
}

#[tokio::test]
async fn an_address_opens_the_workspace_that_it_names_and_no_other() {
    let app = App::start().await;
    let (browser, other) = (app.owner().await, app.owner().await);
    let path = browser.project(&["a"]).await.path();
    browser.fill("/workspaces", "form", &[("start", "new")]).await;

    let page = browser.get(&browser.within(&path)).await;
    let links = page.attributes("body a[href^='/']:not([href='/docs/'])", "href");
    assert!(links.len() > 10 && links.iter().all(|it| it.starts_with(&browser.within("/"))));
    let astray = browser.get(&browser.within("/nowhere")).await;
    assert_eq!(astray.attributes(".brand", "href"), [browser.within("/")]);
    let older = browser.get(&format!("{path}/history?x=1")).await;
    assert_eq!(older.header("location"), browser.within(&format!("{path}/history?x=1")));

    for caller in [app.stranger(), other.assistant().await, other] {
        let refused = caller.get(&browser.within("/workshop")).await;
        assert_eq!((refused.status, refused.header("set-cookie")), (401, ""));
    }
}

#[tokio::test]
async fn a_form_goes_to_the_workspace_that_it_was_drawn_for() {
    let app = App::start().await;
    let browser = app.owner().await;
    let (first, old_tab) = (browser.key().workspace().to_string(), browser.get("/").await);
    browser.fill("/workspaces", "form", &[("start", "new")]).await;
    browser.project(&["in the second"]).await;

    browser.submit("/", &old_tab, "#create", &[("title", "In the first"), ("steps", "a")]).await;
    assert_eq!(browser.titles().await, ["In the first"]);

    let choices = browser.get("/workspaces").await.attributes("[name=open]", "value");
    assert_eq!((choices.len(), &choices[0]), (2, &first));
    browser.fill("/workspaces", "form", &[("forget", &choices[1])]).await;
    browser.fill("/workspaces", "form", &[("open", &choices[1])]).await;
    assert_eq!(browser.titles().await, ["Bike"], "a key that works is never forgotten");
}

#[tokio::test]
async fn a_token_is_shown_once_outranks_a_cookie_and_stops_when_revoked() {
    let app = App::start().await;
    let (owner, other) = (app.owner().await, app.owner().await);
    owner.project(&["a"]).await;
    let input = json!({ "name": "Claude", "request_id": new_id() });
    let created = owner.ok("create_token", input.clone()).await;
    let token = created["token"].as_str().unwrap();
    let replay = owner.ok("create_token", input).await;
    assert_eq!(replay["credential"], created["credential"]);
    assert!(!replay.to_string().contains(token));
    let dump = app.database.dump("true").await;
    for key in [token, &owner.key().reveal()] {
        assert!(!dump.contains(key.rsplit('_').next().unwrap()), "the database holds a usable key");
    }

    let replica = app.replica().await;
    let assistant = other.bearing(token).at(&replica.url);
    assert_eq!(assistant.titles().await, ["Bike"]);
    owner.ok("revoke_credential", json!({ "credential_id": created["credential"]["id"] })).await;
    for via in [Via::Api, Via::Mcp] {
        assert_eq!(assistant.via(via).refusal("list_projects", json!({})).await["status"], 401);
    }

    let left = owner.ok("list_credentials", json!({})).await["credentials"].take();
    assert_eq!(each(&left, "role"), ["owner"]);
    assert_eq!(
        owner.refusal("revoke_credential", json!({ "credential_id": left[0]["id"] })).await["code"],
        "last_way_in"
    );
}

#[tokio::test]
async fn owner_only_operations_refuse_an_assistant_on_every_route() {
    let app = App::start().await;
    let owner = app.owner().await;
    let with_token = owner.assistant().await.via(Via::Api);
    let with_owners_key_as_token = app.stranger().bearing(&owner.key().reveal());
    let with_mcp_cookie = app.stranger();
    with_mcp_cookie.rpc("/mcp", "ping", json!({})).await;

    let catalogue = &CATALOGUE;
    let all = catalogue.operations.iter().map(|listed| &listed.operation.about);
    let names: Vec<_> =
        all.filter(|about| about.audience == Audience::Owner).map(|about| about.name).collect();
    assert!(names.contains(&"delete_project") && names.contains(&"create_token"));
    for name in names {
        for assistant in [&with_token, &with_owners_key_as_token, &with_mcp_cookie] {
            assert_eq!(
                assistant.post(&format!("/api/v1/{name}"), "{}").await.problem(),
                (403, "owner_only".into())
            );
        }
        let as_form = with_mcp_cookie.request(Method::POST, "/").form(&[("_operation", name)]);
        assert_eq!(with_mcp_cookie.send(as_form).await.status, 403, "{name}");
        let as_tool = owner.rpc("/mcp", "tools/call", json!({ "name": name })).await;
        assert_says(as_tool.json()["error"]["message"].as_str().unwrap(), "There is no tool");
    }
    assert_eq!(with_mcp_cookie.get("/connect").await.status, 403);
}

async fn started_by_an_assistant(app: &App) -> Client {
    let assistant = app.stranger().via(Via::Mcp);
    assistant.rpc("/mcp", "tools/list", json!({})).await;
    assistant
}

async fn claim_path(app: &App, assistant: &Client, input: Value) -> String {
    let url = assistant.ok("open_workbench", input).await["url"].take();
    url.as_str().unwrap().strip_prefix(&app.url).unwrap().to_owned()
}

#[tokio::test]
async fn a_person_claims_what_an_assistant_started_and_keeps_what_they_had() {
    let app = App::start().await;
    let assistant = started_by_an_assistant(&app).await;
    let mut project = assistant.project(&["a"]).await;
    assert_says(project.stash("nut", "tin").await["warning"].as_str().unwrap(), "open_workbench");
    let retried = json!({ "request_id": new_id() });
    let (link, spare) = (
        claim_path(&app, &assistant, retried.clone()).await,
        claim_path(&app, &assistant, retried).await,
    );
    assert!(!app.database.dump("true").await.contains(link.rsplit('_').next().unwrap()));

    let browser = app.owner().await;
    assert_eq!(app.stranger().get(&spare).await.status, 200);
    let offer = browser.get(&link).await;
    assert_says(&offer.text_of(".timeline"), "Stashed nut");
    assert_eq!(browser.titles().await, [""; 0], "opening the link changes nothing");

    browser.submit(&link, &offer, "form", &[]).await;
    assert_eq!(browser.titles().await, ["Bike"]);
    assert_eq!(browser.get("/workspaces").await.attributes("[name=open]", "value").len(), 2);
    assert_eq!(
        each(&browser.ok("list_credentials", json!({})).await["credentials"], "role"),
        ["assistant", "owner"]
    );
    for spent in [&link, &spare] {
        assert_eq!(app.stranger().get(spent).await.status, 404);
    }
    assert_eq!(project.stash("nut", "jar").await.get("warning"), None);
    assert_eq!(claim_path(&app, &assistant, json!({})).await, assistant.within("/"));
    assert_eq!(browser.get(&link).await.header("location"), assistant.within("/"));
}

#[tokio::test]
async fn of_many_claims_one_wins_and_the_winner_can_confirm_again() {
    let app = App::start().await;
    let link = claim_path(&app, &started_by_an_assistant(&app).await, json!({})).await;
    let mut offers = Vec::new();
    for _ in 0..10 {
        offers.push(app.stranger().get(&link).await);
    }
    // Each in a browser that never receives its cookie.
    let confirm = async |offer| app.stranger().submit(&link, offer, "form", &[]).await.status;
    let statuses = futures_util::future::join_all(offers.iter().map(&confirm)).await;

    assert_eq!(statuses.iter().filter(|status| **status == 404).count(), 9);
    let winner = statuses.iter().position(|status| *status == 200).unwrap();
    assert_eq!(confirm(&offers[winner]).await, 200);
}

#[tokio::test]
async fn another_site_cannot_act_through_a_browser() {
    let app = App::start().await;
    let owner = app.owner().await;
    let send = async |path: &str, header: &str, value: &str| {
        let request = owner.request(Method::POST, path).header(header, value);
        owner.send(request.body(r#"{"domain":"workshop"}"#)).await
    };
    for path in ["/api/v1/load_sample", "/mcp", "/", "/workspaces"] {
        for (header, value, code) in [
            ("origin", "https://elsewhere.example", "unknown_origin"),
            ("origin", "null", "unknown_origin"),
            ("host", "elsewhere.example", "unknown_host"),
            ("sec-fetch-site", "cross-site", "cross_site_request"),
            ("sec-fetch-site", "same-site", "cross_site_request"),
        ] {
            let answer = send(path, header, value).await;
            assert_eq!(answer.problem(), (403, code.into()), "{path} with {header}: {value}");
            assert_eq!(answer.text.contains("CARRYOVER_PUBLIC_URL"), header != "sec-fetch-site");
        }
    }
    assert_eq!(owner.titles().await, [""; 0]);

    let localhost = app.url.replace("127.0.0.1", "localhost");
    for (header, value) in
        [("origin", app.url.as_str()), ("origin", &localhost), ("sec-fetch-site", "same-origin")]
    {
        assert_eq!(send("/api/v1/load_sample", header, value).await.status, 200);
    }
    let followed_link = owner.request(Method::GET, "/").header("sec-fetch-site", "cross-site");
    assert_eq!(owner.send(followed_link).await.status, 200);
}

#[tokio::test]
async fn the_api_tells_a_caller_with_no_credential_the_remedy() {
    let app = App::start().await;
    let answer = app.stranger().get("/api/v1/list_projects").await;
    assert_eq!(
        (answer.problem(), answer.header("set-cookie")),
        ((401, "unauthenticated".into()), "")
    );
    assert_says(&answer.text, "/connect");
    assert_says(&answer.text, "curl -c jar");
}

#[tokio::test]
async fn a_token_fetches_a_download_and_gets_its_refusals_as_json() {
    let app = App::start().await;
    let owner = app.owner().await;
    let (assistant, path) = (owner.assistant().await, owner.project(&["a"]).await.path());
    let fetch =
        async |client: &Client, method, path: &str| client.send(client.request(method, path)).await;

    let file = fetch(&assistant, Method::GET, &format!("{path}/project.md")).await;
    assert_eq!((file.text.lines().next(), file.header("set-cookie")), (Some("# Bike"), ""));
    assert_eq!(
        fetch(&assistant, Method::GET, "/connect").await.problem(),
        (403, "owner_only".into())
    );
    assert_eq!(
        fetch(&assistant.bearing("wrong"), Method::GET, &path).await.problem(),
        (401, "unauthenticated".into())
    );
    assert_eq!(fetch(&assistant, Method::HEAD, "/readyz").await.status, 200);
}
