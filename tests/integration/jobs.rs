//! The kernel's durable jobs, and the clock that they go by.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use carryover_kernel::jobs::{Job, Lane, QUEUES_WITH_JOBS_DUE, Worker};
use carryover_kernel::{Call, Id, Sql};
use chrono::{TimeDelta, Utc};
use sqlx::{AssertSqlSafe, Row};

use crate::goals::{Model, RECOVERY_SECONDS};
use crate::support::{App, CATALOGUE, Proxy, TestDatabase, is_citus, wait_until};

#[tokio::test]
async fn a_job_that_fails_is_rolled_back_and_tried_again_ever_more_slowly() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    static FAULTY: Job = Job {
        kind: "faulty",
        actor: "Test",
        patience: TimeDelta::seconds(1),
        lane: Lane::Timer,
        at_once: 1,
    };
    let handler = FAULTY.run_by(async |context| {
        let (runs, mut work) = (RUNS.fetch_add(1, Ordering::SeqCst) + 1, context.open().await?);
        let rename = Sql::new("UPDATE workspaces SET name = name || $2 WHERE workspace_id = $1");
        work.tx.execute(rename.bind(format!(" {runs}"))).await?;
        assert!(runs > 8, "a planted fault");
        FAULTY.end(&mut work.tx, context.subject::<()>());
        work.commit().await
    });
    let app = App::start().await;
    let Call { mut tx, now, .. } = app.call_by(&app.owner().await).await;
    FAULTY.schedule(&mut tx, Id::<()>::generate(), Some(now), now);
    tx.commit().await.unwrap();
    let runs_after = async |seconds| {
        app.kernel.clock.advance(TimeDelta::seconds(seconds));
        Worker::new(&app.kernel, vec![handler.clone()]).run_due().await.unwrap();
        RUNS.load(Ordering::SeqCst)
    };

    // A release that does not know the kind leaves it alone.
    Worker::new(&app.kernel, CATALOGUE.jobs.clone()).run_due().await.unwrap();
    assert_eq!(app.database.texts("SELECT attempts::text FROM jobs").await, ["0"]);
    wait_until!(runs_after(1_000).await >= 8);
    assert_eq!([runs_after(64).await, runs_after(64).await, runs_after(1_000).await], [8, 9, 9]);
    assert_eq!(app.database.texts("SELECT name FROM workspaces").await, ["My workspace 9"]);
}

#[tokio::test]
async fn one_locked_record_holds_up_no_other_job() {
    let app = App::start().await;
    let owner = app.owner().await;
    let (stuck, free) = (Model::start(&owner).await, Model::start(&owner).await);
    let id = stuck.goal["id"].as_str().unwrap();
    let blocker = app.database.locking("goals", &format!("id = '{id}'")).await;

    // Only the server's own worker runs here.
    app.kernel.clock.advance(TimeDelta::seconds(RECOVERY_SECONDS));
    wait_until!(free.state().await.get("wake").is_some());
    assert_eq!(stuck.state().await.get("wake"), None);
    drop(blocker);
    app.pass(10).await;
    assert_eq!(stuck.state().await["wake"]["reason"], "recovery");
}

/// How many rows the plan looked at, wherever it then threw them away.
fn rows_read(plan: &str) -> u64 {
    let counts = ["actual rows=", "Rows Removed by Filter: "]
        .into_iter()
        .flat_map(|label| plan.split(label).skip(1));
    let number = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    counts.filter_map(number).max().unwrap()
}

#[tokio::test]
async fn the_workers_cost_follows_the_jobs_that_are_due() {
    let database = Arc::new(TestDatabase::create().await);
    let proxy = Proxy::before(&database.url).await;
    let app = App::on(&database, &proxy.url, None).await;
    let mut connection = database.connect().await;
    let crowd = "WITH crowd AS (
                     INSERT INTO workspaces (workspace_id, name, owned, written, created_at, last_seen_at)
                     SELECT gen_random_uuid(), 'idle', true, true, now(), now() FROM generate_series(1, 2000)
                     RETURNING workspace_id)
                 INSERT INTO jobs SELECT workspace_id, 'goal_deadline', gen_random_uuid(), now() + interval '1 day', 0
                 FROM crowd, generate_series(1, 10);
                 ANALYZE";
    sqlx::raw_sql(crowd).execute(&mut connection).await.unwrap();
    Model::start(&app.owner().await).await;

    let mut transactions = Vec::new();
    for seconds in [0, RECOVERY_SECONDS] {
        proxy.take_statements();
        app.pass(seconds).await;
        transactions.push(proxy.take_statements().iter().filter(|each| *each == "BEGIN").count());
    }
    // A claim and a run, and one more claim if the server's own worker raced for it.
    assert!(matches!(transactions[..], [0, 2 | 3]), "{transactions:?}");

    // A prepared statement comes to be planned without its values, so both plans must be good.
    let prepare = format!(
        "SET ROLE carryover_worker; PREPARE due (timestamptz, text[], text[]) AS {QUEUES_WITH_JOBS_DUE}"
    );
    sqlx::raw_sql(AssertSqlSafe(prepare)).execute(&mut connection).await.unwrap();
    // Citus always plans with them.
    let generic = (!is_citus()).then_some("force_generic_plan");
    for mode in ["force_custom_plan"].into_iter().chain(generic) {
        let explain = format!(
            "SET plan_cache_mode = {mode}; EXPLAIN (ANALYZE, TIMING OFF) EXECUTE due (now() + interval '1 hour', ARRAY['goal_deadline'], '{{}}')"
        );
        let lines = sqlx::raw_sql(AssertSqlSafe(explain)).fetch_all(&mut connection).await.unwrap();
        let plan = lines.iter().map(|line| line.get(0)).collect::<Vec<&str>>().join("\n");
        assert!(rows_read(&plan) <= 1, "{plan}");
    }
}

#[tokio::test]
async fn a_replica_whose_clock_is_wrong_takes_the_databases_time() {
    let app = App::start().await;
    let clock = carryover_kernel::Clock::default();
    clock.correct(Utc::now() + TimeDelta::hours(1), TimeDelta::zero());
    assert!(clock.now() - Utc::now() > TimeDelta::minutes(59));

    clock.follow(&app.kernel.database).await.unwrap();
    assert!((clock.now() - Utc::now()).abs() < TimeDelta::minutes(1));
}
