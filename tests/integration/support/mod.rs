mod app;
mod citus;
mod client;
mod hook;
mod page;
mod postgres;
mod process;
mod proxy;
mod relay;
mod statements;
mod wait;

pub use app::{App, CATALOGUE, UNLIMITED};
pub use client::{Answer, Client, Project, Via, cookie_of, new_id};
pub use hook::Hook;
pub use page::selector;
pub use postgres::{TestDatabase, is_citus};
pub use process::Process;
pub use proxy::Proxy;
pub use relay::{Fate, Relay};
use serde_json::Value;
pub(crate) use wait::wait_until;

/// One field of every item in a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

pub fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}

pub fn repository() -> &'static std::path::Path {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn base64(bytes: &[u8]) -> String {
    base64::Engine::encode(&base64::prelude::BASE64_STANDARD, bytes)
}
