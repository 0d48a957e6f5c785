//! No retry or race loses or repeats anything.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{App, Client, Via, each, merged, new_id};

/// Sends the inputs at once, spread over two replicas and both interfaces.
async fn race(
    app: &App,
    owner: &Client,
    operation: &str,
    inputs: Vec<Value>,
) -> Vec<Result<Value, Value>> {
    let replica = app.replica().await;
    let callers = [
        owner.clone(),
        owner.via(Via::Mcp),
        owner.at(&replica.url),
        owner.at(&replica.url).via(Via::Mcp),
    ];
    join_all(
        inputs
            .into_iter()
            .zip(callers.iter().cycle())
            .map(|(input, caller)| caller.call(operation, input)),
    )
    .await
}

fn assert_one_took_effect(outcomes: Vec<Result<Value, Value>>) {
    let (mut first, replays): (Vec<_>, Vec<_>) =
        outcomes.into_iter().map(Result::unwrap).partition(|result| result["replayed"] == false);
    assert_eq!((first.len(), replays.len()), (1, 49));
    first[0].as_object_mut().unwrap().remove("replayed");
    for replay in replays {
        assert_eq!(
            (&replay["original_result"], &replay["project"]),
            (&first[0], &first[0]["project"])
        );
    }
}

#[tokio::test]
async fn of_fifty_concurrent_retries_one_takes_effect_and_all_get_its_outcome() {
    let app = App::start().await;
    let owner = app.owner().await;
    let project = owner.project(&["a", "b", "c"]).await;

    assert_one_took_effect(
        race(&app, &owner, "complete_step", vec![project.input(json!({})); 50]).await,
    );

    let after = project.read().await;
    assert_eq!((&after["steps_done"], &after["revision"]), (&json!(1), &json!(2)));
    assert_eq!(each(&after["history"], "action"), ["complete_step", "create_project"]);
}

#[tokio::test]
async fn fifty_concurrent_retries_of_a_creation_make_one_project() {
    let app = App::start().await;
    let owner = app.owner().await;
    let input = json!({ "title": "Bike", "steps": ["a"], "request_id": new_id() });

    assert_one_took_effect(race(&app, &owner, "create_project", vec![input; 50]).await);

    assert_eq!(each(&owner.ok("list_projects", json!({})).await["projects"], "title"), ["Bike"]);
}

#[tokio::test]
async fn of_fifty_different_writes_at_one_revision_one_wins() {
    let app = App::start().await;
    let owner = app.owner().await;
    let project = owner.project(&["a"]).await;
    let inputs =
        (0..50).map(|n| project.input(json!({ "name": format!("part {n}"), "location": "tin" })));

    let outcomes = race(&app, &owner, "stash_part", inputs.collect()).await;

    let winner = outcomes.iter().position(Result::is_ok).unwrap();
    let refusals: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert_eq!(refusals.len(), 49);
    assert!(
        refusals
            .iter()
            .all(|each| each["code"] == "stale_revision" && each["current_revision"] == 2)
    );
    assert_eq!(each(&project.read().await["parts"], "name"), [format!("part {winner}")]);
}

#[tokio::test]
async fn a_retry_that_queued_behind_the_first_is_replayed_not_refused() {
    let app = App::start().await;
    let owner = app.owner().await;
    let input = owner.project(&["a", "b"]).await.input(json!({}));
    let mut blocker = app.database.locking("workshop_projects", "true").await;

    let release = async {
        app.database.until_waiting(2).await;
        sqlx::raw_sql("COMMIT").execute(&mut blocker).await.unwrap();
    };
    let (one, other, ()) = tokio::join!(
        owner.ok("complete_step", input.clone()),
        owner.ok("complete_step", input.clone()),
        release
    );

    assert_ne!(one["replayed"], other["replayed"]);
    assert_eq!(one["project"], other["project"]);
}

#[tokio::test]
async fn a_replay_shows_the_record_as_it_is_now_even_to_another_assistant() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut project = owner.project(&["a", "b"]).await;
    let input = project.input(json!({ "name": "nut", "location": "tin", "quantity": 2 }));
    project.write("stash_part", input.clone()).await;
    project.write("complete_step", json!({})).await;

    let respelled = json!({
        "quantity": "2", "location": "tin", "name": "nut",
        "requestId": input["request_id"], "revision": "1", "projectId": input["project_id"],
    });
    let replay = owner.assistant().await.ok("stash_part", respelled).await;

    assert_eq!((&replay["replayed"], &replay["project"]), (&json!(true), &project.short));
    assert_eq!(replay["original_result"]["project"]["revision"], 2);
    assert_eq!(replay["original_result"]["summary"], "Stashed 2 nut in “tin”, for “Bike”.");
}

#[tokio::test]
async fn a_request_id_belongs_to_one_payload_in_one_workspace_and_a_refusal_does_not_spend_it() {
    let app = App::start().await;
    let mut project = app.owner().await.project(&["a", "b"]).await;
    let id = json!({ "request_id": "my-request-1" });
    assert_eq!(project.refused("undo_completion", id.clone()).await, "nothing_to_undo");

    let first = project.input(id.clone());
    project.write("complete_step", first.clone()).await;
    assert_eq!(project.refused("complete_step", id.clone()).await, "request_id_reused");
    assert_eq!(project.refused("resume_project", first.clone()).await, "request_id_reused");
    assert_eq!(
        project.refused("complete_step", merged(first, json!({ "request_id": new_id() }))).await,
        "stale_revision"
    );

    let mut elsewhere = app.owner().await.project(&["a"]).await;
    assert_eq!(elsewhere.write("complete_step", id).await["replayed"], false);
}
