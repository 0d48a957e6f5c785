//! A program that cannot outlive the runner, however the runner ends.

use std::io;
use std::process::Stdio;

use tokio::process::{Child, Command};

/// Leads a process group, and ends it once its own input closes. The system closes that even when
/// the runner is killed outright. The program gets five seconds to tidy up.
const GUARD: &str = "trap '' TERM; read -r _; kill -s TERM 0; sleep 5; kill -s KILL 0";

pub struct Guarded {
    pub child: Child,
    guard: Child,
}

impl Guarded {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let guard = Command::new("sh")
            .args(["-c", GUARD])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let group = guard.id().and_then(|id| id.try_into().ok()).ok_or(io::ErrorKind::NotFound)?;
        Ok(Self { child: command.process_group(group).spawn()?, guard })
    }

    /// Ends it and all that it has left running, so that the next one has the folder to itself.
    pub async fn end(mut self) -> io::Result<()> {
        drop(self.guard.stdin.take());
        self.child.wait().await.map(drop)
    }
}
