//! The zip file in which an office program keeps a document's parts.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        ZipArchive::new(Cursor::new(bytes)).ok().map(Self)
    }

    /// Whether all its parts together unpack to no more than `limit` bytes. They are unpacked to
    /// find out, since the sizes that a zip file states may be false.
    pub fn fits_in(&mut self, limit: u64) -> io::Result<bool> {
        let mut room = limit;
        for index in 0..self.0.len() {
            let size = io::copy(&mut self.0.by_index(index)?.take(room + 1), &mut io::sink())?;
            let Some(left) = room.checked_sub(size) else { return Ok(false) };
            room = left;
        }
        Ok(true)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.file_names().flatten().map(String::from)
    }

    pub fn part(&mut self, name: &str) -> Option<impl Read> {
        self.0.by_name(name).ok()
    }
}
