//! The SHA-256 of some content, as `sha256sum` prints it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(transparent)]
#[sqlx(transparent)]
pub struct Digest(#[schemars(length(max = 100))] String);

impl Digest {
    pub fn of(content: impl AsRef<[u8]>) -> Self {
        Self::of_pieces([content])
    }

    pub fn of_pieces(pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self(hex::encode(pieces.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize()))
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
