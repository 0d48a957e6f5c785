//! An import waits on disk, so that neither its size nor a slow sender ties up memory or a
//! connection. The files have no name, and so go however the process ends.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use carryover_kernel::{Kind, Refusal, Result};
use tokio::io::AsyncWriteExt;

use crate::workspace::Options;

/// The file as it arrives.
pub struct Upload {
    file: tokio::io::BufWriter<tokio::fs::File>,
    /// For its rows, once they are checked.
    shelf: Shelf,
    size: usize,
    limit: usize,
}

impl Upload {
    pub fn begin(options: &Options, declared_size: Option<usize>) -> Result<Self> {
        if declared_size > Some(options.import_limit) {
            return Err(Self::too_large(options.import_limit));
        }
        let scratch = || scratch_file(options.scratch.as_deref()).map_err(no_room);
        let file = tokio::io::BufWriter::with_capacity(256 * 1024, scratch()?.into());
        Ok(Self { file, shelf: Shelf(scratch()?), size: 0, limit: options.import_limit })
    }

    pub fn too_large(limit: usize) -> Refusal {
        let message = format!(
            "The file is over this server's limit of {} MB, so nothing was imported. Its operator can raise CARRYOVER_IMPORT_LIMIT_MB.",
            limit / (1024 * 1024)
        );
        Refusal::new(Kind::TooLarge, "too_large", message).with("limit", limit)
    }

    pub async fn take(&mut self, chunk: &[u8]) -> Result<()> {
        self.size = self.size.saturating_add(chunk.len());
        if self.size > self.limit {
            return Err(Self::too_large(self.limit));
        }
        self.file.write_all(chunk).await.map_err(no_room)
    }

    pub(super) async fn end(mut self) -> Result<(File, Shelf)> {
        self.file.flush().await.map_err(no_room)?;
        let mut file = self.file.into_inner().into_std().await;
        file.rewind().map_err(no_room).map(|()| (file, self.shelf))
    }
}

/// Holds texts until they are wanted, in any order. It blocks, so use it off the request threads.
pub struct Shelf(pub(super) File);

#[derive(Clone, Copy)]
pub struct Place {
    start: u64,
    length: u64,
}

impl Shelf {
    /// All puts come before the first get.
    pub fn put(&mut self, text: &str) -> Result<Place> {
        let start = self.0.stream_position().map_err(no_room)?;
        self.0.write_all(text.as_bytes()).map_err(no_room)?;
        Ok(Place { start, length: text.len() as u64 })
    }

    pub fn get(&self, Place { start, length }: Place) -> Result<String> {
        let mut file = &self.0;
        file.seek(io::SeekFrom::Start(start)).map_err(Refusal::internal)?;
        io::read_to_string(file.take(length)).map_err(Refusal::internal)
    }
}

fn scratch_file(folder: Option<&Path>) -> io::Result<File> {
    folder.and_then(|folder| tempfile::tempfile_in(folder).ok()).map_or_else(tempfile::tempfile, Ok)
}

fn no_room(error: io::Error) -> Refusal {
    tracing::warn!(%error, "an import cannot be written to the data folder or the temporary one");
    let message =
        "This server has no disk space in which to check the file, so nothing was imported.";
    Refusal::new(Kind::Unavailable, "unavailable", message)
}
