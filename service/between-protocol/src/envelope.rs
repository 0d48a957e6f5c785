//! A request that has arrived, and is not yet trusted.

use serde_json::Value;

use crate::{Offer, PublicKey, Refusal};

pub const PATH: &str = "/peer/offers";
pub const VERSIONS_PATH: &str = "/peer/versions";
pub const KEY_ID_HEADER: &str = "between-key-id";
pub const SIGNATURE_HEADER: &str = "between-signature";
pub const MOST_BYTES: usize = 4_096;

pub struct Envelope<'a> {
    /// Who it claims to be from.
    pub sender: &'a str,
    /// Whose list of trusted households holds the sender's key.
    pub recipient: String,
    body: &'a [u8],
    signature: &'a str,
}

impl<'a> Envelope<'a> {
    pub fn read(
        body: &'a [u8],
        key_id: Option<&'a str>,
        signature: Option<&'a str>,
    ) -> Result<Self, Refusal> {
        match body.len() {
            0 => return Err(Refusal::NoBody),
            1..=MOST_BYTES => {}
            _ => return Err(Refusal::TooLarge),
        }
        let given = |header: Option<&'a str>| {
            header.filter(|value| !value.is_empty()).ok_or(Refusal::Unsigned)
        };
        let (sender, signature) = (given(key_id)?, given(signature)?);
        let value: Value = serde_json::from_slice(body).unwrap_or_default();
        let recipient = value.get("to").and_then(Value::as_str).ok_or(Refusal::UnknownSender)?;
        Ok(Self { sender, recipient: recipient.into(), body, signature })
    }

    /// `key` is the one that the recipient holds for the sender, and never comes from the wire.
    pub fn open(&self, key: &PublicKey) -> Result<Offer, Refusal> {
        if !key.has_signed(self.body, self.signature) {
            return Err(Refusal::BadSignature);
        }
        let offer = Offer::parse(self.body)?;
        if offer.from.as_str() == self.sender { Ok(offer) } else { Err(Refusal::SenderMismatch) }
    }
}
