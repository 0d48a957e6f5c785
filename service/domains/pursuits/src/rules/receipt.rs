//! A signed record of one issued decision, which can be checked with nothing but the public key.

use carryover_kernel::{Digest, Fields, Id, Timestamp};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Head, PermitId, Terms, canonical};

const FORMAT: &str = "carryover-pursuit-receipt";
const VERSION: u8 = 1;

pub type ReceiptId = Id<Receipt>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub receipt_id: ReceiptId,
    pub permit_id: PermitId,
    pub sample: bool,
    pub issued_at: Timestamp,
    pub issued_by: String,
    pub approval: Signoff,
    pub terms: Terms,
    /// The ledger's head, just after the entry for this issue.
    pub custody: Head,
    /// In hexadecimal. It is filled in on signing.
    pub public_key: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signoff {
    pub digest: Digest,
    pub reviewer: String,
    /// False while the name is only what someone typed in the owner's browser.
    pub reviewer_verified: bool,
    pub device: String,
    pub approved_at: Timestamp,
}

impl Receipt {
    /// The file, as it is stored and downloaded.
    pub fn sign(mut self, seed: &[u8; 32]) -> String {
        let key = SigningKey::from_bytes(seed);
        self.public_key = public_key_of(seed);
        let mut file = Fields::new();
        file.extend([("format".into(), FORMAT.into()), ("version".into(), VERSION.into())]);
        file.extend(json!(self).as_object().cloned().unwrap_or_default());
        let signature = key.sign(canonical(&file).as_bytes());
        file.insert("signature".into(), hex::encode(signature.to_bytes()).into());
        format!("{:#}\n", Value::Object(file))
    }
}

/// What stands behind a reviewer's name.
pub fn standing_of_name(is_verified: bool) -> &'static str {
    if is_verified { "passphrase given" } else { "name unverified" }
}

pub fn public_key_of(seed: &[u8; 32]) -> String {
    hex::encode(SigningKey::from_bytes(seed).verifying_key())
}

/// The receipt, if it is signed by `key`, or with no key by the one that it names. Spacing and the
/// order of fields do not matter. The error completes a sentence that begins with the file's name.
pub fn verify(text: &str, key: Option<&str>) -> Result<Receipt, String> {
    let mut file: Value =
        serde_json::from_str(text).map_err(|error| format!("is not valid JSON: {error}"))?;
    if file.get("format") != Some(&FORMAT.into()) {
        return Err("is not a Carryover receipt".into());
    }
    if file.get("version") != Some(&VERSION.into()) {
        return Err(format!(
            "is not of version {VERSION}; a newer Carryover may be able to read it"
        ));
    }
    // Readers differ on which of two fields of one name counts, so an unsigned one could be shown.
    if members_written(text) != members(&file) {
        return Err("has been altered: it names a field twice".into());
    }
    let signature = file.as_object_mut().and_then(|fields| fields.shift_remove("signature"));
    let named = file.get("public_key").and_then(Value::as_str).unwrap_or_default();
    if !is_signed(&canonical(&file), signature.as_ref().and_then(Value::as_str), named) {
        return Err("has been altered: its signature does not fit its contents".into());
    }
    if key.is_some_and(|key| !key.trim().eq_ignore_ascii_case(named)) {
        return Err(format!("is signed by another key, {named}"));
    }
    serde_json::from_value(file).map_err(|error| format!("is signed, but is not whole: {error}"))
}

fn is_signed(message: &str, signature: Option<&str>, key: &str) -> bool {
    let key = bytes(key).and_then(|key| VerifyingKey::from_bytes(&key).ok());
    key.zip(signature.and_then(bytes)).is_some_and(|(key, signature)| {
        key.verify_strict(message.as_bytes(), &Signature::from_bytes(&signature)).is_ok()
    })
}

/// In lower case only, so that there is one way to write them.
fn bytes<const N: usize>(text: &str) -> Option<[u8; N]> {
    hex::decode(text).ok().filter(|bytes| hex::encode(bytes) == text)?.try_into().ok()
}

fn members(value: &Value) -> usize {
    match value {
        Value::Object(fields) => fields.len() + fields.values().map(members).sum::<usize>(),
        Value::Array(items) => items.iter().map(members).sum(),
        _ => 0,
    }
}

/// In valid JSON, each colon outside a string stands for one member.
fn members_written(json: &str) -> usize {
    let unescaped = json.replace(r"\\", "").replace(r#"\""#, "");
    unescaped.split('"').step_by(2).map(|outside| outside.matches(':').count()).sum()
}
