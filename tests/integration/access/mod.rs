//! Who gets in, and how far.

mod cookies;
mod devices;
mod dumps;
mod guests;
mod passphrase;
mod reach;
mod recovery;

use serde_json::{Value, json};

use crate::support::Client;

pub const PASSPHRASE: &str = "otter lantern gravel plum";

pub fn recovery() -> Value {
    json!({ "name": "Ada's bench", "passphrase": PASSPHRASE })
}

pub async fn invite(owner: &Client) -> Value {
    json!({ "code": owner.ok("invite_device", json!({})).await["code"], "name": "Phone" })
}

pub async fn credentials(owner: &Client) -> Value {
    owner.ok("list_credentials", json!({ "limit": 200 })).await["credentials"].take()
}
