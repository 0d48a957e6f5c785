//! An address that other servers call with no credential of ours, and that checks them itself.

use std::collections::HashMap;
use std::sync::Arc;

use carryover_kernel::{Kernel, Result};
use futures_util::future::BoxFuture;

pub struct Endpoint {
    /// With `{name}` for each part that varies.
    pub path: &'static str,
    /// `None` for one that is only read. A longer body is cut one byte past this, for it to refuse.
    pub takes_bytes: Option<usize>,
    pub answer: fn(Arc<Kernel>, Request) -> BoxFuture<'static, Result<Response>>,
}

pub struct Request {
    pub parameters: HashMap<String, String>,
    /// By their lower-case names.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

pub struct Response {
    pub status: u16,
    pub media_type: &'static str,
    pub body: String,
}
