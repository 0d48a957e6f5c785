//! The one secret that a person remembers. It recovers a workspace, and can guard its approvals.

use std::fmt;
use std::time::Duration;

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::directory::Label;
use crate::text::one_line;
use crate::{Fields, Kernel, Kind, Refusal, Result, Throttle};

const TRIES: Throttle =
    Throttle { burst: 10, pause: TimeDelta::minutes(5), tries: "wrong passphrases" };

/// Each hash takes a core and 19 MB.
static HASHERS: Semaphore = Semaphore::const_new(2);
const WAIT_FOR_HASHER: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("format" = "password"))]
pub struct Passphrase(#[schemars(length(min = 1, max = 200))] String);

#[derive(Clone, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub struct PassphraseHash(String);

impl Passphrase {
    /// The same however a keyboard composes its accents or spaces its words. Hashes depend on this.
    pub fn normalised(&self) -> String {
        one_line(&self.0.nfkc().collect::<String>())
    }

    pub async fn hash(&self) -> Result<PassphraseHash> {
        let (words, mut salt) = (self.normalised(), [0; 16]);
        getrandom::fill(&mut salt).map_err(Refusal::internal)?;
        let hash = move || Argon2::default().hash_password_with_salt(words.as_bytes(), &salt);
        Ok(PassphraseHash(in_turn(hash).await?.map_err(Refusal::internal)?.to_string()))
    }

    /// Counts against `label`, and takes as long with no hash as with one.
    pub async fn opens(
        &self,
        hash: Option<&PassphraseHash>,
        label: Label,
        kernel: &Kernel,
    ) -> Result<bool> {
        TRIES.spend(kernel, label).await?;
        let Some(hash) = hash else { return self.hash().await.map(|_| false) };
        if !self.matches(hash).await? {
            return Ok(false);
        }
        Throttle::forgive(kernel, label).await.map(|()| true)
    }

    async fn matches(&self, PassphraseHash(hash): &PassphraseHash) -> Result<bool> {
        let (words, hash) = (self.normalised(), hash.clone());
        in_turn(move || Argon2::default().verify_password(words.as_bytes(), hash.as_str()).is_ok())
            .await
    }

    /// The fields of this type in an input's schema.
    pub fn fields_in(schema: &Fields) -> impl Iterator<Item = &String> {
        let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let is_passphrase = |field: &Value| field.get("format").is_some_and(|it| it == "password");
        fields.filter(move |(_, field)| is_passphrase(field)).map(|(name, _)| name)
    }

    pub fn required(field: &str, purpose: &str) -> Refusal {
        let message = format!("The workspace's passphrase is needed to {purpose}.");
        Refusal::new(Kind::Forbidden, "passphrase_required", message)
            .at(field, format!("is needed to {purpose}"))
    }

    pub(crate) fn wrong(field: &str) -> Refusal {
        Refusal::new(Kind::Forbidden, "wrong_passphrase", "That is not the workspace's passphrase.")
            .at(field, "is not right")
    }
}

/// The permit goes along to the thread, so a caller who hangs up does not free it early.
async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let busy = |_| Refusal::rate_limited("passphrases at once", TimeDelta::seconds(5));
    let permit = tokio::time::timeout(WAIT_FOR_HASHER, HASHERS.acquire()).await.map_err(busy)?;
    let work = move || {
        let _permit = permit;
        work()
    };
    tokio::task::spawn_blocking(work).await.map_err(Refusal::internal)
}

impl fmt::Debug for PassphraseHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PassphraseHash")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hashed by the reference Argon2id.
    #[tokio::test]
    async fn the_first_format_keeps_opening_however_the_words_are_typed() {
        let hash = PassphraseHash("$argon2id$v=19$m=19456,t=2,p=1$2cDReZD6PewRXndahLLa4A$eP3aMNpGEb3wY0Q7g5q0qOkYWkOF6q2n/zlqwyAgfRk".into());
        let opens = async |words: &str| Passphrase(words.into()).matches(&hash).await.unwrap();
        assert!(opens("café au lait 42").await);
        assert!(opens("cafe\u{301}\u{a0}au  lait ４２").await);
        assert!(!opens("Café au lait 42").await);
    }
}
