//! Where the server's own secret comes from: the setting, or else a file that it makes.

use std::fs::{self, DirBuilder, File};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};

use anyhow::{Context, Result};
use carryover_kernel::Vault;

use crate::config::Settings;

pub fn vault(settings: &Settings) -> Result<Vault> {
    match settings.secret.clone().map_or_else(|| from_data_folder(settings), Ok) {
        Ok(secrets) => Vault::new(&secrets),
        // A container may have nowhere to write, and most work needs no secret.
        Err(error) => {
            tracing::warn!(
                "no key or secret address can be stored until CARRYOVER_SECRET is set: {error:#}"
            );
            Ok(Vault::default())
        }
    }
}

fn from_data_folder(settings: &Settings) -> Result<String> {
    let folder = settings.data_dir()?;
    let path = folder.join("secret");
    let make = || {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret).map_err(std::io::Error::other)?;
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        // Linked into place whole, so that a crash or a second server cannot leave half of one.
        let draft = folder.join(format!("secret.{}", uuid::Uuid::new_v4().simple()));
        let mut file = File::options().write(true).create_new(true).mode(0o600).open(&draft)?;
        writeln!(file, "{}", hex::encode(secret))?;
        file.sync_all()?;
        let linked = fs::hard_link(&draft, &path);
        fs::remove_file(draft)?;
        match linked {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => File::open(&folder)?.sync_all(),
        }
    };
    let made = if path.exists() { Ok(()) } else { make() };
    made.and_then(|()| fs::read_to_string(&path))
        .with_context(|| format!("cannot keep one in {}", path.display()))
}
