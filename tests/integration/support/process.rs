//! The `carryover` command as a process of its own.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

pub struct Process {
    child: Child,
    pub url: String,
}

impl Process {
    /// With no settings but a free port and a data folder, and outside the repository.
    pub fn command(data_dir: &Path) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_carryover-under-test"));
        command.current_dir("/").env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.envs(std::env::var_os("HOME").map(|home| ("HOME", home)));
        command.env("CARRYOVER_LISTEN", "127.0.0.1:0").env("CARRYOVER_DATA_DIR", data_dir);
        command
    }

    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = line
            .trim()
            .strip_prefix("Carryover is ready at ")
            .expect("the server did not start")
            .to_owned();
        Self { child, url }
    }

    /// What a command that must fail says.
    pub fn complaint(command: &mut Command) -> String {
        let output = command.output().unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }

    /// Whether it then exited cleanly.
    pub fn end_with(&mut self, signal: Signal) -> bool {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.wait()
    }

    pub fn wait(&mut self) -> bool {
        self.child.wait().unwrap().success()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            self.end_with(Signal::TERM);
        }
    }
}
