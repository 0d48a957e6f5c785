//! The secret inside every cookie, token and one-time link.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::{Refusal, Result, WorkspaceId};

const PREFIX: &str = "co1_";
/// Before that, in an OAuth access token, since those are looked up elsewhere.
const ACCESS_PREFIX: &str = "oauth_";

/// Written `co1_<workspace>_<secret>`, both in hexadecimal.
///
/// A key names its workspace, so it is checked inside that workspace's own rows and no table of
/// credentials spans tenants. 256 random bits cannot be guessed, so a fast hash protects them.
#[derive(Clone, PartialEq, Eq)]
pub struct Key {
    workspace: WorkspaceId,
    secret: [u8; 32],
}

impl Key {
    pub fn generate(workspace: WorkspaceId) -> Result<Self> {
        let mut secret = [0; 32];
        getrandom::fill(&mut secret).map_err(Refusal::internal)?;
        Ok(Self { workspace, secret })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (workspace, secret) = text.strip_prefix(PREFIX)?.split_once('_')?;
        Some(Self {
            workspace: workspace.parse().ok()?,
            secret: hex::FromHex::from_hex(secret).ok()?,
        })
    }

    pub fn parse_access_token(text: &str) -> Option<Self> {
        Self::parse(text.strip_prefix(ACCESS_PREFIX)?)
    }

    pub fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    /// What the database holds instead of the key.
    pub fn hash(&self) -> [u8; 32] {
        Sha256::digest(self.secret).into()
    }

    /// A further secret that only this key's holder can have, and that says nothing of the key.
    pub(crate) fn derive(&self, purpose: &[u8]) -> String {
        hex::encode(self.derive_key(purpose).secret)
    }

    pub(crate) fn derive_key(&self, purpose: &[u8]) -> Self {
        let hash = Sha256::new_with_prefix(b"derived").chain_update(self.secret);
        Self { secret: hash.chain_update(purpose).finalize().into(), ..*self }
    }

    /// Not `Display`, so that a key never slips into a message or a log by accident.
    pub fn reveal(&self) -> String {
        format!("{PREFIX}{}_{}", self.workspace.uuid().simple(), hex::encode(self.secret))
    }

    pub fn reveal_as_access_token(&self) -> String {
        format!("{ACCESS_PREFIX}{}", self.reveal())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").field("workspace", &self.workspace).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_keeps_opening() {
        let text = format!("co1_0123456789abcdef0123456789abcdef_{}", "00".repeat(32));
        let key = Key::parse(&text).unwrap();
        assert_eq!(key.workspace().to_string(), "01234567-89ab-cdef-0123-456789abcdef");
        assert_eq!(
            hex::encode(key.hash()),
            "66687aadf862bd776c8fc18b8e9f8e20089714856ee233b3902a591d0d5f2925"
        );
        assert_eq!(key.reveal(), text);
    }

    #[test]
    fn a_damaged_key_is_no_key() {
        let text = Key::generate(WorkspaceId::generate()).unwrap().reveal();
        assert_eq!(Key::parse(&text[..text.len() - 2]), None);
        assert_eq!(Key::parse(&text[1..]), None);
    }
}
