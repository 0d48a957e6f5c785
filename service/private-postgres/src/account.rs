//! Who runs Postgres, which refuses to run as root.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub enum Account {
    Own,
    Another { uid: u32, gid: u32 },
}

impl Account {
    pub fn for_cluster(path: &Path) -> Result<Self> {
        if !rustix::process::geteuid().is_root() {
            return Ok(Self::Own);
        }
        // A cluster stays with the account that made it.
        if let Ok(folder) = path.metadata()
            && folder.uid() != 0
        {
            return Ok(Self::Another { uid: folder.uid(), gid: folder.gid() });
        }
        let ids = |name: &str| {
            let id = |flag| {
                String::from_utf8(Command::new("id").args([flag, name]).output().ok()?.stdout).ok()
            };
            Some(Self::Another {
                uid: id("-u")?.trim().parse().ok()?,
                gid: id("-g")?.trim().parse().ok()?,
            })
        };
        ids("postgres")
            .or_else(|| ids("nobody"))
            .context("Postgres cannot run as root; run carryover as another user")
    }

    pub fn is_another(self) -> bool {
        matches!(self, Self::Another { .. })
    }

    pub fn give(self, path: &Path) -> std::io::Result<()> {
        match self {
            Self::Own => Ok(()),
            Self::Another { uid, gid } => std::os::unix::fs::chown(path, Some(uid), Some(gid)),
        }
    }
}
