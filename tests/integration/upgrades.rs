//! A database that an earlier release wrote still opens, with its cookie, its token and its work.

use std::sync::Arc;

use carryover::domains::DOMAINS;
use serde_json::{Value, json};

use crate::briefings::Job;
use crate::pursuits::{Team, fresh};
use crate::support::{App, Client, Hook, TestDatabase, Via, assert_says};

/// Each release's dump, and what that release answered from it.
const RELEASES: [(&str, &str); 3] = [
    (include_str!("releases/schema-4.sql"), include_str!("releases/schema-4.json")),
    (include_str!("releases/schema-9.sql"), include_str!("releases/schema-9.json")),
    SCHEMA_14,
];
const SCHEMA_14: (&str, &str) =
    (include_str!("releases/schema-14.sql"), include_str!("releases/schema-14.json"));

struct Upgraded {
    app: App,
    owner: Client,
    then: Value,
}

impl Upgraded {
    async fn from(release: (&'static str, &str)) -> Self {
        Self::after(release, "").await
    }

    /// With more rows than the release left.
    async fn after((dump, answers): (&'static str, &str), additions: &'static str) -> Self {
        // A dump does not hold the service's roles, which belong to the whole Postgres server.
        let _maker_of_roles = App::start().await;
        let database = Arc::new(TestDatabase::unmigrated().await);
        for sql in [dump, additions] {
            sqlx::raw_sql(sql).execute(&mut database.connect().await).await.unwrap();
        }
        database.upgrade_if_distributed().await;
        let then: Value = serde_json::from_str(answers).unwrap();
        let app = App::on_at(&database, then["dumped_at"].as_str().unwrap()).await;
        let owner = app.stranger();
        let (name, value) = then["cookie"].as_str().unwrap().split_once('=').unwrap();
        owner.cookies.lock().unwrap().push((name.into(), value.into()));
        // Links have since come to name their workspace.
        let root = app.url.clone() + &owner.within("");
        let then = serde_json::from_str(&answers.replace("{url}", &root)).unwrap();
        Self { app, owner, then }
    }
}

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
    for release in RELEASES {
        let Upgraded { app, owner, then } = Upgraded::from(release).await;
        let assistant = app.stranger().bearing(then["token"].as_str().unwrap()).via(Via::Mcp);
        for read in then["reads"].as_array().unwrap() {
            for caller in [&owner, &assistant.via(Via::Api)] {
                let now = caller.ok(read["operation"].as_str().unwrap(), read["input"].clone());
                assert_kept(&read["result"], &now.await);
            }
        }
        for domain in DOMAINS {
            // A sample is not mixed with real work.
            if let Err(refusal) =
                assistant.call("load_sample", json!({ "domain": domain.name })).await
            {
                assert_eq!(refusal["code"], "domain_not_empty", "{refusal}");
            }
        }
        assert_eq!(owner.get("/").await.status, 200);
        let moved = app.owner().await;
        assert_eq!(moved.post("/import", owner.get("/export").await.text).await.status, 200);
        for each in [&owner, &moved] {
            each.ok("delete_workspace", json!({ "confirm": "My workspace" })).await;
        }
        assert_eq!(app.database.dump("true").await, "");
    }
}

#[tokio::test]
async fn a_draft_of_facts_alone_keeps_its_bytes_and_the_next_draft_is_whole() {
    let Upgraded { owner, then, app: _app } = Upgraded::from(SCHEMA_14).await;
    let job = |name: &str| Job::known_as(&owner, &then["briefings"][name]);
    let draft = |read: usize| &then["reads"][read]["result"]["briefing"]["draft"];

    job("drafted").write("confirm_briefing", json!({ "digest": draft(1)["digest"] })).await;
    for (job, draft) in [(job("drafted"), draft(1)), (job("confirmed"), draft(2))] {
        assert_eq!(job.download().await.text, draft["text"]);
        assert_eq!(
            owner.get(&job.path("/print")).await.text_of(".blocks .words"),
            "Entrance: West door Budget: £90 (don't share)"
        );
    }

    let checked = job("checked");
    checked.write("confirm_briefing", checked.draft().await).await;
    let whole = checked.download().await.text;
    assert_says(&whole, "Mind the step");
    assert!(!whole.contains("£90"));
}

#[tokio::test]
async fn a_retry_an_approval_and_a_waiting_upload_carry_on_after_the_upgrade() {
    let Upgraded { owner, then, app: _app } = Upgraded::from(SCHEMA_14).await;
    let retry = &then["retry"];
    let replayed = owner.ok(retry["operation"].as_str().unwrap(), retry["input"].clone()).await;
    assert_eq!(replayed["project"]["id"], then["reads"][0]["input"]["project_id"]);

    owner.ok("issue_pursuit_permit", fresh(then["proposal"].clone())).await;
    assert_eq!(Team::of(&owner).ledger().await["intact"], true);

    let answer = [("date_order", "day_first")];
    let preview = owner.fill("/pursuits/import", "#answer_import", &answer).await;
    let done = owner.submit("/pursuits/import", &preview, "#confirm_import", &[]).await;
    assert_says(&done.text_of("#notice"), "Imported “more.csv”: 1 new");
}

#[tokio::test]
async fn a_webhook_keeps_its_state_and_the_message_that_it_still_owes() {
    let failing = "
        INSERT INTO webhooks SELECT workspace_id, 'ntfy.example', 'text', NULL, 'it was down' FROM briefings LIMIT 1;
        INSERT INTO webhook_outbox
        SELECT workspace_id, id, id || ' ' || (work ->> 'draft'), '', '', now() + '1 day', false
        FROM briefings WHERE status = 'active' AND work ->> 'draft' IS NOT NULL";
    let Upgraded { owner, app, .. } = Upgraded::after(SCHEMA_14, failing).await;
    assert_says(
        &owner.get("/inbox").await.text_of("#webhook"),
        "ntfy.example. The last try failed: it was down.",
    );

    let hook = Hook::of(&owner, "text").await;
    app.catch_up().await;
    assert_eq!(hook.sentences(), ["A briefing's draft is ready for you to review"]);
}

#[tokio::test]
async fn what_stood_before_there_were_notices_gets_them_without_a_write() {
    let expiring = r#"UPDATE pursuit_desks
        SET profile = '{"facts": [{"name": "ISO 27001", "value": "Held", "source": "BSI", "expires_on": "2027-01-10"}]}'"#;
    let Upgraded { app, owner, .. } = Upgraded::after(SCHEMA_14, expiring).await;
    app.catch_up().await;
    assert_says(
        &owner.get("/pursuits/evidence").await.text_of(".bad-news"),
        "The last day of “Held” is 10 Jan 2027",
    );
}

#[tokio::test]
async fn families_paired_on_one_host_speak_version_3_at_once_and_another_host_is_asked() {
    let paired = "INSERT INTO households SELECT workspace_id, 'us', 'Us', '', '{}', '{}', '{}', NULL, false FROM workspaces LIMIT 1;
        INSERT INTO household_peers (workspace_id, id, wire_id, name, public_key, url, versions, removed)
        SELECT workspace_id, gen_random_uuid(), who, who, '', url, '{1,2}', false
        FROM households, (VALUES ('near', NULL), ('far', 'nowhere')) AS peers (who, url)";
    let Upgraded { app, .. } = Upgraded::after(SCHEMA_14, paired).await;
    let versions =
        "SELECT DISTINCT (url IS NULL) || ' ' || versions::text FROM household_peers ORDER BY 1";
    assert_eq!(app.database.texts(versions).await, ["false {1,2}", "true {1,2,3}"]);
    let checks = "SELECT kind FROM jobs WHERE kind = 'household_versions'";
    assert_eq!(app.database.texts(checks).await.len(), 1);
}
