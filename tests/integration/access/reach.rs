//! These follow the catalogue, so they cover any operation or page as soon as it exists.

use std::collections::BTreeSet;

use carryover::catalogue::Listed;
use carryover::domains::DOMAINS;
use carryover_kernel::{Audience, Operation};
use chrono::TimeDelta;
use reqwest::Method;
use serde_json::{Value, json};

use crate::furnished::{Furnished, input, is_id, rows_of};
use crate::support::{App, CATALOGUE, Client, Via, each, merged};

/// The operation's input with each of the ids in each of its id fields, and for each domain it can name.
fn inputs(operation: &Operation, ids: &BTreeSet<String>) -> Vec<Value> {
    let fields = operation.input_schema["properties"].as_object().unwrap();
    let mut inputs = vec![input(operation, "", "", "")];
    for field in fields.iter().filter(|(_, schema)| is_id(schema)).map(|(field, _)| field) {
        inputs.extend(ids.iter().map(|id| input(operation, field, id, id)));
    }
    if operation.takes("domain") {
        inputs.extend(
            DOMAINS
                .iter()
                .map(|domain| merged(inputs[0].clone(), json!({ "domain": domain.name })))
                .collect::<Vec<_>>(),
        );
    }
    inputs
}

fn interfaces(token: &Client, operation: &Operation) -> Vec<Client> {
    let is_tool = !matches!(operation.about.audience, Audience::ApiOnly | Audience::Owner);
    [Via::Api, Via::Mcp]
        .into_iter()
        .take(1 + usize::from(is_tool))
        .map(|via| token.via(via))
        .collect()
}

async fn tools(client: &Client) -> Value {
    client.rpc("/mcp", "tools/list", json!({})).await.json()["result"]["tools"].take()
}

#[tokio::test]
async fn a_token_limited_to_workshop_sees_no_trace_of_another_domain() {
    let app = App::start().await;
    let Furnished { owner, ids } = Furnished::at_rest(&app).await;
    let token = owner.limited(json!({ "domains": ["workshop"] })).await;
    let own_rows = app
        .database
        .dump(&format!("{} AND $table ~ '^(workshop_|workspaces)'", rows_of(&owner)))
        .await;
    let others = DOMAINS.iter().skip(1).flat_map(|domain| [domain.name, domain.title]);
    let foreign_ids = ids.iter().filter(|id| id.len() == 36 && !own_rows.contains(*id));
    let traces: Vec<&str> = others
        .chain(foreign_ids.map(String::as_str))
        .chain(["Ahmads", "Library services"])
        .collect();
    let check = |text: &str, place: &str| {
        let found = traces.iter().find(|trace| text.contains(**trace));
        assert_eq!(found, None, "{place}: {text}");
    };
    let (catalogue, mut answered) = (&CATALOGUE, BTreeSet::new());
    // Any change wakes the job that announces it.
    let beyond = "$table !~ '^(workshop_|workspaces|credentials|receipts|history)' AND t::text !~ ',announce,'";
    let before = app.database.dump(beyond).await;

    for Listed { domain, operation } in &catalogue.operations {
        let name = operation.about.name;
        let is_foreign = domain.is_some_and(|domain| domain.name != "workshop");
        let inputs = inputs(operation, &ids);
        for caller in interfaces(&token, operation) {
            for input in inputs.iter().take(if is_foreign { 3 } else { usize::MAX }) {
                let outcome = caller.call(name, input.clone()).await;
                let (Ok(answer) | Err(answer)) = &outcome;
                check(&answer.to_string(), name);
                if operation.about.audience == Audience::Owner {
                    assert_eq!(answer["code"], "owner_only", "{name}");
                } else if is_foreign || input.get("domain").is_some_and(|named| named != "workshop")
                {
                    assert_eq!(answer["code"], "forbidden", "{name} {input}");
                }
                answered.extend(outcome.is_ok().then_some(name));
            }
        }
    }
    assert!(
        answered.is_superset(
            &["where_was_i", "list_projects", "get_project", "create_project", "load_sample"]
                .into()
        ),
        "{answered:?}"
    );
    assert_eq!(app.database.dump(beyond).await, before);

    let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } });
    for (method, params) in
        [("initialize", hello), ("tools/list", json!({})), ("resources/list", json!({}))]
    {
        let answer = token.rpc("/mcp", method, params).await;
        assert!(answer.json()["result"].is_object() && !answer.text.contains("ui://"), "{method}");
        check(&answer.text, method);
    }
    assert_eq!(each(&tools(&token).await, "name").len(), catalogue.tools(DOMAINS.first()).count());

    let mut project = token.project(&["a"]).await;
    let photo = crate::workshop::photograph(&mut project, json!({})).await;
    let as_cookie = app.stranger();
    as_cookie
        .cookies
        .lock()
        .unwrap()
        .push((owner.cookies.lock().unwrap()[0].0.clone(), token.token.clone().unwrap()));
    let paths = catalogue
        .pages
        .iter()
        .map(|page| page.path.replace("photos/{id}", &format!("photos/{photo}")))
        .map(|path| path.replace("{id}", project.short["id"].as_str().unwrap()));
    for path in paths.chain(["/export".into(), "/live".into()]) {
        let is_own_download = path.starts_with("/workshop/") && path.contains('.');
        let status = token.send(token.request(Method::GET, &path)).await.status;
        assert_eq!(
            status,
            if is_own_download {
                200
            } else if path == "/live" {
                401
            } else {
                403
            },
            "{path}"
        );
        assert_eq!(as_cookie.get(&path).await.status, 401, "{path}");
    }
    assert_eq!(as_cookie.get("/workspaces").await.text_of(".rows strong"), "");
}

#[tokio::test]
async fn a_read_only_token_writes_nothing() {
    let app = App::start().await;
    let Furnished { owner, ids } = Furnished::at_rest(&app).await;
    let token = owner.limited(json!({ "read_only": true })).await;
    // Its first use is noted, for the owner's list.
    let listed = tools(&token).await;
    assert!(
        listed.as_array().unwrap().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true)
    );
    let (before, mut answered) = (app.database.dump("true").await, BTreeSet::new());

    for Listed { operation, .. } in &CATALOGUE.operations {
        let (name, inputs) = (operation.about.name, inputs(operation, &ids));
        for caller in interfaces(&token, operation) {
            for input in inputs.iter().take(if operation.is_write() { 3 } else { usize::MAX }) {
                let code = caller
                    .call(name, input.clone())
                    .await
                    .err()
                    .map(|mut refusal| refusal["code"].take());
                match operation.about.audience {
                    Audience::Owner => assert_eq!(code.unwrap(), "owner_only", "{name}"),
                    _ if operation.is_write() => assert_eq!(code.unwrap(), "forbidden", "{name}"),
                    _ => answered.extend(code.is_none().then_some(name)),
                }
            }
        }
    }
    assert!(
        answered.is_superset(&["get_project", "retest_pursuit_permit", "list_history"].into()),
        "{answered:?}"
    );
    assert_eq!(app.database.dump("true").await, before);
}

#[tokio::test]
async fn a_limited_token_cannot_replay_another_domains_request() {
    let app = App::start().await;
    let owner = app.owner().await;
    let input = json!({ "domain": "briefings", "request_id": "an-easy-guess" });
    owner.ok("load_sample", input.clone()).await;
    assert_eq!(
        owner.limited(json!({ "domains": ["workshop"] })).await.refused("load_sample", input).await,
        "forbidden"
    );
    assert_eq!(
        owner.refusal("create_token", json!({ "name": "None", "domains": [] })).await["field"],
        "domains"
    );
}

#[tokio::test]
async fn a_token_stops_when_it_expires_and_is_listed_with_its_reach() {
    let app = App::start().await;
    let owner = app.owner().await;
    let token = owner
        .limited(json!({ "domains": "goals, workshop", "read_only": true, "expires_in_days": 2 }))
        .await;
    app.kernel.clock.advance(TimeDelta::hours(47));
    token.titles().await;
    app.kernel.clock.advance(TimeDelta::hours(1));
    assert_eq!(token.refused("list_projects", json!({})).await, "unauthenticated");

    let listed = super::credentials(&owner).await[1].take();
    assert_eq!(
        (&listed["domains"], &listed["read_only"]),
        (&json!(["workshop", "goals"]), &json!(true))
    );
    let row = owner.get("/connect").await.text_of("#credentials li:last-child");
    assert!(row.contains("Expired") && row.contains("only read Workshop and Goals"), "{row}");
}
