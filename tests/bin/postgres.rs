//! Provides a Postgres for tests: in a container when a Docker engine answers, and otherwise a
//! private cluster. It prints the URL, and tears the database down when its input closes, which
//! happens however the tests end.

use std::fs::Permissions;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::time::Duration;

use anyhow::Result;
use carryover_private_postgres::PrivatePostgres;
use sqlx::postgres::PgConnectOptions;
use testcontainers::core::WaitFor;
use testcontainers::core::client::docker_client_instance;
use testcontainers::runners::AsyncRunner;
use testcontainers::{GenericImage, ImageExt};
use tokio::signal::unix::{SignalKind, signal};

const NOBODY: u32 = 65534;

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
    let pool = sqlx::PgPool::connect(url).await?;
    // Nothing here crashes the machine. The fault tests have a durable Postgres of their own.
    for statement in ["ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()"] {
        sqlx::raw_sql(statement).execute(&pool).await?;
    }
    pool.close().await;
    eprintln!("Postgres for these tests comes from {source}");
    let pooler = match std::env::var_os("TEST_PGBOUNCER") {
        Some(_) => Some(Pooler::before(url).await?),
        None => None,
    };
    println!("{url} {}", pooler.as_ref().map_or("", |pooler| &pooler.url));
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink())?;
    Ok(())
}

/// PgBouncer in transaction mode, which gives each transaction another connection if it can.
struct Pooler {
    url: String,
    _process: tokio::process::Child,
    _settings: tempfile::NamedTempFile,
}

impl Pooler {
    async fn before(url: &str) -> Result<Self> {
        let target: PgConnectOptions = url.parse()?;
        let host = target
            .get_socket()
            .map_or(target.get_host().into(), |folder| folder.display().to_string());
        let (user, port) =
            (target.get_username(), TcpListener::bind("127.0.0.1:0")?.local_addr()?.port());
        // It refuses to stay root, and must still be able to open the private cluster's socket.
        let owner =
            target.get_socket().map(std::fs::metadata).transpose()?.map(|folder| folder.uid());
        let settings =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o644)).tempfile()?;
        let text = format!(
            "[databases]\n* = host={host} port={} user={user} password=test\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = any\npool_mode = transaction\nserver_round_robin = 1\ndefault_pool_size = 8\n",
            target.get_port()
        );
        std::fs::write(&settings, text)?;
        let mut command = tokio::process::Command::new("pgbouncer");
        if settings.as_file().metadata()?.uid() == 0 {
            command.uid(owner.unwrap_or(NOBODY));
        }
        let process = command.arg("-q").arg(settings.path()).kill_on_drop(true).spawn()?;
        let url = format!("postgres://{user}@127.0.0.1:{port}/postgres");
        sqlx::PgPool::connect_with(url.parse::<PgConnectOptions>()?.extra_float_digits(None))
            .await?
            .close()
            .await;
        eprintln!("Transactions go through PgBouncer");
        Ok(Self { url, _process: process, _settings: settings })
    }
}
