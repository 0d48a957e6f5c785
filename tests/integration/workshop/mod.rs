//! Workshop's operations, each through MCP and through the JSON API.

mod photos;
mod reassembly;
mod speech;

pub use photos::photograph;
use serde_json::json;

use crate::support::{App, Client, Via, assert_says, each, new_id};

pub async fn through_both(scenario: impl AsyncFn(Client)) {
    let app = App::start().await;
    for via in [Via::Api, Via::Mcp] {
        scenario(app.owner().await.via(via)).await;
    }
}

#[tokio::test]
async fn the_briefing_gives_back_the_persons_exact_words() {
    through_both(async |client| {
        let mut project = client.project(&["Remove the wheel", "Clean the hub"]).await;
        project.write("complete_step", json!({})).await;
        project.write("add_note", json!({ "text": "cone nuts 15 mm" })).await;
        project.write("stash_part", json!({ "name": "brass screws", "location": "blue tray", "quantity": 6 })).await;
        let (reason, next) = ("電話が鳴った ☎️", "label the *left* tray,\nthen <b>rest</b>");
        project.write("pause_project", json!({ "reason": reason, "next_action": next })).await;

        let briefing = client.ok("get_resume_briefing", json!({})).await;
        assert_eq!(briefing["project"], project.short);
        assert_eq!((&briefing["checkpoint"]["reason"], &briefing["checkpoint"]["next_action"]), (&json!(reason), &json!(next)));
        assert_eq!(each(&briefing["parts"], "location"), ["blue tray"]);
        assert_eq!(each(&briefing["notes"], "text"), ["cone nuts 15 mm"]);
        assert_eq!(
            briefing["summary"],
            "“Bike” is paused at step 2 of 2, “Clean the hub”; you stopped because “電話が鳴った ☎️”; your next \
             action was “label the *left* tray, then <b>rest</b>”; you put 6 brass screws in “blue tray”."
        );
    })
    .await;
}

#[tokio::test]
async fn the_briefing_takes_the_unfinished_project_last_touched_and_says_when_its_note_is_behind() {
    through_both(async |client| {
        assert_eq!(client.refusal("get_resume_briefing", json!({})).await["code"], "not_found");
        let mut older = client.project(&["a", "b"]).await;
        client.project(&["other"]).await;
        older.write("pause_project", json!({ "next_action": "do a" })).await;
        older.write("resume_project", json!({})).await;
        older.write("complete_step", json!({})).await;
        client.project(&["finished"]).await.write("complete_step", json!({})).await;
        client
            .project(&["put away"])
            .await
            .write("edit_project", json!({ "archived": true }))
            .await;

        let briefing = client.ok("get_resume_briefing", json!({})).await;
        assert_eq!(briefing["project"]["id"], older.short["id"]);
        assert_eq!(briefing["checkpoint"]["steps_done_since"], 1);
        assert_says(
            briefing["summary"].as_str().unwrap(),
            "completed 1 step since writing that note",
        );

        let listed = client.ok("list_projects", json!({})).await;
        assert_eq!(each(&listed["projects"], "status"), ["done", "active", "active"]);
        assert_eq!(listed["projects"][1], older.short);
        let all = client.ok("list_projects", json!({ "include_archived": true })).await;
        assert_eq!(all["projects"][0]["archived"], true);
    })
    .await;
}

#[tokio::test]
async fn steps_are_completed_in_order_and_can_be_undone() {
    through_both(async |client| {
        let mut project = client.project(&["a", "b"]).await;
        let second = project.read().await["steps"][1]["id"].take();
        assert_eq!(project.refused("undo_completion", json!({})).await, "nothing_to_undo");
        assert_eq!(
            project.refused("complete_step", json!({ "step_id": second })).await,
            "not_current_step"
        );
        assert_eq!(project.refused("pause_project", json!({})).await, "invalid_input");
        project.write("pause_project", json!({ "reason": "tea" })).await;
        assert_eq!(project.refused("complete_step", json!({})).await, "project_paused");
        project.stash("nut", "tin").await;
        project.write("resume_project", json!({})).await;
        project.write("complete_step", json!({})).await;
        project.write("complete_step", json!({ "step_id": second })).await;
        assert_eq!(
            (&project.short["status"], project.short.get("current_step")),
            (&json!("done"), None)
        );
        assert_eq!(project.refused("complete_step", json!({})).await, "project_done");

        project.write("undo_completion", json!({})).await;
        assert_eq!(project.short["current_step"], json!({ "id": second, "text": "b" }));
        assert_eq!(
            (&project.short["status"], &project.short["revision"]),
            (&json!("active"), &json!(7))
        );
        assert_eq!(project.read().await["checkpoint"]["reason"], "tea");
    })
    .await;
}

#[tokio::test]
async fn a_part_is_one_part_whatever_its_case_or_spacing() {
    through_both(async |client| {
        let mut project = client.project(&["a"]).await;
        project.stash("Brass screws", "blue tray").await;
        project
            .write(
                "stash_part",
                json!({ "name": "brass screws", "location": "tin", "keep_other_places": true }),
            )
            .await;
        assert_eq!(each(&project.read().await["parts"], "location"), ["blue tray", "tin"]);

        let moved = project.stash(" BRASS   screws", "jar").await;
        assert_says(moved["summary"].as_str().unwrap(), "instead of “blue tray” and “tin”");
        assert_eq!(each(&project.read().await["parts"], "location"), ["jar"]);

        project
            .write(
                "stash_part",
                json!({ "name": "brass screws", "location": "jar", "quantity": 0 }),
            )
            .await;
        assert_eq!(project.read().await["parts"], json!([]));
    })
    .await;
}

#[tokio::test]
async fn parts_are_found_across_projects_by_any_piece_of_their_name() {
    through_both(async |client| {
        let (mut first, mut second) = (client.project(&["a"]).await, client.project(&["a"]).await);
        first.stash("Brass screws", "tray").await;
        first.stash("100% cotton rag", "hook").await;
        second.stash("Grub screw", "tin").await;
        let find = async |query: &str| {
            client.ok("find_parts", json!({ "query": query })).await["parts"].take()
        };

        assert_eq!(each(&find("screw").await, "location"), ["tin", "tray"]);
        assert_eq!(each(&find("SCREWS").await, "location"), ["tin", "tray"]);
        assert_eq!(find("screws brass").await[0]["project_id"], first.short["id"]);
        assert_eq!(each(&find("%").await, "name"), ["100% cotton rag"]);
        assert_eq!(find("_").await, json!([]));
        second.stash("battery", "drawer").await;
        assert_eq!(each(&find("batteries").await, "location"), ["drawer"]);
    })
    .await;
}

#[tokio::test]
async fn the_plan_can_be_edited_but_not_what_is_done() {
    through_both(async |client| {
        let mut project = client.project(&["a", "b", "c"]).await;
        let steps = project.read().await["steps"].take();
        project.write("complete_step", json!({})).await;
        project.write("add_note", json!({ "text": "on b" })).await;
        assert_eq!(
            project.refused("edit_project", json!({ "remove_steps": [steps[0]["id"]] })).await,
            "step_done"
        );

        let edit = json!({
            "title": "Trike", "step_id": steps[2]["id"], "step_text": "C",
            "remove_steps": [steps[1]["id"]], "add_steps": "1. d\n2. e", "add_at": 2,
        });
        project.write("edit_project", edit).await;
        let edited = project.read().await;
        assert_eq!(
            (&edited["title"], each(&edited["steps"], "text")),
            (&json!("Trike"), vec!["a", "d", "e", "C"])
        );
        assert_eq!(each(&edited["notes"], "text"), ["on b"], "a note outlives its step");

        project.write("edit_project", json!({ "archived": true })).await;
        assert_eq!(project.refused("complete_step", json!({})).await, "project_archived");
        project.write("edit_project", json!({ "archived": false })).await;
        project.write("complete_step", json!({})).await;
    })
    .await;
}

#[tokio::test]
async fn the_history_says_who_did_what_through_which_interface() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut project = owner.project(&["a"]).await;
    project.client = owner.assistant().await;
    project.stash("nut", "tin").await;
    owner.fill(&project.path(), "#complete", &[]).await;

    let history = project.read().await["history"].take();
    assert_eq!(each(&history, "action"), ["complete_step", "stash_part", "create_project"]);
    assert_eq!(each(&history, "interface"), ["web", "mcp", "api"]);
    assert_eq!(history[0]["actor"]["role"], "owner");
    assert_eq!(history[1]["actor"], json!({ "role": "assistant", "name": "Helper" }));
    assert_eq!(history[1]["description"], "Stashed nut in “tin”.");
}

#[tokio::test]
async fn deleting_a_project_takes_its_parts_notes_and_history_along() {
    let app = App::start().await;
    let owner = app.owner().await;
    let (mut doomed, mut kept) = (owner.project(&["a"]).await, owner.project(&["b"]).await);
    kept.stash("bolt", "jar").await;
    doomed.stash("marker", "tin").await;
    doomed.write("add_note", json!({ "text": "marker" })).await;
    owner.ok("delete_project", doomed.input(json!({}))).await;

    assert_eq!(doomed.refused("complete_step", json!({})).await, "not_found");
    assert!(!app.database.dump("$table <> 'receipts'").await.contains("marker"));
    assert_eq!(each(&kept.read().await["parts"], "name"), ["bolt"]);
}

#[tokio::test]
async fn the_sample_is_labelled_loads_once_and_leaves_alone() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut real = owner.project(&["a"]).await;
    real.stash("brass screws", "my own tin").await;
    let domain = json!({ "domain": "workshop" });
    let loaded = owner.via(Via::Mcp).ok("load_sample", domain.clone()).await;
    assert_eq!(owner.ok("load_sample", domain.clone()).await["path"], loaded["path"]);

    let briefing = owner.ok("get_resume_briefing", json!({})).await;
    assert_eq!(
        (&briefing["project"]["sample"], &briefing["project"]["status"]),
        (&json!(true), &json!("paused"))
    );
    assert_says(briefing["summary"].as_str().unwrap(), "(sample)");
    let found = owner.ok("find_parts", json!({ "query": "screws" })).await;
    assert_eq!(
        (&found["parts"][0]["sample"], &found["parts"][1]["sample"]),
        (&json!(true), &json!(false))
    );

    assert_eq!(owner.ok("remove_sample", domain.clone()).await["removed"], true);
    assert_eq!(owner.ok("remove_sample", domain).await["removed"], false);
    assert_eq!(owner.ok("list_projects", json!({})).await["projects"], json!([real.short]));
}

#[tokio::test]
async fn concurrent_creations_stop_exactly_at_the_limit() {
    let app = App::start().await;
    let owner = app.owner().await;
    for _ in 0..195 {
        owner.project(&["a"]).await;
    }
    let create = |_| {
        owner
            .call("create_project", json!({ "title": "t", "steps": ["a"], "request_id": new_id() }))
    };
    let outcomes = futures_util::future::join_all((0..15).map(create)).await;
    let refusals: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert_eq!(each(&refusals.into(), "code"), ["limit_reached"; 10]);
}
