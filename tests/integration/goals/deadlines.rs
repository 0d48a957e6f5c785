//! The watchdog: on one replica, on two, and across a kill.

use chrono::{TimeDelta, Utc};
use futures_util::future::join_all;
use rustix::process::Signal;
use serde_json::json;

use super::{Model, RECOVERY_SECONDS};
use crate::support::{App, Client, Process, TestDatabase, assert_says, each, wait_until};

const RAISED: &str = "SELECT subject_id::text FROM history WHERE action = 'goal_deadline'";

#[tokio::test]
async fn a_vanished_model_is_woken_for_the_same_phase_and_its_late_return_is_refused() {
    let app = App::start().await;
    let (mut vanished, owner) = Model::at_work(&app).await;
    app.pass(RECOVERY_SECONDS - 100).await;
    vanished.write("checkpoint", json!({ "summary": "One is up" })).await;
    app.pass(RECOVERY_SECONDS - 100).await;
    assert_eq!(vanished.state().await.get("wake"), None);

    app.pass(100).await;
    assert_eq!(vanished.state().await["wake"]["reason"], "recovery");
    let successor = vanished.successor().await;
    assert_eq!(
        (&successor.goal["phases"], &successor.goal["turn"]),
        (&vanished.goal["phases"], &json!(2))
    );

    let refusal = vanished.refusal("complete", json!({ "evidence": "Trust me" })).await;
    assert_eq!(refusal["code"], "stale_turn");
    assert_says(refusal["message"].as_str().unwrap(), "Stand down");
    let entry = owner.ok("list_history", json!({})).await["history"][1].take();
    assert_eq!(
        (&entry["actor"], &entry["interface"]),
        (&json!({ "role": "timer", "name": "Watchdog" }), &json!("job"))
    );
}

#[tokio::test]
async fn however_far_the_clock_moves_no_phase_completes_and_the_nudging_ends() {
    let app = App::start().await;
    let ((unheard, _), (looping, _)) = (Model::at_work(&app).await, Model::at_work(&app).await);
    for seconds in [RECOVERY_SECONDS, 86_400, 365 * 86_400, 100 * 365 * 86_400] {
        app.pass(seconds).await;
        if looping.state().await.get("wake").is_some() {
            looping.successor().await;
        }
    }
    for (model, attention, turn) in [(&unheard, "wake_unconsumed", 1), (&looping, "no_progress", 3)]
    {
        let goal = model.state().await;
        assert_eq!(
            [&goal["status"], &goal["attention"], &goal["turn"]],
            [&json!("needs_attention"), &json!(attention), &json!(turn)]
        );
        assert_eq!(each(&goal["phases"], "status"), ["open"]);
    }
    assert_eq!(app.database.texts("SELECT kind FROM jobs").await, [""; 0]);
    assert_eq!(unheard.successor().await.goal["status"], "active");
}

#[tokio::test]
async fn with_two_replicas_each_deadline_raises_exactly_one_wake() {
    let app = App::start().await;
    let replica = app.replica().await;
    let mut models = Vec::new();
    // More in one workspace than one claim takes.
    for goals in [45, 1, 1, 1, 1, 1] {
        let owner = app.owner().await;
        models.extend(join_all((0..goals).map(|_| Model::start(&owner))).await);
    }
    for round in 1..=2 {
        tokio::join!(app.pass(RECOVERY_SECONDS), replica.pass(RECOVERY_SECONDS));
        let raised = app.database.texts(RAISED).await;
        for model in &models {
            assert_eq!(raised.iter().filter(|id| model.goal["id"] == **id).count(), round);
            assert_eq!(model.successor().await.goal["turn"], round + 1);
        }
    }
}

#[tokio::test]
async fn a_deadline_outlives_a_kill_even_in_the_middle_of_its_job() {
    let (database, folder) = (TestDatabase::create().await, tempfile::tempdir().unwrap());
    let start = |seconds_on| {
        let clock = (Utc::now() + TimeDelta::seconds(seconds_on)).to_rfc3339();
        let mut command = Process::command(folder.path());
        Process::start(
            command.env("DATABASE_URL", database.url.as_str()).env("CARRYOVER_CLOCK_START", clock),
        )
    };
    let mut first = start(0);
    let mut model = Model::start(&Client::new(&first.url).arrived().await).await;
    first.end_with(Signal::KILL);

    // The next server finds it due, claims it, and is killed as it waits to write.
    let mut blocker = database.connect().await;
    sqlx::raw_sql("BEGIN; LOCK history").execute(&mut blocker).await.unwrap();
    let mut second = start(RECOVERY_SECONDS + 10);
    database.until_waiting(1).await;
    second.end_with(Signal::KILL);
    drop(blocker);
    assert_eq!(database.texts("SELECT (attempts > 0)::text FROM jobs").await, ["true"]);
    assert_eq!(database.texts(RAISED).await.len(), 0);

    let replicas = [start(RECOVERY_SECONDS + 60), start(RECOVERY_SECONDS + 60)];
    wait_until!(!database.texts("SELECT kind FROM jobs WHERE attempts = 0").await.is_empty());
    for replica in &replicas {
        model.client = model.client.at(&replica.url);
        assert_eq!(model.state().await["wake"]["reason"], "recovery");
    }
    drop(replicas);
    assert_eq!(database.texts(RAISED).await.len(), 1);
}

#[tokio::test]
async fn a_checkpoint_that_slips_in_after_the_claim_is_not_woken() {
    let app = App::start().await;
    let (mut model, _) = Model::at_work(&app).await;
    app.pass(RECOVERY_SECONDS - 100).await;
    let blocker = app.database.locking("goals", "true").await;

    let due = async {
        app.database.until_waiting(1).await;
        let release = async {
            // Once the claimed job queues behind the checkpoint, it cannot overtake it.
            app.database.until_waiting(2).await;
            drop(blocker);
        };
        tokio::join!(app.pass(100), release);
    };
    tokio::join!(model.write("checkpoint", json!({ "summary": "Just in time" })), due);

    assert_eq!(
        (model.state().await.get("wake"), app.database.texts(RAISED).await.len()),
        (None, 0)
    );
}
