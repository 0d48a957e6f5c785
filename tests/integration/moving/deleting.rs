use carryover::workspace::Options;
use carryover_kernel::sweep::sweep;
use chrono::TimeDelta;
use serde_json::json;

use super::Busy;
use crate::access::{invite, recovery};
use crate::furnished::{Furnished, rows_of};
use crate::oauth::Assistant;
use crate::support::{App, assert_says, new_id};

#[tokio::test]
async fn deleting_a_workspace_leaves_none_of_its_rows_and_no_way_in() {
    let app = App::start().await;
    let Busy { owner, parks, .. } = Busy::new(&app).await;
    owner.ok("set_recovery", recovery()).await;
    let (token, code, rows) = (owner.assistant().await, invite(&owner).await, rows_of(&owner));
    let assistant = Assistant::register(&app.url, json!({})).await;
    let tokens = assistant.redeem(&assistant.code(&owner, &[]).await, &[]).await.json();
    let (old_cookie, their_events) =
        (app.stranger(), format!("{} AND $table = 'household_events'", rows_of(&parks.0)));
    let theirs = app.database.dump(&their_events).await;
    old_cookie.cookies.lock().unwrap().clone_from(&owner.cookies.lock().unwrap());

    assert_eq!(
        owner.refusal("delete_workspace", json!({ "confirm": "yes" })).await["field"],
        "confirm"
    );
    owner.ok("delete_workspace", json!({ "confirm": "büro 🔩", "request_id": new_id() })).await;
    assert_eq!(app.database.dump(&rows).await, "");
    assert_eq!(app.database.texts("SELECT label::text FROM directory.pointers").await, [""; 0]);
    assert_eq!(app.database.dump(&their_events).await, theirs);
    assert_eq!(parks.status().await["status"], "cancelled");

    for caller in [&old_cookie, &token, &assistant.bearing(&tokens)] {
        assert_eq!(caller.refused("list_projects", json!({})).await, "unauthenticated");
    }
    assert_eq!(assistant.refresh(&tokens).await.status, 400);
    assert_eq!(app.stranger().refused("recover", recovery()).await, "recovery_failed");
    assert_eq!(app.stranger().refused("join_device", code).await, "not_found");
    assert_eq!(owner.get("/").await.status, 200, "its own browser can start afresh");
}

#[tokio::test]
async fn the_samples_other_households_go_with_the_workspace() {
    let app = App::start().await;
    let owner = Furnished::at_rest(&app).await.owner;
    let page =
        owner.fill("/settings/data", "#delete-workspace", &[("confirm", "My workspace")]).await;
    assert_says(&page.text_of("#notice"), "That workspace is deleted");
    assert_eq!(app.database.dump("true").await, "");
}

#[tokio::test]
async fn a_retention_deletes_what_nobody_has_opened_and_spares_a_live_workspaces_sample() {
    let retention = Some(TimeDelta::days(90));
    let app = App::with(Options { retention, ..Options::default() }).await;
    let (idle, used) = (app.owner().await, app.owner().await);
    for owner in [&idle, &used] {
        owner.ok("load_sample", json!({ "domain": "household" })).await;
    }
    idle.ok("set_recovery", recovery()).await;
    for (days, left) in [(89, 8), (2, 4)] {
        app.kernel.clock.advance(TimeDelta::days(days));
        sweep(&app.kernel, retention).await.unwrap();
        assert_eq!(app.database.texts("SELECT name FROM workspaces").await.len(), left);
        assert_says(&used.get("/settings/data").await.text_of("#deleting"), "for 90 days");
    }
    assert_eq!(app.database.directory().await, "");
}
