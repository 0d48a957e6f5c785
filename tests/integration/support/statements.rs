//! Keeps each different statement that this process's servers send, for `tests/statements` to check.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::sync::Mutex;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Into the file that `TEST_STATEMENTS` names, as lines of JSON. Errors go to the test's output.
pub fn record() {
    let statements = std::env::var_os("TEST_STATEMENTS").map(|path| {
        let file = Distinct { file: File::create(path).unwrap(), seen: HashSet::new() };
        let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).without_time();
        let lines = lines.with_current_span(false).with_span_list(false);
        let only = Targets::new().with_target("statement", Level::TRACE);
        lines.with_writer(Mutex::new(file)).with_filter(only)
    });
    let errors = Targets::new().with_target("carryover", Level::ERROR);
    let errors = tracing_subscriber::fmt::layer().with_test_writer().with_filter(errors);
    // Not `init`, which turns on the `log` crate too. The HTML parser would then describe each token.
    let subscriber = tracing_subscriber::registry().with(statements).with(errors);
    tracing::subscriber::set_global_default(subscriber).unwrap();
}

struct Distinct {
    file: File,
    seen: HashSet<Vec<u8>>,
}

impl Write for Distinct {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.seen.insert(line.to_vec()) {
            self.file.write_all(line)?;
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
