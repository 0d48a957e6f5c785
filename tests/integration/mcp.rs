//! The MCP endpoints on the wire. `tests/clients` covers them with the official clients.

use carryover::domains::DOMAINS;
use reqwest::Method;
use serde_json::json;

use crate::support::{App, CATALOGUE, Client, Via, assert_says, each, new_id, repository};

#[tokio::test]
async fn a_client_that_keeps_no_cookie_is_told_what_to_do_and_writes_nothing() {
    let app = App::start().await;
    let arguments = json!({ "title": "Lost", "steps": ["a"], "request_id": new_id() });
    let call = json!({ "name": "create_project", "arguments": arguments });
    let client = app.stranger();

    let answer = client.rpc("/mcp", "tools/call", call.clone()).await;
    assert_eq!(answer.problem(), (401, "unauthenticated".into()));
    assert_says(&answer.text, &format!("Create a token at {}/connect", app.url));
    assert_says(&answer.text, "call again with the cookie");
    assert!(!app.database.dump("true").await.contains("Lost"));

    assert_eq!(client.rpc("/mcp", "tools/call", call).await.json()["result"]["isError"], false);
}

#[tokio::test]
async fn discovery_needs_no_credential_and_sets_a_cookie_that_names_the_client() {
    let app = App::start().await;
    for version in ["2025-03-26", "2025-06-18", "2025-11-25"] {
        let client = app.stranger().via(Via::Mcp);
        let hello = json!({ "protocolVersion": version, "capabilities": {}, "clientInfo": { "name": "Scout", "version": "1" } });
        let answer = client.rpc("/api/mcp", "initialize", hello).await;
        assert_eq!(
            (answer.header("content-type"), answer.header("mcp-session-id")),
            ("application/json", "")
        );
        let result = answer.json()["result"].take();
        assert_eq!(
            (&result["protocolVersion"], &result["serverInfo"]["name"]),
            (&json!(version), &json!("carryover"))
        );

        let history = client.project(&["a"]).await.read().await["history"].take();
        assert_eq!(history[0]["actor"], json!({ "role": "assistant", "name": "Scout" }));
    }
}

#[tokio::test]
async fn a_wrong_credential_gets_401_and_never_a_fresh_workspace() {
    let app = App::start().await;
    let real = app.owner().await.key().reveal();
    let forged = format!("{}{}", &real[..real.len() - 8], "00000000");
    for token in [&forged, "nonsense", ""] {
        for (method, params) in
            [("tools/list", json!({})), ("tools/call", json!({ "name": "stash_part" }))]
        {
            let answer = app.stranger().bearing(token).rpc("/mcp", method, params).await;
            assert_eq!(
                (answer.problem(), answer.header("set-cookie")),
                ((401, "unauthenticated".into()), "")
            );
        }
    }
    assert_eq!(app.database.texts("SELECT name FROM workspaces").await.len(), 1);
}

#[tokio::test]
async fn the_connect_paths_challenge_even_discovery() {
    let app = App::start().await;
    let assistant = app.owner().await.assistant().await;
    for path in ["/connect/mcp", "/connect/mcp/workshop"] {
        let answer = app.stranger().rpc(path, "tools/list", json!({})).await;
        assert_eq!((answer.status, answer.header("set-cookie")), (401, ""));
        assert!(answer.header("www-authenticate").starts_with("Bearer"));
        assert_eq!(assistant.rpc(path, "tools/list", json!({})).await.status, 200);
    }
}

#[tokio::test]
async fn each_endpoint_lists_its_tools_within_its_limit() {
    let app = App::start().await;
    let client = app.stranger();
    let list = client.rpc("/mcp", "tools/list", json!({})).await.json()["result"].take();
    assert!(each(&list["tools"], "name").len() <= 64);
    for domain in DOMAINS {
        let list =
            client.rpc(&format!("/mcp/{}", domain.name), "tools/list", json!({})).await.json();
        let names = each(&list["result"]["tools"], "name");
        assert!(
            names.len() <= 20
                && names.contains(&"open_workbench")
                && names.contains(&"load_sample")
                && names.contains(&"where_was_i")
        );
    }
    assert_eq!(
        client.rpc("/mcp/gardening", "tools/list", json!({})).await.problem(),
        (404, "not_found".into())
    );
}

#[tokio::test]
async fn the_tool_list_stays_under_45_kb_and_each_tool_states_its_safety_hints() {
    let app = App::start().await;
    let tools =
        app.stranger().rpc("/mcp", "tools/list", json!({})).await.json()["result"]["tools"].take();
    let tools = tools.as_array().unwrap();
    let size: usize = tools
        .iter()
        .flat_map(|tool| {
            ["title", "description", "inputSchema"].map(|it| tool[it].to_string().len())
        })
        .sum();
    println!("{} tools, {size} bytes", tools.len());
    assert!(size < 45_000, "titles, descriptions and input schemas take {size} bytes");
    for tool in tools {
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{} lacks {hint}", tool["name"]);
        }
    }
}

#[test]
fn every_tool_has_a_title_of_its_own_in_plain_words() {
    let mut seen = std::collections::HashSet::new();
    for tool in CATALOGUE.tools(None) {
        let title = tool.about.title.unwrap_or_else(|| panic!("{} has no title", tool.about.name));
        assert!(title.len() <= 40 && !title.contains('_') && seen.insert(title), "{title}");
    }
}

#[tokio::test]
async fn the_server_introduces_itself_briefly_as_the_registry_file_does() {
    let app = App::start().await;
    let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } });
    let result = app.stranger().rpc("/mcp", "initialize", hello).await.json()["result"].take();
    let length = result["instructions"].as_str().unwrap().chars().count();
    assert!(length < 1800, "the instructions have {length} characters");

    let server = &result["serverInfo"];
    for address in [&server["websiteUrl"], &server["icons"][0]["src"]] {
        let path = address.as_str().unwrap().strip_prefix(&app.url).unwrap();
        assert_eq!(app.stranger().get(path).await.status, 200);
    }
    let listed = std::fs::read_to_string(repository().join("deploy/server.json")).unwrap();
    let listed: serde_json::Value = serde_json::from_str(&listed).unwrap();
    for field in ["title", "description", "version"] {
        assert_eq!(listed[field], server[field]);
    }
    assert!(listed["description"].as_str().unwrap().len() <= 100, "the registry's limit");
}

#[tokio::test]
async fn prompts_follow_the_credentials_reach_and_name_only_tools_that_are_listed() {
    let app = App::start().await;
    let owner = app.owner().await;
    for (limits, path, expected) in [
        (json!({}), "/mcp", &["where_was_i", "write_briefing", "start_goal", "triage_tenders"][..]),
        (json!({}), "/mcp/goals", &["where_was_i", "start_goal"]),
        (json!({ "domains": ["pursuits"] }), "/mcp", &["where_was_i", "triage_tenders"]),
        (json!({ "read_only": true }), "/mcp", &["where_was_i"]),
    ] {
        let client = owner.limited(limits).await;
        let list = client.rpc(path, "prompts/list", json!({})).await.json();
        assert_eq!(each(&list["result"]["prompts"], "name"), expected);
        let tools = client.rpc(path, "tools/list", json!({})).await.json();
        for name in expected {
            let prompt = client.rpc(path, "prompts/get", json!({ "name": name })).await.json();
            let text = prompt["result"]["messages"][0]["content"]["text"].as_str().unwrap();
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            for word in words
                .filter(|word| word.contains('_') && !["next_tool", "approval_url"].contains(word))
            {
                assert!(
                    each(&tools["result"]["tools"], "name").contains(&word),
                    "{name} names {word}"
                );
            }
        }
    }
}

#[tokio::test]
async fn a_token_with_no_cookie_is_served_from_any_site_and_a_cookie_from_none() {
    let app = App::start().await;
    let owner = app.owner().await;
    let assistant = owner.assistant().await;
    let from_elsewhere =
        async |client: &Client, method: Method, path: &str, more: &[(&str, &str)]| {
            let request = client.request(method, path).header("origin", "https://chat.example");
            let request =
                more.iter().fold(request, |request, (name, value)| request.header(*name, *value));
            let request = request.header("sec-fetch-site", "cross-site");
            let answer =
                client.send(request.body(r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#)).await;
            assert_eq!(
                (answer.header("access-control-allow-credentials"), answer.header("set-cookie")),
                ("", "")
            );
            (answer.status, answer.header("access-control-allow-origin") == "*")
        };
    let both = owner.bearing(assistant.token.as_deref().unwrap());
    for (client, path, expected) in [
        (&assistant, "/mcp", (200, true)),
        (&assistant, "/api/v1/list_projects", (422, true)),
        (&app.stranger().bearing("wrong"), "/mcp", (401, true)),
        (&app.stranger(), "/connect/mcp", (401, true)),
        (&app.stranger(), "/mcp", (403, false)),
        (&owner, "/connect/mcp", (403, false)),
        (&both, "/mcp", (403, false)),
    ] {
        assert_eq!(from_elsewhere(client, Method::POST, path, &[]).await, expected, "{path}");
    }
    let asking = [("access-control-request-method", "POST")];
    assert_eq!(
        from_elsewhere(&app.stranger(), Method::OPTIONS, "/mcp", &asking).await,
        (204, true)
    );
    assert_eq!(
        from_elsewhere(&assistant, Method::POST, "/mcp", &[("host", "chat.example")]).await.0,
        403
    );
}

#[tokio::test]
async fn only_post_is_served_and_any_accept_header_will_do() {
    let app = App::start().await;
    let client = app.stranger();
    for method in [Method::GET, Method::DELETE] {
        let answer = client.send(client.request(method, "/mcp")).await;
        assert_eq!((answer.status, answer.header("allow")), (405, "POST"));
    }
    for accept in ["*/*", "application/json", "application/json, text/event-stream"] {
        let ping = client.request(Method::POST, "/mcp").header("accept", accept);
        let answer = client.send(ping.body(r#"{"jsonrpc":"2.0","id":7,"method":"ping"}"#)).await;
        assert_eq!((answer.status, &answer.json()["id"]), (200, &json!(7)));
    }
}

#[tokio::test]
async fn the_owners_cookie_acts_as_an_assistant_here() {
    let app = App::start().await;
    let project = app.owner().await.via(Via::Mcp).project(&["a"]).await;
    assert_eq!(project.read().await["history"][0]["actor"]["role"], "assistant");
}

#[tokio::test]
async fn a_plain_call_gets_the_answer_that_rmcp_would_give() {
    let app = App::start().await;
    let assistant = app.owner().await.assistant().await;
    assistant.project(&["a"]).await;
    let all_params = [
        json!({ "name": "list_projects" }),
        json!({ "name": "get_resume_briefing", "arguments": {}, "_meta": { "progressToken": 7 } }),
        json!({ "name": "get_project", "arguments": { "project_id": "none" } }),
        json!({ "name": "no_such_tool" }),
    ];
    for version in ["2025-03-26", "2025-06-18", "2025-11-25", "1999-01-01"] {
        for (params, id) in all_params.iter().zip([json!(1), json!("a"), json!(-1), json!(0)]) {
            let call =
                json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params });
            let ask = async |further_header: &str| {
                let request = assistant.request(reqwest::Method::POST, "/mcp").json(&call);
                let request =
                    request.header("mcp-protocol-version", version).header(further_header, "1");
                let answer = assistant.send(request).await;
                (answer.status, answer.header("content-type").to_owned(), answer.text)
            };
            // Only rmcp judges a header of the protocol's, even an unknown one.
            assert_eq!(ask("unknown").await, ask("mcp-unknown").await, "{version} {params}");
        }
    }
}
