//! What an operator does to spread a database over a Citus cluster.

use std::process::Command;

use sqlx::{Connection, PgConnection};
use url::Url;

use super::repository;

/// Two on each worker. The usual 32 would make each copy of the template slow.
const SHARDS: u8 = 4;

/// The same user and database on each of the coordinator's workers.
pub async fn workers(coordinator: &Url) -> Vec<Url> {
    let mut connection = PgConnection::connect(coordinator.as_str()).await.unwrap();
    let workers: Vec<(String, i64)> =
        sqlx::query_as("SELECT * FROM citus_get_active_worker_nodes()")
            .fetch_all(&mut connection)
            .await
            .expect("TEST_DATABASE_URL must name a database on a Citus coordinator");
    assert!(workers.len() >= 2, "the Citus cluster needs at least two workers");
    let at = |(host, port): (String, i64)| {
        let mut url = coordinator.clone();
        url.set_host(Some(&host)).unwrap();
        url.set_port(Some(port.try_into().unwrap())).unwrap();
        url
    };
    workers.into_iter().map(at).collect()
}

/// Citus keeps its list of nodes for each database.
pub async fn join(coordinator: &Url, workers: &[Url]) {
    for node in workers.iter().chain([coordinator]) {
        let mut connection = PgConnection::connect(node.as_str()).await.unwrap();
        sqlx::raw_sql("CREATE EXTENSION citus").execute(&mut connection).await.unwrap();
    }
    let mut connection = PgConnection::connect(coordinator.as_str()).await.unwrap();
    let first = ("SELECT citus_set_coordinator_host($1, $2)", coordinator);
    let others = workers.iter().map(|worker| ("SELECT citus_add_node($1, $2)", worker));
    for (statement, node) in [first].into_iter().chain(others) {
        let port = i32::from(node.port().unwrap_or(5432));
        let add = sqlx::query(statement).bind(node.host_str()).bind(port);
        add.execute(&mut connection).await.unwrap();
    }
}

pub fn distribute(coordinator: &Url) {
    let output = Command::new("psql")
        .env("PGOPTIONS", format!("-c citus.shard_count={SHARDS}"))
        .args([coordinator.as_str(), "--no-psqlrc", "--file"])
        .arg(repository().join("deploy/citus.sql"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
