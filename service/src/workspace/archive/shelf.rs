//! An import's rows wait on disk once they are checked, so that its size ties up no memory.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use carryover_kernel::{Refusal, Result, Scratch};

/// Holds texts until they are wanted, in any order. It blocks, so use it off the request threads.
pub struct Shelf(pub(super) File);

#[derive(Clone, Copy)]
pub struct Extent {
    start: u64,
    length: u64,
}

impl Shelf {
    /// All puts come before the first get.
    pub fn put(&mut self, text: &str) -> Result<Extent> {
        let start = self.0.stream_position().map_err(Scratch::no_room)?;
        self.0.write_all(text.as_bytes()).map_err(Scratch::no_room)?;
        Ok(Extent { start, length: text.len() as u64 })
    }

    pub fn get(&self, Extent { start, length }: Extent) -> Result<String> {
        let mut file = &self.0;
        file.seek(io::SeekFrom::Start(start)).map_err(Refusal::internal)?;
        io::read_to_string(file.take(length)).map_err(Refusal::internal)
    }
}
