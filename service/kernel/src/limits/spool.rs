//! Where bytes wait for someone slow: a body that is still arriving, or an answer that is still
//! being read. Anything large waits on disk, so that it holds no memory, connection or place.

use std::collections::HashMap;
use std::io::{self, Cursor};
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::{Arc, Mutex};

use chrono::TimeDelta;
use tokio::fs::File;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

use crate::{Kind, Refusal, Result, WorkspaceId, unpoisoned};

const MEGABYTE: usize = 1024 * 1024;
const IN_MEMORY: usize = 128 * 1024;
/// What the other spools of its workspace, and of the replica, may hold while one grows.
/// One alone has no limit here, so that an export of any size can be made.
const MOST_BESIDE: (usize, usize) = (128 * MEGABYTE, 2048 * MEGABYTE);

/// The disk that spools share. Their files have no name, and so go however the process ends.
pub struct Scratch {
    folder: Option<PathBuf>,
    held: Mutex<HashMap<WorkspaceId, usize>>,
}

pub struct Spool {
    file: Option<File>,
    /// What follows the file's contents.
    tail: Vec<u8>,
    on_disk: Share,
}

/// Counts against a workspace until it is dropped.
struct Share {
    scratch: Arc<Scratch>,
    workspace: WorkspaceId,
    bytes: usize,
}

/// A finished spool, from its start.
pub struct Unspooled {
    reader: Pin<Box<dyn AsyncRead + Send>>,
    _on_disk: Share,
}

impl Scratch {
    /// Without a `folder` that it can write to, it uses the system's temporary one.
    pub fn new(folder: Option<PathBuf>) -> Arc<Self> {
        Arc::new(Self { folder, held: Mutex::default() })
    }

    pub fn spool(self: &Arc<Self>, workspace: WorkspaceId) -> Spool {
        let on_disk = Share { scratch: Arc::clone(self), workspace, bytes: 0 };
        Spool { file: None, tail: Vec::new(), on_disk }
    }

    /// It counts against nobody, so use it only inside a [`Place`](crate::Place).
    pub fn file(&self) -> Result<std::fs::File> {
        let own = self.folder.as_ref().and_then(|folder| tempfile::tempfile_in(folder).ok());
        own.map_or_else(tempfile::tempfile, Ok).map_err(Self::no_room)
    }

    pub fn no_room(error: io::Error) -> Refusal {
        tracing::warn!(%error, "neither the data folder nor the temporary one can be written to");
        let message = "This server has no disk space for something so large, so nothing was done.";
        Refusal::new(Kind::Unavailable, "unavailable", message)
    }
}

impl Spool {
    pub fn size(&self) -> usize {
        self.on_disk.bytes + self.tail.len()
    }

    pub async fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        for piece in bytes.as_ref().chunks(IN_MEMORY) {
            if self.tail.len() + piece.len() > IN_MEMORY {
                self.spill().await?;
            }
            self.tail.extend_from_slice(piece);
        }
        Ok(())
    }

    /// The whole of it, if that never left memory.
    pub fn take_if_small(&mut self) -> Option<Vec<u8>> {
        self.file.is_none().then(|| std::mem::take(&mut self.tail))
    }

    pub async fn finish(self) -> Result<Unspooled> {
        let Self { file, tail, on_disk } = self;
        let reader: Pin<Box<dyn AsyncRead + Send>> = match file {
            Some(file) => Box::pin(rewound(file).await?.chain(Cursor::new(tail))),
            None => Box::pin(Cursor::new(tail)),
        };
        Ok(Unspooled { reader, _on_disk: on_disk })
    }

    /// Use it inside a [`Place`](crate::Place).
    pub async fn into_bytes(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size());
        self.finish().await?.reader.read_to_end(&mut bytes).await.map_err(Refusal::internal)?;
        Ok(bytes)
    }

    /// Likewise, for a reader that blocks.
    pub async fn into_file(mut self) -> Result<std::fs::File> {
        self.spill().await?;
        let file = self.file.ok_or_else(|| Refusal::internal("a spool has no file"))?;
        Ok(rewound(file).await?.into_std().await)
    }

    async fn spill(&mut self) -> Result<()> {
        self.on_disk.grow(self.tail.len())?;
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(self.on_disk.scratch.file()?.into()),
        };
        file.write_all(&self.tail).await.map_err(Scratch::no_room)?;
        self.tail.clear();
        Ok(())
    }
}

async fn rewound(mut file: File) -> Result<File> {
    file.flush().await.map_err(Scratch::no_room)?;
    file.rewind().await.map(|_| file).map_err(Refusal::internal)
}

impl Unspooled {
    /// `None` at the end.
    pub async fn next_chunk(&mut self) -> Result<Option<Vec<u8>>> {
        let mut chunk = Vec::with_capacity(IN_MEMORY / 2);
        let size = self.reader.read_buf(&mut chunk).await.map_err(Refusal::internal)?;
        Ok((size > 0).then_some(chunk))
    }
}

impl Share {
    fn grow(&mut self, bytes: usize) -> Result<()> {
        let mut held = unpoisoned(&self.scratch.held);
        let of_workspace = held.get(&self.workspace).copied().unwrap_or_default();
        let beside = (of_workspace - self.bytes, held.values().sum::<usize>() - self.bytes);
        if beside.0 > MOST_BESIDE.0 || beside.1 > MOST_BESIDE.1 {
            let wait = TimeDelta::seconds(30);
            return Err(Refusal::rate_limited("large uploads and downloads at once", wait));
        }
        self.bytes += bytes;
        held.insert(self.workspace, of_workspace + bytes);
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        if self.bytes > 0 {
            let mut held = unpoisoned(&self.scratch.held);
            let left = held.remove(&self.workspace).unwrap_or_default().saturating_sub(self.bytes);
            held.extend((left > 0).then_some((self.workspace, left)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn what_goes_in_comes_out_and_little_of_it_waits_in_memory() {
        let scratch = Scratch::new(None);
        for size in [0, 1, IN_MEMORY, IN_MEMORY + 1, 5 * IN_MEMORY + 7] {
            let bytes: Vec<u8> = (0..=250).cycle().take(size).collect();
            let mut spool = scratch.spool(WorkspaceId::generate());
            for piece in bytes.chunks(200_001) {
                spool.put(piece).await.unwrap();
            }
            assert!(spool.size() == size && spool.tail.len() <= IN_MEMORY);
            assert_eq!(spool.into_bytes().await.unwrap(), bytes);
        }
        assert!(unpoisoned(&scratch.held).is_empty());
    }

    #[test]
    fn a_workspace_that_holds_much_is_refused_more_and_another_is_not() {
        let (scratch, home) = (Scratch::new(None), WorkspaceId::generate());
        let mut first = scratch.spool(home);
        for _ in 0..3 {
            first.on_disk.grow(100 * MEGABYTE).unwrap();
        }
        assert_eq!(scratch.spool(home).on_disk.grow(1).unwrap_err().code, "rate_limited");
        assert!(scratch.spool(WorkspaceId::generate()).on_disk.grow(1).is_ok());
        drop(first);
        assert!(scratch.spool(home).on_disk.grow(1).is_ok());
    }
}
