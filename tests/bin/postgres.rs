//! Provides a Postgres for tests: in a container when a Docker engine answers, and otherwise a
//! private cluster. It prints the URL, and tears the database down when its input closes, which
//! happens however the tests end.

use std::time::Duration;

use anyhow::Result;
use carryover::private_postgres::PrivatePostgres;
use testcontainers::core::WaitFor;
use testcontainers::core::client::docker_client_instance;
use testcontainers::runners::AsyncRunner;
use testcontainers::{GenericImage, ImageExt};
use tokio::signal::unix::{SignalKind, signal};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    // Ctrl-C ends the tests, and their end is the cue to clean up.
    let _ignored = signal(SignalKind::interrupt())?;
    if docker_answers().await {
        // The image's set-up starts a first server that has no port, so only this line will do.
        let container = GenericImage::new("postgres", "17-bookworm")
            .with_exposed_port(5432.into())
            .with_wait_for(WaitFor::message_on_stderr("listening on IPv4 address"))
            .with_env_var("POSTGRES_PASSWORD", "test")
            .start()
            .await?;
        let (host, port) = (container.get_host().await?, container.get_host_port_ipv4(5432).await?);
        lend("testcontainers", &format!("postgres://postgres:test@{host}:{port}/postgres")).await?;
        Ok(container.rm().await?)
    } else {
        let folder = tempfile::tempdir()?;
        let postgres = PrivatePostgres::start(folder.path(), None).await?;
        lend("a private cluster", &postgres.url()).await
    }
}

async fn docker_answers() -> bool {
    let ping = async { docker_client_instance().await.ok()?.ping().await.ok() };
    matches!(tokio::time::timeout(Duration::from_secs(5), ping).await, Ok(Some(_)))
}

async fn lend(source: &str, url: &str) -> Result<()> {
    // A pool keeps trying for half a minute while a server is still starting.
    sqlx::PgPool::connect(url).await?.close().await;
    eprintln!("Postgres for these tests comes from {source}");
    println!("{url}");
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink())?;
    Ok(())
}
