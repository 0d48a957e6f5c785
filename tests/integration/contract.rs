//! The public contract is committed, so that any change to it shows in review.
//! After a change that is meant, run the tests with `UPDATE_SNAPSHOTS=1`.

use std::collections::BTreeSet;
use std::fs;

use carryover::domains::DOMAINS;
use serde_json::{Value, json};

use crate::support::{App, CATALOGUE, Process, assert_says, each, repository};

fn assert_committed(path: &str, actual: &Value) {
    let (file, text) = (repository().join(path), format!("{actual:#}\n"));
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&file, &text).unwrap();
    }
    let committed = fs::read_to_string(file).unwrap_or_default();
    assert!(
        committed == text,
        "{path} is out of date; run with UPDATE_SNAPSHOTS=1 and review the difference"
    );
}

fn each_object(value: &Value, visit: &mut impl FnMut(&Value)) {
    match value {
        Value::Object(fields) => {
            visit(value);
            fields.values().for_each(|field| each_object(field, visit));
        }
        Value::Array(items) => items.iter().for_each(|item| each_object(item, visit)),
        _ => {}
    }
}

#[tokio::test]
async fn the_committed_openapi_document_is_the_one_served() {
    let app = App::start().await;
    let document = app.stranger().get("/openapi.json").await.json();
    assert_committed("openapi/openapi.json", &document);
    assert_eq!(
        document["paths"].as_object().unwrap().len(),
        CATALOGUE.operations.len() + CATALOGUE.entrances.len(),
        "two operations share a name"
    );
    each_object(&document, &mut |object| {
        if let Some(target) = object["$ref"].as_str() {
            assert!(document.pointer(&target[1..]).is_some(), "{target} leads nowhere");
        }
    });
}

#[tokio::test]
async fn each_tool_matches_its_snapshot_and_keeps_to_what_hosts_accept() {
    let app = App::start().await;
    // A spare tool is listed only where there is room.
    let mut tools = Vec::new();
    for path in DOMAINS.iter().map(|domain| format!("/mcp/{}", domain.name)).chain(["/mcp".into()])
    {
        let list = app.stranger().rpc(&path, "tools/list", json!({})).await.json();
        tools.extend(list["result"]["tools"].as_array().unwrap().clone());
    }
    let tools = Value::from(tools);
    for tool in tools.as_array().unwrap() {
        assert_committed(&format!("openapi/tools/{}.json", tool["name"].as_str().unwrap()), tool);
        assert_eq!(tool["inputSchema"]["type"], "object");
        assert_eq!(tool["outputSchema"]["type"] == "object", tool["name"] != "get_photo");
        each_object(tool, &mut |schema| {
            let text = schema.to_string();
            assert!(
                ["$schema", "$ref", "oneOf", "anyOf", "allOf"]
                    .iter()
                    .all(|word| schema.get(word).is_none()),
                "{text}"
            );
            assert!(
                !schema["type"].is_array() && !text.contains("\"uint") && schema["items"] != true,
                "{text}"
            );
        });
    }
    let files = fs::read_dir(repository().join("openapi/tools")).unwrap();
    let committed: BTreeSet<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let served: BTreeSet<_> =
        each(&tools, "name").iter().map(|name| format!("{name}.json")).collect();
    assert_eq!(committed, served, "a committed tool is no longer served");
}

#[test]
fn every_setting_is_in_the_example_file_and_the_manual() {
    let help = Process::command("/nonexistent".as_ref()).arg("--help").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap();
    let settings: Vec<_> =
        help.split("[env: ").skip(1).map(|rest| rest.split(['=', ']']).next().unwrap()).collect();
    assert!(settings.contains(&"DATABASE_URL"));
    for file in ["deploy/.env.example", "docs/operating/running.md"] {
        let text = fs::read_to_string(repository().join(file)).unwrap();
        settings.iter().for_each(|setting| assert_says(&text, setting));
    }
}
