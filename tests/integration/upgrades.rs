//! A database that an earlier release wrote still opens, with its cookie, its token and its work.

use std::sync::Arc;

use carryover::domains::DOMAINS;
use serde_json::{Value, json};

use crate::support::{App, TestDatabase, Via};

/// Each release's dump, and what that release answered from it.
const RELEASES: [(&str, &str); 2] = [
    (include_str!("releases/schema-4.sql"), include_str!("releases/schema-4.json")),
    (include_str!("releases/schema-9.sql"), include_str!("releases/schema-9.json")),
];

/// A later release may add fields, and nothing else.
fn assert_kept(then: &Value, now: &Value) {
    match then {
        Value::Object(fields) => fields.iter().for_each(|(name, it)| assert_kept(it, &now[name])),
        Value::Array(items) => {
            assert_eq!(Some(items.len()), now.as_array().map(Vec::len), "{now}");
            items.iter().enumerate().for_each(|(index, item)| assert_kept(item, &now[index]));
        }
        _ => assert_eq!(then, now),
    }
}

#[tokio::test]
async fn each_earlier_releases_database_is_migrated_whole() {
    // A dump does not hold the service's roles, which belong to the whole Postgres server.
    let _maker_of_roles = App::start().await;
    for (dump, answers) in RELEASES {
        let database = Arc::new(TestDatabase::create().await);
        sqlx::raw_sql(dump).execute(&mut database.connect().await).await.unwrap();
        let app = App::on(&database, &database.url, None).await;
        let then: Value = serde_json::from_str(&answers.replace("{url}", &app.url)).unwrap();

        let owner = app.stranger();
        let (name, value) = then["cookie"].as_str().unwrap().split_once('=').unwrap();
        owner.cookies.lock().unwrap().push((name.into(), value.into()));
        let assistant = app.stranger().bearing(then["token"].as_str().unwrap()).via(Via::Mcp);
        for read in then["reads"].as_array().unwrap() {
            for caller in [&owner, &assistant.via(Via::Api)] {
                let now = caller.ok(read["operation"].as_str().unwrap(), read["input"].clone());
                assert_kept(&read["result"], &now.await);
            }
        }
        for domain in DOMAINS {
            assistant.ok("load_sample", json!({ "domain": domain.name })).await;
        }
        assert_eq!(owner.get("/").await.status, 200);
        let moved = app.owner().await;
        assert_eq!(moved.post("/import", owner.get("/export").await.text).await.status, 200);
        for each in [&owner, &moved] {
            each.ok("delete_workspace", json!({ "confirm": "My workspace" })).await;
        }
        assert_eq!(database.dump("true").await, "");
    }
}
