//! A program that cannot outlive the runner, however the runner ends.

use std::io;
use std::process::Stdio;

use tokio::process::{Child, Command};

/// Ends the process group `$1` once its own input closes, which the system does even when the runner
/// is killed outright. The group gets five seconds to tidy up. It is continued, since a program that
/// has touched the terminal from the background is stopped.
const GUARD: &str = r#"read -r _
kill -s TERM -- "-$1"; kill -s CONT -- "-$1"
tenths=50
while [ $((tenths -= 1)) -ge 0 ]; do kill -s 0 -- "-$1" || exit 0; sleep 0.1; done
kill -s KILL -- "-$1""#;

pub struct Guarded {
    pub child: Child,
    guard: Child,
}

impl Guarded {
    /// The program leads its own group, so one that asks for a group of its own stays in that.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let child = command.process_group(0).spawn()?;
        let group = child.id().ok_or(io::ErrorKind::NotFound)?;
        let guard = Command::new("sh")
            .args(["-c", GUARD, "guard", &group.to_string()])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { child, guard })
    }

    /// Ends it and all that it has left running, so that the next one has the folder to itself.
    pub async fn end(mut self) -> io::Result<()> {
        drop(self.guard.stdin.take());
        tokio::try_join!(self.child.wait(), self.guard.wait()).map(drop)
    }
}
