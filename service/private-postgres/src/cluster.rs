//! The folder that holds a private database: making it, and taking it over after a kill.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process};

use super::{Binaries, POLL, SOCKET_FOLDER_PREFIX, USER, try_lock};

const PATIENCE_WITH_A_SURVIVOR: Duration = Duration::from_secs(60);

/// The major version that made the cluster, or `None` if there is no cluster yet.
pub fn version(path: &Path) -> Result<Option<u32>> {
    if !path.exists() {
        return Ok(None);
    }
    let version =
        fs::read_to_string(path.join("PG_VERSION")).ok().and_then(|text| text.trim().parse().ok());
    version.map(Some).with_context(|| damaged(path, "PG_VERSION is missing or unreadable"))
}

/// Works in a folder beside `path`, so that being interrupted leaves nothing that looks like data.
pub async fn create(path: &Path, binaries: &Binaries) -> Result<()> {
    let unfinished = path.with_extension("new");
    if unfinished.exists() {
        drop(Cluster::take_over(&unfinished, binaries).await?);
        fs::remove_dir_all(&unfinished)?;
    }
    fs::DirBuilder::new().mode(0o700).create(&unfinished)?;
    binaries.account.give(&unfinished)?;

    let cluster = Cluster::take_over(&unfinished, binaries).await?;
    let output = cluster
        .command("initdb")
        .args([
            "--username",
            USER,
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C",
            "--data-checksums",
        ])
        .output()?;
    ensure!(
        output.status.success(),
        "initdb failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    fs::rename(&unfinished, path)?;
    path.parent().map_or(Ok(()), |parent| File::open(parent)?.sync_all())?;
    Ok(())
}

/// A cluster on which no Postgres is running.
pub struct Cluster<'a> {
    path: PathBuf,
    binaries: &'a Binaries,
    /// Locked, and inherited by every Postgres process. So the lock is free exactly when none of
    /// them lives, which a process id, being reused after a restart, could not tell us.
    folder: File,
}

impl<'a> Cluster<'a> {
    /// Stops the Postgres that a killed server left running, if there is one.
    pub async fn take_over(path: &Path, binaries: &'a Binaries) -> Result<Self> {
        let folder = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let left_behind = LeftBehind::read(path);
        let deadline = Instant::now() + PATIENCE_WITH_A_SURVIVOR;
        if let Some(survivor) = &left_behind
            && !try_lock(&folder)?
        {
            tracing::info!("stopping the Postgres that an earlier server left running");
            let _ = kill_process(survivor.pid, Signal::INT);
        }
        while !try_lock(&folder)? {
            ensure!(Instant::now() < deadline, "a Postgres in {} does not stop", path.display());
            tokio::time::sleep(POLL).await;
        }
        if let Some(LeftBehind { sockets, .. }) = left_behind {
            let _ = fs::remove_file(path.join("postmaster.pid"));
            let _ = fs::remove_dir_all(sockets);
        }
        fcntl_setfd(&folder, FdFlags::empty())?;
        Ok(Self { path: std::path::absolute(path)?, binaries, folder })
    }

    /// Only reads, so that damaged data is left as it was found.
    pub fn check(&self) -> Result<()> {
        let output = self.command("pg_controldata").env("LC_ALL", "C").output()?;
        let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        ensure!(
            output.status.success() && !report.contains("CRC checksum does not match"),
            damaged(&self.path, "global/pg_control is missing, unreadable or corrupt")
        );
        // Pages can be verified only after a clean stop. After a crash, recovery rewrites torn ones.
        if report.lines().any(|line| line.ends_with("  shut down")) {
            let output = self.command("pg_checksums").arg("--check").output()?;
            let complaints = String::from_utf8_lossy(&output.stderr);
            ensure!(
                output.status.success(),
                damaged(&self.path, complaints.lines().next().unwrap_or_default())
            );
        }
        Ok(())
    }

    pub fn run(self, sockets: &Path, log: &Path) -> Result<Child> {
        let log = File::options().create(true).append(true).open(log)?;
        let mut postgres = self.command("postgres");
        postgres.arg("-k").arg(sockets).args(["-p", "5432", "-c", "listen_addresses="]);
        // Statements and their errors' details quote what people wrote.
        postgres.args(["-c", "log_min_error_statement=panic", "-c", "log_error_verbosity=terse"]);
        postgres.stdout(log.try_clone()?).stderr(log).spawn().context("cannot start Postgres")
    }

    fn command(&self, program: &str) -> Command {
        // Root's home is closed to the account that Postgres then runs as, so it is handed the open
        // folder instead of a path. That opens nothing else to it.
        let data = if self.binaries.account.is_another() && cfg!(target_os = "linux") {
            PathBuf::from(format!("/proc/self/fd/{}", self.folder.as_raw_fd()))
        } else {
            self.path.clone()
        };
        let mut command = self.binaries.command(program);
        command.arg("-D").arg(data).stdin(Stdio::null());
        command
    }
}

/// What `postmaster.pid` says of a Postgres that this program started and did not stop.
struct LeftBehind {
    pid: Pid,
    sockets: PathBuf,
}

impl LeftBehind {
    fn read(cluster: &Path) -> Option<Self> {
        let text = fs::read_to_string(cluster.join("postmaster.pid")).ok()?;
        let pid =
            text.lines().next()?.parse().ok().filter(|pid| *pid > 1).and_then(Pid::from_raw)?;
        let sockets = Path::new(text.lines().nth(4)?);
        let is_ours = sockets.parent() == Some(Path::new("/tmp"))
            && sockets.file_name()?.to_str()?.starts_with(SOCKET_FOLDER_PREFIX);
        is_ours.then(|| Self { pid, sockets: sockets.to_owned() })
    }
}

fn damaged(path: &Path, cause: &str) -> String {
    format!(
        "the database in {} is damaged: {cause}. Nothing was changed. Restore that folder from a \
         backup, or set CARRYOVER_DATA_DIR to another folder to start afresh",
        path.display()
    )
}
