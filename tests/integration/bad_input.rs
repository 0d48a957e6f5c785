//! Bad input gets a clear refusal or stays text. The test client fails on any 500.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::{App, CATALOGUE, Via, assert_says, cookie_of, merged, new_id};

#[tokio::test]
async fn every_field_of_every_operation_refuses_the_wrong_thing_by_name() {
    let app = App::start().await;
    let owner = app.owner().await;
    let catalogue = &CATALOGUE;
    for operation in catalogue.operations.iter().map(|listed| &listed.operation) {
        let name = operation.about.name;
        let is_tool = catalogue.tools(None).any(|tool| tool.about.name == name);
        let mut cases = vec![("colour", json!("red"))];
        for (field, schema) in operation.input_schema["properties"].as_object().unwrap() {
            cases.extend(
                [json!({ "a": 1 }), json!(1.5), json!("nul\u{0}"), json!([[]])]
                    .map(|wrong| (field.as_str(), wrong)),
            );
            cases.extend(
                schema["maxLength"]
                    .as_u64()
                    .map(|max| (field.as_str(), "é".repeat(max as usize + 1).into())),
            );
            let too_low = schema["minimum"].as_i64().unwrap_or(0) - 1;
            cases.extend((schema["type"] == "integer").then(|| (field.as_str(), json!(too_low))));
            cases.extend((schema["type"] == "integer").then(|| (field.as_str(), json!(u64::MAX))));
        }
        for (field, wrong) in cases {
            for via in [Via::Api, Via::Mcp].into_iter().take(if is_tool { 2 } else { 1 }) {
                let refusal = owner.via(via).refusal(name, json!({ field: wrong })).await;
                assert_eq!(refusal["code"], "invalid_input", "{name}.{field} = {wrong}");
                assert!(
                    refusal["field"].as_str().unwrap().starts_with(field),
                    "{name}.{field} = {wrong}: {refusal}"
                );
                assert_says(refusal["message"].as_str().unwrap(), field);
            }
        }
    }
}

#[tokio::test]
async fn malformed_json_is_refused_with_its_cause() {
    let app = App::start().await;
    let owner = app.owner().await;
    let deep = "[".repeat(10_000);
    let lone_surrogate =
        br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"\ud800"}}"#;
    for body in [&b"{\"title\": "[..], b"\xff\xfe", b"{} {}", deep.as_bytes(), lone_surrogate] {
        let answer = owner.post("/api/v1/create_project", body.to_vec()).await;
        assert_eq!(answer.problem(), (422, "invalid_input".into()));
        assert_says(&answer.text, "not valid JSON");
        let answer = owner.post("/mcp", body.to_vec()).await;
        assert_eq!(
            (answer.status, &answer.json()["error"]["code"]),
            (400, &json!(-32700)),
            "{}",
            answer.text
        );
    }
    for body in ["[]", "7", "null", r#"["ping"]"#, r#"[{"jsonrpc":"2.0","id":1,"method":"ping"}]"#]
    {
        assert_says(&owner.post("/api/v1/list_projects", body).await.text, "must be a JSON object");
        assert_eq!(owner.post("/mcp", body).await.json()["error"]["code"], -32600, "{body}");
    }
    assert_eq!(
        owner.post("/mcp", r#"{"id":1,"method":"ping"}"#).await.json()["error"]["code"],
        -32600
    );
    for params in [json!({}), json!({ "name": "list_projects", "arguments": 7 })] {
        assert_eq!(owner.rpc("/mcp", "tools/call", params).await.json()["error"]["code"], -32602);
    }
    assert_eq!(owner.post("/api/v1/list_projects", "\u{feff}{}").await.status, 200);
}

#[tokio::test]
async fn a_body_over_256_kb_is_refused_however_it_is_sent() {
    let app = App::start().await;
    let owner = app.owner().await;
    let padded = |length: usize| format!("{{}}{}", " ".repeat(length - 2));
    assert_eq!(owner.post("/api/v1/list_projects", padded(256 * 1024)).await.status, 200);
    for path in ["/api/v1/list_projects", "/mcp"] {
        assert_eq!(
            owner.post(path, padded(256 * 1024 + 1)).await.problem(),
            (413, "too_large".into())
        );
    }
    assert_eq!(owner.post("/", padded(300_000)).await.status, 413);

    // Neither body is ever finished, so an answer shows that the server did not wait for the end.
    let unending = format!(
        "cookie: {}\r\ntransfer-encoding: chunked\r\n\r\n{:x}\r\n{}",
        cookie_of(&owner.key()),
        300_000,
        padded(300_000)
    );
    for rest in ["content-length: 9999999999\r\n\r\n{", &unending] {
        let mut socket =
            tokio::net::TcpStream::connect(app.url.trim_start_matches("http://")).await.unwrap();
        socket
            .write_all(
                format!("POST /api/v1/list_projects HTTP/1.1\r\nhost: localhost\r\n{rest}")
                    .as_bytes(),
            )
            .await
            .unwrap();
        let mut start = [0; 12];
        socket.read_exact(&mut start).await.unwrap();
        assert_eq!(&start, b"HTTP/1.1 413");
    }
}

#[tokio::test]
async fn markup_stays_text_on_every_page_and_in_every_file() {
    const MARKUP: &str = r#"=1+1"'></textarea><img src=x id=planted>[a](b) **c**"#;
    let app = App::start().await;
    let owner = app.owner().await;
    owner.ok("update_workspace", json!({ "name": MARKUP })).await;
    owner.ok("create_token", json!({ "name": MARKUP })).await;
    let mut project = owner.project(&[MARKUP, MARKUP]).await;
    project.write("edit_project", json!({ "title": MARKUP })).await;
    project.stash(MARKUP, MARKUP).await;
    project.write("add_note", json!({ "text": MARKUP })).await;
    project.write("pause_project", json!({ "reason": MARKUP, "next_action": MARKUP })).await;
    let id = project.short["id"].as_str().unwrap();

    let mut pages = vec![
        owner.get("/workspaces").await,
        owner.fill(&project.path(), "#command", &[("_command", MARKUP)]).await,
    ];
    for page in &CATALOGUE.pages {
        let request = owner
            .request(Method::GET, &page.path.replace("{id}", id))
            .header("accept", "text/html");
        pages.push(owner.send(request.query(&[("query", MARKUP)])).await);
    }
    for page in pages.iter().filter(|page| page.header("content-type").starts_with("text/html")) {
        assert_eq!(page.attributes("#planted", "id"), [""; 0]);
        assert_says(&page.text_of("body"), MARKUP);
    }

    let file = async |name: &str| owner.get(&format!("{}/{name}", project.path())).await;
    let cell = format!("\"'{}\"", MARKUP.replace('"', "\"\""));
    assert_eq!(
        file("parts.csv").await.text,
        format!("\u{feff}name,quantity,location\r\n{cell},1,{cell}\r\n")
    );
    let markdown = file("project.md").await;
    assert!(
        !markdown.text.replace("\\<", "").contains('<') && !markdown.text.contains("[a]("),
        "{}",
        markdown.text
    );
    assert_says(
        markdown.header("content-disposition"),
        "filename=\"1-1-textarea-img-src-x-id-planted-a-b-c.md\"",
    );
    assert_eq!(file("project.json").await.json()["project"]["checkpoint"]["reason"], MARKUP);
}

#[tokio::test]
async fn any_script_round_trips_at_the_greatest_length() {
    let app = App::start().await;
    let mut project = app.owner().await.via(Via::Mcp).project(&["a"]).await;
    // The last two grow most when they are normalised for matching.
    for unit in ["مسمار", "ねじ", "👩🏽‍🔧", "e\u{301}", "\\u0000", "\u{fdfa}", "\u{1d160}"]
    {
        let name: String = unit.chars().cycle().take(200).collect();
        project.stash(&name, &name).await;
        let found = project.client.ok("find_parts", json!({ "query": name })).await;
        assert_eq!(
            (&found["parts"][0]["name"], &found["parts"][0]["location"]),
            (&json!(name), &json!(name))
        );
    }
}

#[tokio::test]
async fn odd_addresses_and_forms_get_an_answer() {
    let app = App::start().await;
    let owner = app.owner().await;
    let project = owner.project(&["a"]).await.path();
    for (path, status) in [
        ("/workshop/not-an-id", 404),
        ("/workshop/%00", 404),
        ("/workshop?query=%00%ff&saved=%00", 200),
        ("/workshop?query=a&cursor=zz", 422),
        (&format!("{project}/history?cursor=%00"), 422),
        ("/claim/nonsense", 404),
        ("/live?workspace=nonsense", 401),
        ("/static/0/../Cargo.toml", 404),
        ("/docs/nothing.js", 404),
        ("/api/v1/nothing", 404),
        ("/api/v1/complete_step", 405),
        ("/api/v1/list_projects?limit=1&limit=2", 422),
        // A well-formed cursor whose year is before any that Postgres can hold.
        (
            "/api/v1/list_history?cursor=WyItMjAwMDAwLTAxLTAxVDAwOjAwOjAwWiIsIjAwMDAwMDAwLTAwMDAtMDAwMC0wMDAwLTAwMDAwMDAwMDAwMCJd",
            422,
        ),
    ] {
        assert_eq!(owner.get(path).await.status, status, "{path}");
    }
    for body in [
        "",
        "_operation=nothing",
        "_operation=create_project&title=%00",
        "%ff=%ff&&=",
        "_command=done",
    ] {
        assert_eq!(owner.post(&project, body).await.status, 422, "{body}");
    }
    for next in [
        "//elsewhere.example",
        "https://elsewhere.example",
        "/\\elsewhere.example",
        "{/summary}",
        "/a\r\nb: c",
    ] {
        let fields = [("_operation", "load_sample"), ("domain", "workshop"), ("_next", next)];
        assert_eq!(
            owner.send(owner.request(Method::POST, "/").form(&fields)).await.header("location"),
            owner.within("/")
        );
    }
}

#[tokio::test]
async fn workshop_writes_need_a_request_id_of_8_to_100_characters() {
    let app = App::start().await;
    let owner = app.owner().await;
    let with =
        |id: Value| merged(json!({ "title": "t", "steps": ["a"] }), json!({ "request_id": id }));
    for id in [Value::Null, json!("1234567"), json!("x".repeat(101))] {
        assert_eq!(owner.refusal("create_project", with(id)).await["field"], "request_id");
    }
    for id in ["12345678".to_owned(), "x".repeat(100), new_id()] {
        owner.ok("create_project", with(id.into())).await;
    }
}
