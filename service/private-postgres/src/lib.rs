//! A Postgres of the server's own, for when nobody has set `DATABASE_URL`.
//!
//! It has no port. It listens on a socket in a folder that only its user can enter.

mod account;
mod binaries;
mod cluster;

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use account::Account;
use anyhow::{Context, Result, anyhow, ensure};
use binaries::Binaries;
use cluster::Cluster;
use rustix::process::{Pid, Signal, kill_process};
use sqlx::{Connection, PgConnection};

const USER: &str = "carryover";
const SOCKET_FOLDER_PREFIX: &str = "carryover-postgres-";
const POLL: Duration = Duration::from_millis(25);

/// Dropping it stops Postgres.
pub struct PrivatePostgres {
    process: Child,
    sockets: PathBuf,
    log: PathBuf,
    /// Held so that no second server uses the data folder.
    _lock: File,
}

impl PrivatePostgres {
    /// `programs` is the folder that holds Postgres, if the user has named one.
    pub async fn start(data_dir: &Path, programs: Option<&Path>) -> Result<Self> {
        let lock = lock(data_dir)?;
        let path = data_dir.join("postgres");
        let account = Account::for_cluster(&path)?;
        let binaries = Binaries::find(programs, cluster::version(&path)?, account).await?;
        if !path.exists() {
            tracing::info!("creating a private database in {}", data_dir.display());
            cluster::create(&path, &binaries).await?;
        }
        let cluster = Cluster::take_over(&path, &binaries).await?;
        cluster.check()?;

        let sockets = socket_folder(account)?;
        let log = data_dir.join("postgres.log");
        let process = cluster.run(&sockets, &log)?;
        let mut postgres = Self { process, sockets, log, _lock: lock };
        postgres.wait_until_ready().await?;
        Ok(postgres)
    }

    pub fn url(&self) -> String {
        let host: String =
            url::form_urlencoded::byte_serialize(self.sockets.as_os_str().as_encoded_bytes())
                .collect();
        format!("postgres://{USER}@localhost:5432/postgres?host={host}&sslmode=disable")
    }

    /// Waits until Postgres has exited without being asked to.
    pub async fn failure(&mut self) -> anyhow::Error {
        while self.is_running() {
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        anyhow!("the private Postgres stopped; start again to recover. {}", self.last_words())
    }

    /// Recovery after a crash takes as long as it takes, so only an exit ends the wait.
    async fn wait_until_ready(&mut self) -> Result<()> {
        loop {
            if let Ok(connection) = PgConnection::connect(&self.url()).await {
                return Ok(connection.close().await?);
            }
            ensure!(self.is_running(), "the private Postgres did not start. {}", self.last_words());
            tokio::time::sleep(POLL).await;
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    fn last_words(&self) -> String {
        let text = fs::read_to_string(&self.log).unwrap_or_default();
        let lines: Vec<&str> = text.lines().collect();
        format!(
            "{} ends:\n{}",
            self.log.display(),
            lines.rchunks(6).next().unwrap_or_default().join("\n")
        )
    }
}

impl Drop for PrivatePostgres {
    fn drop(&mut self) {
        if self.is_running() {
            // To Postgres, SIGINT means: end the sessions, write a checkpoint and exit.
            let _ = kill_process(Pid::from_child(&self.process), Signal::INT);
            let _ = self.process.wait();
        }
        let _ = fs::remove_dir_all(&self.sockets);
    }
}

fn lock(data_dir: &Path) -> Result<File> {
    let unusable =
        || format!("cannot use {} as the data folder (CARRYOVER_DATA_DIR)", data_dir.display());
    fs::DirBuilder::new().recursive(true).mode(0o700).create(data_dir).with_context(unusable)?;
    let folder = File::open(data_dir).with_context(unusable)?;
    ensure!(
        try_lock(&folder).with_context(unusable)?,
        "another Carryover server is using {}; stop it, or set CARRYOVER_DATA_DIR to another folder",
        data_dir.display()
    );
    Ok(folder)
}

fn try_lock(file: &File) -> std::io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Always in `/tmp`: a socket's path must be short, and Postgres's user must be able to reach it.
fn socket_folder(account: Account) -> Result<PathBuf> {
    let folder =
        PathBuf::from(format!("/tmp/{SOCKET_FOLDER_PREFIX}{}", uuid::Uuid::new_v4().simple()));
    fs::DirBuilder::new().mode(0o700).create(&folder).context("cannot make a folder in /tmp")?;
    account.give(&folder)?;
    Ok(folder)
}
